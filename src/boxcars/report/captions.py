"""What players call a calculator's parameters, its outputs and their values."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from msgspec import Struct


class Caption(Struct, frozen=True):
    label: str
    """As in the middle of a sentence: "save bonus", "Feel No Pain"."""
    is_chance: bool = False
    """Its numbers are shown as percentages."""
    suffix: str = ""
    """What follows a number, such as the + of a save of 3+."""
    names: Mapping[Any, str] = {}
    """The values that have a name of their own."""


class Captions(Struct, frozen=True):
    """By name. A program has none: its names are the user's own."""

    parameters: Mapping[str, Caption] = {}
    outputs: Mapping[str, Caption] = {}
