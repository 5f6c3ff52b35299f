"""A sweep by face for sorted pools that are compared die against die, as in Risk.

Whether one rank beats another is settled on the face where the first one lands, by how many dice
of each pool are placed so far. So no die has to be remembered until its rival shows.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby

from boxcars.engine.exact.pools import by_face
from boxcars.engine.exact.pools.graph import Expr, Graph, LeafSum, Source, Term, parts_of
from boxcars.engine.exact.pools.stages import Plan, Problem

NAME = "sweep by face, pairing dice"

Sources = tuple[Source, ...]
Contest = tuple[Sources, Sources, int, int]
"""Two pools, how many places lower in the second pool a rival is, and the margin that wins."""

_FEW_PAIRS = 3


def plans(problem: Problem) -> Iterator[Plan]:
    if len(problem.ranks) <= _FEW_PAIRS:
        return
    graph = _WithContests()

    def same(leaves: LeafSum) -> Expr:
        return graph.linear(0, [(factor, graph.copy_of(leaf)) for leaf, factor in leaves.items()])

    paired = Problem(graph, graph.rewritten(problem.terms, problem.outputs, same))
    if sum(leaf.kind == "beats" for leaf in paired.leaves) > len(paired.ranks):
        # On each face it is best for the side that wins ties to go first.
        for sources in (paired.sources, paired.sources[::-1])[: len(paired.sources)]:
            yield _Planner(paired, from_top=True).plan(sources, interleaved=True)


class _WithContests(Graph):
    """A comparison of two ranks is a leaf here."""

    def copy_of(self, leaf: Term) -> Expr:
        return self.make(leaf.kind, (), leaf.data, leaf.bounds, leaf.variety)

    def positive(self, a: Expr) -> Expr:
        if not _is_difference_of_ranks(a):
            return super().positive(a)
        ranks = dict(parts_of(a))
        (first, place), (second, rival) = ranks[1].data, ranks[-1].data
        contest = first, second, rival - place, 1 - a.data[0]
        return self.make("beats", (), (first + second, contest, place), (0, 1))

    def truth(self, a: Expr) -> Expr:
        if not _is_difference_of_ranks(a):
            return super().truth(a)
        return self.add(self.positive(a), self.positive(self.subtract(0, a)))


def _is_difference_of_ranks(a: Expr) -> bool:
    if type(a) is not Term or a.kind != "linear":
        return False
    return sorted(a.data[1]) == [-1, 1] and all(part.kind == "rank" for part in a.args)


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
        above: Expr = 0
        for face in sorted({face for source in first for face in source.die.weights}, reverse=True):
            placed = self.placed_by(first, face)
            held_off = graph.subtract(self.placed_by(second, face - margin + 1), offset)
            start = graph.extreme("max", above, held_off, run.start - 1)
            end = graph.extreme("min", placed, run.stop - 1)
            yield graph.extreme("max", graph.subtract(end, start), 0)
            above = placed


def _runs(places: list[int]) -> Iterator[range]:
    for _, numbered in groupby(enumerate(sorted(places)), key=lambda pair: pair[1] - pair[0]):
        run = [place for _, place in numbered]
        yield range(run[0], run[-1] + 1)
