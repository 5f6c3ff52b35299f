"""Troll, the dice language of Torben Mogensen: `sum largest 3 4d6`."""

from __future__ import annotations

from collections.abc import Collection, Mapping

from boxcars.core.budget import Budget
from boxcars.errors import DiceError
from boxcars.languages.troll.lowering import lower
from boxcars.languages.troll.parser import parse
from boxcars.languages.troll.syntax import free_names
from boxcars.languages.troll.tokens import highlight
from boxcars.tree.program import Program
from boxcars.tree.values import Number

__all__ = ["highlight", "load", "parses"]


def load(text: str, params: Mapping[str, Number], budget: Budget) -> Program:
    return lower(parse(text, budget), params, budget)


def parses(text: str, names: Collection[str]) -> bool:
    """Whether this is a Troll program that uses no outside variables but these."""
    try:
        main = parse(text, Budget()).main
    except DiceError:
        return False
    return all(name in names for name in free_names(main))
