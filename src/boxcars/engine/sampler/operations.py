"""Any operator on columns: on arrays where that is exact, or else once for each different case."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from boxcars.core.budget import Budget
from boxcars.engine.sampler import arithmetic, pools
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
from boxcars.engine.sampler.keys import Mask
from boxcars.tree.operators import Fold, Operator
from boxcars.tree.values import Value


def apply(operator: Operator, args: Sequence[Column], rows: int, budget: Budget) -> Column:
    if isinstance(operator, Fold):
        return _fold(operator, args, rows, budget)
    args = [*args[: operator.pools], *map(simplified, args[operator.pools :])]
    return _on_arrays(operator, args) or by_cases(operator, args, rows, budget)


def _on_arrays(operator: Operator, args: Sequence[Column]) -> Column | None:
    if operator in arithmetic.METHODS and args and all(isinstance(arg, Whole) for arg in args):
        return arithmetic.METHODS[operator](*args)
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
