"""What follows from what, when several processes, threads or tests fail."""

import pytest

from tests.analysis.builders import bad_batch, crash, death, exception, peer_closed, stack, thread, titles, trace
from tests.parsing.reading import traces_in
from viewer.analysis.problems import analyse
from viewer.model import Kind, Language, Role

MAIN = "<module> train.py:40"
BARRIER = "barrier /venv/lib/python3.12/site-packages/torch/distributed/distributed_c10d.py:4100"


def standings(*traces):
    return [(problem.title.partition(":")[0], problem.standing) for problem in analyse(traces).problems]


def logged(title, **fields):
    return exception(title, "fetch a.py:2", "serve a.py:5", **fields)


def timed_out(rank, line=20, **fields):
    return exception("RuntimeError: Timed out waiting", BARRIER, f"step train.py:{line}", MAIN, rank=rank, **fields)


@pytest.mark.parametrize(
    "title",
    [
        "EOFError",
        "_queue.Empty",
        "TimeoutError",
        "http.client.RemoteDisconnected",
        "RuntimeError: exited with code 1",
        "RuntimeError: cannot schedule new futures after interpreter shutdown",
    ],
)
def test_waiting_in_vain_follows_from_a_workers_failure(title):
    worker = exception("ValueError", "parse a.py:3", "_bootstrap /lib/python3.12/multiprocessing/process.py:314")
    assert [standing for _, standing in standings(worker, exception(title, MAIN))] == ["cause", "consequence"]


def test_a_timeout_does_not_follow_from_a_failure_long_after_it():
    traces = exception("TimeoutError", MAIN, first_line=1), exception("KeyError", "<module> b.py:1", first_line=900)
    assert [standing for _, standing in standings(*traces)] == ["cause", "cause"]


@pytest.mark.parametrize(
    ("caught", "first"),
    [
        (logged("KeyError", first_line=88), "KeyError"),
        (logged("KeyError", first_line=1, origin="worker"), "KeyError"),
        (logged("KeyError", first_line=1, origin="engine"), "TimeoutError"),
        (logged("ImportError", first_line=88), "TimeoutError"),
    ],
    ids=["just before", "in another process", "earlier in the same process", "an optional import"],
)
def test_a_logged_exception_may_be_why_no_answer_came(caught, first):
    assert titles(caught, exception("TimeoutError", MAIN, first_line=100, origin="engine"))[0] == first


@pytest.mark.parametrize(
    ("caught", "standing"),
    [
        (logged("HTTPError", first_line=1), "warning"),
        (logged("HTTPError", first_line=1, rank=0), "warning"),
        (logged("HTTPError", first_line=1, rank=2), "cause"),
        (logged("HTTPError", first_line=950), "cause"),
    ],
    ids=["long before", "in a rank that went on", "in the rank that fell silent", "shortly before"],
)
def test_an_exception_that_the_job_outlived_is_a_warning(caught, standing):
    assert ("HTTPError", standing) in standings(caught, *(timed_out(rank, first_line=1000) for rank in (0, 1, 3)))


def test_a_dead_worker_comes_before_the_lost_connection_that_showed_it_and_the_empty_pipe_after():
    reset = stack("recv a.py:3", language=Language.PYTHON, role=Role.CAUSE, label="OSError", message="reset by peer")
    died = trace(Kind.EXCEPTION, "RuntimeError: worker is killed by signal", reset, exception("", MAIN).stacks[0])
    assert standings(died, exception("EOFError", MAIN)) == [("RuntimeError", "cause"), ("EOFError", "consequence")]


def test_a_build_that_failed_in_one_rank_comes_before_the_imports_of_the_others():
    imports = [exception("ImportError: no fused.so", MAIN, rank=rank) for rank in (1, 2, 3)]
    assert titles(*imports, exception("RuntimeError: Error building extension", MAIN, rank=0))[0].startswith("Runtime")


def test_a_failed_test_does_not_follow_from_another_tests_crash():
    lines = [
        "1/2 Test #1: post_test ....***Failed    0.02 sec",
        "    Start 2: audit_test",
        "2/2 Test #2: audit_test ....***Exception: SegFault  0.01 sec",
    ]
    assert standings(*traces_in("\n".join(lines) + "\n")) == [("SegFault", "cause"), ("post_test failed", "cause")]


def test_the_rank_in_another_collective_comes_first():
    first = analyse([timed_out(0), timed_out(1), timed_out(2, line=33)]).problems[0]
    assert first.origins == "rank 2"
    assert first.reason.endswith("most ranks were waiting in another call")


@pytest.mark.parametrize(("call", "first"), [("load data.py:2", "cause"), (BARRIER, "consequence")])
def test_a_dump_outside_the_collective_that_timed_out_is_the_cause(call, first):
    dump = trace(Kind.DUMP, "Timeout", thread("main", call, MAIN))
    assert standings(timed_out(0), timed_out(2), dump)[0][1] == first


def test_logged_retries_join_the_exception_that_is_raised_from_the_last():
    retry = logged("OSError")
    last = retry.stacks[0]._replace(role=Role.CAUSE)
    (problem,) = analyse([retry, retry, trace(Kind.EXCEPTION, "Gave up", last, exception("", MAIN).stacks[0])]).problems
    assert (problem.title, problem.traces, problem.occurrences) == ("Gave up", (2, 0, 1), 1)


def test_torn_traces_join_the_one_failure_that_has_their_frames():
    whole = crash("Halo", "Step", "main", origin="pid 1")
    torn = crash("Halo", "main", origin="pid 2", truncated=True)
    untitled = crash("Halo", origin="pid 3", title="Process received signal")
    (problem,) = analyse([torn, untitled, whole]).problems
    assert (problem.traces[0], problem.origins) == (2, "pids 1-3")
    assert len(titles(whole, crash("Halo", "Init", "main", truncated=True))) == 2


def test_a_traceback_without_its_exception_ranks_below_a_whole_one():
    piece = exception("Python traceback", "wait other.py:3", "<module> other.py:9", truncated=True)
    assert titles(piece, bad_batch(1))[0].startswith("ValueError")


def test_a_torn_traceback_in_a_collective_does_not_hide_a_killed_rank():
    piece = exception("Python traceback", BARRIER, "save train.py:9", MAIN, truncated=True, rank=1)
    assert titles(peer_closed(0), piece, death("killed", "launcher", rank=2, signal="SIGKILL"))[0] == "killed"


def test_valgrinds_fatal_access_is_one_problem_and_comes_before_uninitialised_values():
    traces = [
        trace(Kind.CHECKER, "Conditional jump depends on uninitialised value(s)", stack("printf", "Show a.cc:2")),
        trace(Kind.CHECKER, "Use of uninitialised value of size 8", stack("_itoa_word", "printf", "Show a.cc:2")),
        trace(Kind.CHECKER, "Invalid read of size 4", stack("Price a.cc:9")),
        crash("Price a.cc:9"),
    ]
    assert [problem.traces for problem in analyse(traces).problems] == [(2, 3), (0, 1)]


def test_the_launcher_tells_which_rank_a_sanitizer_ended():
    report = trace(Kind.CHECKER, "heap-buffer-overflow", stack("Halo a.cc:9"))
    assert analyse([report, death("exited", "launcher", rank=2, exit_code="1")]).problems[0].origins == "rank 2"


def test_a_barrier_that_fails_in_clean_up_does_not_hide_the_error_before_it():
    first = stack("save train.py:7", language=Language.PYTHON, role=Role.CAUSE, label="OSError", message="read-only")
    last = timed_out(0).stacks[0]._replace(message="Timed out waiting")
    analysis = analyse([timed_out(1), trace(Kind.EXCEPTION, "RuntimeError: Timed out waiting", first, last, rank=0)])
    problem = analysis.problems[0]
    assert (problem.title, analysis.frame_at(problem.blame).function) == ("OSError: read-only", "save")


@pytest.mark.parametrize(("rank", "standing"), [(1, "cause"), (0, "consequence")])
def test_sigterm_is_the_cause_if_the_others_only_lost_that_rank(rank, standing):
    stopped = death("stopped", "launcher", rank=rank, signal="SIGTERM")
    assert ("stopped", standing) in standings(peer_closed(0), peer_closed(2), stopped)


@pytest.mark.parametrize(
    ("later", "first"),
    [
        (exception("FileNotFoundError", "<module> evaluate.py:9", first_line=12), "TimeoutError"),
        (death("Segmentation fault", "shell", signal="SIGSEGV", first_line=12), "TimeoutError"),
        (death("terminate called", "", first_line=12), "TimeoutError"),
        (exception("KeyError", "load train.py:7", MAIN, first_line=12), "KeyError"),
        (death("Out of memory", "system", first_line=12), "Out of memory"),
    ],
    ids=["the next step", "a crash on the way out", "an abort on the way out", "another rank", "the OOM killer"],
)
def test_a_timeout_follows_from_a_later_line_only_if_that_ran_alongside(later, first):
    assert titles(exception("TimeoutError", MAIN, first_line=1), later)[0] == first


@pytest.mark.parametrize(
    "end",
    [
        death("gone", "launcher", rank=2, signal="SIGKILL"),
        death("gone", "launcher", rank=2, signal="SIGSEGV"),
        death("gone", "launcher", rank=2, exit_code="7"),
        death("gone", "system"),
    ],
)
def test_collectives_that_fail_in_unknown_words_follow_from_a_silent_death(end):
    failures = (peer_closed(rank, "unhandled system error") for rank in (0, 1, 3))
    assert standings(*failures, end) == [("gone", "cause"), ("RuntimeError", "consequence")]


def test_a_time_limit_follows_from_a_hang_before_it():
    first, limit = analyse([*map(timed_out, (0, 1, 3)), death("cancelled due to time limit", "system")]).problems
    assert "look at rank 2" in first.reason
    assert limit.standing == "consequence"


@pytest.mark.parametrize(("line", "standing"), [(13, "consequence"), (90, "cause")])
def test_a_kill_straight_after_a_failure_follows_from_it(line, standing):
    killed = death("Killed", "shell", signal="SIGKILL", first_line=line)
    assert standings(exception("KeyError", MAIN, first_line=1), killed)[1] == ("Killed", standing)


def test_the_rank_that_exited_without_a_word_is_named():
    exits = (death("exited", "launcher", rank=rank, exit_code="1") for rank in (0, 2))
    assert "look at rank 2" in analyse([peer_closed(0), peer_closed(1), *exits]).problems[0].reason


def test_an_exception_that_is_logged_without_its_rank_and_raised_again_with_it_is_one_problem():
    again = exception("KeyError: 7", "fetch a.py:2", "serve a.py:5", MAIN, rank=2, origin="rank 2")
    (problem,) = analyse([logged("KeyError: 7"), again]).problems
    assert (problem.origins, problem.occurrences) == ("rank 2", 1)
    assert len(titles(logged("KeyError: 7", rank=1, origin="rank 1"), again)) == 2
