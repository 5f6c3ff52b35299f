"""A short name for a tree, written as the Python that would build it."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import islice

from boxcars.tree import operators
from boxcars.tree.nodes import (
    Accumulate,
    Best,
    Chain,
    Chance,
    Const,
    Draw,
    Each,
    If,
    Let,
    Native,
    Node,
    Op,
    Repeat,
    Rerolls,
    Retry,
    Table,
    Uniform,
    Union,
    Var,
)
from boxcars.tree.values import AGAIN, Value, describe

_LONGEST = 60
_MOST_PARTS = 6
_ELIDED = "..."

_SIGNS = {
    operators.MULTIPLY: "*",
    operators.DIVIDE: "/",
    operators.FLOOR_DIVIDE: "//",
    operators.MODULO: "%",
    operators.POWER: "**",
    **{comparison: sign for sign, comparison in operators.COMPARISONS.items()},
}
_FUNCTIONS = {operators.MAX: "highest", operators.MIN: "lowest"}


def phrase(node: Node) -> str:
    """As much of the tree as fits on a line, with its deepest parts left out."""
    text = _words(node, 1)
    for depth in range(2, min(node.facts.height, 8) + 1):
        if len(fuller := _words(node, depth)) > _LONGEST:
            break
        text = fuller
    return text


def _words(node: Node, depth: int) -> str:
    if isinstance(node, Const):
        return describe(node.value)
    if depth == 0:
        return _ELIDED
    depth -= 1
    match node:
        case Op():
            return _operation(node, depth)
        case Uniform(Const(1), high):
            return f"d({_words(high, depth)})"
        case Uniform(Const(low), Const(high)):
            return f"Die(range({describe(low)}, {describe(high + 1)}))"
        case Table(odds):
            return f"Die({_faces(odds.weights)})"
        case Chance(probability):
            return f"chance({_words(probability, depth)})"
        case Repeat(count, body):
            return f"{_tight(body, depth)}.pool({_words(count, depth)})"
        case Union(parts):
            return f"Pool({_listed(_words(_alone(part), depth) for part in parts)})"
        case Draw(_, count):
            return f"deck.deal({_words(count, depth)})"
        case Native(function, args):
            name = getattr(function, "name", "pick")
            return f"{name}({_listed(_words(arg, depth) for arg in args) or _ELIDED})"
        case Best(options, wants_least):
            name = "worst" if wants_least else "best"
            return f"{name}({_listed(_words(x, depth) for x in options)})"
        case Rerolls(_, count, _, _, die):
            return f"{_tight(die, depth)}.pool({_words(count, depth)}).best_rerolls(...)"
        case Chain(gives=gives):
            return f"chain(...).{gives}"
        case Each(_, pool, body):
            return f"{_tight(pool, depth)}.{_change(body)}"
        case Accumulate(_, die, test):
            return f"{_tight(die, depth)}.explode({_test(test)})"
        case Retry(Let(_, die, If(test, passed, _))):
            verb = "reroll" if isinstance(passed, Const) and passed.value is AGAIN else "given"
            return f"{_tight(die, depth)}.{verb}({_test(test)})"
        case Let(_, die, If() as body):
            return f"{_tight(die, depth)}.{_change(body, ', times=...')}"
    return _ELIDED


def _operation(node: Op, depth: int) -> str:
    operator, args = node.operator, node.args
    if operator is operators.NUMBER or operator.name == "as_tuple":
        return _words(args[0], depth + 1)
    if operator is operators.NEGATE:
        return f"-{_tight(args[0], depth)}"
    if operator is operators.ADD:
        terms = (_tight(arg, depth) if _sign(arg) else _words(arg, depth) for arg in args)
        return _listed(terms, " + ").replace("+ -", "- ")
    if operator in _SIGNS:
        return _listed((_operand(arg, node, depth) for arg in args), f" {_SIGNS[operator]} ")
    if operator is operators.SUM:
        return _sum(args[0], depth)
    if operator.pools:
        name = "count" if operator is operators.SIZE else operator.name
        return f"{_tight(args[0], depth)}.{name}({_listed(_words(a, depth) for a in args[1:])})"
    name = _FUNCTIONS.get(operator, operator.name).removesuffix("tuple")
    return f"{name}({_listed(_words(arg, depth) for arg in args)})"


def _sum(pool: Node, depth: int) -> str:
    match pool:
        case Repeat(count, die):
            return f"{_tight(count, depth)} @ {_tight(die, depth)}"
        case Each(_, dice, Op() as test):
            return f"{_tight(dice, depth)}.count({_test(test)})"
        case Accumulate() | Let():
            return _words(pool, depth + 1)
    return f"{_tight(pool, depth)}.sum()"


def _change(body: Node, more: str = "") -> str:
    match body:
        case If(test, passed, _):
            return f"{'explode' if isinstance(passed, Union) else 'reroll'}({_test(test)}{more})"
    return "map(...)"


def _test(test: Node) -> str:
    match test:
        case Op(operators.EQUAL, (Var(), Const(face))):
            return describe(face)
    return _ELIDED


def _sign(node: Node) -> str | None:
    return _SIGNS.get(node.operator) if isinstance(node, Op) else None


def _operand(node: Node, parent: Op, depth: int) -> str:
    is_loose = _sign(parent) in operators.COMPARISONS and _sign(node) not in operators.COMPARISONS
    return _words(node, depth) if is_loose else _tight(node, depth)


def _tight(node: Node, depth: int) -> str:
    """The words for a node, in brackets if an operator next to them would split them."""
    text = _words(node, depth)
    level = 0
    for letter in text:
        level += (letter in "([{") - (letter in ")]}")
        if level == 0 and letter in " -/":
            return f"({text})"
    return text


def _alone(dice: Node) -> Node:
    match dice:
        case Repeat(Const(1), die):
            return die
    return dice


def _faces(weights: dict[Value, int]) -> str:
    if set(weights.values()) == {1}:
        return f"[{_listed(map(describe, weights))}]"
    return f"{{{_listed(f'{describe(x)}: {describe(w)}' for x, w in weights.items())}}}"


def _listed(parts: Iterable[str], between: str = ", ") -> str:
    first = list(islice(parts, _MOST_PARTS + 1))
    return between.join(first if len(first) <= _MOST_PARTS else [*first[:3], _ELIDED])
