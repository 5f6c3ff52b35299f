"""Into a graph and out again: cases of pools become symbolic values, and results become plain."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from boxcars.core.budget import Budget
from boxcars.core.distribution import Distribution
from boxcars.engine.exact.pools.cases import Case
from boxcars.engine.exact.pools.graph import Graph
from boxcars.engine.exact.pools.strategies import joint
from boxcars.engine.exact.pools.symbolic import Pool
from boxcars.engine.exact.pools.terms import Source, Term, Untraceable
from boxcars.engine.exact.unrolled import Mapped
from boxcars.tree import operators as ops
from boxcars.tree.operators import Operator
from boxcars.tree.values import Pair, Value, bag


class Twin:
    """A pair with a part that depends on the roll."""

    def __init__(self, first: Any, second: Any) -> None:
        self.first, self.second = first, second


SYMBOLIC = (Term, Pool, Twin)


def symbolic(case: Case, graph: Graph) -> Pool:
    sources = [Source(group.count, group.die, group.drawn) for group in case.groups]
    pool = Pool.of_sources(graph, sources)
    for change in case.changes:
        if isinstance(change, Mapped):
            pool = pool.mapped(change.table)
        elif change.operator is ops.MINUS:
            pool = pool.applied(ops.MINUS, [Pool.of_value(graph, *change.args)])
        else:
            pool = pool.applied(change.operator, change.args)
    return pool


def exported(value: Any) -> tuple[list[Term], Callable[..., Value]]:
    """The terms in a symbolic value or a list of them, and what rebuilds it from their values."""
    terms = list(_terms_in(value))
    if type(value) is Twin and terms == [value.first, value.second]:
        return terms, Pair
    return terms, lambda *known: _rebuilt(value, iter(known))


def applied(
    operator: Operator | None, cases: Sequence[Case], rest: Sequence[Value], budget: Budget
) -> Distribution | None:
    """The odds of an operator on these pools, or of the one pool itself. None if untraceable."""
    graph = Graph(budget)
    try:
        first, *others = (symbolic(case, graph) for case in cases)
        terms, rebuild = exported(first.applied(operator, [*others, *rest]) if operator else first)
        return joint(graph, terms).map(lambda known: rebuild(*known))
    except Untraceable:
        return None


def _terms_in(value: Any) -> Iterator[Term]:
    if type(value) is Term:
        yield value
    elif type(value) in (Twin, list):
        for part in value if type(value) is list else (value.first, value.second):
            yield from _terms_in(part)
    elif type(value) is Pool:
        yield from (part for entry in value.entries for part in entry if type(part) is Term)


def _rebuilt(value: Any, known: Iterator[Value]) -> Value:
    if type(value) is list:
        return [_rebuilt(part, known) for part in value]
    if type(value) is Twin:
        return Pair(_rebuilt(value.first, known), _rebuilt(value.second, known))
    if type(value) is Pool:
        atoms: list[Value] = []
        for atom, copies in value.entries:
            atom = next(known) if type(atom) is Term else atom
            atoms += [atom] * (next(known) if type(copies) is Term else copies)
        return bag(atoms)
    return next(known) if type(value) is Term else value
