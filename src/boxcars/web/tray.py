"""Rolls as the page shows them: the program's own words, with the dice where they were thrown."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import cycle

from boxcars.engine.roller.showing import Face, Term
from boxcars.questions.subject import Subject
from boxcars.report import phrases
from boxcars.report.answer import Answer, Roll
from boxcars.report.chart.parts import Json, in_words
from boxcars.report.outcomes import as_typed, in_short

_MOST_DICE = 120
_PLAIN_DICE = re.compile(r"\d*d\d+(k[hl]?\d*)?")
_COMPARED_SUM = re.compile(r"(\d{1,15}(?: ?[-+] ?\d{1,15})*) ?(?:[<>]=?|[=!]=) ?\d+")


def tray(answer: Answer, subject: Subject) -> Json:
    rows = []
    for roll, output in zip(answer.rolls, cycle(subject.program.outputs)):
        label = roll.label
        if subject.captions and label in subject.captions.outputs:
            label = subject.captions.outputs[label].label
        if subject.language == "anydice" and output.reading != label:
            label = f"{label}: {phrases.brief(output.reading, 200)}"
        row = {
            "label": label if subject.language else in_words(label),
            "pieces": list(_pieces(roll)),
            "aside": ", ".join(_asides(roll, output.yes_no, subject)),
            "result": ("yes" if roll.value else "no") if output.yes_no else roll.text,
        }
        rows.append(row)
    return {"rolls": rows}


def _asides(roll: Roll, yes_no: bool, subject: Subject) -> Iterator[str]:
    """What a reader needs, beside the dice, to see how they make the result."""
    for name, value in subject.settings.items() if subject.language else ():
        if re.search(rf"(?<!\w){re.escape(name)}(?!\w)", roll.detail):
            yield f"{name} is {as_typed(value)}"
    if yes_no and (total := _compared_total(roll)) is not None:
        yield f"a total of {total}"


def _pieces(roll: Roll) -> Iterator[str | list[Json]]:
    """Words, and lists of dice."""
    if (count := sum(len(term.dice) for term in roll.terms)) > _MOST_DICE:
        yield f"{count:,} dice"
    elif roll.detail != roll.text:
        for piece in _in_place(roll.detail, roll.terms):
            yield phrases.brief(piece, 200) if isinstance(piece, str) else [*map(_die, piece.dice)]


def _in_place(detail: str, terms: Sequence[Term]) -> list[str | Term]:
    by_text = {str(term): term for term in terms}
    parts = re.split(f"({'|'.join(map(re.escape, by_text))})", detail) if terms else [detail]
    return [by_text.get(part, part) for part in parts if part.strip()]


def _die(face: Face) -> Json:
    worth = "" if face.counts_as is None else f"→{in_short(face.counts_as)}"
    return {"face": in_short(face.value) + worth, "marks": face.marks}


def _compared_total(roll: Roll) -> int | None:
    """What a plain sum of dice came to, where a test such as `d20+5 >= 15` hides it."""
    if not all(_PLAIN_DICE.fullmatch(term.label or "") for term in roll.terms):
        return None
    plain = "".join(
        piece
        if isinstance(piece, str)
        else str(sum(face.value for face in piece.dice if "dropped" not in face.marks))
        for piece in _in_place(roll.detail, roll.terms)
    )
    found = _COMPARED_SUM.fullmatch(plain)
    return sum(map(int, re.findall(r"[-+]?\d+", found[1].replace(" ", "")))) if found else None
