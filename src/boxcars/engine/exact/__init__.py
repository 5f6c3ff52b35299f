"""Exact odds of a tree."""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module

from boxcars import limits
from boxcars.core.budget import Budget
from boxcars.core.distribution import Distribution
from boxcars.engine.exact import unrolled
from boxcars.engine.exact.evaluator import Endless, Evaluator, Settings
from boxcars.errors import DiceError
from boxcars.tree.nodes import Node
from boxcars.tree.values import Value, in_order

_FIRST_SHARE = 1 / 16  # of the tail, for each open-ended part
_LEAST_ALLOWANCE = 1e-250
_FIRST_DEPTH = 16
_HOPELESS_DEPTH = 1024
_POWER_ERROR = 1e-29

_LAZY_MODULES = (
    "boxcars.core.flows",
    "boxcars.core.keep_formulas",
    "boxcars.core.keeps",
    "boxcars.core.products",
    "boxcars.engine.exact.calls",
    "boxcars.engine.exact.forcing",
    "boxcars.engine.exact.loops",
    "boxcars.engine.exact.pools.reading",
)


def odds(
    node: Node,
    budget: Budget,
    *,
    tail: float = limits.TAIL,
    depth: int | None = None,
    fast: bool = True,
) -> Distribution:
    """The odds of a tree that uses no outside names, leaving out a chance of at most `tail`.

    With a `depth`, loops and calls are cut there instead, whatever that leaves out. Without
    `fast`, every pool is listed: that is the definition which the fast methods are tested against.
    """
    settings = Settings(budget, tail * _FIRST_SHARE, fast, rounds=depth, calls=depth)
    result = _within_tail(lambda evaluator: evaluator.listed(node), settings, tail)
    if result.error > limits.ROUNDING_ERROR:
        message = f"rounding could move a chance here by more than {limits.ROUNDING_ERROR:g}"
        raise DiceError("limit", message, "estimate the odds with `boxcars simulate`")
    return result


def possible_elements(node: Node, budget: Budget) -> list[Value]:
    """The atoms that a pool's dice can show, in rising order."""
    evaluator = Evaluator(Settings(budget, limits.TAIL * _FIRST_SHARE**3))
    return in_order(unrolled.possible_atoms(evaluator.run(node)))


def preload() -> None:
    """Import now what would be imported on first use, for a process that will answer often."""
    for module in _LAZY_MODULES:
        import_module(module)


def _within_tail(
    compute: Callable[[Evaluator], Distribution], settings: Settings, tail: float
) -> Distribution:
    """Try again, following endless parts further, until little enough is left out.

    The tail is not shared out in advance: weights are lower bounds, so a result shows what it
    lacks in all, even where a condition has magnified that.
    """
    lacked = 1.0
    while True:
        evaluator = Evaluator(settings)
        try:
            result = compute(evaluator)
        except Endless as endless:
            if settings.calls is not None:
                raise endless.error from None
            settings = settings.changed(calls=_FIRST_DEPTH)
            continue
        lacks = (result.total - result.mass) / max(result.total, 1)
        if lacks <= tail or settings.rounds is not None:
            return _marked(result) if evaluator.plain.has_rounded else result
        settings = _further(settings, tail / lacks, is_stuck=lacks > 0.999 * lacked)
        lacked = lacks


def _further(settings: Settings, excess: float, is_stuck: bool) -> Settings:
    if settings.calls is None:
        if settings.allowance > _LEAST_ALLOWANCE:
            return settings.changed(allowance=settings.allowance * max(excess / 4, 1e-30))
        raise DiceError("value", "this condition is never true, or has almost no chance")
    if is_stuck and settings.calls >= _HOPELESS_DEPTH:
        hint = "check that each function stops calling itself"
        raise DiceError("value", "these calls have a real chance of never ending", hint)
    return settings.changed(calls=2 * settings.calls, allowance=settings.allowance / 16)


def _marked(result: Distribution) -> Distribution:
    return Distribution(result.weights, result.total, result.error + _POWER_ERROR)
