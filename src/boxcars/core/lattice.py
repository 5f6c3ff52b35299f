"""Putting outcomes on a grid of whole numbers, where polynomials can hold them."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING

from boxcars.core.budget import Budget
from boxcars.core.distribution import Distribution

if TYPE_CHECKING:
    from boxcars.core.dense import Dense


def step_of(die: Distribution) -> int:
    """The spacing of the outcomes; 0 if there is only one."""
    if die.dense:
        return die.dense.step if die.size > 1 else 0
    low = die.lowest
    if low + 1 in die.weights:
        return 1
    return math.gcd(*[outcome - low for outcome in die.weights])


def span_of(die: Distribution) -> int:
    return int(die.highest - die.lowest)


def dense_of(die: Distribution) -> Dense:
    from boxcars.core.dense import Dense, polynomial  # flint is slow to import

    if die.dense:
        return die.dense
    low, step = die.lowest, step_of(die) or 1
    return Dense(low, step, polynomial(die.weights, low, step))


def in_whole_numbers(
    dice: Sequence[Distribution],
    total_of: Callable[[Sequence[Distribution]], Distribution],
    budget: Budget,
) -> Distribution:
    """Any kind of total of dice of numbers. Fractional faces are scaled up and back."""
    if all(die.is_whole for die in dice):
        return total_of(dice)
    scale = math.lcm(*(outcome.denominator for die in dice for outcome in die.weights))
    result = total_of(
        [die.map(lambda x: x.numerator * (scale // x.denominator), budget) for die in dice]
    )
    return result.map(lambda x: Fraction(x, scale) if x % scale else x // scale, budget)
