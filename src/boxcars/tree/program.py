"""A program: named rolls and labelled outputs, as every language hands them over."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from msgspec import Struct

from boxcars.core.budget import Budget
from boxcars.core.distribution import Distribution
from boxcars.tree.nodes import Let, Node
from boxcars.tree.values import Number, Value, Word

Wanted = Callable[[str], bool]
"""Whether the output with this label is asked about."""


Setting = Number | str
"""The value of a parameter: a number, or the text of a roll or of a choice."""


class Rolled(Struct, frozen=True):
    """Dice from Python, as the value of a parameter."""

    text: str
    total: Node
    pool: Node | None = None


Given = Setting | Rolled


class Side(Struct, frozen=True):
    """One of the two results of an output."""

    label: str
    yes_no: bool


class Output(Struct, frozen=True):
    label: str
    node: Node
    reading: str
    """How the text was read, in plain words."""
    yes_no: bool = False
    """Its outcomes are 1 for yes and 0 for no, so it is shown as one chance."""
    shares_rolls: bool = True
    """False if `node` rolls the named rolls for itself, as a condition must."""
    sides: tuple[Side, Side] | None = None
    """If its outcomes are pairs that belong in a grid."""
    odds: Callable[[], Distribution] | None = None
    """A quicker way to the odds of `node`. It spends the budget of the loading."""


class Program(Struct, frozen=True):
    language: str
    outputs: tuple[Output, ...]
    named: tuple[tuple[str, Node], ...] = ()
    """Rolls that the outputs share, in order. Each is rolled whether or not it is used."""
    parameters: Mapping[str, Setting] = {}
    """The outside variables as used, defaults included."""
    notes: tuple[str, ...] = ()
    show: Callable[[Value], str] | None = None
    """How the language prints a value, if it has a way of its own."""
    dialect: str | None = None
    words: tuple[Word, ...] = ()
    """Every text that it holds, in the order of a table."""
    menus: Mapping[str, Mapping[str, Setting]] = {}
    """The parameters that offer choices, with the value for each label."""

    def closed(self, output: Output, budget: Budget | None = None) -> Node:
        """The output as a tree that stands alone. Thousands of names make that costly."""
        node = output.node
        for name, value in reversed(self.named if output.shares_rolls else ()):
            if budget:
                budget.tick()
            node = Let(name, value, node)
        return node
