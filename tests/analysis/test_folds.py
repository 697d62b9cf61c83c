import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.analysis.builders import crash, exception, frame, hang, stack, trace
from viewer.analysis.folds import Fold, fold_stack, frame_evidence
from viewer.analysis.outline import ordered_stacks, stack_title, symbolize_command
from viewer.analysis.problems import analyse
from viewer.analysis.summary import summarise
from viewer.model import Frame, Kind, Language, Role


def rows(failure):
    return fold_stack(analyse([failure]), failure, failure.stacks[0])


def test_a_run_of_library_frames_is_one_row():
    failure = crash("Eigen::a", "Eigen::b", "Run a.cc:1", "std::invoke", "main a.cc:5")
    assert rows(failure) == (Fold(0, 2, "2 Eigen frames"), 2, 3, 4)


def test_a_fold_carries_the_evidence_that_it_hides():
    destroy = frame("std::_Destroy", arguments=(("__first", "0x0"), ("__last", "0x7")))
    vector = frame("std::vector<int>::~vector", arguments=(("this", "this@entry=0x0"),))
    assert rows(crash(vector, destroy, "main"))[0].evidence == ("this=0x0", "__last=0x7")


@pytest.mark.parametrize(
    ("function", "name", "value", "suspicious"),
    [
        ("Parse", "node", "0x0", True),
        ("Parse", "node", "0x0000000000000018", True),
        ("Parse", "node", "0xbebebebebebebebe", True),
        ("Parse", "text", "0x41414141 <error: Cannot access memory at address 0x41414141>", True),
        ("Parse", "node", "0x7ffe0010", False),
        ("Parse", "count", "0", False),
        ("Parse", "__closure", "0x0", False),
        ("pybind11::cpp_function::dispatcher", "kwargs_in", "0x0", False),
        ("__pthread_clockjoin_ex", "thread_return", "0x0", False),
    ],
)
def test_suspicious_arguments(function, name, value, suspicious):
    assert bool(frame_evidence(frame(function, arguments=((name, value),)))) is suspicious


def test_recursion_is_one_turn_and_a_count():
    found = rows(crash("Leaf a.cc:1", *["Even a.cc:2", "Odd a.cc:3"] * 500, "main a.cc:9"))
    assert found == (0, 1, 2, Fold(3, 1001, "recursion, 500 × Even ← Odd", recursion=True), 1001)


def test_recursion_counts_the_turns_that_python_left_out():
    failure = exception("RecursionError", Frame(omitted=996), *["walk a.py:2"] * 3, "<module> a.py:4")
    assert [row.label for row in rows(failure) if isinstance(row, Fold)] == ["recursion, 999 × walk"]


def test_a_stack_with_no_own_frame_still_shows_where_it_failed():
    assert rows(crash("raise", "abort", "boost::asio::run", "start_thread", "clone"))[1] == 2


@given(st.lists(st.sampled_from(["A a.cc:1", "B a.cc:2", "std::f", "abort", Frame(), Frame(omitted=3)]), max_size=40))
def test_rows_cover_each_frame_once_and_never_hide_the_blamed_one(frames):
    failure = crash(*frames)
    found = rows(failure)
    covered = [n for row in found for n in (range(row.start, row.stop) if isinstance(row, Fold) else [row])]
    assert covered == list(range(len(frames)))
    blame = analyse([failure]).problems[0].blame
    assert blame is None or blame.frame in found


def test_each_thread_says_what_it_is_doing_and_waiters_come_first():
    dump = hang(idle=1)
    analysis = analyse([dump])
    assert [stack_title(analysis, dump, dump.stacks[n])[1] for n in ordered_stacks(analysis, dump)] == [
        "waits on index_mu, store.cc:14",
        "waits on journal_mu, store.cc:12",
        "joining, store.cc:40",
        "idle, store.cc:9",
    ]


def steps(failure):
    analysis = analyse([failure])
    return [(step.label, step.frame.function) for step in summarise(analysis, analysis.problems[0]).steps]


def test_a_mixed_error_reads_as_one_call_path():
    python = stack("step a.py:3", "fit a.py:6", "main a.py:8", "<module> a.py:9", language=Language.PYTHON)
    native = stack("__cxa_throw", "ops::Pool", "_PyEval_EvalFrameDefault")
    assert steps(trace(Kind.EXCEPTION, "RuntimeError", python, native)) == [
        ("failed in", "ops::Pool"),
        *[("called from", name) for name in ("step", "fit", "main")],
    ]


def test_the_summary_has_the_own_frame_of_each_further_stack():
    allocation = stack("malloc", "Make a.cc:2", "main a.cc:8", role=Role.ALLOCATION)
    free = stack("free", "Drop a.cc:4", role=Role.FREE, label="freed by thread T1")
    assert steps(trace(Kind.CHECKER, "heap-use-after-free", stack("Use a.cc:6"), free, allocation)) == [
        ("failed in", "Use"),
        ("freed in", "Drop"),
        ("allocated in", "Make"),
    ]


def test_the_symbolize_command_quotes_the_module():
    assert symbolize_command(Frame(module="/a b/$(x)", offset="0x10")) == "addr2line -Cfipe '/a b/$(x)' 0x10"
    assert symbolize_command(frame("Run a.cc:1")) is None
