"""What each kind of node does to many rows at once."""

from __future__ import annotations

import numpy as np

from boxcars import limits
from boxcars.engine.sampler import branches, loops, natives, throws
from boxcars.engine.sampler.columns import Column, constant, is_count, matrix, simplified
from boxcars.engine.sampler.joining import dice_of, pooled, union
from boxcars.engine.sampler.keys import Ints
from boxcars.engine.sampler.operations import apply
from boxcars.engine.sampler.walk import Method, Names, Steps, Walk
from boxcars.tree import nodes, operators
from boxcars.tree.nodes import Node, Var
from boxcars.tree.values import AGAIN, EMPTY


def _const(walk: Walk, node: nodes.Const, names: Names, rows: int) -> Column:
    return branches.Attempts([], rows) if node.value is AGAIN else constant(node.value, rows)


def _var(walk: Walk, node: Var, names: Names, rows: int) -> Column:
    return names[node.name]


def _let(walk: Walk, node: nodes.Let, names: Names, rows: int) -> Steps:
    value = yield node.value, names, rows
    return (yield node.body, {**names, node.name: value}, rows)


def _op(walk: Walk, node: nodes.Op, names: Names, rows: int) -> Steps:
    operator = node.operator
    is_sum = operator is operators.SUM
    if is_sum and (total := throws.total(node.args[0], rows, walk.rng, walk.budget)):
        return total
    args: list[Column] = []
    for arg in node.args:
        args.append((yield arg, names, rows))
        if operator in operators.ASSOCIATIVE and len(args) == 2:  # a long sum holds two columns
            args = [apply(operator, args, rows, walk.budget)]
    if operator in operators.ASSOCIATIVE and args:
        return args[0]
    return apply(operator, args, rows, walk.budget)


def _uniform(walk: Walk, node: nodes.Uniform, names: Names, rows: int) -> Steps:
    low = simplified((yield node.low, names, rows))
    high = simplified((yield node.high, names, rows))
    return throws.fair(low, high, walk.rng) or walk.finish(node, names, rows, low=low, high=high)


def _table(walk: Walk, node: nodes.Table, names: Names, rows: int) -> Column:
    if not node.odds.size:
        return walk.one_by_one(node, names, rows)
    return walk.remembered(throws.Faces, node.odds).throw(rows, walk.rng)


def _chance(walk: Walk, node: nodes.Chance, names: Names, rows: int) -> Steps:
    return throws.chance((yield node.probability, names, rows), walk.rng)


def _draw(walk: Walk, node: nodes.Draw, names: Names, rows: int) -> Steps:
    pool = yield node.pool, names, rows
    count = simplified((yield node.count, names, rows))
    if not is_count(count) or (node.needs_all and (count.array > pool.ragged().sizes).any()):
        return walk.finish(node, names, rows, pool=pool, count=count)
    return throws.draw(pool.ragged(), count.array, walk.rng, walk.budget)


def _repeat(walk: Walk, node: nodes.Repeat, names: Names, rows: int) -> Steps:
    count = simplified((yield node.count, names, rows))
    if not is_count(count):
        return walk.finish(node, names, rows, count=count)
    limits.check_pool_size(count.high)
    walk.make_room(int(count.array.sum()))
    is_even = count.low == count.high
    owners = _in_layers(count.low, rows) if is_even else np.repeat(np.arange(rows), count.array)
    scope = walk.narrowed(names, node.body, owners)
    return (yield from _joined(node.body, scope, owners, rows, is_even))


def _each(walk: Walk, node: nodes.Each, names: Names, rows: int) -> Steps:
    pool = yield node.pool, names, rows
    bags = pool.ragged()
    outer = {name: column for name, column in names.items() if name != node.name}
    scope = {**walk.narrowed(outer, node.body, bags.owners), node.name: bags.atoms}
    return (yield from _joined(node.body, scope, bags.owners, rows, dice_of(pool) is not None))


def _in_layers(width: int, rows: int) -> Ints:
    """The owners of a matrix's dice."""
    return np.tile(np.arange(rows), width)


def _joined(body: Node, names: Names, owners: Ints, rows: int, in_layers: bool) -> Steps:
    """Run a body once for each entry of `owners`, and give each row the bag of its results."""
    if not len(owners):
        return constant(EMPTY, rows)
    results = yield body, names, len(owners)
    if in_layers and (dice := dice_of(results)) is not None:
        return matrix(dice.reshape(-1, rows))
    return pooled([(owners, results)], rows)


def _union(walk: Walk, node: nodes.Union, names: Names, rows: int) -> Steps:
    parts, cells = [], 0
    for part in node.parts:
        parts.append((yield part, names, rows))
        walk.make_room(cells := cells + parts[-1].cells)
    return union(parts, rows)


METHODS: dict[type, Method] = {
    nodes.Const: _const,
    nodes.Var: _var,
    nodes.Let: _let,
    nodes.Op: _op,
    nodes.Uniform: _uniform,
    nodes.Table: _table,
    nodes.Chance: _chance,
    nodes.Draw: _draw,
    nodes.Repeat: _repeat,
    nodes.Each: _each,
    nodes.Union: _union,
    nodes.If: branches.choose,
    nodes.Call: branches.call,
    nodes.Native: natives.native,
    nodes.Accumulate: loops.accumulate,
    nodes.Retry: loops.retry,
    nodes.Chain: loops.chain,
    nodes.Fail: Walk.one_by_one,
    nodes.Reduce: Walk.one_by_one,
    nodes.Best: branches.best,
    nodes.Rerolls: Walk.one_by_one,
}
