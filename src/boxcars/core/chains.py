"""Markov chains: exact where the states are finitely many, cut where they are endless."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any

from boxcars import limits
from boxcars.core import chain_solver, costs, graphs, rounding, speeds
from boxcars.core.budget import Budget, meets_fixed_limit
from boxcars.core.distribution import Distribution, Weights
from boxcars.core.mixing import mix
from boxcars.errors import DiceError

Step = Callable[[Any], Distribution]

_FIRST_LOOK = 2000  # moves followed before asking whether the chain may be endless
_LOOK_FURTHER = 20_000  # and moves followed after that, in the hope that it is finite after all
_MANY_MOVES = 130_000  # about a second's worth
_TRIAL_PASSES = 50
_WORK_TO_WALK = 0.3
_SPARE_BITS = 48
_PRUNED_BITS = 400


class Chain:
    """`step` is called once for each state, in the order in which the states are found."""

    def __init__(
        self, start: Distribution, step: Step, is_state: Callable[[Any], bool], budget: Budget
    ) -> None:
        self.start, self._step, self._is_state, self.budget = start, step, is_state, budget
        self.rows: dict[Any, Distribution] = {}
        self._goes_on: dict[Any, bool] = {}
        self._found: list[Any] = []
        self._followed = self._moves = 0
        self._escaped = 1.0
        """The chance of getting past the states so far, when that was last tried."""
        self._notice(start)

    def final(self, tail_share: float) -> Distribution:
        if self.is_finite(tail_share):
            return chain_solver.solve(self.start, self.rows, self.budget).final
        parts = self.budget.attempt(
            _WORK_TO_WALK, lambda: [(1, x) for x in self.endings(tail_share)]
        )
        return self._drained(tail_share) if parts is None else mix(parts, 1, self.budget)

    def _drained(self, tail_share: float) -> Distribution:
        """Chances go through the states in the order found, rounded down: still lower bounds.

        Where that order is forward, each state is left once, and not once for every step.
        """
        unit = 1 << (_SPARE_BITS - math.frexp(tail_share)[1])
        allowed = trifle = int(Fraction(tail_share) * unit)
        mass = {x: w * unit // self.start.total for x, w in self.start.weights.items()}
        error = self.start.error
        while sum(mass.get(state, 0) for state in self._found) > allowed:
            trifle = min(trifle, allowed // (4 * len(self._found)))
            for state in self._found:  # this list grows as rows are made
                if mass.get(state, 0) > trifle:
                    row, arrived = self._row(state), mass.pop(state)
                    self.budget.charge("this chain", seconds=row.size * speeds.ENTRY / 2)
                    error += row.error * (arrived / unit)
                    for target, weight in row.weights.items():
                        mass[target] = mass.get(target, 0) + arrived * weight // row.total
        return Distribution(
            {x: w for x, w in mass.items() if w and not self._goes_on[x]}, unit, error
        )

    def mean_steps(self, tail_share: float) -> Fraction | None:
        """The exact mean number of steps, if the chain is finite and nothing in it is cut."""
        if not self.is_finite(tail_share):
            return None
        solution = chain_solver.solve(self.start, self.rows, self.budget)
        return solution.mean_steps if solution.final.accuracy == "exact" else None

    def endings(self, tail_share: float) -> Iterator[Distribution]:
        """What ends after 0, 1, 2... steps, until no more than `tail_share` is under way.

        A chain that must end within some number of steps is followed to its end.
        """
        must_end = self.must_end(tail_share)
        for reached in self.walk():
            yield (ended := self.ended(reached))
            if not must_end and (reached.mass - ended.mass) / reached.total <= tail_share:
                return

    def must_end(self, tail_share: float) -> bool:
        if not self.is_finite(tail_share):
            return False
        return len(graphs.forward_order(chain_solver.moves_of(self.rows))) == len(self.rows)

    def ended(self, reached: Distribution) -> Distribution:
        return reached.part(lambda outcome: not self._goes_on[outcome])

    def walk(self, exact_steps: float = math.inf) -> Iterator[Distribution]:
        """Where the chain is after 0, 1, 2... steps. What has ended is left out from then on.

        After the exact steps, weights are kept short, as lower bounds.
        """
        reached = self.start
        while reached.size:
            yield reached
            if (exact_steps := exact_steps - 1) < 0:
                reached = rounding.pruned(reached, _PRUNED_BITS)
            live = [(self._row(x), w) for x, w in reached.weights.items() if self._goes_on[x]]
            reached = self._advance(live, reached)

    def is_small(self) -> bool:
        return self._explore(_LOOK_FURTHER)

    def is_finite(self, tail_share: float) -> bool:
        """Follow the states until they run out, or until those beyond hardly matter."""
        enough, started = _FIRST_LOOK, self.budget.work
        while not self._explore(enough):
            if self.has_faded(tail_share):
                try:
                    return self._explore(max(min(2 * enough, _MANY_MOVES), _LOOK_FURTHER))
                except DiceError as error:
                    if not meets_fixed_limit(error):
                        raise
                    return False  # such as numbers that outgrow the limit, far down the tail
            self._foresee(tail_share, self.budget.work - started)
            enough = 4 * enough if enough < _MANY_MOVES / 2 else enough * 4 // 3
        return True

    def _foresee(self, tail_share: float, spent: float) -> None:
        """At least the states in sight must be followed, and as many as the fading calls for."""
        times = len(self._found) / len(self.rows)
        if self._moves > _LOOK_FURTHER and tail_share < self._escaped < 0.999:
            times = max(times, math.log(tail_share) / math.log(self._escaped) / 4)
        what = f"this loop, with about {times * len(self.rows):,.0f} states or more,"
        self.budget.foresee(what, seconds=(times - 1) * spent)

    def _explore(self, moves: int) -> bool:
        while self._followed < len(self._found):
            if self._moves > moves:
                return False
            self._row(self._found[self._followed])
            self._followed += 1
        return True

    def _row(self, state: Any) -> Distribution:
        row = self.rows.get(state)
        if row is None:
            self.budget.tick()
            row = self.rows[state] = self._step(state)
            self._moves += row.size
            self.budget.work += row.size * speeds.ENTRY
            self._notice(row)
        return row

    def _notice(self, row: Distribution) -> None:
        goes_on = self._goes_on
        for outcome in row.weights:
            if outcome not in goes_on:
                goes_on[outcome] = self._is_state(outcome)
                if goes_on[outcome]:
                    self._found.append(outcome)
        message = "this loop has more than {} states"
        limits.check(len(self._found), limits.CHAIN_STATES, message, "check that the loop can stop")

    def has_faded(self, tail_share: float) -> bool:
        """Whether, by a rough trial in floats, hardly anything gets past the states so far."""
        mass = {x: weight / self.start.total for x, weight in self.start.weights.items()}
        for _ in range(_TRIAL_PASSES):
            self.budget.tick()
            for state, row in self.rows.items():
                if arrived := mass.pop(state, 0.0):
                    for target, weight in row.weights.items():
                        mass[target] = mass.get(target, 0.0) + arrived * (weight / row.total)
            escaped = sum(m for x, m in mass.items() if self._goes_on[x] and x not in self.rows)
            circling = sum(m for x, m in mass.items() if x in self.rows)
            if escaped > tail_share or circling <= tail_share:
                break
        self._escaped = escaped
        return escaped <= tail_share and circling < 0.999

    def _advance(self, live: list[tuple[Distribution, int]], before: Distribution) -> Distribution:
        common = math.lcm(*{row.total for row, _ in live})
        moves = sum(row.size for row, _ in live)
        each = costs.step_seconds(before.total.bit_length(), common.bit_length())
        self.budget.charge("one step of this chain", seconds=moves * each)
        weights: Weights = {}
        weight_of = weights.get
        for row, weight in live:
            if row.total != common:
                weight *= common // row.total
            for target, ways in row.weights.items():
                weights[target] = weight_of(target, 0) + weight * ways
        error = before.error + max((row.error for row, _ in live), default=0.0)
        after = Distribution(weights, before.total * common, error)
        is_too_long = after.total.bit_length() > limits.EXACT_TOTAL_BITS
        return rounding.shortened(after) if error or is_too_long else after
