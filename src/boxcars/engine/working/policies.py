"""The choices of a solved game as tables: what the player sees, and what to do."""

from __future__ import annotations

from fractions import Fraction
from typing import NamedTuple

from boxcars.engine.exact.game import Game, RerollGame
from boxcars.tree import display
from boxcars.tree.nodes import Best
from boxcars.tree.values import Bag, Value, in_order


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
    found: dict[object, tuple[str, list[str], dict[tuple[Value, ...], Decision]]] = {}
    for position, solved in game.solved.items():
        if isinstance(node := position.at, Best):
            names = [display.written(name) for name in sorted(node.facts.free)]
            sees = dict(zip(names, position.values, strict=True))  # a pool may be there twice
            phrase = node.origin.phrase or ("worst" if node.wants_least else "best")
            _, _, decisions = found.setdefault((node.origin.span, *sees), (phrase, [*sees], {}))
            action = node.options[solved.choice].origin.phrase or f"option {solved.choice + 1}"
            top, unit = solved.worths[solved.choice]
            state = tuple(sees.values())
            decisions[state] = Decision(state, action, Fraction(top or 0, unit))
    choices = [
        Policy(phrase, names, [decisions[state] for state in in_order(decisions)])
        for phrase, names, decisions in found.values()
    ]
    return choices + [_of_rerolls(each) for each in game.rerolls.values()]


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
