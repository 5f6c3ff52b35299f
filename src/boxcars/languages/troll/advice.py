"""Hints and notes on what surprises newcomers to Troll, in terms of their own program."""

from __future__ import annotations

import re

from boxcars.advice import Advice, Set
from boxcars.errors import Span
from boxcars.languages.troll.syntax import FILTERS, Form

_LONGEST_QUOTE = 60
_ARITHMETIC = ("+", "-", "*", "/", "mod")
_POOLS = ("d", "z", "#", "least", "largest", "pick", "accumulate while", "accumulate until")

ONLY_EMPTY_IS_FALSE = "only the empty collection is false, and 0 is true"


class Adviser:
    def __init__(self, text: str) -> None:
        self.text = text

    def quote(self, span: Span) -> str | None:
        """A stretch of the program on one line, if it is short and holds no comment."""
        start, end = span
        if end - start > _LONGEST_QUOTE or "\\" in (words := self.text[start:end]):
            return None
        return words if words.isalnum() else " ".join(words.split())

    def _words(self, form: Form) -> str:
        return self.quote(form.span) or "(...)"

    def _totalled(self, form: Form) -> str:
        return f"sum {self._words(form)}" if _is_pool(form) else self._words(form)

    def not_a_number(self, operand: Form, parent: Form) -> str:
        """What to try if the operand turns out not to be exactly one number."""
        words = self._words(operand)
        if operand.kind in FILTERS and parent.kind in _ARITHMETIC and operand is parent.parts[1]:
            return f"comparisons bind tighter than arithmetic: write {self._regrouped(parent)}"
        if operand.unbracketed().kind in FILTERS:
            keeps = "a comparison keeps the values on its right that pass, and there may be none"
            return f"{keeps}: write count {words} or sum {words}"
        if parent.kind in FILTERS:
            right, mirrored = self._words(parent.parts[1]), _mirrored(parent.kind)
            return (
                f"comparisons filter their right side: {right} {mirrored} {words} keeps the dice "
                f"that pass, and count {right} {mirrored} sum {words} tests their total"
            )
        if not _is_pool(operand):
            return f"for the total, write sum {words}"
        fixed = f"sum {words}"
        if parent.kind in _ARITHMETIC:
            fixed = f" {parent.kind} ".join(map(self._totalled, parent.parts))
        return f"{words} is a collection of dice, not their total: write {fixed}"

    def _regrouped(self, arithmetic: Form) -> str:
        """`a + b < c` as `(a + b) < c`."""
        left, comparison = arithmetic.parts
        inner, right = map(self._words, comparison.parts)
        return f"({self._words(left)} {arithmetic.kind} {inner}) {comparison.kind} {right}"

    def tight_comparison(self, arithmetic: Form) -> str | None:
        """A note on `a + b < c`, which can give a wrong-looking answer with no error."""
        left, right = arithmetic.parts
        if right.kind not in FILTERS:
            return None
        meaning = f"{self._words(left)} {arithmetic.kind} ({self._words(right)})"
        return (
            f"Comparisons bind tighter than arithmetic, so this was read as {meaning}. "
            f"To compare the result, write {self._regrouped(arithmetic)}."
        )

    def always_true(self, test: Form) -> str:
        words = self._words(test)
        return (
            f"The test {words} is always true: {ONLY_EMPTY_IS_FALSE}. "
            f"To test for 0, write 0 =/= ({words})."
        )


def unknown_name(name: str, *, in_function: bool) -> str:
    if dice := re.fullmatch(r"([A-Za-z]?)([dDzZ])([A-Z][A-Za-z]*|[a-z])", name):
        return (
            f"letters that touch make one name; for dice, write {' '.join(dice.groups()).strip()}"
        )
    if in_function:
        return f"a function sees only its own parameters, so pass {name} to it"
    return Advice(
        f"bind it with '{name} := ...;'", Set("set it from outside with {}", "params", {name: 5})
    )


def _is_pool(form: Form) -> bool:
    form = form.unbracketed()
    return form.kind in _POOLS and len(form.parts) == 2


def _mirrored(sign: str) -> str:
    return sign.translate(str.maketrans("<>", "><"))
