"""Reveal a pool die by die, in sorted order. Best for bodies that read positions.

The dice beyond the last one that is read are never revealed: their ways are added up at once.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import accumulate
from operator import mul

from boxcars.core.budget import Budget
from boxcars.engine.exact.pools.graph import Graph
from boxcars.engine.exact.pools.schedule import Move, Plan, Problem, Step
from boxcars.engine.exact.pools.terms import Expr, LeafSum, Source, Term

NAME = "scan by rank"

_MOST_STEPS = 500


def plans(problem: Problem) -> Iterator[Plan]:
    if any(len(leaf.data[0]) > 1 for leaf in problem.ranks):
        return
    if not all(source.die.is_whole for source in problem.sources):
        return
    depths = [(_depths(problem, from_top), from_top) for from_top in (True, False)]
    for depth, from_top in sorted(depths, key=lambda option: sum(option[0].values())):
        if sum(depth.values()) <= _MOST_STEPS:
            yield _plan(problem, depth, from_top)


def _depths(problem: Problem, from_top: bool) -> dict[Source, int]:
    """How many dice of each source must be revealed."""
    depths = dict.fromkeys(problem.sources, 0)
    for leaf in problem.leaves:
        if leaf.kind == "count":
            depths[leaf.data[0]] = leaf.data[0].count
        else:
            [source], place = leaf.data
            depths[source] = max(depths[source], _turn(source, place, from_top))
    return depths


def _turn(source: Source, place: int, from_top: bool) -> int:
    return place if from_top else source.count + 1 - place


def _plan(problem: Problem, depths: dict[Source, int], from_top: bool) -> Plan:
    graph, steps = Graph(problem.budget), []
    shown: dict[tuple[Source, int], Term] = {}
    runs = {
        source: _Runs(source, depth, from_top, problem.budget) for source, depth in depths.items()
    }
    for turn in range(1, max(depths.values()) + 1):
        for source, depth in depths.items():
            if turn <= depth:
                bounds, faces = (source.die.lowest, source.die.highest), source.die.size
                face = graph.make("shown", (), (source, turn), bounds, faces, folds=False)
                shown[source, turn] = face
                cursors = faces * (depth - turn + 1) if turn < depth else 1
                branching = faces * depth if turn == 1 else 1 + faces / 2
                steps.append(
                    Step(source, [face], partial(runs[source].moves, turn), cursors, branching)
                )

    def leaves(read: LeafSum) -> Expr:
        parts: list[tuple[int, Expr]] = []
        worths: dict[Source, dict[int, int]] = {}
        for leaf, factor in read.items():
            if leaf.kind == "count":
                worths.setdefault(leaf.data[0], {})[leaf.data[1]] = factor
            else:
                [source], place = leaf.data
                parts.append((factor, shown[source, _turn(source, place, from_top)]))
        for source, worth in worths.items():
            parts += [(1, graph.lookup(worth, shown[source, n + 1])) for n in range(source.count)]
        return graph.linear(0, parts)

    return problem.staged(graph, steps, leaves)


class _Runs:
    """A run of equal dice is chosen whole, and then shown a die at a time.

    The cursor is the run's face, by its place in the order, and how many of its dice are to come.
    """

    def __init__(self, source: Source, depth: int, from_top: bool, budget: Budget) -> None:
        self.source, self.depth, self.budget = source, depth, budget
        self.faces = sorted(source.die.weights, reverse=from_top)
        self.weights = [source.die.weights[face] for face in self.faces]
        self.from_here = [*accumulate(reversed(self.weights), initial=0)][::-1]
        self._fresh: dict[tuple[int, int], list[Move]] = {}

    def moves(self, turn: int, cursor: tuple[int, int] | None) -> list[Move]:
        last, to_come = cursor or (-1, 0)
        if to_come:
            return [((last, to_come - 1), 1, self.faces[last])]
        return [move for at in range(last + 1, len(self.faces)) for move in self._runs(turn, at)]

    def _runs(self, turn: int, at: int) -> list[Move]:
        """The runs of this face that can start at this turn."""
        if (turn, at) not in self._fresh:
            self.budget.tick()
            left, unread = self.source.count - turn + 1, self.depth - turn + 1
            weight, later = self.weights[at], self.from_here[at + 1]
            short = [self.source.ways(weight, left, taken) for taken in range(unread)]
            rests = [self._any_way(later, left - taken) for taken in range(unread)]
            to_the_end = self._any_way(weight + later, left) - sum(map(mul, short, rests))
            lengths = [(taken, short[taken]) for taken in range(1, unread) if rests[taken]]
            self._fresh[turn, at] = [
                ((at, taken - 1), ways, self.faces[at])
                for taken, ways in [*lengths, (unread, to_the_end)]
                if ways
            ]
        return self._fresh[turn, at]

    def _any_way(self, weight: int, count: int) -> int:
        return self.source.ways(weight, count, count)
