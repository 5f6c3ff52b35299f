"""Operators on columns of bags of whole numbers. Each gives None where it does not apply."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import numpy as np

from boxcars.engine.sampler.columns import Column, Matrix, Ragged, Whole, is_count, matrix
from boxcars.engine.sampler.keys import SAFE, Ints, Mask
from boxcars.tree import operators
from boxcars.tree.operators import Operator

Pool = Matrix | Ragged


def _sum(pool: Pool) -> Column | None:
    most = pool.width if isinstance(pool, Matrix) else len(pool.owners)
    if max(-pool.atoms.low, pool.atoms.high) * most >= SAFE:
        return None
    if isinstance(pool, Matrix):
        return Whole(pool.dice.sum(axis=0))
    return _by_row(np.add, pool.owners, pool.atoms.array, pool.rows)


def _by_row(join: np.ufunc, owners: Ints, numbers: Ints, rows: int) -> Whole:
    results = np.zeros(rows, np.int64)
    join.at(results, owners, numbers)
    return Whole(results)


def _keep(pool: Pool, count: Column, *, from_top: bool, drops: bool) -> Column | None:
    """Keep the `count` dice at one end, or drop them and keep the rest."""
    if not is_count(count):
        return None
    if isinstance(pool, Matrix) and count.low == count.high:
        counted = min(count.low, pool.width)
        split = pool.width - counted if from_top else counted
        return matrix(pool.sorted[split:] if from_top != drops else pool.sorted[:split])
    bags = pool.ragged().sorted
    if not drops and count.low == count.high <= bags.sizes.min():
        firsts = bags.starts + bags.sizes - count.low if from_top else bags.starts
        return matrix(bags.atoms.array[firsts + np.arange(count.low)[:, np.newaxis]])
    splits = bags.starts + (bags.sizes - count.array if from_top else count.array)
    is_above = np.arange(len(bags.owners)) >= splits[bags.owners]
    return bags.keeping(is_above if from_top != drops else ~is_above)


def _breaks(bags: Ragged, step: int) -> Mask:
    """The atoms of sorted bags that are not `step` above an atom just before them."""
    breaks = np.ones(len(bags.owners), np.bool_)
    breaks[1:] = (np.diff(bags.atoms.array) != step) | (np.diff(bags.owners) != 0)
    return breaks


def _distinct(pool: Pool) -> Ragged:
    bags = pool.ragged().sorted
    return bags.keeping(_breaks(bags, 0))


def _longest_stretch(bags: Ragged, step: int) -> Whole:
    firsts = np.flatnonzero(_breaks(bags, step))
    lengths = np.diff(firsts, append=len(bags.owners))
    return _by_row(np.maximum, bags.owners[firsts], lengths, bags.rows)


def _copies_of_end(pool: Pool, *, top: bool) -> Column:
    bags = pool.ragged().sorted
    ends = bags.starts + bags.sizes - 1 if top else bags.starts
    return bags.keeping(bags.atoms.array == bags.atoms.array[ends[bags.owners]])


def _median(pool: Pool) -> Column | None:
    bags = pool.ragged().sorted
    return bags.atoms.take(bags.starts + bags.sizes // 2) if bags.sizes.all() else None


def _contains(pool: Pool, atom: Column) -> Column | None:
    if not isinstance(atom, Whole):
        return None
    bags = pool.ragged()
    return _any(bags.keeping(bags.atoms.array == atom.array[bags.owners]))


def _sizes(pool: Pool) -> Ints:
    return np.full(pool.rows, pool.width) if isinstance(pool, Matrix) else pool.sizes


def _any(pool: Pool) -> Whole:
    return Whole(np.minimum(_sizes(pool), 1))


COUNTING: dict[Operator, Callable[..., Column | None]] = {
    operators.SIZE: lambda pool: Whole(_sizes(pool)),
    operators.ANY: _any,
    operators.FILLED: lambda pool: pool if _sizes(pool).all() else None,
    operators.DISTINCT: _distinct,
    operators.LARGEST_SET: lambda pool: _longest_stretch(pool.ragged().sorted, 0),
}
"""These only tell atoms apart, so they serve for codes as well as for numbers."""

METHODS: dict[Operator, Callable[..., Column | None]] = COUNTING | {
    operators.SUM: _sum,
    operators.HIGHEST: partial(_keep, from_top=True, drops=False),
    operators.LOWEST: partial(_keep, from_top=False, drops=False),
    operators.DROP_HIGHEST: partial(_keep, from_top=True, drops=True),
    operators.DROP_LOWEST: partial(_keep, from_top=False, drops=True),
    operators.MAXIMAL: partial(_copies_of_end, top=True),
    operators.MINIMAL: partial(_copies_of_end, top=False),
    operators.MEDIAN: _median,
    operators.CONTAINS: _contains,
    operators.LONGEST_RUN: lambda pool: _longest_stretch(_distinct(pool), 1),
}
