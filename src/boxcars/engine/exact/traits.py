"""What a named function may do, counting all that it calls."""

from __future__ import annotations

from typing import NamedTuple

from boxcars.core.chain_solver import cycles
from boxcars.core.distribution import Distribution
from boxcars.engine.exact.evaluator import Evaluator
from boxcars.tree import nodes
from boxcars.tree.nodes import Function, Node


class Traits(NamedTuple):
    is_recursive: bool
    rolls: bool
    chooses: bool


def traits(evaluator: Evaluator, function: Function) -> Traits:
    known: dict[Function, Traits] = evaluator.remembered(Traits, dict)
    if function not in known:
        _learn(function, known)
    return known[function]


def _learn(first: Function, known: dict[Function, Traits]) -> None:
    calls: dict[Function, Distribution] = {}
    kinds: dict[Function, set[type[Node]]] = {}
    waiting = [first]
    while waiting:
        if (function := waiting.pop()) not in calls and function not in known:
            callees, kinds[function] = _in_body_of(function)
            calls[function] = Distribution.equally(callees)
            waiting += callees
    for circle in cycles(calls):
        called = {callee for function in circle for callee in calls[function].weights}
        own = set().union(*(kinds[function] for function in circle))
        below = [known[function] for function in called if function in known]
        rolls = bool(own) or any(each.rolls for each in below)
        chooses = nodes.Best in own or any(each.chooses for each in below)
        known.update(dict.fromkeys(circle, Traits(circle[0] in called, rolls, chooses)))


def _in_body_of(function: Function) -> tuple[list[Function], set[type[Node]]]:
    """The functions that it calls, and the kinds of its own nodes that roll or choose."""
    callees: list[Function] = []
    kinds, seen, waiting = set(), set(), [function.body]
    while waiting:
        node = waiting.pop()
        if node in seen or node.facts.is_pure:
            continue
        seen.add(node)
        waiting += [child for _, child in node.children()]
        if isinstance(node, nodes.Call | nodes.Reduce):
            callees += [node.function] if isinstance(node, nodes.Call) else [node.each, node.join]
        elif not node.PURE:
            kinds.add(type(node))
    return callees, kinds


def is_steered(function: Function) -> bool:
    """Whether any branch in its body may turn on its arguments, or on what is made of them."""
    waiting, seen = [(function.body, frozenset(function.parameters))], set()
    while waiting:
        node, names = case = waiting.pop()
        if case in seen or names.isdisjoint(node.facts.free):
            continue
        seen.add(case)
        if isinstance(node, nodes.If) and not names.isdisjoint(node.test.facts.free):
            return True
        binds = not isinstance(node, nodes.Let) or not names.isdisjoint(node.value.facts.free)
        for field, child in node.children():
            waiting.append((child, names.union(node.bound_in(field) if binds else ())))
    return False
