"""Choosing how to find the odds of a graph's values, by what each way is estimated to cost."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from types import ModuleType
from typing import NamedTuple

from boxcars import limits
from boxcars.core import costs, speeds
from boxcars.core.distribution import Distribution, Weights
from boxcars.engine.exact.pools import (
    arrays,
    by_face,
    by_rank,
    covers,
    deals,
    pairings,
    scan,
    scores,
    summaries,
    thresholds,
)
from boxcars.engine.exact.pools.graph import Graph
from boxcars.engine.exact.pools.schedule import Plan, Problem, Schedule
from boxcars.engine.exact.pools.terms import Expr, Untraceable

_PLANS_PER_STRATEGY = 15  # in effect: one that suits the body less makes far larger plans
_WORTH_TRIALS = 0.2  # seconds
_TRIAL_SECONDS = (0.03, 0.25)
_SHARE_FOR_TRYING = 1 / 4


class _Option(NamedTuple):
    name: str
    schedule: Schedule
    seconds: float
    """A bound."""

    def run(self, patience: float = math.inf) -> Distribution:
        result = scan.run(self.schedule, patience)
        return _answer(self.name, self.schedule.plan, result)


def joint(graph: Graph, outputs: Sequence[Expr]) -> Distribution:
    """The odds of the tuple of these values. Raises `Untraceable` if no plan can be made."""
    graph, outputs = scores.by_counts(graph, outputs)
    problem, budget = Problem(graph, outputs), graph.budget
    if not problem.leaves:
        return Distribution.certain(tuple(outputs))
    bits = sum(source.count * source.die.total.bit_length() for source in problem.sources)
    most = max(source.count for source in problem.sources)
    budget.charge("a pool of so many dice", memory=costs.table_bytes(most, bits))
    if deals.is_deal(problem):
        schedules = [Schedule(plan, plan.packable()) for plan in deals.plans(problem)]
        return _Option(deals.NAME, min(schedules, key=scan.seconds), 0).run()
    if plan := summaries.plan(problem):
        return _answer(summaries.NAME, plan, summaries.run(plan))
    with suppress(Untraceable):
        if showing := covers.schedule(problem):
            return _answer(covers.NAME, showing.plan, covers.run(showing))
    if len(problem.sources) > 1:
        problem = summaries.with_totals(problem)
        if not problem.leaves:
            return Distribution.certain(tuple(problem.outputs))
    options = _quickest_scans(problem)
    best = options[0]
    if best.seconds > _WORTH_TRIALS:
        listing = next(by_face.plans(problem))
        sure = arrays.seconds(listing)
        for option, patience in _trials(options, sure):
            with suppress(scan.TooSlow):
                return option.run(patience)
        if sure < min(best.seconds, limits.COMMAND_SECONDS):
            return _answer(arrays.NAME, listing, arrays.run(Schedule(listing)))
    return best.run()


def scans(problem: Problem) -> list[Iterator[tuple[str, Plan]]]:
    """The plans of each strategy that can scan this problem, the most promising first."""

    def plans_of(strategy: ModuleType) -> Iterator[tuple[str, Plan]]:
        with suppress(Untraceable):
            for plan in strategy.plans(problem):
                if capped := strategy is by_face and thresholds.plan(plan):
                    yield thresholds.NAME, capped
                yield strategy.NAME, plan

    reads_counts = len(problem.ranks) < len(problem.leaves)
    order = (by_face, pairings, by_rank) if reads_counts else (pairings, by_rank, by_face)
    return [plans_of(strategy) for strategy in order]


def _trials(options: list[_Option], sure: float) -> Iterator[tuple[_Option, float]]:
    """A large bound is loose, so each scan gets a little time before the bounds decide.

    The best gets some more if it is about to lose to NumPy, which would take `sure` seconds.
    """
    spare = min(options[0].seconds, sure) * _SHARE_FOR_TRYING
    narrowest_first = sorted(options, key=lambda option: max(map(len, option.schedule.live)))
    for patience in sorted({min(seconds, spare / len(options)) for seconds in _TRIAL_SECONDS}):
        yield from ((option, patience) for option in narrowest_first)
    if sure < options[0].seconds:
        yield options[0], spare


def _quickest_scans(problem: Problem) -> list[_Option]:
    """Planning stops once a scan is found that takes less time than further plans would."""
    options: list[_Option] = []
    one_plan = len(problem.terms) * 10 * speeds.NODE
    for plans in scans(problem):
        for name, plan in plans:
            schedule = Schedule(plan, plan.packable())
            options.append(option := _Option(name, schedule, scan.seconds(schedule)))
            if option.seconds < one_plan:
                return [option]
        options.sort(key=lambda option: option.seconds)
        if options and options[0].seconds < one_plan * _PLANS_PER_STRATEGY:
            break
    if not options:
        raise Untraceable
    return options


def _answer(name: str, plan: Plan, result: tuple[Weights, int]) -> Distribution:
    weights, visited = result
    plan.budget.log.append(f"{name}: {visited:,} states")
    error = sum(source.count * source.die.error for source in plan.sources)
    return Distribution(weights, plan.total, error)
