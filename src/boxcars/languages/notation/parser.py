"""Parsing statements and expressions.

statement = NAME "=" expr | output { ("," | "vs") output }
output    = [ STRING ":" ] expr [ "given" expr ]
expr      = "if" expr "then" expr "else" expr | operands joined by operators
operand   = (dice | group | call | bracket | NUMBER | NAME) { TAG }
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter

from boxcars.errors import DiceError
from boxcars.languages.notation import advice, precedence, syntax
from boxcars.languages.notation.cursor import TERM
from boxcars.languages.notation.syntax import (
    Call,
    Comparison,
    Conditional,
    Count,
    Definition,
    Dice,
    Expr,
    Faces,
    Group,
    Name,
    Numeral,
    Part,
    Query,
    Script,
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


class Parser(TermParser):
    def script(self) -> Script:
        self._defined: set[str] = set()
        script = Script([], [])
        while self._next_statement():
            definition = self._definition()
            self.in_output = definition is None
            script.statements += [definition] if definition else self._queries()
            self._end_statement(script)
        queries = [statement for statement in script.statements if isinstance(statement, Query)]
        if not queries:
            raise self.unexpected("something to roll", "end with an output, such as 3d6 or a name")
        if self.fault:
            raise self.fault
        if self.comments:
            self._label_by_comments(queries)
        return script

    # Statements

    def _next_statement(self) -> bool:
        self.in_output = False
        self.skip_command()
        while self.accept_ahead(";", "\n"):
            self.budget.tick()
            self.skip_command()
        self.skip_spaces()
        return self.place < len(self.text)

    def _definition(self) -> Definition | None:
        start = self.place
        name = self.name()
        if not name or self.accept_ahead("==", "=") != "=":
            self.place = start
            return None
        value = self.expression()
        self._defined.add(name.name)
        return Definition(start, self.place, name, value)

    def _queries(self) -> list[Query]:
        queries: list[Query] = []
        while not queries or self.accept_ahead(",") or self.accept_keyword("vs"):
            label, value = self._label(), self.expression()
            has_condition = self.accept_keyword("given", across_lines=True)
            condition = self.expression() if has_condition else None
            queries.append(Query(value.start, self.place, label, value, condition))
        return queries

    def _label(self) -> str | None:
        self.skip_spaces(across_lines=True)
        start = self.place
        if not self.accept('"'):
            return None
        end = self.text.find('"', self.place)
        if end < 0 or "\n" in self.text[start:end]:
            hint = 'a label is on one line, as in "Sword": 2d6'
            raise self.source.error(
                "syntax", "this label is not closed", hint, Part(start, start + 1)
            )
        self.place = end + 1
        if not self.accept_ahead(":"):
            self.skip_spaces()
            raise self.unexpected("':' after the label", 'for example, "Sword": 2d6')
        return self.text[start + 1 : end]

    def _end_statement(self, script: Script) -> None:
        self.skip_spaces()
        if self.at_trailing_text():
            start = self.place
            self.skip_comment()
            script.ignored.append(Part(start, self.place))
        if self.peek() not in ("", ";", "\n"):
            raise self.unexpected("an operator or the end of the roll", advice.after_a_roll(self))

    def _label_by_comments(self, queries: list[Query]) -> None:
        breaks = [place for place, character in enumerate(self.text) if character == "\n"]
        comments = {bisect_left(breaks, place): text for place, text in self.comments.items()}
        lines = [
            range(bisect_left(breaks, q.start), bisect_left(breaks, q.end) + 1) for q in queries
        ]
        outputs_on = Counter(line for covered in lines for line in covered)
        for query, covered in zip(queries, lines, strict=True):
            own = [
                comments[line] for line in covered if comments.get(line) and outputs_on[line] == 1
            ]
            if query.label is None and own:
                query.label = own[-1]

    # Expressions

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
            grouper.operands.append(self._operand("counted" if counted else setting))
            self._skip_tags()
            if not (sign := self._infix(grouper)):
                return grouper.result()
            counted = counted and precedence.LEVELS[sign] > precedence.COMPARE
            grouper.infix(sign)

    def _prefixes(self, grouper: precedence.Grouper) -> None:
        while True:
            self.skip_spaces(across_lines=True)
            start = self.place
            sign = self.accept("-", "+")
            if not sign and grouper.level <= precedence.NOT:
                sign = self.accept_keyword("not")
            if not sign:
                return
            self.budget.tick()
            grouper.prefix(sign, start)

    def _infix(self, grouper: precedence.Grouper) -> str | None:
        written = self.accept_ahead(*_INFIXES) or self.accept_keyword("and", "or")
        if not written:
            return None
        sign = "^" if written == "**" else self.sign(written)
        if precedence.LEVELS[sign] == precedence.COMPARE and grouper.is_comparing:
            hint = "name the roll and join with `and`, as in a = d6; 2 < a and a < 5"
            part = Part(self.place - len(written), self.place)
            raise self.source.error("syntax", "comparisons do not chain", hint, part)
        return sign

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
            if (term := TERM.match(self.text, self.place)) and not term[1]:
                return self.modified(self.dice(start, bracket), setting)
            return bracket
        if self.word().lower() in syntax.FUNCTIONS:
            return self._call()
        if not (operand := self.number() or self.name()):
            raise self.unexpected("dice, a number or a name", advice.for_an_operand(self))
        if isinstance(operand, Name) and self.peek() == "(":
            message = f"there is no function {self.source.quote(operand)!r}"
            hint = f"the functions are {', '.join(syntax.FUNCTIONS)}"
            raise self.source.error("syntax", message, hint, operand)
        return operand

    def _call(self) -> Expr:
        start, function = self.place, self.word().lower()
        fewest, most, example = syntax.FUNCTIONS[function]
        self.place += len(function)
        if not self.accept_ahead("("):
            self.skip_spaces()
            hint = f"{function} is a function and cannot be a name; for example, {example}"
            raise self.unexpected(f"'(' after '{function}'", hint)
        self.open()
        args = [self.expression(counted=function == "count")]
        while self.accept_ahead(","):
            args.append(self.expression())
        self.close(")")
        call = Call(start, self.place, function, args)
        if not fewest <= len(args) <= (most or len(args)):
            amount = "few" if len(args) < fewest else "many"
            raise self._misused(call, f"has too {amount} arguments", call)
        if function in ("highest", "lowest"):
            self._check_pool(call, args[0])
        return self._count(call) if function == "count" else call

    def _count(self, call: Call) -> Count:
        [test] = call.args
        if not isinstance(test, Comparison):
            raise self._misused(call, "needs a pool, a space, then a comparison", test)
        self._check_pool(call, test.left)
        return Count(call.start, call.end, test.left, test.sign, test.right)

    def _check_pool(self, call: Call, pool: Expr) -> None:
        """Refuse what is plainly a number, since `count(7 < 5d10)` is Troll."""
        for _, addend in syntax.addends(pool):
            is_call = isinstance(addend, Call) and addend.function in syntax.POOL_FUNCTIONS
            is_defined = isinstance(addend, Name) and addend.name in self._defined
            if not (is_call or is_defined or isinstance(addend, Dice | Group)):
                problem = f"needs a pool of dice, and {self.source.quote(addend)!r} is not one"
                raise self._misused(call, problem, addend)

    def _misused(self, call: Call, problem: str, part: Part) -> DiceError:
        hint = f"for example, {syntax.FUNCTIONS[call.function][2]}"
        return self.source.error("syntax", f"{call.function}(...) {problem}", hint, part)
