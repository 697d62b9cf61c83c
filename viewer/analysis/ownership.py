"""Whose code a frame is: the user's own, a library's, or runtime plumbing."""

from collections.abc import Collection, Iterable, Sequence
from enum import StrEnum, auto
from functools import lru_cache
from itertools import chain
from operator import itemgetter
from typing import NamedTuple

from viewer.analysis.rules import Group, Names, Pieces, anchored, base_name, catalogue
from viewer.model import Frame, Role, Stack
from viewer.symbols.demangle import demangle_all
from viewer.symbols.names import qualified_name


class Ownership(StrEnum):
    OWN = auto()
    LIBRARY = auto()
    PLUMBING = auto()


class Owner(NamedTuple):
    ownership: Ownership
    name: str = ""  # of the library or the kind of plumbing


USER = Owner(Ownership.OWN)
UNNAMED = Owner(Ownership.LIBRARY, "unnamed")
SIGNAL_DELIVERY = Owner(Ownership.PLUMBING, "signal")
_SIGNAL_TRAMPOLINES = {"<signal handler called>", "__restore_rt", "_sigtramp", "__kernel_rt_sigreturn"}
_SYSTEM_FOLDERS = ("^/usr/lib/", "^/usr/lib64/", "^/lib/", "^/lib64/", "^/System/", "^/system/", "^/apex/")

Site = tuple[str | None, str | None, str | None]
site_of = itemgetter(*map(Frame._fields.index, ("function", "file", "module")))


class Owners:
    """The verdicts for one job, since whether a framework is a library depends on what the job shows of it."""

    def __init__(self, stacks: Iterable[Stack], own_code: Sequence[str] = (), library_code: Sequence[str] = ()) -> None:
        paths = {tuple(map(site_of, frames)) for frames in {id(s.frames): s.frames for s in stacks}.values()}
        sites = set(chain.from_iterable(paths))
        demangle_all([function for function, _, _ in sites if function])
        self._user_rules = _UserRules(own_code, library_code)
        self._installed = _installed_frameworks(sites) | _called_frameworks(paths)
        self._verdicts: dict[Site, Owner] = {}

    def of(self, frame: Frame) -> Owner:
        site = site_of(frame)
        owner = self._verdicts.get(site)
        if owner is None:
            owner = self._verdicts[site] = self._user_rules.verdict(site) or self._built_in_verdict(site)
        return owner

    def treat_alike(self, stand_in: Frame, frame: Frame) -> None:
        self._verdicts[site_of(stand_in)] = self.of(frame)

    def own_frames(self, stack: Stack) -> Iterable[int]:
        """Innermost first, without a signal handler of the user's that only reported the crash."""
        frames = stack.frames
        return (index for index in range(handler_depth(stack), len(frames)) if self.of(frames[index]) is USER)

    def _built_in_verdict(self, site: Site) -> Owner:
        function, file, module = site
        if function in _SIGNAL_TRAMPOLINES:
            return SIGNAL_DELIVERY
        for group in _groups_of(site):
            if group.name == "package":
                return Owner(Ownership.LIBRARY, _package_name(file or "", module or ""))
            if not group.framework or group in self._installed:
                return Owner(Ownership.PLUMBING if group.plumbing else Ownership.LIBRARY, group.name)
        if function == "<module>" and file and "/bin/" in file and "." not in base_name(file):
            return Owner(Ownership.PLUMBING, "start-up")  # the launcher that pip writes for a command
        if module and not file and anchored(module).startswith(_SYSTEM_FOLDERS):
            return Owner(Ownership.LIBRARY, base_name(module).partition(".")[0])
        return USER if any(site) else UNNAMED


def handler_depth(stack: Stack) -> int:
    """How many of the innermost frames ran only because a signal had already been raised."""
    if stack.role is not Role.FAILURE:
        return 0
    return next((i + 1 for i, frame in enumerate(stack.frames) if frame.function in _SIGNAL_TRAMPOLINES), 0)


def is_script(file: str | None) -> bool:
    return file is not None and (file.endswith((".py", ".pyx", ".ipynb")) or file.startswith(("<", "Cell", "Input")))


def plain_name(function: str) -> str:
    """The name that rules see: scopes and name, without a symbol version."""
    return qualified_name(function.partition("@")[0] or function)


@lru_cache(maxsize=1 << 16)
def _groups_of(site: Site) -> tuple[Group, ...]:
    function, file, module = site
    rules = catalogue()
    groups = list(_groups_of_path(file)) if file else []
    if function and not is_script(file):
        name = plain_name(function)
        groups += rules.functions.find(name)
        groups += rules.words.find(name.rpartition("::")[2].replace("_", "").lower())
    # Headers are compiled into any module, and a sanitizer or an interpreter can be linked into the user's program.
    if module and not file:
        groups += rules.modules.find(base_name(module))
        groups += [group for group in _groups_of_path(module) if group.name == "package"]
    return tuple(sorted(set(groups)))


@lru_cache(maxsize=1 << 14)
def _groups_of_path(path: str) -> tuple[Group, ...]:
    return tuple(catalogue().files.find(anchored(path)))


def _package_name(*paths: str) -> str:
    for path in paths:
        folders = anchored(path).removesuffix("$").split("/")
        for index in range(len(folders) - 2, 0, -1):
            if any(group.name == "package" for group in _groups_of_path(f"{folders[index]}/")):
                return folders[index + 1].partition(".")[0].lstrip("_") or "library"
    return "library"


def _installed_frameworks(sites: Collection[Site]) -> set[Group]:
    paths = {path for _, file, module in sites for path in (file, module) if path}
    return {group for path in paths for group in catalogue().installed.find(anchored(path))}


def _called_frameworks(paths: Iterable[Sequence[Site]]) -> set[Group]:
    """Those of which the log shows no source, and which are called from a namespace that no rule knows."""
    called: set[Group] = set()
    for path in paths:
        inner: set[Group] = set()
        for site in path:
            function, file, _ = site
            if groups := _groups_of(site):
                if groups[0].framework and not file:
                    inner.add(groups[0])
            elif inner and function and "::" in (name := plain_name(function)) and name[0].islower():
                called |= inner
    return called


class _UserRules:
    """Rules such as `function:acme::*`, `file:/acme/src/` and `module:libacme.so`. The longest that matches wins."""

    def __init__(self, own_code: Sequence[str], library_code: Sequence[str]) -> None:
        library = Owner(Ownership.LIBRARY, "library")
        rules = [(rule, USER) for rule in own_code] + [(rule, library) for rule in library_code]

        def patterns(kind: str) -> list[tuple[str, tuple[int, Owner]]]:
            return [
                (rule.removeprefix(kind), (len(rule), owner))
                for rule, owner in rules
                if rule.startswith(kind) and rule != kind
            ]

        self._empty = not rules
        self._functions = Names(patterns("function:"))
        self._files = Pieces(patterns("file:"))
        self._modules = Names(patterns("module:"))

    def verdict(self, site: Site) -> Owner | None:
        if self._empty:
            return None
        function, file, module = site
        found = self._functions.find(plain_name(function)) if function else []
        found += self._files.find(anchored(file)) if file else []
        found += self._modules.find(base_name(module)) if module else []
        return max(found)[1] if found else None


def rule_for(frame: Frame) -> str:
    """The rule that covers a frame and its close kin; empty if the log says nothing to know it by."""
    name = plain_name(frame.function) if frame.function and not is_script(frame.file) else ""
    namespace, separator, _ = name.partition("::")
    if frame.file:
        path = anchored(frame.file)
        _, installed, inside = path.rpartition("-packages/")
        if installed and "/" in inside:
            return f"file:-packages/{inside.partition('/')[0]}/"
        return f"file:{path.removeprefix('^')}"
    if separator and namespace.isidentifier():
        return f"function:{namespace}::*"
    if name:
        return f"function:{name}"
    return f"module:{base_name(frame.module)}" if frame.module else ""


def is_library_by_default(frame: Frame) -> bool:
    return any(not group.framework for group in _groups_of(site_of(frame)))
