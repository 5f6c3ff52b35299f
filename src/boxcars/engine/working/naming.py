"""What the steps call a part of the tree."""

from __future__ import annotations

from boxcars.engine.working.figures import amount
from boxcars.tree import display
from boxcars.tree import operators as ops
from boxcars.tree.nodes import Accumulate, Chance, Const, Node, Op, Repeat, Retry, Uniform
from boxcars.tree.values import Number

_SIGNS = {ops.ADD: "+", ops.MULTIPLY: "x", ops.DIVIDE: "/"} | {
    operator: sign for sign, operator in ops.COMPARISONS.items()
}
_ENDS = {ops.HIGHEST: "highest", ops.LOWEST: "lowest", ops.MAX: "highest", ops.MIN: "lowest"}
_LONGEST = 60


def name(node: Node, otherwise: str = "the roll") -> str:
    """The user's own words where the language kept them, or else dice notation if it is short."""
    words = _words(node, 4)
    return words if words and len(words) <= _LONGEST else otherwise


def _words(node: Node, depth: int) -> str | None:
    if isinstance(node, Retry) and node.origin.role == display.CONDITION:
        return f"the roll given {node.origin.phrase}"
    if node.origin.phrase:
        return node.origin.phrase
    match node:
        case Const(value) if isinstance(value, Number):
            return amount(value)
        case Uniform(Const(low), Const(high)):
            return f"d{amount(high)}" if low == 1 else f"d{{{amount(low)}..{amount(high)}}}"
        case Chance(Const(probability)):
            return f"chance({amount(probability)})"
        case Repeat(Const(count), Uniform() as die) if depth:
            words = _words(die, depth - 1)
            return f"{amount(count)}{words}" if words and words.startswith("d") else None
        case Accumulate(_, Uniform() as die, _):
            return f"the open-ended {name(die, 'die')}"
        case Op(_, args) if depth and len(args) <= 6:
            parts = [_words(arg, depth - 1) or "" for arg in args]
            return _operation(node, parts) if all(parts) else None
    return None


def _operation(node: Op, parts: list[str]) -> str | None:
    operator = node.operator
    if operator in (ops.SUM, ops.NUMBER):
        return parts[0]
    if operator in _ENDS:
        if operator.pools:
            return f"the {_ENDS[operator]} {parts[1]} of {parts[0]}"
        return f"the {_ENDS[operator]} of {' and '.join(parts)}"
    is_comparison = operator in ops.COMPARISONS.values()
    tight = [part if is_comparison or " " not in part else f"({part})" for part in parts]
    if operator is ops.NEGATE:
        return f"-{tight[0]}"
    return f" {_SIGNS[operator]} ".join(tight).replace("+ -", "- ") if operator in _SIGNS else None
