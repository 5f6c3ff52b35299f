"""The total of a run of ranks among like dice, in rounded chances.

It is `keep_scan` with chances in place of counts: of the dice that are left, a binomial number
show each face. States and moves that are too unlikely drop out by themselves.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator

from flint import fmpz_poly

from boxcars.core import rounding, speeds
from boxcars.core.budget import Budget
from boxcars.core.dense import Dense
from boxcars.core.distribution import Distribution

_WHAT = "keeping some of these dice"


def kept_sum(
    count: int, die: Distribution, skip: int, keep: int, step: int, budget: Budget
) -> Distribution:
    unit, faces = 1 << budget.precision.bits, sorted(die.weights, reverse=True)
    spread = 2 * math.isqrt(budget.precision.bits * count // 4)
    moves = len(faces) * min(spread, skip + keep) * min(spread // math.isqrt(len(faces)), count)
    budget.foresee(_WHAT, seconds=moves * speeds.ENTRY / 2)
    states, result, below = {0: fmpz_poly([unit])}, fmpz_poly(), die.total
    for face, lower in zip(faces, [*faces[1:], faces[-1]], strict=True):
        moved: dict[int, fmpz_poly] = defaultdict(fmpz_poly)
        for placed, carried in states.items():
            ways = list(_binomial(count - placed, die.weights[face], below, unit))
            budget.charge(_WHAT, seconds=len(ways) * (1 + carried.length() / 50) * speeds.ENTRY)
            result += carried * sum(chance for more, chance in ways if placed + more >= skip + keep)
            for more, chance in ways:
                if placed + more < skip + keep:
                    moved[placed + more] += carried * chance
        gap, below = (face - lower) // step, below - die.weights[face]
        result = result.left_shift(gap * keep)
        states = {
            placed: left.left_shift(gap * max(placed - skip, 0))
            for placed, carried in moved.items()
            if (left := carried // unit).length()
        }
    lowest = keep * faces[-1]
    return rounding.topped_up(Distribution(Dense.trimmed(lowest, step, result // unit), unit), unit)


def _binomial(dice: int, here: int, total: int, unit: int) -> Iterator[tuple[int, int]]:
    """How many of the dice show a face of this weight, with chances that are rounded down."""
    rest, mode = total - here, min((dice + 1) * here // total, dice)
    peak = math.comb(dice, mode) * here**mode * rest ** (dice - mode) * unit // total**dice
    shown, chance = mode, peak
    while chance:
        yield shown, chance
        chance = chance * (dice - shown) * here // ((shown + 1) * rest) if rest else 0
        shown += 1
    shown, chance = mode, peak
    while chance := chance * shown * rest // ((dice - shown + 1) * here):
        yield (shown := shown - 1), chance
