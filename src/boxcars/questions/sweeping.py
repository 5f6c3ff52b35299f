"""A sweep: measures of every build at each value of up to two parameters, perhaps up to a goal."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator
from concurrent.futures import Executor
from fractions import Fraction
from typing import Any

from msgspec import structs

from boxcars.advice import SIMULATE, Advice, Set, naming, phrase, prefixed, swapped
from boxcars.core import words
from boxcars.core.budget import Budget
from boxcars.errors import DiceError
from boxcars.languages.numbers import read_number
from boxcars.questions import context
from boxcars.questions.axes import axis, check_points, labelled
from boxcars.questions.builds import builds_of
from boxcars.questions.context import Context
from boxcars.questions.measures import Figure
from boxcars.questions.points import Measured, measure_all
from boxcars.questions.question import Progress, Question
from boxcars.questions.series import Found, series_of
from boxcars.questions.tasks import gathered, stopped_by
from boxcars.report import phrases
from boxcars.report.answer import Answer, Axis, Point, Series, Solution, Sweep, tie
from boxcars.report.captions import Captions

_MOST_NOTES = 3
_FEWEST_VALUES = 100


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
    axes = [labelled(each) for each in axes]
    search = None if question.solve is None else _Search(question.solve, len(builds))

    def enough(so_far: list[Measured | DiceError]) -> int | None:
        if search and isinstance(latest := so_far[-1], Measured):
            search.see(len(so_far) - 1, latest.figures)
        return search.enough if search else None

    done, stop = gathered(
        measure_all(question, tasks, budget, executor), len(tasks), progress, enough
    )
    found: list[Found] = [*done]
    # A search speaks only of the values that it tried. Any other sweep shows its gaps.
    if search and len(found) < len(tasks):
        tried = max(len(found) // len(builds), 1)
        axes, tasks = [Axis(axes[0].name, axes[0].values[:tried])], tasks[: tried * len(builds)]
    found = (found + [None] * len(tasks))[: len(tasks)]

    columns = {build: found[place :: len(builds)] for place, build in enumerate(builds)}
    contexts = [_context(build, axes, column) for build, column in columns.items()]
    captions = contexts[0].captions
    axes = [structs.replace(x, caption=captions and captions.parameter(x.name)) for x in axes]
    series = [x for build, column in columns.items() for x in series_of(build, column, captions)]
    solutions = [search.solution(axes[0], each) for each in series] if search else []
    notes = [*_overruled(question, axes), *([stop.note] if stop else [])]
    parts = {"sweep": Sweep(axes, series), "solutions": solutions}
    return context.answer(contexts, notes, **parts, stopped_by=stopped_by(done, stop))


class _Search:
    """Watches a sweep's figures go by, for each build in turn at each value."""

    def __init__(self, goal: object, builds: int) -> None:
        with naming("cannot solve for that", "give a chance such as 90%, or a mean such as 12.5"):
            self._goal = Fraction(read_number(goal))
        self._as_given = goal
        self._builds = builds
        self._unsolved = set(range(builds))
        self._starts_above: dict[int, bool] = {}
        self.enough: int | None = None
        """Once every build is solved, how many tasks are worth doing."""

    def see(self, task: int, figures: list[Figure]) -> None:
        if len(figures) != 1 or figures[0].odds:
            raise DiceError(
                "usage", "solving takes one measure", Advice(Set("choose it with {}", "measure"))
            )
        self._check_goal(figures[0])
        place, build = divmod(task, self._builds)
        # A curve that starts above the goal is solved where it falls below it.
        value = figures[0].value
        reaches = value is not None and value + tie(figures[0].doubt) >= self._goal
        if self._starts_above.setdefault(build, reaches) != reaches:
            self._unsolved.discard(build)
        if not self._unsolved and self.enough is None:
            # Go on as far again, to show what lies beyond; a generous range then costs little.
            self.enough = max(2 * (place + 1), _FEWEST_VALUES) * self._builds

    def solution(self, axis: Axis, series: Series) -> Solution:
        """A measure need not rise steadily, so the values are tried in order."""
        points = [Point(at, value) for at, value in zip(axis.values, series.values, strict=True)]
        reach = [x.value is not None and x.value + series.tie >= self._goal for x in points]
        if True in reach:
            first = reach.index(True)
            point, before = points[first], points[first - 1] if first else None
            falls = next((i for i in range(first, len(points)) if not reach[i]), None)
            ends = (
                points[falls - 1 : falls + 1] if falls and points[falls].value is not None else ()
            )
            return Solution(series.build, True, point.at, point.value, before, self._goal, *ends)
        answered = [point for point in points if point.value is not None]
        best = max(answered or points, key=lambda point: point.value or 0)
        return Solution(series.build, False, best.at, best.value, None, self._goal)

    def _check_goal(self, figure: Figure) -> None:
        is_percent = isinstance(self._as_given, str) and "%" in self._as_given
        if figure.is_chance and not 0 <= self._goal <= 1:
            is_slip = 1 < self._goal <= 100 and not is_percent
            hint = f"did you mean {self._as_given}%?" if is_slip else None
            raise DiceError("value", "the chance to solve for must be from 0 to 100%", hint)
        if is_percent and not figure.is_chance:
            message = f"{self._as_given} is a chance, but the measure is a mean"
            hint = Advice(Set("say which chance, as in {}", "measure", ">=15"))
            raise DiceError("value", message, hint)


def _overruled(question: Question, axes: list[Axis]) -> Iterator[str]:
    for each in axes:
        shared = question.params.get(each.name)
        own = {str(build.params.get(each.name, shared)) for build in question.builds.values()}
        if len(own) > 1:
            yield f"The sweep takes the place of each build's own {each.title}."


def _points(axes: list[Axis]) -> Iterator[dict[str, Any]]:
    for values in itertools.product(*(each.values for each in axes)):
        yield {each.name: value for each, value in zip(axes, values, strict=True)}


def _first_answered(build: str | None, column: list[Found]) -> Measured:
    """A build with no answer at any point is a mistake in the question, not a gap in it."""
    for found in column:
        if isinstance(found, Measured):
            return found
    late = DiceError(
        "limit", "there was no time left for this", Advice(Set("raise {}", "time_limit"))
    )
    raise context.blame(build, column[0] if isinstance(column[0], DiceError) else late)


def _context(build: str | None, axes: list[Axis], column: list[Found]) -> Context:
    first = _first_answered(build, column).context
    swept = [each.name for each in axes]
    settings, brief = (
        {name: value for name, value in each.items() if name not in swept}
        for each in (first.settings, first.brief_settings)
    )
    notes = _notes(axes, column, first.captions)
    return structs.replace(first, settings=settings, brief_settings=brief, notes=notes)


def _notes(axes: list[Axis], column: list[Found], captions: Captions | None) -> list[str]:
    """The notes that hold everywhere, then the first few refusals and notes that do not."""
    notes: dict[str, list[dict[str, Any]]] = {}
    refusals: dict[str, list[dict[str, Any]]] = {}
    for point, found in zip(_points(axes), column, strict=True):
        if isinstance(found, DiceError):
            refusals.setdefault(_as_note(found), []).append(point)
        elif found:
            for note in dict.fromkeys(found.context.notes):
                notes.setdefault(note, []).append(point)
    answered = sum(isinstance(found, Measured) for found in column)
    general = [note for note, points in notes.items() if len(points) == answered]
    local = [(note, points) for note, points in notes.items() if len(points) < answered]
    shown = [*refusals.items()][:_MOST_NOTES] + local[:_MOST_NOTES]
    return general + [prefixed(f"At {_place(points, captions)}: ", note) for note, points in shown]


def _as_note(error: DiceError) -> str:
    hint = swapped(error.hint, SIMULATE)  # a sweep cannot be sampled
    return Advice(hint, lead=phrase("No answer: {}.", error.message), source=error.source)


def _place(points: list[dict[str, Any]], captions: Captions | None) -> str:
    first = phrases.settings(points[0], captions)
    return f"{first} and {words.plural(len(points) - 1, 'other point')}" if points[1:] else first
