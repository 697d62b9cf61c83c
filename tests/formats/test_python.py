"""Where a Python traceback and its message end."""

import pytest

from tests.parsing.reading import traces_in
from viewer.model import Severity

FRAMES = """\
Traceback (most recent call last):
  File "shop.py", line 9, in {outermost}
    pay()
  File "shop.py", line 4, in pay
    raise
"""
TRACEBACK = FRAMES.format(outermost="<module>")


@pytest.mark.parametrize("line", ["Done", "Epoch: 3", "INFO: saved", "wandb: synced", "2024-01-02 10:11:12 step 4"])
@pytest.mark.parametrize("indented", [True, False])
def test_a_foreign_line_is_not_taken_for_the_exception(line, indented):
    lines = [text if indented else text.lstrip() for text in TRACEBACK.splitlines()]
    lines.insert(2, line)
    (trace,) = traces_in("\n".join([*lines, "ValueError: no card\n"]))
    assert (trace.title, len(trace.stacks[0].frames)) == ("ValueError: no card", 2)


@pytest.mark.parametrize("line", ["queue.Empty", "Declined: no funds", "socket.timeout: timed out", "error: [Errno 32] Broken pipe"])  # fmt: skip
def test_an_exception_need_not_be_named_error(line):
    (trace,) = traces_in(f"{TRACEBACK}{line}\n")
    assert (trace.title, trace.truncated) == (line, False)


@pytest.mark.parametrize("after", ["\nnext job", "2024-01-02 10:11:12 next job", "(env) dev@box:~$ ls", "Exception in thread two:"])  # fmt: skip
def test_the_message_ends_where_other_output_starts(after):
    (trace,) = traces_in(f"{TRACEBACK}ValueError: no card\ntry cash\n{after}\n")
    assert trace.message == "ValueError: no card\ntry cash"


@pytest.mark.parametrize(("outermost", "severity"), [("retry", Severity.WARNING), ("<module>", Severity.ERROR)])
def test_a_warning_above_softens_only_a_traceback_that_was_caught(outermost, severity):
    (trace,) = traces_in(f"WARNING:shop:slow till\n{FRAMES.format(outermost=outermost)}ValueError: no card\n")
    assert trace.severity is severity


def test_a_pytest_report_may_follow_a_blank_line():
    report = "\n____ test_pay ____\n\n    def test_pay():\n>       pay()\n\ntest_shop.py:3: \n_ _ _ _ _ _ _ _ _ _ \nshop.py:4: in pay\n    raise\nE   KeyError: 1\n"
    (trace,) = traces_in(report)
    assert [frame.function for frame in trace.stacks[0].frames] == ["pay", "test_pay"]


def test_a_workers_exception_that_ends_its_parent_is_an_error_even_after_a_warning():
    (trace,) = traces_in(
        "W0102 09:00:01.000000 71 spawn.py:165] Terminating process 78 via signal SIGTERM\n"
        f"{FRAMES.format(outermost='<module>')}torch.multiprocessing.spawn.ProcessRaisedException: \n\n"
        f"-- Process 0 terminated with the following error:\n{FRAMES.format(outermost='_wrap')}ValueError: no card\n"
    )
    assert (trace.title, trace.severity) == ("ValueError: no card", Severity.ERROR)
