"""The tree of problems, traces, threads and frames."""
