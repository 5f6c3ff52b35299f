"""The texts of a program, each on its scale if it has one."""

from __future__ import annotations

from collections.abc import Sequence

from boxcars.languages.notation.source import Source
from boxcars.languages.notation.syntax import Expr, Quoted, Script
from boxcars.tree.values import Word, scale_of


def vocabulary(script: Script, source: Source) -> dict[str, Word]:
    """`order` comes first. Then each `bands` makes a scale, if none of its texts is taken."""
    first = {text: place for place, text in enumerate(dict.fromkeys(script.texts))}
    words: dict[str, Word] = {}
    seen: set[str] = set()
    for order in script.orders:
        for quoted in order:
            if quoted.text in seen:
                message = f"{source.quote(quoted)} is put in order twice"
                hint = "give each scale in one statement, and each text one scale"
                raise source.error("value", message, hint, quoted)
            seen.add(quoted.text)
    bands = (call.args[1::2] for call in sorted(script.bands, key=lambda call: call.start))
    scales: list[Sequence[Expr]] = [*script.orders, *bands]
    for scale in scales:
        texts = [each.text for each in scale if isinstance(each, Quoted)]
        if texts and len(set(texts) - words.keys()) == len(scale):
            words |= scale_of(texts, min(map(first.__getitem__, texts)))
    return {text: Word(text, first=place) for text, place in first.items()} | words
