"""Seeing familiar shapes in a tree, whichever language it came from."""

from __future__ import annotations

from functools import cache
from math import prod
from typing import NamedTuple

from boxcars.engine.working.figures import amount
from boxcars.tree import operators as ops
from boxcars.tree.build import op
from boxcars.tree.nodes import (
    Chance,
    Const,
    Each,
    If,
    Let,
    Node,
    Op,
    Repeat,
    Table,
    Uniform,
    Union,
    Var,
)
from boxcars.tree.operators import Operator
from boxcars.tree.values import EMPTY, Number, Value

TALLEST = 60
"""No short working fits a tree taller than this, so the walks here are free to recurse."""

MOST_ROLLS = 10**9

_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}
_GOALS = {
    "<": "less than {}",
    "<=": "{} or less",
    ">": "more than {}",
    ">=": "{} or more",
    "==": "exactly {}",
    "!=": "anything but {}",
}


class Target(NamedTuple):
    """A test of one roll. `fixed` holds the operator's arguments, with None for the roll."""

    roll: Node
    operator: Operator
    fixed: list[Number | None]

    def holds(self, outcome: Value) -> bool:
        return bool(self.operator(*(outcome if x is None else x for x in self.fixed)) != 0)

    @property
    def comparison(self) -> tuple[str, Number] | None:
        """The sign and the number, as in `roll >= 4`, if the test is a comparison."""
        if self.operator not in ops.COMPARISONS.values():
            return None
        left, right = self.fixed
        if right is not None:
            return self.operator.name, right
        return None if left is None else (_MIRRORED[self.operator.name], left)

    @property
    def goal(self) -> str:
        if self.comparison is None:
            return "a success"
        sign, bar = self.comparison
        return _GOALS[sign].format(amount(bar))


def compared(roll: Node, sign: str, bar: Number) -> Node:
    return op(ops.COMPARISONS[sign], roll, Const(bar))


def is_test(node: Node) -> bool:
    """It can be seen to give only 0 or 1."""
    return isinstance(node, Chance) or (isinstance(node, Op) and node.operator in ops.TESTS)


def is_single(node: Node) -> bool:
    """It can be seen to give one value, never a bag."""
    match node:
        case Const(value):
            return isinstance(value, Number)
        case Table(odds):
            return odds.is_numeric
        case Op(operator):
            if operator.pools:
                return operator in (ops.SUM, ops.SIZE, ops.ANY, ops.CONTAINS, ops.MEDIAN)
            return operator not in (ops.RANGE, ops.FIRST, ops.SECOND)
        case If(_, then, otherwise):
            return is_single(then) and is_single(otherwise)
        case Let(_, _, body):
            return is_single(body)
    return isinstance(node, Uniform | Chance)


def simplified(node: Node) -> Node:
    """A node with the same odds, without the wrappings that mean nothing to a reader."""
    while node.facts.height <= TALLEST and (simpler := _unwrapped(node)):
        node = simpler
    return node


def _unwrapped(node: Node) -> Node | None:
    match node:
        case Op(ops.NUMBER, (inner,)) | Repeat(Const(1), inner) | Union((inner,)):
            return inner
        case Let(name, value, body) if name not in body.facts.reused or value.facts.is_pure:
            return substituted(body, name, value)
        case Let(name, value, Let(inner, part, body)) if (
            inner != name and inner not in body.facts.reused and not part.facts.free
        ):
            return Let(name, value, substituted(body, inner, part), origin=node.origin)
        case Each(name, pool, body) if is_single(die := simplified(pool)):
            return Let(name, die, body, origin=node.origin)
        case Op(ops.SUM | ops.SIZE as reader, (pool,)):
            return _read(reader, simplified(pool), node)
    return None


def _read(reader: Operator, pool: Node, node: Op) -> Node | None:
    """A total or a count, moved in towards the dice."""
    match pool:
        case _ if is_single(pool):
            return pool if reader is ops.SUM else Const(1)
        case Each(name, dice, If(test, Var(kept), Const(value))) if (
            reader is ops.SIZE and is_test(test) and value == EMPTY and kept == name
        ):
            return op(ops.SUM, Each(name, dice, test), origin=node.origin)
        case Let(name, value, body):
            return Let(name, value, op(reader, body), origin=node.origin)
        case If(test, then, otherwise):
            return If(test, op(reader, then), op(reader, otherwise), origin=node.origin)
        case Union(parts) if parts:
            return op(ops.ADD, *(op(reader, part) for part in parts), origin=node.origin)
    return None if pool is node.args[0] else op(reader, pool, origin=node.origin)


def substituted(node: Node, name: str, value: Node) -> Node:
    """The node with `value`, which uses no names, in the place of a name."""

    @cache
    def changed(part: Node) -> Node:
        if name not in part.facts.free:
            return part
        if isinstance(part, Var):
            return value
        return part.with_children(
            lambda field, child: child if name in part.bound_in(field) else changed(child)
        )

    return changed(node)


class Tally(NamedTuple):
    """A total or a count of dice, each of which may be changed on its own first."""

    reader: Operator
    changes: list[Each]
    source: Node

    def of(self, dice: Node) -> Node:
        """The same tally of other dice."""
        for change in reversed(self.changes):
            dice = Each(change.name, dice, change.body)
        return op(self.reader, dice)


def tally(node: Node) -> Tally | None:
    if not isinstance(node, Op) or node.operator not in (ops.SUM, ops.SIZE):
        return None
    changes, source = [], simplified(node.args[0])
    while isinstance(source, Each):
        changes.append(source)
        source = simplified(source.pool)
    return Tally(node.operator, changes, source)


def like_dice(node: Node) -> tuple[Node, Node] | None:
    """The node as a sum of like parts: how many there are, and one of them."""
    found = tally(node)
    if found is None or not isinstance(found.source, Repeat):
        return None
    return found.source.count, simplified(found.of(found.source.body))


def roll_count(node: Node) -> int | None:
    """How many equally likely rolls it has, if it throws a fixed set of a few fair dice."""

    @cache
    def count(part: Node) -> int:  # 0 if there is no such number
        if part.facts.is_pure:
            return 1
        match part:
            case Uniform(Const(int(low)), Const(int(high))):
                rolls = max(high - low + 1, 0)
            case Repeat(Const(int(times)), body) if 0 <= times <= 30:
                rolls = count(body) ** times
            case Each(_, pool, body) if body.facts.is_pure:
                rolls = count(pool)
            case Op() | Union() | Let():
                rolls = prod(count(child) for _, child in part.children())
            case _:
                return 0
        return rolls if rolls <= MOST_ROLLS else 0

    return (count(node) or None) if node.facts.height <= TALLEST else None
