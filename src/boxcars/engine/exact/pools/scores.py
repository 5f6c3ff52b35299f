"""Loops that only add up a score for each die, which need not follow the dice in order.

A loop that counts the dice of 7 or more reads every rank, but treats them all alike.
That is a sum of counts, for which there are far quicker ways.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence

from boxcars.core.budget import Budget
from boxcars.engine.exact.pools.graph import Graph
from boxcars.engine.exact.pools.terms import Expr, LeafSum, Source, Term, parts_of, reachable

_FEW_DICE = 3


def by_counts(graph: Graph, outputs: Sequence[Expr]) -> tuple[Graph, Sequence[Expr]]:
    """The same values, with such sums replaced."""
    terms = reachable([*outputs, *graph.calls])
    ranks = Counter(term.data[0] for term in terms if term.kind == "rank")
    if not any(len(some) == 1 and some[0].count == n > _FEW_DICE for some, n in ranks.items()):
        return graph, outputs
    scoring = _Scoring(graph.budget)
    return scoring, scoring.rewritten(terms, outputs, scoring.copy_of)


class _Scoring(Graph):
    def __init__(self, budget: Budget) -> None:
        super().__init__(budget)
        self._sole_leaves: dict[Term, Term | None] = {}
        self._shapes = Graph(budget)
        """Scores with the same leaf in place of each rank, so that like ones are one term."""
        self._tables: dict[Expr, tuple[int, ...]] = {}

    def copy_of(self, leaves: LeafSum) -> Expr:
        parts = [(k, self.same_leaf(leaf)) for leaf, k in leaves.items()]
        return super().linear(0, parts)

    def linear(self, constant: int, parts: Iterable[tuple[int, Expr]]) -> Expr:
        total = super().linear(constant, parts)
        if type(total) is not Term or total.kind != "linear" or len(total.args) <= _FEW_DICE:
            return total
        scores: dict[Source, dict[Term, list[tuple[int, Term]]]] = {}
        for factor, part in parts_of(total):
            leaf = self._sole_leaf(part)
            if leaf and leaf.kind == "rank" and len(leaf.data[0]) == 1:
                scores.setdefault(leaf.data[0][0], {}).setdefault(leaf, []).append((factor, part))
        changes = [(1, total)]
        for source, by_rank in scores.items():
            if len(by_rank) == source.count > _FEW_DICE:
                changes += self._as_counts(source, list(by_rank.values()))
        return super().linear(0, changes)

    def _sole_leaf(self, term: Term) -> Term | None:
        """The one leaf that the term depends on, if there is just one and nothing can fail."""
        if term not in self._sole_leaves:
            below = {self._sole_leaf(arg) for arg in term.args if type(arg) is Term}
            is_sole = len(below) == 1 and term.kind != "call"
            self._sole_leaves[term] = term if term.is_leaf else below.pop() if is_sole else None
        return self._sole_leaves[term]

    def _as_counts(
        self, source: Source, scores: list[list[tuple[int, Term]]]
    ) -> list[tuple[int, Expr]]:
        """What to add to put counts in place of the scores, or nothing if those are not alike."""
        tables = []
        for parts in scores:
            tables.append(self._table(source, Graph.linear(self, 0, parts)))
            if len({a - b for a, b in zip(tables[0], tables[-1], strict=True)}) > 1:
                return []
        return [
            *((-factor, part) for parts in scores for factor, part in parts),
            *zip(tables[0], (self.count(source, face) for face in source.die.weights), strict=True),
            (1, sum(table[0] - tables[0][0] for table in tables)),
        ]

    def _table(self, source: Source, score: Expr) -> tuple[int, ...]:
        """The score of each face."""
        shape = _with_leaf(self._shapes, score, self._shapes.rank([source], 1))
        if shape not in self._tables:
            self._tables[shape] = tuple(
                _with_leaf(Graph(self.budget), shape, x) for x in source.die.weights
            )
        return self._tables[shape]


def _with_leaf(graph: Graph, score: Expr, value: Expr) -> Expr:
    def in_place(leaves: LeafSum) -> Expr:
        return graph.multiply(sum(leaves.values()), value)

    return graph.rewritten(reachable([score]), [score], in_place)[0]
