"""Any text gives a program or a `DiceError`, and so does rolling it."""

import re
from random import Random

import pytest

from boxcars.core.budget import Budget
from boxcars.engine import roller
from boxcars.errors import DiceError
from boxcars.languages.loading import DIALECTS, highlight, load
from boxcars.languages.notation import dialects, operands, parser
from boxcars.languages.notation.functions import FUNCTIONS
from boxcars.languages.notation.source import Source
from boxcars.languages.notation.syntax import EFFECTS, KEYWORDS

SOUND = [
    "a = 4d6r1kh3; if a >= 12 then {2d8+N}kh1 else d{1..3:2, 5} given a > 4",
    '"x": 8d10!>=9cs>=8f1 vs count(3dF + z2 != 0) # note',
    "/r [[d4]]d(d6)ro<2 [fire] * max(2^-1, .5) % 3, highest(repeat(2, chance(1/3)))",
]
PIECES = [
    *'0126dNa()[]{},;:.+-*/%^<>=#@"≠−é² \n\r\0\ud800',
    *["d6", "dF", "[[", "]]", "..", ">=", "!="],
    *EFFECTS,
    *FUNCTIONS,
    *sorted(KEYWORDS),
]


def mangled(rng):
    text = rng.choice(SOUND)
    for _ in range(rng.choice([1, 1, 1, 3])):
        place = rng.randrange(len(text))
        text = text[:place] + rng.choice(PIECES) + text[place + rng.choice([0, 0, 1, 2, 20]) :]
    return text


@pytest.mark.parametrize("dialect", DIALECTS)
def test_any_text_is_rolled_or_refused(dialect):
    rng, rolled = Random(dialect), 0
    for _ in range(1000):
        text = mangled(rng)
        try:
            program = load(text, dialect=dialect, params={"N": 2}, budget=Budget(1))
            rolled += bool(roller.roll(program, rng, Budget(0.05)))
        except DiceError as error:
            assert error.kind != "internal"
            assert error.span is None or 0 <= error.span.start <= error.span.end <= len(text), text
    assert 50 < rolled < 950


def test_highlighting_covers_all_but_spaces():
    rng = Random(1)
    for _ in range(500):
        text = mangled(rng)
        _, tokens = highlight(text, "notation", Budget())
        assert "".join("".join(token.text for token in tokens).split()) == "".join(text.split())


def test_highlighting_knows_the_kinds_of_token():
    _, tokens = highlight('"A": if a ≥ 2 then 4d6kh3[fire] else $ # c', "notation", Budget())
    assert " ".join(token.kind for token in tokens) == (
        "string operator keyword name operator number keyword dice comment keyword error comment"
    )


@pytest.mark.parametrize("dialect", DIALECTS)
def test_the_shortcut_for_sums_changes_nothing(dialect, monkeypatch):
    def parsed(text):
        try:
            return repr(
                parser.Parser(Source(text), dialects.DIALECTS[dialect], Budget(), {}).whole()
            )
        except DiceError as error:
            return error.message, error.span

    rng = Random(1)
    pieces = ["d6", "2d10", "3", "+", "+", "-", " ", "*", "^", ">=", "not ", "kh", "count(", ")"]
    texts = ["".join(rng.choices(pieces, k=rng.randint(2, 7))) + "+1" for _ in range(1500)]
    quickly = list(map(parsed, texts))
    monkeypatch.setattr(operands, "_PLAIN_ADDEND", re.compile("(?!)"))
    assert list(map(parsed, texts)) == quickly
