"""Operands and operators, in the order read, grouped into an expression without recursion."""

from __future__ import annotations

from boxcars.languages.notation.syntax import Comparison, Expr, Infix, Prefix, Series

OR, AND, NOT, COMPARE, SUM, PRODUCT, NEGATE, POWER = range(1, 9)
LEVELS = {
    "or": OR,
    "and": AND,
    **dict.fromkeys(["<", "<=", ">", ">=", "==", "!=", "in"], COMPARE),
    **dict.fromkeys(["+", "-"], SUM),
    **dict.fromkeys(["*", "/", "//", "%"], PRODUCT),
    "^": POWER,
}
_SERIES = {"+": "+", "-": "+", "*": "*", "and": "and", "or": "or"}


class Grouper:
    """Dijkstra's shunting yard: an operator waits until one that binds no tighter arrives."""

    def __init__(self) -> None:
        self.operands: list[Expr] = []
        self._waiting: list[tuple[int, str, int]] = []

    @property
    def level(self) -> int:
        """That of the latest operator which still waits, or 0."""
        return self._waiting[-1][0] if self._waiting else 0

    @property
    def sign(self) -> str | None:
        return self._waiting[-1][1] if self._waiting else None

    @property
    def is_comparing(self) -> bool:
        """Whether a comparison sign would now start a chain of them."""
        looser = (level for level, _, _ in reversed(self._waiting) if level <= COMPARE)
        return next(looser, 0) == COMPARE

    def prefix(self, sign: str, start: int) -> None:
        self._waiting.append((NOT if sign == "not" else NEGATE, sign, start))

    def infix(self, sign: str) -> None:
        level = LEVELS[sign]
        while level != POWER and self.level >= level:  # powers group to the right
            self._apply()
        self._waiting.append((level, sign, 0))

    def result(self) -> Expr:
        while self._waiting:
            self._apply()
        return self.operands[0]

    def _apply(self) -> None:
        level, sign, start = self._waiting.pop()
        right = self.operands.pop()
        if level in (NOT, NEGATE):
            self.operands.append(Prefix(start, right.end, sign, right))
        else:
            self.operands.append(_joined(self.operands.pop(), sign, right))


def _joined(left: Expr, sign: str, right: Expr) -> Expr:
    if sign not in _SERIES:
        kind = Comparison if LEVELS[sign] == COMPARE else Infix
        return kind(left.start, right.end, sign, left, right)
    if not isinstance(left, Series) or left.signs[0] != _SERIES[sign]:
        left = Series(left.start, left.end, [_SERIES[sign]], [left])
    left.signs.append(sign)
    left.operands.append(right)
    left.end = right.end
    return left
