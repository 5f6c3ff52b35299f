"""The strategy of best play, for those who follow it or tell it."""

from __future__ import annotations

from boxcars import limits
from boxcars.core.budget import Budget
from boxcars.core.distribution import Distribution
from boxcars.core.rerolls import Plan
from boxcars.engine.exact import tails
from boxcars.engine.exact.evaluator import Endless, Evaluator, Settings
from boxcars.engine.exact.game import Position, reroll_key
from boxcars.engine.exact.pure import Scope
from boxcars.tree.nodes import Best, Const, Node, Rerolls
from boxcars.tree.values import Value


def without_choosing(node: Node, budget: Budget) -> Distribution:
    """The odds for a player who always takes the first option, and throws nothing again."""
    return tails.settled(limits.TAIL, node, _settings(budget).changed(plays_well=False))[0]


def choice(node: Best, names: Scope, budget: Budget) -> int:
    """The place of the option to take."""
    position = Position(node, tuple(names[name] for name in sorted(node.facts.free)))
    if position not in _evaluator(budget).game.solved:
        _run(node, names, budget)
    return _evaluator(budget).game.solved[position].choice


def plan(node: Rerolls, names: Scope, sizes: tuple[Value, ...], budget: Budget) -> Plan:
    """For so many dice, rerolls, and dice in each reroll."""
    count, times, most = map(Const, sizes)
    evaluator = _evaluator(budget)
    fixed = evaluator.remembered(
        (node, sizes), lambda: node.replace(count=count, times=times, most=most)
    )
    if (key := reroll_key(fixed, names, sizes)) not in evaluator.game.rerolls:
        _run(fixed, names, budget)
    return evaluator.game.rerolls[key].plan


def _settings(budget: Budget) -> Settings:
    return Settings(budget, limits.TAIL * tails.FIRST_SHARE)


def _evaluator(budget: Budget) -> Evaluator:
    """One for all the rolls of a question, so that the game is solved once."""
    if Evaluator not in budget.kept:
        budget.kept[Evaluator] = Evaluator(_settings(budget).changed(adds_later=True))
    return budget.kept[Evaluator]  # type: ignore[no-any-return]


def _run(node: Node, names: Scope, budget: Budget) -> None:
    try:
        _evaluator(budget).run(node, names)
    except Endless as endless:
        raise endless.error from None
