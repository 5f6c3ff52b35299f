"""Equal trees that are quicker to work out, with a summary nearer to the dice that it reads."""

from __future__ import annotations

from collections.abc import Callable

from boxcars.tree import operators as ops
from boxcars.tree.nodes import Each, If, Let, Node, Op, Union, Var

Reading = list[Op | Each]
"""What is done to one pool, the last step first."""

_LONGEST_READING = 8


def names_first(node: Node) -> Node:
    """`sum (x := a; b)` is `x := a; sum b`, so that the pool x is forced above its summary.

    Pools that are taken one from the other get names for the same reason.
    """
    reading, pool = _reading_of(node)
    if reading and isinstance(pool, Let):
        if not any(pool.name in _other_names(step) for step in reading):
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
    if reading and isinstance(pool, Union) and len(pool.parts) > 1:
        *outer, first = reading
        parts = tuple(_read([first], part) for part in pool.parts)
        if isinstance(first, Each):
            return _read(outer, pool.replace(parts=parts))
        if first.operator in (ops.SUM, ops.SIZE):
            return _read(outer, Op(ops.ADD, parts, origin=first.origin))
    return names_first(node) if isinstance(pool, Let) else node


def with_results(body: Node, change: Callable[[Node], Node | None]) -> Node:
    """The body, with `change` of each node whose result is the body's own, unless that is None."""
    results = [body]
    for node in results:
        if isinstance(node, Let | If):
            results += [node.body] if isinstance(node, Let) else [node.then, node.otherwise]
    changed: dict[Node, Node] = {}
    for node in reversed(results):
        match node:
            case Let(body=inner) if inner in changed:
                changed[node] = node.replace(body=changed[inner])
            case If(_, yes, no) if yes in changed or no in changed:
                yes, no = changed.get(yes, yes), changed.get(no, no)
                changed[node] = node.replace(then=yes, otherwise=no)
            case _ if not isinstance(node, Let | If) and (other := change(node)):
                changed[node] = other
    return changed.get(body, body)


def _reading_of(node: Node) -> tuple[Reading, Node]:
    reading: Reading = []
    while len(reading) < _LONGEST_READING:
        if not (isinstance(node, Each) or (isinstance(node, Op) and _reads_one_pool(node))):
            break
        reading.append(node)
        node = node.pool if isinstance(node, Each) else node.args[0]
    return reading, node


def _other_names(step: Op | Each) -> frozenset[str]:
    others = [step.body] if isinstance(step, Each) else step.args[1:]
    return frozenset().union(*(other.facts.free for other in others))


def _reads_one_pool(node: Op) -> bool:
    is_less_a_constant = node.operator is ops.MINUS and _is_constant(node.args[1])
    return node.operator.pools == 1 or is_less_a_constant


def _is_constant(node: Node) -> bool:
    return node.facts.is_pure and not node.facts.free


def _read(reading: Reading, pool: Node) -> Node:
    for step in reversed(reading):
        if isinstance(step, Each):
            pool = step.replace(pool=pool)
        else:
            pool = step.replace(args=(pool, *step.args[1:]))
    return pool
