"""Lines of a stat block: `+4 to hit, reach 5 ft. Hit: 5 (1d6 + 2) piercing damage`."""

from __future__ import annotations

import re

from boxcars.advice import Advice
from boxcars.languages.notation.pasted.paste import Paste, Piece
from boxcars.languages.notation.syntax import Part

DAMAGE_TYPES = (
    "acid|bleed|bludgeoning|cold|electricity|fire|force|lightning|mental|necrotic|piercing|poison"
    "|psychic|radiant|slashing|sonic|spirit|thunder|vitality|void"
)
_SUM = r"\d*d\d+(?: *[-+] *(?:\d*d\d+|\d+))*"
_TYPE = (
    rf"(?: +(?:magical +|persistent +)?(?:{DAMAGE_TYPES})\b(?: +damage\b)?| +(?:damage|[cegps]p)\b)"
)
_INSIDE = rf"\d*d\d+ *\* *\d+|{_SUM}"
_AVERAGED = rf"(?<![\w.)])(\d+) *\( *({_INSIDE}) *\)"
_PART = rf"(?:\d+ *\( *(?:{_INSIDE}) *\){_TYPE}?|(?:{_SUM}|\({_SUM}\)|\d+){_TYPE}|{_SUM})"
_ROLL = rf"(?<![\w.]){_PART}(?:,? +(?:plus|minus) +{_PART}| *\+ *{_PART})*"
_BONUS = r"(?:^|: *|\. +)([-+] ?\d+) to hit|Attack(?: Roll)?: *([-+] ?\d+)"
_SENTENCE = (
    r"\A *(?!(?:the )?(?:roll|what|chance|odds|prob))(?-i:[A-Z][a-z]*,? [a-z]{2})[^#]*\.\s*\Z"
)
_GOES_ON = (
    r"(?i)\w| *[-+*/^<>=!]|,? +(?:and +)?"
    r"(?:(?:x|times|divided|drop\w*|keep\w*|re-?roll\w*|explod\w*|beats|at (?:least|most))\b"
    r"|(?:with|at) (?:dis)?adv)"
)
_WRAPPED = (
    rf"(?i)(?<=\bplus|.{{3}}[-+(]) *\n *|(?<=[\w)]) *\n *(?=(?:plus|minus|damage|{DAMAGE_TYPES})\b"
    rf"(?! *[:=(])|[-+] *\d+\))|(?<=\d) *\n *(?=\( *(?:{_INSIDE}) *\){_TYPE})"
)
"""A line that ends in the middle of a roll, as in text from a book."""
_TO_HIT_AND_MORE = r" to hit(?=,? +(?:(?:with|at) (?:dis)?adv|(?:vs\.?|against) ac \d))"
_LEADS_IN = r"(?i)(?:[-+*/^]|\b(?:x|times|twice|double|half(?: of)?)) *$"


def read(paste: Paste) -> None:
    source = paste.source
    source.substitute(rf"(?i)(?<![\w)])(?<![\w)] )(?=[-+] ?\d+{_TO_HIT_AND_MORE})", "d20 ")
    source.substitute(rf"(?i)(?<=\d){_TO_HIT_AND_MORE}", "")
    if not any(paste.outside_texts(rf"{_AVERAGED}|[\d)]{_TYPE}|{_BONUS}|{_SENTENCE}")):
        return
    source.substitute(_WRAPPED, " ")
    rolls = list(paste.outside_texts(_ROLL))
    if not (rolls or any(paste.outside_texts(_BONUS))):
        return
    rest = re.sub(rf"(?i){_ROLL}", "", source.text)
    has_prose = re.search(r"(?i)[a-z]{2}", re.sub(r'"[^"\n]*"|#.*|\b\w+\(|\bvs\b', "", rest))
    is_marked = bool(has_prose or re.search(rf"(?i){_TYPE}", source.text))
    for found in paste.outside_texts(_AVERAGED):
        _check_average(paste, found, is_marked)
    if has_prose:
        source.rewrite(paste.keep_only(_pieces(paste, rolls)))
    taken_away = paste.outside_texts(rf"(?<= minus ){_SUM}(?={_TYPE})")
    source.rewrite((*found.span(), f"({found[0]})") for found in taken_away)
    words = paste.outside_texts(rf"{_AVERAGED}|{_TYPE}|,? +(?:plus|minus) +|\.\s*$")
    source.rewrite((*found.span(), _plainly(found)) for found in words)


def _plainly(found: re.Match[str]) -> str:
    signs = {"plus": " + ", "minus": " - "}
    return f"({found[2]})" if found[2] else signs.get(found[0].strip(", ").lower(), "")


def _pieces(paste: Paste, rolls: list[re.Match[str]]) -> list[Piece]:
    text, pieces = paste.source.text, []
    for found in paste.outside_texts(f"(?m){_BONUS}"):
        pieces.append(Piece(*found.span(1 if found[1] else 2), "to hit", "d20 "))
    for found in rolls:
        before = text[max(found.start() - 12, 0) : found.start()]
        if re.compile(_GOES_ON).match(text, found.end()) or re.search(_LEADS_IN, before):
            hint = "paste the roll alone, or start free text with #"
            raise paste.source.error(
                "syntax", "this roll runs on into its prose", hint, Part(*found.span())
            )
        pieces.append(Piece(*found.span(), found[0]))
    return sorted(pieces, key=lambda piece: piece.start)


def _check_average(paste: Paste, found: re.Match[str], is_marked: bool) -> None:
    """The number may be meant as a factor, unless it is the mean and words mark a stat block."""
    number, roll = found[1][:30], found[2][:200].lower()
    is_mean = number == str(max(_twice_the_mean(roll) // 2, 1))
    if is_mean and is_marked:
        return
    edit = paste.source.edit("Multiply", Part(found.end(1), found.end(1)), " * ")
    if not (is_mean or is_marked):
        message = f"{number} is not the average of the dice after it"
        hint = Advice("to multiply, write *", edit)
        raise paste.source.error("syntax", message, hint, Part(*found.span()))
    lead = f"The {number} is left out as {'the' if is_mean else 'a misprinted'} average of {roll}."
    paste.notes.append(Advice(edit, lead=f"{lead} To multiply, write {number} * ({roll})."))


def _twice_the_mean(roll: str) -> int:
    added, _, factor = roll.partition("*")
    twice = 0
    for sign, count, sides, number in re.findall(r"(-?) *(?:(\d*)d(\d+)|(\d+))", added):
        each = int(count or 1) * (int(sides) + 1) if sides else 2 * int(number)
        twice += -each if sign else each
    return twice * int(factor.strip() or 1)
