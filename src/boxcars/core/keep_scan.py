"""The total of any run of ranks in any pool, by placing dice on faces from the top down.

The state is how many dice of each family are placed. It carries the kept total as a polynomial.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache
from operator import getitem, mul
from typing import Any

from boxcars.core import packing
from boxcars.core.budget import Budget
from boxcars.core.distribution import Distribution, Weights

Group = tuple[int, Distribution]
"""So many of one die."""

Placed = tuple[int, ...]

Polynomial = Any
"""A packed integer or a `_Sparse`. A plain `int` is a polynomial of either kind."""

_WORTH_FLINT = 20_000  # bits in the packed result


class Family:
    """Dice that differ only in where their faces end, as a d4, a d6 and a d8 do.

    Those that reach a face and are not placed above it are alike, so one count describes them.
    """

    def __init__(self, count: int, die: Distribution) -> None:
        self.weights = die.weights
        self.members = [(count, die.highest, die.mass)]
        self.size = count

    def adopt(self, count: int, die: Distribution) -> bool:
        top = die.highest
        if die.weights != {face: weight for face, weight in self.weights.items() if face <= top}:
            return False
        self.members.append((count, top, die.mass))
        self.size += count
        return True

    def reaching(self, face: int) -> int:
        return sum(count for count, top, _ in self.members if top >= face)

    def weight_of_the_rest(self, face: int) -> int:
        """The weight of all the rolls of the dice that do not reach this face."""
        return math.prod(mass**count for count, top, mass in self.members if top < face)


def families_of(groups: Sequence[Group]) -> list[Family]:
    families: list[Family] = []
    for count, die in sorted(groups, key=lambda group: -group[1].highest):
        if not any(family.adopt(count, die) for family in families):
            families.append(Family(count, die))
    return families


class _Sparse:
    """A polynomial with few terms, far apart."""

    def __init__(self, terms: Weights) -> None:
        self.terms = terms

    @staticmethod
    def raised(value: Polynomial, places: int) -> _Sparse:
        return _Sparse({power + places: weight for power, weight in _terms(value).items()})

    def __mul__(self, factor: int) -> _Sparse:
        return _Sparse({power: weight * factor for power, weight in self.terms.items()})

    def __add__(self, other: Polynomial) -> _Sparse:
        terms = dict(self.terms)
        for power, weight in _terms(other).items():
            terms[power] = terms.get(power, 0) + weight
        return _Sparse(terms)

    __radd__ = __add__

    def __sub__(self, other: Polynomial) -> _Sparse:
        terms = (self + other * -1).terms
        return _Sparse({power: weight for power, weight in terms.items() if weight})

    def __rsub__(self, other: int) -> _Sparse:
        return _Sparse(_terms(other)) - self


def _terms(value: Polynomial) -> Weights:
    return value.terms if type(value) is _Sparse else {0: value} if value else {}


def scan(
    families: list[Family], skip: int, keep: int, low: int, step: int, sparse: bool, budget: Budget
) -> Weights:
    """The weights of the kept total, for faces that are `low` plus whole steps."""
    faces = sorted(set().union(*(family.weights for family in families)), reverse=True)
    gaps = [(face - lower) // step for face, lower in zip(faces, [*faces[1:], low], strict=True)]
    run = _Scan(families, skip, keep, budget).run
    if sparse:
        powers = _terms(run(faces, gaps, _Sparse.raised))
        return {keep * low + power * step: weight for power, weight in powers.items()}
    width = packing.field_width(math.prod(f.weight_of_the_rest(faces[0] + 1) for f in families))
    integer: Callable[[Any], Any] = int
    if width * keep * sum(gaps) > _WORTH_FLINT:
        from flint import fmpz as integer
    packed = run(faces, gaps, lambda value, places: integer(value) << places * width)
    return packing.unpacked(int(packed), width, keep * low, step)


class _Scan:
    """Powers are counted from the current face, so placing dice on it moves nothing.

    Stepping down to the next face raises each polynomial, once for each kept die so far. The rolls
    whose last kept die shows a face are those that were open above it, less those open below it.
    """

    def __init__(self, families: list[Family], skip: int, keep: int, budget: Budget) -> None:
        self.families, self.keep, self.budget, self.room = families, keep, budget, skip + keep
        self.below = [sum(family.weights.values()) for family in families]
        self.states = _states([family.size for family in families], self.room)
        self.kept = [max(sum(placed) - skip, 0) for placed in self.states]
        self.carried: list[Polynomial] = [1, *[0] * (len(self.states) - 1)]
        self.lines = [_lines(self.states, place) for place in range(len(families))]
        self._ways = lru_cache(maxsize=len(families))(_ways)  # fair dice repeat them on each face

    def run(
        self, faces: list[int], gaps: list[int], raised: Callable[[Polynomial, int], Polynomial]
    ) -> Polynomial:
        result = math.prod(family.weight_of_the_rest(faces[0] + 1) for family in self.families)
        for face, gap in zip(faces, gaps, strict=True):
            self._place_on(face)
            still_open = self._open_below(face)
            result = raised(result - sum(still_open), gap * self.keep)
            result += sum([raised(part, gap * kept) for kept, part in enumerate(still_open)])
            self.carried = [
                raised(carried, gap * kept) if kept and carried else carried
                for carried, kept in zip(self.carried, self.kept, strict=True)
            ]
        return result

    def _place_on(self, face: int) -> None:
        carried = self.carried
        for place, family in enumerate(self.families):
            if weight := family.weights.get(face):
                self.below[place] -= weight
                all_ways = self._ways(family.reaching(face), weight, self.room)
                for line in self.lines[place]:
                    before = [carried[state] for state in line]
                    for state, ways in zip(line[1:], all_ways, strict=False):
                        self.budget.tick()
                        carried[state] += sum(map(mul, before, ways))  # the short ones come first

    def _open_below(self, face: int) -> list[Polynomial]:
        """By how many are kept so far, the rolls whose other dice are all lower."""
        rest = math.prod([family.weight_of_the_rest(face) for family in self.families])
        lower = [
            [below**left for left in range(family.reaching(face), -1, -1)[: self.room]]
            for family, below in zip(self.families, self.below, strict=True)
        ]
        still_open: list[Polynomial] = [0] * self.keep
        for state, placed in enumerate(self.budget.paced(self.states)):
            if carried := self.carried[state]:
                if ways := math.prod(map(getitem, lower, placed), start=rest):
                    still_open[self.kept[state]] += carried * ways
                else:
                    self.carried[state] = 0
        return still_open


def _states(sizes: list[int], room: int) -> list[Placed]:
    """Each way to place fewer dice than there is room for, in order."""
    states: list[Placed] = [()]
    for size in sizes:
        states = [(*x, more) for x in states for more in range(min(size + 1, room - sum(x)))]
    return states


def _lines(states: list[Placed], place: int) -> list[list[int]]:
    """The runs of states that differ only in this family's count."""
    lines: dict[Placed, list[int]] = defaultdict(list)
    for state, placed in enumerate(states):
        lines[placed[:place] + placed[place + 1 :]].append(state)
    return [line for line in lines.values() if line[1:]]


def _ways(count: int, weight: int, room: int) -> list[list[int]]:
    """For one of so many dice placed, and two, and so on: the ways to it from each lower number."""
    all_ways, ways = [], list[int]()
    for to in range(1, min(count + 1, room)):
        factor = (count - to + 1) * weight
        ways = [each * factor // (to - done) for done, each in enumerate(ways)] + [factor]
        all_ways.append(ways)
    return all_ways
