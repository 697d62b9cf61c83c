from itertools import permutations

import pytest

from tests.analysis.builders import (
    bad_batch,
    crash,
    death,
    exception,
    frame,
    hang,
    peer_closed,
    stack,
    thread,
    titles,
    trace,
)
from tests.parsing.reading import SAMPLES_FOLDER, sample_text, traces_in
from viewer.analysis.problems import Standing, analyse
from viewer.analysis.summary import summarise
from viewer.model import Frame, Kind, Language, Role


def test_the_cause_is_first_wherever_it_was_printed():
    summary = death("rank 1 failed", "launcher", rank=1, exit_code="1")
    for traces in permutations([peer_closed(0), peer_closed(1), bad_batch(2), summary]):
        problems = analyse(traces).problems
        assert problems[0].title == "ValueError: bad batch 2"
        assert [problem.standing for problem in problems] == [Standing.CAUSE, *[Standing.CONSEQUENCE] * 2]
        assert all(problem.reason for problem in problems)


def test_an_unknown_error_in_a_collective_ranks_below_one_outside():
    assert titles(peer_closed(0, "fabric hiccup"), bad_batch(1), bad_batch(2))[0].startswith("ValueError")


def test_the_few_come_before_the_many():
    many = [exception("StaleLease", "renew a.py:3", "<module> a.py:9", rank=rank) for rank in range(5)]
    assert titles(*many, bad_batch(5))[0].startswith("ValueError")


def test_a_crash_while_a_failed_rank_shuts_down_is_a_consequence():
    problems = analyse([*map(bad_batch, range(4)), crash("Teardown", rank=2)]).problems
    assert (problems[1].title, problems[1].standing) == ("SIGSEGV (@0x0)", Standing.CONSEQUENCE)


def test_an_exception_that_was_caught_ranks_below_one_that_was_not():
    caught = exception("KeyError: 'mirror'", "fetch a.py:2", "retry a.py:5")
    assert titles(caught, exception("OSError", "save a.py:8", "<module> a.py:9"))[0] == "OSError"


def test_the_earlier_time_wins_across_files():
    late = crash("A", title="late", path="0.log", details={"time": "1700000009"})
    early = crash("B", title="early", path="1.log", details={"time": "1700000002"})
    assert titles(late, early) == ["early", "late"]


def test_a_chain_is_judged_by_its_earliest_exception():
    first = stack("load a.py:3", language=Language.PYTHON, role=Role.CAUSE, label="KeyError", message="'x'")
    chained = trace(Kind.EXCEPTION, "BrokenPipeError", first, stack("<module> a.py:9", language=Language.PYTHON))
    assert analyse([chained]).problems[0].standing is Standing.CAUSE


def test_an_error_line_before_the_trace_does_not_make_it_a_consequence():
    failure = exception("KeyError: 'x'", "<module> a.py:1", message="connection reset by peer\nKeyError: 'x'")
    assert analyse([failure]).problems[0].standing is Standing.CAUSE


@pytest.mark.parametrize("details", [{"signal": "SIGKILL"}, {"exit_code": "3"}])
def test_a_launchers_summary_is_the_cause_when_it_is_the_only_evidence(details):
    first = analyse([peer_closed(0), peer_closed(1), death("rank 2 died", "launcher", rank=2, **details)]).problems[0]
    assert (first.title, first.standing, first.origins) == ("rank 2 died", Standing.CAUSE, "rank 2")


def test_with_no_cause_the_silent_rank_is_named():
    summary = death("rank 0 failed", "launcher", rank=0, signal="SIGABRT")
    first = analyse([*(peer_closed(rank, "Timed out waiting") for rank in (0, 1, 3)), summary]).problems[0]
    assert first.standing is Standing.CONSEQUENCE
    assert "look at rank 2" in first.reason


def test_a_time_limit_comes_before_the_sigterm_that_it_sent():
    stopped = crash("Run", title="SIGTERM", signal="SIGTERM")
    assert titles(stopped, death("time limit", "system", signal="SIGTERM")) == ["time limit", "SIGTERM"]


def test_a_shells_word_of_the_same_crash_is_not_a_second_problem():
    (problem,) = analyse([crash("Run"), death("Segmentation fault", "shell", signal="SIGSEGV")]).problems
    assert (problem.traces, problem.occurrences) == ((0, 1), 1)


@pytest.mark.parametrize(
    "report",
    [
        death("Killed", "shell", signal="SIGKILL", origin="test 1", first_line=20),
        death("Segmentation fault", "shell", signal="SIGSEGV", origin="test 2", first_line=20),
        death("Segmentation fault", "shell", signal="SIGSEGV", first_line=9000),
    ],
)
def test_a_shells_word_of_another_death_is_a_problem(report):
    assert len(titles(crash("Run", origin="test 1", first_line=1), report)) == 2


def test_threads_that_wait_on_mutexes_are_a_possible_deadlock():
    analysis = analyse([hang()])
    (problem,) = analysis.problems
    assert problem.title == "Possible deadlock: 2 threads wait on index_mu and journal_mu"
    assert analysis.frame_at(problem.blame).function == "store::Replay"


def test_the_rank_that_is_somewhere_else_comes_first():
    def dump(rank, call):
        return trace(Kind.DUMP, "Threads", thread("main", call, "<module> a.py:9"), rank=rank)

    first = analyse([dump(rank, "load a.py:2" if rank == 5 else "sync a.py:6") for rank in range(8)]).problems[0]
    assert (first.origins, first.standing) == ("rank 5", Standing.CAUSE)


def test_a_watchdogs_signal_does_not_hide_a_deadlock():
    main, *others = hang().stacks
    stopped = trace(Kind.CRASH, "SIGALRM", main._replace(role=Role.FAILURE), *others, details={"signal": "SIGALRM"})
    assert titles(stopped)[0].startswith("Possible deadlock")


def test_a_failed_test_comes_before_an_exception_that_it_logged():
    logged = exception("KeyError", "fetch a.py:2", "retry a.py:5")
    assert titles(logged, exception("AssertionError", "test_fetch t.py:4"))[0] == "AssertionError"


def test_last_words_and_the_shells_word_are_one_death():
    assert len(titles(death("Assertion `n' failed", ""), death("Aborted", "shell", signal="SIGABRT"))) == 1


def test_a_native_and_a_python_report_of_one_signal_are_one_problem():
    python = stack("step a.py:3", language=Language.PYTHON)
    second = trace(Kind.CRASH, "SIGSEGV", python, details={"signal": "SIGSEGV"}, first_line=12)
    assert len(titles(crash("Draw", first_line=1), second._replace(format="faulthandler"))) == 1


@pytest.mark.parametrize(
    "title",
    ["RuntimeError: DataLoader worker (pid 9) is killed by signal: Bus error", "ConnectionResetError: reset by peer"],
)
def test_what_is_usually_a_consequence_is_the_cause_when_nothing_else_is(title):
    own = exception(title, "fetch data.py:3", "<module> train.py:40", rank=2)
    first = analyse([peer_closed(0), peer_closed(1), own]).problems[0]
    assert (first.title, first.standing) == (title, Standing.CAUSE)
    assert titles(own, bad_batch(3))[0].startswith("ValueError")


def test_a_timeout_that_is_logged_and_then_thrown_is_one_problem():
    words = "Watchdog caught collective operation timeout"
    thrown = [crash("ncclCommWatchdog", title=f"{words}: WorkNCCL", signal="SIGABRT") for _ in range(3)]
    (problem,) = analyse([*(death(words, "", rank=rank) for rank in (0, 1, 3)), *thrown]).problems
    assert (problem.occurrences, problem.origins) == (3, "ranks 0, 1, 3")


def test_a_cancelled_job_step_follows_from_the_failure_printed_after_it():
    assert titles(death("Job cancelled", "system"), bad_batch(2))[0].startswith("ValueError")


@pytest.mark.parametrize(
    ("title", "shown"),
    [
        ("RuntimeError: [/build/gloo/tcp/pair.cc:553] Bad size", "RuntimeError: Bad size"),
        ("RuntimeError: [enforce fail at alloc.cpp:117] err == 0", "RuntimeError: err == 0"),
        ("[PG 0 (default_pg) Rank 3] [Rank 3] Watchdog", "Watchdog"),
        ("F0102 12:00:01.5 77 a.cc:3] Check failed", "Check failed"),
        ("OSError: [Errno 2] No such file", "OSError: [Errno 2] No such file"),
        ("ValueError: [1:3] is no slice", "ValueError: [1:3] is no slice"),
    ],
)
def test_a_problems_title_begins_with_the_telling_words(title, shown):
    assert titles(exception(title, "f a.py:1")) == [shown]


def test_a_second_runs_bare_crash_is_not_taken_for_the_first():
    reports = [death("Segmentation fault", "shell", signal="SIGSEGV", first_line=line) for line in (12, 60)]
    assert [problem.traces for problem in analyse([crash("Run", first_line=1), *reports]).problems] == [(0, 1), (2,)]


def test_each_of_two_parallel_crashes_takes_one_of_the_shells_reports():
    crashes = [crash("A", origin="task 1", first_line=1), crash("B", origin="task 2", first_line=2)]
    reports = [death("SegFault", "shell", signal="SIGSEGV", first_line=line) for line in (20, 40)]
    assert len(titles(*crashes, *reports)) == 2


def test_a_workers_exception_that_ended_the_program_was_not_caught():
    worker = stack("parse a.py:7", "worker pool.py:125", language=Language.PYTHON)
    main = stack("map pool.py:367", "<module> a.py:11", language=Language.PYTHON, role=Role.CREATION)
    logged = exception("TimeoutError", "fetch a.py:2", "warm a.py:5")
    assert titles(logged, trace(Kind.EXCEPTION, "ValueError", worker, main))[0] == "ValueError"


def test_a_pasted_core_with_a_thread_in_abort_is_no_deadlock():
    aborting = thread("thread 7", "__GI_raise", "__GI_abort", "__GI___assert_fail", "Check a.cc:8", "start_thread")
    dump = hang()
    analysis = analyse([dump._replace(stacks=(*dump.stacks, aborting))])
    assert analysis.problems[0].title == "Aborted by a failed assertion"
    assert analysis.frame_at(analysis.problems[0].blame).function == "Check"


@pytest.mark.parametrize(
    ("inner", "outer", "title"),
    [
        (("this", "0x0"), ("this", "0x7f001000"), "Probable crash: this=0x0"),
        (("x", "<error: Cannot access memory at address 0x0>"), ("n", "1"), "Probable crash: x cannot be read"),
        (("this", "0x7f001000"), ("this", "0x0"), "Backtrace in Get"),
        (("handle", "0x3"), ("n", "1"), "Backtrace in Get"),
    ],
)
def test_a_bare_backtrace_is_titled_by_what_it_shows(inner, outer, title):
    frames = frame("Get a.cc:1", arguments=(inner,)), frame("Run a.cc:9", arguments=(outer,))
    assert titles(trace(Kind.DUMP, "Backtrace", thread("", *frames))) == [title]


def test_a_signal_and_the_abort_in_its_handler_are_one_problem():
    passed_on = trace(Kind.CRASH, "SIGSEGV", details={"signal": "SIGSEGV"})
    handler = ("abort", "OnFault a.cc:2", Frame("<signal handler called>"), "Run a.cc:9")
    assert titles(passed_on, crash(*handler, title="SIGABRT", signal="SIGABRT")) == [
        "SIGSEGV, then SIGABRT in its handler"
    ]


def test_a_script_that_fails_further_down_had_caught_the_first_exception():
    optional = exception("ModuleNotFoundError", "<module> train.py:3")
    assert titles(optional, exception("KeyError", "load train.py:7", "<module> train.py:40"))[0] == "KeyError"


def test_the_few_come_before_the_many_by_pid_too():
    many = [crash("Receive", origin=f"pid {pid}") for pid in range(5)]
    assert titles(*many, crash("Parse", title="SIGFPE", origin="pid 9"))[0] == "SIGFPE"


@pytest.mark.parametrize("title", ["EOFError", "_queue.Empty", "TimeoutError: no answer from rank 1"])
def test_giving_up_on_another_process_ranks_below_its_failure(title):
    assert titles(exception(title, "<module> train.py:40", rank=0), bad_batch(1))[0].startswith("ValueError")


def test_a_word_in_a_path_does_not_make_a_consequence():
    missing = exception("FileNotFoundError: '/data/sigint/a.bin'", "<module> train.py:40", rank=1)
    assert titles(peer_closed(0), missing)[0] == missing.title


@pytest.mark.parametrize(("signal", "origins"), [("SIGSEGV", "rank 2, pid 7"), ("SIGTERM", "pid 7")])
def test_the_launcher_tells_which_rank_a_lone_crash_was(signal, origins):
    problems = analyse([crash("Run", origin="pid 7"), death("died", "launcher", rank=2, signal=signal)]).problems
    assert problems[0].origins == origins


TRACEBACK = ["Traceback (most recent call last):", '  File "post.py", line 3, in <module>', "KeyError: 'cents'"]
VERDICTS = ["1/2 Test #7: post_test ....***Failed    0.02 sec", "2/2 Test #8: audit_test ....***Failed    0.01 sec"]


def problems_in(lines):
    return [(problem.title, problem.origins) for problem in analyse(traces_in("\n".join(lines) + "\n")).problems]


def test_a_verdict_of_ctest_shows_that_a_prefix_numbers_a_test():
    lines = [f"7: {line}" for line in TRACEBACK]
    assert problems_in(lines) == [("KeyError: 'cents'", "task 7")]
    assert problems_in([*lines, *VERDICTS]) == [("KeyError: 'cents'", "test 7"), ("audit_test failed", "test 8")]


def test_a_verdict_of_ctest_belongs_to_the_output_under_it():
    lines = [VERDICTS[0], *TRACEBACK, "", "", "", VERDICTS[1]]
    assert [title for title, _ in problems_in(lines)] == ["KeyError: 'cents'", "audit_test failed"]


def test_an_exception_that_is_logged_and_raised_again_is_one_problem():
    logged = exception("ValueError", "load a.py:2", "serve a.py:5")
    again = exception("ValueError", "load a.py:2", "serve a.py:5", "<module> a.py:9")
    (problem,) = analyse([logged, again]).problems
    assert (problem.traces, problem.occurrences, problem.reason) == ((0, 1), 1, "")
    assert len(titles(logged, exception("ValueError", "load a.py:2", "<module> a.py:9"))) == 2


def test_the_stacks_that_one_failed_check_prints_are_one_problem():
    lines = [
        "F0102 12:00:00.000000 71 post.cc:20] the page is full",
        "*** Begin stack trace ***",
        "ledger::post()",
        "*** End stack trace ***",
        "*** Check failure stack trace: ***",
        "    @     0x550000000020  ledger::post()",
        "*** SIGABRT received by PID 71 (TID 71) on cpu 3 from PID 71; stack trace: ***",
        "    @     0x7f0000000010  (unknown)  abort",
        "Aborted (core dumped)",
    ]
    assert problems_in(lines) == [("the page is full", "")]


def test_cuda_calls_that_fail_after_a_kernel_did_are_consequences():
    lines = [
        "========= Invalid __global__ read of size 4 bytes",
        "=========     at post(int*)+0x70 in post.cu:12",
        "=========",
        *TRACEBACK[:2],
        "RuntimeError: CUDA error: unspecified launch failure",
    ]
    problems = analyse(traces_in("\n".join(lines) + "\n")).problems
    assert [problem.standing for problem in problems] == [Standing.CAUSE, Standing.CONSEQUENCE]


CHECK = ["F0102 12:00:00.0 71 a.cc:2] Check failed: rows", "*** Check failure stack trace: ***"]
ABORT = ["*** SIGABRT (@0x3e8) received by PID 71 (TID 0x7f10) from PID 71; stack trace: ***"]
FRAMES = ["    @     0x550000000020  ledger::post()", "    @     0x550000000030  main"]


@pytest.mark.parametrize(
    "lines",
    [
        [*CHECK, *FRAMES, *ABORT, *FRAMES],
        [*CHECK, *CHECK, *FRAMES],
        [*CHECK, *ABORT, *FRAMES],
        [CHECK[0], *["and a long explanation"] * 12, *ABORT, *FRAMES],
    ],
    ids=["then its abort", "once without frames", "frames only in its abort", "far above its abort"],
)
def test_a_failed_check_is_one_problem(lines):
    assert [title for title, _ in problems_in(lines)] == ["Check failed: rows"]


def test_a_crash_without_its_heading_joins_the_one_with_its_frames():
    lines = [*ABORT, *FRAMES, *["-"] * 20, *FRAMES]
    assert [title for title, _ in problems_in(lines)] == ["SIGABRT"]


BARE_BACKTRACE = ["./post(_Z5totalv+0x10) [0x550000000020]", "./post(main+0x10) [0x550000000030]"]
PANIC = ["thread 'main' panicked at src/lib.rs:12:5:", "no rows", "note: run with `RUST_BACKTRACE=1`"]
ABSEIL = ["*** SIGSEGV received at time=1730000111 on cpu 3 ***", "PC: @     0x550000000010  (unknown)  ledger::row()"]


@pytest.mark.parametrize(
    ("lines", "title"),
    [
        ([*BARE_BACKTRACE, "Segmentation fault (core dumped)"], "SIGSEGV"),
        (["post.c:12: GGML_ASSERT(rows) failed", *BARE_BACKTRACE], "post.c:12: GGML_ASSERT(rows) failed"),
        (["/lib/libc.so.6(__restore_rt+0) [0x7f0000000010]", *BARE_BACKTRACE], "Probable crash: in a signal handler"),
        ([*PANIC, *TRACEBACK[:2], "pyo3_runtime.PanicException: no rows"], "pyo3_runtime.PanicException: no rows"),
        ([*ABSEIL, *FRAMES, "Fatal Python error: Segmentation fault"], "SIGSEGV"),
    ],
)
def test_one_death_told_in_pieces_is_one_cause(lines, title):
    problems = analyse(traces_in("\n".join(lines) + "\n")).problems
    assert [(problem.title, problem.standing) for problem in problems] == [(title, Standing.CAUSE)]


def test_the_summary_begins_at_the_program_counter_if_the_frames_skip_it():
    analysis = analyse(traces_in("\n".join([*ABSEIL, *FRAMES]) + "\n"))
    steps = summarise(analysis, analysis.problems[0]).steps
    assert [(step.label, step.frame.function) for step in steps] == [
        ("failed in", "ledger::row()"),
        ("called from", "ledger::post()"),
        ("called from", "main"),
    ]


def test_two_failures_without_stacks_or_signals_stay_apart():
    assert [title for title, _ in problems_in([*CHECK, *PANIC])] == ["Check failed: rows", "panic: no rows"]


def test_each_verdict_of_ctest_keeps_the_last_words_under_it():
    lines = [
        "1/3 Test #1: post_test ....Subprocess aborted***Exception:   0.01 sec",
        "post: post.cc:19: void post(int): Assertion `cents > 0' failed.",
        "",
        "    Start 2: audit_test",
        "2/3 Test #2: audit_test ....***Exception: SegFault  0.01 sec",
    ]
    assert problems_in(lines) == [("Assertion `cents > 0' failed", "test 1"), ("SegFault", "test 2")]


def test_bash_runs_a_floating_point_exception_into_the_command():
    assert problems_in(["run.sh: line 1: 4711 Floating point exception./ledger"]) == [("Floating point exception", "")]


def test_a_backtrace_that_gdb_prints_twice_in_batch_mode_is_one_problem():
    frames = ["#0  post (page=0x0) at post.cc:3", "#1  0x0000555555555171 in main () at main.cc:9"]
    stop = "Program received signal SIGSEGV, Segmentation fault."
    assert problems_in([stop, *frames, frames[0], "        cents = 4", frames[1]]) == [("SIGSEGV", "")]


def java_exception(title, **details):
    return trace(Kind.EXCEPTION, title, stack(title, language=Language.JAVA), details=details)._replace(format="java")


MONITOR = ("run /venv/site-packages/meter/monitor.py:8", "_bootstrap_inner /lib/python3.12/threading.py:9")


@pytest.mark.parametrize(
    "survived",
    [
        trace(Kind.CHECKER, "shift too large", stack("Mix a.cc:3"), message="a.cc:3:9: runtime error: shift too large"),
        java_exception("FileNotFoundException"),
        exception("RuntimeError", *MONITOR, details={"thread": "Thread-3"})._replace(format="python"),
    ],
)
def test_what_the_program_could_survive_ranks_below_what_ended_it(survived):
    assert titles(survived, java_exception("fatal", thread="main"))[0] == "fatal"


def test_among_failed_collectives_one_that_names_a_fault_is_first():
    full = peer_closed(1, "Cuda failure 2 'out of memory'")
    assert titles(peer_closed(0, "internal error"), full, death("died", "launcher", rank=0))[0] == full.title


def test_a_tests_refused_connection_does_not_follow_from_another_test():
    traces = [exception(title, "test_post a.py:3") for title in ("KeyError", "OSError: Connection refused")]
    assert [problem.standing for problem in analyse(traces).problems] == [Standing.CAUSE] * 2


@pytest.mark.parametrize(
    ("report", "standing"),
    [
        (death("Job cancelled due to task failure", "system"), Standing.CONSEQUENCE),
        (death("Job cancelled due to preemption", "system"), Standing.CAUSE),
        (exception("TerminatedWorkerError: a worker is gone", "<module> fit.py:9"), Standing.CONSEQUENCE),
        (crash("lock", title="panic: called `unwrap()` on an `Err` value: PoisonError { .. }"), Standing.CONSEQUENCE),
    ],
)
def test_what_follows_from_a_failure_elsewhere(report, standing):
    problems = analyse([report, bad_batch(1)]).problems
    assert next(problem.standing for problem in problems if problem.title == report.title) is standing


def test_a_crash_in_libraries_is_blamed_on_the_python_that_called_them():
    lines = [
        "*** SIGSEGV received at time=1700000000 on cpu 3 ***",
        "    @     0x7f10bb042520  (unknown)  memcpy",
        "Fatal Python error: Segmentation fault",
        "",
        "Stack (most recent call first):",
        '  File "env.py", line 30 in step',
    ]
    analysis = analyse(traces_in("\n".join(lines) + "\n"))
    assert analysis.frame_at(analysis.problems[0].blame).file == "env.py"


def test_a_sanitizer_s_abort_follows_from_its_report():
    report = trace(Kind.CHECKER, "heap-buffer-overflow", stack("Get a.cc:12"))
    abort = crash("abort", "__sanitizer::Die", "Get a.cc:12", title="SIGABRT", signal="SIGABRT")
    assert [problem.standing for problem in analyse([report, abort]).problems] == ["cause", "consequence"]
    assert analyse([abort]).problems[0].standing == "cause"


def analysed_sample(name, after=""):
    return analyse(traces_in(sample_text(SAMPLES_FOLDER / name) + after))


@pytest.mark.parametrize(
    ("name", "place"),
    [
        ("python/task-group.log", ("/srv/shop/tg.py", 3)),
        ("java/future.log", ("App.java", 3)),
        ("pytest/syntax-error.log", ("/srv/shop/t/mod.py", 1)),
        ("pytest/syntax-error-in-a-test.log", ("/srv/shop/t/mod.py", 1)),
    ],
)
def test_the_blame_goes_to_the_error_and_not_to_what_passed_it_on(name, place):
    analysis = analysed_sample(name)
    (problem,) = analysis.problems
    step = summarise(analysis, problem).steps[0]
    assert (step.label, step.place, (step.frame.file, step.frame.line)) == ("failed in", problem.blame, place)


@pytest.mark.parametrize(
    ("outer", "line"),
    [
        ("java.lang.reflect.InvocationTargetException", 3),
        ("java.lang.RuntimeException: java.io.IOException: full", 3),
        ("java.lang.IllegalStateException: cannot save", 9),
        ("java.lang.NullPointerException", 9),
    ],
)
def test_a_java_exception_passes_the_blame_on_only_if_it_is_a_mere_wrapper(outer, line):
    text = f"{outer}\n\tat a.App.main(App.java:9)\nCaused by: java.io.IOException: full\n\tat a.App.save(App.java:3)\n"
    analysis = analyse(traces_in(text))
    assert analysis.frame_at(analysis.problems[0].blame).line == line


@pytest.mark.parametrize(
    ("name", "words"), [("python/task-group.log", "KeyError: 'a'"), ("java/future.log", 'For input string: "x"')]
)
def test_the_summary_says_once_what_a_wrapper_carries(name, words):
    analysis = analysed_sample(name)
    assert summarise(analysis, analysis.problems[0]).message.count(words) == 1


def test_last_words_far_above_the_stack_of_the_abort_are_in_the_summary():
    stack = "#0  0x00007ffff7a45472 in abort () at abort.c:79\n#1  0x0000555555555258 in main () at d.cc:3\n"
    analysis = analysed_sample("libstdc++/subscript.log", f"\nProgram received signal SIGABRT, Aborted.\n{stack}")
    summary = summarise(analysis, analysis.problems[0])
    assert summary.message.startswith("Error: attempt to subscript")
    assert summary.message.endswith("SIGABRT, Aborted.")
    assert summary.steps[0].frame.function == "main"


def test_the_exception_that_ends_a_hydra_job_was_not_survived():
    (problem,) = analysed_sample("python/hydra.log").problems
    assert (problem.standing, problem.reason) == (Standing.CAUSE, "")


def test_the_abort_after_an_error_of_debug_mode_is_the_same_problem():
    (problem,) = analysed_sample("libstdc++/subscript.log", "run.sh: line 1: 4711 Aborted   ./app\n").problems
    assert problem.title.startswith("attempt to subscript container with out-of-bounds index 7, but container only")
    assert (len(problem.traces), problem.occurrences) == (2, 1)


@pytest.mark.parametrize(("tasks", "origins"), [("0-3,6", "ranks 0-3, 6"), ("0-999999999", "ranks 0-1023")])
def test_every_task_that_srun_names_had_the_problem(tasks, origins):
    (problem,) = analyse(traces_in(f"srun: error: node17: tasks {tasks}: Segmentation fault\n")).problems
    assert problem.origins == origins


def test_last_words_are_in_the_summary_though_the_title_drops_their_preamble():
    words = death("[Rank 3] the page is full", "", first_line=1)
    analysis = analyse([words, crash("Post", title="SIGABRT", signal="SIGABRT", first_line=40)])
    summary = summarise(analysis, analysis.problems[0])
    assert (summary.title, summary.message) == ("the page is full", "[Rank 3] the page is full\nSIGABRT")
