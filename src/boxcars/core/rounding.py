"""Rounding weights that have grown too long, as when a die is fed back into itself."""

from __future__ import annotations

import math
from collections.abc import Sequence

from boxcars import limits
from boxcars.core.distribution import Distribution

_LONG_BITS = 4 * limits.ROUNDED_BITS
_UNIT = 1 << limits.ROUNDED_BITS


def fitted(dice: Sequence[Distribution]) -> Sequence[Distribution]:
    """Dice that are about to be rolled together, rounded if their joint total is too long.

    One long total among short ones is left alone, since it does not compound. Once anything is
    rounded, exactness is lost anyway, and all are kept short.
    """
    long = [die for die in dice if die.total.bit_length() > _LONG_BITS]
    if not long:
        return dice
    bits = sum(die.total.bit_length() for die in long)
    is_too_long = len(long) > 1 and too_long(bits, math.prod(die.size for die in long))
    return list(map(shortened, dice)) if is_too_long or any(die.error for die in dice) else dice


def too_long(bits: int, outcomes: int) -> bool:
    """Whether a table with a total of this many bits is past what is kept exact."""
    is_small = bits * outcomes <= limits.EXACT_TABLE_BITS
    return bits > limits.EXACT_TOTAL_BITS * (2 if is_small else 1)


def is_long_wait(tries: int, total: int) -> bool:
    """Whether so many tries, each over this total, make too large a table to keep exact."""
    return tries**2 * total.bit_length() > limits.EXACT_WAIT_BITS


def shortened(die: Distribution) -> Distribution:
    """The die with short weights. Every outcome stays possible, and `error` bounds the change."""
    if die.total.bit_length() <= _LONG_BITS:
        return die
    spare = die.total.bit_length() - 2 * limits.ROUNDED_BITS
    total = die.total >> spare
    weights = {x: (weight >> spare) * _UNIT // total or 1 for x, weight in die.weights.items()}
    error = die.error + 4 * (len(weights) + 1) / _UNIT
    result = Distribution(weights, max(_UNIT, sum(weights.values())) if die.is_cut else None, error)
    result.true_mean = die.true_mean
    return result


def pruned(die: Distribution, bits: int) -> Distribution:
    """A cut die with its weights rounded down to this many bits: they stay lower bounds."""
    if die.total.bit_length() <= 2 * bits:
        return die
    floored = ((x, (weight << bits) // die.total) for x, weight in die.weights.items())
    return Distribution({x: weight for x, weight in floored if weight}, 1 << bits, die.error)
