"""Solving: the first value in a sweep at which the measure reaches a goal."""

from __future__ import annotations

from fractions import Fraction

from boxcars.advice import Advice, Set
from boxcars.errors import DiceError
from boxcars.languages.numbers import read_number
from boxcars.questions.measures import Figure
from boxcars.report.answer import Axis, Point, Series, Solution, tie

_FEWEST_VALUES = 100


class Search:
    """Watches a sweep's figures go by, for each build in turn at each value."""

    def __init__(self, goal: object, builds: int) -> None:
        try:
            self._goal = Fraction(read_number(goal))
        except DiceError as error:
            hint = "give a chance such as 90%, or a mean such as 12.5"
            raise DiceError(error.kind, f"cannot solve for that: {error.message}", hint) from None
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
