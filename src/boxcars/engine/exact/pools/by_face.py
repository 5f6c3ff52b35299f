"""Reveal a pool face by face: how many dice show each. Best for bodies that read counts.

Faces that the body never tells apart are revealed together, so a success pool of any die has only
as many steps as it has kinds of result.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from typing import Any

from boxcars.engine.exact.pools.graph import Graph
from boxcars.engine.exact.pools.schedule import Move, Plan, Problem, Step
from boxcars.engine.exact.pools.terms import Expr, LeafSum, Source, Term
from boxcars.tree.values import in_order

NAME = "scan by face"


def plans(problem: Problem) -> Iterator[Plan]:
    smallest_first = sorted(problem.sources, key=lambda source: source.count)
    for interleaved in (True, False)[: len(problem.sources)]:
        for from_top in (True, False):
            yield Planner(problem, from_top).plan(smallest_first, interleaved)


def _classes(problem: Problem) -> dict[Source, list[list[Any]]]:
    """The faces of each source in rising order, grouped where every reading treats them alike."""
    readings: dict[tuple[Source, Any], list[tuple[int, int]]] = {}
    for number, leaves in enumerate(problem.leaf_sums()):
        for leaf, factor in leaves.items():
            readings.setdefault(leaf.data, []).append((number, factor))
    ranked = {source for leaf in problem.leaves if leaf.kind != "count" for source in leaf.sources}
    classes = {}
    for source in problem.sources:
        alike: dict[Any, list[Any]] = {}
        for face in in_order(source.die.weights):
            key = face if source in ranked else tuple(readings.get((source, face), ()))
            alike.setdefault(key, []).append(face)
        classes[source] = list(alike.values())
    return classes


class Planner:
    def __init__(self, problem: Problem, from_top: bool) -> None:
        self.problem, self.classes, self.from_top = problem, _classes(problem), from_top
        self.graph = Graph(problem.budget)
        self.taken: dict[tuple[Source, Any], Term] = {}
        """How many dice are in the class that this face is the first of."""
        self.placed: dict[tuple[Source, Any], Term] = {}
        """And how many are in that class or one revealed before it."""

    def plan(self, sources: list[Source], interleaved: bool) -> Plan:
        """Reveal the sources in this order, either one after another or on each face in turn."""
        steps = [step for source in sources for step in self.steps(source)]
        if interleaved and len(sources) > 1:
            order = {face: n for n, face in enumerate(in_order({face for face, _ in steps}))}
            steps.sort(key=lambda step: order[step[0]], reverse=self.from_top)
        return self.problem.staged(self.graph, [step for _, step in steps], self.sum_of)

    def steps(self, source: Source) -> Iterator[tuple[Any, Step]]:
        classes, count = self.classes[source][:: -1 if self.from_top else 1], source.count
        later = source.die.mass
        for number, faces in enumerate(classes):
            weight = sum(source.die.weights[face] for face in faces)
            later -= weight
            key, most = (source, faces[0]), min(count, weight) if source.drawn else count
            taken = self.graph.make("taken", (), (*key, weight), (0, most), folds=False)
            self.taken[key] = taken
            placed = self.placed[key] = self.graph.make("placed", (), key, (0, count), folds=False)
            moves = partial(_moves, source, weight, later)
            # So many classes so far can hold the dice in C(count + number + 1, count) ways.
            branching = min((count + number + 1) / (number + 1), most + 1) if later else 1
            branching = max(branching, min(count / 4, most + 1)) if later else 1
            yield (
                faces[0],
                Step(source, [taken, placed], moves, count + 1 if later else 1, branching),
            )

    def sum_of(self, leaves: LeafSum) -> Expr:
        parts = [
            (
                factor,
                self._rank(*leaf.data) if leaf.kind == "rank" else self.taken.get(leaf.data, 0),
            )
            for leaf, factor in leaves.items()
        ]
        return self.graph.linear(0, parts)

    def _rank(self, sources: tuple[Source, ...], place: int) -> Expr:
        """The far face, moved one gap nearer for each face by which enough dice are placed."""
        faces = sorted({face for s in sources for face in s.die.weights}, reverse=self.from_top)
        if not self.from_top:
            place = sum(source.count for source in sources) + 1 - place
        gaps = [
            (face - beyond, self.graph.compare(">=", self.placed_by(sources, face), place))
            for face, beyond in pairwise(faces)
        ]
        return self.graph.linear(faces[-1], gaps)

    def placed_by(self, sources: tuple[Source, ...], face: int) -> Expr:
        """How many of their dice show this face or one that is revealed before it."""
        placed = []
        for source in sources:
            own = self.classes[source]
            at = bisect_left(own, [face]) if self.from_top else bisect_right(own, [face]) - 1
            if 0 <= at < len(own):
                placed.append(self.placed[source, own[at][0]])
        return self.graph.add(*placed)


def _moves(source: Source, weight: int, later: int, left: int | None) -> list[Move]:
    """The cursor is how many dice are left."""
    left = source.count if left is None else left
    room = min(later, left) if source.drawn or not later else left
    most = min(left, weight) if source.drawn else left
    moves, ways = [], source.ways(weight, left, left - room)
    for taken in range(left - room, most + 1):
        moves.append((left - taken, ways, taken, source.count - left + taken))
        ways = ways * (weight - taken if source.drawn else weight * (left - taken)) // (taken + 1)
    return moves
