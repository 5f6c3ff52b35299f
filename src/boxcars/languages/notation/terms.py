"""Parsing dice terms and modifiers, and deciding whether `8d10>=8` counts or compares."""

from __future__ import annotations

import re
from typing import Literal

from boxcars.errors import DiceError
from boxcars.languages.notation import syntax
from boxcars.languages.notation.cursor import TERM, Cursor
from boxcars.languages.notation.faces import plain_faces, splits
from boxcars.languages.notation.syntax import (
    Bracket,
    Dice,
    Expr,
    Faces,
    Group,
    Modifier,
    Name,
    Numeral,
    Part,
)

Setting = Literal["free", "after arithmetic", "counted"]
"""Where a term stands, as far as that bears on a bare test after it."""

TEST_SIGNS = ("<=", ">=", "==", "<", ">", "=")
ARITHMETIC = ("**", "//", "+", "-", "*", "/", "%", "^")


class TermParser(Cursor):
    fault: DiceError | None = None
    """The first fault that is not one of syntax. It is raised only if all the text parses."""
    in_output = False

    def expression(self, counted: bool = False) -> Expr:
        raise NotImplementedError

    def sign(self, written: str) -> str:
        """What a comparison sign means."""
        return "==" if written == "=" else self.dialect.signs.get(written, written)

    def at_trailing_text(self) -> bool:
        """Whether the word here starts a comment that needs no `#`."""
        if not self.dialect.allows_trailing_text or not self.in_output or self.nesting:
            return False
        word = self.word().lower()
        return bool(word) and word not in syntax.KEYWORDS and self.text[self.place - 1] == " "

    def bracket(self, commas: bool = False) -> Bracket | Group | None:
        """`(x)` or `[[x]]`; with `commas` also a group, without its modifiers."""
        start = self.place
        opening = self.accept("(", "[[", "{") if commas else self.accept("(", "[[")
        if not opening:
            return None
        self.open()
        if opening == "[[":
            self.skip_command()
        members = [self.expression()]
        while commas and opening != "[[" and self.accept_ahead(","):
            members.append(self.expression())
        self.close({"(": ")", "[[": "]]", "{": "}"}[opening])
        if opening == "{" or len(members) > 1:
            return Group(start, self.place, members, [], self.place)
        return Bracket(start, self.place, members[0])

    # Dice

    def dice(self, start: int, count: Expr | None) -> Dice:
        """The die after a count, without its modifiers."""
        letter, at = self.peek(), self.place
        self.place += 1
        die: Faces | list[Faces]
        if self.peek() == "{":
            die = self._listed_faces()
        elif self.accept("%"):
            die = self._percentile_faces(at)
        elif self.accept("F", "f"):
            rare = self.accept(".1", ".2") == ".1"
            die = self._fixed_faces(at, [-1, 0, 0, 0, 0, 1] if rare else [-1, 0, 1])
        else:
            sides = self.whole_number() or self.bracket() or self.capital()
            die = Faces(at, self.place, Numeral(at, at, 0 if letter in "zZ" else 1), sides)
        return Dice(start, self.place, count, die, [], self.place)

    def capital(self) -> Name:
        self.place += 1
        return Name(self.place - 1, self.place, self.text[self.place - 1])

    def _percentile_faces(self, at: int) -> Faces | list[Faces]:
        faces = self.dialect.percentile
        if faces.step > 1:
            return self._fixed_faces(at, list(faces))
        return Faces(at, self.place, Numeral(at, at, faces[0]), Numeral(at, at, faces[-1]))

    def _fixed_faces(self, at: int, faces: list[int]) -> list[Faces]:
        return [Faces(at, self.place, Numeral(at, at, face)) for face in faces]

    def _listed_faces(self) -> list[Faces]:
        self.place += 1
        self.open()
        listed: list[Faces] = []
        while not listed or self.accept_ahead(","):
            low = self.expression()
            high = self.expression() if self.accept_ahead("..") else None
            weight = self.expression() if self.accept_ahead(":") else None
            listed.append(Faces(low.start, self.place, low, high, weight))
        self.close("}")
        return listed

    # Modifiers

    def modified(self, term: Dice | Group, setting: Setting) -> Expr:
        """The term, with all the modifiers that follow it."""
        has_count = False
        while modifier := self._modifier() or (not has_count and self._bare_test(term, setting)):
            self.budget.tick()
            has_count = has_count or modifier.effect in syntax.COUNTS
            term.modifiers.append(modifier)
            term.end = self.place
        if (word := self.word()) and word.lower() not in syntax.KEYWORDS:
            raise self._unknown_modifier(word)
        return term

    def _key(self) -> str | None:
        """The longest modifier key that starts here. It is not taken."""
        ahead = self.peek(6).lower()
        if ahead.startswith("else") or self._is_unequal_sign(ahead):
            return None
        return next((ahead[:n] for n in (4, 3, 2, 1) if ahead[:n] in syntax.EFFECTS), None)

    def _is_unequal_sign(self, ahead: str) -> bool:
        return ahead.startswith("!=") and not self.dialect.explodes_on_unequal

    def _spaced_key(self) -> str | None:
        """Pass the spaces before a modifier, if one follows them."""
        before = self.place
        self.skip_spaces()
        key = self._key() if self.place > before and self.peek().isalpha() else None
        if key and key != "d" and not self.at_trailing_text():
            return key
        self.place = before
        return None

    def _modifier(self) -> Modifier | None:
        key = self._key() or self._spaced_key()
        if not key:
            return None
        start = self.place
        self.place += len(key)
        effect = self.dialect.effects.get(key, syntax.EFFECTS[key])
        if key == "k" and self.text.startswith(TEST_SIGNS, self.place):
            effect = "keep"
        if effect in syntax.TAKE_NOTHING:
            return self._checked(Modifier(start, self.place, key, effect))
        written = None if effect in syntax.TAKE_AN_AMOUNT else self.accept(*TEST_SIGNS)
        number: Expr | None = self.whole_number(signed=bool(written)) or self.bracket()
        if written and not (number := number or self.name()):
            raise self._unfinished_test(self.text[start : self.place])
        modifier = Modifier(start, self.place, key, effect, self.sign(written or "="), number)
        if not written and isinstance(number, Numeral) and key in self.dialect.capped_keys:
            self._refuse_cap(modifier)
        return self._checked(modifier)

    def _checked(self, modifier: Modifier) -> Modifier:
        rest = self.word() if modifier.number is None else ""
        if rest and rest.lower() not in syntax.KEYWORDS and not self._key():
            self.place = modifier.start
            raise self._unknown_modifier(self.word() or self.peek() + rest)
        if modifier.number is None and modifier.effect in syntax.NEED_A_NUMBER:
            key = modifier.key
            raise self.unexpected(f"a number after '{key}'", f"for example, {key}1 or {key}(-1)")
        return modifier

    def _refuse_cap(self, modifier: Modifier) -> None:
        if self.text.startswith(TEST_SIGNS, self.place):
            message = f"Foundry's cap on how often '{modifier.key}' applies is not supported"
            hint = "leave out the cap; to compare the total, put a space before the sign"
            self.fault = self.fault or self.source.error("value", message, hint, modifier)

    def _unfinished_test(self, written: str) -> DiceError:
        hint = "put anything else in brackets; to compare totals, put a space before the sign"
        return self.unexpected(f"a whole number or a name right after '{written}'", hint)

    def _unknown_modifier(self, word: str) -> DiceError:
        part = Part(self.place, self.place + len(word))
        hint = "try kh, kl, dh, dl, r, ro, !, min, max or cs; start free text with #"
        message = f"there is no modifier {self.source.quote(part)!r}"
        return self.source.error("syntax", message, hint, part)

    # Bare tests

    def _bare_test(self, term: Dice | Group, setting: Setting) -> Modifier | None:
        """A test with no key, if it counts dice. One that compares totals is left unread."""
        start = self.place
        written = self.accept(*TEST_SIGNS)
        if written and written != "==" and setting != "counted" and (target := self._bare_target()):
            test = Modifier(start, self.place, "", "count successes", self.sign(written), target)
            if self._counts(term, test, target, setting):
                return test
        self.place = start
        return None

    def _bare_target(self) -> Numeral | None:
        digits_start = self.place + (self.peek() == "-")
        target = self.whole_number(signed=True)
        starts_dice = TERM.match(self.text, digits_start)
        if starts_dice and not re.match(r"df[0-9]", self.peek(3)):  # 6df1 cannot be Fate dice
            return None
        return None if self.at_decimal_point() else target

    def _counts(
        self, term: Dice | Group, test: Modifier, target: Numeral, setting: Setting
    ) -> bool:
        if self.dialect.bare_test != "by rule":
            return self.dialect.bare_test == "counts"
        if self._key():
            return True
        if setting == "after arithmetic":
            return False
        if isinstance(term, Dice) and not syntax.having(term.modifiers, syntax.COMPOUNDS):
            faces = plain_faces(term.die)
            if faces is None or not splits(faces, (test.sign, target.value)):
                return False
        if self.accept_ahead(*ARITHMETIC):
            self.fault = self.fault or self._ambiguous(term, test, target)
            self.place = test.end
        return True

    def _ambiguous(self, term: Expr, test: Modifier, target: Numeral) -> DiceError:
        operand = re.match(r" *\w*", self.peek(30))
        quote, end = self.source.quote, self.place + (operand.end() if operand else 0)
        counting = f"{quote(term)}cs{quote(Part(test.start, end))}"
        comparing = f"{quote(term)} {test.sign} {quote(Part(target.start, end))}"
        hint = f"write {counting} to count, or {comparing} to compare"
        return self.source.error("value", "this could count dice or compare a total", hint, test)
