"""Pushing chances forward through a chain without cycles, whose moves may add to a running total.

A state's chance for each total so far is a field of one long integer, so that a move is one
multiplication and one addition, however many totals there are.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from boxcars import limits
from boxcars.core import costs, packing, rounding
from boxcars.core.budget import Budget
from boxcars.core.distribution import Distribution, Weights
from boxcars.core.graphs import forward_order

Level = dict[Any, tuple[int, Weights]]
"""For each of some states, the weight of all its moves, and of each. Most moves are just the
state that they lead to."""
Shifts = dict[Any, tuple[Any, int]]
"""For the other moves: where each leads, and what it adds to the total."""
Endings = dict[Any, Weights]
"""For each ending, the weight of coming to it with each total."""

_WORTH_FLINT_BITS = 1 << 16
_HELD_AT_ONCE = 30  # of the widest states, as an estimate of memory


def pushed(rows: Mapping[Any, Distribution], shifts: Shifts, budget: Budget) -> Distribution | None:
    """An ending plus all that was added on the way to it from the first row, if this method suits.

    The rows are exact, and their endings whole numbers.
    """
    graph = {x: [shifts.get(to, (to,))[0] for to in row.weights] for x, row in rows.items()}
    if len(order := forward_order(graph)) < len(rows):
        return None
    depths: dict[Any, int] = defaultdict(int)
    levels: dict[int, Level] = defaultdict(dict)
    for state in order:
        levels[depths[state]][state] = rows[state].total, rows[state].weights
        for target in graph[state]:
            depths[target] = max(depths[target], depths[state] + 1)
    chain = Layers([levels[depth] for depth in sorted(levels)], shifts)
    if chain.bits > limits.EXACT_TOTAL_BITS or chain.most_totals > sum(map(len, graph.values())):
        return None
    budget.log.append(f"recursion: pushed forward through {len(rows):,} states")
    endings, unit, error = chain.endings(budget)
    totals = ((end + x, weight) for end, sums in endings.items() for x, weight in sums.items())
    return Distribution(Distribution.weighted(totals).weights, unit, error)


class Layers:
    """The first level holds only the start. Moves lead to later levels or, failing that, end."""

    def __init__(self, levels: Sequence[Level], shifts: Shifts) -> None:
        self.levels, self._shifts = levels, shifts
        self.factors = [math.lcm(*{ways for ways, _ in level.values()}) for level in levels]
        """A path meets each level at most once, so its chance is whole over their product."""
        self.bits = sum(factor.bit_length() for factor in self.factors)
        self.stride = math.gcd(*{add for _, add in shifts.values()}) or 1
        self._least: dict[Any, int] = {}
        self.most_totals = self._find_totals() if shifts else 1
        """How many fields the widest state has."""

    def _find_totals(self) -> int:
        least, most = self._least, dict.fromkeys(self.levels[0], 0)
        least.update(most)
        for level in self.levels:
            for state, (_, moves) in level.items():
                low, high = least[state], most[state]
                for move in moves:
                    target, add = self._shifts.get(move) or (move, 0)
                    if low + add <= least.get(target, low + add):
                        least[target] = low + add
                    if high + add >= most.get(target, high + add):
                        most[target] = high + add
        return max(most[state] - least[state] for state in least) // self.stride + 1

    def is_to_round(self, budget: Budget) -> bool:
        moves = sum(len(moves) for level in self.levels for _, moves in level.values())
        each = costs.step_seconds(self.bits * self.most_totals)
        return budget.rounds(self.bits, seconds=moves * each / 4)

    def endings(self, budget: Budget) -> tuple[Endings, int, float]:
        """Where the chances end up, the weight of all, and a bound on what rounding moved."""
        if not self.is_to_round(budget):
            return *self._exactly(budget), 0.0
        unit = 1 << budget.precision.bits
        ends = self._rounded_down(unit, budget)
        weights = {(end, x): w for end, totals in ends.items() for x, w in totals.items()}
        whole = rounding.topped_up(Distribution(weights, unit), unit)
        for (end, total), weight in whole.weights.items():
            ends[end][total] = weight
        return {end: totals for end, totals in ends.items() if totals}, unit, whole.error

    def _rounded_down(self, unit: int, budget: Budget) -> Endings:
        from flint import fmpz_poly

        least, stride = self._least, self.stride
        masses: dict[Any, Any] = dict.fromkeys(self.levels[0], fmpz_poly([unit]) if least else unit)
        for level in self.levels:
            for state, (ways, moves) in level.items():
                budget.tick()
                if share := masses.pop(state, 0) // ways:
                    for move, weight in moves.items():
                        target, add = self._shifts.get(move) or (move, 0)
                        moved = share * weight
                        if least:
                            moved = moved.left_shift((least[state] + add - least[target]) // stride)
                        masses[target] = masses.get(target, 0) + moved
        return {
            end: {
                least.get(end, 0) + place * stride: int(weight)
                for place, weight in enumerate(mass.coeffs() if least else [mass])
                if weight
            }
            for end, mass in masses.items()
        }

    def _exactly(self, budget: Budget) -> tuple[Endings, int]:
        unit = math.prod(self.factors)
        width = packing.field_width(unit)
        memory = _HELD_AT_ONCE * self.most_totals * width // 8
        budget.charge("the odds of this recursion", memory=memory)
        masses: dict[Any, Any] = dict.fromkeys(self.levels[0], self._number(unit))
        least, shifts, stride = self._least, self._shifts, self.stride
        for level in self.levels:
            for state, (ways, moves) in level.items():
                budget.tick()
                share = masses.pop(state) // ways
                multiples, moved_by = {1: share}, 0  # dice repeat their weights
                for target, weight in moves.items():
                    if shifts:
                        target, add = shifts.get(target) or (target, 0)
                        if moved_by != least[state] + add - least[target]:
                            budget.tick()
                            moved_by = least[state] + add - least[target]
                            multiples = {1: share << (moved_by // stride * width)}
                    if weight not in multiples:
                        multiples[weight] = multiples[1] * weight
                    moved = multiples[weight]
                    masses[target] = masses[target] + moved if target in masses else moved
        return {
            end: packing.unpacked(int(mass), width, least.get(end, 0), stride)
            for end, mass in masses.items()
        }, unit

    def _number(self, unit: int) -> Any:
        if self.bits * self.most_totals < _WORTH_FLINT_BITS:
            return unit
        from flint import fmpz

        return fmpz(unit)
