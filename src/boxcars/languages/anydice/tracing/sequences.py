"""Sequences whose elements, and even whose length, may depend on the roll."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any

from boxcars.engine.exact.pools import symbolic
from boxcars.engine.exact.pools.graph import Graph
from boxcars.engine.exact.pools.terms import Expr, Source, Term, Untraceable, reachable
from boxcars.languages.anydice import numbers
from boxcars.languages.anydice.tracing.terms import bounds, operate

Entry = tuple[Expr, Expr]
"""An element, and how many times in a row it stands there: often 0 or 1, by some condition."""

_MOST_ENTRIES = 5000
_MOST_SORTED_BY_SWAPS = 12
_MOST_FACES_COMPARED = 30


class Series:
    """A sequence given by its entries."""

    def __init__(self, graph: Graph, entries: Iterable[Entry] = ()) -> None:
        self.graph = graph
        self._entries = [entry for entry in entries if entry[1] != 0]
        _check_length(len(self._entries))

    def entries(self) -> list[Entry]:
        return self._entries

    def tally(self) -> list[Entry]:
        """The same entries in any order, in the form that is cheapest to count."""
        return self.entries()

    def size(self) -> Expr:
        return self.graph.add(*[copies for _, copies in self.tally()])

    def total(self) -> Expr:
        return self.graph.add(*[self.graph.multiply(*entry) for entry in self.tally()])

    def count(self, sign: str, number: Expr) -> Expr:
        """How many elements x have `x sign number`."""
        graph = self.graph
        passing = [graph.multiply(n, _test(graph, sign, x, number)) for x, n in self.tally()]
        return graph.add(*passing)

    def element(self, position: Expr) -> Expr:
        graph, before, found = self.graph, 0, []
        last = bounds(position)[1]
        for value, copies in self.entries():
            if bounds(before)[0] >= last:
                break
            after = graph.add(before, copies)
            reached, passed = (operate(graph, ">", position, end) for end in (before, after))
            if is_here := graph.both(reached, graph.negation(passed)):
                found.append(graph.select(is_here, value, 0))
            before = after
        return graph.add(*found)

    def reversed(self) -> Series:
        return Series(self.graph, self.entries()[::-1])

    def sorted(self, descending: bool) -> Series:
        return Sorted(self, descending)


class Stretch(Series):
    """`{low..high}`."""

    def __init__(self, graph: Graph, low: Expr, high: Expr) -> None:
        self.low, self.high = low, high
        first, last = bounds(low)[0], bounds(high)[1]
        _check_length(last - first)
        inside = (
            (x, graph.both(operate(graph, ">=", x, low), operate(graph, "<=", x, high)))
            for x in range(first, last + 1)
        )
        super().__init__(graph, inside)


class Sorted(Series):
    """A sequence in order. It is counted as it was, and sorted only if its positions are read."""

    def __init__(self, unsorted: Series, descending: bool) -> None:
        super().__init__(unsorted.graph)
        self.unsorted, self.descending = unsorted, descending

    def entries(self) -> list[Entry]:
        if not self._entries:
            self._entries = self._rising()[:: -1 if self.descending else 1]
        return self._entries

    def tally(self) -> list[Entry]:
        return self.unsorted.tally()

    def sorted(self, descending: bool) -> Series:
        return Sorted(self.unsorted, descending)

    def _rising(self) -> list[Entry]:
        """A few numbers are each slipped into a roll, which is in order already."""
        parts = self.unsorted.parts if isinstance(self.unsorted, Joined) else [self.unsorted]
        rolls = [part for part in parts if isinstance(part, Roll)]
        others = list(parts)
        rising = others.pop(parts.index(rolls[0])).sorted(False).entries() if rolls else []
        loose = [entry for part in others for entry in part.tally()]
        if len(loose) > _MOST_SORTED_BY_SWAPS or any(copies != 1 for _, copies in loose):
            tally = symbolic.Pool(self.graph, self.tally()).tally()
            return Series(self.graph, tally).entries()
        values = [value for value, _ in rising]
        for value, _ in loose:
            values = _inserted(self.graph, values, value)
        return [(value, 1) for value in values]


class Roll(Series):
    """The sorted dice of some pools. Counts are read by face, and positions by rank."""

    def __init__(self, graph: Graph, sources: Sequence[Source], descending: bool) -> None:
        super().__init__(graph)
        self.sources, self.descending = sources, descending
        self._size = sum(source.count for source in sources)

    def entries(self) -> list[Entry]:
        _check_length(self._size)
        return [(self._at(position), 1) for position in range(1, self._size + 1)]

    def tally(self) -> list[Entry]:
        if self._size == 1:
            return self.entries()
        return [(x, self.graph.count(each, x)) for each in self.sources for x in each.die.weights]

    def size(self) -> Expr:
        return self._size

    def element(self, position: Expr) -> Expr:
        if type(position) is Term:
            found = self.between(position, position)
            return super().element(position) if found is None else found
        return self._at(position) if 1 <= position <= self._size else 0

    def between(self, first: Expr, last: Expr) -> Expr | None:
        """The sum at these positions, if counts decide them: when each 1 cancels the best die, say.

        It goes face by face from the end where those counts are, as a scan then will.
        """
        graph, leaves = self.graph, [x for x in reachable([first, last]) if x.is_leaf]
        if any(leaf.kind != "count" for leaf in leaves):
            return None
        faces = sorted({face for source in self.sources for face in source.die.weights})
        from_top = any(leaf.data[1] >= faces[-1] for leaf in leaves)
        if from_top != self.descending:
            first, last = (graph.subtract(self._size + 1, end) for end in (last, first))
        before = graph.extreme("max", graph.subtract(first, 1), 0)

        def wanted_among(dice: Expr) -> Expr:
            return graph.extreme("max", graph.subtract(graph.extreme("min", dice, last), before), 0)

        faces = faces[::-1] if from_top else faces
        placed, parts = 0, [(faces[-1], wanted_among(self._size))]
        for face, beyond in pairwise(faces):
            placed = graph.add(placed, self.showing(face))
            parts.append((face - beyond, wanted_among(placed)))
        return graph.linear(0, parts)

    def showing(self, face: int) -> Expr:
        return self.graph.add(*[self.graph.count(source, face) for source in self.sources])

    def reversed(self) -> Series:
        return Roll(self.graph, self.sources, not self.descending)

    def sorted(self, descending: bool) -> Series:
        return Roll(self.graph, self.sources, descending)

    def _at(self, position: int) -> Expr:
        place = position if self.descending else self._size + 1 - position
        return self.graph.rank(self.sources, place)


class Joined(Series):
    """Sequences one after another. Rolls among them can still be counted by face."""

    def __init__(self, graph: Graph, parts: Sequence[Series]) -> None:
        super().__init__(graph)
        self.parts: list[Series] = []
        for part in parts:
            self.parts += part.parts if isinstance(part, Joined) else [part]
        _check_length(len(self.parts))

    def entries(self) -> list[Entry]:
        entries: list[Entry] = []
        for part in self.parts:
            entries += part.entries()
            _check_length(len(entries))
        return entries

    def tally(self) -> list[Entry]:
        return [entry for part in self.parts for entry in part.tally()]

    def sorted(self, descending: bool) -> Series:
        rolls = [part for part in self.parts if isinstance(part, Roll)]
        sources = [source for roll in rolls for source in roll.sources]
        if len(rolls) == len(self.parts) > 0 and len(set(sources)) == len(sources):
            return Roll(self.graph, sources, descending)
        return super().sorted(descending)


def is_sequence(value: Any) -> bool:
    return isinstance(value, tuple | Series)


def series(graph: Graph, value: Any) -> Series:
    """A number or a sequence of any kind as a `Series`."""
    if isinstance(value, Series):
        return value
    return Series(graph, [(x, 1) for x in (value if isinstance(value, tuple) else [value])])


def repeated(sequence: Series, times: Expr) -> Series:
    """`{sequence:times}`."""
    graph, entries = sequence.graph, sequence.entries()
    if len(entries) == 1:
        [(value, copies)] = entries
        return Series(graph, [(value, graph.multiply(copies, graph.extreme("max", times, 0)))])
    most = bounds(times)[1]
    _check_length(most * max(len(entries), 1))
    rounds = [operate(graph, ">", times, done) for done in range(most)]
    return Series(graph, [(x, graph.multiply(n, again)) for again in rounds for x, n in entries])


def one_of(graph: Graph, options: Sequence[tuple[Expr, Series]]) -> Series:
    """The sequence whose condition holds: what they all start with, and then each one's rest."""
    lists = [sequence.entries() for _, sequence in options]
    differing = (i for i, column in enumerate(zip(*lists, strict=False)) if len(set(column)) > 1)
    shared = next(differing, min(map(len, lists)))
    entries = lists[0][:shared]
    for (when, _), own in zip(options, lists, strict=True):
        entries += [(x, graph.multiply(when, copies)) for x, copies in own[shared:]]
    return Series(graph, entries)


def dictionary_order(sign: str, a: Series, b: Series) -> Expr:
    graph = a.graph
    verdict, decided = operate(graph, sign, a.size(), b.size()), 0
    for x, y, is_there in _to_compare(a, b):
        differs = graph.both(operate(graph, "!=", x, y), is_there)
        decides = graph.both(differs, graph.negation(decided))
        verdict = graph.select(decides, operate(graph, sign, x, y), verdict)
        decided = graph.extreme("max", decided, differs)
    return verdict


def _to_compare(a: Series, b: Series) -> Iterator[tuple[Expr, Expr, Expr]]:
    """Pairs of which the first to differ decides, each with whether both exist."""
    if isinstance(a, Roll) and isinstance(b, Roll) and a.descending and b.descending:
        # The greater has more dice on the highest face where they differ.
        faces = {face for source in (*a.sources, *b.sources) for face in source.die.weights}
        if len(faces) <= _MOST_FACES_COMPARED:
            yield from ((a.showing(x), b.showing(x), 1) for x in sorted(faces, reverse=True))
            return
    shorter = a.graph.extreme("min", a.size(), b.size())
    _check_length(bounds(shorter)[1])
    for position in range(1, bounds(shorter)[1] + 1):
        yield a.element(position), b.element(position), operate(a.graph, "<=", position, shorter)


def _test(graph: Graph, sign: str, value: Expr, number: Expr) -> Expr:
    """`value sign number`. As in `ROLL = 1@ROLL`, a face is compared with a rank by counting,
    since a scan then knows the answer when it comes to that face."""
    if not (type(value) is int and type(number) is Term and number.kind == "rank"):
        return operate(graph, sign, value, number)
    sources, place = number.data
    if sum(source.count for source in sources) == 1:
        return operate(graph, sign, value, number)

    def reaches(least: int) -> Expr:
        counts = [graph.count(s, face) for s in sources for face in s.die.weights if face >= least]
        return graph.compare(">=", graph.add(*counts), place)

    below, equal, above = (numbers.QUICK[sign](0, other) for other in (-1, 0, 1))
    steps = [(equal - below, reaches(value)), (above - equal, reaches(value + 1))]
    return graph.linear(below, steps)


def _inserted(graph: Graph, rising: list[Expr], value: Expr) -> list[Expr]:
    if not rising:
        return [value]
    between = [
        graph.extreme("max", low, graph.extreme("min", high, value))
        for low, high in pairwise(rising)
    ]
    return [
        graph.extreme("min", value, rising[0]),
        *between,
        graph.extreme("max", value, rising[-1]),
    ]


def _check_length(length: int) -> None:
    if length > _MOST_ENTRIES:
        raise Untraceable
