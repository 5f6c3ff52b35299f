"""Pools that are not rolled, and the values that depend on how they fall."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from operator import attrgetter
from typing import Any

from boxcars.core.distribution import Distribution

Expr = Any
"""A `Term` or a plain value."""

LeafSum = dict["Term", int]
"""Leaves, each with the whole number that it is multiplied by."""

MANY = 1 << 60


class Untraceable(Exception):
    """The body does something that a graph cannot hold, so its pools must be listed."""


class Source:
    """So many like dice or, if `drawn`, so many cards from a deck whose weights are copies."""

    def __init__(
        self, count: int, die: Distribution, drawn: bool = False, after: Sequence[Source] = ()
    ) -> None:
        self.count, self.die, self.drawn = count, die, drawn
        self.after = after
        """The hands whose cards are no longer in the deck."""

    @property
    def total(self) -> int:
        return math.comb(self.die.total, self.count) if self.drawn else self.die.total**self.count

    def ways(self, weight: int, left: int, taken: int) -> int:
        """The ways for `taken` of the dice that are left to fall among faces of this weight."""
        return math.comb(weight, taken) if self.drawn else math.comb(left, taken) * weight**taken


class Term:
    """A value that depends on the roll. Equal terms of a graph are one object."""

    __slots__ = ("args", "bounds", "data", "index", "kind", "variety")

    kind: str
    args: tuple[Expr, ...]
    data: Any
    bounds: tuple[int, int] | None
    """Its least and greatest value, if it is known to be a whole number."""
    variety: int
    """At most how many values it takes."""
    index: int

    @property
    def is_leaf(self) -> bool:
        return self.kind in ("count", "rank", "beats")

    @property
    def sources(self) -> tuple[Source, ...]:
        """What a leaf reads."""
        return (self.data[0],) if self.kind == "count" else self.data[0]


def is_leaf(expr: Expr) -> bool:
    return type(expr) is Term and expr.is_leaf


def bounds_of(expr: Expr) -> tuple[int, int] | None:
    if type(expr) is Term:
        return expr.bounds
    return (expr, expr) if type(expr) is int else None


def variety_of(expr: Expr) -> int:
    return expr.variety if type(expr) is Term else 1


def parts_of(linear: Term) -> Iterable[tuple[int, Term]]:
    return zip(linear.data[1], linear.args, strict=True)


def leaf_sum(linear: Term) -> LeafSum:
    return {term: factor for factor, term in parts_of(linear) if term.is_leaf}


def reachable(roots: Iterable[Expr]) -> list[Term]:
    """The terms that the roots need, each after its arguments."""
    found: set[Term] = set()
    waiting = list(roots)
    while waiting:
        if type(term := waiting.pop()) is Term and term not in found:
            found.add(term)
            waiting += term.args
    return sorted(found, key=attrgetter("index"))
