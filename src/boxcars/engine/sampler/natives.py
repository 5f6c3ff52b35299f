"""A user's function on many rows: called once for each different case.

The trees that it returns mostly differ only in their constants, as `hp - d(8)` does from one
`hp` to the next. So they are grouped by shape, and each shape is rolled for all its rows at once.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from typing import Any

import numpy as np
from msgspec import structs

from boxcars.engine.sampler.columns import Ragged, Whole, cases, flat_column
from boxcars.engine.sampler.joining import Part, merged
from boxcars.engine.sampler.keys import Ints
from boxcars.engine.sampler.walk import Names, Steps, Walk
from boxcars.tree.nodes import Const, Native, Node, Origin, Var
from boxcars.tree.values import AGAIN, Value

_MOST_NODES = 60
"""Past this many, the parts of a tree are alike only if they are one object."""


class _Form:
    """A tree as a `template` whose holes are names, and the `fillings` of those."""

    def __init__(self, tree: Node) -> None:
        self.tree = tree
        self.fillings: dict[str, Value] = {}
        self._marks: list[Hashable] = []
        self.template = self._hollowed(self.tree)
        self.shape = tuple(self._marks)

    def _hollowed(self, node: Node) -> Node:
        if isinstance(node, Const) and node.value is not AGAIN:
            return self._hole(node.value)
        if len(self._marks) > _MOST_NODES and node.facts.height > 2:
            self._marks.append(node)
            return node
        if isinstance(node, Native):
            node = Native(_call, (Const(node.function), *node.args))
        self._marks.append((type(node), *map(_mark, structs.astuple(node))))
        return node.with_children(lambda _, child: self._hollowed(child))

    def _hole(self, value: Value) -> Node:
        hole = Var(f"<hole {len(self.fillings)}>")
        self._marks.append(None)
        self.fillings[hole.name] = value
        return hole


def _call(function: Callable[..., Value], *args: Value) -> Value:
    return function(*args)


def _mark(held: Any) -> Hashable:
    """What a field adds to the shape of its node. Children add their own."""
    if isinstance(held, Node | Origin):
        return Node
    return len(held) if isinstance(held, tuple) else held


def _result(function: Callable[..., Value], case: tuple[Value, ...]) -> Value | _Form:
    result = function(*case)
    return _Form(result) if isinstance(result, Node) else result


def native(walk: Walk, node: Native, names: Names, rows: int) -> Steps:
    if walk.is_too_deep:
        return walk.one_by_one(node, names, rows)
    args = []
    for arg in node.args:
        args.append((yield arg, names, rows))
    found, places = cases(args, rows)
    results = [walk.remembered(_result, node.function, case) for case in found]
    if not any(isinstance(result, _Form) for result in results):
        return flat_column(results).take(places)

    alike: dict[Hashable, list[int]] = {}
    for place, result in enumerate(results):
        alike.setdefault(result.shape if isinstance(result, _Form) else None, []).append(place)
    parts: list[Part] = []
    for members, group, within in _split([*alike.values()], places):
        column = yield from _rolled(walk, [results[place] for place in members], within)
        parts.append((group, column))
    return parts[0][1] if len(parts) == 1 else merged(parts, rows)


def _split(teams: list[list[int]], places: Ints) -> Iterator[tuple[list[int], Ints, Ints]]:
    """Each team of places, the rows that have one of them, and which of them each row has."""
    if len(teams) == 1:
        return iter([(teams[0], np.arange(len(places)), places)])
    team_of, within = np.empty((2, sum(map(len, teams))), np.int64)
    for number, team in enumerate(teams):
        team_of[team], within[team] = number, range(len(team))
    rows = Ragged(Whole(np.arange(len(places))), team_of[places], len(teams)).sorted
    groups = np.split(rows.atoms.array, rows.starts[1:])
    return zip(teams, groups, (within[places[group]] for group in groups), strict=True)


def _rolled(walk: Walk, results: list[Any], places: Ints) -> Steps:
    """Results of one shape, or else plain values, for rows that each have one of them."""
    first = results[0]
    if not isinstance(first, _Form):
        return flat_column(results).take(places)
    if len(results) == 1:
        return (yield from walk.call(first.tree, {}, len(places)))
    holes = {
        name: flat_column([form.fillings[name] for form in results]).take(places)
        for name in first.fillings
    }
    return (yield from walk.call(first.template, holes, len(places)))
