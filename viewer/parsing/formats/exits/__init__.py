"""Deaths that leave no stack, and what launchers and schedulers say about them."""

from viewer.parsing.format import Format

FORMATS = (
    Format(
        "launcher",
        "exits.launcher",
        cues=(
            r"Root Cause \(first observed failure\)",
            r"failed \(exitcode: -?[0-9]",
            r"(?:run|exec|terun) (?:noticed that process rank|detected that one or more"
            r"|has exited due to process rank)",
            r"MPI_ABORT was invoked on rank",
            r"BAD TERMINATION OF ONE OF YOUR",
            r"srun: error: [^ \n]+: tasks? [0-9]",
            r"exits with return code = ",
            r"Container rank [0-9]+ status failed",
            r"ABORT!!! Out of all",
        ),
        last_resort=True,
    ),
    Format(
        "death",
        "exits.death",
        cues=(
            r"Segmentation fault|Bus error|Illegal instruction|Floating point exception|段错误",
            r"\(core dumped\)|Aborted|Abort trap|Killed|已杀死",
            r"terminate called|terminating (?:with|due to) uncaught",
            r"Assertion [`'][^\n]*failed|Assertion failed: ",
            r"Check failed: ",
            r"Watchdog caught collective",
            r"oom[-_]kill|OOMKilled",
            r"CANCELLED AT [0-9]",
            r"\*\*\*Exception: |\*\*\*Timeout",
        ),
        last_resort=True,
    ),
)
