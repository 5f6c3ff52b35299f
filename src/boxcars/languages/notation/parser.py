"""Parsing statements.

statement = [ "die" ] NAME "=" expr | NAME "(" [ NAME { "," NAME } ] ")" "=" expr
          | "order" TEXT { "<" TEXT } | output { ("," | "vs") output }
output    = [ TEXT ":" ] expr [ "by" expr ] [ "given" expr ]
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter

from boxcars.languages.notation import advice, syntax
from boxcars.languages.notation.cursor import TERM
from boxcars.languages.notation.functions import FUNCTIONS
from boxcars.languages.notation.operands import ExpressionParser
from boxcars.languages.notation.syntax import Call, Definition, Name, Part, Query, Rule, Script

_NAME = r"[^\W\d]\w*"
_RULE = rf"({_NAME})\(\s*+((?:{_NAME}\s*+,\s*+)*+(?:{_NAME})?)\s*+\) *+=(?!=)"


class Parser(ExpressionParser):
    def whole(self) -> Script:
        script, self.calls = self.script, []
        while self._next_statement():
            if definition := self.definition() or self._die():
                script.statements.append(definition)
            elif not (self._rule() or self._order()):
                self.in_output = True
                script.statements += self._queries()
            self._end_statement()
        for call in self.calls:
            self._resolve(call)
        queries = [statement for statement in script.statements if isinstance(statement, Query)]
        if not queries:
            raise self.unexpected("something to roll", "end with an output, such as 3d6 or a name")
        if self.fault:
            raise self.fault
        if self.comments:
            self._label_by_comments(queries)
        return script

    def _next_statement(self) -> bool:
        self.in_output, self.is_chat = False, self.skip_command()
        while self.accept_ahead(";", "\n"):
            self.budget.tick()
            self.is_chat = self.skip_command()
        self.skip_spaces()
        return self.place < len(self.text)

    def _end_statement(self) -> None:
        self.skip_spaces()
        if self.at_trailing_text():
            start = self.place
            self.skip_comment()
            self.script.ignored.append(Part(start, self.place))
        if self.peek() not in ("", ";", "\n"):
            raise self.unexpected("an operator or the end of the roll", advice.after_a_roll(self))

    # Definitions

    def _die(self) -> Definition | None:
        start = self.place
        if self.accept_keyword("die"):
            self.skip_spaces()
            if definition := self.definition(is_die=True):
                return definition
        self.place = start
        return None

    def _rule(self) -> bool:
        start = self.place
        word = self.word()
        if not word or word.lower() in syntax.RESERVED or TERM.match(self.text, start):
            return False
        if not (found := re.compile(_RULE).match(self.text, start)):
            return False
        name, parameters = Name(*found.span(1), word), re.findall(_NAME, found[2])
        for parameter, times in Counter(parameters).items():
            if times > 1 or parameter.lower() in syntax.RESERVED or TERM.match(parameter):
                problem = "stands twice" if times > 1 else "is taken by the language"
                message = f"the parameter {parameter[:60]!r} {problem}"
                raise self.source.error("syntax", message, "rename it", Part(*found.span(2)))
        if word in self.script.rules:
            message = f"the rule {self.source.quote(name)!r} is defined twice"
            raise self.source.error("value", message, "to compare, write ==", name)
        self.place = found.end()
        self.defined.update(parameters)
        body = self.expression()
        self.script.rules[word] = Rule(start, self.place, name, parameters, body)
        return True

    def _order(self) -> bool:
        start, texts = self.place, list[syntax.Quoted]()
        if not (self.accept_keyword("order") and self.accept_ahead('"')):
            self.place = start
            return False
        self.place -= 1
        while not texts or self.accept_ahead("<"):
            self.skip_spaces(across_lines=True)
            if not (text := self.result_in_words()):
                raise self.unexpected("a text", 'for example, order "miss" < "hit" < "crit"')
            texts.append(text)
        self.script.orders.append(texts)
        return True

    def _resolve(self, call: Call) -> None:
        """A rule may be defined after its use, and hides a function of its name."""
        call.is_rule = call.function in self.script.rules
        if call.is_rule:
            return
        if call.function.lower() not in FUNCTIONS:
            name = Part(call.start, call.start + len(call.function))
            message = f"there is no function {self.source.quote(name)!r}"
            hint = advice.nearest(self.source, name, [*self.script.rules, *FUNCTIONS])
            raise self.source.error("syntax", message, hint or advice.FUNCTIONS_OR_RULE, name)
        call.function = call.function.lower()
        self.check_arguments(call)
        if call.function == "bands":
            self.script.bands.append(call)

    # Outputs

    def _queries(self) -> list[Query]:
        queries: list[Query] = []
        while not queries or self.accept_ahead(",") or self.joining_word("vs"):
            label, value = self._label(), self.expression()
            second = self.expression() if self.joining_word("by") else None
            has_condition = self.joining_word("given", across_lines=True)
            condition = self.expression() if has_condition else None
            queries.append(Query(value.start, self.place, label, value, condition, second))
        return queries

    def _label(self) -> str | None:
        self.skip_spaces(across_lines=True)
        start, label = self.place, self.quoted()
        if label and self.accept_ahead(":"):
            return label.text
        self.place = start
        return None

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
