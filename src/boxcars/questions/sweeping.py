"""A sweep: measures of every build, at every value of up to two parameters."""

from __future__ import annotations

import itertools
import math
from collections import Counter, defaultdict
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import Executor
from contextlib import closing
from typing import Any

from msgspec import structs

from boxcars.advice import SIMULATE, Advice, Set, prefixed, swapped
from boxcars.core import words
from boxcars.core.budget import Budget
from boxcars.errors import DiceError
from boxcars.questions import context
from boxcars.questions.axes import axis, check_points
from boxcars.questions.builds import builds_of
from boxcars.questions.context import Context
from boxcars.questions.measures import Figure
from boxcars.questions.points import Measured, Task, measure_all
from boxcars.questions.question import Progress, Question
from boxcars.questions.solving import Search
from boxcars.report import phrases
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
    progress: Progress | None,
) -> Answer:
    axes = [axis(name, values) for name, values in question.sweep.items()]
    builds = builds_of(question)
    check_points(math.prod(len(each.values) for each in axes) * len(builds))
    tasks = [(build, point) for point in _points(axes) for build in builds]
    search = None if question.solve is None else Search(question.solve, len(builds))
    found, notes = _gather(measure_all(question, tasks, budget, executor), tasks, search, progress)
    # A search speaks only of the values that it tried. Any other sweep shows its gaps.
    if search and len(found) < len(tasks):
        tried = max(len(found) // len(builds), 1)
        axes, tasks = [Axis(axes[0].name, axes[0].values[:tried])], tasks[: tried * len(builds)]
    found = (found + [None] * len(tasks))[: len(tasks)]

    columns = {build: found[place :: len(builds)] for place, build in enumerate(builds)}
    contexts = [_context(build, axes, column) for build, column in columns.items()]
    series = [each for build, column in columns.items() for each in _series(build, column)]
    solutions = [search.solution(axes[0], each) for each in series] if search else []
    swept = Sweep(axes, series)
    return context.answer(contexts, notes, sweep=swept, solutions=solutions, partial=bool(notes))


def _points(axes: list[Axis]) -> Iterator[dict[str, Any]]:
    for values in itertools.product(*(each.values for each in axes)):
        yield {each.name: value for each, value in zip(axes, values, strict=True)}


def _gather(
    results: Generator[Measured | DiceError, None, None],
    tasks: list[Task],
    search: Search | None,
    progress: Progress | None,
) -> tuple[list[Found], list[str]]:
    """What the tasks give, and notes on why any were not done.

    Someone who watches the `progress` may end it with Ctrl-C.
    """
    wanted = len(tasks)
    found: list[Found] = []
    with closing(results):
        while len(found) < wanted:
            try:
                found.append(result := next(results))
            except KeyboardInterrupt:
                if not (progress and found):
                    raise
                return found, ["Stopped by Ctrl-C."]
            except DiceError as error:
                if error.kind != "limit" or not found:
                    raise
                return found, [_as_note("The sweep was cut short", error)]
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
    late = DiceError(
        "limit", "there was no time left for this", Advice(Set("raise {}", "time_limit"))
    )
    raise context.blame(build, column[0] if isinstance(column[0], DiceError) else late)


def _series(build: str | None, column: list[Found]) -> Iterator[Series]:
    for figures in _lined_up(column):
        known = [figure for figure in figures if figure]
        first, last = known[0], known[-1]
        name = " to ".join(dict.fromkeys([first.measure, last.measure]))
        accuracy = max((figure.accuracy for figure in known), key=_ACCURACIES.index)
        values = [figure.value if figure else None for figure in figures]
        yield Series(
            build,
            name,
            accuracy,
            values,
            first.is_chance,
            first.lower_wins,
            left_out=max(figure.left_out for figure in known),
            doubt=max(figure.doubt for figure in known),
            is_partial=any(figure.is_partial for figure in known),
        )


def _lined_up(column: list[Found]) -> Iterable[list[Figure | None]]:
    """The figures of each measure, from point to point.

    A program's labels may change with its parameters, so its figures line up by position. Where
    outputs come and go, or a calculator's main output changes, they line up by name.
    """
    answered = {at: found for at, found in enumerate(column) if isinstance(found, Measured)}
    is_program = all(found.context.language for found in answered.values())
    by_position = is_program and len({len(found.figures) for found in answered.values()}) == 1
    lines: dict[object, list[Figure | None]] = defaultdict(lambda: [None] * len(column))
    for at, found in answered.items():
        seen: Counter[str] = Counter()
        for position, figure in enumerate(found.figures):
            seen[figure.measure] += 1
            lines[position if by_position else (figure.measure, seen[figure.measure])][at] = figure
    return lines.values()


def _context(build: str | None, axes: list[Axis], column: list[Found]) -> Context:
    first = _first_answered(build, column).context
    swept = [each.name for each in axes]
    settings, brief = (
        {name: value for name, value in each.items() if name not in swept}
        for each in (first.settings, first.brief_settings)
    )
    notes = _notes(axes, column)
    return structs.replace(first, settings=settings, brief_settings=brief, notes=notes)


def _notes(axes: list[Axis], column: list[Found]) -> list[str]:
    """The notes that hold everywhere, then the first few refusals and notes that do not."""
    notes: dict[str, list[dict[str, Any]]] = {}
    refusals: dict[str, list[dict[str, Any]]] = {}
    for point, found in zip(_points(axes), column, strict=True):
        if isinstance(found, DiceError):
            refusals.setdefault(_as_note("No answer", found), []).append(point)
        elif found:
            for note in dict.fromkeys(found.context.notes):
                notes.setdefault(note, []).append(point)
    answered = sum(isinstance(found, Measured) for found in column)
    general = [note for note, points in notes.items() if len(points) == answered]
    local = [(note, points) for note, points in notes.items() if len(points) < answered]
    shown = [*refusals.items()][:_MOST_NOTES] + local[:_MOST_NOTES]
    return general + [prefixed(f"At {_place(points)}: ", note) for note, points in shown]


def _as_note(lead: str, error: DiceError) -> str:
    hint = swapped(error.hint, SIMULATE)  # a sweep cannot be sampled
    return Advice(hint, lead=f"{lead}: {error.message}.", source=error.source)


def _place(points: list[dict[str, Any]]) -> str:
    first = phrases.settings(points[0])
    return f"{first} and {words.plural(len(points) - 1, 'other point')}" if points[1:] else first
