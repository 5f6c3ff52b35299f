"""The odds that a game needs, found within the question's budget."""

from __future__ import annotations

from boxcars import limits
from boxcars.core.budget import Budget
from boxcars.dice import Die
from boxcars.dice.parsing import parsed
from boxcars.dice.rollable import odds_of
from boxcars.report.odds import Odds


class Reckoner:
    def __init__(self, budget: Budget | None = None, tail: float = limits.TAIL) -> None:
        self._budget = budget
        self._tail = tail

    @property
    def budget(self) -> Budget:
        """Outside a question, each calculation has a budget to itself."""
        return self._budget or Budget()

    def odds(self, die: Die) -> Odds:
        return odds_of(die, self.budget, self._tail)

    def parse(self, text: str) -> Die:
        return parsed(text, self.budget, language="notation")
