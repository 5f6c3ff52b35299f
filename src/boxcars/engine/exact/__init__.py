"""Exact odds of a tree."""

from __future__ import annotations

from fractions import Fraction
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from boxcars import limits
from boxcars.advice import SIMULATE, Advice
from boxcars.core.budget import Budget
from boxcars.core.distribution import Distribution
from boxcars.core.precision import TooCoarse
from boxcars.engine.exact import tails, unrolled
from boxcars.engine.exact.evaluator import Evaluator, Settings
from boxcars.errors import DiceError
from boxcars.tree.nodes import Node
from boxcars.tree.program import Output, Program
from boxcars.tree.values import Value, in_order

if TYPE_CHECKING:
    from boxcars.engine.exact.game import Game

_LAZY_MODULES = (
    "boxcars.core.explosions",
    "boxcars.core.keep_formulas",
    "boxcars.core.products",
    "boxcars.engine.exact.loops",
    "boxcars.engine.exact.pools.bodies",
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
    settings = Settings(budget, tail * tails.FIRST_SHARE, fast, rounds=depth, calls=depth)
    return _solved(node, tail, settings).odds


class Solved(NamedTuple):
    odds: Distribution
    game: Game | None = None
    """The choices that were made on the way, if any."""


def solved(program: Program, output: Output, budget: Budget, tail: float = limits.TAIL) -> Solved:
    if output.odds:
        return Solved(_vouched_for(output.odds(), output.node, budget))
    return _solved(program.closed(output, budget), tail, Settings(budget, tail * tails.FIRST_SHARE))


def _solved(node: Node, tail: float, settings: Settings) -> Solved:
    result, evaluator = tails.within(tail, node, settings)
    result = _vouched_for(result, node, settings.budget)
    if result.error > limits.ROUNDING_ERROR:
        message = f"rounding could move a chance here by more than {limits.ROUNDING_ERROR:g}"
        raise DiceError("limit", message, Advice(SIMULATE))
    return Solved(result, vars(evaluator).get("game"))


def _vouched_for(odds: Distribution, node: Node, budget: Budget) -> Distribution:
    """Rounded odds, unless a fault, a chance or a statistic could hide in what was lost."""
    if not (odds.error and budget.precision.was_used):
        return odds
    from boxcars.engine.exact.extents import Surveyor

    surveyor = Surveyor()
    extent = surveyor.extent(node, {})
    if surveyor.may_fail:
        raise TooCoarse(needs_exact=True)
    width = (odds.highest - odds.lowest if odds.is_numeric else 0) + 1
    reach = extent.high - extent.low + 1 if extent else width
    if Fraction(odds.error) * (Fraction(reach, width) ** 2 + 1) > limits.ROUNDING_ERROR:
        raise TooCoarse
    odds.ends = extent[:2] if extent and extent.is_tight else ()
    return odds


def possible_elements(node: Node, budget: Budget) -> list[Value]:
    """The atoms that a pool's dice can show, in rising order."""
    evaluator = Evaluator(Settings(budget, limits.TAIL * tails.FIRST_SHARE**3))
    return in_order(unrolled.possible_atoms(evaluator.run(node)))


def preload() -> None:
    """Import now what would be imported on first use, for a process that will answer often."""
    for module in _LAZY_MODULES:
        import_module(module)
