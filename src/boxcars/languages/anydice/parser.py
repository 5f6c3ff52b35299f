"""AnyDice text in, statements out."""

from __future__ import annotations

from collections import Counter

from boxcars.core.budget import Budget
from boxcars.errors import DiceError, Span
from boxcars.host import on_deep_stack
from boxcars.languages.anydice import advice, syntax
from boxcars.languages.anydice.syntax import Block, Expression, Statement
from boxcars.languages.anydice.tokens import NAME_IN_LABEL, tokens
from boxcars.languages.scanner import Cursor, Token, integer

_LOOSEST_FIRST = ["& |", "= != < <= > >=", "+ -", "* /", "^", "@", "d"]
_LEVELS = {sign: level for level, signs in enumerate(_LOOSEST_FIRST) for sign in signs.split()}
_PREFIXES = ("d", "+", "-", "!", "#")


def parse(text: str, budget: Budget) -> syntax.Script:
    return on_deep_stack(_Parser(text, budget).script)


class _Parser(Cursor):
    def __init__(self, text: str, budget: Budget) -> None:
        super().__init__(tokens(text), text)
        self.budget = budget
        self.in_function = False
        self.has_output = False
        self.first_reads: dict[str, int] = {}
        # These two describe the function being parsed, or else the top level.
        self.assignments: Counter[str] = Counter()
        self.is_simple = True

    def unexpected(self, wanted: str, hint: str | None = None) -> DiceError:
        if self.next.kind == "error":
            return advice.stray(self.next)
        slip = advice.slip_near(self.tokens, self.place, self.text)
        return super().unexpected(wanted, slip or hint)

    def take_kind(self, kind: str, wanted: str, hint: str) -> Token:
        if self.next.kind != kind:
            raise self.unexpected(wanted, hint)
        return self.take()

    @property
    def after_next(self) -> Token:
        return self.tokens[min(self.place + 1, len(self.tokens) - 1)]

    # Statements

    def script(self) -> syntax.Script:
        statements = []
        while self.next.kind != "end":
            statements.append(self.statement())
        return syntax.Script(
            self.text, tuple(statements), self.has_output, self.first_reads, self.assignments
        )

    def block(self) -> Block:
        opening = self.expect("{", "statements go in braces, as in if X > 3 { Y: 1 }")
        statements = []
        with self.nested():
            while not self.accept("}"):
                if self.next.kind == "end":
                    raise DiceError("syntax", "this { is never closed", "add a }", opening.span)
                statements.append(self.statement())
        return tuple(statements)

    def statement(self) -> Statement:
        first = self.next
        match first.text:
            case "if":
                return self.conditional()
            case "loop":
                return self.loop()
            case "result" if self.in_function:
                return self.result()
            case "result":
                message = "result: belongs inside a function"
                raise DiceError("syntax", message, "to show a value, use output", first.span)
            case "output" | "set" | "function" if self.in_function:
                message = f"'{first.text}' cannot be used inside a function"
                hint = "close the function with } first; it gives its value with result:"
                raise DiceError("syntax", message, hint, first.span)
            case "output":
                return self.output()
            case "set":
                return self.setting()
            case "function":
                return self.definition()
        if first.kind == "name":
            return self.assignment()
        fix = advice.for_statement(first, self.after_next, self.place > 0, self.in_function)
        raise self.unexpected("a statement", fix)

    def assignment(self) -> syntax.Assign:
        name = self.take()
        if not self.accept(":"):
            raise self.unexpected("':'", advice.for_assignment(name, self.next))
        value = self.expression()
        self.assignments[name.text] += 1
        return syntax.Assign(self.span_from(name), name.text, value)

    def conditional(self) -> syntax.If:
        first = self.take()
        branches = [(self.expression(), self.block())]
        while self.accept("else"):
            if not self.accept("if"):
                return syntax.If(first.span, tuple(branches), self.block())
            branches.append((self.expression(), self.block()))
        return syntax.If(first.span, tuple(branches), ())

    def loop(self) -> syntax.Loop:
        first, example = self.take(), "a loop is written loop N over {1..5} { ... }"
        name = self.take_kind("name", "a variable in capitals", example).text
        self.expect("over", example)
        self.assignments[name] += 1
        self.is_simple = False
        return syntax.Loop(first.span, name, self.expression(), self.block())

    def result(self) -> syntax.Result:
        first = self.take()
        self.expect(":", "write it with a colon, as in result: X + 1")
        value = self.expression()
        if self.next.text != "}":
            raise self.unexpected("'}'", "result: must be the last statement in its braces")
        return syntax.Result(self.span_from(first), value)

    def output(self) -> syntax.Output:
        first, value, name = self.take(), self.expression(), None
        self.has_output, span = True, self.span_from(first)
        if self.accept("named"):
            name = self.string('put the name in double quotes, as in named "attack"')
            for variable in NAME_IN_LABEL.findall(name):
                self.first_reads.setdefault(variable, first.start)
        return syntax.Output(span, value, name)

    def setting(self) -> syntax.Set:
        first, example = self.take(), 'a setting is written set "explode depth" to 5'
        name = self.string(example)
        self.expect("to", example)
        value = self.string(example) if self.next.kind == "string" else self.expression()
        return syntax.Set(self.span_from(first), name, value)

    def string(self, hint: str) -> str:
        return self.take_kind("string", "a text in quotes", hint).text[1:-1]

    def definition(self) -> syntax.Definition:
        first = self.take()
        self.expect(":", "a function is written function: double X:n { result: 2 * X }")
        pattern, names, kinds, seen = [], [], [], set[str]()
        while self.next.kind in ("word", "dice", "name"):
            token = self.take()
            pattern.append("?" if token.kind == "name" else token.text)
            if token.kind == "name":
                names.append("" if token.text in seen else token.text)  # the body sees the first
                seen.add(token.text)
                kinds.append(self.parameter_kind())
        if self.next.text != "{":
            hint = "a function's name has only small words and PARAMETERS: no digits or signs"
            raise self.unexpected("'{'", hint)
        span, outside = self.span_from(first), self.assignments
        self.in_function, self.assignments, self.is_simple = True, Counter(), True
        start, body, assigned = self.place, self.block(), frozenset(self.assignments)
        self.in_function, self.assignments = False, outside
        heading = span, " ".join(pattern), tuple(names), "".join(kinds)
        return syntax.Definition(*heading, body, assigned, self.is_simple, self.place - start)

    def parameter_kind(self) -> str:
        if not self.accept(":"):
            return "?"
        if self.next.text not in ("n", "s", "d", "?"):
            raise self.unexpected("a type", "use :n for a number, :s for a sequence, :d for a die")
        return self.take().text

    # Expressions

    def expression(self, loosest: int = 0) -> Expression:
        self.budget.tick()
        start, first = self.next, self.prefixed()
        steps = []
        while (level := _LEVELS.get(self.next.text, -1)) >= loosest:
            sign, operand = self.take().text, self.expression(level + 1)
            steps.append(syntax.Step(self.span_from(start), sign, operand))
        return syntax.Operations(self.span_from(start), first, tuple(steps)) if steps else first

    def prefixed(self) -> Expression:
        start, signs = self.next, []
        while sign := self.accept(*_PREFIXES):
            signs.append(sign.text)
        value = self.value()
        if signs == ["-"] and isinstance(value, syntax.Number):
            return syntax.Number(self.span_from(start), -value.value)
        return syntax.Prefixed(self.span_from(start), tuple(signs[::-1]), value) if signs else value

    def value(self) -> Expression:
        token = self.next
        if token.kind == "number":
            return syntax.Number(token.span, integer(self.take().text, token.span))
        if token.kind == "name":
            self.first_reads.setdefault(token.text, token.start)
            return syntax.Variable(self.take().span, token.text)
        if token.text in ("(", "{", "["):
            with self.nested():
                return {"(": self.bracketed, "{": self.sequence, "[": self.call}[token.text]()
        if self.at_legacy():
            hint = 'write it in today\'s AnyDice: legacy "4d6h3" is [highest 3 of 4d6]'
            raise DiceError("syntax", "legacy strings are not supported", hint, token.span)
        raise self.unexpected("a value", advice.for_value(token))

    def at_legacy(self) -> bool:
        return self.next.text == "legacy" and self.after_next.kind == "string"

    def bracketed(self) -> Expression:
        self.take()
        inside = self.expression()
        self.expect(")", "close the bracket, or join the values with an operator")
        return inside

    def sequence(self) -> syntax.Sequence:
        first = self.take()
        items = [] if self.next.text == "}" else [self.item()]
        while self.accept(","):
            items.append(self.item())
        self.expect("}", "put commas between the items of a sequence, as in {1, 2, 3}")
        return syntax.Sequence(self.span_from(first), tuple(items))

    def item(self) -> syntax.Item:
        start, value = self.next, self.expression()
        if self.next.kind == "range":
            self.take()
            high = self.expression()
            value = syntax.Range(Span(start.start, high.span.end), value, high)
        times = self.expression() if self.accept(":") else None
        return syntax.Item(self.span_from(start), value, times)

    def call(self) -> syntax.Call:
        first = self.take()
        pattern, arguments = [], []
        while not self.accept("]"):
            if self.next.kind == "word" and not self.at_legacy():
                pattern.append(self.take().text)
            elif self.next.kind == "end" or self.next.text in (",", ":", ")", "}"):
                raise self.unexpected("']'", "a call holds only words and values, with no commas")
            else:
                pattern.append("?")
                arguments.append(self.expression())
        call = syntax.Call(self.span_from(first), " ".join(pattern), tuple(arguments))
        self.is_simple &= call.pattern in syntax.ARITHMETIC
        return call
