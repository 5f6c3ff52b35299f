"""Bodies that read just one total from their pools: a score for each die, or a run of ranks.

The core has a closed form for that total, and the body then runs once for each of its values.
"""

from __future__ import annotations

import math

from boxcars.core import keeps, sums
from boxcars.core.budget import Budget
from boxcars.core.distribution import Distribution
from boxcars.engine.exact.pools.graph import Graph, LeafSum, Source
from boxcars.engine.exact.pools.stages import Plan, Problem, Step

NAME = "one linear total"


def plan(problem: Problem, budget: Budget) -> Plan | None:
    readings = problem.leaf_sums()
    form = _normal(readings[0])
    if any(source.drawn for source in problem.sources) or any(_normal(r) != form for r in readings):
        return None
    total = _odds_of(form, budget)
    if total is None or not total.size:
        return None
    graph, first = Graph(), next(iter(form))
    value = graph.make("total", (), None, (total.lowest, total.highest), total.size, folds=False)
    moves = [(None, weight, outcome) for outcome, weight in total.weights.items()]
    step = Step(Source(1, total), [value], lambda _: moves, 1, total.size)
    return problem.staged(
        graph, [step], lambda read: graph.multiply(read[first] // form[first], value)
    )


def _normal(leaves: LeafSum) -> LeafSum:
    """The same for all multiples of one sum."""
    divisor = math.gcd(*leaves.values()) * (1 if next(iter(leaves.values())) > 0 else -1)
    return {leaf: factor // divisor for leaf, factor in leaves.items()}


def _odds_of(form: LeafSum, budget: Budget) -> Distribution | None:
    worths: dict[Source, dict[object, int]] = {}
    places: dict[tuple[Source, ...], dict[int, int]] = {}
    for leaf, factor in form.items():
        whose, which = leaf.data
        (worths if leaf.kind == "count" else places).setdefault(whose, {})[which] = factor
    involved = [*worths, *(source for sources in places for source in sources)]
    if len(set(involved)) < len(involved) or not all(map(_is_a_run, places.values())):
        return None
    parts = [sums.times(s.count, _scored(s.die, worth), budget) for s, worth in worths.items()]
    for sources, factors in places.items():
        groups = [(source.count, source.die) for source in sources]
        kept = keeps.kept_sum(groups, min(factors) - 1, len(factors), budget)
        parts.append(kept if (k := factors[min(factors)]) == 1 else kept.map(k.__mul__))
    return sums.add(parts, budget)


def _is_a_run(factors: dict[int, int]) -> bool:
    return len(set(factors.values())) == 1 and max(factors) - min(factors) + 1 == len(factors)


def _scored(die: Distribution, worth: dict[object, int]) -> Distribution:
    return die.map(lambda face: worth.get(face, 0))
