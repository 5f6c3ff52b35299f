"""A graph as a program that learns the roll a little at a time.

Each step reveals something of one source. A value is computed at the step that reveals the last
thing it needs, and the state between steps holds only the values that are still to be used.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import cache
from itertools import groupby
from typing import Any, NamedTuple

from boxcars.core import packing
from boxcars.core.budget import Budget
from boxcars.engine.exact.pools.graph import Graph
from boxcars.engine.exact.pools.terms import (
    MANY,
    Expr,
    LeafSum,
    Source,
    Term,
    bounds_of,
    is_leaf,
    leaf_sum,
    parts_of,
    reachable,
    variety_of,
)

Move = tuple[Any, ...]
"""The next cursor, the ways to get there, and then the value of each of the step's inputs."""

_MOST_PACKED_BITS = 1 << 18


class Step:
    """Reveals its `inputs`. The cursor is what the source must remember between its steps."""

    def __init__(
        self,
        source: Source,
        inputs: Sequence[Term],
        moves: Callable[[Any], list[Move]],
        cursors: int,
        branching: float,
    ) -> None:
        self.source, self.inputs, self.moves = source, inputs, cache(moves)
        """`moves` takes None for the source's first cursor."""
        self.cursors, self.branching = cursors, branching
        """At most how many cursors it leads to, and about how many moves a cursor has."""


class Problem:
    """Some values of a graph whose joint odds are wanted."""

    def __init__(self, graph: Graph, outputs: Sequence[Expr]) -> None:
        self.outputs, self.budget = outputs, graph.budget
        self.terms = reachable([*outputs, *graph.calls])
        self.leaves = [term for term in self.terms if term.is_leaf]
        self.ranks = [leaf for leaf in self.leaves if leaf.kind == "rank"]
        self.sources = list(dict.fromkeys(s for leaf in self.leaves for s in leaf.sources))

    def leaf_sums(self) -> list[LeafSum]:
        """Every way in which the leaves are read."""
        sums: list[LeafSum] = []
        for term in self.terms:
            if term.kind == "linear":
                sums.append(leaf_sum(term))
            else:
                sums += [{arg: 1} for arg in term.args if is_leaf(arg)]
        return [read for read in sums if read] + [{x: 1} for x in self.outputs if is_leaf(x)]

    def copied(self, graph: Graph, leaves: Callable[[LeafSum], Expr]) -> Problem:
        """The same values in another graph, with each sum of leaves replaced."""
        return Problem(graph, graph.rewritten(self.terms, self.outputs, leaves))

    def staged(self, graph: Graph, steps: list[Step], leaves: Callable[[LeafSum], Expr]) -> Plan:
        """The plan in which each sum of leaves is worked out from the inputs of these steps."""
        outputs = graph.rewritten(self.terms, self.outputs, leaves)
        return Plan(steps, outputs, [*graph.calls], self.budget)


class Formula(NamedTuple):
    """How to compute one variable. `term` says what it is; `args` are variables or constants."""

    target: Variable
    kind: str
    args: tuple[Any, ...]
    data: Any


class Variable:
    def __init__(self, step: int, variety: int) -> None:
        self.step, self.variety = step, variety
        self.last_use = step
        self.follows_cursors_until = 0
        """Before this step it can be told from the cursors, so it sets no more states apart."""


class Plan:
    def __init__(
        self, steps: list[Step], outputs: Sequence[Expr], calls: Sequence[Term], budget: Budget
    ) -> None:
        self.steps, self.outputs, self.calls, self.budget = steps, outputs, calls, budget
        self.sources = list(dict.fromkeys(step.source for step in steps))
        self.total = math.prod(source.total for source in self.sources)
        self.terms = reachable([*outputs, *calls])

    def packable(self) -> Term | None:
        """An output that is a running total, and can ride along in the weights as a polynomial.

        That takes it out of the state, so that many more states merge.
        """
        totals = [x for x in self.outputs if type(x) is Term and x.kind == "linear"]
        for total in sorted(totals, key=variety_of, reverse=True):
            places = Packing(total, self.total).places
            fits = places * self.total.bit_length() <= _MOST_PACKED_BITS
            if fits and total.variety > 2 and places <= 8 * total.variety:
                return total
        return None


class Packing:
    """A linear term's value as a place in a long integer, with a field of `width` bits for each."""

    def __init__(self, term: Term, total: int) -> None:
        self.term = term
        self.width = packing.field_width(total)
        self.stride = math.gcd(*term.data[1])
        self.least = term.data[0] + sum(self.least_of(k, part) for k, part in parts_of(term))
        self.places = ((term.bounds or (0, 0))[1] - self.least) // self.stride + 1

    @staticmethod
    def least_of(factor: int, part: Term) -> int:
        return min(factor * end for end in bounds_of(part) or ())

    def unpacked(self, packed: int) -> dict[int, int]:
        return packing.unpacked(packed, self.width, self.least, self.stride)


class Schedule:
    """The formulas of each step of a plan, and which variables each step hands on."""

    def __init__(self, plan: Plan, packed: Term | None = None) -> None:
        self.plan, self.steps = plan, plan.steps
        self.packing = Packing(packed, plan.total) if packed else None
        self.formulas: list[list[Formula]] = [[] for _ in plan.steps]
        self.shifts: list[Variable | None] = [None] * len(plan.steps)
        """By how many bits each step moves the packed weights."""
        self._variables: list[Variable] = []
        self._made: dict[tuple[Any, ...], Variable] = {}
        self._of: dict[Term, Variable] = {}
        self.inputs = [
            [self._of.setdefault(x, self._new(place, x.variety)) for x in step.inputs]
            for place, step in enumerate(plan.steps)
        ]
        self._note_what_follows_cursors()
        wanted = [x for x in plan.outputs if x is not packed]
        for term in reachable([*wanted, *plan.calls, *(packed.args if packed else ())]):
            if term not in self._of:
                self._of[term] = self._compute(term)
        if self.packing:
            self._pack(self.packing)
        self.results = list(dict.fromkeys(self._of[x] for x in wanted if type(x) is Term))
        for variable in self.results:
            variable.last_use = len(plan.steps)
        self.live: list[list[Variable]] = [[] for _ in plan.steps]
        for variable in self._variables:
            plan.budget.tick()
            for place in range(variable.step, variable.last_use):
                self.live[place].append(variable)

    @property
    def states_are_outcomes(self) -> bool:
        """Whether a last state is just the outputs, in their order."""
        outputs = [self._of.get(x) if type(x) is Term else None for x in self.plan.outputs]
        return not self.packing and outputs == self.live[-1]

    def open_sources(self, place: int) -> list[Source]:
        """Those that have a cursor in the state after this step."""
        begun = {step.source for step in self.steps[: place + 1]}
        unfinished = {step.source for step in self.steps[place + 1 :]}
        return [source for source in self.plan.sources if source in begun & unfinished]

    def outcome(self, results: dict[Variable, Any], packed: int | None = None) -> tuple[Any, ...]:
        """The outputs, given the last state."""
        total = self.packing and self.packing.term
        return tuple(
            [
                x if type(x) is not Term else packed if x is total else results[self._of[x]]
                for x in self.plan.outputs
            ]
        )

    def most_states(self) -> list[float]:
        """A bound on the states after each step. Values that go together make it loose."""
        cursors: dict[Source, int] = {}
        bounds, paths = [], 1.0
        for place, (step, live) in enumerate(zip(self.steps, self.live, strict=True)):
            self.plan.budget.tick()
            cursors[step.source] = step.cursors
            varieties = [each.variety for each in live if each.follows_cursors_until <= place]
            apart = math.prod([*cursors.values(), *varieties])
            paths = min(paths * step.branching, min(apart, MANY))
            bounds.append(paths)
        return bounds

    def _note_what_follows_cursors(self) -> None:
        next_steps: dict[Source, int] = {}
        for place, step in reversed(list(enumerate(self.steps))):
            for x in step.inputs:
                if x.kind == "placed":
                    self._of[x].follows_cursors_until = next_steps.get(step.source, len(self.steps))
            next_steps[step.source] = place

    def _new(self, step: int, variety: int) -> Variable:
        self._variables.append(Variable(step, variety))
        return self._variables[-1]

    def _formula(self, kind: str, args: Sequence[Any], data: Any, variety: int) -> Variable:
        self.plan.budget.tick()
        key = (kind, tuple(args), data)
        if key not in self._made:
            used = [arg for arg in args if type(arg) is Variable]
            step = max(variable.step for variable in used)
            for variable in used:
                variable.last_use = max(variable.last_use, step)
            combine = sum if kind in ("max", "min") else math.prod
            variety = min(variety, combine([v.variety for v in used]) + len(args) - len(used))
            made = self._made[key] = self._new(step, variety)
            made.follows_cursors_until = min(variable.follows_cursors_until for variable in used)
            self.formulas[step].append(Formula(made, *key))
        return self._made[key]

    def _compute(self, term: Term) -> Variable:
        args = [self._of[arg] if type(arg) is Term else arg for arg in term.args]
        if term.kind not in ("linear", "max", "min"):
            return self._formula(term.kind, args, term.data, term.variety)
        # The order of these does not matter, so take in each part as soon as it is known.
        is_sum = term.kind == "linear"
        factors = term.data[1] if is_sum else [1] * len(args)
        constants = [(1, arg) for arg in args if type(arg) is not Variable]
        *early, last = _by_step([(k, v) for k, v in zip(factors, args, strict=True)])
        low, high = term.bounds or (0, MANY)
        so_far, variety = constants, min(high - low + 1, 4 * term.variety)
        for parts in early:
            so_far = [*so_far, *parts]
            if len(so_far) > 1:
                so_far = [(1, self._combined(term.kind, so_far, 0, variety))]
        constant = term.data[0] if is_sum else 0
        return self._combined(term.kind, [*so_far, *last], constant, term.variety)

    def _combined(
        self, kind: str, parts: Sequence[tuple[int, Any]], constant: int, variety: int
    ) -> Variable:
        factors, args = zip(*parts, strict=True)
        return self._formula(kind, args, (constant, factors) if kind == "linear" else None, variety)

    def _pack(self, packing: Packing) -> None:
        least = {self._of[x]: packing.least_of(k, x) for k, x in parts_of(packing.term)}
        for parts in _by_step([(k, self._of[x]) for k, x in parts_of(packing.term)]):
            offset = sum(least[variable] for _, variable in parts)
            bits = [(k // packing.stride * packing.width, variable) for k, variable in parts]
            shift = self._combined("linear", bits, -offset // packing.stride * packing.width, MANY)
            self.shifts[shift.step] = shift


def _by_step(parts: list[tuple[int, Any]]) -> list[list[tuple[int, Variable]]]:
    known = sorted((part for part in parts if type(part[1]) is Variable), key=_step_of)
    return [list(group) for _, group in groupby(known, key=_step_of)]


def _step_of(part: tuple[int, Variable]) -> int:
    return part[1].step
