"""Any operator on columns: on arrays where that is exact, or else once for each different case."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from boxcars.core.budget import Budget
from boxcars.engine.sampler import pools
from boxcars.engine.sampler.columns import (
    Column,
    Matrix,
    Ragged,
    Whole,
    cases,
    constant,
    flat_column,
    kinds,
    simplified,
)
from boxcars.engine.sampler.keys import SAFE, Mask
from boxcars.tree import operators
from boxcars.tree.operators import Fold, Operator
from boxcars.tree.values import Value

Method = Callable[..., Whole | None]
"""An operator on whole numbers. It gives None where an array would go wrong."""


def _always(function: Callable[..., Any]) -> Method:
    """For a function whose result is never larger than its arguments."""
    return lambda *args: Whole(function(*(arg.array for arg in args)).astype(np.int64, copy=False))


def _add(a: Whole, b: Whole) -> Whole | None:
    return Whole(a.array + b.array) if a.magnitude + b.magnitude < SAFE else None


def _multiply(a: Whole, b: Whole) -> Whole | None:
    return Whole(a.array * b.array) if a.magnitude * b.magnitude < SAFE else None


def _dividing(function: Callable[..., Any]) -> Method:
    return lambda a, b: Whole(function(a.array, b.array)) if b.array.all() else None


def _unchanged(a: Whole) -> Whole:
    return a


_ARITHMETIC: dict[Operator, Method] = {
    operators.ADD: _add,
    operators.MULTIPLY: _multiply,
    operators.MIN: _always(np.minimum),
    operators.MAX: _always(np.maximum),
    operators.FLOOR_DIVIDE: _dividing(np.floor_divide),
    operators.MODULO: _dividing(np.remainder),
    operators.REMAINDER: _dividing(np.fmod),
    operators.NEGATE: _always(np.negative),
    operators.ABS: _always(np.abs),
    operators.SIGN: _always(np.sign),
    operators.NOT: _always(np.logical_not),
    operators.LESS: _always(np.less),
    operators.AT_MOST: _always(np.less_equal),
    operators.GREATER: _always(np.greater),
    operators.AT_LEAST: _always(np.greater_equal),
    operators.EQUAL: _always(np.equal),
    operators.UNEQUAL: _always(np.not_equal),
    operators.NUMBER: _unchanged,
    operators.FLOOR: _unchanged,
    operators.CEIL: _unchanged,
    operators.ROUND: _unchanged,
    operators.TRUNCATE: _unchanged,
}


def apply(operator: Operator, args: Sequence[Column], rows: int, budget: Budget) -> Column:
    if isinstance(operator, Fold):
        return _fold(operator, args, rows, budget)
    args = [*args[: operator.pools], *map(simplified, args[operator.pools :])]
    return _on_arrays(operator, args) or by_cases(operator, args, rows, budget)


def _on_arrays(operator: Operator, args: Sequence[Column]) -> Column | None:
    if operator in _ARITHMETIC and args and all(isinstance(arg, Whole) for arg in args):
        return _ARITHMETIC[operator](*args)
    if operator not in pools.METHODS:
        return None
    pool, *rest = args
    if isinstance(pool, Whole):
        pool = pool.ragged()
    if not isinstance(pool, Matrix | Ragged):
        return None
    if isinstance(pool.atoms, Whole) or operator in pools.COUNTING:
        return pools.METHODS[operator](pool, *rest)
    return None


def by_cases(
    function: Callable[..., Value], args: Sequence[Column], rows: int, budget: Budget
) -> Column:
    found, places = cases(args, rows)
    results = []
    for case in found:
        budget.tick()
        results.append(function(*case))
    return flat_column(results).take(places)


def _fold(fold: Fold, args: Sequence[Column], rows: int, budget: Budget) -> Column:
    """Face by face, since rolls that all differ still pass through few different states."""
    counters = [_counter(arg.ragged()) for arg in args]
    state: Column = constant(fold.start, rows)
    for face in fold.faces:
        shown = [state, constant(face, rows), *(count(face) for count in counters)]
        state = by_cases(fold.step, shown, rows, budget)
    return state


def _counter(bags: Ragged) -> Callable[[Value], Whole]:
    """A function that counts a face in each bag."""
    faces, places = kinds(bags.atoms) if bags.atoms.rows else ([], bags.owners)
    place_of = {face: place for place, face in enumerate(faces)}
    return lambda face: Whole(
        np.bincount(bags.owners[places == place_of.get(face, -1)], minlength=bags.rows)
    )


def truth(test: Column) -> Mask:
    """Which rows hold a number other than 0."""
    test = simplified(test)
    if isinstance(test, Whole):
        return test.array.astype(np.bool_)
    values, places = kinds(test)
    return np.array([value != 0 for value in values])[places]
