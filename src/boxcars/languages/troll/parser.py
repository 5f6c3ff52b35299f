"""From text to syntax, by precedence climbing."""

from __future__ import annotations

import re

from boxcars.core.budget import Budget
from boxcars.errors import DiceError
from boxcars.host import on_deep_stack
from boxcars.languages.scanner import Cursor, Token
from boxcars.languages.troll.syntax import FILTERS, Compositional, Definition, Form, Syntax
from boxcars.languages.troll.tokens import tokenize

_LOOSEST, _SUMMARY, _REPEAT, _DICE = 1, 9, 11, 12
_LEVELS = (
    (2, "right", "|| |> <| <>"),
    (3, "none", ".."),
    (4, "left", "drop keep pick --"),
    (5, "right", "U &"),
    (6, "left", "+ -"),
    (7, "left", "* / mod"),
    (_SUMMARY, "none", "'"),
    (10, "right", " ".join(FILTERS)),
    (_REPEAT, "right", "#"),
    (_DICE, "left", "d z"),
)
_INFIX = {sign: (level, grouping) for level, grouping, signs in _LEVELS for sign in signs.split()}

_SUMMARIES = ("sum", "count", "min", "max", "minimal", "maximal", "choose", "different", "sgn")
_PREFIX = {"-": 8, "d": _DICE, "z": _DICE} | dict.fromkeys(
    (*_SUMMARIES, "median", "!", "%1", "%2", "'"), _SUMMARY
)
_OPENERS = ("(", "{", "[", "?", "call", "least", "largest", "if", "foreach", "repeat", "accumulate")

_PAIR = "a pair has two parts: [a, b]"
_FOREIGN = {
    "and": "'and' is written &",
    "or": "'or' is written U",
    "not": "'not' is written !",
    "let": "a binding is written 'x := d6; x + x'",
}

_Pieces = tuple[str, str, tuple[Form, ...]]
"""A form's kind, word and parts."""


def parse(text: str, budget: Budget) -> Syntax:
    return on_deep_stack(_Parser(text, budget).program)


class _Parser(Cursor):
    def __init__(self, text: str, budget: Budget) -> None:
        super().__init__(tokenize(text), text)
        self.budget = budget
        self.functions: dict[str, Definition | Compositional] = {}
        self.keeps_a_negation = False

    def program(self) -> Syntax:
        self.declarations()
        if self.functions and self.next.kind == "end":
            hint = "if it starts with -, d, z or ', it has joined the function: put it in brackets"
            raise self.unexpected("a main expression", hint)
        main = self.expression()
        self.declarations()
        if self.next.kind != "end":
            raise self.unexpected("an operator or the end of the program")
        self.allow_sign()
        return Syntax(self.text, main, self.functions)

    # Declarations

    def declarations(self) -> None:
        while keyword := self.accept("function", "compositional"):
            name = self.name().text
            self.expect("(")
            declared = self.definition() if keyword.text == "function" else self.compositional()
            self.functions.setdefault(name, declared)

    def definition(self) -> Definition:
        parameters: dict[str, None] = {}
        while not parameters or self.accept(","):
            name = self.name()
            if name.text in parameters:
                message = f"two parameters are both called '{name.text}'"
                raise DiceError("syntax", message, "rename one of them", name.span)
            parameters[name.text] = None
        self.expect(")")
        self.expect("=")
        return Definition(tuple(parameters), self.expression())

    def compositional(self) -> Compositional:
        zero = self.inner()
        self.expect(",")
        each = self.operation(("x",), "-", "d", "z", *_SUMMARIES)
        self.expect(",")
        join = self.operation(("x", "y"), "+", "*", "U")
        self.expect(")")
        return Compositional(zero, each, join)

    def operation(self, parameters: tuple[str, ...], *built_in: str) -> Definition:
        """An operator or a function's name, as a function that applies it."""
        if self.next.kind != "name" and self.next.text not in built_in:
            raise self.unexpected(f"the name of a function, or one of {' '.join(built_in)}")
        token = self.take()
        parts = tuple(Form("name", token.span, word=name) for name in parameters)
        if token.kind == "name":
            return Definition(parameters, Form("call", token.span, parts, token.text))
        kind = "negate" if token.text == "-" else token.text
        return Definition(parameters, Form(kind, token.span, parts))

    def allow_sign(self) -> None:
        """In a compositional function, the original spells `sgn` as `sign`."""
        for name, declared in self.functions.items():
            if isinstance(declared, Compositional) and "sign" not in self.functions:
                call = declared.each.body
                if call.word == "sign":
                    each = Definition(declared.each.parameters, Form("sgn", call.span, call.parts))
                    self.functions[name] = Compositional(declared.zero, each, declared.join)

    # Expressions

    def expression(self, level: int = _LOOSEST, ends: tuple[str, ...] = ()) -> Form:
        first = self.next
        self.budget.tick()
        left = self.literal() or self.operand()
        while (sign := self.next.text) in _INFIX and sign not in ends:
            own, grouping = _INFIX[sign]
            if own < level or (own == level and grouping == "left"):
                break
            if own == level and grouping == "none":
                message = f"'{sign}' cannot follow here without brackets"
                raise DiceError("syntax", message, "bracket the part to do first", self.next.span)
            self.take()
            right = self.expression(_REPEAT if sign in ("d", "z", "'") else own)
            left = Form(sign, self.span_from(first), (left, right))
        return left

    def inner(self) -> Form:
        """A part that a bracket, comma or keyword closes: one more level of nesting."""
        with self.nested():
            return self.expression()

    def block(self) -> Form:
        """A part between keywords. In brackets it is still only one level."""
        return self.expression() if self.next.text == "(" else self.inner()

    def until(self, closer: str, hint: str | None = None) -> Form:
        form = self.block()
        self.expect(closer, hint)
        return form

    def listed(self, closer: str) -> tuple[Form, ...]:
        parts = [self.inner()]
        while self.accept(","):
            parts.append(self.inner())
        self.expect(closer)
        return tuple(parts)

    def literal(self) -> Form | None:
        first = self.next
        if first.kind == "string":
            return Form("string", self.take().span, word=first.text[1:-1])
        if first.kind == "number" and first.text.isdigit():
            return Form("number", self.take().span, word=first.text)
        return None

    def operand(self) -> Form:
        first = self.next
        kind, word, parts = self.named() if first.kind == "name" else self.opened()
        return Form(kind, self.span_from(first), parts, word)

    def named(self) -> _Pieces:
        name = self.take().text
        if self.accept("~"):
            return "~", name, (self.expression(_REPEAT),)
        if self.accept(":="):
            value = self.until(";", "a binding is written 'x := d6; x + x'")
            return ":=", name, (value, self.expression())
        return "name", name, ()

    def opened(self) -> _Pieces:
        """A form that starts with a keyword or symbol."""
        kind, word = self.next.text, ""
        if kind not in _PREFIX and kind not in _OPENERS:
            raise self.unexpected("a value")
        self.take()
        parts: tuple[Form, ...] = ()
        match kind:
            case "(":
                parts = (self.inner(),)
                self.expect(")")
            case "{":
                parts = () if self.accept("}") else self.listed("}")
            case "[":
                parts = self.until(",", _PAIR), self.until("]", _PAIR)
            case "?":
                word = self.probability()
            case "call":
                word = self.name().text
                self.expect("(")
                parts = self.listed(")")
            case "least" | "largest":
                count = self.expression(ends=("-", "d", "z"))
                self.keeps_a_negation = self.next.text == "-"
                parts = count, self.expression(_SUMMARY)
            case "if":
                test = self.until("then")
                then = self.until("else", "every 'if' needs one; 'else {}' gives nothing")
                parts = test, then, self.expression()
            case "foreach":
                word = self.name().text
                self.expect("in")
                parts = self.until("do"), self.expression()
            case "repeat" | "accumulate":
                kind, word, parts = self.loop(kind)
            case _:
                parts = (self.expression(_PREFIX[kind]),)
        return "negate" if kind == "-" else kind, word, parts

    def loop(self, keyword: str) -> _Pieces:
        name = self.name().text
        self.expect(":=")
        body = self.block()
        if not (ending := self.accept("while", "until")):
            raise self.unexpected("'while' or 'until'")
        return f"{keyword} {ending.text}", name, (body, self.expression())

    def name(self) -> Token:
        if self.next.kind != "name":
            is_word = self.next.text.isalpha()
            raise self.unexpected("a name", f"'{self.next.text}' is a keyword" if is_word else None)
        return self.take()

    def probability(self) -> str:
        if not self.next.text.startswith("0."):
            raise self.unexpected("a chance below 1, such as 0.25")
        return self.take().text

    # Mistakes

    def unexpected(self, wanted: str, hint: str | None = None) -> DiceError:
        return super().unexpected(wanted, self.likely_slip() or hint)

    def likely_slip(self) -> str | None:
        """What the writer probably meant, to judge by the tokens where parsing stopped."""
        before, token = self.tokens[self.place - 1], self.next
        if before.kind == "name" and token.kind == "number" and before.end == token.start:
            if dice := re.fullmatch(r"(.+)([dDzZ])", before.text):
                return f"names hold letters only, so write '{dice[1]} {dice[2]}{token.text}'"
            return f"names hold letters only, so '{before.text}{token.text}' cannot be one"
        if token.text == "(" and before.kind == "name":
            return f"a function is used with 'call {before.text}(...)'"
        if token.text == ":=" and before.text.isalpha():
            return f"'{before.text}' is a keyword, so it cannot be a name"
        if token.text == "=" and before.text == "=":
            return "'equal' is written ="
        if token.text == "!" and self.tokens[self.place + 1].text == "=":
            return "'not equal' is written =/="
        if token.text == ";":
            return "';' only ends a binding, as in 'x := d6; x + x'"
        if token.kind == "end" and before.text == ";":
            return "after a binding comes the result, as in 'x := d6; x + x'"
        if token.text.startswith("0."):
            return "numbers are whole; a chance is written ?0.25"
        if self.keeps_a_negation:
            return "a count with a minus needs brackets: largest (N-1) 4d6"
        return _FOREIGN.get(token.text) or _FOREIGN.get(before.text)
