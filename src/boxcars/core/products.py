"""Products of independent rolls. Polynomials are no help, so every pair is visited."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import compress, count
from operator import mul
from typing import Any

from boxcars import limits
from boxcars.core import costs, pairs, speeds
from boxcars.core.budget import Budget
from boxcars.core.distribution import Distribution

_WHAT = "the product of these rolls"
_WORTH_NUMPY = 50_000  # pairs
_WORTH_A_LIST = 1000
_INT64 = 1 << 63


def product(factors: Sequence[Distribution], budget: Budget) -> Distribution:
    """The product of one roll of each. All their outcomes are numbers."""
    limits.check_number_bits(sum(_bits(die) for die in factors))
    largest_first = sorted(factors, key=lambda die: -die.size)
    if _suits_numpy(factors):
        result = _in_arrays(largest_first, budget)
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
    ways = a.size * b.size
    is_compact = a.lowest > 0 and b.lowest > 0 and a.highest * b.highest < 6 * ways
    if ways > _WORTH_A_LIST and is_compact:
        return _in_a_list(a, b, budget)
    return pairs.combine(mul, a, b, budget)


def _simplest_product(x: Any, y: Any) -> Any:
    result = x * y
    return result.numerator if result.denominator == 1 else result


def _in_a_list(a: Distribution, b: Distribution, budget: Budget) -> Distribution:
    """With a place for every outcome up to the highest, nothing is hashed or sorted."""
    bits = a.total.bit_length(), b.total.bit_length()
    ways = a.size * b.size
    memory = costs.table_bytes(ways // 3, sum(bits))
    budget.charge(_WHAT, memory=memory, seconds=ways * costs.step_seconds(*bits) / 2)
    low, high = b.lowest, b.highest
    row = [b.weights.get(y, 0) for y in range(low, high + 1)]
    table = [0] * (a.highest * high + 1)
    for x, weight in a.weights.items():
        for place, ways in zip(count(x * low, x), row):
            table[place] += weight * ways
        budget.tick()
    weights = dict(zip(compress(count(), table), budget.paced(filter(None, table)), strict=True))
    return Distribution(weights, a.total * b.total, a.error + b.error, mass=a.mass * b.mass)


def _suits_numpy(factors: Sequence[Distribution]) -> bool:
    return (
        math.prod(die.size for die in factors) > _WORTH_NUMPY
        and all(die.is_whole and not die.error for die in factors)
        and math.prod(die.total for die in factors) < _INT64
        and math.prod(max(-die.lowest, die.highest, 1) for die in factors) < _INT64
    )


def _in_arrays(factors: Sequence[Distribution], budget: Budget) -> Distribution:
    import numpy as np

    outcomes, weights = np.ones(1, np.int64), np.ones(1, np.int64)
    for die in factors:
        ways = len(outcomes) * die.size
        budget.charge(_WHAT, memory=60 * ways, seconds=50 * speeds.ARRAY_ELEMENT * ways)
        products = np.outer(np.fromiter(die.weights, np.int64), outcomes).ravel()
        order = products.argsort(kind="stable")  # the rows are sorted runs, which this merges
        products = products[order]
        ways_of = np.outer(np.fromiter(die.weights.values(), np.int64), weights).take(order)
        starts = np.flatnonzero(np.concatenate(([True], products[1:] != products[:-1])))
        outcomes, weights = products[starts], np.add.reduceat(ways_of, starts)
    table = dict(zip(budget.paced(outcomes.tolist()), weights.tolist(), strict=True))
    return Distribution(table, math.prod(die.total for die in factors), mass=int(weights.sum()))
