"""Dice as Python objects. Each only builds a tree; the engine does the reading."""

from boxcars.dice.die import Die, best, chance, d, highest, lowest, worst
from boxcars.dice.parsing import parse
from boxcars.dice.pool import Deck, Pool
from boxcars.dice.rules import chain, fold, rule

__all__ = [
    "Deck",
    "Die",
    "Pool",
    "best",
    "chain",
    "chance",
    "d",
    "fold",
    "highest",
    "lowest",
    "parse",
    "rule",
    "worst",
]
