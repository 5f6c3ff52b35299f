"""Splitting into cases that exclude each other, and adding them up."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from fractions import Fraction

from boxcars.core.distribution import Distribution
from boxcars.engine.working.explainer import MOST_PARTS, Explainer
from boxcars.engine.working.figures import NEVER, Ways, added, amount, outcomes
from boxcars.engine.working.independent import either, joined
from boxcars.engine.working.naming import name
from boxcars.engine.working.patterns import is_single, roll_count, simplified, substituted
from boxcars.tree.nodes import Const, If, Let, Node, Retry
from boxcars.tree.values import AGAIN, Value, in_order

_MOST_RESULTS = 120


# Cases of a test


def chance_by_test(explainer: Explainer, node: Node) -> Ways | None:
    if not isinstance(node, If):
        return None
    passed = explainer.chance(node.test)
    if only := _only_branch(node, passed):
        return explainer.chance(only)
    yes, no = explainer.chance(node.then), explainer.chance(node.otherwise)
    ways = passed * yes + passed.opposite * no
    products = f"{passed} x {yes} + {passed.opposite} x {no}"
    explainer.say(
        f"Add the case where {name(node.test, 'the test')} holds to the other: {products} = {ways}."
    )
    return ways


def average_by_test(explainer: Explainer, node: Node) -> Fraction | None:
    if not isinstance(node, If):
        return None
    passed = explainer.chance(node.test)
    if only := _only_branch(node, passed):
        return explainer.average(only)
    averages = explainer.average(node.then), explainer.average(node.otherwise)
    return _weighted(explainer, list(zip((passed, passed.opposite), averages, strict=True)))


def _only_branch(node: If, passed: Ways) -> Node | None:
    """The branch that is always taken, if one is. The other need not make sense."""
    return node.otherwise if not passed.count else node.then if not passed.opposite.count else None


def _weighted(explainer: Explainer, cases: list[tuple[Ways, Fraction]]) -> Fraction:
    mean = sum((ways.fraction * average for ways, average in cases), Fraction())
    products = added(f"{ways} x {amount(average)}" for ways, average in cases)
    explainer.say(f"Weigh each case's average by its chance: {products} = {amount(mean)}.")
    return mean


def given(explainer: Explainer, node: Node) -> Ways | None:
    """Among the rolls that meet a condition, the share that succeed."""
    if not isinstance(node, Retry):
        return None
    counted, succeeded = _settled(node.body, Const(1)), _settled(node.body, None)
    kept, both = explainer.known_chance(counted), explainer.known_chance(succeeded)
    if not kept.count or explainer.odds(counted).is_cut:
        return None
    ways = both / kept
    explainer.say(f"Only the rolls that meet the condition count. They have chance {kept}.")
    explainer.say(f"The rolls that meet it and also succeed have chance {both}.")
    explainer.say(f"Divide one by the other: {both} out of {kept} is {ways}.")
    return ways


def _settled(attempt: Node, result: Node | None) -> Node:
    """One try of a `Retry`: 0 where it is discarded, and elsewhere `result` if there is one."""
    match attempt:
        case Let(_, _, body):
            return attempt.replace(body=_settled(body, result))
        case If(test, then, otherwise):
            return If(test, _settled(then, result), _settled(otherwise, result))
        case Const(value) if value is AGAIN:
            return Const(0)
    return result or attempt


# Cases of a roll that is used more than once


class _Split:
    """The results of a named roll, each with what is left to work out once it is known."""

    def __init__(self, roll: Let, odds: Distribution) -> None:
        self.odds = odds
        self.name = roll.name if roll.name.isidentifier() else name(roll.value, "the first roll")
        self.rest = {
            value: substituted(roll.body, roll.name, Const(value))
            for value in in_order(odds.weights)
        }

    def groups(self, key: Callable[[Node], Hashable]) -> list[list[Value]]:
        found: dict[Hashable, list[Value]] = {}
        for value, rest in self.rest.items():
            found.setdefault(key(rest), []).append(value)
        return list(found.values())

    def case(self, values: list[Value]) -> str:
        which, ways = outcomes(values), Ways.of(self.odds, values)
        return f"When {self.name} is {which} ({ways})" if which else f"In {ways} of the rolls"


def _split(explainer: Explainer, node: Node) -> _Split | None:
    if not isinstance(node, Let):
        return None
    if not is_single(simplified(node.value)) and not 0 < (roll_count(node.value) or 0) < 10_000:
        return None  # it may be a large pool, which is not to be listed
    odds = explainer.odds(node.value)
    return _Split(node, odds) if odds.size <= _MOST_RESULTS and not odds.is_cut else None


def either_of_one_roll(explainer: Explainer, node: Node) -> Ways | None:
    """`a or b`, where both look at one roll."""
    if not isinstance(node, Let) or len(events := joined(node.body, "or")) != 2:
        return None
    first, second = (explainer.chance(node.replace(body=event)) for event in events)
    both = explainer.known_chance(node.replace(body=If(events[0], events[1], Const(0))))
    if both.fraction in (first.fraction, second.fraction):
        return None  # one holds the other, and counting is plainer
    if both.count:
        explainer.say(f"Both happen with chance {both}.")
    return either(explainer, first, second, both)


def chance_by_roll(explainer: Explainer, node: Node) -> Ways | None:
    if not (split := _split(explainer, node)):
        return None
    groups = split.groups(lambda rest: explainer.known_chance(rest).fraction)
    cases = [(values, explainer.known_chance(split.rest[values[0]])) for values in groups]
    cases = [(values, then) for values, then in cases if then.count]
    if not 0 < len(cases) <= MOST_PARTS:
        return None
    if len(cases) == 1 and cases[0][1].fraction == 1:
        values = cases[0][0]
        ways, which = Ways.of(split.odds, values), outcomes(values)
        when = f"when {split.name} is {which}" if which else f"on some results of {split.name}"
        explainer.say(f"It succeeds {when}, and only then: {ways}.")
        return ways
    terms = []
    for values, then in cases:
        terms.append(Ways.of(split.odds, values) * then)
        product = f"{Ways.of(split.odds, values)} x {then} = {terms[-1]}"
        explainer.say(f"{split.case(values)}, it succeeds with chance {then}: {product}.")
    ways = sum(terms, NEVER)
    if len(terms) > 1:
        explainer.say(
            f"No two of these cases can both happen, so add them: {added(terms)} = {ways}."
        )
    return ways


def average_by_roll(explainer: Explainer, node: Node) -> Fraction | None:
    if not (split := _split(explainer, node)):
        return None
    groups = split.groups(lambda rest: _branch(explainer, rest))
    if not 1 < len(groups) <= MOST_PARTS:
        return None
    cases = []
    for values in groups:
        ways = Ways.of(split.odds, values)
        total = sum(split.odds.weights[x] * explainer.known_average(split.rest[x]) for x in values)
        cases.append((ways, Fraction(total, ways.count)))
        explainer.say(f"{split.case(values)}, the result averages {amount(cases[-1][1])}.")
    return _weighted(explainer, cases)


def _branch(explainer: Explainer, node: Node) -> tuple[bool, ...]:
    """Which way each test goes, for as long as the tests roll nothing."""
    turns: list[bool] = []
    while isinstance(node := simplified(node), If) and node.test.facts.is_pure:
        turns.append(explainer.constant(node.test) != 0)
        node = node.then if turns[-1] else node.otherwise
    return tuple(turns)
