"""Calculators for well-known games. Each takes keyword arguments and gives a `Game`.

>>> from boxcars import games
>>> games.dnd5e(ac=14, bonus=5, advantage=True).hit.chance()
Fraction(21, 25)
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from boxcars.games import catalogue

if TYPE_CHECKING:
    from collections.abc import Callable

    from boxcars.games.game import Game as Game

    binomial: Callable[..., Game]
    dnd5e: Callable[..., Game]
    dnd5e_save: Callable[..., Game]
    fight: Callable[..., Game]
    pity: Callable[..., Game]
    pool: Callable[..., Game]
    prd: Callable[..., Game]
    proc: Callable[..., Game]
    versus: Callable[..., Game]
    warhammer: Callable[..., Game]
else:
    __all__ = ["Game", *sorted(name.replace("-", "_") for name in catalogue.NAMES)]

    def __getattr__(name):
        """Load a calculator on first use, so that starting up pays for none of them."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from boxcars.games.game import Game

        found = Game if name == "Game" else catalogue.calculator(name.replace("_", "-")).function()
        return globals().setdefault(name, found)

    def __dir__():
        return __all__
