"""Python's values on their way into the tree, where each has only one form."""

from __future__ import annotations

import numbers
from collections.abc import Iterable, Mapping
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from functools import cache
from itertools import islice
from typing import Any

from boxcars import limits
from boxcars.dice.rollable import Rollable
from boxcars.errors import DiceError
from boxcars.report.answer import Roll
from boxcars.tree import operators
from boxcars.tree.nodes import Chance, Const, Node, Op, Table, Uniform
from boxcars.tree.operators import Operator
from boxcars.tree.values import Bag, Number, Value, describe, simplest

_SETTLED = frozenset([int, str])


def plain(value: Any) -> Value:
    """A value as an outcome: `True` is 1, and a float is read as written.

    >>> plain((True, 0.29, 2.0, "hit"))
    (1, Fraction(29, 100), 2, 'hit')
    """
    if type(value) in _SETTLED or isinstance(value, Enum | Bag):
        return value
    if isinstance(value, tuple):
        if _SETTLED.issuperset(map(type, value)):
            return value
        return _Packer(type(value))(*map(plain, value))
    if isinstance(value, numbers.Integral) or type(value).__name__ == "bool":  # NumPy's too
        return int(value)
    if isinstance(value, Fraction):
        return simplest(value)
    if isinstance(value, numbers.Real | Decimal):
        return _as_written(value)
    return _label(value)


def _as_written(number: object) -> Value:
    try:
        return simplest(Fraction(str(number)))
    except ValueError:
        raise DiceError("value", f"{number} cannot be an outcome: it is not finite") from None


def _label(value: object) -> Value:
    if isinstance(value, Rollable):
        raise DiceError("value", "expected a plain value here, but got dice", "roll them in a rule")
    if isinstance(value, Roll):
        hint = "for every result, give the die itself; for this one, give its .value"
        raise DiceError("value", "a Roll cannot be an outcome", hint)
    try:
        hash(value)
    except TypeError:
        message = f"this {type(value).__name__} cannot be an outcome, since it can change"
        raise DiceError("value", message, "use a tuple or a frozenset") from None
    return value


class _Packer:
    """Makes a tuple of its arguments, named if `kind` is a named tuple."""

    def __init__(self, kind: type) -> None:
        self.make = getattr(kind, "_make", tuple)

    def __call__(self, *parts: Value) -> Value:
        return self.make(parts)


@cache
def _packing(kind: type) -> Operator:
    return Operator("tuple", _Packer(kind))


def has_dice(value: object) -> bool:
    """Whether this is dice, or a tuple or list with dice somewhere in it."""
    if isinstance(value, tuple | list):
        return not _SETTLED.issuperset(map(type, value)) and any(map(has_dice, value))
    return isinstance(value, Rollable)


def tree_of(value: Any) -> Node:
    """The tree for a die, a pool (as a sorted tuple), a plain value, or a tuple of these."""
    if isinstance(value, Rollable):
        return value._node
    if not has_dice(value):
        return Const(plain(value))
    kind: type = type(value)
    return Op(_packing(kind), tuple(map(tree_of, value)))


def number_tree(value: Any) -> Node:
    """The tree for a number or a die of numbers. Anything else is refused, now or when rolled."""
    if isinstance(value, Rollable):
        node = value._as_one()
        return node if _is_numeric(node) else Op(operators.NUMBER, (node,))
    number = plain(value) if isinstance(value, numbers.Number) else value
    if not isinstance(number, Number):
        hint = f"to read dice from text, use parse({value!r})" if isinstance(value, str) else None
        raise DiceError("value", f"expected a number or a die, but got {describe(value)}", hint)
    return Const(number)


def count_tree(value: Any, what: str) -> Node:
    """The tree for a count, which is checked at once unless it is rolled."""
    node = number_tree(value)
    if isinstance(node, Const):
        operators.how_many(node.value, what)
    return node


_POOL_NUMBERS = {operators.SUM, operators.SIZE, operators.LARGEST_SET, operators.LONGEST_RUN}
_NUMERIC = operators.ARITHMETIC | operators.TESTS | _POOL_NUMBERS


def _is_numeric(node: Node) -> bool:
    match node:
        case Const(value):
            return isinstance(value, Number)
        case Table(odds):
            return odds.is_numeric
        case Op(operator):
            return operator in _NUMERIC
    return isinstance(node, Uniform | Chance)


def listed(things: Iterable[Any]) -> list[Any]:
    """All of an iterable, which may turn out to be endless."""
    found = list(islice(things, limits.POOL_DICE + 1))
    limits.check_pool_size(len(found))
    return found


def weighted(things: object, what: str, hint: str) -> list[tuple[Any, Number]]:
    """Each thing with its weight, from a mapping to weights or from a list."""
    if isinstance(things, str | bytes) or not isinstance(things, Iterable):
        message = f"{what} must be a list or a mapping, not {describe(things)}"
        raise DiceError("value", message, hint)
    if not isinstance(things, Mapping):
        return [(thing, 1) for thing in listed(things)]
    pairs = [(thing, plain(weight)) for thing, weight in things.items()]
    for thing, weight in pairs:
        if not isinstance(weight, Number) or weight < 0:
            message = f"{describe(thing)} needs a number of 0 or more, not {describe(weight)}"
            raise DiceError("value", message, "write {'hit': 2, 'miss': 4}")
    return pairs
