"""The order in which to read a trace's stacks."""

from viewer.analysis.activity import activity_of, lock_waiters
from viewer.analysis.ownership import Owners, once_per_job
from viewer.analysis.signs import failed_in_clean_up
from viewer.model import GROUP_ENDINGS, Kind, Language, Role, Stack, Trace

_ROLES = (Role.FAILURE, Role.CAUSE, Role.CONFLICT, Role.FREE, Role.ALLOCATION, Role.CREATION, Role.THREAD)
_WORDLESS_WRAPPERS = ("InvocationTargetException", "ExceptionInInitializerError", "UndeclaredThrowableException")


@once_per_job
def reading_order(owners: Owners, trace: Trace) -> tuple[int, ...]:
    """The failure, with its C++ half before the Python that called it; then threads that are stuck, busy, at rest."""
    if len(trace.stacks) < 2:
        return tuple(range(len(trace.stacks)))
    waiters = {index: place for place, index in enumerate(lock_waiters(owners, trace))}
    wrapped = wrapped_exception(owners, trace)

    def place(index: int) -> tuple[int, ...]:
        if index == wrapped:
            return (-1,)
        stack = trace.stacks[index]
        role = _ROLES.index(stack.role)
        if stack.role is Role.THREAD:
            return role, waiters.get(index, len(waiters)), activity_of(owners, stack).quiet
        # A Python stack in a message is that of a callback, and so further in than the one above it.
        return (role, 1, -index) if stack.role is Role.FAILURE and stack.language is Language.PYTHON else (role, 0)

    return tuple(sorted(range(len(trace.stacks)), key=place))


def wrapped_exception(owners: Owners, trace: Trace) -> int | None:
    """The stack of the real error, if the exception that was raised last only carries it or follows from it."""
    if failed_in_clean_up(owners, trace):
        return 0
    stacks = trace.stacks if trace.kind is Kind.EXCEPTION else ()
    outer = inner = next((index for index, stack in enumerate(stacks) if stack.role is Role.FAILURE), len(stacks))
    while inner + 1 < len(stacks) and _only_carries(stacks[inner], stacks[inner + 1]):
        inner += 1
    return inner if inner != outer else None


def _only_carries(outer: Stack, inner: Stack) -> bool:
    if inner.role is not Role.CAUSE:
        return False
    if outer.language is Language.JAVA:
        # An exception that is made from another alone takes that one's text for its message.
        return outer.message.partition(":")[0] == inner.label or outer.label.endswith(_WORDLESS_WRAPPERS)
    return outer.message.partition("\n")[0].endswith(GROUP_ENDINGS)
