"""Products of many whole outcomes, in NumPy."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import accumulate, repeat
from typing import TYPE_CHECKING

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from boxcars.core import costs, limbs, speeds
from boxcars.core.budget import Budget
from boxcars.core.distribution import Distribution, Weights

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Table = tuple[NDArray[np.int64], NDArray[np.int64]]
    """Outcomes and their weights."""

_WHAT = "the product of these rolls"
_MOST_LIMBS = 32  # so many products of two limbs add up exactly in a float
_HIGHEST = 1 << 31  # below it, a number has at most 1,600 divisors, so no sum passes 2**64
_ONE: Table = np.ones(1, np.int64), np.ones(1, np.int64)


def of_short_weights(factors: Sequence[Distribution], budget: Budget) -> Distribution:
    """For outcomes and weights that stay within 64 bits."""

    def times(table: Table, die: Table) -> Table:
        ways = len(table[0]) * len(die[0])
        budget.charge(_WHAT, memory=60 * ways, seconds=50 * speeds.ARRAY_ELEMENT * ways)
        products, weights = _in_order(_crossed(die, table))
        starts = np.flatnonzero(np.diff(products, prepend=products[:1] - 1))
        return products[starts], np.add.reduceat(weights, starts)

    # Faces that share no prime with the others never collide with them, so go in last, all at once.
    first = factors[0].weights
    count = sum(die.weights == first for die in factors)
    lone = _coprime_faces(first) if count > 2 else {}
    rest = {face: weight for face, weight in first.items() if face not in lone}
    ours = [_ONE]
    for left in reversed(range(count)):
        ours.append(times(ours[-1], _table(rest)))
        if len(ours) > 3 and rest:  # growth slackens, but not to less than its root
            size, growth = len(ours[-1][0]), len(ours[-1][0]) / len(ours[-2][0])
            budget.foresee(_WHAT, memory=costs.table_bytes(int(size * growth ** (left / 2)), 64))
    theirs = accumulate(repeat(_table(lone), count if lone else 0), times, initial=_ONE)
    parts = []
    for k, (outcomes, weights) in enumerate(theirs):
        budget.charge(_WHAT, memory=costs.table_bytes(len(outcomes) * len(ours[-1 - k][0]), 64))
        parts.append(_crossed((outcomes, weights * math.comb(count, k)), ours[-1 - k]))
    table = _in_order(
        (np.concatenate([x for x, _ in parts]), np.concatenate([w for _, w in parts]))
    )
    for die in factors:
        if die.weights != first:
            table = times(table, _table(die.weights))
    budget.charge(_WHAT, memory=costs.table_bytes(len(table[0]), 64))
    total, mass = math.prod(die.total for die in factors), int(table[1].sum())
    return Distribution.rising(budget.paced(table[0].tolist()), table[1].tolist(), total, mass)


def _coprime_faces(die: Weights) -> Weights:
    every = math.prod(die) if len(die) <= 1000 else 0
    return {x: w for x, w in die.items() if every and x > 1 and math.gcd(x, every // x) == 1}


def _table(die: Weights) -> Table:
    return np.fromiter(die, np.int64), np.fromiter(die.values(), np.int64)


def _crossed(a: Table, b: Table) -> Table:
    return np.outer(a[0], b[0]).ravel(), np.outer(a[1], b[1]).ravel()


def _in_order(table: Table) -> Table:
    order = table[0].argsort(kind="stable")  # it is made of sorted runs, which this merges
    return table[0][order], table[1][order]


def suits_limbs(a: Distribution, b: Distribution) -> bool:
    is_compact = a.highest * b.highest < min(40 * a.size * b.size, _HIGHEST)
    is_short = limbs.count(max(a.total, b.total)) <= _MOST_LIMBS
    return is_short and is_compact and a.lowest > 0 and b.lowest > 0


def of_long_weights(a: Distribution, b: Distribution, budget: Budget) -> Distribution:
    """Weights are cut into limbs, so that one weight times all the others is a matrix product."""
    ours, theirs = (limbs.split(x.weights.values(), limbs.count(x.total)) for x in (a, b))
    width, ways = ours.shape[1] + theirs.shape[1], a.size * b.size
    memory = 5 * a.highest * b.highest + ways // 3 * 16 * width
    memory += int(costs.table_bytes(ways // 3, limbs.BITS * width))
    budget.charge(
        _WHAT, memory=memory, seconds=ways * (speeds.STATEMENT + width * speeds.ARRAY_ELEMENT)
    )
    ys, occurs = np.fromiter(b.weights, np.int64), np.zeros(a.highest * b.highest + 1, bool)
    for x in budget.paced(a.weights):
        occurs[x * ys] = True
    outcomes, row_of = np.flatnonzero(occurs), np.cumsum(occurs, dtype=np.int32)
    sums = np.zeros((len(outcomes) + 1, width), np.uint64)
    padded = np.pad(ours, [(0, 0), (theirs.shape[1] - 1, theirs.shape[1])])
    shifted = sliding_window_view(padded, width, axis=1)[:, ::-1]
    for x, own in zip(a.weights, shifted, strict=True):
        budget.tick()
        rows, more = row_of[x * ys], theirs @ own.copy()
        sums[rows] = sums.take(rows, axis=0) + more.astype(np.int64).view(np.uint64)
    products, weights = budget.paced(outcomes.tolist()), limbs.joined(sums[1:])
    result = Distribution.rising(products, weights, a.total * b.total, a.mass * b.mass)
    result.error = a.error + b.error
    return result
