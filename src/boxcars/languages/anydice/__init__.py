"""AnyDice: an interpreter whose dice are values, since its programs may look inside them."""

from __future__ import annotations

from collections.abc import Mapping

from boxcars.core.budget import Budget
from boxcars.languages.anydice.parser import parse
from boxcars.languages.anydice.syntax import Script
from boxcars.languages.anydice.tokens import KEYWORDS, highlight
from boxcars.tree.program import Program, Wanted
from boxcars.tree.values import Number

__all__ = ["KEYWORDS", "highlight", "lower", "parse"]


def lower(script: Script, params: Mapping[str, Number], budget: Budget, wanted: Wanted) -> Program:
    from boxcars.languages.anydice.interpreter import run  # detection needs only the parser

    return run(script, params, budget, wanted)
