"""The choices of a solved game as tables: what the player sees, and what to do."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

from boxcars.engine.exact.game import Game, RerollGame
from boxcars.tree import display
from boxcars.tree.nodes import Best
from boxcars.tree.values import Bag, Number, Value, in_order, simplest


class Decision(NamedTuple):
    sees: tuple[Value, ...]
    action: str
    worth: Fraction
    """The mean from here on."""


class Policy(NamedTuple):
    """For one place in the program where a choice is made."""

    choice: str
    names: list[str]
    decisions: list[Decision]
    is_rerolls: bool = False


def policies(game: Game) -> list[Policy]:
    places: dict[object, list[_Choice]] = {}
    for position, solved in game.solved.items():
        if isinstance(node := position.at, Best):
            names = [display.written(name) for name in sorted(node.facts.free)]
            sees = dict(zip(names, position.values, strict=True))  # a pool may be there twice
            means = tuple(simplest(Fraction(top or 0, unit)) for top, unit in solved.worths)
            place = node.origin, node.wants_least, len(means), *sees
            places.setdefault(place, []).append(_Choice(node, sees, means, solved.choice))
    return [*map(_of_choices, places.values()), *map(_of_rerolls, game.rerolls.values())]


class _Choice(NamedTuple):
    node: Best
    sees: dict[str, Value]
    means: tuple[Number, ...]
    taken: int

    def decision(self, sees: Iterable[Value]) -> Decision:
        action = self.node.options[self.taken].origin.phrase or f"option {self.taken + 1}"
        return Decision(tuple(sees), action, Fraction(self.means[self.taken]))


def _of_choices(choices: list[_Choice]) -> Policy:
    node, sees, means, _ = choices[0]
    names, decisions = [*sees], {each.decision(each.sees.values()) for each in choices}
    if len({each.sees for each in decisions}) < len(decisions):
        # The names do not tell the positions apart, as in a Python function. The means always do.
        names = [f"option {place + 1}'s mean" for place in range(len(means))]
        decisions = {each.decision(each.means) for each in choices}
    by_state = {each.sees: each for each in decisions}
    phrase = node.origin.phrase or ("worst" if node.wants_least else "best")
    return Policy(phrase, names, [by_state[state] for state in in_order(by_state)])


def _of_rerolls(game: RerollGame) -> Policy:
    decisions = []
    for left in range(game.times, 0, -1):
        for roll in game.plan.rolls.values():
            pick = game.plan.best(roll, left)
            action = f"throw {faces(pick.throw)} again" if pick.throw else "keep all"
            decisions.append(Decision((*game.seen.values(), left, Bag(roll)), action, pick.worth))
    names = [*map(display.written, game.seen), "rerolls left", "dice"]
    return Policy(game.node.origin.phrase or "best_rerolls", names, decisions, is_rerolls=True)


def faces(dice: tuple[Value, ...]) -> str:
    return ", ".join(str(face) or '""' for face in dice)
