"""What a named function may do, counting all that it calls."""

from __future__ import annotations

from typing import NamedTuple

from boxcars.core.chain_solver import cycles
from boxcars.core.distribution import Distribution
from boxcars.engine.exact.evaluator import Evaluator
from boxcars.tree import nodes
from boxcars.tree.nodes import Function


class Traits(NamedTuple):
    is_recursive: bool
    rolls: bool


def traits(evaluator: Evaluator, function: Function) -> Traits:
    known: dict[Function, Traits] = evaluator.remembered(Traits, dict)
    if function not in known:
        _learn(function, known)
    return known[function]


def _learn(first: Function, known: dict[Function, Traits]) -> None:
    calls: dict[Function, Distribution] = {}
    rolling: set[Function] = set()
    waiting = [first]
    while waiting:
        if (function := waiting.pop()) not in calls and function not in known:
            callees, rolls = _in_body_of(function)
            calls[function] = Distribution.equally(callees)
            rolling.update([function] * rolls)
            waiting += callees
    for circle in cycles(calls):
        called = {callee for function in circle for callee in calls[function].weights}
        rolls = not rolling.isdisjoint(circle) or any(f in known and known[f].rolls for f in called)
        known.update(dict.fromkeys(circle, Traits(circle[0] in called, rolls)))


def _in_body_of(function: Function) -> tuple[list[Function], bool]:
    """The functions that it calls, and whether it rolls dice itself."""
    callees: list[Function] = []
    rolls, seen, waiting = False, set(), [function.body]
    while waiting:
        node = waiting.pop()
        if node in seen or node.facts.is_pure:
            continue
        seen.add(node)
        waiting += [child for _, child in node.children()]
        if isinstance(node, nodes.Call | nodes.Reduce):
            callees += [node.function] if isinstance(node, nodes.Call) else [node.each, node.join]
        elif not node.PURE:
            rolls = True
    return callees, rolls
