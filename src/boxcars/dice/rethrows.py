"""Rerolls and explosions, as `Die` and `Pool` both lower them."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property

from boxcars import limits
from boxcars.core.budget import Budget
from boxcars.dice.calls import Passes, Test, test_tree
from boxcars.dice.converting import plain
from boxcars.engine import exact
from boxcars.errors import DiceError
from boxcars.tree import build, operators
from boxcars.tree.build import FACE, op
from boxcars.tree.nodes import Const, If, Let, Node, Origin, Table, Uniform, Union
from boxcars.tree.values import Value, in_order

_NEVER_STOPS = Origin(hint="leave a face that stops it, or give times=")


def rerolled(die: Node, test: Node, times: int | None) -> Node:
    """The die, thrown again while it passes the test."""
    if times is None:
        return build.rerolled(die, test, _NEVER_STOPS)
    return _unrolled(die, test, times, lambda rest: rest)


def exploded(die: Node, test: Node, times: int | None) -> Node:
    """The bag of throws of a die that earns another while it passes the test."""
    if times is None:
        return build.exploding(die, test, _NEVER_STOPS)
    return _unrolled(die, test, times, lambda rest: Union((FACE, rest)))


def _unrolled(die: Node, test: Node, times: int, passed: Callable[[Node], Node]) -> Node:
    node = die
    for _ in range(times):
        node = Let(FACE.name, die, If(test, passed(node), FACE))
    return node


def checked_times(times: int | None) -> int | None:
    if times is None:
        return None
    if operators.how_many(plain(times), "times") > limits.CALL_DEPTH:
        message = f"times is past the limit of {limits.CALL_DEPTH:,}"
        raise DiceError("limit", message, "leave it out to go on without end")
    return int(times)


def explosion_test(die: Node, test: Test | None) -> Node:
    """The user's test, or by default the test for the die's highest face."""
    if test is not None:
        return test_tree(test)
    match die:
        case Uniform(_, Const(top)):
            return op(operators.EQUAL, FACE, Const(top))
        case Table(odds) if odds.is_numeric and not odds.is_cut:
            return op(operators.EQUAL, FACE, Const(odds.highest))
    return op(Passes(_TopFace(die)), FACE)


class _TopFace:
    """The test for a die's highest face, which is not worked out until the die is read."""

    def __init__(self, die: Node) -> None:
        self.die = die

    def __call__(self, face: Value) -> bool:
        return bool(face == self.top)

    @cached_property
    def top(self) -> Value:
        odds = exact.odds(self.die, Budget())
        if odds.is_cut:
            hint = "say which faces explode, as in explode(lambda face: face >= 6)"
            raise DiceError("value", "this die has no highest face to explode on", hint)
        return in_order(odds.weights)[-1]
