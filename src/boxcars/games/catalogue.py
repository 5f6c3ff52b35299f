"""The calculators by name. Each is loaded only when it is asked for."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

from boxcars.advice import suggestion
from boxcars.errors import DiceError

if TYPE_CHECKING:
    from boxcars.games.calculator import Calculator

TITLES = {
    "proc": "A random trigger, with extra dice or luck",
    "prd": "A chance that grows after each failure, as in Dota 2",
    "pity": "Rare drops with soft and hard pity, as in gacha games",
    "binomial": "Successes in several independent tries",
    "dnd5e": "A turn of attacks in D&D 5th edition",
    "dnd5e-save": "A saving throw against damage in D&D 5th edition",
    "fight": "Two sides taking turns in D&D 5th edition, until one falls",
    "warhammer": "A unit's attacks in Warhammer 40,000",
    "pool": "A pool of dice that counts successes",
    "versus": "One roll against another",
}
NAMES = tuple(TITLES)


def calculator(name: str) -> Calculator:
    if name not in TITLES:
        message = f"there is no calculator called {name[:40]!r}"
        raise DiceError("usage", message, suggestion(name.lower(), NAMES))
    found: Calculator = import_module(f"boxcars.games.rules.{name.replace('-', '_')}").CALCULATOR
    return found
