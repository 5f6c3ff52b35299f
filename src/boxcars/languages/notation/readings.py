"""How an output was read, in plain words: "how many of 8d10 show 8 or more"."""

from __future__ import annotations

from boxcars.languages.notation import syntax
from boxcars.languages.notation.context import Context
from boxcars.languages.notation.syntax import Expr, Modifier, Part, Query, having

_MOST_PARTS = 30
"""Past this many, the rest of an expression is quoted rather than put into words."""

_TESTS = {
    "==": "{}",
    "!=": "not {}",
    ">=": "{} or more",
    "<=": "{} or less",
    ">": "more than {}",
    "<": "less than {}",
}
_VERBS = {
    "+": "plus",
    "-": "minus",
    "*": "times",
    "/": "divided by",
    "//": "divided and rounded down by",
    "%": "modulo",
    "^": "to the power",
    "and": "and",
    "or": "or",
}
_MODIFIERS = {
    "keep highest": "keeping the highest {}",
    "keep lowest": "keeping the lowest {}",
    "drop highest": "dropping the highest {}",
    "drop lowest": "dropping the lowest {}",
    "keep": "keeping those that show {}",
    "drop": "dropping those that show {}",
    "reroll": "rerolling {} as often as needed",
    "reroll once": "rerolling {} once",
    "reroll lowest": "rerolling the lowest {} once",
    "reroll highest": "rerolling the highest {} once",
    "explode": "exploding on {}",
    "explode once": "exploding once on {}",
    "add one": "adding one die if any shows {}",
    "compound": "compounding on {}",
    "penetrate": "penetrating on {}",
    "compound and penetrate": "compounding and penetrating on {}",
    "raise": "raising each die to at least {}",
    "lower": "lowering each die to at most {}",
    "cancel": "less one for each that shows {}",
    "deduct": "with -1 instead for each that shows {}",
    "subtract": "subtracting instead each that shows {}",
    "margin": "as a margin against {}",
}
_FUNCTIONS = {
    "floor": "{}, rounded down",
    "ceil": "{}, rounded up",
    "round": "{}, rounded",
    "abs": "the absolute value of {}",
    "sum": "{}",
    "min": "the lowest of {}",
    "max": "the highest of {}",
    "chance": "an event of chance {} happens",
}


def reading(query: Query, context: Context) -> str:
    reader = _Reader(context)
    if context.meanings[query.value].yes_no:
        words = f"chance that {reader.claim(query.value)}"
    else:
        words = reader.value(query.value)
        if context.dialect.truncates_outputs and context.has_fractions:
            words += ", cut toward zero"
    return f"{words}, given that {reader.claim(query.condition)}" if query.condition else words


class _Reader:
    def __init__(self, context: Context) -> None:
        self.context, self.quote = context, context.source.quote
        self._parts_left = _MOST_PARTS

    def _has_room(self, parts: int) -> bool:
        self._parts_left -= parts
        return self._parts_left >= 0

    def claim(self, expr: Expr) -> str:
        """The expression as something that is true or not."""
        if self._has_room(1):
            match expr:
                case syntax.Comparison(sign=sign, left=left, right=right):
                    return f"{self.value(left)} is {_TESTS[sign].format(self.value(right))}"
                case syntax.Series(signs=["and" | "or", *_]) if self._has_room(len(expr.signs)):
                    return f" {expr.signs[0]} ".join(map(self.claim, expr.operands))
                case syntax.Prefix(sign="not", operand=operand):
                    return f"it is false that {self.claim(operand)}"
                case syntax.Bracket(inner=inner):
                    return f"({self.claim(inner)})"
                case syntax.Call(function="chance", args=[chance]):
                    return _FUNCTIONS["chance"].format(self.quote(chance))
        return f"{self.quote(expr)} holds"

    def value(self, expr: Expr) -> str:
        meaning = self.context.meanings[expr]
        if not self._has_room(1):
            return self.quote(expr)
        if meaning.yes_no and not isinstance(expr, syntax.Name | syntax.Bracket):
            return f"1 if {self.claim(expr)}, else 0"
        match expr:
            case syntax.Dice() | syntax.Group():
                return self._term(expr)
            case syntax.Name() if meaning.pool not in (None, meaning.total):
                return f"the total of {self.quote(expr)}"
            case syntax.Bracket(inner=inner):
                return f"({self.value(inner)})"
            case syntax.Series() if self._has_room(len(expr.signs)):
                return self._joined(expr.signs, expr.operands)
            case syntax.Infix(sign=sign, left=left, right=right):
                return self._joined([sign, sign], [left, right])
            case syntax.Count(pool=pool, sign=sign, target=target):
                return (
                    f"how many of {self.quote(pool)} show {_TESTS[sign].format(self.value(target))}"
                )
            case syntax.Conditional() if self._has_room(len(expr.tests)):
                cases = zip(expr.results, expr.tests, strict=True)
                words = [f"{self.value(result)} if {self.claim(test)}" for result, test in cases]
                return "; otherwise ".join([*words, self.value(expr.otherwise)])
            case syntax.Call() if self._has_room(len(expr.args)):
                return self._call(expr)
        return self.quote(expr)

    def _joined(self, signs: list[str], operands: list[Expr]) -> str:
        words = self.value(operands[0])
        for sign, operand in zip(signs[1:], operands[1:], strict=True):
            inner = self.value(operand)
            binds_tighter = isinstance(operand, syntax.Series | syntax.Infix)
            words += f" {_VERBS[sign]} {f'({inner})' if binds_tighter else inner}"
        return words

    def _call(self, call: syntax.Call) -> str:
        first, *others = call.args
        if call.function == "repeat":
            return f"the total of {self.quote(first)} separate rolls of {self.quote(others[0])}"
        if call.function in syntax.POOL_FUNCTIONS:
            which = (
                f"total of the {call.function} {self.quote(others[0])}" if others else call.function
            )
            return f"the {which} of {self.quote(first)}"
        return _FUNCTIONS[call.function].format(" and ".join(map(self.value, call.args)))

    def _term(self, term: syntax.Dice | syntax.Group) -> str:
        modifiers = term.modifiers
        if len(modifiers) > _MOST_PARTS:
            return self.quote(term)
        dice = self.quote(Part(term.start, term.modifiers_start))
        steps = [m for m in modifiers if m.effect in _MODIFIERS and m.effect not in syntax.SCORING]
        if self.context.dialect.rerolls_first:
            steps.sort(key=syntax.rerolls_then_explosions)
        if steps:
            dice += f" ({', '.join(map(self._modifier, steps))})"
        if counts := having(modifiers, syntax.COUNTS):
            words = f"how many of {dice} show {self._matched(counts[0])}"
        else:
            meaning = self.context.meanings[term]
            words = dice if meaning.pool is meaning.total else f"the total of {dice}"
        later = having(modifiers, syntax.PENALTIES) + having(modifiers, frozenset(["margin"]))
        return ", ".join([words, *map(self._modifier, later)])

    def _modifier(self, modifier: Modifier) -> str:
        return _MODIFIERS[modifier.effect].format(self._matched(modifier))

    def _matched(self, modifier: Modifier) -> str:
        """A modifier's amount or test."""
        effect = modifier.effect
        if modifier.number:
            return _TESTS[modifier.sign].format(self.quote(modifier.number))
        if effect in syntax.TAKE_AN_AMOUNT:
            return "1"
        if effect in syntax.TAKE_NOTHING:
            return f"an {modifier.key} number"
        if effect == "deduct":
            return "a failure"
        return "the lowest face" if effect in syntax.MATCH_THE_LOWEST_FACE else "the highest face"
