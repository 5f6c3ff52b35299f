"""Independent tasks, done here or on any executor, with their results read in order."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Generator, Iterable
from itertools import count, islice
from typing import TYPE_CHECKING, Generic, TypeVar

from boxcars.core.budget import Budget
from boxcars.errors import DiceError

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

Task = TypeVar("Task")
Result = TypeVar("Result")

_SUBMITTED_AHEAD = 128
_TRIES = 3
_POLL_SECONDS = 0.1
_GUARD = 'a script that starts processes must do so under `if __name__ == "__main__":`'


class WorkersLost(DiceError):
    """The fault lies with the workers, not the question: what they finished is still good."""


def check_executor(executor: object) -> None:
    if executor is not None and not hasattr(executor, "submit"):
        hint = "give one such as ProcessPoolExecutor(2), or a Dask client's .get_executor()"
        raise DiceError("usage", "executor must be a concurrent.futures.Executor", hint)


def outcomes(
    work: Callable[[Task, Budget], Result],
    tasks: Iterable[Task],
    budget: Budget,
    executor: Executor | None,
) -> Generator[Result, None, None]:
    """What the work gives for each task. Closing this cancels the tasks that wait.

    For other processes the work must pickle. A task whose worker is lost is tried again.
    """
    if executor is None:
        for task in tasks:
            budget.tick()
            yield work(task, budget)
        return
    submitted = (_Submitted(work, task, budget, executor) for task in tasks)
    waiting: deque[_Submitted[Task, Result]] = deque()
    try:
        for ahead in count(8, 4):  # few at first, since the reader may soon have enough
            waiting.extend(islice(submitted, min(_SUBMITTED_AHEAD, ahead) - len(waiting)))
            if not waiting:
                return
            yield waiting[0].result()
            waiting.popleft()
            budget.tick()
    finally:
        for each in waiting:
            each.future.cancel()


class _Submitted(Generic[Task, Result]):
    def __init__(
        self, work: Callable[[Task, Budget], Result], task: Task, budget: Budget, to: Executor
    ) -> None:
        self._work, self._task, self._budget, self._executor = work, task, budget, to
        self.future = self._submit()

    def result(self) -> Result:
        from concurrent.futures import BrokenExecutor, CancelledError

        for tried in range(_TRIES):
            if tried:
                self.future = self._submit()
            try:
                return self._awaited()
            except CancelledError:
                hint = "check that its scheduler and workers are still running"
                raise WorkersLost("limit", "the executor cancelled the work", hint) from None
            except Exception as error:
                # Dask tries again by itself, and has an error of its own when it gives up.
                if type(error).__name__ == "KilledWorker":
                    break
                if not isinstance(error, BrokenExecutor):
                    raise
        hint = "it may have run out of memory; try fewer workers"
        raise WorkersLost("limit", "every worker that took one of the tasks ended", hint)

    def _submit(self) -> Future[Result]:
        from concurrent.futures import BrokenExecutor

        seconds, memory = self._budget.seconds, self._budget.memory
        try:
            return self._executor.submit(
                _on_worker, self._work, self._task, seconds, memory, self._budget.in_python
            )
        except BrokenExecutor as error:
            hint = f"{_GUARD}; or else a worker ran out of memory"
            raise WorkersLost("limit", "a worker ended, and broke the executor", hint) from error
        except RuntimeError as error:  # it is shut down, or we are a worker that reran the script
            hint = f"it must still be open, and {_GUARD}"
            raise DiceError("usage", "the executor takes no work", hint) from error

    def _awaited(self) -> Result:
        from concurrent.futures import wait

        while not (self.future.done() or wait([self.future], _POLL_SECONDS).done):
            self._budget.tick()
        return self.future.result()


def _on_worker(
    work: Callable[[Task, Budget], Result], task: Task, seconds: float, memory: int, in_python: bool
) -> Result:
    return work(task, Budget(seconds, memory, in_python=in_python))
