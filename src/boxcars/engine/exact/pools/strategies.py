"""Choosing how to find the odds of a graph's values, by what each way is estimated to cost."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from types import ModuleType

from boxcars.core import costs
from boxcars.core.budget import Budget
from boxcars.core.distribution import Distribution, Weights
from boxcars.engine.exact.pools import (
    arrays,
    by_face,
    by_rank,
    pairings,
    summaries,
    sweep,
    thresholds,
)
from boxcars.engine.exact.pools.graph import Expr, Graph, Untraceable
from boxcars.engine.exact.pools.stages import Plan, Problem, Program

_SECONDS_TO_PLAN_A_TERM = 1e-4
_PLANS_PER_STRATEGY = 15  # in effect: one that suits the body less makes far larger plans
_WORTH_NUMPY = 0.2  # seconds
_SHARE_FOR_TRYING = 1 / 4


def joint(graph: Graph, outputs: Sequence[Expr], budget: Budget) -> Distribution:
    """The odds of the tuple of these values. Raises `Untraceable` if no plan can be made."""
    problem = Problem(graph, outputs)
    if not problem.leaves:
        return Distribution.certain(tuple(outputs))
    bits = sum(source.count * source.die.total.bit_length() for source in problem.sources)
    most = max(source.count for source in problem.sources)
    budget.charge("a pool of so many dice", memory=costs.table_bytes(most, bits))
    if plan := summaries.plan(problem, budget):
        return _answer(summaries.NAME, plan, sweep.run(Program(plan), budget), budget)
    if len(problem.sources) > 1:
        problem = summaries.with_totals(problem, budget)
        if not problem.leaves:
            return Distribution.certain(tuple(problem.outputs))
    seconds, name, program = _quickest_sweep(problem)
    if seconds > _WORTH_NUMPY:
        listing = next(by_face.plans(problem))
        if (sure := arrays.seconds(listing)) < min(seconds, budget.seconds_left):
            # The sweep's estimate is only a bound, so give it a chance first.
            try:
                result = sweep.run(program, budget, patience=sure * _SHARE_FOR_TRYING)
            except sweep.TooSlow:
                return _answer(arrays.NAME, listing, arrays.run(Program(listing), budget), budget)
            return _answer(name, program.plan, result, budget)
    return _answer(name, program.plan, sweep.run(program, budget), budget)


def sweeps(problem: Problem) -> list[Iterator[tuple[str, Plan]]]:
    """The plans of each strategy that can sweep this problem, the most promising first."""

    def plans_of(strategy: ModuleType) -> Iterator[tuple[str, Plan]]:
        with suppress(Untraceable):
            for plan in strategy.plans(problem):
                if capped := strategy is by_face and thresholds.plan(plan):
                    yield thresholds.NAME, capped
                yield strategy.NAME, plan

    reads_counts = len(problem.ranks) < len(problem.leaves)
    order = (by_face, pairings, by_rank) if reads_counts else (pairings, by_rank, by_face)
    return [plans_of(strategy) for strategy in order]


def _quickest_sweep(problem: Problem) -> tuple[float, str, Program]:
    """Planning stops once a sweep is found that takes less time than further plans would."""
    best: tuple[float, str, Program] | None = None
    one_plan = len(problem.terms) * _SECONDS_TO_PLAN_A_TERM
    for plans in sweeps(problem):
        for name, plan in plans:
            program = Program(plan, plan.packable())
            seconds = sweep.seconds(program)
            if seconds < one_plan:
                return seconds, name, program
            if not best or seconds < best[0]:
                best = seconds, name, program
        if best and best[0] < one_plan * _PLANS_PER_STRATEGY:
            break
    if best is None:
        raise Untraceable
    return best


def _answer(name: str, plan: Plan, result: tuple[Weights, int], budget: Budget) -> Distribution:
    weights, visited = result
    budget.log.append(f"{name}: {visited:,} states")
    error = sum(source.count * source.die.error for source in plan.sources)
    return Distribution(weights, plan.total, error)
