"""Counting equally likely rolls."""

from __future__ import annotations

from fractions import Fraction

from boxcars.core import words
from boxcars.engine.working.explainer import Explainer
from boxcars.engine.working.figures import Ways, added, amount, outcomes
from boxcars.engine.working.naming import name
from boxcars.engine.working.patterns import Target, compared, like_dice, roll_count, simplified
from boxcars.tree import operators as ops
from boxcars.tree.build import op
from boxcars.tree.nodes import Const, Node, Op, Uniform
from boxcars.tree.values import Value, in_order, simplest

_WIDEST_GRID = 100
_MOST_OUTCOMES = 10_000


def without_modifier(explainer: Explainer, node: Node) -> Ways | None:
    """`d20 + 5 >= 14` asks for 9 or more on the die."""
    target = explainer.target(node)
    if not (target and target.comparison and isinstance(target.roll, Op)):
        return None
    terms = {term: explainer.constant(term) for term in target.roll.args}
    rolled = [term for term in target.roll.args if terms[term] is None]
    if target.roll.operator is not ops.ADD or len(rolled) == len(target.roll.args):
        return None
    sign, bar = target.comparison
    modifier = sum(terms[term] or 0 for term in target.roll.args)
    dice = rolled[0] if len(rolled) == 1 else op(ops.ADD, *rolled)
    needed = simplest(bar - modifier)
    goal = Target(dice, ops.COMPARISONS[sign], [None, needed]).goal
    subtraction = added([amount(bar), amount(-modifier)])
    explainer.say(f"As {subtraction} = {amount(needed)}, you need {goal} on {name(dice)}.")
    return explainer.chance(compared(dice, sign, needed))


def grid(explainer: Explainer, node: Node) -> Ways | None:
    """Two dice against each other, or their total against a number, row by row."""
    target = explainer.target(node)
    if target and (dice := _two_dice(target.roll)):
        goal = f"make {target.goal}"

        def holds(a: int, b: int) -> bool:
            return target.holds(a + b)
    elif isinstance(node, Op) and node.operator in ops.COMPARISONS.values():
        dice, goal = [simplified(arg) for arg in node.args], f"make {name(node, 'it')} true"

        def holds(a: int, b: int) -> bool:
            return bool(node.operator(a, b))
    else:
        return None
    rows, columns = map(_faces, dice)
    if not rows or not columns:
        return None
    counts = [sum(holds(a, b) for b in columns) for a in rows]
    ways = Ways(sum(counts), len(rows) * len(columns))
    explainer.say(
        f"The two dice make a grid of {len(rows)} x {len(columns)} = {ways.total} equal pairs."
    )
    explainer.say(
        f"For each face of the first die, from {rows[0]} to {rows[-1]}, count the faces of the "
        f"second that {goal}: {added(counts)} = {ways.count}, which is {ways}."
    )
    return ways


def _two_dice(total: Node) -> list[Node] | None:
    match total, like_dice(total):
        case Op(ops.ADD, (first, second)), _:
            return [simplified(first), simplified(second)]
        case _, (Const(2), die):
            return [die, die]
    return None


def _faces(die: Node) -> range | None:
    match die:
        case Uniform(Const(int(low)), Const(int(high))) if 0 < high - low < _WIDEST_GRID:
            return range(low, high + 1) if abs(low) < 10**6 else None
    return None


def opposed_rolls(explainer: Explainer, node: Node) -> Ways | None:
    """The same grid, where each row and column stands for several rolls."""
    if not isinstance(node, Op) or node.operator not in ops.COMPARISONS.values():
        return None
    if any(arg.facts.is_pure for arg in node.args):
        return None
    rows, columns = (_counts(explainer, arg) for arg in node.args)
    if not 0 < len(rows) * len(columns) <= _WIDEST_GRID**2:
        return None
    passing = [
        (n, sum(m for b, m in columns.items() if node.operator(a, b))) for a, n in rows.items()
    ]
    sizes = sum(rows.values()), sum(columns.values())
    ways = Ways(sum(n * m for n, m in passing), sizes[0] * sizes[1])
    explainer.say(
        f"There are {sizes[0]:,} x {sizes[1]:,} = {ways.total:,} equally likely pairs of rolls."
    )
    explainer.say(
        f"For each result of {name(node.args[0], 'the first')}, multiply its ways by the ways "
        f"for {name(node.args[1], 'the second')} to make the test true: "
        f"{added(f'{n} x {m}' for n, m in passing)} = {ways.count}."
    )
    return ways


def favourable_rolls(explainer: Explainer, node: Node) -> Ways | None:
    target = explainer.target(node)
    if not target or not (counts := _counts(explainer, target.roll)):
        return None
    rolls = sum(counts.values())
    wanted = {outcome: count for outcome, count in counts.items() if target.holds(outcome)}
    ways = Ways(sum(wanted.values()), rolls)
    which = outcomes(wanted)
    if isinstance(target.roll, Uniform):
        faces = f"{ways.count:,} of the {rolls:,} faces of {name(target.roll, 'the die')}"
        detail = f" ({which})" if which and ways.count > 1 else ""
        explainer.say(f"You get {target.goal} on {faces}{detail}: {ways}.")
        return ways
    explainer.say(
        f"There are {rolls:,} equally likely ways to roll {name(target.roll, 'the dice')}."
    )
    if which and len(wanted) > 1:
        explainer.say(f"Count those that give {which}: {added(wanted.values())} = {ways.count}.")
    else:
        explainer.say(f"Of those, {ways.count:,} give {target.goal}.")
    return ways


def average(explainer: Explainer, node: Node) -> Fraction | None:
    counts = _counts(explainer, node)
    if (rolls := sum(counts.values())) <= 1 or not explainer.odds(node).is_numeric:
        return None
    total = sum(outcome * count for outcome, count in counts.items())
    products = added(f"{amount(outcome)} x {count}" for outcome, count in counts.items())
    explainer.say(f"There are {rolls:,} equally likely ways to roll {name(node, 'the dice')}.")
    explainer.say(f"Add each result times its number of ways: {products} = {amount(total)}.")
    mean = Fraction(total, rolls)
    explainer.say(
        f"Share that among the rolls: {amount(total)} / {rolls:,} = {words.number(mean)}."
    )
    return mean


def _counts(explainer: Explainer, node: Node) -> dict[Value, int]:
    """How many rolls give each outcome, in rising order; nothing if they cannot be counted."""
    rolls = roll_count(node)
    if not rolls or (odds := explainer.odds(node)).size > _MOST_OUTCOMES:
        return {}
    return {x: odds.weights[x] * rolls // odds.total for x in in_order(odds.weights)}
