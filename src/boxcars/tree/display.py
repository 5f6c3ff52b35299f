"""What a language can tell the roller about showing its dice. None of it changes a value."""

from __future__ import annotations

from typing import Literal

from boxcars.tree.nodes import Origin
from boxcars.tree.values import Number

Order = Literal["thrown", "rising", "falling"]

# The roles that the roller knows.
TERM = "term"
"""Its throws are shown together."""
CALL = "call"
"""The terms that it reaches are shown where it stands."""
CONDITION = "condition"
"""A `Retry` whose discarded tries are not shown."""
WORTH = "worth"
"""The body of an `Each` that scores a die: above 0 is a success, below 0 a failure."""
ADJUSTED = "adjusted"
"""The body of an `Each` that changes what a die shows."""
REROLLED = "rerolled"
"""The body of an `Each` that throws a die again."""


def written(variable: str) -> str:
    """A name as the user knows it. What follows a # only tells it from others of that name."""
    return variable.partition("#")[0]


class Display(Origin, frozen=True):
    wording: tuple[str | Origin, ...] = ()
    """On an output or a named roll: its text, with an origin in place of each dice term."""
    order: Order = "thrown"
    criticals: tuple[tuple[str, str, Number], ...] = ()
    """On a term: marks for its dice, each with the sign and target of its test."""
