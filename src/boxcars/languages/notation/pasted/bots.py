"""The commands of chat bots: Avrae and Dice Maiden."""

from __future__ import annotations

import re

from boxcars.advice import Advice, Edit
from boxcars.errors import Span
from boxcars.languages.notation.dialects import in_dialect
from boxcars.languages.notation.pasted.paste import Paste
from boxcars.languages.notation.source import Rewrite

_MAIDEN_KEYS = {
    "t": "cs>=",
    "f": "f<=",
    "d": "dl",
    "k": "kh",
    "kl": "kl",
    "e": "xo>=",
    "ie": "!>=",
    "r": "ro<=",
    "ir": "rr<=",
}
_MAIDEN_KEY = r" +(ie|ir|kl|[tfdker])(\d*)\b"
_MAIDEN_TERM = rf"(\d*d\d++)((?:{_MAIDEN_KEY})*+)"
_MAIDEN = (
    r"(?i)/r(?:oll)? +(?P<sets>\d+ +(?=\d*d))?(?P<edge>[-+](?=d))?"
    rf"(?P<body>{_MAIDEN_TERM}(?: *+[-+*/] *+(?:{_MAIDEN_TERM}|\d++))*+) *+(?P<comment>! .*)?"
)


def read_avrae(paste: Paste) -> None:
    rewrites: list[Rewrite] = []
    for line in re.finditer(r"(?m)^ *(?:!(\w+) +)?(.*)$", paste.source.text):
        start, formula = line.start(2), line[2]
        if line[1] in ("rr", "multiroll", "rrr", "iterroll") and (
            times := re.match(r"\d+ +", formula)
        ):
            paste.notes.append(_one_of_many("Avrae", times[0]))
            rewrites.append((line.start(), start + times.end(), "!r "))
            start, formula = start + times.end(), formula[times.end() :]
            if line[1] in ("rrr", "iterroll") and (goal := re.match(r"\S+( +)-?\d+\b", formula)):
                rewrites.append((start + goal.start(1), start + goal.end(1), " >= "))
        rewrites += _advantage(paste, formula, start)
    paste.source.rewrite(rewrites)


def _one_of_many(bot: str, times: str) -> str:
    return f"{bot} makes this roll {times.strip()} times. These are the odds of one."


def _advantage(paste: Paste, formula: str, start: int) -> list[Rewrite]:
    """The first `adv` or `dis` doubles a d20 that starts the formula."""
    if not (word := re.search(r"(?:^| +)(adv|dis)(?= |$)", formula)):
        return []
    rewrites = [(start + word.start(), start + word.end(), "")]
    first = word.end() if word.start() == 0 else 0
    if not formula.replace(word[0], "").strip():
        return [(start, start + len(formula), f"2d20k{'h' if word[1] == 'adv' else 'l'}1")]
    if die := re.compile(r"[ (+-]*(1?d20)(?!\d)").match(formula, first):
        keep = "kh1" if word[1] == "adv" else "kl1"
        return [*rewrites, (start + die.start(1), start + die.end(1), f"2d20{keep}")]
    paste.notes.append(
        f"{word[1]} changes nothing, as in Avrae: the roll does not start with one d20."
    )
    return rewrites


def read_dice_maiden(paste: Paste) -> None:
    if translated := dice_maiden(paste.source.text):
        paste.notes.append(f"Read as Dice Maiden does, which in notation is {translated}.")
        if (found := re.match(_MAIDEN, paste.source.text.strip())) and found["sets"]:
            paste.notes.append(_one_of_many("Dice Maiden", found["sets"]))
        paste.source.rewrite([(0, len(paste.source.text), translated)])


def as_dice_maiden(text: str) -> list[str]:
    """A note, if a text that notation reads means something else to Dice Maiden."""
    if not (translated := dice_maiden(text)):
        return []
    edit = Edit("Read it as Dice Maiden does", Span(0, len(text)), translated)
    return [Advice(edit, lead=f"For what Dice Maiden makes of this, write {translated}.")]


def as_avrae(text: str) -> list[str]:
    """The same for Avrae."""
    if not text.startswith("!r"):
        return []
    if found := re.search(r"d\d+ +((?:[a-z]{1,2}[<>]?\d+)+)\b", text):
        return [in_dialect("avrae", f"Avrae would take {found[1][:30]} for a comment.")]
    if "d%" in text:
        return [in_dialect("avrae", "In Avrae, d% shows 0, 10, ... 90.")]
    if re.match(r"[^#[]*?[^/]/[^/]", text):
        return [in_dialect("avrae", "Avrae would cut the result to a whole number.")]
    return []


def dice_maiden(text: str) -> str | None:
    """The notation for its command, unless that has nothing of its own."""
    found = re.fullmatch(_MAIDEN, text.strip())
    if not found:
        return None
    keys = re.findall(_MAIDEN_KEY, body := found["body"].lower())
    if not (keys or found["sets"] or found["edge"] or found["comment"]):
        return None
    if any(not number and key not in ("e", "ie") for key, number in keys):
        return None

    def term(dice: re.Match[str]) -> str:
        edge = dice.start() == 0 and found["edge"]
        written = re.findall(_MAIDEN_KEY, dice[2])
        # It rerolls, then explodes, then keeps or drops, and then counts.
        written.sort(key=lambda each: "redktf".index(each[0].removeprefix("i")[0]))
        keys = (_MAIDEN_KEYS[key] + n if n else _MAIDEN_KEYS[key][:-2] for key, n in written)
        return (f"2{dice[1]}k{'h' if edge == '+' else 'l'}1" if edge else dice[1]) + "".join(keys)

    comment = f" # {found['comment'][1:].strip()}" if found["comment"] else ""
    return re.sub(_MAIDEN_TERM, term, body) + comment
