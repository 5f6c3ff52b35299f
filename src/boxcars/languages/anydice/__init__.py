"""AnyDice: an interpreter whose dice are values, since its programs may look inside them."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING

from boxcars.errors import DiceError
from boxcars.languages.anydice.parser import parse
from boxcars.languages.anydice.tokens import highlight

if TYPE_CHECKING:
    from boxcars.core.budget import Budget
    from boxcars.tree.program import Program
    from boxcars.tree.values import Number

__all__ = ["highlight", "load", "parses"]


def load(text: str, params: Mapping[str, Number], budget: Budget) -> Program:
    """Run a program. Its outputs are tables of odds, already worked out."""
    script = parse(text)
    from boxcars.languages.anydice.interpreter import run  # detection needs only the parser

    return run(script, text, params, budget)


def parses(text: str, names: Collection[str] = ()) -> bool:
    """Whether this is AnyDice with an `output` statement. Names make no difference to that."""
    try:
        return "output" in text and parse(text).has_output
    except DiceError:
        return False
