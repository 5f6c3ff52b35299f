"""Everyday dice notation, as typed in Roll20, Foundry VTT and Avrae. See `docs/notation.md`."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING

from boxcars.core.budget import Budget
from boxcars.errors import DiceError
from boxcars.languages.notation.dialects import DIALECTS
from boxcars.languages.notation.parser import Parser
from boxcars.languages.notation.source import Source
from boxcars.languages.notation.statements import lower
from boxcars.tree.program import Program
from boxcars.tree.values import Number

if TYPE_CHECKING:
    from boxcars.languages.scanner import Token

__all__ = ["DIALECTS", "highlight", "load", "parses"]


def load(
    text: str, params: Mapping[str, Number], budget: Budget, dialect: str = "default"
) -> Program:
    source, rules = Source(text), DIALECTS[dialect]
    return lower(Parser(source, rules, budget).script(), source, rules, params, budget)


def parses(text: str, names: Collection[str]) -> bool:
    """Whether the syntax is right. An unknown name is no fault of syntax here."""
    try:
        Parser(Source(text), DIALECTS["default"], Budget()).script()
    except DiceError as error:
        return error.kind != "syntax"
    return True


def highlight(text: str) -> list[Token]:
    from boxcars.languages.notation.highlighting import tokens

    return tokens(text)
