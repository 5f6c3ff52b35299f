"""An expression graph over pools that are not rolled.

A body is run once with terms in place of what it reads from its pools: how many dice show a face,
and which face is at a rank. The graph then says exactly what must be known about a roll, and
`strategies.joint` finds the odds of that. A constant is a plain value, and every method of `Graph`
folds what it can, so a result is a `Term` only if it depends on the roll.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from operator import attrgetter
from typing import Any

from boxcars.core.budget import Budget
from boxcars.engine.exact.pools.terms import (
    MANY,
    Expr,
    LeafSum,
    Source,
    Term,
    Untraceable,
    bounds_of,
    leaf_sum,
    parts_of,
    variety_of,
)

_index = attrgetter("index")


def _whole(expr: Expr) -> tuple[int, int]:
    if type(expr) is Term and expr.bounds:
        return expr.bounds
    if type(expr) is int:
        return expr, expr
    raise Untraceable


class Graph:
    """Arithmetic takes whole numbers, and raises `Untraceable` on others: use `call` for those."""

    def __init__(self, budget: Budget, most_terms: int = 200_000) -> None:
        self.budget = budget
        self.calls: dict[Term, None] = {}
        """Every call is made whether or not its value is used, since it may fail."""
        self._terms: dict[tuple[Any, ...], Term] = {}
        self._room = most_terms

    # Leaves

    def count(self, source: Source, face: Any) -> Expr:
        """How many of the source's dice show this face."""
        weight = source.die.weights.get(face, 0)
        if weight == source.die.total:
            return source.count
        most = min(source.count, weight) if source.drawn else source.count
        return self.make("count", (), (source, face), (0, most)) if weight and most else 0

    def rank(self, sources: Sequence[Source], place: int) -> Expr:
        """The face at this place, from 1 for the highest, among the sources' whole-number dice."""
        if known := self._terms.get(("rank", (), (tuple(sources), place))):
            return known
        low, high = min(s.die.lowest for s in sources), max(s.die.highest for s in sources)
        variety = sum(source.die.size for source in sources)
        return self.make("rank", (), (tuple(sources), place), (low, high), variety)

    def same_leaf(self, leaf: Term) -> Expr:
        """A leaf of another graph."""
        return self.make(leaf.kind, (), leaf.data, leaf.bounds, leaf.variety)

    # Arithmetic

    def linear(self, constant: int, parts: Iterable[tuple[int, Expr]]) -> Expr:
        """The constant, plus each part times its whole number."""
        factors: LeafSum = {}
        for factor, part in parts:
            if type(part) is int:
                constant += factor * part
            elif type(part) is Term and part.kind == "linear":
                constant += factor * part.data[0]
                for inner, term in zip(part.data[1], part.args, strict=True):
                    factors[term] = factors.get(term, 0) + factor * inner
            else:
                _whole(part)
                factors[part] = factors.get(part, 0) + factor
        if not factors:
            return constant
        terms, scales = tuple(factors), tuple(factors.values())
        if len(terms) > 1:
            self.budget.tick()
            constant += _without_whole_pools(factors)
            terms = tuple(sorted(filter(factors.get, factors), key=_index))
            scales = tuple([factors[term] for term in terms])
        if not any(scales):
            return constant
        if scales == (1,) and not constant:
            return terms[0]
        if known := self._terms.get(("linear", terms, (constant, scales))):
            return known
        low, high = _linear_bounds(terms, scales)
        variety = min(_variety(terms), (high - low) // math.gcd(*scales) + 1)
        bounds = constant + low, constant + high
        return self.make("linear", terms, (constant, scales), bounds, variety)

    def add(self, *parts: Expr) -> Expr:
        return self.linear(0, [(1, part) for part in parts])

    def subtract(self, a: Expr, b: Expr) -> Expr:
        return self.linear(0, [(1, a), (-1, b)])

    def multiply(self, a: Expr, b: Expr) -> Expr:
        if 1 in (a, b) and bounds_of(other := b if a == 1 else a):
            return other
        if type(a) is int or type(b) is int:
            return self.linear(0, [(a, b) if type(a) is int else (b, a)])
        if _whole(a) == _whole(b) == (0, 1):
            return self.extreme("min", a, b)
        corners = [x * y for x in _whole(a) for y in _whole(b)]
        return self.make("product", (a, b), None, (min(corners), max(corners)))

    def floor_divide(self, a: Expr, divisor: int) -> Expr:
        """Rounds down. The divisor is not 0."""
        low, high = sorted(end // divisor for end in _whole(a))
        return self.make("floor", (a,), divisor, (low, high))

    def modulo(self, a: Expr, divisor: int) -> Expr:
        _whole(a)
        if type(a) is int:
            return a % divisor
        return self.make("modulo", (a,), divisor, (min(divisor + 1, 0), max(divisor - 1, 0)))

    def extreme(self, kind: str, *parts: Expr) -> Expr:
        """The "max" or the "min". On 0 and 1 they are "or" and "and"."""
        pick, weak, strong = (max, 0, 1) if kind == "max" else (min, 1, 0)
        flat = [x for p in parts for x in (p.args if _is(p, kind) else [p])]
        bounds = pick(_whole(x)[0] for x in flat), pick(_whole(x)[1] for x in flat)
        surest = next(x for x in flat if _whole(x)[weak] == bounds[weak])
        rivals = [x for x in flat if pick(_whole(x)[strong], bounds[weak]) != bounds[weak]]
        kept = tuple(dict.fromkeys([surest, *rivals]))
        if len(kept) == 1:
            return surest
        return self.make(kind, kept, None, bounds, sum(map(variety_of, kept)))

    def lookup(self, table: dict[int, int], key: Expr) -> Expr:
        """The table's entry, or 0 if it has none."""
        if type(key) is not Term:
            return table.get(key, 0)
        values = {0, *table.values()}
        data = tuple(table.items())
        return self.make("lookup", (key,), data, (min(values), max(values)), len(values))

    # Logic

    def compare(self, sign: str, a: Expr, b: Expr) -> Expr:
        """1 if `a sign b` holds, else 0. The sign is one of < <= > >= == !=."""
        if sign in ("==", "!="):
            differs = self.truth(self.subtract(a, b))
            return differs if sign == "!=" else self.negation(differs)
        larger, smaller = (a, b) if sign[0] == ">" else (b, a)
        return self.positive(self.linear(int("=" in sign), [(1, larger), (-1, smaller)]))

    def positive(self, a: Expr) -> Expr:
        low, high = _whole(a)
        if (low, high) == (0, 1):
            return a
        return self.make("positive", (a,), None, (int(low > 0), int(high > 0)))

    def truth(self, a: Expr) -> Expr:
        """1 if it is not 0, else 0."""
        low, high = _whole(a)
        if low >= 0 or high <= 0:
            return self.positive(a if low >= 0 else self.subtract(0, a))
        return self.make("truth", (a,), None, (0, 1))

    def negation(self, a: Expr) -> Expr:
        return self.subtract(1, self.truth(a))

    def both(self, a: Expr, b: Expr) -> Expr:
        return self.extreme("min", self.truth(a), self.truth(b))

    def select(self, test: Expr, yes: Expr, no: Expr) -> Expr:
        """`yes` if the whole number `test` is not 0, else `no`. They may be any values."""
        test = self.truth(test)
        if type(test) is not Term or yes is no:
            return yes if test else no
        ends = bounds_of(yes), bounds_of(no)
        variety = variety_of(yes) + variety_of(no)
        if ends[0] is None or ends[1] is None:
            return self.make("select", (test, yes, no), None, None, variety)
        # Sums and extremes can be taken in any order, which a scan is glad of.
        gain = self.subtract(yes, no)
        if type(gain) is int:
            return self.linear(0, [(1, no), (gain, test)])
        for sign, kind in ((1, "max"), (-1, "min")) if test.kind == "positive" else ():
            if self.linear(0, [(1, test.args[0]), (-sign, gain)]) in (0, 1):  # > or >=
                return self.extreme(kind, yes, no)
        if _is(yes, "linear") and _is_part_of(no, yes):
            return self.add(no, self.multiply(test, gain))
        bounds = min(ends[0][0], ends[1][0]), max(ends[0][1], ends[1][1])
        return self.make("select", (test, yes, no), None, bounds, variety)

    def call(
        self,
        function: Callable[..., Any],
        args: Sequence[Expr],
        when: Expr = 1,
        bounds: tuple[int, int] | None = None,
    ) -> Expr:
        """Any pure function with a hashable result; 0 where `when` is 0.

        It runs only on rolls that can happen and for which `when` holds, so what it raises is a
        real error. Give `bounds`, which include 0, if its result is sure to be a whole number.
        """
        if type(when) is not Term and not (when and any(type(arg) is Term for arg in args)):
            return function(*args) if when else 0
        term = self.make("call", (when, *args), function, bounds, folds=False)
        self.calls[term] = None
        return term

    def make(
        self,
        kind: str,
        args: tuple[Expr, ...],
        data: Any,
        bounds: tuple[int, int] | None,
        variety: int = MANY,
        folds: bool = True,
    ) -> Expr:
        if folds and bounds and bounds[0] == bounds[1]:
            return bounds[0]
        term = self._terms.get(key := (kind, args, data))
        if term is None:
            self.budget.tick()
            self._room -= 1 + len(args) // 8
            if self._room < 0 or (bounds and max(-bounds[0], bounds[1]).bit_length() > 4096):
                raise Untraceable
            term = self._terms[key] = Term()
            term.kind, term.args, term.data, term.bounds = kind, args, data, bounds
            spread = bounds[1] - bounds[0] + 1 if bounds else MANY
            term.variety = min(variety, spread, _variety(args) if args else MANY)
            term.index = len(self._terms)
        return term

    def rewritten(
        self, terms: Sequence[Term], outputs: Sequence[Expr], leaves: Callable[[LeafSum], Expr]
    ) -> list[Expr]:
        """Copy outputs of another graph, from its terms in order, replacing each sum of leaves."""
        new: dict[Term, Expr] = {}

        def copy(arg: Expr) -> Expr:
            if type(arg) is Term and arg not in new:
                new[arg] = leaves({arg: 1})
            return new[arg] if type(arg) is Term else arg

        for term in terms:
            if term.kind == "linear":
                rest = [(k, new[x]) for k, x in parts_of(term) if not x.is_leaf]
                read = leaf_sum(term)
                new[term] = self.linear(term.data[0], [*rest, (1, leaves(read) if read else 0)])
            elif not term.is_leaf:
                new[term] = self._again(term, [copy(arg) for arg in term.args])
            if type(made := new.get(term)) is Term:
                made.variety = min(made.variety, term.variety)
        return [copy(output) for output in outputs]

    def _again(self, term: Term, args: list[Expr]) -> Expr:
        match term.kind:
            case "max" | "min":
                return self.extreme(term.kind, *args)
            case "lookup":
                return self.lookup(dict(term.data), args[0])
            case "call":
                return self.call(term.data, args[1:], args[0], term.bounds)
            case "floor":
                return self.floor_divide(args[0], term.data)
            case "modulo":
                return self.modulo(args[0], term.data)
            case "product":
                return self.multiply(*args)
            case "select":
                return self.select(*args)
        return self.positive(*args) if term.kind == "positive" else self.truth(*args)


def _is(expr: Expr, kind: str) -> bool:
    return type(expr) is Term and expr.kind == kind


def _is_part_of(part: Expr, whole: Term) -> bool:
    """Whether the linear term is `part` with more added, as a running total is."""
    pieces = parts_of(part) if _is(part, "linear") else [(1, part)]
    return type(part) is Term and set(pieces) <= set(parts_of(whole))


def _variety(args: Iterable[Expr]) -> int:
    variety = 1
    for arg in args:
        if type(arg) is Term and (variety := variety * arg.variety) > MANY:
            return MANY
    return variety


def _counts_by_source(terms: Iterable[Term]) -> dict[Source, list[Term]]:
    counts: dict[Source, list[Term]] = {}
    for term in terms:
        if term.kind in ("count", "taken"):
            counts.setdefault(term.data[0], []).append(term)
    return counts


def _without_whole_pools(factors: LeafSum) -> int:
    """Remove the counts of all the faces of a source where they weigh alike: that is its size."""
    constant = 0
    for source, counts in _counts_by_source(factors).items():
        if len(counts) == len(source.die.weights) and len({factors[c] for c in counts}) == 1:
            constant += source.count * factors[counts[0]]
            factors.update(dict.fromkeys(counts, 0))
    return constant


def _linear_bounds(terms: Sequence[Term], scales: Sequence[int]) -> tuple[int, int]:
    factors = dict(zip(terms, scales, strict=True))
    low = high = 0
    for source, counts in _counts_by_source(terms).items():
        # A die is counted on one face at most.
        worths = [factors.pop(count) for count in counts]
        worths += [0] * (len(counts) < len(source.die.weights))
        low, high = low + source.count * min(worths), high + source.count * max(worths)
    for term, factor in factors.items():
        least, most = _whole(term)
        low += factor * (least if factor > 0 else most)
        high += factor * (most if factor > 0 else least)
    return low, high
