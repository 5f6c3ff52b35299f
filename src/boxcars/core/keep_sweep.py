"""The total of any run of ranks in any pool, by placing dice on faces from the top down.

The state is how many dice of each family are placed. It carries the kept total as a polynomial.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

from boxcars.core.budget import Budget
from boxcars.core.distribution import Distribution, Weights

Group = tuple[int, Distribution]
"""So many of one die."""

Placed = tuple[int, ...]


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


class _Sparse(dict[int, int]):
    """A polynomial with few terms, and as much of flint's interface as the sweep uses."""

    def __mul__(self, factor: int) -> _Sparse:
        return _Sparse({power: weight * factor for power, weight in self.items()})

    def __add__(self, other: _Sparse) -> _Sparse:
        for power, weight in other.items():
            self[power] = self.get(power, 0) + weight
        return self

    def left_shift(self, places: int) -> _Sparse:
        return _Sparse({power + places: weight for power, weight in self.items()})


def sweep(
    families: list[Family], skip: int, keep: int, low: int, step: int, sparse: bool, budget: Budget
) -> Any:
    """The weights of the kept total, for faces that are `low` plus whole steps."""
    if sparse:
        powers = _Sweep(families, skip, keep, _Sparse({0: 1}), budget).run(low, step)
        weights: Weights = {keep * low + power * step: weight for power, weight in powers.items()}
        return weights
    from boxcars.core.dense import Dense, polynomial

    poly = _Sweep(families, skip, keep, polynomial({0: 1}, 0, 1), budget).run(low, step)
    return Dense.trimmed(keep * low, step, poly)


class _Sweep:
    """Powers are counted from the current face, so placing dice on it moves nothing.

    Stepping down to the next face moves each polynomial up, once for each kept die so far.
    """

    def __init__(self, families: list[Family], skip: int, keep: int, one: Any, budget: Budget):
        self.families, self.skip, self.keep, self.one = families, skip, keep, one
        self.budget = budget
        self.below = [sum(family.weights.values()) for family in families]
        # Until a die is kept, a state holds a plain int.
        self.states: dict[Placed, Any] = {(0,) * len(families): 1}

    def run(self, low: int, step: int) -> Any:
        faces = sorted(set().union(*(family.weights for family in self.families)), reverse=True)
        result = None
        for face, lower in zip(faces, [*faces[1:], low], strict=True):
            finished = self._place_all_on(face)
            if finished is not None:
                result = finished if result is None else finished + result
            gap = (face - lower) // step
            if result is not None:
                result = result.left_shift(gap * self.keep)
            for placed, carried in self.states.items():
                if type(carried) is not int:
                    self.states[placed] = carried.left_shift(gap * (sum(placed) - self.skip))
        return result

    def _place_all_on(self, face: int) -> Any:
        """Move the states on, and return the sum of those whose last kept die shows this face."""
        reaching = [family.reaching(face) for family in self.families]
        here = [family.weights.get(face, 0) for family in self.families]
        self.below = [under - weight for under, weight in zip(self.below, here, strict=True)]
        rest = math.prod(family.weight_of_the_rest(face) for family in self.families)
        moved: dict[Placed, Any] = {}
        plain: dict[Placed | None, int] = {}
        finished = None
        for placed, carried in self.states.items():
            self.budget.tick()
            left = [count - done for count, done in zip(reaching, placed, strict=True)]
            short_moves, finishing = self._moves(placed, left, here)
            if type(carried) is int:
                for target, ways in [*short_moves, (None, finishing * rest)]:
                    plain[target] = plain.get(target, 0) + carried * ways
                continue
            for target, ways in short_moves:
                term = carried * ways
                moved[target] = term + moved[target] if target in moved else term
            if finishing:
                term = carried * (finishing * rest)
                finished = term if finished is None else term + finished
        if weight := plain.pop(None, 0):
            finished = self.one * weight if finished is None else finished + self.one * weight
        for state, weight in plain.items():
            assert state is not None
            if sum(state) <= self.skip:
                moved[state] = weight
            else:
                term = self.one * weight
                moved[state] = moved[state] + term if state in moved else term
        self.states = moved
        return finished

    def _moves(
        self, placed: Placed, left: list[int], here: list[int]
    ) -> tuple[list[tuple[Placed, int]], int]:
        """The states that leave kept dice to place, each with its ways; and the ways to finish."""
        moves: list[tuple[Placed, int, int, int]] = [
            ((), 1, 1, self.skip + self.keep - sum(placed))
        ]
        all_ways = 1
        for done, count, weight, below in zip(placed, left, here, self.below, strict=True):
            all_ways *= (weight + below) ** count
            moves = [
                (
                    (*target, done + taken),
                    ways * math.comb(count, taken) * weight**taken,
                    lower * below ** (count - taken),
                    room - taken,
                )
                for target, ways, lower, room in moves
                for taken in range(min(count + 1, room) if weight else 1)
            ]
        unfinished = sum(ways * lower for _, ways, lower, _ in moves)
        return [(target, ways) for target, ways, _, _ in moves], all_ways - unfinished
