"""A die as a tree, so that it can be rolled, sampled and explained like any other."""

from __future__ import annotations

from collections import Counter
from typing import Any

from boxcars import limits
from boxcars.engine.exact.extents import Surveyor
from boxcars.languages.anydice import numbers
from boxcars.languages.anydice.values import DEEPEST, Derived, Die, Pool, Shifted, Sum
from boxcars.tree import build
from boxcars.tree import operators as ops
from boxcars.tree.build import FACE, op
from boxcars.tree.nodes import Const, If, Let, Node, Repeat, Table, Uniform, Union, Var

_PLAIN_POOL = 100  # any more like dice are thrown at once, so they count as no more than this
_POOL = Var("<pool>")
_OPERATORS = {
    **ops.COMPARISONS,
    "=": ops.EQUAL,
    "*": ops.MULTIPLY,
    "/": ops.Operator("/", numbers.divide),
    "^": ops.Operator("^", numbers.power),
    "higher": ops.MAX,
    "lower": ops.MIN,
    "negate": ops.NEGATE,
    "absolute": ops.ABS,
}


class Trees:
    """Each use of a die is a new throw, so `X: X > X` doubles them. Too many become a table."""

    def __init__(self) -> None:
        self._known: dict[Die, tuple[Node, int]] = {}
        self._throws = 0

    def total(self, die: int | Die, times: int = 1) -> Node:
        """The node for a total that is to be rolled so many times."""
        if isinstance(die, int):
            return Const(die)
        if die not in self._known:
            outside, self._throws = self._throws, 0
            node = self._made(die)
            if node is None or self._throws > limits.SHOWN_DICE:
                node, self._throws = Table(die.total()), 1
            self._known[die], self._throws = (node, self._throws or 1), outside
        node, throws = self._known[die]
        self._throws += min(times, _PLAIN_POOL) if throws == 1 else times * throws
        return node

    def _dice(self, die: int | Die) -> Node:
        if isinstance(die, Pool):
            return Repeat(Const(die.size), self.total(die.each, die.size))
        return self.total(die)

    def _made(self, die: Die) -> Node | None:
        match die:
            case Pool():
                return op(ops.SUM, self._dice(die))
            case Shifted(base=base, number=number):
                return _added([self.total(base), *[Const(number)] * bool(number)])
            case Sum():
                return _added([self._several(n, part) for part, n in die.times.items()])
            case Derived():
                return self._step(die.recipe)
        return None

    def _several(self, times: int, die: Die) -> Node:
        node = self.total(die, times)
        return node if times == 1 else op(ops.SUM, Repeat(Const(times), node))

    def _step(self, recipe: tuple[Any, ...]) -> Node | None:
        match recipe:
            case "fair", faces:
                return Uniform(Const(faces[0]), Const(faces[-1]))
            case "total", die:
                return self.total(die)
            case "d", count, die:
                ends = Surveyor().extent(times := self.total(count), {})
                if (ends and ends.low >= 0) or count.total().lowest >= 0:
                    most = int(ends.high) if ends else count.total().highest
                    return op(ops.SUM, Repeat(times, self.total(die, most)))
            case "&" | "|" as sign, *sides:
                truths = [op(ops.UNEQUAL, self.total(side), Const(0)) for side in sides]
                return op(ops.MIN if sign == "&" else ops.MAX, *truths)
            case "keep", skip, keep, *parts:
                pools = [self._dice(part) for part in parts]
                size = sum(1 if isinstance(part, int) else part.size for part in parts)
                return _kept(Union(tuple(pools)) if pools[1:] else pools[0], size, skip, keep)
            case "ranks", times, die:
                ranks = [_times(n, _kept(_POOL, die.size, skip, 1)) for skip, n in times.items()]
                return Let(_POOL.name, self._dice(die), _added(ranks))
            case "count", scores, die if len(scores) <= _PLAIN_POOL:
                return build.score(self._dice(die), _worth(scores))
            case "contains", die, face:
                return op(ops.CONTAINS, self._dice(die), Const(face))
            case "explode", Die() as die, depth if depth <= DEEPEST:
                throw = node = self.total(die, depth + 1)
                is_top = op(ops.EQUAL, FACE, Const(die.total().highest))
                for _ in range(depth):
                    node = Let(FACE.name, throw, If(is_top, op(ops.ADD, FACE, node), FACE))
                return node
            case name, *operands if name in _OPERATORS:
                return op(_OPERATORS[name], *[self.total(operand) for operand in operands])
        return None


def _added(terms: list[Node]) -> Node:
    return op(ops.ADD, *terms) if terms[1:] else terms[0] if terms else Const(0)


def _times(factor: int, node: Node) -> Node:
    return node if factor == 1 else op(ops.MULTIPLY, Const(factor), node)


def _worth(scores: Counter[int]) -> Node:
    return _added([_times(n, op(ops.EQUAL, FACE, Const(face))) for face, n in scores.items()])


def _kept(pool: Node, size: int, skip: int, keep: int) -> Node:
    if skip and skip + keep >= size:
        return op(ops.SUM, op(ops.LOWEST, pool, Const(size - skip)))
    rest = op(ops.DROP_HIGHEST, pool, Const(skip)) if skip else pool
    return op(ops.SUM, op(ops.HIGHEST, rest, Const(keep)))
