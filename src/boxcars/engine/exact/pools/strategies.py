"""Choosing how to find the odds of a graph's values, by what each way is estimated to cost."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

from boxcars.core import costs
from boxcars.core.budget import Budget
from boxcars.core.distribution import Distribution, Weights
from boxcars.engine.exact.pools import arrays, by_face, by_rank, linear, sweep
from boxcars.engine.exact.pools.graph import Expr, Graph, Untraceable
from boxcars.engine.exact.pools.stages import Plan, Problem, Program

_SECONDS_TO_PLAN_A_TERM = 1e-4  # planning further is not worth it for a sweep quicker than this
_SHARE_FOR_TRYING = 1 / 4


def joint(graph: Graph, outputs: Sequence[Expr], budget: Budget) -> Distribution:
    """The odds of the tuple of these values. Raises `Untraceable` if no plan can be made."""
    problem = Problem(graph, outputs)
    if not problem.leaves:
        return Distribution.certain(tuple(outputs))
    bits = sum(source.count * source.die.total.bit_length() for source in problem.sources)
    most = max(source.count for source in problem.sources)
    budget.charge("a pool of so many dice", memory=costs.table_bytes(most, bits))
    if plan := linear.plan(problem, budget):
        return _answer(linear.NAME, plan, sweep.run(Program(plan), budget), budget)
    seconds, name, program = _quickest_sweep(problem)
    if seconds > 0.2:
        listing = next(by_face.plans(problem))
        if (sure := arrays.seconds(listing)) < min(seconds, budget.seconds_left):
            # The sweep's estimate is only a bound, so give it a chance first.
            try:
                result = sweep.run(program, budget, patience=sure * _SHARE_FOR_TRYING)
            except sweep.TooSlow:
                return _answer(arrays.NAME, listing, arrays.run(Program(listing), budget), budget)
            return _answer(name, program.plan, result, budget)
    return _answer(name, program.plan, sweep.run(program, budget), budget)


def sweeps(problem: Problem) -> Iterator[tuple[str, Plan]]:
    """The plans that can sweep this problem, the most promising first."""
    reads_counts = len(problem.ranks) < len(problem.leaves)
    for strategy in (by_face, by_rank) if reads_counts else (by_rank, by_face):
        try:
            for plan in strategy.plans(problem):
                yield strategy.NAME, plan
        except Untraceable:
            continue


def _quickest_sweep(problem: Problem) -> tuple[float, str, Program]:
    best: tuple[float, str, Program] | None = None
    for name, plan in sweeps(problem):
        program = Program(plan, plan.packable())
        seconds = sweep.seconds(program)
        if seconds < (best[0] if best else math.inf):
            best = seconds, name, program
        if best and best[0] < len(plan.terms) * _SECONDS_TO_PLAN_A_TERM:
            break
    if best is None:
        raise Untraceable
    return best


def _answer(name: str, plan: Plan, result: tuple[Weights, int], budget: Budget) -> Distribution:
    weights, visited = result
    budget.log.append(f"{name}: {visited:,} states")
    error = sum(source.count * source.die.error for source in plan.sources)
    return Distribution(weights, plan.total, error)
