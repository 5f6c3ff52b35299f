"""A scan by face for ranks that are compared with numbers, or die against die as in Risk.

Whether one rank beats another is settled on the face where the first one lands, by how many dice
of each pool are placed so far. So no die has to be remembered until its rival shows.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby

from boxcars.engine.exact.pools import by_face
from boxcars.engine.exact.pools.graph import Graph
from boxcars.engine.exact.pools.schedule import Plan, Problem
from boxcars.engine.exact.pools.terms import Expr, LeafSum, Source, Term, parts_of

NAME = "scan by face, comparing ranks"

Sources = tuple[Source, ...]
Contest = tuple[Sources, Sources, int, int]
"""Two pools, how many places lower in the second pool a rival is, and the margin that wins.

With no second pool, the rival is 0.
"""

_FEW_PAIRS = 3


def plans(problem: Problem) -> Iterator[Plan]:
    tests = (term.args[0] for term in problem.terms if term.kind in ("positive", "truth"))
    if sum(map(bool, map(_signed_ranks, tests))) <= _FEW_PAIRS:
        return
    graph = _WithContests(problem.budget)

    def same(leaves: LeafSum) -> Expr:
        return graph.linear(0, [(factor, graph.same_leaf(leaf)) for leaf, factor in leaves.items()])

    paired = problem.copied(graph, same)
    if sum(leaf.kind == "beats" for leaf in paired.leaves) > len(paired.ranks):
        # On each face it is best for the side that wins ties to go first.
        for sources in (paired.sources, paired.sources[::-1])[: len(paired.sources)]:
            yield _Planner(paired, from_top=True).plan(sources, interleaved=True)


class _WithContests(Graph):
    """A comparison of a rank with a number or another rank is a leaf here."""

    def positive(self, a: Expr) -> Expr:
        if not (ranks := _signed_ranks(a)) or a.bounds[0] > 0 or a.bounds[1] <= 0:
            return super().positive(a)
        if 1 not in ranks:
            return self.subtract(1, self.positive(self.subtract(1, a)))
        first, place = ranks[1].data
        second, rival = ranks[-1].data if -1 in ranks else ((), place)
        contest = first, second, rival - place, 1 - (a.data[0] if a.kind == "linear" else 0)
        return self.make("beats", (), (first + second, contest, place), (0, 1))

    def truth(self, a: Expr) -> Expr:
        if not _signed_ranks(a):
            return super().truth(a)
        return self.add(self.positive(a), self.positive(self.subtract(0, a)))


def _signed_ranks(a: Expr) -> dict[int, Term]:
    """The rank that is added and the one that is taken away, if there is no more to the term."""
    if type(a) is not Term:
        return {}
    parts = list(parts_of(a)) if a.kind == "linear" else [(1, a)]
    ranks = {factor: part for factor, part in parts if part.kind == "rank" and abs(factor) == 1}
    return ranks if len(ranks) == len(parts) else {}


class _Planner(by_face.Planner):
    def sum_of(self, leaves: LeafSum) -> Expr:
        places: dict[tuple[int, Contest], list[int]] = {}
        for leaf, factor in leaves.items():
            if leaf.kind == "beats":
                places.setdefault((factor, leaf.data[1]), []).append(leaf.data[2])
        wins = [
            (factor, on_face)
            for (factor, contest), some in places.items()
            for run in _runs(some)
            for on_face in self._wins(contest, run)
        ]
        others = {leaf: factor for leaf, factor in leaves.items() if leaf.kind != "beats"}
        return self.graph.add(super().sum_of(others), self.graph.linear(0, wins))

    def _wins(self, contest: Contest, run: range) -> Iterator[Expr]:
        """For each face, how many places of the run show it while their rivals are low enough."""
        (first, second, offset, margin), graph = contest, self.graph
        if not second:
            yield self._overlap(run, self.placed_by(first, margin))
            return
        above: Expr = 0
        for face in sorted({face for source in first for face in source.die.weights}, reverse=True):
            placed = self.placed_by(first, face)
            held_off = graph.subtract(self.placed_by(second, face - margin + 1), offset)
            yield self._overlap(run, placed, above, held_off)
            above = placed

    def _overlap(self, run: range, up_to: Expr, *after: Expr) -> Expr:
        start = self.graph.extreme("max", *after, run.start - 1)
        end = self.graph.extreme("min", up_to, run.stop - 1)
        return self.graph.extreme("max", self.graph.subtract(end, start), 0)


def _runs(places: list[int]) -> Iterator[range]:
    for _, numbered in groupby(enumerate(sorted(places)), key=lambda pair: pair[1] - pair[0]):
        run = [place for _, place in numbered]
        yield range(run[0], run[-1] + 1)
