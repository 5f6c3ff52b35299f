"""How many times a pool of exploding dice explodes in all.

Cutting on that one number, rather than die by die, keeps the table short.
"""

from __future__ import annotations

import math
from bisect import bisect_left
from fractions import Fraction

from boxcars.core import costs, rounding
from boxcars.core.budget import Budget
from boxcars.core.distribution import Distribution

_WHAT = "the number of times that this can go on"


def explosions(
    dice: int, stop: int, again: int, total: int, tail_share: float, budget: Budget
) -> Distribution:
    """The extra rounds of so many dice, leaving out a chance of at most `tail_share`.

    A round stops or goes on with these weights over `total`; both are above 0. The weight of e
    extra rounds is C(dice + e - 1, e) stop^dice again^e.
    """
    factor = math.gcd(stop, again, total)
    stop, again, total = stop // factor, again // factor, total // factor
    most = _enough_rounds(dice, again, total, tail_share, budget)
    if rounding.is_long_wait(most, total) or rounding.too_long(most * total.bit_length(), most):
        result = _rounded(dice, stop, again, total, most, tail_share, budget)
    else:
        result = _exact(dice, stop, again, total, most, budget)
    if stop + again == total:
        result.true_mean, result.rest_from = Fraction(dice * again, stop), most + 1
    return result


def _enough_rounds(dice: int, again: int, total: int, tail_share: float, budget: Budget) -> int:
    """Past the peak the terms fall faster than a geometric series, which bounds the rest."""
    typical = dice * again // (total - again)
    budget.charge(_WHAT, memory=costs.table_bytes(typical + 20 * total // (total - again), 64))
    log_again = math.log(again) - math.log(total)
    log_all_stop = costs.capped(dice) * (math.log(total - again) - math.log(total))

    def is_enough(rounds: int) -> bool:
        ratio = again / total * (dice + rounds + 1) / (rounds + 2)
        log_ways = math.lgamma(dice + rounds + 1) - math.lgamma(dice) - math.lgamma(rounds + 2)
        log_next = log_ways + log_all_stop + (rounds + 1) * log_again
        return ratio < 1 and log_next - math.log1p(-ratio) <= math.log(tail_share)

    low, high = typical, typical + 1
    while not is_enough(high):
        low, high = high, 2 * high
    return bisect_left(range(high), True, low + 1, key=is_enough)


def _exact(dice: int, stop: int, again: int, total: int, most: int, budget: Budget) -> Distribution:
    _charge(most, (dice + most) * total.bit_length(), budget)
    weights = [stop**dice * total**most]
    for rounds in range(1, most + 1):
        budget.tick()
        weights.append(weights[-1] * (again * (dice + rounds - 1)) // (total * rounds))
    return Distribution(dict(enumerate(weights)), total ** (dice + most))


def _rounded(
    dice: int, stop: int, again: int, total: int, most: int, tail_share: float, budget: Budget
) -> Distribution:
    from boxcars.core.long_waits import bits_for

    precision = bits_for(tail_share)
    bits = precision + dice * (total // stop).bit_length()
    _charge(most, bits, budget)
    weights = [(stop**dice << bits) // total**dice]
    for rounds in range(1, most + 1):
        budget.tick()
        weights.append(weights[-1] * (again * (dice + rounds - 1)) // (total * rounds) or 1)
    return Distribution(dict(enumerate(weights)), 1 << bits, most**2 / 2**precision)


def _charge(most: int, bits: int, budget: Budget) -> None:
    """For a long power, and then a short step for each round."""
    seconds = costs.step_seconds(bits, bits) + 3 * costs.capped(most) * costs.step_seconds(bits)
    budget.charge(_WHAT, memory=costs.table_bytes(most, bits), seconds=seconds)
