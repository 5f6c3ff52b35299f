"""Roll once, use many times: taking a pending name value by value, where its uses part ways."""

from __future__ import annotations

import math
from operator import itemgetter

from boxcars.core import speeds
from boxcars.core.distribution import Distribution
from boxcars.core.mixing import bind
from boxcars.engine.exact import pure, rewrites
from boxcars.engine.exact.arithmetic import together
from boxcars.engine.exact.evaluator import Evaluator
from boxcars.engine.exact.pure import Scope
from boxcars.engine.exact.unrolled import has_pools
from boxcars.tree.nodes import Node, Op, Var

_FEW_CASES = 500  # up to here a compiled body for each case beats anything clever


def names_to_force(node: Node, scope: Scope, fast: bool) -> list[str]:
    """The pending names that cannot be handed down to a child."""
    pending = _pending(node.facts.shared if fast else node.facts.free, scope)
    if isinstance(node, Op) and node.operator.pools:
        # A summary merges most cases, so a pool is forced above it rather than below.
        deeper = _pending(_reused(node) - node.facts.shared, scope)
        pending += [name for name in deeper if has_pools(scope[name]) and name not in pending]
    return pending


def force(evaluator: Evaluator, node: Node, scope: Scope, names: list[str]) -> Distribution:
    has_many_cases = _cases(names, scope) > _FEW_CASES and len(names) > 1
    if evaluator.settings.fast and (has_many_cases or any(has_pools(scope[n]) for n in names)):
        from boxcars.engine.exact.pools import bodies

        return bodies.force(evaluator, node, scope)
    return by_listing(evaluator, node, scope, names)


def by_listing(evaluator: Evaluator, node: Node, scope: Scope, names: list[str]) -> Distribution:
    """The definition: the node once for each way that these names can fall."""
    scope = scope | {name: evaluator.reader.listed(scope[name]) for name in names}
    every = _pending(node.facts.free, scope)
    others = [scope[name] for name in every if name not in names]
    are_others_easy = all(not has_pools(odds) and odds.accuracy == "exact" for odds in others)
    if pure.is_plain(node) and are_others_easy and _cases(every, scope) <= _FEW_CASES:
        names = every
    cases = together([scope[name] for name in names], evaluator.budget)
    return for_each_case(evaluator, node, scope, names, cases)


def for_each_case(
    evaluator: Evaluator, node: Node, scope: Scope, names: list[str], cases: Distribution
) -> Distribution:
    """The node once for each tuple of values of these names."""
    if isinstance(node, Var) and node.name in names:
        return cases.map(itemgetter(names.index(node.name)))
    if isinstance(node, Op) and [type(x) is Var and x.name for x in node.args] == names:
        function = evaluator.pure.function(node.operator)
        return cases.map(lambda case: function(*case), evaluator.budget)
    if pure.is_plain(node) and set(_pending(node.facts.free, scope)) <= set(names):
        body = evaluator.pure.compiled(node)
        return cases.map(lambda case: body(scope | dict(zip(names, case, strict=True))))
    seconds = cases.size * 2 * speeds.NODE
    evaluator.budget.charge("working through every case of these rolls", seconds=seconds)
    return bind(
        cases,
        lambda case: evaluator.odds(node, scope | dict(zip(names, case, strict=True))),
        evaluator.budget,
    )


def reused_names(node: Node, scope: Scope) -> list[str]:
    """Those that the node may use more than once, anywhere within it."""
    return _pending(_reused(node), scope)


def _reused(node: Node) -> frozenset[str]:
    return node.facts.reused | rewrites.subtracted_names(node)


def _pending(names: frozenset[str], scope: Scope) -> list[str]:
    return sorted(name for name in names if type(scope.get(name)) is Distribution)


def _cases(names: list[str], scope: Scope) -> int:
    return math.prod(scope[name].size for name in names)
