"""Exact odds for dice.

>>> from boxcars import d
>>> (d(20) + 5 >= 15).chance()
Fraction(11, 20)

What `__all__` names is public, and so is `boxcars.games`. Every other module is internal.
"""

TYPE_CHECKING = False  # importing `typing` would cost more than all the rest of this file
if TYPE_CHECKING:
    from boxcars.dice import (
        Deck,
        Die,
        Pool,
        best,
        chain,
        chance,
        d,
        fold,
        highest,
        lowest,
        parse,
        rule,
        worst,
    )
    from boxcars.errors import DiceError
    from boxcars.questions.army_files import read_army
    from boxcars.questions.asking import ask, compare
    from boxcars.report.answer import Answer, Roll
    from boxcars.report.odds import Odds

__all__ = [
    "Answer",
    "Deck",
    "DiceError",
    "Die",
    "Odds",
    "Pool",
    "Roll",
    "ask",
    "best",
    "chain",
    "chance",
    "compare",
    "d",
    "fold",
    "highest",
    "lowest",
    "parse",
    "read_army",
    "rule",
    "worst",
]

_OUTSIDE_DICE = {
    "Answer": "report.answer",
    "DiceError": "errors",
    "Odds": "report.odds",
    "Roll": "report.answer",
    "ask": "questions.asking",
    "compare": "questions.asking",
    "read_army": "questions.army_files",
}


def _load(name: str) -> object:
    """Import a public name on first use, so that the command line pays for none of them."""
    from importlib import import_module

    if name == "games":
        return import_module("boxcars.games")
    if name not in __all__:
        raise AttributeError(f"module 'boxcars' has no attribute {name!r}")
    found = getattr(import_module(f"boxcars.{_OUTSIDE_DICE.get(name, 'dice')}"), name)
    if name == "ask":
        # A program that asks will ask again, so its first question should not be the slow one.
        import_module("boxcars.engine.exact").preload()
    globals()[name] = found
    return found


def __dir__() -> list[str]:
    return [*__all__, "games"]


if not TYPE_CHECKING:  # a type checker that saw this would accept any misspelt name
    __getattr__ = _load
