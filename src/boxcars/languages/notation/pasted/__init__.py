"""Text as people paste and type it, rewritten as notation before it is parsed.

Each step rewrites the `Source`, which keeps the way back to what the user wrote.
"""

from __future__ import annotations

import re
from collections.abc import Mapping

from boxcars import limits
from boxcars.advice import Advice
from boxcars.errors import Fix
from boxcars.languages.notation.dialects import DIALECTS, Dialect
from boxcars.languages.notation.pasted import (
    bots,
    phrases,
    prompts,
    sheets,
    stat_blocks,
    wrappers,
)
from boxcars.languages.notation.pasted.paste import Paste
from boxcars.languages.notation.source import Source

_MARKS = {
    "roll20": r"[&?@%]\{|\{\{\w[^{}]*=|^ */(?:em?|me|w|desc|gmroll|gr) |\\n */r(?:oll)? "
    r"|^ */r(?:oll)? [^#\\\n]*\\ ",
    "foundry": r"@[A-Z]\w+\[|\[\[/(?!r )|\]\]\{"
    r"|^ */(?:gmr|b(?:lind)?roll|br|selfroll|sr|publicroll|pr) ",
    "avrae": r"^ *!(?:r|roll|rr|rrr|multiroll|iterroll) ",
}
_ENTITIES = {"&gt;": ">", "&lt;": "<", "&amp;": "&", "&nbsp;": " "}


def unwrapped(text: str, dialect: Dialect, params: Mapping[str, object]) -> Paste:
    paste = Paste(Source(text), dialect)
    if len(text) > limits.PASTED_CHARACTERS:
        return paste
    paste.source.substitute("&(?:gt|lt|amp|nbsp);", lambda found: _ENTITIES[found[0]])
    if dialect.name == "default":
        _find_the_tool(paste)
    name = paste.dialect.name
    if paste.dialect.fills_in_text:
        sheets.fill_in(paste, params)
    if name == "roll20":
        paste.source.substitute(r"\\n", "\n")  # as a sheet's buttons write a line break
        prompts.answer(paste, params)
    wrappers.unwrap(paste)
    if name == "foundry":
        sheets.ask_for_dice(paste)
        paste.source.substitute(r"(?<=\d)dc\b", "d{0, 1}")  # a coin
    if name == "roll20":
        sheets.add_neighbours(paste)
    elif name == "avrae":
        bots.read_avrae(paste)
    else:
        phrases.join_thousands(paste)
        stat_blocks.read(paste)
        phrases.read(paste)
        bots.read_dice_maiden(paste)
    _name_a_lost_advantage(paste)
    return paste


def with_phrases_read(text: str) -> str:
    """What the text would be in a tool that knew the plain phrases."""
    paste = Paste(Source(text), DIALECTS["default"])
    if len(text) <= limits.PASTED_CHARACTERS:
        phrases.read(paste)
    return paste.source.text


def _name_a_lost_advantage(paste: Paste) -> None:
    word = re.search(r"(?i)\b(dis)?advantage\b", " ".join(paste.prose))
    if word and re.search(r"\b1?d20\b", paste.source.text):
        dice = "2d20kl1" if word[1] else "2d20kh1"
        paste.notes.append(f"'{word[0]}' is left out as prose. To apply it, write {dice} for d20.")


def _find_the_tool(paste: Paste) -> None:
    for name, marks in _MARKS.items():
        if found := re.search(marks, paste.source.text, re.MULTILINE):
            paste.dialect = DIALECTS[name]
            tool = paste.dialect.title
            lead = f"Read as {tool} does, since only {tool} writes {found[0].strip()[:30]}"
            paste.notes.append(
                Advice(Fix(f"Always read it as {tool}", {"dialect": name}), lead=f"{lead}.")
            )
            return
