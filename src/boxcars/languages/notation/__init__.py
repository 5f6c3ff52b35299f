"""Everyday dice notation, as typed in Roll20, Foundry VTT and Avrae. See `docs/notation.md`."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from msgspec import Struct

from boxcars.core.budget import Budget
from boxcars.languages.notation import statements
from boxcars.languages.notation.dialects import DIALECTS, Dialect
from boxcars.languages.notation.parser import Parser
from boxcars.languages.notation.source import Source
from boxcars.languages.notation.syntax import Script
from boxcars.tree.program import Program, Wanted
from boxcars.tree.values import Number

if TYPE_CHECKING:
    from boxcars.languages.scanner import Token

__all__ = ["DIALECTS", "highlight", "lower", "parse"]


class Parsed(Struct, frozen=True):
    script: Script
    source: Source
    dialect: Dialect


def parse(text: str, budget: Budget, dialect: str = "default") -> Parsed:
    source, rules = Source(text), DIALECTS[dialect]
    return Parsed(Parser(source, rules, budget).script(), source, rules)


def lower(parsed: Parsed, params: Mapping[str, Number], budget: Budget, wanted: Wanted) -> Program:
    return statements.lower(parsed.script, parsed.source, parsed.dialect, params, budget)


def highlight(text: str) -> list[Token]:
    from boxcars.languages.notation.highlighting import tokens

    return tokens(text)
