"""Products of independent rolls. Polynomials are no help, so every pair is visited."""

from __future__ import annotations

import math
from collections.abc import Sequence
from operator import mul
from typing import Any

from boxcars import limits
from boxcars.core import pairs
from boxcars.core.budget import Budget
from boxcars.core.distribution import Distribution

_WORTH_NUMPY = 50_000  # pairs
_INT64 = 1 << 63


def product(factors: Sequence[Distribution], budget: Budget) -> Distribution:
    """The product of one roll of each. All their outcomes are numbers."""
    limits.check_number_bits(sum(_bits(die) for die in factors))
    largest_first = sorted(factors, key=lambda die: -die.size)
    if _suits_numpy(factors):
        from boxcars.core import product_arrays

        result = product_arrays.of_short_weights(largest_first, budget)
    else:
        result = largest_first[0]
        for die in largest_first[1:]:
            result = _two(die, result, budget)
    if any(die.is_cut or die.error for die in factors):
        result.true_mean = pairs.product_of_means(factors)
        result.rest_from = _rest_from(factors)
    return result


def _bits(die: Distribution) -> int:
    """The length of its longest outcome."""
    outcomes = (die.lowest, die.highest) if die.is_whole else die.weights
    return int(max(x.numerator.bit_length() + x.denominator.bit_length() - 1 for x in outcomes))


def _rest_from(factors: Sequence[Distribution]) -> int | None:
    """A bound carries over through whole factors that are never below 1."""
    [cut, *others] = sorted(factors, key=lambda die: not die.is_cut)
    if cut.rest_from is None or cut.rest_from < 0:
        return None
    if any(die.is_cut or not die.is_whole or die.lowest < 1 for die in others):
        return None
    return cut.rest_from * math.prod(int(die.lowest) for die in others)


def _two(a: Distribution, b: Distribution, budget: Budget) -> Distribution:
    if not (a.is_whole and b.is_whole):
        return pairs.combine(_simplest_product, a, b, budget)
    a, b = pairs.fitted_for_pairs(a, b, budget)
    if a.size * b.size > _WORTH_NUMPY:
        from boxcars.core import product_arrays

        if product_arrays.suits_limbs(a, b):
            return product_arrays.of_long_weights(a, b, budget)
    return pairs.combine(mul, a, b, budget)


def _simplest_product(x: Any, y: Any) -> Any:
    result = x * y
    return result.numerator if result.denominator == 1 else result


def _suits_numpy(factors: Sequence[Distribution]) -> bool:
    return (
        math.prod(die.size for die in factors) > _WORTH_NUMPY
        and all(die.is_whole and not die.error for die in factors)
        and math.prod(die.total for die in factors) < _INT64
        and math.prod(max(-die.lowest, die.highest, 1) for die in factors) < _INT64
    )
