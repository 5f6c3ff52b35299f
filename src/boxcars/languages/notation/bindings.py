"""Giving a roll a name.

A pool's name stands for two variables: its total and its dice. Only once all its uses are lowered
is it known whether the dice are needed. If not, the total alone is bound, which has fewer cases.
"""

from __future__ import annotations

from collections.abc import Collection

from msgspec import Struct, structs

from boxcars.languages.notation.context import Meaning
from boxcars.tree import operators
from boxcars.tree.nodes import Let, Node, Op, Origin, Var


class Binding(Struct, frozen=True):
    variable: str
    value: Meaning

    @property
    def dice(self) -> str:
        return f"{self.variable}#dice"

    def used(self, origin: Origin) -> Meaning:
        """What the name means."""
        value, variable = structs.replace(self.value, die=None), Var(self.variable)
        if value.pool is None or value.pool is value.total:
            return structs.replace(value, total=variable, pool=value.pool and variable)
        total = Op(operators.SUM, (variable,), origin=origin)
        return structs.replace(value, total=total, pool=Var(self.dice))

    def rolls(self, needed: Collection[str]) -> list[tuple[str, Node]]:
        """The variables to bind, in order, for a body that uses these."""
        if self.value.pool is None or self.dice not in needed:
            return [(self.variable, self.value.total)]
        return [(self.dice, self.value.pool), *self.alias(needed)]

    def alias(self, needed: Collection[str]) -> list[tuple[str, Node]]:
        is_both = self.variable in needed and self.dice in needed
        return [(self.variable, Var(self.dice))] if is_both else []


def bound(rolls: list[tuple[str, Node]], body: Node) -> Node:
    for name, value in reversed(rolls):
        body = Let(name, value, body)
    return body
