"""Lowering expressions. Each is lowered after its parts, so nothing here recurses."""

from __future__ import annotations

from msgspec import structs

from boxcars.languages.notation import dice, syntax
from boxcars.languages.notation.context import (
    ONE,
    ZERO,
    Context,
    Meaning,
    joined,
)
from boxcars.languages.notation.functions import FUNCTIONS, Use
from boxcars.languages.notation.modifiers import TermLowering
from boxcars.tree import build, operators
from boxcars.tree.build import folded
from boxcars.tree.nodes import Const, If, Node
from boxcars.tree.operators import Operator

_OPERATORS = {
    "+": operators.ADD,
    "*": operators.MULTIPLY,
    "/": operators.DIVIDE,
    "//": operators.FLOOR_DIVIDE,
    "%": operators.MODULO,
    "^": operators.POWER,
}


def meaning_of(expr: syntax.Expr, context: Context) -> Meaning:
    """Of anything but a name, a block or a call of a rule, which need a scope."""
    match expr:
        case syntax.Dice() | syntax.Group():
            return TermLowering(expr, context).meaning()
        case syntax.Quoted(text=text):
            return Meaning(Const(context.words[text]))
        case syntax.Listed(is_deck=is_deck):
            return context.pool(dice.deck(expr, context), expr) if is_deck else Meaning(ZERO)
        case syntax.Bracket(inner=syntax.Conditional() as inner):
            return context.meanings[inner]  # an `if` needs its brackets, so they keep its dice
        case syntax.Bracket(inner=inner):
            return Meaning(context.total(inner), yes_no=context.meanings[inner].yes_no)
        case syntax.Series():
            return _logic(expr, context) if expr.signs[0].isalpha() else _series(expr, context)
        case syntax.Comparison():
            test, target = _test(expr.sign, expr.right, context)
            node = folded(test, context.total(expr.left), *target, origin=context.origin(expr))
            return Meaning(node, yes_no=True)
        case syntax.Prefix():
            return _prefix(expr, context)
        case syntax.Infix():
            return _infix(expr, context)
        case syntax.Conditional():
            return _conditional(expr, context)
        case syntax.Count():
            return _count(expr, context)
    assert isinstance(expr, syntax.Call)
    function = FUNCTIONS[expr.function]
    assert function.lower
    result = function.lower(Use(expr, context))
    if isinstance(result, Meaning):
        return result
    return context.pool(result, expr) if function.gives_dice else Meaning(result)


def _test(sign: str, target: syntax.Expr, context: Context) -> tuple[Operator, list[Node]]:
    """An operator, and what it takes after the value that it tests."""
    if sign != "in":
        return operators.COMPARISONS[sign], [context.total(target)]
    if not isinstance(target, syntax.Listed):
        raise context.refusal(target, "`in` takes one set of fixed values", "as in d20 in {1, 20}")
    return dice.membership(target, context), []


def _prefix(expr: syntax.Prefix, context: Context) -> Meaning:
    operand = context.total(expr.operand)
    if expr.sign == "not":
        return Meaning(folded(operators.NOT, context.test(expr.operand)), yes_no=True)
    if expr.sign == "+":
        return Meaning(operand)
    return Meaning(folded(operators.NEGATE, operand, origin=context.origin(expr)))


def _infix(expr: syntax.Infix, context: Context) -> Meaning:
    context.has_fractions |= expr.sign in ("/", "^")
    operator = _OPERATORS[expr.sign]
    if expr.sign == "%" and context.dialect.remainder_follows_dividend:
        operator = operators.REMAINDER
    sides = context.total(expr.left), context.total(expr.right)
    return Meaning(folded(operator, *sides, origin=context.origin(expr)))


def _series(expr: syntax.Series, context: Context) -> Meaning:
    operands = [
        folded(operators.NEGATE, context.total(operand)) if sign == "-" else context.total(operand)
        for sign, operand in zip(expr.signs, expr.operands, strict=True)
    ]
    total = folded(_OPERATORS[expr.signs[0]], *operands, origin=context.origin(expr))
    pools = [pool for operand in expr.operands if (pool := context.meanings[operand].pool)]
    if len(pools) < len(operands) or set(expr.signs) != {"+"}:
        return Meaning(total)
    if context.words:
        return structs.replace(context.pool(joined(pools), expr), is_one_total=True)
    return Meaning(total, joined(pools), is_one_total=True)


def _logic(expr: syntax.Series, context: Context) -> Meaning:
    *earlier, last = expr.operands
    node = context.test(last)
    node = node if context.meanings[last].yes_no else folded(operators.UNEQUAL, node, ZERO)
    for operand in reversed(earlier):
        context.budget.tick()
        branches = (node, ZERO) if expr.signs[0] == "and" else (ONE, node)
        node = _choice(context.test(operand), *branches)
    return Meaning(node, yes_no=True)


def _conditional(expr: syntax.Conditional, context: Context) -> Meaning:
    last = context.meanings[expr.otherwise]
    total, pool = last.total, last.pool
    for written, result in zip(reversed(expr.tests), reversed(expr.results), strict=True):
        context.budget.tick()
        test, then = context.test(written), context.meanings[result]
        total = _choice(test, then.total, total)
        pool = pool and then.pool and _choice(test, then.pool, pool)
    return Meaning(total, pool, is_one_total=True)


def _choice(test: Node, then: Node, otherwise: Node) -> Node:
    if isinstance(test, Const):
        return then if test.value else otherwise
    return If(test, then, otherwise)


def _count(expr: syntax.Count, context: Context) -> Meaning:
    pool, origin = context.dice(expr.pool), context.origin(expr)
    test, target = _test(expr.sign, expr.target, context)

    def passing(*target: Node) -> Node:
        return build.score(pool, build.op(test, build.FACE, *target, origin=origin), origin)

    return Meaning(build.once("<target>", target[0], passing) if target else passing())
