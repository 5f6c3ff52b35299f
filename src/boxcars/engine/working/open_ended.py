"""A die that may be thrown again without end. Each new throw is like the first."""

from __future__ import annotations

from fractions import Fraction

from boxcars.engine.working.explainer import MOST_PARTS, Explainer
from boxcars.engine.working.figures import Ways, amount
from boxcars.engine.working.naming import name
from boxcars.engine.working.patterns import substituted, tally
from boxcars.tree import operators as ops
from boxcars.tree.build import op
from boxcars.tree.nodes import Accumulate, Const, If, Let, Node, Uniform, Var


def average(explainer: Explainer, node: Node) -> Fraction | None:
    found = tally(node)
    if not found or not isinstance(loop := found.source, Accumulate):
        return None
    one = explainer.average(found.of(loop.body))
    again = explainer.known_chance(Let(loop.name, loop.body, loop.again))
    if again.fraction == 1:
        return None
    mean = one / again.opposite.fraction
    explainer.say(
        f"With chance {again} a throw adds a die just like itself, so: "
        f"average = {amount(one)} + {again} x average."
    )
    explainer.say(f"That makes the average {amount(one)} / ({again.opposite}) = {amount(mean)}.")
    return mean


def any_success(explainer: Explainer, node: Node) -> Ways | None:
    """A count of successes is above 0 unless every throw fails."""
    found = tally(node)
    if not found or not isinstance(loop := found.source, Accumulate):
        return None
    odds = explainer.odds(found.of(loop.body))
    if not odds.is_numeric or odds.lowest < 0:
        return None
    one = explainer.chance(found.of(loop.body))
    fails = op(ops.NOT, found.of(Var(loop.name)))
    retried = explainer.known_chance(Let(loop.name, loop.body, If(fails, loop.again, Const(0))))
    if not retried.count:
        explainer.say(
            "Only a success earns another throw, so the first throw settles whether any does."
        )
        return one
    if retried.fraction == 1:
        return None
    ways = one / retried.opposite
    explainer.say(
        f"With chance {retried} a throw fails but earns another just like it, so: "
        f"chance = {one} + {retried} x chance, which makes it {ways}."
    )
    return ways


def reaching(explainer: Explainer, node: Node) -> Ways | None:
    """Reaching a number with a fair die that goes on only from its highest face."""
    target = explainer.target(node)
    found = target and tally(target.roll)
    if not target or not found or found.changes or found.reader is not ops.SUM:
        return None
    match found.source, target.comparison:
        case Accumulate(_, Uniform(Const(1), Const(int(top)))) as loop, (
            ">=" | ">" as sign,
            int(bar),
        ):
            needed = bar + (sign == ">")
        case _:
            return None
    goes_on = explainer.known_chance(Let(loop.name, loop.body, loop.again)).fraction
    on_top = explainer.known_chance(substituted(loop.again, loop.name, Const(top))).fraction
    if goes_on * top != 1 or on_top != 1 or not 1 <= needed <= top * MOST_PARTS**2:
        return None
    tops, rest = divmod(needed - 1, top)
    last, run = Ways(top - rest, top), Ways(1, top) ** tops
    die = name(loop.body, "the die")
    if not tops:
        explainer.say(f"The first throw of {die} settles it, by showing {needed} or more: {last}.")
        return last
    throws = "throw" if tops == 1 else f"{tops} throws"
    explainer.say(f"To reach {needed}, the first {throws} of {die} must show {top}: {run}.")
    explainer.say(f"The next must show {needed} - {tops * top} = {rest + 1} or more: {last}.")
    explainer.say(f"Multiply: {run} x {last} = {run * last}.")
    return run * last
