"""Everyday dice notation, and its dialects."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING

from msgspec import Struct, structs

from boxcars.advice import Advice
from boxcars.core.budget import Budget
from boxcars.errors import DiceError
from boxcars.languages.notation import statements
from boxcars.languages.notation.dialects import DIALECTS, Dialect
from boxcars.languages.notation.parser import Parser
from boxcars.languages.notation.source import Source
from boxcars.languages.notation.syntax import RESERVED, SOFT_KEYWORDS, Part, Script
from boxcars.tree.program import Given, Program, Wanted

if TYPE_CHECKING:
    from boxcars.languages.notation.pasted.paste import Paste
    from boxcars.languages.scanner import Token

__all__ = ["DIALECTS", "KEYWORDS", "Parsed", "bearing", "highlight", "lower", "parse"]

KEYWORDS = RESERVED | SOFT_KEYWORDS

Bearing = tuple[tuple[str, object], ...]

_MAY_BE_MISREAD = r"\d,\d{3}|\d[<>]=?@\{"
"""Text that parses as it stands, and yet was hardly meant that way."""
_MAY_BE_CHAT = r"(?m)\]\] +(?:and|or|vs) +(?:\[\[|@)|^ *@\{[^{}]*\} *\n(?=\s*(?:\[\[|/))"
"""The same, in a tool that has inline rolls."""
LEFT_OUT = "left out as prose"
_MOST_PROSE = 200


class Parsed(Struct, frozen=True):
    script: Script
    source: Source
    dialect: Dialect
    paste: Paste | None = None
    """How the text was rewritten, if it was."""
    is_last_resort: bool = False
    """Whether it is no notation as it stands, so that another language comes first."""


def bearing(text: str, params: Mapping[str, Given]) -> Bearing:
    """What parsing needs of the parameters. A number's value matters only in a query."""
    has_queries = "?{" in text
    return tuple(
        (name, x if isinstance(x, str) or has_queries else "" if isinstance(x, Struct) else None)
        for name, x in params.items()
    )


def parse(text: str, budget: Budget, dialect: str = "default", given: Bearing = ()) -> Parsed:
    source, rules, params = Source(text), DIALECTS[dialect], dict(given)
    as_written: Parsed | DiceError
    try:
        as_written = Parsed(Parser(source, rules, budget, params).whole(), source, rules)
        if not (as_written.script.ignored or _is_suspect(text, rules, params)):
            return as_written
    except DiceError as error:
        if error.kind != "syntax":
            raise
        as_written = error
    from boxcars.languages.notation import pasted

    paste = pasted.unwrapped(text, rules, params)
    if paste.source.text != source.text or paste.dialect is not rules:
        script = Parser(paste.source, paste.dialect, budget, params).whole()
        return Parsed(script, paste.source, paste.dialect, paste, isinstance(as_written, DiceError))
    if isinstance(as_written, DiceError):
        raise as_written
    return as_written


def _is_suspect(text: str, dialect: Dialect, params: Mapping[str, object]) -> bool:
    if dialect.fills_in_text:
        has_texts = any(isinstance(value, str) and value for value in params.values())
        if ("@" in text and has_texts) or ("[[" in text and re.search(_MAY_BE_CHAT, text)):
            return True
    return ("," in text or "@{" in text) and bool(re.search(_MAY_BE_MISREAD, text))


def lower(parsed: Parsed, params: Mapping[str, Given], budget: Budget, wanted: Wanted) -> Program:
    program = statements.lower(parsed.script, parsed.source, parsed.dialect, params, budget)
    program = structs.replace(program, dialect=parsed.dialect.name)
    if notes := _other_readings(parsed, budget):
        program = structs.replace(program, notes=(*notes, *program.notes))
    return _telling_of(parsed.paste, program) if parsed.paste else program


def _other_readings(parsed: Parsed, budget: Budget) -> list[str]:
    """Notes on what a bot would make of the text, or on a phrase that its tool ignores."""
    text, dialect = parsed.source.text, parsed.dialect
    if not parsed.paste and dialect.name == "default" and text.startswith(("/", "!")):
        from boxcars.languages.notation.pasted import bots

        return [*bots.as_dice_maiden(text), *bots.as_avrae(text)]
    if not parsed.script.ignored:
        return []
    from boxcars.languages.notation.pasted import with_phrases_read

    meant = with_phrases_read(text).strip()
    try:
        if Parser(Source(meant), dialect, budget, {}).whole().ignored:
            return []
    except DiceError as error:
        if error.kind == "limit":
            raise
        return []
    edit = parsed.source.edit("Apply the words", Part(0, len(text)), meant)
    lead = f"{dialect.title} ignores the words after a roll. To apply them, write {meant[:200]}."
    return [Advice(edit, lead=lead)]


def _telling_of(paste: Paste, program: Program) -> Program:
    outputs = list(program.outputs)
    if prose := " ... ".join(filter(None, paste.prose)):
        prose = prose if len(prose) <= _MOST_PROSE else f"{prose[:_MOST_PROSE]}..."
        reading = f"{outputs[0].reading}; {LEFT_OUT}: {prose}"
        outputs[0] = structs.replace(outputs[0], reading=reading)
    notes = [*paste.notes, *program.notes]
    if paste.has_phrases and len(outputs) == 1 and outputs[0].yes_no:  # it shows no reading
        notes.append(f"In notation, this is {' '.join(paste.source.text.split())[:_MOST_PROSE]}.")
    return structs.replace(
        program,
        outputs=tuple(outputs),
        parameters={**paste.parameters, **program.parameters},
        notes=tuple(notes),
        menus=paste.menus,
    )


def highlight(text: str) -> list[Token]:
    from boxcars.languages.notation.highlighting import tokens

    return tokens(text)
