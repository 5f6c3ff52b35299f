"""Chat commands, inline rolls, roll templates and enrichers: finding the rolls inside them."""

from __future__ import annotations

import re
from collections.abc import Iterator

from boxcars.languages.notation.pasted.paste import Paste, Piece, closing
from boxcars.languages.notation.pasted.stat_blocks import DAMAGE_TYPES
from boxcars.languages.notation.source import Rewrite

_ROLL = r"/(?:r|roll|gr|gmr|gmroll|br|broll|blindroll|sr|selfroll|pr|publicroll)(?=[ \[])"
_NOT_DICE = {
    r"%\{[^{}\n]*\}": ("an ability of the sheet", "paste its text in its place"),
    r"(?<![\w.])\d*t\[[^][\n]*\]": ("a rollable table", "write it as a die, such as d{1, 1, 2}"),
    r"\$\[\[[^][\n]*\]\]": (
        "a reference to an earlier roll",
        "name the roll, as in a = d20; a + a",
    ),
}
_CHECKS = r"@Check\[[^][]*\]|\[\[/(?:check|save|skill|tool|concentration|attack(?=\]))\b[^][]*\]\]"
_HEADING = r"(?:^|[\n.!|(,]) *([^\W\d][\w ]*?) *: *$"
_LONGEST_HEADING = 200
_WITHOUT_FORMULA = r"\[\[/(?:damage|heal|healing)(?: +(?:twoHanded|oneHanded))? *\]\]"
_OPTIONS = (
    r'(?i) +(?:[a-z]+=(?:"[^"]*"|[^] &]+)'
    rf"|(?:average|extended|temp|true|false|healing|(?:{DAMAGE_TYPES})(?:[/|]\w+)*)\b)"
)


def unwrap(paste: Paste) -> None:
    source = paste.source
    if paste.dialect.name == "foundry":
        _enrichers(paste)
        for found in re.finditer(_WITHOUT_FORMULA, source.text):
            if source.text.count("[[") == 1:
                raise paste.refusal(found, "a roll whose formula is on the item", "paste that")
    rewrites: list[Rewrite] = []
    for start, end in _messages(source.text):
        rewrites += _message(paste, start, end)
    source.rewrite(rewrites)
    if paste.dialect.name == "roll20":
        source.substitute(r"(?:\+ *)?&\{[^{}]*\}(?= *(?:\n|\Z))| *&\{[^{}]*\}", "")
        for pattern, (what, hint) in _NOT_DICE.items():
            for found in re.finditer(pattern, source.text):
                raise paste.refusal(found, what, hint)
    source.substitute(r"\bMath\.(?=[a-z]+\()", "")


def _messages(text: str) -> Iterator[tuple[int, int]]:
    """Each line that starts with a command stands alone. The lines between are one message."""
    start = 0
    for line in re.finditer(rf"(?im)^ *{_ROLL}.*", text):
        yield from ((start, line.start()), line.span())
        start = line.end()
    yield start, len(text)


def _message(paste: Paste, start: int, end: int) -> list[Rewrite]:
    text = paste.source.text
    if command := re.compile(rf" *{_ROLL}", re.IGNORECASE).match(text, start, end):
        rewrites = [(start, command.end(), "/r " if text[command.end()] == "[" else "/r")]
        if paste.dialect.name == "roll20" and (comment := _comment(text, command.end(), end)):
            paste.prose.append(text[comment:end].strip("\\ "))
            rewrites.append((comment, end, ""))
        return rewrites
    pieces = list(_inline_rolls(paste, start, end))
    is_chat = re.compile(r"\s*(?:/\w+ |&\{)").match(text, start, end)
    if pieces and _is_formula(paste, pieces, start, end):
        return []
    has_only_chat = paste.dialect.name == "roll20" and re.fullmatch(
        r"\s*[^=\s][^=]*", text[start:end]
    )
    if pieces or ((is_chat or has_only_chat) and end - start < len(text)):
        return paste.keep_only(pieces, start, end)
    for found in re.compile(_CHECKS).finditer(text, start, end):
        raise paste.refusal(
            found, "a check whose bonus is on the sheet", "write it as d20 + 5 >= 15"
        )
    if is_chat:
        raise paste.refusal(is_chat, "chat with no roll in it", "a roll is written [[1d20+5]]")
    return []


def _comment(text: str, start: int, end: int) -> int | None:
    """Where a backslash, or an attribute or bracket after a space, ends a Roll20 formula."""
    depth, follows_value = 0, False
    marks = re.compile(r"(?P<tag>\[(?!\[)[^][]*\])|@\{[^{}]*\}|\[\[|\]\]|\S")
    for mark in marks.finditer(text, start, end):
        is_apart = follows_value and not depth and text[mark.start() - 1] == " "
        if mark[0] == "\\" or (is_apart and mark[0].startswith(("@{", "("))):
            return mark.start()
        if not mark["tag"]:
            depth += (mark[0] in ("(", "{", "[[")) - (mark[0] in (")", "}", "]]"))
            follows_value = mark[0][-1] in "0123456789)]}!"
    return None


def _is_formula(paste: Paste, pieces: list[Piece], start: int, end: int) -> bool:
    """Whether the inline rolls are only brackets in one formula, as in `[[2+1]]d6 + 4`."""
    text, edges = paste.source.text, [start]
    for piece in pieces:
        if piece.label or not text.startswith("[[", piece.start - 2) or text[piece.end] != "]":
            return False
        edges += piece.start - 2, piece.end + 2
    gaps = [text[first:last] for first, last in zip(edges[::2], [*edges[1::2], end], strict=True)]
    outside = re.sub(r"@\{[^{}]*\}|\[[^][]*\]", "1", "1".join(gaps))
    has_prose = re.search(r"(?<![\w)}!])[^\W\d]{2,}\b(?!\()|[&$]\{|\{\{|[:=] *1$", outside)
    is_joined = all(re.search(r"[-+*/<>=,d]", gap) for gap in gaps[1:-1])
    return not has_prose and is_joined and bool("".join(gaps).strip())


def _inline_rolls(paste: Paste, start: int, end: int) -> Iterator[Piece]:
    text, fields = paste.source.text, re.compile(r"\{\{([^{}=]*)=|\}\}")
    field, seen = None, list[str]()
    while (opening := text.find("[[", start, end)) >= 0:
        heading = re.search(_HEADING, text[max(start, opening - _LONGEST_HEADING) : opening])
        for mark in fields.finditer(text, start, opening):
            field = mark[1] and mark[1].strip()
        if (start := closing(text, opening, "[", "]") or end + 1) > end:
            return
        no_roll = re.compile(rf"(?<=\$)|\[\[lookup |{_CHECKS}|{_WITHOUT_FORMULA}")
        if no_roll.match(text, opening):
            continue
        command = re.compile(r"\[\[(?:/(\w+) +)?").match(text, opening)
        assert command
        caption = re.compile(r" *#(.*)").search(text, command.end(), start - 2)
        link = re.compile(r"\{([^][{}]*)\}").match(text, start) if not field else None
        label = link[1] if link else caption[1] if caption else field or (heading and heading[1])
        seen += [label] if label else []
        label = label and (f"{label} {seen.count(label)}" if seen.count(label) > 1 else label)
        is_bonus = command[1] == "attack" and "d20" not in text[opening:start]
        before = "d20 + " if is_bonus else ""
        yield Piece(command.end(), caption.start() if caption else start - 2, label, before)


def _enrichers(paste: Paste) -> None:
    """dnd5e's `[[/damage ...]]` and pf2e's `@Damage[...]` become plain inline rolls."""
    text, rewrites = paste.source.text, list[Rewrite]()
    for found in re.finditer(r"\[\[/(?:damage|heal|healing|attack)(?= )|@Damage\[", text):
        if not (end := closing(text, found.start(), "[", "]")):
            continue
        if found[0] == "@Damage[":
            rewrites += _parts_of_damage(text, found.end(), end)
            rewrites.append((*found.span(), "[["))
            continue
        for each in re.compile(rf"{_OPTIONS}|&").finditer(text, found.end(), end - 2):
            formula = re.fullmatch(r' +formula="?([^"]*)"?', each[0])
            rewrites.append((*each.span(), f" {formula[1]}" if formula else "+" * (each[0] == "&")))
    paste.source.rewrite(rewrites)


def _parts_of_damage(text: str, start: int, end: int) -> Iterator[Rewrite]:
    depth = 0
    for sign in re.compile(r"[][(){},|]").finditer(text, start, end):
        if not depth and sign[0] in "|]":
            yield sign.start(), end, "]]"
            return
        if not depth and sign[0] == ",":
            yield *sign.span(), " + "
        depth += (sign[0] in "([{") - (sign[0] in ")]}")
