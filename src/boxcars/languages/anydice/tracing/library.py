"""Built-in functions on traced numbers and sequences. Those that make dice are left for later."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from boxcars.languages.anydice.tracing.algebra import Algebra, Traced
from boxcars.languages.anydice.tracing.sequences import series


def _absolute(algebra: Algebra, number: Traced) -> Traced:
    return algebra.graph.extreme("max", number, algebra.graph.subtract(0, number))


def _contains(algebra: Algebra, held: Traced, number: Traced) -> Traced:
    return algebra.graph.positive(series(algebra.graph, held).count("=", number))


def _count(algebra: Algebra, wanted: Traced, held: Traced) -> Traced:
    return algebra.sum_over(wanted, partial(series(algebra.graph, held).count, "="))


def _extreme(kind: str, algebra: Algebra, a: Traced, b: Traced) -> Traced:
    return algebra.graph.extreme(kind, a, b)


def _reverse(algebra: Algebra, held: Traced) -> Traced:
    return series(algebra.graph, held).reversed()


def _sort(algebra: Algebra, held: Traced) -> Traced:
    return series(algebra.graph, held).sorted(algebra.machine.highest_first)


BUILTINS: dict[str, Callable[..., Traced]] = {
    "absolute ?": _absolute,
    "? contains ?": _contains,
    "count ? in ?": _count,
    "highest of ? and ?": partial(_extreme, "max"),
    "lowest of ? and ?": partial(_extreme, "min"),
    "maximum of ?": Algebra.summed,
    "reverse ?": _reverse,
    "sort ?": _sort,
}
