"""Rounding weights that have grown too long.

`rounded` serves large questions, and drops the rarest outcomes. `fitted` keeps them all, and serves
a die that is fed back into itself, whose weights could not be held at any price.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

from boxcars import limits
from boxcars.core.budget import Budget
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


def rounded(die: Distribution, bits: int) -> Distribution:
    """The die over a total of 2**bits, less the outcomes that are too rare for that."""
    if die.total == 1 << bits:
        return die
    result = topped_up(_floored(die, bits), (die.mass << bits) // die.total)
    result.true_mean = die.true_mean
    return result


def rounded_if_long(die: Distribution, budget: Budget) -> Distribution:
    return rounded(die, budget.precision.bits) if budget.rounds(die.total.bit_length()) else die


def topped_up(lower: Distribution, mass: int) -> Distribution:
    """From weights that are lower bounds, to weights that add up to their true mass.

    What they lack goes to one outcome, so it bounds the error, and cannot pass for a cut.
    """
    lost = mass - lower.mass
    error = lower.error + (lost + 1) / lower.total
    if not lower.size:
        return Distribution({}, lower.total, error)
    if dense := lower.dense:
        return Distribution(dense.heavier(lost), lower.total, error, mass)
    heaviest = max(lower.weights, key=lower.weights.__getitem__)
    weights = lower.weights | {heaviest: lower.weights[heaviest] + lost}
    return Distribution(weights, lower.total, error, mass)


def pruned(die: Distribution, bits: int) -> Distribution:
    """A cut die with its weights rounded down to this many bits: they stay lower bounds."""
    return die if die.total.bit_length() <= 2 * bits else _floored(die, bits)


def _floored(die: Distribution, bits: int) -> Distribution:
    if die.dense and (dense := die.dense.scaled(1 << bits, die.total)):
        return Distribution(dense, 1 << bits, die.error)
    floored = ((x, (weight << bits) // die.total) for x, weight in die.weights.items())
    return Distribution({x: weight for x, weight in floored if weight}, 1 << bits, die.error)
