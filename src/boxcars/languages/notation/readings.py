"""How an output was read, in plain words: "how many of 8d10 show 8 or more"."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping

from boxcars.core.words import listed
from boxcars.languages.notation import syntax
from boxcars.languages.notation.context import Context
from boxcars.languages.notation.functions import FUNCTIONS
from boxcars.languages.notation.syntax import Definition, Expr, Modifier, Part, Query, having
from boxcars.tree import display

_MOST_PARTS = 30
"""Past this many, the rest of an expression is quoted rather than put into words."""

_TESTS = {
    "==": "{}",
    "!=": "not {}",
    ">=": "{} or more",
    "<=": "{} or less",
    ">": "more than {}",
    "<": "less than {}",
    "in": "one of {}",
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
    "add one always": "adding a die for the highest or lowest {}",
    "advantage": "the best of that and {} more like it",
    "disadvantage": "the worst of that and {} more like it",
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
_MOST_NAMES = 4
_OPTIONAL = r"\[([^]]*\{(\d)\}[^]]*)\]"


def reading(
    query: Query,
    context: Context,
    definitions: Mapping[str, Definition],
    rules: Mapping[str, syntax.Rule],
    given: Collection[str],
) -> str:
    reader = _Reader(context)
    if query.second:
        words = f"{reader.closed(query.value)} together with {reader.closed(query.second)}"
    elif context.meanings[query.value].yes_no:
        words = f"chance that {reader.claim(query.value)}"
    else:
        words = reader.value(query.value)
        if context.dialect.truncates_outputs and context.has_fractions:
            words += ", cut toward zero"
    if query.condition:
        words += f", given that {reader.claim(query.condition)}"
    used = dict.fromkeys(x.name for x in syntax.expressions(query) if isinstance(x, syntax.Name))
    named = [definitions[name] for name in used if name in definitions and name not in given]
    said = [_definition(each, context) for each in named[:_MOST_NAMES]]
    for rule in _rules_of(query, rules)[:_MOST_NAMES]:
        head = f"{rule.name.name}({', '.join(rule.parameters)})"
        said.append(f"{head} is {context.source.quote(rule.body)}")
    if said:
        words += f", where {listed(said)}"
    return words


def _rules_of(query: Query, rules: Mapping[str, syntax.Rule]) -> list[syntax.Rule]:
    """Those that the output calls, or hands to `best_rerolls`."""
    parts = syntax.expressions(query) if rules else []
    names = (x.function if isinstance(x, syntax.Call) else getattr(x, "name", "") for x in parts)
    return [rules[name] for name in dict.fromkeys(names) if name in rules]


def _definition(definition: Definition, context: Context) -> str:
    name, value = definition.name.name, context.source.quote(definition.value)
    if definition.is_die:
        return f"{name} is the die {value}"
    is_roll = isinstance(definition.value, syntax.Dice)
    return f"{name} is one roll of {value}" if is_roll else f"{name} is {value}"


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
                    return f"{self.closed(left)} is {_TESTS[sign].format(self.closed(right))}"
                case syntax.Series(signs=["and" | "or", *_]) if self._has_room(len(expr.signs)):
                    return f" {expr.signs[0]} ".join(map(self.claim, expr.operands))
                case syntax.Prefix(sign="not", operand=operand):
                    return f"it is false that {self.claim(operand)}"
                case syntax.Bracket(inner=inner):
                    return f"({self.claim(inner)})"
                case syntax.Call() if _is_call_of_its_own(expr):
                    return f"{self._call(expr)} holds"
                case syntax.Call(function="chance", args=[chance]):
                    return FUNCTIONS["chance"].reading.format(self.quote(chance))
        return f"{self.quote(expr)} holds"

    def value(self, expr: Expr) -> str:
        meaning = self.context.meanings[expr]
        if not self._has_room(1):
            return self.quote(expr)
        if (
            meaning.yes_no
            and not isinstance(expr, syntax.Name | syntax.Bracket | syntax.Block)
            and not _is_call_of_its_own(expr)
        ):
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
                test = _TESTS[sign].format(self.closed(target))
                return f"how many of {self.quote(pool)} show {test}"
            case syntax.Conditional() if self._has_room(len(expr.tests)):
                cases = zip(expr.results, expr.tests, strict=True)
                words = [f"{self.closed(result)} if {self.claim(test)}" for result, test in cases]
                return "; otherwise ".join([*words, self.value(expr.otherwise)])
            case syntax.Call() if self._has_room(len(expr.args)):
                return self._call(expr)
        return self.quote(expr)

    def closed(self, expr: Expr) -> str:
        """A part of something larger, in brackets unless it is clear where its words end."""
        words = self.value(expr)
        is_open = isinstance(expr, syntax.Call | syntax.Count | syntax.Conditional)
        is_open |= self.context.meanings[expr].yes_no or _is_scored(expr)
        is_whole = words == self.quote(expr) or isinstance(expr, syntax.Bracket)
        return f"({words})" if is_open and not is_whole else words

    def _joined(self, signs: list[str], operands: list[Expr]) -> str:
        words = self.closed(operands[0])
        for sign, operand in zip(signs[1:], operands[1:], strict=True):
            inner = self.closed(operand)
            binds_tighter = isinstance(operand, syntax.Series | syntax.Infix)
            words += f" {_VERBS[sign]} {f'({inner})' if binds_tighter else inner}"
        return words

    def _call(self, call: syntax.Call) -> str:
        if call.is_rule:
            return self.quote(call)
        function = FUNCTIONS[call.function]
        args = [
            self.quote(arg) if place < function.pools else self.closed(arg)
            for place, arg in enumerate(call.args)
        ]
        bands = [f"{text} from {bar}" for bar, text in zip(args[2::2], args[3::2], strict=False)]
        lists = {
            "all": listed(args),
            "rest": listed(args[1:]),
            "bands": listed([*args[1:2], *bands], "or"),
        }
        template = re.sub(
            _OPTIONAL, lambda x: x[1] if int(x[2]) < len(args) else "", function.reading
        )
        words = template.format(*args, **lists)
        if call.function == "repeat" and (shared := shared_names(call, self.context)):
            words += f", all with the same {listed(shared)}"
        is_several = function.gives_dice and call.function != "repeat"
        is_one = call.function in ("highest", "lowest") and len(args) == 1
        return f"the total of {words}" if is_several and not is_one else words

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
            if counts[0].effect == "count sets":
                size = self.quote(counts[0].number) if counts[0].number else 2
                words = f"how many faces show {size} or more times in {dice}"
        else:
            meaning = self.context.meanings[term]
            words = dice if meaning.pool is meaning.total else f"the total of {dice}"
        later = having(modifiers, syntax.PENALTIES) + having(modifiers, frozenset(["margin"]))
        return ", ".join([words, *map(self._modifier, later)])

    def _modifier(self, modifier: Modifier) -> str:
        cap = f", at most {self.quote(modifier.cap)} times in all" if modifier.cap else ""
        return _MODIFIERS[modifier.effect].format(self._matched(modifier)) + cap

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


def shared_names(repeat: syntax.Call, context: Context) -> list[str]:
    """The named rolls that all its rounds use."""
    return sorted({display.written(name) for name in context.total(repeat.args[1]).facts.free})


def _is_call_of_its_own(expr: Expr) -> bool:
    return isinstance(expr, syntax.Call) and (expr.is_rule or expr.function != "chance")


def _is_scored(expr: Expr) -> bool:
    is_term = isinstance(expr, syntax.Dice | syntax.Group)
    return is_term and bool(having(getattr(expr, "modifiers", []), syntax.SCORING))
