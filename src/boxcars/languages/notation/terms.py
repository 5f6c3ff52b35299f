"""Parsing dice terms and modifiers, and deciding whether `8d10>=8` counts or compares."""

from __future__ import annotations

import re
from typing import Literal

from boxcars.advice import Advice, Set
from boxcars.errors import DiceError, Fix
from boxcars.languages.notation import syntax
from boxcars.languages.notation.cursor import TERM, Cursor
from boxcars.languages.notation.faces import plain_faces, splits
from boxcars.languages.notation.syntax import (
    Block,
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
_JOINING_WORDS = ("vs", "and", "or", "given")
_CAPPED_KEYS = ("x", "xo", "r", "rr")

_AFTER_A_FACE = (",", ":", "}")


class TermParser(Cursor):
    fault: DiceError | None = None
    """The first fault that is not one of syntax. It is raised only if all the text parses."""
    in_output = False
    is_chat = False
    """Whether this statement starts with a chat command."""

    def expression(self, counted: bool = False) -> Expr:
        raise NotImplementedError

    def block(self) -> Block | None:
        raise NotImplementedError

    def sign(self, written: str) -> str:
        """What a comparison sign means."""
        return {"=": "==", "<>": "!="}.get(written) or self.dialect.signs.get(written, written)

    def at_trailing_text(self) -> bool:
        """Whether the word here starts a comment that needs no `#`."""
        if not self.dialect.allows_trailing_text or not self.in_output or self.nesting:
            return False
        word = self.word().lower()
        if not word or self.text[self.place - 1] != " ":
            return False
        if word not in _JOINING_WORDS or self.is_chat:
            return word not in ("then", "else")
        # These tools have no keywords, so one joins only what could be more of the formula.
        after = re.compile(r"\w+ +([^\W\d]\w*)(?![\w(])").match(self.text, self.place)
        if not after or TERM.match(self.text, after.start(1)):
            return False
        is_known = after[1] in self.defined or after[1] in self.params
        return not is_known and after[1].lower() not in syntax.RESERVED

    def joining_word(self, *keywords: str, across_lines: bool = False) -> str | None:
        """Take a keyword that goes on with the formula, unless a comment starts with it."""
        before = self.place
        self.skip_spaces(across_lines)
        is_comment, self.place = self.at_trailing_text(), before
        return None if is_comment else self.accept_keyword(*keywords, across_lines=across_lines)

    def bracket(self, commas: bool = False) -> Bracket | Block | Group | None:
        """`(x)`, `[[x]]` or a block; with `commas` also a group, without its modifiers."""
        start = self.place
        if block := self.block():
            return block
        opening = self.accept("(", "[[", "{") if commas else self.accept("(", "[[")
        if not opening:
            return None
        self.open()
        if opening == "[[":
            self.skip_command()
        members, is_group = [self.expression()], opening == "{"
        while commas and opening != "[[" and self.accept_ahead(","):
            is_group = True
            self.skip_spaces()
            if self.peek() != ")":
                members.append(self.expression())
        self.close({"(": ")", "[[": "]]", "{": "}"}[opening])
        if is_group or (commas and self.dialect.brackets_take_modifiers and self._key()):
            return Group(start, self.place, members, [], self.place)
        return Bracket(start, self.place, members[0])

    # Dice

    def dice(self, start: int, count: Expr | None) -> Dice:
        """The die after a count, without its modifiers."""
        letter, at = self.peek(), self.place
        self.place += 1
        die: Faces | list[Faces]
        if self.peek() == "{":
            die = self.faces_in_play()
        elif self.accept("%"):
            die = self._percentile_faces(at)
        elif self.accept("F", "f"):
            rare = self.accept(".1", ".2") == ".1"
            die = self._fixed_faces(at, [-1, 0, 0, 0, 0, 1] if rare else [-1, 0, 1])
        else:
            sides = self.whole_number() or self.bracket() or self.from_sheet() or self.capital()
            die = Faces(at, self.place, Numeral(at, at, 0 if letter in "zZ" else 1), sides)
        return Dice(start, self.place, count, die, [], self.place)

    def capital(self) -> Name:
        if not self.peek().isalpha():
            raise self.unexpected("a number of sides")
        self.place += 1
        return Name(self.place - 1, self.place, self.text[self.place - 1])

    def _percentile_faces(self, at: int) -> Faces | list[Faces]:
        faces = self.dialect.percentile
        if faces.step > 1:
            return self._fixed_faces(at, list(faces))
        return Faces(at, self.place, Numeral(at, at, faces[0]), Numeral(at, at, faces[-1]))

    def _fixed_faces(self, at: int, faces: list[int]) -> list[Faces]:
        return [Faces(at, self.place, Numeral(at, at, face)) for face in faces]

    def faces_in_play(self) -> list[Faces]:
        first, listed = len(self.script.texts), self.listed_faces()
        self.script.faces += self.script.texts[first:]
        return listed

    def listed_faces(self) -> list[Faces]:
        self.place += 1
        self.open()
        listed: list[Faces] = []
        while not listed or self.accept_ahead(","):
            low = self._face()
            high = self.expression() if self.accept_ahead("..") else None
            weight = self._face() if self.accept_ahead(":") else None
            listed.append(Faces(low.start, self.place, low, high, weight))
        self.close("}")
        return listed

    def _face(self) -> Expr:
        """Most are a bare number or text, which is read in one step."""
        self.skip_spaces()
        start, texts = self.place, len(self.script.texts)
        if (bare := self.whole_number() or self.result_in_words()) and self.peek() in _AFTER_A_FACE:
            self.budget.tick()
            return bare
        self.place = start
        del self.script.texts[texts:]
        return self.expression()

    # Modifiers

    def modified(self, term: Dice | Group, setting: Setting) -> Expr:
        """The term, with all the modifiers that follow it."""
        has_count = False
        while modifier := self._next_modifier(term, setting, has_count):
            self.budget.tick()
            has_count = has_count or modifier.effect in syntax.COUNTS
            term.modifiers.append(modifier)
            term.end = self.place
        if (word := self.word()) and word.lower() not in syntax.KEYWORDS:
            raise self._unknown_modifier(word)
        return term

    def _next_modifier(
        self, term: Dice | Group, setting: Setting, has_count: bool
    ) -> Modifier | None:
        before = self.place
        tag = re.compile(r"\[[^][\n]*\]").match(self.text, before) if self.peek() == "[" else None
        self.place = tag.end() if tag else before
        if modifier := self._modifier():
            return modifier
        if not has_count and (not tag or self.dialect.bare_test == "counts"):
            modifier = self._bare_test(term, setting)
        self.place = self.place if modifier else before
        return modifier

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
        if key and key not in ("d", "adv", "dis") and not self._at_prose():
            return key
        self.place = before
        return None

    def _at_prose(self) -> bool:
        """Whether a comment starts here, or a word like `rounds` that only begins as a key."""
        word = self.word().lower()
        keys = "|".join(sorted(syntax.EFFECTS, key=len, reverse=True))
        is_english = len(word) > 4 and word.isalpha() and not re.fullmatch(f"(?>{keys})++", word)
        return is_english or self.at_trailing_text()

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
        written = None if effect in syntax.TAKE_AN_AMOUNT else self._test_sign()
        number, cap = self._target(start, written), None
        if not written and number and key in _CAPPED_KEYS:
            if self.dialect.has_caps and (written := self._test_sign()):
                cap, number = number, self._target(start, written)
            elif key[0] == "x" and isinstance(number, Numeral):
                self._refuse_cap(Part(start, self.place))
        sign = self.sign(written or "=")
        return self._checked(Modifier(start, self.place, key, effect, sign, number, cap))

    def _test_sign(self) -> str | None:
        return self.accept("<>", *TEST_SIGNS)

    def _target(self, start: int, sign: str | None) -> Expr | None:
        number = self.whole_number(signed=bool(sign)) or self.bracket() or self.from_sheet()
        if number or not sign:
            return number
        if target := self.name() or self.result_in_words():
            return target
        raise self._unfinished_test(self.text[start : self.place])

    def _checked(self, modifier: Modifier) -> Modifier:
        rest = self.word() if modifier.number is None else ""
        if rest and rest.lower() not in syntax.KEYWORDS and not self._key():
            self.place = modifier.start
            raise self._unknown_modifier(self.word() or self.peek() + rest)
        if modifier.number is None and modifier.effect in syntax.NEED_A_NUMBER:
            key = modifier.key
            raise self.unexpected(f"a number after '{key}'", f"for example, {key}1 or {key}(-1)")
        return modifier

    def _refuse_cap(self, modifier: Part) -> None:
        if self.text.startswith(TEST_SIGNS, self.place):
            message = "Foundry's cap on how often a die explodes needs the dialect foundry"
            hint = Advice(
                Set("choose {}", "dialect", "foundry"),
                "to compare the total, put a space before the sign",
                Fix("Read it as Foundry does", {"dialect": "foundry"}),
            )
            self.fault = self.fault or self.source.error("value", message, hint, modifier)

    def _unfinished_test(self, written: str) -> DiceError:
        hint = "put anything else in brackets; to compare totals, put a space before the sign"
        return self.unexpected(f"a whole number or a name right after '{written}'", hint)

    def _unknown_modifier(self, word: str) -> DiceError:
        from boxcars.languages.repairs import near

        part = Part(self.place, self.place + len(word))
        if (name := self.text[self.place - 1] + word) in self.defined:
            whole = Part(self.place - 1, part.end)
            edit = self.source.edit(f"Write ({name})", whole, f"({name})")
            message = "a name of several letters needs brackets after the d"
            return self.source.error("syntax", message, Advice(f"write d({name})", edit), whole)
        key = Part(self.place, self.place + len(word.rstrip("0123456789")))
        meant = near(self.source.words(key).lower(), syntax.EFFECTS)
        edits = (self.source.edit(f"Write {x}{word[key.end - key.start :]}", key, x) for x in meant)
        hint = Advice(
            "try kh, kl, dh, dl, r, ro, !, min, max or cs; start free text with #", *edits
        )
        message = f"there is no modifier {self.source.quote(part)!r}"
        return self.source.error("syntax", message, hint, part)

    # Bare tests

    def _bare_test(self, term: Dice | Group, setting: Setting) -> Modifier | None:
        """A test with no key, if it counts dice. One that compares totals is left unread."""
        start = self.place
        written = self._test_sign()
        if written and written != "==" and setting != "counted" and (target := self._bare_target()):
            test = Modifier(start, self.place, "", "count successes", self.sign(written), target)
            if self._counts(term, test, target, setting):
                return test
        self.place = start
        return None

    def _bare_target(self) -> Expr | None:
        if self.dialect.bare_test == "counts" and self.peek() in ("@", "["):
            return self.from_sheet() or self.bracket()
        digits_start = self.place + (self.peek() == "-")
        target = self.whole_number(signed=True)
        starts_dice = TERM.match(self.text, digits_start)
        if starts_dice and not re.match(r"df[0-9]", self.peek(3)):  # 6df1 cannot be Fate dice
            return None
        return None if self.at_decimal_point() else target

    def _counts(self, term: Dice | Group, test: Modifier, target: Expr, setting: Setting) -> bool:
        if test.sign == "!=":
            return True
        if self.dialect.bare_test != "by rule" or not isinstance(target, Numeral):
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
        hint = Advice(
            f"write {counting} to count, or {comparing} to compare",
            self.source.edit("Count the dice", Part(test.start, test.start), "cs"),
            self.source.edit("Compare the total", test, f" {test.sign} {quote(target)}"),
        )
        return self.source.error("value", "this could count dice or compare a total", hint, test)
