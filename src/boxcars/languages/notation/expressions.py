"""Lowering expressions. Each is lowered after its parts, so nothing here recurses."""

from __future__ import annotations

from collections.abc import Callable

from msgspec import structs

from boxcars.languages.notation import syntax
from boxcars.languages.notation.context import (
    ONE,
    WHOLE_HINT,
    ZERO,
    Context,
    Meaning,
    folded,
    joined,
)
from boxcars.languages.notation.modifiers import TermLowering
from boxcars.tree import build, display, operators
from boxcars.tree.nodes import Chance, Const, If, Node, Repeat

_OPERATORS = {
    "+": operators.ADD,
    "*": operators.MULTIPLY,
    "/": operators.DIVIDE,
    "//": operators.FLOOR_DIVIDE,
    "%": operators.MODULO,
    "^": operators.POWER,
    "floor": operators.FLOOR,
    "ceil": operators.CEIL,
    "round": operators.ROUND,
    "abs": operators.ABS,
    "min": operators.MIN,
    "max": operators.MAX,
    "highest": operators.HIGHEST,
    "lowest": operators.LOWEST,
}


def meaning_of(
    expr: syntax.Expr, context: Context, look_up: Callable[[syntax.Name], Meaning]
) -> Meaning:
    match expr:
        case syntax.Dice() | syntax.Group():
            return TermLowering(expr, context).meaning()
        case syntax.Name():
            return look_up(expr)
        case syntax.Bracket(inner=inner):
            return Meaning(context.total(inner), yes_no=context.meanings[inner].yes_no)
        case syntax.Series():
            return _logic(expr, context) if expr.signs[0].isalpha() else _series(expr, context)
        case syntax.Comparison():
            sides = context.total(expr.left), context.total(expr.right)
            node = folded(operators.COMPARISONS[expr.sign], *sides, origin=context.origin(expr))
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
    return _call(expr, context)


def _prefix(expr: syntax.Prefix, context: Context) -> Meaning:
    operand = context.total(expr.operand)
    if expr.sign == "not":
        return Meaning(folded(operators.NOT, operand), yes_no=True)
    return Meaning(folded(operators.NEGATE, operand) if expr.sign == "-" else operand)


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
    return Meaning(folded(_OPERATORS[expr.signs[0]], *operands, origin=context.origin(expr)))


def _logic(expr: syntax.Series, context: Context) -> Meaning:
    *earlier, last = (context.meanings[operand] for operand in expr.operands)
    node = last.total if last.yes_no else folded(operators.UNEQUAL, last.total, ZERO)
    for meaning in reversed(earlier):
        context.budget.tick()
        branches = (node, ZERO) if expr.signs[0] == "and" else (ONE, node)
        node = _choice(meaning.total, *branches)
    return Meaning(node, yes_no=True)


def _conditional(expr: syntax.Conditional, context: Context) -> Meaning:
    node = context.total(expr.otherwise)
    for test, result in zip(reversed(expr.tests), reversed(expr.results), strict=True):
        context.budget.tick()
        node = _choice(context.total(test), context.total(result), node)
    return Meaning(node)


def _choice(test: Node, then: Node, otherwise: Node) -> Node:
    if isinstance(test, Const):
        return then if test.value else otherwise
    return If(test, then, otherwise)


def _call(call: syntax.Call, context: Context) -> Meaning:
    args = [context.total(arg) for arg in call.args]
    if call.function == "sum":
        return Meaning(args[0])
    if call.function == "chance":
        origin = context.origin(call, "write 25% as 0.25 or 1/4")
        node = Chance(args[0], origin=structs.replace(origin, role=display.TERM))
        return Meaning(node, yes_no=True)
    if call.function == "repeat":
        return context.pool(Repeat(*args, origin=context.origin(call, WHOLE_HINT)), call)
    operator = _OPERATORS[call.function]
    if call.function in syntax.POOL_FUNCTIONS:
        pool, amount = _pool(call.args[0], context), args[1] if len(args) > 1 else ONE
        kept = build.op(operator, pool, amount, origin=context.origin(call, WHOLE_HINT))
        return context.pool(kept, call)
    return Meaning(folded(operator, *args, origin=context.origin(call)))


def _count(expr: syntax.Count, context: Context) -> Meaning:
    pool, sign = _pool(expr.pool, context), operators.COMPARISONS[expr.sign]

    def passing(target: Node) -> Node:
        return build.score(pool, build.op(sign, build.FACE, target), context.origin(expr))

    return Meaning(build.once("<target>", context.total(expr.target), passing))


def _pool(expr: syntax.Expr, context: Context) -> Node:
    """The dice of a pool, or of a sum of pools."""
    pools = []
    for sign, addend in syntax.addends(expr):
        pool = context.meanings[addend].pool
        if pool is None or sign == "-":
            what = "is a number" if pool is None else "is subtracted"
            message = f"a pool of dice is needed here, but {context.source.quote(addend)!r} {what}"
            hint = "a pool is a dice term with no count or brackets, such as 3d6, or a sum of them"
            raise context.refusal(addend, message, hint)
        pools.append(pool)
    return joined(pools)
