"""Draw an answer's blocks as Markdown or HTML, in which users' text stays text."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from html import escape

from boxcars.report.blocks import Block, Paragraph, Section, Steps, Table, Verbatim
from boxcars.report.style import columns, harmless

# Marks that act anywhere; then those that make a tag, an entity or a bare link; then emphasis.
_MARKS = re.compile(
    r"[\\`*\[\]|~$@]|<(?!\d)|<(?=\S*@)|&(?=\S)|:(?=//)|(?<=www)\.|(?<![^\W_])_|_(?![^\W_])",
    re.IGNORECASE,
)
_OPENERS = re.compile(r"^(\d+(?=[.)](?: |$))|(?=[#>+=-]))")
_WIDEST_PADDING = 40

_BAR = '<div style="background:#0072b2;height:.9em;width:{:.1f}px"></div>'
_PARAGRAPHS = {
    "lead": "<p><strong>{}</strong></p>",
    "heading": "<p><strong>{}</strong></p>",
    "plain": "<p>{}</p>",
    "aside": "<p><small>{}</small></p>",
    "note": "<p><em>Note:</em> {}</p>",
}


def markdown(sections: Sequence[Section]) -> str:
    blocks = (block for section in sections for block in section)
    return "\n\n".join("\n".join(_markdown_lines(block)) for block in blocks)


def html(sections: Sequence[Section]) -> str:
    return "\n".join(_html(block) for section in sections for block in section)


def _inline(text: str) -> str:
    r"""
    >>> print(_inline("<b>2*d6</b> | first_proc <0.01%"))
    \<b>2\*d6\</b> \| first_proc <0.01%
    """
    return _MARKS.sub(r"\\\g<0>", harmless(text).strip())


def _line(text: str) -> str:
    """Text at the start of a line, where it could also open a list, a heading or a quotation."""
    return _OPENERS.sub(r"\1\\", _inline(text))


def _markdown_lines(block: Block) -> Iterator[str]:
    match block:
        case Paragraph(text, "lead" | "heading"):
            yield f"**{_inline(text)}**" if text.strip() else ""
        case Paragraph(text, role):
            yield f"Note: {_inline(text)}" if role == "note" else _line(text)
        case Steps(steps):
            for number, step in enumerate(steps, 1):
                first, _, rest = step.partition("\n")
                yield f"{number}. {_line(first)}"
                if rest:
                    yield from (" " * len(f"{number}. ") + line for line in _fenced(rest))
        case Verbatim(text):
            yield from _fenced(text)
        case Table():
            yield from _markdown_table(block)


def _fenced(text: str) -> list[str]:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return [fence, *map(harmless, text.split("\n")), fence]


def _markdown_table(table: Table) -> Iterator[str]:
    header = table.header or [""] * len(table.rows[0])
    rows = [[_inline(cell) for cell in row] for row in (header, *table.rows, *table.footer)]
    widest = (max(map(columns, cells)) for cells in zip(*rows, strict=True))
    widths = [min(max(width, 3), _WIDEST_PADDING) for width in widest]
    lefts = [table.aligns_left(i) for i in range(len(widths))]
    shapes = list(zip(widths, lefts, strict=True))
    rows.insert(1, [":".ljust(n, "-") if left else ":".rjust(n, "-") for n, left in shapes])
    for row in rows:
        pairs = zip(row, shapes, strict=True)
        cells = (cell.ljust(n) if left else cell.rjust(n) for cell, (n, left) in pairs)
        yield f"| {' | '.join(cells)} |"


def _text(text: str) -> str:
    # A notebook would take what lies between two dollar signs for mathematics.
    return escape(harmless(text)).replace("$", "<span>$</span>")


def _preformatted(text: str) -> str:
    return "<pre>" + "\n".join(map(_text, text.split("\n"))) + "</pre>" if text else ""


def _html(block: Block) -> str:
    match block:
        case Paragraph(text, role):
            return _PARAGRAPHS[role].format(_text(text))
        case Steps(steps):
            parts = (step.partition("\n") for step in steps)
            items = (f"<li>{_text(first)}{_preformatted(rest)}</li>" for first, _, rest in parts)
            return f"<ol>{''.join(items)}</ol>"
        case Verbatim(text):
            return _preformatted(text)
        case Table():
            return _html_table(block)


def _html_table(table: Table) -> str:
    def row(tag: str, cells: Sequence[str], bar: float = 0) -> str:
        sides = ("left" if table.aligns_left(i) else "right" for i in range(len(cells)))
        written = (
            f'<{tag} style="text-align:{side}">{_text(cell)}</{tag}>'
            for side, cell in zip(sides, cells, strict=True)
        )
        last = f"<td>{_BAR.format(200 * bar)}</td>" if table.bars else ""
        return f"<tr>{''.join(written)}{last}</tr>"

    bars = table.bars or [0] * len(table.rows)
    head = f"<thead>{row('th', table.header)}</thead>" if table.header else ""
    body = "".join(row("td", cells, bar) for cells, bar in zip(table.rows, bars, strict=True))
    foot = "".join(row("td", cells) for cells in table.footer)
    return f"<table>{head}<tbody>{body}</tbody>{foot and f'<tfoot>{foot}</tfoot>'}</table>"
