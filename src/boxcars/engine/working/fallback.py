"""Where no short method fits: the chance or average at each stage, as the engine finds it."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from heapq import nlargest
from itertools import islice

from boxcars.core import words
from boxcars.core.budget import OverBudget
from boxcars.core.distribution import Distribution
from boxcars.engine.working.explainer import MOST_PARTS, Explainer
from boxcars.engine.working.figures import Ways, added, amount
from boxcars.engine.working.naming import name
from boxcars.engine.working.patterns import TALLEST, is_single, is_test
from boxcars.errors import DiceError
from boxcars.tree import display
from boxcars.tree import operators as ops
from boxcars.tree.nodes import Chance, If, Let, Node, Op, Retry
from boxcars.tree.values import Bag, Value, describe, in_order

_MOST_TERMS = 1000


def stated_chance(explainer: Explainer, node: Node) -> Ways | None:
    if not (node.facts.is_pure or (isinstance(node, Chance) and node.probability.facts.is_pure)):
        return None
    ways = explainer.known_chance(node)
    if isinstance(node, Chance):
        explainer.say(f"One try at {name(node, 'this')} succeeds with chance {ways}.")
    return ways


def chance(explainer: Explainer, node: Node) -> Ways:
    ways = explainer.known_chance(node)
    _say_parts(explainer, node)
    explainer.say(
        f"Adding the chances of all the ways for {name(node, 'it')} to succeed gives {ways}."
    )
    return ways


def average(explainer: Explainer, node: Node) -> Fraction:
    mean, odds = explainer.known_average(node), explainer.odds(node)
    _say_parts(explainer, node)
    if odds.size <= _MOST_TERMS and not odds.is_cut:
        terms = (f"{amount(x)} x {Ways.of(odds, [x])}" for x in in_order(odds.weights))
        working = f"{added(terms)} = {amount(mean)}"
    else:
        working = f"results {_extent(odds)} come to {amount(mean)}"
    explainer.say(f"Weigh each result of {name(node)} by its chance: {working}.")
    return mean


def _say_parts(explainer: Explainer, node: Node) -> None:
    if isinstance(node, Retry) and node.origin.role == display.CONDITION:
        explainer.say(f"Each chance is out of only the rolls where {node.origin.phrase}.")
    for part, called in _stages(node)[-MOST_PARTS:]:
        try:
            if is_test(_innermost(part)):
                explainer.say(f"On its own, {called} has chance {explainer.known_chance(part)}.")
            elif (odds := explainer.odds(part)).is_numeric:
                mean = words.number(explainer.known_average(part))
                explainer.say(f"On its own, {called} runs {_extent(odds)} and averages {mean}.")
        except OverBudget:
            raise
        except DiceError:
            continue  # a part may be too large on its own


def _stages(node: Node, depth: int = 3) -> list[tuple[Node, str]]:
    """The rolled numbers that go into a node, earliest first, each standing alone and named."""
    if node.facts.height > TALLEST or not depth:
        return []
    if isinstance(node, Let):
        called = node.name if node.name.isidentifier() else name(node.value, "")
        own = [(node.value, called)] if called and is_single(node.value) else []
        return own + [(node.replace(body=part), text) for part, text in _stages(node.body, depth)]
    found = []
    if isinstance(node, If) or (isinstance(node, Op) and not node.operator.pools):
        for _, part in islice(node.children(), MOST_PARTS):
            found += _stages(part, depth - 1)
            is_rolled = part.facts.free or not part.facts.is_pure
            is_bare = isinstance(part, Op) and part.operator in (ops.NEGATE, ops.NUMBER)
            if is_rolled and is_single(part) and not is_bare and (called := name(part, "")):
                found.append((part, called))
    return found


def _innermost(node: Node) -> Node:
    while isinstance(node, Let):
        node = node.body
    return node


def _extent(odds: Distribution) -> str:
    low, high = amount(odds.lowest), amount(odds.highest)
    return f"from {low} to {high}{' (rarer ones are left out)' if odds.is_cut else ''}"


def likeliest(odds: Distribution, show: Callable[[Value], str] | None) -> list[str]:
    """For results that are not all numbers, and so have no average."""
    if not odds.weights:
        return ["No roll gives a result."]
    results = words.plural(odds.size, "different result")
    steps = [f"Adding up the rolls that end alike leaves {results}, which have no average."]
    top = nlargest(3, in_order(odds.weights), key=odds.weights.__getitem__)
    for rank, outcome in zip(("", "next ", "third "), top, strict=False):
        shown = " ".join((show or _plainly)(outcome).split())[:60] or "nothing"
        steps.append(f"The {rank}likeliest is {shown}: {Ways.of(odds, [outcome]).in_full()}.")
    return steps


def _plainly(outcome: Value) -> str:
    return " ".join(map(describe, outcome[:30])) if isinstance(outcome, Bag) else describe(outcome)
