"""Equal trees that are quicker to work out, with a summary nearer to the dice that it reads."""

from __future__ import annotations

from boxcars.tree import operators as ops
from boxcars.tree.nodes import If, Let, Node, Op, Union, Var

_LONGEST_READING = 8


def names_first(node: Node) -> Node:
    """`sum (x := a; b)` is `x := a; sum b`, so that the pool x is forced above its summary.

    Pools that are taken one from the other get names for the same reason.
    """
    reading, pool = _reading_of(node)
    if reading and isinstance(pool, Let):
        if not any(pool.name in arg.facts.free for op in reading for arg in op.args[1:]):
            return pool.replace(body=_read(reading, pool.body))
    elif reading and isinstance(pool, Op) and pool.operator is ops.MINUS:
        for place, arg in enumerate(pool.args):
            if not isinstance(arg, Var):
                name = Var(f"<pool {id(arg)} {place}>")
                args = (name, pool.args[1]) if place == 0 else (pool.args[0], name)
                return Let(name.name, arg, _read(reading, pool.replace(args=args)))
    return node


def subtracted_names(node: Node) -> frozenset[str]:
    """The pools in a summary of `a -- b`, which must be read together."""
    reading, pool = _reading_of(node)
    if reading and isinstance(pool, Op) and pool.operator is ops.MINUS:
        return frozenset(arg.name for arg in pool.args if isinstance(arg, Var))
    return frozenset()


def part_by_part(node: Node) -> Node:
    """`sum {a, b}` is `sum a + sum b`, and a summary of a choice is a choice of summaries."""
    reading, pool = _reading_of(node)
    if reading and isinstance(pool, If):
        yes, no = _read(reading, pool.then), _read(reading, pool.otherwise)
        return pool.replace(then=yes, otherwise=no)
    if reading and isinstance(pool, Union) and reading[-1].operator in (ops.SUM, ops.SIZE):
        *outer, total = reading
        parts = tuple(_read([total], part) for part in pool.parts)
        return _read(outer, Op(ops.ADD, parts, origin=total.origin)) if len(parts) > 1 else node
    return names_first(node) if isinstance(pool, Let) else node


def _reading_of(node: Node) -> tuple[list[Op], Node]:
    """The operators that a node applies to one pool, the last first, and that pool."""
    reading: list[Op] = []
    while isinstance(node, Op) and _reads_one_pool(node) and len(reading) < _LONGEST_READING:
        reading.append(node)
        node = node.args[0]
    return reading, node


def _reads_one_pool(node: Op) -> bool:
    is_less_a_constant = node.operator is ops.MINUS and _is_constant(node.args[1])
    return node.operator.pools == 1 or is_less_a_constant


def _is_constant(node: Node) -> bool:
    return node.facts.is_pure and not node.facts.free


def _read(reading: list[Op], pool: Node) -> Node:
    for op in reversed(reading):
        pool = op.replace(args=(pool, *op.args[1:]))
    return pool
