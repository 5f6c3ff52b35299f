"""Nodes that send their rows different ways. No branch ever sees a row that did not take it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from boxcars.engine.sampler.columns import Column, Ragged, Whole, cases, flat_column
from boxcars.engine.sampler.joining import Part, merged
from boxcars.engine.sampler.keys import Ints
from boxcars.engine.sampler.operations import truth
from boxcars.engine.sampler.walk import FEW, Names, Steps, Walk
from boxcars.tree.nodes import Call, If, Native, Node

_DEEPEST_CALL = 1000
"""Deeper calls are left to the roller, which knows when recursion has gone on too long."""


class Attempts(Column):
    """A `Retry` body's result: `parts` for the rows that count, and `AGAIN` in all the others."""

    def __init__(self, parts: Sequence[Part], rows: int) -> None:
        self.parts, self.rows = parts, rows

    @property
    def cells(self) -> int:
        return sum(column.cells for _, column in self.parts)

    def _not_a_value(self, rows: object = None) -> Any:
        raise AssertionError("AGAIN may stand only as a result of a Retry")

    take = keys = values = ragged = _not_a_value


def accepted(part: Part) -> list[Part]:
    """What is left of a part without its rows of `AGAIN`."""
    rows, column = part
    if isinstance(column, Attempts):
        return [(rows[within], kept) for within, kept in column.parts]
    return [part]


def choose(walk: Walk, node: If, names: Names, rows: int) -> Steps:
    passes = truth((yield node.test, names, rows))
    passed = int(np.count_nonzero(passes))
    if passed in (0, rows):
        return (yield node.then if passed else node.otherwise, names, rows)
    parts: list[Part] = []
    for branch, taken in ((node.then, passes), (node.otherwise, ~passes)):
        places = np.flatnonzero(taken)
        column = yield branch, walk.narrowed(names, branch, places), len(places)
        parts += accepted((places, column))
    is_complete = sum(len(places) for places, _ in parts) == rows
    return merged(parts, rows) if is_complete else Attempts(parts, rows)


def call(walk: Walk, node: Call, names: Names, rows: int) -> Steps:
    if rows <= FEW or walk.open_calls >= _DEEPEST_CALL:
        return walk.one_by_one(node, names, rows)
    scope = {}
    for parameter, arg in zip(node.function.parameters, node.args, strict=True):
        scope[parameter] = yield arg, names, rows
    return (yield from _called(walk, node.function.body, scope, rows))


def _called(walk: Walk, body: Node, names: Names, rows: int) -> Steps:
    walk.open_calls += 1
    result = yield body, names, rows
    walk.open_calls -= 1
    return result


def native(walk: Walk, node: Native, names: Names, rows: int) -> Steps:
    """Call the function once for each different row of arguments, and roll the trees it gives."""
    if walk.open_calls >= _DEEPEST_CALL:
        return walk.one_by_one(node, names, rows)
    args = []
    for arg in node.args:
        args.append((yield arg, names, rows))
    found, places = cases(args, rows)
    results = [walk.remembered(node.function, *case) for case in found]
    is_tree = np.array([isinstance(result, Node) for result in results])
    values = flat_column([result for result in results if not isinstance(result, Node)])
    if not is_tree.any():
        return values.take(places)

    settled = np.flatnonzero(~is_tree[places])
    parts: list[Part] = [(settled, values.take((np.cumsum(~is_tree) - 1)[places[settled]]))]
    groups = _groups(places, len(found))
    for place in np.flatnonzero(is_tree):
        tree, group = results[place], groups[place]
        parts.append((group, (yield from _called(walk, tree, {}, len(group)))))
    return merged(parts, rows)


def _groups(places: Ints, count: int) -> list[Ints]:
    """For each place, the rows that have it."""
    rows = Ragged(Whole(np.arange(len(places))), places, count).sorted
    return np.split(rows.atoms.array, rows.starts[1:])
