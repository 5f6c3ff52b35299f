"""Parsing expressions.

expr    = "if" expr "then" expr "else" expr | operands joined by operators
operand = (dice | group | call | bracket | block | deck | NUMBER | TEXT | NAME) { TAG }
block   = "(" { NAME "=" expr ";" } expr ")"
"""

from __future__ import annotations

import re
from collections import Counter
from functools import cached_property

from boxcars.errors import DiceError
from boxcars.languages.notation import advice, precedence, syntax
from boxcars.languages.notation.cursor import TERM
from boxcars.languages.notation.functions import FUNCTIONS
from boxcars.languages.notation.syntax import (
    Block,
    Call,
    Comparison,
    Conditional,
    Count,
    Definition,
    Dice,
    Expr,
    Faces,
    Group,
    Listed,
    Name,
    Numeral,
    Part,
)
from boxcars.languages.notation.terms import ARITHMETIC, TEST_SIGNS, Setting, TermParser

_INFIXES = (*ARITHMETIC, "!=", *TEST_SIGNS)
_PLAIN_ADDEND = re.compile(
    r" *+(?P<all>(?:(?P<count>[0-9]{1,9})?(?P<d>d))?(?P<number>[0-9]{1,9})) *+(?P<sign>[-+])"
)
"""Most of any long sum, which is read in one step."""


def _plain_addend(found: re.Match[str]) -> Expr:
    number = Numeral(*found.span("number"), int(found["number"]))
    if not found["d"]:
        return number
    count = Numeral(*found.span("count"), int(found["count"])) if found["count"] else None
    at, (start, end) = found.start("d"), found.span("all")
    return Dice(start, end, count, Faces(at, end, Numeral(at, at, 1), number), [], end)


class ExpressionParser(TermParser):
    calls: list[Call]
    """Those of rules and of functions that a rule may hide, to be checked at the end."""

    def expression(self, counted: bool = False) -> Expr:
        """With `counted`, this is the argument of `count`, whose pool takes no bare test."""
        self.skip_spaces(across_lines=True)
        if self.word().lower() == "if":
            return self._conditional()
        grouper = precedence.Grouper()
        while True:
            self.budget.tick()
            if plain := _PLAIN_ADDEND.match(self.text, self.place):
                grouper.operands.append(_plain_addend(plain))
                grouper.infix(plain["sign"])
                self.place = plain.end()
                continue
            self._prefixes(grouper)
            setting: Setting = "after arithmetic" if grouper.level >= precedence.SUM else "free"
            operand = self._set() if grouper.sign == "in" else None
            grouper.operands.append(operand or self._operand("counted" if counted else setting))
            self._skip_tags()
            if not (sign := self._infix(grouper)):
                return grouper.result()
            counted = counted and precedence.LEVELS[sign] > precedence.COMPARE
            grouper.infix(sign)

    def _prefixes(self, grouper: precedence.Grouper) -> None:
        while True:
            self.skip_spaces(across_lines=True)
            if self.dialect.allows_trailing_text and self.peek(2) != "[[":
                self._skip_tags()
                self.skip_spaces()
            start = self.place
            sign = self.accept("-", "+")
            if not sign and grouper.level <= precedence.NOT:
                sign = self.accept_keyword("not")
            if not sign:
                return
            self.budget.tick()
            grouper.prefix(sign, start)

    def _infix(self, grouper: precedence.Grouper) -> str | None:
        written = self.accept_ahead(*_INFIXES) or self.joining_word("and", "or") or self._in()
        if not written:
            return None
        sign = "^" if written == "**" else self.sign(written)
        if precedence.LEVELS[sign] == precedence.COMPARE and grouper.is_comparing:
            hint = "name the roll and join with `and`, as in a = d6; 2 < a and a < 5"
            part = Part(self.place - len(written), self.place)
            raise self.source.error("syntax", "comparisons do not chain", hint, part)
        return sign

    def _in(self) -> str | None:
        before = self.place
        if self.joining_word("in") and self.accept_ahead("{"):
            self.place -= 1
            return "in"
        self.place = before
        return None

    def _set(self) -> Listed:
        start, faces = self.place, self.listed_faces()
        return Listed(start, self.place, faces)

    def _conditional(self) -> Conditional:
        start, tests, results = self.place, [], []
        while self.accept_keyword("if", across_lines=True):
            self.enter()
            tests.append(self.expression())
            self._expect_keyword("then")
            results.append(self.expression())
            self._expect_keyword("else")
            self.nesting -= 1
        otherwise = self.expression()
        return Conditional(start, otherwise.end, tests, results, otherwise)

    def _expect_keyword(self, keyword: str) -> None:
        if not self.accept_keyword(keyword, across_lines=True):
            self.skip_spaces()
            raise self.unexpected(f"'{keyword}'", "for example, if d20 >= 11 then d8 else 0")

    def _skip_tags(self) -> None:
        while self.accept_ahead("["):
            end = self.text.find("]", self.place)
            if end < 0 or {"[", "\n"} & set(self.text[self.place : end]):
                part = Part(self.place - 1, self.place)
                hint = "a tag is plain text on one line, as in d6 [fire]"
                raise self.source.error("syntax", "this tag is not closed", hint, part)
            self.place = end + 1

    # Operands

    def _operand(self, setting: Setting) -> Expr:
        start = self.place
        if term := TERM.match(self.text, start):
            count = (self.whole_number() or self.capital()) if term[1] else None
            self.place = start + len(term[1] or "")
            return self.modified(self.dice(start, count), setting)
        if bracket := self.bracket(commas=True):
            if isinstance(bracket, Group):
                return self.modified(bracket, setting)
            return self._or_dice(bracket, setting)
        if sheet := self.from_sheet():
            return self._or_dice(sheet, setting)
        word = self.word()
        if word.lower() in syntax.RESERVED - syntax.KEYWORDS or self._is_call(word):
            return self._or_dice(self._call(word), setting)
        if word.lower() == "deck" and re.compile(r" *\{").match(self.text, start + len(word)):
            self.place = self.text.index("{", start)
            cards = self.faces_in_play()
            return Listed(start, self.place, cards, is_deck=True)
        if not (operand := self.number() or self.name() or self.result_in_words()):
            raise self.unexpected("dice, a number or a name", advice.for_an_operand(self))
        return operand

    def _or_dice(self, count: Expr, setting: Setting) -> Expr:
        if (term := TERM.match(self.text, self.place)) and not term[1]:
            return self.modified(self.dice(count.start, count), setting)
        return count

    def block(self) -> Block | None:
        start = self.place
        if not (semicolons := self._semicolons.get(start)):
            return None
        self.place += 1
        self.open()
        definitions = []
        for _ in range(semicolons):
            self.skip_spaces()
            if not (definition := self.definition()):
                raise self.unexpected("a name and =", "a block is written (x = d6; x + x)")
            definitions.append(definition)
            if not self.accept_ahead(";"):
                self.skip_spaces()
                raise self.unexpected("';'", "in a block, each definition ends with ;")
        result = self.expression()
        self.close(")")
        return Block(start, self.place, definitions, result)

    @cached_property
    def _semicolons(self) -> Counter[int]:
        """How many stand right inside the bracket that opens at each place."""
        counts, opened = Counter[int](), []
        has_any = ";" in self.text.partition("(")[2]
        for found in re.finditer(r'"[^"\n]*"|#.*|[();]', self.text) if has_any else ():
            if found[0] == "(":
                opened.append(found.start())
            elif opened and found[0] == ")":
                counts[opened.pop()] += 0
            elif opened and found[0] == ";":
                counts[opened[-1]] += 1
        return Counter({place: n for place, n in counts.items() if place not in opened})

    def definition(self, is_die: bool = False) -> Definition | None:
        start, name = self.place, self.name()
        if not name or self.accept_ahead("==", "=") != "=":
            self.place = start
            return None
        value = self.expression()
        self.defined.add(name.name)
        return Definition(start, self.place, name, value, is_die)

    # Calls

    def _is_call(self, word: str) -> bool:
        after = self.text[self.place + len(word) : self.place + len(word) + 1]
        return bool(word) and after == "(" and word.lower() not in syntax.KEYWORDS

    def _call(self, word: str) -> Expr:
        start, is_reserved = self.place, word.lower() in syntax.RESERVED
        function = word.lower() if is_reserved else word
        self.place += len(word)
        if not self.accept_ahead("("):
            self.skip_spaces()
            hint = f"{function} is a function and cannot be a name; {FUNCTIONS[function].hint}"
            raise self.unexpected(f"'(' after '{function}'", hint)
        self.open()
        self.skip_spaces()
        args = [] if self.peek() == ")" else [self.expression(counted=function == "count")]
        while self.accept_ahead(","):
            args.append(self.expression())
            if function.lower() == "bands" and len(args) > 2 and self.accept_ahead(":"):
                args.append(self.expression())
        self.close(")")
        call = Call(start, self.place, function, args)
        if not is_reserved:
            self.calls.append(call)
            return call
        self.check_arguments(call)
        if function in ("highest", "lowest"):
            self._check_pool(call, args[0])
        return self._count(call) if function == "count" else call

    def check_arguments(self, call: Call) -> None:
        fewest, most = FUNCTIONS[call.function].arguments
        if not fewest <= len(call.args) <= (most or len(call.args)):
            amount = "few" if len(call.args) < fewest else "many"
            raise self._misused(call, f"has too {amount} arguments", call)

    def _count(self, call: Call) -> Count:
        [test] = call.args
        if not isinstance(test, Comparison):
            raise self._misused(call, "needs a pool, a space, then a comparison", test)
        self._check_pool(call, test.left)
        return Count(call.start, call.end, test.left, test.sign, test.right)

    def _check_pool(self, call: Call, pool: Expr) -> None:
        """Refuse what is plainly a number, since `count(7 < 5d10)` is Troll."""
        for _, addend in syntax.addends(pool):
            match addend:
                case Name(name=name):
                    is_pool = name in self.defined or self.params.get(name) is not None
                case Call(function=function):
                    is_pool = function not in syntax.RESERVED or FUNCTIONS[function].gives_dice
                case _:
                    is_pool = isinstance(addend, Dice | Group | Block | Conditional | Listed)
                    is_pool |= isinstance(getattr(addend, "inner", None), Conditional)
            if not is_pool:
                problem = f"needs a pool of dice, and {self.source.quote(addend)!r} is not one"
                raise self._misused(call, problem, addend)

    def _misused(self, call: Call, problem: str, part: Part) -> DiceError:
        hint = FUNCTIONS[call.function].hint
        if end := {"min": "lowest", "max": "highest"}.get(call.function):
            hint += f", or {end}(3d6) for the {end} die"
        return self.source.error("syntax", f"{call.function}(...) {problem}", hint, part)
