"""The points of a sweep, each worked out on its own: here, or by an executor's workers."""

from __future__ import annotations

from collections.abc import Generator, Sequence
from concurrent.futures import Executor
from contextlib import closing
from functools import partial
from typing import Any

from msgspec import Struct, structs

from boxcars.core.budget import Budget, OverBudget
from boxcars.core.distribution import Distribution
from boxcars.engine.tasks import outcomes
from boxcars.errors import DiceError
from boxcars.languages.loading import Loader
from boxcars.questions.builds import subject
from boxcars.questions.context import Context, blame
from boxcars.questions.measures import Figure, measures
from boxcars.questions.question import Question
from boxcars.tree.program import Output

Task = tuple[str | None, dict[str, Any]]
"""A build's name, and the values of the swept parameters."""

_MOST_BATCHES = 200


class Measured(Struct, frozen=True):
    """One build at one point."""

    figures: list[Figure]
    context: Context


def measure_all(
    question: Question, tasks: Sequence[Task], budget: Budget, executor: Executor | None
) -> Generator[Measured | DiceError, None, None]:
    """What each task gives, in order, until the budget runs out."""
    size = 1 if executor is None else len(tasks) // _MOST_BATCHES + 1
    batches = (tasks[start : start + size] for start in range(0, len(tasks), size))
    light = structs.replace(question, sweep={})  # the tasks hold the values
    with closing(
        outcomes(
            partial(_work, light, None if executor else Loader(budget)), batches, budget, executor
        )
    ) as results:
        for batch in results:
            yield from batch


def _work(
    question: Question, shared: Loader | None, tasks: Sequence[Task], budget: Budget
) -> list[Measured | DiceError]:
    loader = shared or Loader(budget)
    return [_attempt(question, task, loader) for task in tasks]


def _attempt(question: Question, task: Task, loader: Loader) -> Measured | DiceError:
    try:
        return question.precisely(lambda: _measure(question, task, loader), loader.budget)
    except DiceError as error:
        may_hide_the_goal = isinstance(error, OverBudget) and question.solve is not None
        if may_hide_the_goal or error.kind in ("syntax", "internal"):  # these spoil every point
            raise blame(task[0], error) from None
        return error.with_traceback(None)  # the frames may hold most of the memory


def _measure(question: Question, task: Task, loader: Loader) -> Measured:
    build, swept = task
    it = subject(question, loader, build, swept)
    texts = question.measure if isinstance(question.measure, list) else [question.measure or ""]
    context = it.context  # before the odds add notes: it is no surprise if a point is certain
    known: dict[Output, Distribution] = {}
    figures = []
    for text in texts or [""]:
        for measure in measures(text, it):
            if measure.output not in known:
                known[measure.output] = it.odds(measure.output)
            figures.append(measure.of(known[measure.output], measure.output.label in it.waits))
    return Measured(figures, context)
