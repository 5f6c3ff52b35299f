import subprocess
import sys

import pytest

from boxcars import ask
from boxcars.core.budget import Budget
from boxcars.errors import DiceError
from boxcars.languages.detection import language_of
from boxcars.languages.loading import load
from boxcars.languages.text import Text, package


@pytest.mark.parametrize(
    ("language", "texts"),
    [
        ("anydice", ["output [highest 3 of 4d6]", "output 3d6", "output 3d", "function: f {"]),
        ("troll", ["sum largest 3 4d6", "count 7<5d10", "max(3d6)", "x := d6; x*x", "6#sum 3d6"]),
        ("troll", ["count(7<5d10)", "count(N<5d10)", "N d6", "3#d6", "x := ", "sum M d6"]),
        ("notation", ["3d6", "d6/2", "sum(3d6)", "5 < 2d10", "1d20+5 # attack", "d6 # output"]),
        ("notation", ["[highest 3 of 4d6]", "5d10>=8+2", "M + d6", "2d6+", ""]),
    ],
)
def test_detection(language, texts):
    assert {text: language_of(Text(text, Budget()), {"N": 1}) for text in texts} == dict.fromkeys(
        texts, language
    )


def test_a_choice_of_language_or_dialect_wins():
    assert load("3d6", language="troll", budget=Budget()).language == "troll"
    assert load("3#d6", dialect="foundry", budget=Budget()).language == "notation"


@pytest.mark.parametrize("text", ["d6/2", "5 < 2d10", "4 <= d6", "5--2", "2d(d4)"])
def test_a_note_says_when_troll_would_differ(text):
    assert load(text, budget=Budget()).notes[0].startswith("Read as notation. In Troll")
    assert not any(
        "Troll" in note for note in load(text, language="notation", budget=Budget()).notes
    )


def test_a_note_says_when_a_comment_was_taken_for_troll():
    assert load("d6 # 2", budget=Budget()).notes[0].startswith("Read as Troll")


@pytest.mark.parametrize(
    "text", ["3d6", "3d6 >= 15", "2d6 > 2d10", "floor(d6/2)", "3d6/2", "d20+5 >= 2d10"]
)
def test_no_note_where_troll_could_not_be_meant(text):
    assert load(text, budget=Budget()).notes == ()


@pytest.mark.parametrize(
    ("text", "options", "kind"),
    [
        ("d6", {"language": "latin"}, "usage"),
        ("d6", {"dialect": "roll21"}, "usage"),
        ("d6" + " " * 1_000_000, {}, "limit"),
    ],
    ids=["language", "dialect", "size"],
)
def test_refusals(text, options, kind):
    with pytest.raises(DiceError) as caught:
        load(text, **options, budget=Budget())
    assert caught.value.kind == kind


def test_plain_notation_loads_no_other_language():
    code = (
        "import sys; from boxcars.languages.loading import Budget, load;"
        "load('4d6kh3 + 2 >= 15', budget=Budget()); print(*sys.modules)"
    )
    modules = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert "troll" not in modules
    assert "anydice" not in modules


def test_a_sweep_parses_its_text_once_in_each_language(monkeypatch):
    parsed = []
    for name in ("notation", "troll", "anydice"):
        language = package(name)

        def parse(*args, name=name, real=language.parse):
            parsed.append(name)
            return real(*args)

        monkeypatch.setattr(language, "parse", parse)
    ask(program="sum largest 3 N d6", sweep={"N": "1..20"})
    assert sorted(parsed) == ["notation", "troll"]
