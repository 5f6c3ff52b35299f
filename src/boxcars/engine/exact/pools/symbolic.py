"""Bags whose contents are terms of a graph, and what the pool operators do to them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import Any

from boxcars.engine.exact.pools.graph import Graph
from boxcars.engine.exact.pools.terms import Expr, Source, Term, Untraceable, bounds_of
from boxcars.tree import operators as ops
from boxcars.tree.operators import Operator
from boxcars.tree.values import Pair, Text, Value, are_ranked, elements, in_order

Entry = tuple[Expr, Expr]
"""An atom, and how many copies of it there are."""

_MOST_VALUES = 500


class Pool:
    """If it is some `places` of the sorted dice of `sources`, its ranks can be read directly."""

    def __init__(
        self,
        graph: Graph,
        entries: Sequence[Entry],
        sources: Sequence[Source] = (),
        places: range = range(0),
    ) -> None:
        self.graph, self.sources, self.places = graph, sources, places
        self.entries = [entry for entry in entries if entry[1] != 0]

    @classmethod
    def of_value(cls, graph: Graph, value: Value) -> Pool:
        return cls(graph, list(Counter(elements(value)).items()))

    @classmethod
    def of_sources(cls, graph: Graph, sources: Sequence[Source]) -> Pool:
        if any(source.die.kinds & {Pair, Text} for source in sources):
            raise Untraceable
        entries = [
            (atom, graph.multiply(copies, graph.count(source, face)))
            for source in sources
            for face in source.die.weights
            for atom, copies in Counter(elements(face)).items()
        ]
        if not all(source.die.is_whole for source in sources):
            return cls(graph, entries)
        size = sum(source.count for source in sources)
        whole = cls(graph, entries, sources, range(1, size + 1))
        return whole.window(whole.places) if size == 1 else whole

    @property
    def is_whole(self) -> bool:
        """Whether it is every die of its sources, as they fell."""
        return bool(self.sources) and len(self.places) == sum(s.count for s in self.sources)

    def window(self, places: range) -> Pool:
        entries = [(self.graph.rank(self.sources, place), 1) for place in places]
        return Pool(self.graph, entries, self.sources, places)

    def size(self) -> Expr:
        return self.graph.add(*(copies for _, copies in self.entries))

    def total(self) -> Expr:
        times = self.graph.multiply
        parts = [(x, n) if type(x) is int else (1, times(x, n)) for x, n in self.entries]
        return self.graph.linear(0, parts)

    def times(self, factor: Expr) -> Pool:
        entries = [(atom, self.graph.multiply(copies, factor)) for atom, copies in self.entries]
        return Pool(self.graph, entries)

    def tally(self) -> list[Entry]:
        """The same bag as plain atoms, each once, in rising order."""
        graph = self.graph
        copies_of: dict[Value, list[Expr]] = {}
        for atom, copies in self.entries:
            for value in _possible_values(atom):
                here = graph.compare("==", atom, value) if type(atom) is Term else 1
                copies_of.setdefault(value, []).append(graph.multiply(copies, here))
        return [(value, graph.add(*copies_of[value])) for value in in_order(copies_of)]

    def mapped(self, table: dict[Value, Value]) -> Pool:
        graph, bags = self.graph, {atom: elements(value) for atom, value in table.items()}
        if all(type(atom) is int and type(value) is int for atom, value in table.items()):
            return Pool(graph, [(graph.lookup(table, x), copies) for x, copies in self.entries])
        return Pool(graph, [(x, n) for atom, n in self.tally() for x in bags.get(atom, ())])

    def applied(self, operator: Operator, args: Sequence[Any]) -> Any:
        """A pool or a term. The further arguments are pools where the operator takes pools."""
        graph = self.graph
        if operator is ops.SUM:
            return self.total()
        if operator is ops.SIZE or operator is ops.ANY:
            return self.size() if operator is ops.SIZE else graph.positive(self.size())
        if operator is ops.FILLED and (bounds_of(self.size()) or (0, 0))[0] > 0:
            return self
        if operator is ops.WINS:
            return self._wins(*args)
        if operator in ops.KEEPS:
            return self._kept(operator, *args)
        if operator is ops.MEDIAN and self.places:
            return graph.rank(self.sources, self.places[(len(self.places) - 1) // 2])
        if operator is ops.CONTAINS:
            equal = (graph.both(n, graph.compare("==", x, args[0])) for x, n in self.entries)
            return graph.extreme("max", 0, *equal)
        return self._of_tally(operator, self.tally(), args)

    def _of_tally(self, operator: Operator, tally: list[Entry], args: Sequence[Any]) -> Any:
        graph = self.graph
        if operator is ops.DISTINCT:
            return Pool(graph, [(atom, graph.positive(copies)) for atom, copies in tally])
        if operator is ops.LARGEST_SET:
            return graph.extreme("max", 0, *(copies for _, copies in tally))
        if operator is ops.SETS and (bounds_of(args[0]) or (0, 0))[0] > 0:
            return graph.add(*(graph.compare(">=", copies, args[0]) for _, copies in tally))
        if operator is ops.LARGEST_SET_FACE and self.places:
            # The count comes first and the face breaks ties, so both go into one number.
            faces = dict(enumerate(atom for atom, _ in tally))
            marks = [graph.linear(i, [(len(faces), n)]) for i, (_, n) in enumerate(tally)]
            return graph.lookup(faces, graph.modulo(graph.extreme("max", *marks), len(faces)))
        if operator is ops.LONGEST_RUN:
            return _longest_run(graph, tally)
        if operator is ops.MAXIMAL or operator is ops.MINIMAL:
            return _first_shown(graph, tally[:: -1 if operator is ops.MAXIMAL else 1])
        if operator is ops.MINUS:
            removed = dict(args[0].tally())
            rest = [(x, graph.subtract(copies, removed.get(x, 0))) for x, copies in tally]
            return Pool(graph, [(x, graph.extreme("max", copies, 0)) for x, copies in rest])
        if isinstance(operator, ops.Fold):
            tallies, state = [dict(tally), *(dict(pool.tally()) for pool in args)], operator.start
            for face in operator.faces:
                state = graph.call(operator.step, [state, face, *(t.get(face, 0) for t in tallies)])
            return state
        raise Untraceable

    def _wins(self, other: Pool) -> Expr:
        graph = self.graph
        if self.places and other.places:
            ranks = ([graph.rank(p.sources, place) for place in p.places] for p in (self, other))
            return graph.add(*(graph.compare(">", *pair) for pair in zip(*ranks, strict=False)))
        ours, theirs = dict(self.tally()), dict(other.tally())
        if not are_ranked([*ours, *theirs]):
            raise Untraceable
        wins, lead = [], 0  # how many more of our dice than of theirs lie above this face
        for face in reversed(in_order({*ours, *theirs})):
            wins.append(graph.extreme("min", graph.extreme("max", lead, 0), theirs.get(face, 0)))
            lead = graph.add(lead, graph.subtract(ours.get(face, 0), theirs.get(face, 0)))
        return graph.add(*wins)

    def _kept(self, operator: Operator, count: Expr) -> Pool:
        graph, from_top = self.graph, operator in (ops.HIGHEST, ops.DROP_HIGHEST)
        keep = operator in (ops.HIGHEST, ops.LOWEST)
        if (bounds_of(count) or (-1, -1))[0] < 0 or not are_ranked([x for x, _ in self.entries]):
            raise Untraceable
        if self.places and type(count) is int:
            places = ops.kept_places(operator, self.places, count)
            return self if places == self.places else self.window(places)
        if keep and count == 1 and self.entries and all(type(n) is int for _, n in self.entries):
            atoms = (atom for atom, _ in self.entries)
            return Pool(graph, [(graph.extreme("max" if from_top else "min", *atoms), 1)])
        entries, wanted = [], count
        for atom, copies in self.tally()[:: -1 if from_top else 1]:
            spare = graph.extreme("max", graph.subtract(copies, wanted), 0)
            entries.append((atom, graph.extreme("min", copies, wanted) if keep else spare))
            wanted = graph.extreme("max", graph.subtract(wanted, copies), 0)
        return Pool(graph, entries)


def _possible_values(atom: Expr) -> Sequence[Value]:
    if type(atom) is not Term:
        return [atom]
    if atom.kind == "rank":
        return list({face: None for source in atom.data[0] for face in source.die.weights})
    if atom.bounds is None or atom.bounds[1] - atom.bounds[0] > _MOST_VALUES:
        raise Untraceable
    return range(atom.bounds[0], atom.bounds[1] + 1)


def _longest_run(graph: Graph, tally: list[Entry]) -> Expr:
    runs: dict[Value, Expr] = {}
    for atom, copies in tally:
        if type(atom) is not int:
            raise Untraceable
        runs[atom] = graph.select(copies, graph.add(runs.get(atom - 1, 0), 1), 0)
    return graph.extreme("max", 0, *runs.values())


def _first_shown(graph: Graph, tally: list[Entry]) -> Pool:
    entries, is_found = [], 0
    for atom, copies in tally:
        entries.append((atom, graph.multiply(copies, graph.negation(is_found))))
        is_found = graph.extreme("max", is_found, graph.positive(copies))
    return Pool(graph, entries)
