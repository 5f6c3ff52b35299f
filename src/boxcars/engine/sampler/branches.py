"""Nodes that send their rows different ways. No branch ever sees a row that did not take it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from boxcars.engine.sampler.columns import Column
from boxcars.engine.sampler.joining import Part, merged
from boxcars.engine.sampler.keys import Mask
from boxcars.engine.sampler.operations import by_cases, truth
from boxcars.engine.sampler.walk import FEW, Names, Steps, Walk
from boxcars.tree.nodes import Best, Call, If, Node
from boxcars.tree.values import Value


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
    return (yield from _parted(walk, [(node.then, passes), (node.otherwise, ~passes)], names, rows))


def best(walk: Walk, node: Best, names: Names, rows: int) -> Steps:
    from boxcars.engine.exact import player

    def choice(*values: Value) -> int:
        return player.choice(node, dict(zip(seen, values, strict=True)), walk.budget)

    seen = sorted(node.facts.free)
    taken = by_cases(choice, [names[name] for name in seen], rows, walk.budget).keys()
    ways = [(option, taken == place) for place, option in enumerate(node.options)]
    return (yield from _parted(walk, ways, names, rows))


def _parted(walk: Walk, ways: Sequence[tuple[Node, Mask]], names: Names, rows: int) -> Steps:
    parts: list[Part] = []
    for branch, taken in ways:
        if len(places := np.flatnonzero(taken)):
            column = yield branch, walk.narrowed(names, branch, places), len(places)
            parts += accepted((places, column))
    is_complete = sum(len(places) for places, _ in parts) == rows
    return merged(parts, rows) if is_complete else Attempts(parts, rows)


def call(walk: Walk, node: Call, names: Names, rows: int) -> Steps:
    if rows <= FEW or walk.is_too_deep:
        return walk.one_by_one(node, names, rows)
    scope = {}
    for parameter, arg in zip(node.function.parameters, node.args, strict=True):
        scope[parameter] = yield arg, names, rows
    return (yield from walk.call(node.function.body, scope, rows))
