"""Labels, readings and notes: the answer says how it read the text."""

import pytest

from tests.languages.notation.helpers import program


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("“Sword”: 2d6 vs d12 + 3", ["Sword", "d12 + 3"]),
        ("/r d20 # attack\nd8 #", ["attack", "d8"]),
        ("d4, d6 # both", ["d4", "d6"]),
        ('"Axe": d12 # heavy', ["Axe"]),
        ("a = d6 # named\na given a > 2", ["a given a > 2"]),
        ("d4 +\n  d6 [fire]", ["d4 + d6 [fire]"]),
    ],
)
def test_labels(text, labels):
    assert [output.label for output in program(text).outputs] == labels


@pytest.mark.parametrize(
    ("text", "reading", "yes_no"),
    [
        ("3d6", "the total of 3d6", False),
        ("8d10>=8", "how many of 8d10 show 8 or more", False),
        ("count(8d10 >= 8)", "how many of 8d10 show 8 or more", False),
        ("3d6>=15", "chance that the total of 3d6 is 15 or more", True),
        ("d10!>=9", "the total of d10 (exploding on 9 or more)", False),
        ("d6 > 2 and d8 < 3", "chance that d6 is more than 2 and d8 is less than 3", True),
        ("chance(0.3)", "chance that an event of chance 0.3 happens", True),
        ("a = d6; a given a != 2", "a, given that a is not 2, where a is one roll of d6", False),
    ],
)
def test_readings(text, reading, yes_no):
    [output] = program(text).outputs
    assert (output.reading, output.yes_no) == (reading, yes_no)


@pytest.mark.parametrize(
    ("text", "other_spelling"),
    [
        ("8d10>=8", "8d10 >= 8"),
        ("8d10 >= 8", "8d10cs>=8"),
        ("T = 8; 8d10>=T", "8d10cs>=T"),
        ("8 <= 8d10", "8d10cs>=8"),
        ("p = 8d10; p >= 8", "count(p >= 8)"),
        ("5d6cs>4", "cs>=4"),
        ("2d6r1", "ro1"),
        ("4d6k3", "k=3"),
        ("d20cs>=19", "roll20"),
        ("4d6kh3ro1", "4d6ro1kh3"),
        ("d6!rr1", "roll20"),
        ("d6!=5", "d6 != 5"),
        ("2d6x5", "2d6*5"),
    ],
)
def test_a_note_spells_the_other_meaning(text, other_spelling):
    [note] = program(text).notes
    assert other_spelling in note


@pytest.mark.parametrize(
    "text", ["4d6kh3", "3d6 >= 15", "d20>=11", "8d10cs>=8", "sum(3d6) >= 5", "2d6rr1", "3d6!"]
)
def test_clear_text_gets_no_note(text):
    assert program(text).notes == ()


def test_trailing_text_is_a_label_with_a_note():
    loaded = program("/r 1d20+5 Roll for initiative", "roll20")
    assert loaded.outputs[0].label == "Roll for initiative"
    assert "ignored" in loaded.notes[0]


def test_a_chosen_dialect_gets_no_notes_about_the_others():
    assert program("4d6k3r<2", "foundry").notes == ()
