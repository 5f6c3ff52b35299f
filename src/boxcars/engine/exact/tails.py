"""How far to follow endless rolls.

The tail is not shared out in advance. Weights are lower bounds, so a result shows what it lacks
in all, even where a condition has magnified that; if it is too much, the tree is run again.
"""

from __future__ import annotations

from boxcars import limits
from boxcars.core.budget import meets_fixed_limit
from boxcars.core.distribution import Distribution
from boxcars.engine.exact.arithmetic import shortfall
from boxcars.engine.exact.evaluator import Endless, Evaluator, Settings
from boxcars.errors import DiceError
from boxcars.tree.nodes import Node

FIRST_SHARE = 1 / 16
"""Of the tail, for each open-ended part."""

_LEAST_TAIL_SHARE = 1e-280
_FIRST_DEPTH = 16
_HOPELESS_DEPTH = 1024
_WORK_TO_SHARPEN = 1.0
_SHORT_TABLE = 200  # worth running again to make every listed chance exact


def within(tail: float, node: Node, settings: Settings) -> tuple[Distribution, Evaluator]:
    result, last = settled(tail, node, settings)
    is_done = settings.rounds is not None or not result.is_cut
    return result if is_done else _sharpened(result, last, node, tail), last


def settled(tail: float, node: Node, settings: Settings) -> tuple[Distribution, Evaluator]:
    """Odds that leave out no more than the tail, and the evaluator that found them."""
    lacked = 1.0
    while True:
        evaluator = Evaluator(settings)
        try:
            result = _listed(evaluator, node)
        except Endless as endless:
            if settings.calls is not None:
                raise endless.error from None
            is_first_cycle = endless.error.kind == "value" and not settings.adds_later
            cure = {"adds_later": is_first_cycle, "calls": None if is_first_cycle else _FIRST_DEPTH}
            settings = settings.changed(**cure)
            continue
        if settings.rounds is not None or (lacks := _lacking(result)) <= tail:
            return result, evaluator
        settings = _further(settings, tail / lacks, is_stuck=lacks > 0.999 * lacked)
        lacked = lacks


def _listed(evaluator: Evaluator, node: Node) -> Distribution:
    result = evaluator.listed(node)
    if evaluator.pure.has_rounded:
        result = Distribution(result.weights, result.total, result.error + limits.POWER_ERROR)
        result.has_roots = True
    return result


def _lacking(result: Distribution) -> float:
    return (result.total - result.mass) / result.total if result.is_cut else 0.0


def _further(settings: Settings, excess: float, is_stuck: bool) -> Settings:
    tail_share = max(settings.tail_share * max(excess / 4, 1e-30), _LEAST_TAIL_SHARE)
    if settings.calls is None:
        if settings.tail_share > _LEAST_TAIL_SHARE:
            return settings.changed(tail_share=tail_share)
        raise DiceError("value", "this is never possible, or has too small a chance to compute")
    if is_stuck and settings.calls >= _HOPELESS_DEPTH:
        message = "these calls go too deep to follow, or have a real chance of never ending"
        raise DiceError("value", message, "check that each function stops calling itself")
    tail_share = max(settings.tail_share / 16, _LEAST_TAIL_SHARE)
    return settings.changed(calls=2 * settings.calls, tail_share=tail_share)


def _sharpened(result: Distribution, last: Evaluator, node: Node, tail: float) -> Distribution:
    """Go further where that makes the answer exact, or at least each chance that it lists."""
    is_short = result.size <= _SHORT_TABLE and not result.error
    highest = result.highest if result.rest_from is not None else None
    times = shortfall(result, highest) if is_short and highest is not None else 0
    times = max(times, last.reader.shortfall)
    if times > 1 and (tail_share := last.settings.tail_share ** (1.25 * times)) > _LEAST_TAIL_SHARE:
        result = _if_quick(node, last.settings.changed(tail_share=tail_share)) or result
    if is_short and result.rest_from is not None and highest is not None:
        limit = min(result.rest_from, highest + 1)
        exact = result.part(lambda outcome: outcome < limit)
        if _lacking(exact) <= tail:
            exact.true_mean, exact.rest_from = result.true_mean, limit
            return exact
    return result


def _if_quick(node: Node, settings: Settings) -> Distribution | None:
    """There is a good answer already, so a better one is not worth a long wait."""
    try:
        return settings.budget.attempt(_WORK_TO_SHARPEN, lambda: _listed(Evaluator(settings), node))
    except DiceError as error:
        if not meets_fixed_limit(error):
            raise
        return None
