"""Waits too long for exact weights, followed in fixed point: chances as whole numbers over a unit.

Every product is rounded down, so a table ends by itself where its chances fall below one unit.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import accumulate, zip_longest
from operator import mul

from flint import fmpz_poly

from boxcars.core import costs, rounding, speeds
from boxcars.core.budget import Budget
from boxcars.core.dense import Dense, polynomial
from boxcars.core.distribution import Distribution

_SPARE_BITS = 100


def bits_for(tail_share: float) -> int:
    """Enough that rounding is a trifle beside the chance that may be left out."""
    return _SPARE_BITS - math.frexp(tail_share)[1]


def compound(counts: Distribution, die: Distribution, budget: Budget) -> Distribution:
    """The total of a number of rolls that was itself cut. No face is negative."""
    lacking = counts.total - counts.mass
    bits = bits_for(lacking / counts.total)
    unit, most = 1 << bits, counts.highest
    length = min(most * die.highest, 4 * most * math.ceil(die.exact_mean() or die.highest))
    costs.charge_polynomial(budget, "so long a wait", length, 2 * bits, times=most.bit_length())
    total = _composed(
        _fixed(counts, 0, most + 1, unit), _fixed(die, 0, die.highest + 1, unit), unit, budget
    )
    # The far end holds less than the count lacks already.
    weights, spare = total.coeffs(), lacking * unit // counts.total
    while weights[-1] <= spare:
        spare -= int(weights.pop())
    error = counts.error + most * (die.error + 2 * (total.length() + die.size) / unit)
    return Distribution(Dense.trimmed(0, 1, fmpz_poly(weights)), unit, error)


def rounded_compound(
    counts: Distribution, die: Distribution, step: int, budget: Budget
) -> Distribution:
    """The total of the dice beyond the fewest. The counts are rounded, and no face is negative."""
    unit, most = counts.total, counts.highest - counts.lowest
    length, times = most * die.highest // step + 1, most.bit_length()
    costs.charge_polynomial(budget, "the sum of these dice", length, 2 * unit.bit_length(), times)
    faces = polynomial(die.weights, 0, step) * unit // die.total
    total = _composed(polynomial(counts.weights, counts.lowest, 1), faces, unit, budget)
    lower = Distribution(Dense.trimmed(0, step, total), unit, counts.error + most * die.error)
    return lower if die.is_cut else rounding.topped_up(lower, counts.mass)


def _composed(counts: fmpz_poly, power: fmpz_poly, unit: int, budget: Budget) -> fmpz_poly:
    """Estrin's scheme: neighbours are joined in pairs, with a power that is squared each time."""
    terms = [fmpz_poly([weight]) for weight in counts.coeffs()]
    while len(terms) > 1:
        budget.tick()
        joined = zip_longest(terms[::2], terms[1::2], fillvalue=fmpz_poly())
        terms = [low + high * power // unit for low, high in joined]
        power = power * power // unit if len(terms) > 1 else power
    return terms[0]


def still_short(
    length: int, rolls: int, die: Distribution, start: Distribution, bits: int, budget: Budget
) -> Iterator[int]:
    """The chance, over 2**bits, that a sum has risen by less than `length` after 0, 1, 2... rolls.

    Each is a little too low. About so many `rolls` are expected; `rolls_to_reach` has the method.
    """
    unit, stride = 1 << bits, math.isqrt(rolls) + 1
    budget.charge(
        "this many rolls",
        memory=costs.table_bytes(rolls + stride * length, bits),
        seconds=costs.capped(rolls * (length + 50)) * 2 * speeds.STATEMENT,
    )
    step, powers = _fixed(die, 0, length, unit), [fmpz_poly([unit])]
    for _ in range(stride):
        budget.tick()
        powers.append(powers[-1].mul_low(step, length) // unit)
    leap = powers.pop()
    forwards = [power.coeffs() for power in powers]
    reached = _fixed(start, start.lowest, length, unit)
    while True:
        below = [*accumulate(reached[x] for x in range(length))][::-1]
        for power in forwards:
            budget.tick()
            yield int(sum(map(mul, power, below))) >> bits
        reached = reached.mul_low(leap, length) // unit


def _fixed(die: Distribution, low: int, length: int, unit: int) -> fmpz_poly:
    """The chances of so many outcomes from `low` on."""
    outcomes = range(low, min(low + length, die.highest + 1))
    return fmpz_poly([die.weights.get(x, 0) * unit // die.total for x in outcomes])
