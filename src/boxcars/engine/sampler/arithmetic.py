"""Operators on columns of whole numbers. Each gives None where an array would go wrong."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from boxcars.engine.sampler.columns import Whole
from boxcars.engine.sampler.keys import SAFE
from boxcars.tree import operators
from boxcars.tree.operators import Operator

Method = Callable[..., Whole | None]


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


METHODS: dict[Operator, Method] = {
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
