"""Troll's texts: rectangles of characters, set side by side or stacked."""

from __future__ import annotations

import re
from collections.abc import Sequence

from boxcars import limits
from boxcars.core.digits import digits
from boxcars.tree.operators import Operator
from boxcars.tree.values import Pair, Text, Value, elements

JOINS = ("||", "|>", "<|", "<>")
NO_LINES = Text(())

# A `|` or `<` that starts no operator shields the character after it.
_PIECE = re.compile(r"((?:[^|<]|[|<](?![|>]).?)*+)([|<][|>])?", re.DOTALL)


def show(value: Value) -> str:
    """A value as Troll prints it."""
    return str(as_text(value))


def as_text(value: Value) -> Text:
    if isinstance(value, Text):
        return value
    if not isinstance(value, Pair):
        return Text((" ".join(map(digits, elements(value))),))
    first, second = as_text(value.first), as_text(value.second)
    boxes = [Text(("[",)), first, Text((" , ",)), second, Text(("]",))]
    is_tall = len(first.lines) > 1 or len(second.lines) > 1
    return joined(boxes, ["|>" if is_tall else "||"] * 4)


def literal(string: str) -> Text:
    """What a string stands for, since the joining operators work inside one too.

    >>> literal("a<|bbb").lines
    ('  a', 'bbb')
    """
    boxes, signs = [], []
    for piece in _PIECE.finditer(string.replace("\xa0", " ")):
        boxes.append(Text((piece[1],)))
        if not piece[2]:
            break
        signs.append(piece[2])
    return joined(boxes, signs)


def joined(boxes: Sequence[Text], signs: Sequence[str]) -> Text:
    """The boxes with these signs between them, grouped to the right.

    Measuring first and then drawing each box once keeps a long chain from taking quadratic time.
    """
    width, height = _width(boxes[-1]), len(boxes[-1].lines)
    moves = [(0, 0, 0)]  # a box's indent, and how far right and down it pushes those after it
    for box, sign in zip(reversed(boxes[:-1]), reversed(signs), strict=True):
        if sign == "||":
            moves.append((0, _width(box), 0))
            width, height = width + _width(box), max(height, len(box.lines))
        else:
            wider = max(width, _width(box))
            indents = _indent(sign, wider - _width(box)), _indent(sign, wider - width)
            moves.append((*indents, len(box.lines)))
            width, height = wider, height + len(box.lines)
    limits.check_pool_size((width + 1) * height)

    rows, left, top = [""] * height, 0, 0
    for box, (indent, right, down) in zip(boxes, reversed(moves), strict=True):
        for row, line in enumerate(box.lines, top):
            rows[row] = rows[row].ljust(left + indent) + line
        left, top = left + right, top + down
    return Text(tuple(row.ljust(width) for row in rows))


def _width(box: Text) -> int:
    return len(box.lines[0]) if box.lines else 0


def _indent(sign: str, spare: int) -> int:
    return spare if sign == "<|" else spare // 2 if sign == "<>" else 0


def _add_row(above: Text, value: Value) -> Text:
    row = as_text(value)
    if _width(row) > _width(above):
        return joined([above, row], ["<|"])
    limits.check_pool_size((_width(above) + 1) * (len(above.lines) + len(row.lines)))
    return Text(above.lines + tuple(line.rjust(_width(above)) for line in row.lines))


def joining(signs: Sequence[str]) -> Operator:
    """The operator that sets its arguments together with these signs between them."""
    return Operator("join", lambda *values: joined([*map(as_text, values)], signs))


AS_TEXT = Operator("text", as_text)
ADD_ROW = Operator("add_row", _add_row)
