"""Foreseeing how large a search through states will grow, so that it can be refused early."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterable
from itertools import pairwise
from typing import TypeVar

from boxcars.core.budget import Budget

State = TypeVar("State", bound=Hashable)

_FIRST_WORK = 0.2
_MODESTY = 8  # later levels may be narrower, and a long way through them is not the shortest
_LEVELS_AHEAD = 8
_SPELLS = 4
_FIRST_STEPS = 8
_STEADY = 1.5  # a pace that grows by less when the steps double will not grow much more


class Forecast:
    """For a search that goes level by level. It looks ahead each time that the work doubles."""

    def __init__(self, what: str, longest: Callable[[], int], budget: Budget) -> None:
        self._what, self._longest, self._budget = what, longest, budget
        self._started, self._spell = budget.work, _FIRST_WORK
        self._widths: list[int] = []
        self._done = 1

    def has_an_end(self, level: list[State], ahead: Callable[[State], Iterable[State]]) -> bool:
        """False if one way leads on for too long. It refuses if the levels would take too long."""
        done, self._done = self._done, self._done + len(level)
        self._widths = [*self._widths[-4:], len(level)]
        spent = self._budget.work - self._started
        if not level or spent * self._done < self._spell * done:
            return True
        self._spell = 2 * spent * self._done / done
        way = {state := level[-1]}
        while onward := [each for each in ahead(state) if each not in way]:
            way.add(state := onward[len(way) % len(onward)])
            if not len(way) % 100 and len(way) >= self._longest():
                return False
        self._started = self._budget.work - spent
        more = len(level) * max(len(way) / _MODESTY, self._growth() ** min(len(way), _LEVELS_AHEAD))
        what = f"{self._what}, with about {done + more:,.0f} states or more,"
        self._budget.foresee(what, seconds=more * spent / done)
        return True

    def _growth(self) -> float:
        """From level to level, if it does not slacken. Two kinds of level may take turns."""
        if len(self._widths) < 5:
            return 1
        first, middle, last = self._widths[::2]
        return (last / middle) ** 0.5 if last / middle >= max(0.9 * middle / first, 2) else 1


class Fading:
    """Steps that go on until hardly any chance is left. It refuses if that would take too long."""

    def __init__(self, what: str, enough: float, budget: Budget) -> None:
        self._what, self._enough, self._budget = what, enough, budget
        self._steps, self._work, self._left, self._pace = 0, budget.work, 1.0, 0.0

    def is_over(self, left: float) -> bool:
        self._steps += 1
        if left <= self._enough:
            return True
        if self._steps > _FIRST_STEPS and self._steps.bit_count() == 1:
            pace = 2 * math.log(self._left / left) / self._steps
            spent = self._budget.work - self._work
            if 0 < pace < _STEADY * self._pace:
                steps = math.log(left / self._enough) / pace / _STEADY
                what = f"{self._what}, with {steps:,.0f} more rounds to follow,"
                self._budget.foresee(what, seconds=steps * 2 * spent / self._steps)
            self._work, self._left, self._pace = self._budget.work, left, pace
        return False


class Climb:
    """A search that goes depth first. On its way back up, levels mostly get dearer, not cheaper."""

    def __init__(self, what: str, budget: Budget) -> None:
        self._what, self._budget = what, budget
        self._marks: list[tuple[int, float]] = []

    def has_reached(self, depth: int) -> None:
        """Give the least depth of each equal spell of work. It refuses if the rest is too long."""
        self._marks = [*self._marks[-_SPELLS:], (depth, self._budget.seconds_left)]
        rises = [a - b for (a, _), (b, _) in pairwise(self._marks)]
        if len(rises) == _SPELLS and min(rises) > 0 and rises[-1] <= rises[0]:
            spell = min(a - b for (_, a), (_, b) in pairwise(self._marks))
            self._budget.check_time(self._what, spell * depth / max(rises[-2:]))
