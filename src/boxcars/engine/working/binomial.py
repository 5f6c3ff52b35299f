"""How many of several like tries succeed."""

from __future__ import annotations

from math import comb

from boxcars.core import words
from boxcars.engine.working.explainer import MOST_PARTS, Explainer
from boxcars.engine.working.figures import NEVER, Ways, added, outcomes
from boxcars.engine.working.independent import at_least_once, every_time, is_short
from boxcars.engine.working.patterns import Target, like_dice
from boxcars.tree.nodes import Node

_MOST_TRIES = 1000


def _tries(explainer: Explainer, node: Node) -> tuple[Target, int, Node] | None:
    """The node as a test of the total of a fixed number of tries, and one such try."""
    target = explainer.target(node)
    if not target or not (found := like_dice(target.roll)):
        return None
    times = explainer.constant(found[0])
    return (target, times, found[1]) if isinstance(times, int) and times > 1 else None


def none_or_all(explainer: Explainer, node: Node) -> Ways | None:
    if not (found := _tries(explainer, node)):
        return None
    target, times, one = found
    odds = explainer.odds(one)
    if not odds.is_whole or odds.lowest != 0 or not is_short(explainer.known_chance(one), times):
        return None
    match target.comparison:
        case (">=", 1) | (">", 0) | ("!=", 0):
            return at_least_once(explainer, explainer.chance(one), times)
        case ("<", 1) | ("<=", 0) | ("==", 0):
            return every_time(explainer, explainer.chance(one).opposite, times, "fail")
        case (">=" | "==", bar) if bar == times and explainer.is_yes_or_no(one):
            return every_time(explainer, explainer.chance(one), times, "succeed")
    return None


def formula(explainer: Explainer, node: Node) -> Ways | None:
    if not (found := _tries(explainer, node)):
        return None
    target, times, one = found
    if times > _MOST_TRIES or not explainer.is_yes_or_no(one):
        return None
    success = explainer.chance(one)
    if not is_short(success, times * 8):
        return None
    wanted = [count for count in range(times + 1) if target.holds(count)]
    others = [count for count in range(times + 1) if not target.holds(count)]
    if not wanted or not others:
        return None
    need = f"You need {outcomes(wanted) or 'certain numbers'} of the {times} tries to succeed."
    if len(wanted) <= len(others):
        explainer.say(need)
        return _any_count(explainer, success, times, wanted)
    explainer.say(f"{need} It is quicker to add up the ways to miss.")
    missed = _any_count(explainer, success, times, others)
    explainer.say(f"That leaves 100% - {missed.percent} = {missed.opposite.percent}.")
    return missed.opposite


def _any_count(explainer: Explainer, success: Ways, times: int, counts: list[int]) -> Ways:
    failure = success.opposite
    terms = [Ways(comb(times, k), 1) * success**k * failure ** (times - k) for k in counts]
    ways = sum(terms, NEVER)
    if len(counts) > MOST_PARTS:
        explainer.say(
            f"Exactly k succeed with chance (the ways to choose k of {times}) x "
            f"({success})^k x ({failure})^({times} - k)."
        )
        explainer.say(
            f"Adding that up for each k of {outcomes(counts) or 'those'} gives {ways.percent}."
        )
        return ways
    for k, term in zip(counts, terms, strict=True):
        powers = [(success, k), (failure, times - k)]
        factors = [f"({base})^{n}" if n > 1 else str(base) for base, n in powers if n]
        product = " x ".join([words.plural(comb(times, k), "way"), *factors])
        explainer.say(f"{words.plural(k, 'success', 'successes')}: {product} = {term.percent}.")
    if len(terms) > 1:
        parts = added(term.percent for term in terms)
        explainer.say(f"Before rounding, {parts} comes to {ways.percent}.")
    return ways
