"""A place in the text, and the smallest things to read there.

Notation has no separate stage for tokens, because spaces matter and letters run together:
`4d6kh3>=15` cannot be cut up without knowing what it means.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from fractions import Fraction

from boxcars import limits
from boxcars.core.budget import Budget
from boxcars.errors import DiceError
from boxcars.languages.notation.dialects import Dialect
from boxcars.languages.notation.source import Source
from boxcars.languages.notation.syntax import RESERVED, Name, Numeral, Part, Quoted, Script
from boxcars.languages.scanner import integer
from boxcars.tree.values import simplest

DIE = r"[dDzZ](?:[0-9(]|\[\[|@)|[dD][%{fF]|d[A-Z]"
"""How a die starts."""
TERM = re.compile(rf"([0-9]++ *+|[A-Z](?=d))?(?:{DIE})")
"""How a dice term starts, unless its count is in brackets or from a sheet."""
AT_NAME = r"@\{([^{}\n]+)\}|@(\w+(?:\.\w+)*)"
HYPHENATED_NAME = r"@\{([^{}\n]+)\}|@(\w+(?:(?:\.|-(?!@))\w+)*)"
COMMANDS = ("/roll ", "/r ", "/gmroll ", "/gr ", "!roll ", "!r ")

_DIGITS = re.compile(r"[0-9]*")
_WORD = re.compile(r"\w*")


class Cursor:
    def __init__(
        self, source: Source, dialect: Dialect, budget: Budget, params: Mapping[str, object]
    ) -> None:
        self.source, self.text = source, source.text
        self.dialect, self.budget = dialect, budget
        self.params = params
        self.script = Script([], [])
        self.defined: set[str] = set()
        self.place = 0
        self.nesting = 0
        self.open_brackets = 0
        self.comments: dict[int, str] = {}
        """The comments seen so far, by where they start."""

    def peek(self, length: int = 1) -> str:
        return self.text[self.place : self.place + length]

    def accept(self, *symbols: str) -> str | None:
        """Take the first of these that stands right here."""
        if self.text.startswith(symbols, self.place):
            for symbol in symbols:
                if self.text.startswith(symbol, self.place):
                    self.place += len(symbol)
                    return symbol
        return None

    def accept_ahead(self, *symbols: str) -> str | None:
        """The same, after any spaces."""
        before = self.place
        self.skip_spaces()
        found = self.accept(*symbols)
        if not found:
            self.place = before
        return found

    def accept_keyword(self, *keywords: str, across_lines: bool = False) -> str | None:
        before = self.place
        self.skip_spaces(across_lines)
        word = self.word().lower()
        self.place = self.place + len(word) if word in keywords else before
        return word if word in keywords else None

    def skip_spaces(self, across_lines: bool = False) -> None:
        """Pass spaces and comments, and line breaks too if asked or inside brackets."""
        blanks = (" ", "\n", "#") if across_lines or self.open_brackets else (" ", "#")
        while self.text.startswith(blanks, self.place):
            self.place += 1
            if self.text[self.place - 1] == "#":
                self.skip_comment()

    def skip_comment(self) -> None:
        start, end = self.place, self.text.find("\n", self.place)
        self.place = len(self.text) if end < 0 else end
        self.comments[start] = self.text[start : self.place].strip()

    def skip_command(self) -> bool:
        """Pass the `/roll` of a chat message."""
        self.skip_spaces()
        if has_one := self.peek(8).lower().startswith(COMMANDS):
            self.place = self.text.index(" ", self.place)
        return has_one

    def word(self) -> str:
        """The word that starts here, if any. It is not taken."""
        first = self.peek()
        return self._run(_WORD) if first.isalpha() or first == "_" else ""

    def _run(self, pattern: re.Pattern[str]) -> str:
        found = pattern.match(self.text, self.place)
        return found.group() if found else ""

    def from_sheet(self) -> Name | None:
        """A name that starts with @."""
        start = self.place
        if self.peek() != "@" or not (found := re.compile(AT_NAME).match(self.text, start)):
            return None
        if self.dialect.hyphens_join_names:
            longer = re.compile(HYPHENATED_NAME).match(self.text, start) or found
            # `@level-1` has always subtracted, where `level` is what has a value.
            found = longer if longer[2] in self.params or found[2] not in self.params else found
        self.place = found.end()
        return Name(start, self.place, found[1] or found[2])

    def quoted(self) -> Quoted | None:
        start = self.place
        if not self.accept('"'):
            return None
        end = self.text.find('"', self.place)
        if end < 0 or "\n" in self.text[start:end]:
            hint = 'a label or a text is on one line, as in "Sword": 2d6'
            raise self.source.error(
                "syntax", "this text is not closed", hint, Part(start, start + 1)
            )
        self.place = end + 1
        return Quoted(start, self.place, self.text[start + 1 : end])

    def result_in_words(self) -> Quoted | None:
        if quoted := self.quoted():
            self.script.texts.append(quoted.text)
        return quoted

    def name(self) -> Name | None:
        start = self.place
        if name := self.from_sheet():
            return name
        word = self.word()
        if not word or word.lower() in RESERVED or TERM.match(self.text, start):
            return None
        self.place += len(word)
        return Name(start, self.place, word)

    def whole_number(self, signed: bool = False) -> Numeral | None:
        start = self.place
        sign = -1 if signed and self.accept("-") else 1
        digits = self._run(_DIGITS)
        self.place = self.place + len(digits) if digits else start
        return Numeral(start, self.place, sign * integer(digits)) if digits else None

    def number(self) -> Numeral | None:
        start, whole = self.place, self.whole_number()
        if not self.at_decimal_point():
            return whole
        self.place += 1
        digits = self._run(_DIGITS)
        self.place += len(digits)
        value = Fraction(integer(digits), 10 ** len(digits)) + (whole.value if whole else 0)
        return Numeral(start, self.place, simplest(value))

    def at_decimal_point(self) -> bool:
        return ".0" <= self.peek(2) <= ".9"

    def enter(self) -> None:
        """Go one level of brackets or `if` deeper."""
        self.nesting += 1
        limits.check_nesting(self.nesting, self.source.span(self.place - 1, self.place))

    def open(self) -> None:
        self.enter()
        self.open_brackets += 1

    def close(self, bracket: str) -> None:
        self.skip_spaces()
        if not self.accept(bracket):
            raise self.unexpected(f"'{bracket}'")
        self.nesting -= 1
        self.open_brackets -= 1

    def unexpected(self, wanted: str, hint: str | None = None) -> DiceError:
        end = self.place + (len(self._run(_WORD)) or 1)
        part = Part(self.place, end)
        if self.place >= len(self.text):
            end = len(self.text.rstrip())
            found, part = "the end of the program", Part(end, end)
        elif self.peek() in " \n":
            found = "a space" if self.peek() == " " else "the end of the line"
        else:
            found = repr(self.source.quote(part))
        return self.source.error("syntax", f"expected {wanted}, but found {found}", hint, part)
