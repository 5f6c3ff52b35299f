"""A sweep: measures of every build, at every value of up to two parameters."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Executor
from contextlib import closing
from typing import Any

from boxcars.core import words
from boxcars.core.budget import Budget
from boxcars.errors import DiceError
from boxcars.questions import context
from boxcars.questions.axes import axis, check_points
from boxcars.questions.points import Measured, Task, measure_all
from boxcars.questions.question import Question
from boxcars.questions.solving import Search
from boxcars.questions.subject import builds_of
from boxcars.report.answer import Answer, Axis, Series, Sweep
from boxcars.report.odds import Accuracy

Found = Measured | DiceError | None
"""What a task gave; None if the budget ran out before it."""

_ACCURACIES: list[Accuracy] = ["exact", "cut", "approximate"]
_MOST_NOTES = 3


def sweep(
    question: Question,
    budget: Budget,
    executor: Executor | None,
    progress: Callable[[int, int], None] | None,
) -> Answer:
    axes = [axis(name, values) for name, values in question.sweep.items()]
    builds = builds_of(question)
    check_points(math.prod(len(each.values) for each in axes) * len(builds))
    tasks = [(build, point) for point in _points(axes) for build in builds]
    search = None if question.solve is None else Search(question.solve, len(builds))
    found, notes = _gather(measure_all(question, tasks, budget, executor), tasks, search, progress)
    if len(found) < len(tasks):
        axes = [Axis(axes[0].name, axes[0].values[: len(found) // len(builds)])]

    columns = {build: found[place :: len(builds)] for place, build in enumerate(builds)}
    firsts = {build: _first_answered(build, column) for build, column in columns.items()}
    series = [each for build, column in columns.items() for each in _series(build, column)]
    settings, differences = context.settings(
        {build: _without(first.settings, axes) for build, first in firsts.items()}
    )
    remarks = {build: _notes(axes, column) for build, column in columns.items()}
    return Answer(
        context.language(first.language for first in firsts.values()),
        settings=settings,
        notes=[*differences, *context.notes(remarks), *notes],
        sweep=Sweep(axes, series),
        solutions=[search.solution(axes[0], each) for each in series] if search else [],
    )


def _points(axes: list[Axis]) -> Iterator[dict[str, Any]]:
    for values in itertools.product(*(each.values for each in axes)):
        yield {each.name: value for each, value in zip(axes, values, strict=True)}


def _gather(
    results: Generator[Measured | DiceError, None, None],
    tasks: list[Task],
    search: Search | None,
    progress: Callable[[int, int], None] | None,
) -> tuple[list[Found], list[str]]:
    """What the tasks give, and notes on why any were not done."""
    wanted = len(tasks)
    found: list[Found] = []
    with closing(results):
        while len(found) < wanted:
            try:
                found.append(result := next(results))
            except DiceError as error:
                if not any(isinstance(each, Measured) for each in found):
                    raise
                note = f"The sweep was cut short: {error}."
                return found + [None] * (wanted - len(found)), [note]
            if isinstance(result, DiceError) and result.kind == "internal":
                raise result
            if search and isinstance(result, Measured):
                search.see(len(found) - 1, result.figures)
                wanted = min(search.enough or wanted, wanted)
            if progress:
                progress(len(found), wanted)
    return found, []


def _first_answered(build: str | None, column: list[Found]) -> Measured:
    """A build with no answer at any point is a mistake in the question, not a gap in it."""
    for found in column:
        if isinstance(found, Measured):
            return found
    late = DiceError("limit", "there was no time left for this", "raise --time-limit")
    raise context.blame(build, column[0] if isinstance(column[0], DiceError) else late)


def _series(build: str | None, column: list[Found]) -> Iterator[Series]:
    """Figures line up by position, since a label may change with the parameters."""
    rows = [found.figures if isinstance(found, Measured) else [] for found in column]
    for figures in itertools.zip_longest(*rows):
        known = [figure for figure in figures if figure]
        accuracy = max((figure.accuracy for figure in known), key=_ACCURACIES.index)
        values = [figure.value if figure else None for figure in figures]
        yield Series(build, known[0].measure, accuracy, values, known[0].is_chance)


def _without(settings: dict[str, Any], axes: list[Axis]) -> dict[str, Any]:
    swept = [each.name for each in axes]
    return {name: value for name, value in settings.items() if name not in swept}


def _notes(axes: list[Axis], column: list[Found]) -> list[str]:
    """The notes that hold everywhere, then the first few refusals and notes that do not."""
    notes: dict[str, list[dict[str, Any]]] = {}
    refusals: dict[str, list[dict[str, Any]]] = {}
    for point, found in zip(_points(axes), column, strict=True):
        if isinstance(found, DiceError):
            refusals.setdefault(f"No answer: {found}.", []).append(point)
        elif found:
            for note in dict.fromkeys(found.notes):
                notes.setdefault(note, []).append(point)
    answered = sum(isinstance(found, Measured) for found in column)
    general = [note for note, points in notes.items() if len(points) == answered]
    local = [(note, points) for note, points in notes.items() if len(points) < answered]
    shown = [*refusals.items()][:_MOST_NOTES] + local[:_MOST_NOTES]
    return general + [f"At {_place(points)}: {note}" for note, points in shown]


def _place(points: list[dict[str, Any]]) -> str:
    first = ", ".join(f"{name} {context.shown(value)}" for name, value in points[0].items())
    return f"{first} and {words.plural(len(points) - 1, 'other point')}" if points[1:] else first
