"""What players call a calculator's parameters, its outputs and their values."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from typing import Any

from msgspec import Struct, structs

from boxcars.core import words
from boxcars.report.outcomes import as_typed
from boxcars.tree.values import Number


class Caption(Struct, frozen=True):
    label: str
    """As in the middle of a sentence: "save bonus", "Feel No Pain"."""
    is_chance: bool = False
    """Its numbers are shown as percentages."""
    suffix: str = ""
    """What follows a number, such as the + of a save of 3+."""
    names: Mapping[Any, str] = {}
    """The values that have a name of their own."""

    def say(self, value: Any) -> str:
        if isinstance(value, Hashable) and value in self.names:
            return self.names[value]
        if isinstance(value, bool) or not isinstance(value, Number):
            return {True: "yes", False: "no"}[value] if isinstance(value, bool) else as_typed(value)
        return words.percent(value) if self.is_chance else as_typed(value) + self.suffix


class Captions(Struct, frozen=True):
    """By name. A program has none: its names are the user's own."""

    parameters: Mapping[str, Caption] = {}
    """That of a path through a list, such as `then.ap`, has `{}` for the number."""
    outputs: Mapping[str, Caption] = {}

    def parameter(self, name: str) -> Caption | None:
        """Of a name, or of a path such as `then.1.ap`."""
        parts = name.split(".")
        # The first attack or group is outside its list, so a list's number 1 is the second.
        numbers = [int(x) + 1 for x in parts if x.isdecimal() and len(x) < 9]
        caption = self.parameters.get(".".join(x for x in parts if not x.isdecimal()))
        if caption and caption.label.count("{}") == len(numbers):
            return structs.replace(caption, label=caption.label.format(*numbers))
        return None
