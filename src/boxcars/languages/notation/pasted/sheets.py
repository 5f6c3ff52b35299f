"""Values from a character sheet, which Roll20 and Foundry put into a formula as text."""

from __future__ import annotations

import re
from collections.abc import Mapping

from boxcars.advice import Advice, Set
from boxcars.languages.notation.cursor import AT_NAME, HYPHENATED_NAME
from boxcars.languages.notation.pasted.paste import Paste
from boxcars.languages.notation.syntax import Part


def fill_in(paste: Paste, params: Mapping[str, object]) -> None:
    """A value that is no number becomes part of the text, so each mention is rolled afresh."""
    rewrites = []
    pattern = HYPHENATED_NAME if paste.dialect.hyphens_join_names else AT_NAME
    for found in re.finditer(pattern, paste.source.text):
        name = found[1] or found[2]
        if (text := params.get(name)) and isinstance(text, str):
            paste.parameters[name] = text
            rewrites.append((*found.span(), text))
    paste.source.rewrite(rewrites)


def add_neighbours(paste: Paste) -> None:
    """In `1d20@{bonus}` the attribute holds its own sign, as in +2."""
    found = list(paste.outside_texts(r"(?<=[\d})\]])[\0 ]*(?=(@\{[^{}]*\}))"))
    if found:
        first = paste.source.text[slice(*found[0].span(1))][:60]
        paste.notes.append(f"{first} has no sign before it, so its value is added.")
    paste.source.rewrite((each.end(), each.end(), "+") for each in found)


def ask_for_dice(paste: Paste) -> None:
    """In `2@scale.monk.die` the value is a die, as in d8."""
    for found in paste.outside_texts(rf"(?<=[\d)])(?:{HYPHENATED_NAME})"):
        message = f"{found[0][:60]!r} follows a count, so its value must be a die"
        hint = Advice(Set("give it one with {}", "params", {(found[1] or found[2])[:200]: "d6"}))
        raise paste.source.error("value", message, hint, Part(*found.span()))
