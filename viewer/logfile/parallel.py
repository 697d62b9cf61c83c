"""An ordered map over threads. The standard one takes longer to import than a small log takes to read."""

import threading
from collections.abc import Callable, Generator, Sequence
from contextlib import AbstractContextManager
from typing import Generic, TypeVar

Task = TypeVar("Task")
Result = TypeVar("Result")
Worker = Callable[[], AbstractContextManager[Callable[[Task], Result]]]


def map_in_order(worker: Worker[Task, Result], tasks: Sequence[Task], threads: int) -> Generator[Result, None, None]:
    """Each thread enters `worker()` once for its function.

    The caller is one of the threads: it takes a task whenever its next result is not ready, and so rarely sleeps.
    """
    work = _Work(worker, tasks)
    helpers = [
        threading.Thread(target=work.help, name="scan", daemon=True) for _ in range(min(threads, len(tasks)) - 1)
    ]
    for helper in helpers:
        helper.start()
    try:
        with worker() as function:
            for index in range(len(tasks)):
                yield work.result(index, function)
    finally:
        work.stopped = True
        for helper in helpers:
            helper.join()


class _Work(Generic[Task, Result]):
    def __init__(self, worker: Worker[Task, Result], tasks: Sequence[Task]) -> None:
        self.stopped = False
        self._worker = worker
        self._tasks = enumerate(tasks)
        self._results: dict[int, Result] = {}
        self._error: Exception | None = None
        self._changed = threading.Condition()

    def help(self) -> None:
        try:
            with self._worker() as function:
                while not self.stopped and self._do_one(function):
                    pass
        except Exception as error:  # noqa: BLE001 - raised again in the caller's thread
            with self._changed:
                self._error = error
                self._changed.notify()

    def result(self, index: int, function: Callable[[Task], Result]) -> Result:
        while index not in self._results:
            if self._error:
                raise self._error
            if not self._do_one(function):
                with self._changed:
                    self._changed.wait_for(lambda: index in self._results or self._error)
        return self._results.pop(index)

    def _do_one(self, function: Callable[[Task], Result]) -> bool:
        with self._changed:
            taken = next(self._tasks, None)
        if taken is None:
            return False
        result = function(taken[1])
        with self._changed:
            self._results[taken[0]] = result
            self._changed.notify()
        return True
