"""Draw an answer's blocks as plain text."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from boxcars.report.blocks import Block, Paragraph, Section, Steps, Table, Verbatim
from boxcars.report.style import Style, columns, harmless

Cells = Sequence[str]

_INKS = {"lead": "bold", "heading": "bold", "aside": "dim", "note": "yellow"}
_GAP = "  "
_LONGEST_BAR = 40
_SHORTEST_BAR = 8
_EIGHTHS = " ▏▎▍▌▋▊▉"
_TITLE_WIDTH = 16
"""A column's title is wrapped rather than make the column wider than this."""

_WIDEST_PADDING = 250
"""A cell that is wider still sticks out, so that it does not stretch every other row."""


def draw(sections: Sequence[Section], style: Style) -> str:
    return "\n\n".join(
        "\n".join(line for block in section for line in _lines(block, style))
        for section in sections
    )


def _lines(block: Block, style: Style) -> Iterator[str]:
    match block:
        case Paragraph(text, role):
            lead = "note: " if role == "note" else ""
            for line in _hanging(lead, harmless(text), style.width):
                yield style.paint(line, _INKS.get(role))
        case Steps(steps):
            for number, step in enumerate(steps, 1):
                lead = f"{number:>{len(str(len(steps)))}}. "
                first, *rest = map(harmless, step.split("\n"))
                yield from _hanging(lead, first, style.width)
                yield from (" " * len(lead) + line for line in rest)
        case Verbatim(text):
            yield from map(harmless, text.split("\n"))
        case Table():
            yield from _table(block, style)


def _hanging(lead: str, text: str, width: int) -> list[str]:
    first, *rest = _wrapped(text, width - len(lead))
    return [lead + first, *(" " * len(lead) + line for line in rest)]


def _wrapped(text: str, width: int) -> list[str]:
    """Lines broken at spaces. A word that is too long is left whole."""
    if len(text) <= width:
        return [text]
    from textwrap import wrap

    return wrap(text, max(width, 1), break_long_words=False, break_on_hyphens=False) or [""]


def _table(table: Table, style: Style) -> Iterator[str]:
    """A table that is too wide is cut into several, each with the first column."""

    def safe(rows: Sequence[Cells]) -> list[Cells]:
        return [[style.encodable(harmless(cell)) for cell in row] for row in rows]

    [titles], rows, footer = safe([table.header]), safe(table.rows), safe(table.footer)
    widths = _widths([*rows, *footer]) or [0] * len(titles)
    header = _header(titles, widths, style.width)
    widths = _widths([*header, *rows, *footer])
    pages = _pages(widths, style.width) if titles else [list(range(len(widths)))]
    room = style.width - 1 - sum(width + len(_GAP) for width in widths)
    bars = table.bars if table.bars and room >= _SHORTEST_BAR else [0] * len(rows)

    def line(cells: Cells, page: list[int]) -> str:
        return _GAP.join(_padded(cells[i], widths[i], table.aligns_left(i)) for i in page)

    for page in pages:
        if page is not pages[0]:
            yield ""
        heads = (line(row, page).rstrip() for row in header)
        yield from (style.paint(head, "bold") for head in heads if head)
        for row, share in zip(rows, bars, strict=True):
            if len(pages) == 1 or any(row[i] for i in page[1:]):
                bar = style.paint(_bar(share * min(room, _LONGEST_BAR), style), "cyan")
                yield (line(row, page) + _GAP + bar).rstrip()
        if footer:
            yield from ("", *(line(row, page).rstrip() for row in footer))


def _widths(rows: Sequence[Cells]) -> list[int]:
    return [min(max(map(columns, cells)), _WIDEST_PADDING) for cells in zip(*rows, strict=True)]


def _header(titles: Cells, widths: list[int], room: int) -> Sequence[Cells]:
    """One line of titles, or several if that helps the table to fit."""
    if not titles:
        return []
    pairs = list(zip(titles, widths, strict=True))
    if sum(max(columns(title), width) + len(_GAP) for title, width in pairs) <= room:
        return [titles]
    share = min(room // len(titles) - len(_GAP), _TITLE_WIDTH)
    stacks = [_wrapped(title, max(width, share))[::-1] for title, width in pairs]
    return list(zip_longest(*stacks, fillvalue=""))[::-1]


def _pages(widths: list[int], room: int) -> list[list[int]]:
    pages, used = [[0]], widths[0]
    for column, width in enumerate(widths[1:], 1):
        used += len(_GAP) + width
        if used > room and len(pages[-1]) > 1 and widths[0] + len(_GAP) + width <= room:
            pages.append([0])
            used = widths[0] + len(_GAP) + width
        pages[-1].append(column)
    return pages


def _padded(cell: str, width: int, left: bool) -> str:
    padding = " " * (width - columns(cell))
    return cell + padding if left else padding + cell


def _bar(length: float, style: Style) -> str:
    if not style.unicode:
        return "#" * round(length)
    whole, eighths = divmod(round(length * 8), 8)
    return "█" * whole + _EIGHTHS[eighths].strip()
