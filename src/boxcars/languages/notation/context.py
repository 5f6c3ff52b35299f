"""What the parts of a program have been lowered to so far."""

from __future__ import annotations

from msgspec import Struct

from boxcars.core.budget import Budget
from boxcars.errors import DiceError
from boxcars.languages.notation.dialects import Dialect
from boxcars.languages.notation.faces import Stretch
from boxcars.languages.notation.source import Source
from boxcars.languages.notation.syntax import Expr, Part
from boxcars.tree import operators, powers
from boxcars.tree.nodes import NOWHERE, Const, Node, Op, Origin, Union
from boxcars.tree.operators import Operator

ZERO, ONE = Const(0), Const(1)
WHOLE_HINT = "it must be a whole number, 0 or more: try floor(...) or max(0, ...)"


class Meaning(Struct, frozen=True):
    total: Node
    pool: Node | None = None
    """The single dice, if this is a pool."""
    yes_no: bool = False
    faces: list[Stretch] | None = None
    """The faces, if this is a pool of several dice and they are known."""


class Context:
    def __init__(self, source: Source, dialect: Dialect, budget: Budget) -> None:
        self.source, self.dialect, self.budget = source, dialect, budget
        self.meanings: dict[Expr, Meaning] = {}
        self.has_fractions = False
        """Until this is true, every value is whole and needs no rounding."""

    def total(self, expr: Expr) -> Node:
        return self.meanings[expr].total

    def origin(self, part: Part, hint: str | None = None) -> Origin:
        return Origin(self.source.span(part.start, part.end), None, self.source.quote(part), hint)

    def pool(self, pool: Node, part: Part, faces: list[Stretch] | None = None) -> Meaning:
        return Meaning(Op(operators.SUM, (pool,), origin=self.origin(part)), pool, faces=faces)

    def refusal(self, part: Part, message: str, hint: str | None = None) -> DiceError:
        return self.source.error("value", message, hint, part)


def folded(operator: Operator, *args: Node, origin: Origin = NOWHERE) -> Node:
    """An operation, done at once if its arguments are constants.

    One that fails is left in the tree, since its branch may never run. So is a power that must
    be rounded, since the answer has to say so.
    """
    values = [arg.value for arg in args if isinstance(arg, Const)]
    if len(values) == len(args):
        try:
            is_power = operator is operators.POWER
            value, is_exact = powers.power(*values) if is_power else (operator(*values), True)
            if is_exact:
                return Const(value)
        except DiceError:
            pass
    return Op(operator, args, origin=origin)


def joined(pools: list[Node]) -> Node:
    return pools[0] if len(pools) == 1 else Union(tuple(pools))
