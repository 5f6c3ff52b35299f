"""What a named function may do, counting all that it calls."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from boxcars.core.graphs import cycles, reachable
from boxcars.engine.exact.evaluator import Evaluator
from boxcars.tree import nodes
from boxcars.tree.nodes import Function, Names, Node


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
    calls: dict[Function, list[Function]] = {}
    kinds: dict[Function, set[type[Node]]] = {}
    for function in reachable([first], lambda each: (x for x in calls[each] if x not in known)):
        parts = list(reachable([function.body], Node.impure_children))
        calls[function] = [callee for part in parts for callee in _callees(part)]
        kinds[function] = {type(x) for x in parts if not (x.PURE or x.facts.is_pure or _callees(x))}
    for circle in cycles(calls):
        called = {callee for function in circle for callee in calls[function]}
        own = set().union(*(kinds[function] for function in circle))
        below = [known[function] for function in called if function in known]
        rolls = bool(own) or any(each.rolls for each in below)
        chooses = nodes.Best in own or any(each.chooses for each in below)
        known.update(dict.fromkeys(circle, Traits(circle[0] in called, rolls, chooses)))


def _callees(node: Node) -> list[Function]:
    if isinstance(node, nodes.Reduce):
        return [node.each, node.join]
    return [node.function] if isinstance(node, nodes.Call) else []


def is_steered(function: Function) -> bool:
    """Whether any branch in its body may turn on its arguments, or on what is made of them."""
    uses = reachable([(function.body, frozenset(function.parameters))], _uses_below)
    return any(isinstance(node, nodes.If) and names & node.test.facts.free for node, names in uses)


def _uses_below(use: tuple[Node, Names]) -> Iterator[tuple[Node, Names]]:
    node, names = use
    binds = not isinstance(node, nodes.Let) or names & node.value.facts.free
    for field, child in node.children() if names & node.facts.free else ():
        yield child, names.union(node.bound_in(field) if binds else ())
