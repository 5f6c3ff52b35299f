"""The total of any run of ranks in any pool, by placing dice on faces from the top down.

The state is how many dice of each family are placed. It carries the kept total as a polynomial.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache
from operator import mul, sub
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

    Stepping down to the next face raises each polynomial, once for each kept die so far.
    """

    def __init__(self, families: list[Family], skip: int, keep: int, budget: Budget) -> None:
        self.families, self.skip, self.keep, self.budget = families, skip, keep, budget
        self.below = tuple(sum(family.weights.values()) for family in families)
        self.states: dict[Placed, Polynomial] = {(0,) * len(families): 1}
        self._moves = lru_cache(maxsize=500)(self._find_moves)  # fair dice repeat them on each face

    def run(
        self, faces: list[int], gaps: list[int], raised: Callable[[Polynomial, int], Polynomial]
    ) -> Polynomial:
        result = 0
        for face, gap in zip(faces, gaps, strict=True):
            result = raised(result + self._place_all_on(face), gap * self.keep)
            for placed, carried in self.states.items():
                if (kept := sum(placed) - self.skip) > 0:
                    self.states[placed] = raised(carried, gap * kept)
        return result

    def _place_all_on(self, face: int) -> Polynomial:
        """Move the states on, and return the sum of those whose last kept die shows this face."""
        reaching = tuple([family.reaching(face) for family in self.families])
        here = tuple([family.weights.get(face, 0) for family in self.families])
        at_most, self.below = self.below, tuple(map(sub, self.below, here))
        rest = math.prod([family.weight_of_the_rest(face) for family in self.families])

        def ways_within(weights: tuple[int, ...], placed: Placed) -> int:
            return math.prod(map(pow, weights, map(sub, reaching, placed)))

        moved: dict[Placed, Polynomial] = defaultdict(int)
        for placed, carried in self.states.items():  # the short ones come first, and add quickly
            self.budget.tick()
            moved[placed] = moved[placed] + carried if placed in moved else carried
            for target, ways in zip(*self._moves(placed, reaching, here), strict=True):
                moved[target] += carried * ways
        lower = {placed: ways_within(self.below, placed) for placed in moved}
        finished = 0
        for placed, carried in self.states.items():
            targets, all_ways = self._moves(placed, reaching, here)
            unfinished = lower[placed] + sum(map(mul, all_ways, map(lower.__getitem__, targets)))
            if finishing := ways_within(at_most, placed) - unfinished:
                finished += carried * (finishing * rest)
        self.states = {placed: carried for placed, carried in moved.items() if lower[placed]}
        return finished

    def _find_moves(
        self, placed: Placed, reaching: tuple[int, ...], here: tuple[int, ...]
    ) -> tuple[list[Placed], list[int]]:
        """The other states that still leave kept dice to place, and the ways to each."""
        moves: list[tuple[Placed, int, int]] = [((), 1, self.skip + self.keep - sum(placed))]
        for done, count, weight in zip(placed, reaching, here, strict=True):
            moves = [
                (
                    (*to, done + more),
                    ways * math.comb(count - done, more) * weight**more,
                    room - more,
                )
                for to, ways, room in moves
                for more in range(min(count - done + 1, room) if weight else 1)
            ]
        return [to for to, _, _ in moves[1:]], [ways for _, ways, _ in moves[1:]]
