"""The dice idioms that several ways in share, written once as trees."""

from __future__ import annotations

from collections.abc import Callable

from boxcars.tree import operators
from boxcars.tree.nodes import (
    NOWHERE,
    Accumulate,
    Const,
    Each,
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
from boxcars.tree.values import AGAIN, EMPTY

FACE = Var("<face>")
"""The die in hand, which every `test` here is written about. No user can type its name."""


def op(operator: Operator, *args: Node, origin: Origin = NOWHERE) -> Op:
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


def adding(pool: Node, test: Node, extra: Node, origin: Origin = NOWHERE) -> Node:
    """The pool, with the extra dice rolled for each die that passes the test."""
    return each(pool, If(test, Union((FACE, extra)), FACE), origin)
