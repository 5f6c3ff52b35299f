"""How many rolls it takes for a running sum to reach a goal.

The sum is still short after k rolls with the chance that `start * die**k` has below the goal.
Only about 2 * sqrt(k) of those powers are formed: each chance is the dot product of a small
power with a large one (Paterson and Stockmeyer's baby and giant steps).
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import accumulate, pairwise
from operator import mul
from typing import NamedTuple

from flint import fmpz_poly

from boxcars.core import costs, long_waits, rounding, speeds
from boxcars.core.budget import Budget
from boxcars.core.distribution import Distribution

_WIDEST_GAP = 50
_EXACT_BITS = 1 << 27  # of all the products: about half a second's work
_EXACT_MEAN_BITS = 1 << 27


def fits(goal: int, die: Distribution, start: Distribution) -> bool:
    """Whether the sum is of whole numbers, never falls, and rises by steps that leave few gaps."""
    if not all(x.is_whole and x.left_out <= x.error for x in (die, start)) or die.lowest < 0:
        return False
    widest: int = min(die.highest, goal - start.lowest)
    return 0 < widest <= _WIDEST_GAP * die.size


def rolls_to_reach(
    goal: int, die: Distribution, start: Distribution, budget: Budget, tail_share: float
) -> Distribution:
    """If the die can give 0 there is no last roll, and at most `tail_share` is left out.

    Where exact weights would take too long, that much is left out and the rest is rounded.
    """
    length = goal - start.lowest
    typical = -(-length * die.total // sum(min(x, length) * w for x, w in die.weights.items()))
    likely = 2 * typical + 30 * typical // length
    plan = _plan(die, length, length // die.lowest + 1 if die.lowest else likely, budget)
    is_long_wait = die.lowest == 0 and rounding.is_long_wait(likely, die.total)
    if plan.work > _EXACT_BITS or is_long_wait or die.is_cut or start.is_cut:
        result = _rounded(length, likely, die, start, budget, tail_share)
    else:
        result = _exact(length, plan, die, start, budget, tail_share)
    if result.accuracy != "exact" and not (die.error or start.error):
        result.true_mean = _mean(length, die, start, budget)
    return result


def _mean(length: int, die: Distribution, start: Distribution, budget: Budget) -> Fraction | None:
    """The exact mean, if it is in reach: the weight that start / (1 - die) has below the goal.

    1 / (1 - x) is (1 + x)(1 + x**2)(1 + x**4)..., which ends once a power is past the goal.
    """
    rising = die.without(0).reduced()
    bits = rising.total.bit_length() << (length // rising.lowest).bit_length()
    if length * bits > _EXACT_MEAN_BITS:
        return None
    costs.charge_polynomial(budget, "this many rolls", length, bits, times=3)
    power = fmpz_poly([rising.weights.get(x, 0) for x in range(length)])
    visits = fmpz_poly(_scaled(start, length, start.total, 1))
    total, power_total = start.total, rising.total
    while power:
        budget.tick()
        visits = visits * power_total + visits.mul_low(power, length)
        total *= power_total
        power, power_total = power.mul_low(power, length), power_total**2
    # Each roll that counts comes after a geometric wait through those that do not.
    return Fraction(int(visits(1)), total) / (1 - Fraction(die.weights.get(0, 0), die.total))


class _Plan(NamedTuple):
    """Factors for each roll and for each point of the sum make every chance whole."""

    rolls: int
    per_roll: int
    per_point: int
    work: int
    """The bits of all the products."""


def _plan(die: Distribution, length: int, rolls: int, budget: Budget) -> _Plan:
    terms = 2 * (math.isqrt(rolls) + 1) * length
    per_roll, per_point = _denominators(die, length, rolls, _EXACT_BITS // terms, budget)
    bits = rolls * (per_roll - 1).bit_length() + length * (per_point - 1).bit_length() + 64
    return _Plan(rolls, per_roll, per_point, costs.capped(terms * bits))


def _rounded(
    length: int,
    rolls: int,
    die: Distribution,
    start: Distribution,
    budget: Budget,
    tail_share: float,
) -> Distribution:
    bits = long_waits.bits_for(tail_share)
    unit = before = 1 << bits
    noise = 0
    ends: dict[int, int] = {}
    for made, short in enumerate(long_waits.still_short(length, rolls, die, start, bits, budget)):
        noise = 4 * (made + 1) * length
        if before - short > noise:  # or else it may be rounding alone, and waits its turn
            ends[made], before = before - short, short
        if before / unit <= tail_share:
            break
    result = Distribution(ends, unit, min(start.error + die.error * made + 2 * noise / unit, 1))
    result.rest_from = made + 1 if before else None
    return result


def _exact(
    length: int,
    plan: _Plan,
    die: Distribution,
    start: Distribution,
    budget: Budget,
    tail_share: float,
) -> Distribution:
    short: list[tuple[int, int]] = []
    for weight, total in _still_short(length, plan, die, start, budget):
        short.append((weight, total))
        if weight == 0 or (die.lowest == 0 and weight / total <= tail_share):
            break
    weights = [total, *(weight * (total // own) for weight, own in short)]
    ends = {
        k: before - after for k, (before, after) in enumerate(pairwise(weights)) if before > after
    }
    result = Distribution(ends, total, min(start.error + die.error * len(short), 1))
    result.rest_from = len(short) if die.lowest == 0 else None
    return result


def _still_short(
    length: int, plan: _Plan, die: Distribution, start: Distribution, budget: Budget
) -> Iterator[tuple[int, int]]:
    """The weight and total of falling short after 0, 1, 2... rolls. Each total divides the next."""
    rolls, per_roll, per_point, work = plan
    stride = math.isqrt(rolls) + 1
    budget.charge(
        "this many rolls", memory=work / 2, seconds=2 * work * speeds.POLYNOMIAL_BYTE / 10
    )

    # Every polynomial starts at its lowest outcome, so the goal draws nearer with each roll.
    least = die.lowest
    step = fmpz_poly(_scaled(die, length, per_roll * per_point**least, per_point))
    powers = [fmpz_poly([1])]
    for _ in range(stride):
        budget.tick()
        powers.append(powers[-1].mul_low(step, length))
    leap = powers.pop()
    backwards = [power.coeffs()[::-1] for power in powers]
    begun = _scaled(start, length, start.total, per_point)
    spare = math.gcd(start.total, *begun)
    at_most = fmpz_poly([*accumulate(begun, lambda below, here: below * per_point + here)]) / spare
    total = start.total // spare * per_point ** (length - 1)
    while True:
        below = at_most.coeffs()
        for power in backwards:
            budget.tick()
            terms = max(min(len(power), length), 0)
            yield int(sum(map(mul, power[len(power) - terms :], below[length - terms :]))), total
            total, length = total * per_roll, length - least
        at_most = at_most.mul_low(leap, max(length, 0))


def _scaled(die: Distribution, length: int, total: int, per_point: int) -> list[int]:
    """The chances of the lowest outcomes as whole numbers: each is over `per_point` more."""
    low, weights = die.lowest, die.weights
    return [weights.get(low + x, 0) * total * per_point**x // die.total for x in range(length)]


def _denominators(
    die: Distribution, length: int, rolls: int, most_bits: int, budget: Budget
) -> tuple[int, int]:
    """A die that is itself a wait has a vast total, yet needs only a small factor for each try."""
    if die.lowest == 0:
        return die.total, 1
    per_point = 1
    for outcome in sorted(x for x in die.weights if x < length):
        budget.tick()
        if spare := die.weights[outcome] * per_point**outcome % die.total:
            per_point *= die.total // math.gcd(spare, die.total)
        if length * per_point.bit_length() >= min(rolls * die.total.bit_length(), most_bits):
            return die.total, 1
    return 1, per_point
