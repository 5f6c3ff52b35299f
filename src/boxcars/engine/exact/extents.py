"""Bounds on what a tree can give, however rarely. They show whether rounding may hide anything."""

from __future__ import annotations

import math
from collections.abc import Mapping
from itertools import product
from typing import NamedTuple

from boxcars.errors import DiceError
from boxcars.tree import nodes
from boxcars.tree import operators as ops
from boxcars.tree.nodes import Node
from boxcars.tree.values import AGAIN, Number

_TALLEST = 200
_MOST_VISITS = 20_000
_DIVISIONS = (ops.DIVIDE, ops.FLOOR_DIVIDE, ops.MODULO, ops.REMAINDER)
_AT_CORNERS = (ops.MULTIPLY, ops.DIVIDE, ops.FLOOR_DIVIDE, ops.POWER, ops.NEGATE)
_RISING = ops.ROUNDINGS | {ops.ADD, ops.MIN, ops.MAX, ops.SIGN, ops.NUMBER}


class Extent(NamedTuple):
    """Of each atom, and of how many there are."""

    low: Number
    high: Number
    is_tight: bool = True
    """Whether both ends can really happen."""
    fewest: int = 1
    most: int = 1


class Surveyor:
    def __init__(self) -> None:
        self.may_fail = False
        """Whether some outcome may meet a fault."""
        self._visits = 0

    def extent(self, node: Node, names: Mapping[str, Extent | None]) -> Extent | None:
        """None where nothing is known."""
        self._visits += 1
        if node.facts.height > _TALLEST or self._visits > _MOST_VISITS:
            self.may_fail = True
            return None
        if isinstance(node, nodes.Let):
            value = self.extent(node.value, names)
            if value and node.name in node.body.facts.reused:
                value = value._replace(is_tight=False)
            return self.extent(node.body, {**names, node.name: value})
        if isinstance(node, nodes.Each):
            return self._each(node, names)
        unknown = dict.fromkeys([node.name]) if node.SEE_NAME else {}  # type: ignore[attr-defined]
        parts = [self.extent(child, {**names, **unknown}) for _, child in node.children()]
        match node:
            case nodes.Const(value) if isinstance(value, Number):
                return Extent(value, value)
            case nodes.Var(name):
                return names.get(name)
            case nodes.Table(odds) if odds.is_numeric and odds.accuracy == "exact":
                return Extent(odds.lowest, odds.highest)
            case nodes.Op(operator):
                return self._operation(operator, parts)
            case nodes.If(_, then, otherwise):
                taken = zip((then, otherwise), parts[1:], strict=True)
                return _either([part for x, part in taken if getattr(x, "value", 0) is not AGAIN])
            case nodes.Retry():
                return _either(parts)
            case nodes.Fail() | nodes.Uniform() | nodes.Repeat() | nodes.Chance():
                return self._dice(node, parts)
            case nodes.Union() if (known := _either(parts)) and all(parts):
                sizes = [(part.fewest, part.most) for part in parts if part]
                return Extent(known.low, known.high, False, *map(sum, zip(*sizes, strict=True)))
        return None

    def _each(self, node: nodes.Each, names: Mapping[str, Extent | None]) -> Extent | None:
        pool = self.extent(node.pool, names)
        face = pool and Extent(pool.low, pool.high, False)
        return _several(
            pool and Extent(pool.fewest, pool.most),
            self.extent(node.body, {**names, node.name: face}),
        )

    def _dice(self, node: Node, parts: list[Extent | None]) -> Extent | None:
        match node, parts:
            case nodes.Uniform(), [Extent() as low, Extent() as high]:
                self.may_fail |= high.low < low.high
                return Extent(low.low, high.high, low.is_tight and high.is_tight)
            case nodes.Repeat(), [Extent() as count, die]:
                self.may_fail |= count.low < 0
                return _several(count, die)
            case nodes.Chance(), [Extent() as chance]:
                self.may_fail |= chance.low < 0 or chance.high > 1
                return Extent(0, 1, chance.is_tight and chance.low < 1 and chance.high > 0)
        self.may_fail |= isinstance(node, nodes.Fail)
        return None

    def _operation(self, operator: ops.Operator, parts: list[Extent | None]) -> Extent | None:
        if operator in _DIVISIONS and not (parts[1] and (parts[1].low > 0 or parts[1].high < 0)):
            self.may_fail = True
            return None
        if operator is ops.POWER and not (parts[0] and parts[0].low > 0):
            self.may_fail |= not (
                parts[1] and parts[1].low == parts[1].high >= 1 and parts[1].low % 1 == 0
            )
            return None
        if operator in ops.TESTS:
            return Extent(0, 1, False)
        known = [part for part in parts if part]
        if not known or len(known) < len(parts):
            return None
        first, is_tight = known[0], all(part.is_tight for part in known)
        if operator is ops.SUM:
            totals = [n * x for n in (first.fewest, first.most) for x in first[:2]]
            return Extent(min(totals), max(totals), is_tight)
        if operator in ops.KEEPS and known[1].low == known[1].high:
            sizes = (ops.kept_places(operator, range(n), int(known[1].low)) for n in first[3:])
            return Extent(*first[:3], *(places.stop - places.start for places in sizes))
        if operator in (ops.MODULO, ops.REMAINDER, ops.ABS):
            reach = max(-known[-1].low, known[-1].high)
            return Extent(-reach, reach, False)
        if operator in _RISING:
            corners = [tuple(part[end] for part in known) for end in (0, 1)]
        elif (operator in _AT_CORNERS or operator.name == "/") and len(known) <= 8:
            corners = list(product(*(part[:2] for part in known)))
        else:
            return None
        try:
            values = [operator(*corner) for corner in corners]
        except DiceError:
            self.may_fail = True
            return None
        return Extent(min(values), max(values), is_tight)


def _several(count: Extent | None, die: Extent | None) -> Extent | None:
    if not (count and die):
        return None
    sizes = math.floor(count.low) * die.fewest, math.ceil(count.high) * die.most
    return Extent(die.low, die.high, count.is_tight and die.is_tight, *sizes)


def _either(parts: list[Extent | None]) -> Extent | None:
    if not parts or not all(parts):
        return None
    lows, highs, _, fewest, most = zip(*filter(None, parts), strict=True)
    return Extent(min(lows), max(highs), False, min(fewest), max(most))
