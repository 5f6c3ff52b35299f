"""Plain phrases that ask for a chance: `3d6 at least 15`, `chance of two sixes on 4d6`."""

from __future__ import annotations

import re
from collections.abc import Iterator

from boxcars.languages.notation.pasted.number_words import COUNT, FACE, LESS, MORE, number
from boxcars.languages.notation.pasted.paste import Paste

_QUESTION = (
    r"\A *(?:what(?:'s|’s| is| are) +)?(?:the +)?(?:chances?|odds|probability)"
    r" +(?:of|that|to|for) +(?:(?:roll|get|throw)(?:t?ing)? +)?(?:an? +)?|(?:\?|(?<=\w)\.) *\Z"
)
_SIGNS = {
    r"at least|meets(?: or (?:beats|exceeds))?|no less than|(?:vs\.?|against) +[ad]c(?= +\d)": ">=",
    r"at most|no more than": "<=",
    r"beat(?:s|ing)|exceeds|(?:more|greater|higher) than|over|above": ">",
    r"(?:less|lower|fewer) than|under|below": "<",
    r"exactly|equals|equal to": "==",
}
_IS = r"(?:(?:is|being|rolls|rolling|totals?) +)?"
_ON = r" +(?:on|in|with|from) +(?:an? +)?(?=\S)"
_BETWEEN_ROLLS = (
    r"[][(){}]|(?P<next> *(?:,|\bvs\b\.?) *)|(?P<joint>\b(?:and|or|by|if)\b)"
    r"|(?P<end> *(?:[;\n]|\bgiven\b|(?<= )\0*\Z|\Z))"
)


def read(paste: Paste) -> None:
    source = paste.source
    source.rewrite((*found.span(), "") for found in paste.outside_texts(_QUESTION))
    source.rewrite(
        (*found.span(), f" {'>=' if re.fullmatch(MORE, found[2].lower()) else '<='} {found[1]}")
        for found in paste.outside_texts(rf"(?: +{_IS}|\A)(?:an? +)?(-?\d+) +or +({MORE}|{LESS})\b")
    )
    source.substitute(r"(?<=[\d)]) +(\d+)\+ *\Z", r" >= \1")
    for words, sign in _SIGNS.items():
        tests = paste.outside_texts(rf"(?: +|\A){_IS}(?:{words}) +(?:an? +)?(?=[-\w(@])")
        source.rewrite((*each.span(), f" {sign} ") for each in tests)
    for found in paste.outside_texts(r"(?<=\d )(?:and|or)(?= +[<>=])"):
        hint = "name the roll, as in x = 3d6; x >= 10 and x <= 15"
        raise paste.refusal(found, "followed by a test with no roll", hint)
    _turn_round(paste)


def _turn_round(paste: Paste) -> None:
    """`at least two sixes on 4d6` and `15 or more on 3d6` name the roll last."""
    text, faces = paste.source.text, rf"({FACE})(\+)?|([<>]=) (\d+)"
    if turned := re.match(rf"(?i) *([<>=]=?) *({COUNT}) +(?:{faces}){_ON}", text):
        face = f"{turned[5] or ('>=' if turned[4] else '==')} {number(turned[3] or turned[6])}"
        before, after = "count(", f" {face}) {turned[1]} {number(turned[2])}"
    elif turned := re.match(rf" *([<>=]=?)? *(-?\d+)(\+)?{_ON}", text):
        before, after = "", f" {turned[1] or ('>=' if turned[3] else '==')} {turned[2]}"
    else:
        return
    rewrites = [(0, turned.end(), before)]
    for gap in _ends_of_rolls(paste, turned.end()):
        rewrites.append((gap.start(), gap.start(), after))
        rewrites += [(gap.end(), gap.end(), before)] * bool(gap["next"])
    paste.source.rewrite(rewrites)


def _ends_of_rolls(paste: Paste, start: int) -> Iterator[re.Match[str]]:
    """What follows each of the rolls that are set side by side from here."""
    depth = 0
    for found in paste.outside_texts(_BETWEEN_ROLLS):
        if found.start() < start:
            continue
        if not found.lastgroup:
            depth += 1 if found[0] in "([{" else -1
        elif not depth:
            if found["joint"]:
                hint = "for a total write d6 + d8, and for a test of each, d6 == 6 and d8 == 6"
                raise paste.refusal(found, "unclear after a test that comes first", hint)
            yield found
            if not found["next"]:
                return
