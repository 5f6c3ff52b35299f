"""Tokens for an editor to colour. Any text has them, whether or not it parses."""

from __future__ import annotations

import re

from boxcars.languages.notation import syntax
from boxcars.languages.notation.cursor import AT_NAME, COMMANDS, DIE
from boxcars.languages.notation.functions import FUNCTIONS
from boxcars.languages.notation.source import Source
from boxcars.languages.scanner import Token, scan

_KEY = "|".join(map(re.escape, sorted(syntax.EFFECTS, key=len, reverse=True)))
_MODIFIERS = rf"(?i:(?!else)(?:{_KEY})(?:[<>=]=?-?)?[0-9]*)*+"
_SIDES = r"(?:[0-9]+|%|[fF](?:\.[12])?|[A-Z])?"
_WORDS = "|".join([*sorted(syntax.RESERVED)])
_NEW_WORDS = (
    rf"(?:{'|'.join(FUNCTIONS)})(?=\()|die(?=\ +\w+\ *=)|order(?=\ *\")"
    r"|(?:deck|in)(?=\ *\{)|(?<=\ )by(?=\ +[^-+*/<>=\ ])"
)
_TOKEN = re.compile(
    rf"""
      (?P<space>[ \n]+)
    | (?P<comment>\#.*|(?<!\[)\[[^][\n]*+\]|(?i:{"|".join(map(str.strip, COMMANDS))})(?=\ ))
    | (?P<string>"[^"\n]*"?)
    | (?P<dice>(?:[0-9]++|[A-Z](?=d))?(?={DIE}).{_SIDES}{_MODIFIERS}
        | (?<=[)}}])(?=[a-z!])(?!else)(?={_KEY}){_MODIFIERS})
    | (?P<number>[0-9]+(?:\.[0-9]+)?|\.[0-9]+)
    | (?P<keyword>(?i:{_WORDS})\b|{_NEW_WORDS})
    | (?P<name>\w+|{AT_NAME}|\?\{{[^{{}}\n]*\}})
    | (?P<operator>\.\.|[-+*/%^<>=!(){{}}[\],;:])
    | (?P<error>.)
    """,
    re.VERBOSE,
)


def tokens(text: str) -> list[Token]:
    source = Source(text)
    found: list[Token] = []
    for token in scan(_TOKEN, source.text):
        start, end = source.span(token.start, token.end)
        if token.kind != "space" and (not found or found[-1].end <= start):
            found.append(Token(token.kind, text[start:end], start, end))
    return found
