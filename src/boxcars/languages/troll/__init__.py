"""Troll, the dice language of Torben Mogensen: `sum largest 3 4d6`."""

from boxcars.languages.troll.lowering import lower
from boxcars.languages.troll.parser import parse
from boxcars.languages.troll.tokens import KEYWORDS, highlight

__all__ = ["KEYWORDS", "highlight", "lower", "parse"]
