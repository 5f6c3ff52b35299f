"""Bodies that read just one summary of their pools, for which the core has a closed form.

That is a score for each die, a run of ranks, or the size of the largest set. The body then runs
once for each value of the summary.
"""

from __future__ import annotations

import math
from collections.abc import Callable

from boxcars.core import keeps, sets, sums
from boxcars.core.budget import Budget
from boxcars.core.distribution import Distribution, Weights
from boxcars.engine.exact.pools import scan
from boxcars.engine.exact.pools.graph import Graph
from boxcars.engine.exact.pools.schedule import Move, Plan, Problem, Schedule, Step
from boxcars.engine.exact.pools.terms import Expr, LeafSum, Source, Term, is_leaf

NAME = "one summary"

_Reading = Callable[[Graph, Term, LeafSum], Expr]
"""A sum of leaves, from the value of the summary."""

_FEW_TOTALS = 2
_FEW_CASES = 5000


def plan(problem: Problem) -> Plan | None:
    if any(source.drawn for source in problem.sources):
        return None
    return _of_total(problem) or _of_largest_set(problem) or _of_few_totals(problem)


def run(plan: Plan) -> tuple[Weights, int]:
    """The weight of each tuple of outputs, and how many values the summary has."""
    [step] = plan.steps
    if plan.calls or list(plan.outputs) != list(step.inputs):
        return scan.run(Schedule(plan))
    weights = step.source.die.weights
    return dict(zip(zip(weights), weights.values(), strict=True)), len(weights)


def with_totals(problem: Problem) -> Problem:
    """The same problem, with one die in place of each pool of which just one total is read."""
    forms: dict[Source, list[LeafSum]] = {source: [] for source in problem.sources}
    for reading in problem.leaf_sums():
        for source, part in _by_source(reading).items():
            forms[source].append(_normal(part))
    shared = {source for leaf in problem.ranks if leaf.sources[1:] for source in leaf.sources}
    totals = {}
    for source, (form, *others) in forms.items():
        is_alone = source.count > 1 and not source.drawn and source not in shared
        if is_alone and all(other == form for other in others):
            totals[source] = form, _odds_of(form, problem.budget)
    graph = Graph(problem.budget)
    dice = {
        source: (form, graph.rank([Source(1, odds)], 1))
        for source, (form, odds) in totals.items()
        if odds and odds.size > 1
    }

    def replaced(leaves: LeafSum) -> Expr:
        parts = [
            (k, graph.same_leaf(leaf)) for leaf, k in leaves.items() if leaf.sources[0] not in dice
        ]
        for source, part in _by_source(leaves).items():
            if source in dice:
                parts.append((_multiple(part, dice[source][0]), dice[source][1]))
        return graph.linear(0, parts)

    return problem.copied(graph, replaced) if dice else problem


def _by_source(leaves: LeafSum) -> dict[Source, LeafSum]:
    parts: dict[Source, LeafSum] = {}
    for leaf, factor in leaves.items():
        for source in leaf.sources:
            parts.setdefault(source, {})[leaf] = factor
    return parts


def _multiple(leaves: LeafSum, form: LeafSum) -> int:
    first = next(iter(form))
    return leaves[first] // form[first]


def _plan(problem: Problem, odds: Distribution | None, reading: _Reading) -> Plan | None:
    if odds is None or not odds.size:
        return None
    graph = Graph(problem.budget)
    value = graph.make("summary", (), None, (odds.lowest, odds.highest), odds.size, folds=False)

    def moves(_: None) -> list[Move]:
        return [(None, weight, outcome) for outcome, weight in odds.weights.items()]

    step = Step(Source(1, odds), [value], moves, 1, odds.size)
    return problem.staged(graph, [step], lambda leaves: reading(graph, value, leaves))


def _of_largest_set(problem: Problem) -> Plan | None:
    """If one "max" alone reads the counts, it may take the largest of them for each."""
    readers = [term for term in problem.terms if any(map(is_leaf, term.args))]
    if problem.ranks or len(readers) != 1 or readers[0].kind != "max":
        return None
    [source, *others] = problem.sources
    [weight, *unlike] = {leaf.data[0].die.weights[leaf.data[1]] for leaf in problem.leaves}
    if others or unlike or any(map(is_leaf, problem.outputs)):
        return None
    odds = sets.largest_set(source.count, source.die, len(problem.leaves), weight, problem.budget)
    return _plan(problem, odds, lambda graph, value, leaves: value)


def _of_total(problem: Problem) -> Plan | None:
    readings = problem.leaf_sums()
    form = _normal(readings[0])
    if any(_normal(reading) != form for reading in readings):
        return None
    if all(reading == readings[0] for reading in readings):
        form = readings[0]

    def multiple(graph: Graph, total: Term, leaves: LeafSum) -> Expr:
        return graph.multiply(_multiple(leaves, form), total)

    return _plan(problem, _odds_of(form, problem.budget), multiple)


def _of_few_totals(problem: Problem) -> Plan | None:
    """Totals of counts, such as net successes and net advantages, as the digits of one total."""
    forms = list({frozenset(x.items()): x for x in map(_normal, problem.leaf_sums())}.values())
    if problem.ranks or len(forms) > _FEW_TOTALS or any(len(_by_source(x)) < 2 for x in forms):
        return None
    digits, joined, size, lowest = [], dict.fromkeys(problem.leaves, 0), 1, 0
    for form in forms:
        low, high = _reach(form)
        digits.append((form, size, low, high - low + 1))
        for leaf, factor in form.items():
            joined[leaf] += size * factor
        size, lowest = size * (high - low + 1), lowest + size * low

    def digit(graph: Graph, total: Term, leaves: LeafSum) -> Expr:
        form, unit, low, base = next(x for x in digits if x[0] == _normal(leaves))
        own = graph.modulo(graph.floor_divide(graph.add(total, -lowest), unit), base)
        return graph.multiply(_multiple(leaves, form), graph.add(own, low))

    return _plan(problem, _odds_of(joined, problem.budget), digit) if size <= _FEW_CASES else None


def _reach(form: LeafSum) -> tuple[int, int]:
    """Bounds on a total of counts."""
    worths = [(source.count, [0, *part.values()]) for source, part in _by_source(form).items()]
    return sum(n * min(each) for n, each in worths), sum(n * max(each) for n, each in worths)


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
