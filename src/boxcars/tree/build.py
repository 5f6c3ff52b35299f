"""The dice idioms that several ways in share, written once as trees."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Collection, Sequence
from functools import partial
from itertools import pairwise

from boxcars.errors import DiceError
from boxcars.tree import operators, powers
from boxcars.tree.nodes import (
    NOWHERE,
    Accumulate,
    Const,
    Each,
    Fail,
    If,
    Let,
    Node,
    Op,
    Origin,
    Retry,
    Union,
    Var,
)
from boxcars.tree.operators import Operator
from boxcars.tree.values import AGAIN, EMPTY, Value, describe

FACE = Var("<face>")
"""The die in hand, which every `test` here is written about. No user can type its name."""


def op(operator: Operator, *args: Node, origin: Origin = NOWHERE) -> Op:
    return Op(operator, args, origin=origin)


def folded(operator: Operator, *args: Node, origin: Origin = NOWHERE) -> Node:
    """An operation, done at once if its arguments are constants.

    One that fails is left in the tree, since its branch may never run. So is a power that must
    be rounded, since the answer has to say so.
    """
    values = [arg.value for arg in args if isinstance(arg, Const)]
    if len(values) == len(args):
        try:
            is_power = operator is operators.POWER
            value, is_exact = powers.power(*values) if is_power else (operator(*values), True)
            if is_exact:
                return Const(value)
        except DiceError:
            pass
    return Op(operator, args, origin=origin)


def once(name: str, value: Node, body: Callable[[Node], Node]) -> Node:
    """`body` of a value that is rolled once. A constant or a name needs no binding."""
    return body(value) if isinstance(value, Const | Var) else Let(name, value, body(Var(name)))


def each(pool: Node, body: Node, origin: Origin = NOWHERE) -> Node:
    return Each(FACE.name, pool, body, origin=origin)


def matching(pool: Node, test: Node, origin: Origin = NOWHERE) -> Node:
    """The dice that pass the test."""
    return each(pool, If(test, FACE, Const(EMPTY)), origin)


def score(pool: Node, worth: Node, origin: Origin = NOWHERE) -> Node:
    """The total worth of the dice. With a test for `worth`, it counts those that pass."""
    return op(operators.SUM, each(pool, worth), origin=origin)


def rerolled(die: Node, test: Node, origin: Origin = NOWHERE) -> Node:
    """The die, thrown until it fails the test."""
    attempt = Let(FACE.name, die, If(test, Const(AGAIN), FACE))
    return Retry(attempt, "every face is rerolled, so this never ends", origin=origin)


def exploding(die: Node, test: Node, origin: Origin = NOWHERE) -> Node:
    """The bag of throws of a die that is thrown again whenever it passes the test."""
    return Accumulate(FACE.name, die, test, origin=origin)


def adding(pool: Node, test: Node, extra: Node) -> Node:
    """The pool, with the extra dice rolled for each die that passes the test."""
    return each(pool, If(test, Union((FACE, extra)), FACE))


def nth(pool: Node, place: Node, origin: Origin = NOWHERE) -> Node:
    """The die at this place, from 1 for the highest."""
    rest = op(operators.DROP_HIGHEST, pool, folded(operators.PLACES_ABOVE, place, origin=origin))
    top = op(operators.HIGHEST, op(operators.FILLED, rest, origin=origin), Const(1))
    return op(operators.SUM, top, origin=origin)


def symbols(pool: Node, wanted: Collection[str], origin: Origin = NOWHERE) -> Node:
    """How many of the words on the faces are among these."""
    counter = Operator("symbols", partial(_symbols_on, frozenset(wanted)))
    return score(pool, op(counter, FACE), origin)


def _symbols_on(wanted: frozenset[str], face: Value) -> int:
    return sum(word in wanted for word in face.split()) if isinstance(face, str) else 0


def bands(
    roll: Node, texts: Sequence[Node], bars: Sequence[Node], origin: Origin = NOWHERE
) -> Node:
    """The text after the last bar that the roll reaches, or else the first text."""
    if not all(isinstance(bar, Const) for bar in bars):
        return op(_BANDS, roll, *bars, *texts, origin=origin)
    try:
        _check_rising([bar.value for bar in bars if isinstance(bar, Const)])
    except DiceError as error:
        return Fail(error.message, origin=origin)
    rolled, node = Var("<banded>"), texts[0]
    for bar, text in zip(bars, texts[1:], strict=True):
        node = If(op(operators.AT_LEAST, rolled, bar, origin=origin), text, node)
    return Let(rolled.name, roll, node, origin=origin)


def _check_rising(bars: Sequence[Value]) -> None:
    for low, high in pairwise(map(operators.number, bars)):
        if low >= high:
            order = f"{describe(high)} can follow {describe(low)}"
            raise DiceError("value", f"thresholds must rise, but {order}")


def _band(roll: Value, *rest: Value) -> Value:
    bars, texts = rest[: len(rest) // 2], rest[len(rest) // 2 :]
    _check_rising(bars)
    return texts[bisect_right(bars, operators.number(roll))]


_BANDS = Operator("bands", _band)
