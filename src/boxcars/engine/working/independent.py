"""Events on separate rolls: multiplying chances, one minus none, inclusion and exclusion."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from operator import mul

from boxcars.engine.working.explainer import MOST_PARTS, Explainer
from boxcars.engine.working.figures import Ways
from boxcars.engine.working.patterns import compared, is_single, is_test, simplified
from boxcars.tree import operators as ops
from boxcars.tree.nodes import Const, If, Node, Op, Repeat

_MOST_BITS = 1 << 18


def opposite(explainer: Explainer, node: Node) -> Ways | None:
    match node:
        case Op(ops.NOT, (event,)):
            ways = explainer.chance(event)
            explainer.say(f"The opposite has chance 1 - {ways} = {ways.opposite}.")
            return ways.opposite
        case Op(ops.UNEQUAL, (event, Const(0))) if _is_logic(simplified(event)):
            return explainer.chance(event)
    return None


def _is_logic(node: Node) -> bool:
    return is_test(node) or isinstance(node, If)


def joined(node: Node, word: str, depth: int = MOST_PARTS) -> list[Node]:
    """The events that the node joins with "and" or "or"; just itself if it does not."""
    node = node if node.facts.free else simplified(node)
    match word, node:
        case ("and", If(first, second, Const(0))) | ("or", If(first, Const(1), second)):
            parts: Sequence[Node] = first, second
        case "and", Op(ops.MULTIPLY, parts):
            pass
        case _, Op(ops.UNEQUAL, (If() as inner, Const(0))):
            parts = [inner]
        case ("and", Op(ops.MIN, parts)) | ("or", Op(ops.MAX | ops.ADD, parts)) if all(
            map(is_test, parts)
        ):
            pass
        case _:
            return [node]
    if len(parts) > MOST_PARTS or not depth:
        return [node]
    return [event for part in parts for event in joined(part, word, depth - 1)]


def all_or_any(explainer: Explainer, node: Node) -> Ways | None:
    for word, combine in (("and", _all_of), ("or", _any_of)):
        if 1 < len(events := joined(node, word)) <= MOST_PARTS:
            return combine(explainer, [explainer.chance(event) for event in events])
    return None


def _all_of(explainer: Explainer, chances: list[Ways]) -> Ways:
    ways = reduce(mul, chances)
    all_of = "Both" if len(chances) == 2 else f"All {len(chances)}"
    product = " x ".join(map(str, chances))
    explainer.say(f"{all_of} must happen, on separate rolls, so multiply: {product} = {ways}.")
    return ways


def _any_of(explainer: Explainer, chances: list[Ways]) -> Ways:
    if len(chances) == 2:
        first, second = chances
        explainer.say(f"Both happen with chance {first} x {second} = {first * second}.")
        return either(explainer, first, second, first * second)
    misses = [ways.opposite for ways in chances]
    none = reduce(mul, misses)
    explainer.say(f"All {len(misses)} fail with chance {' x '.join(map(str, misses))} = {none}.")
    return _anything_else(explainer, none)


def either(explainer: Explainer, first: Ways, second: Ways, both: Ways) -> Ways:
    ways = first + second - both
    if both.count:
        working = f"{first} + {second} - {both} = {ways}"
        explainer.say(f"Adding the two chances counts that twice, so take it off once: {working}.")
    else:
        explainer.say(f"They cannot both happen, so add them: {first} + {second} = {ways}.")
    return ways


def _anything_else(explainer: Explainer, none: Ways) -> Ways:
    explainer.say(f"Anything else has at least one success: 1 - {none} = {none.opposite}.")
    return none.opposite


def is_short(one: Ways, times: int) -> bool:
    """Whether the exact chance of this many tries is quick to work out."""
    return one.total.bit_length() * times <= _MOST_BITS


def every_time(explainer: Explainer, one: Ways, times: int, verb: str) -> Ways:
    ways, all_of = one**times, "Both" if times == 2 else f"All {times:,}"
    explainer.say(f"{all_of} {verb} with chance {one.repeated(times)} = {ways}.")
    return ways


def at_least_once(explainer: Explainer, one: Ways, times: int) -> Ways:
    explainer.say(f"One try fails with chance 1 - {one} = {one.opposite}.")
    return _anything_else(explainer, every_time(explainer, one.opposite, times, "fail"))


def best_or_worst(explainer: Explainer, node: Node) -> Ways | None:
    """The best die reaches a number if any does, and the worst if all do."""
    target = explainer.target(node)
    if not target or not target.comparison or target.comparison[0] in ("==", "!="):
        return None
    sign, bar = target.comparison
    roll = target.roll
    if isinstance(roll, Op) and roll.operator is ops.SUM:
        roll = simplified(roll.args[0])
    match roll:
        case Op(ops.MAX | ops.MIN as end, dice) if 1 < len(dice) <= MOST_PARTS:
            times = len(dice) if len(set(dice)) == 1 else None
        case Op(ops.HIGHEST | ops.LOWEST as end, (Repeat(Const(int(times)), die), Const(1))) if (
            times > 1 and is_single(die)
        ):
            dice = (die,)
        case _:
            return None
    is_highest = end in (ops.MAX, ops.HIGHEST)
    needs_all = is_highest != sign.startswith(">")
    which, how_many = "highest" if is_highest else "lowest", "every" if needs_all else "any"
    explainer.say(f"The {which} is {target.goal} if {how_many} one of them is.")
    if times is None:
        chances = [explainer.chance(compared(die, sign, bar)) for die in dice]
        return (_all_of if needs_all else _any_of)(explainer, chances)
    one = explainer.chance(compared(dice[0], sign, bar))
    if not is_short(one, times):
        return None
    return (
        every_time(explainer, one, times, "succeed")
        if needs_all
        else at_least_once(explainer, one, times)
    )
