"""The editor helps: undo, indentation, fixes and completion."""

import pytest

import boxcars
from boxcars.languages import anydice, notation, troll
from boxcars.languages.anydice.library import BUILTINS
from boxcars.web.vocabulary import vocabulary
from tests.web.workbench import box, expect, press


def test_undo_and_redo_pass_through_sliders_and_examples(bench):
    page = bench.open({"program": "d4"})
    bench.enter("N = 4; Nd6")
    box(page, "N slider").press("ArrowRight")
    bench.example("Boxcars")
    texts = ["d4", "N = 4; Nd6", "N = 5; Nd6", "2d6"]
    for key, steps in ("Control+z", [*texts[-2::-1], "d4"]), ("Control+Shift+z", texts[1:]):
        for text in steps:
            page.locator("#program").press(key)
            assert bench.program() == text


def test_indentation_does_not_trap_the_keyboard(bench):
    page = bench.open({"program": ""})
    editor = page.locator("#program")
    editor.press_sequentially("loop N over {1..3} {\n")
    editor.press("Tab")
    editor.press_sequentially("output Nd6\n")
    assert bench.program() == "loop N over {1..3} {\n  output Nd6\n  "
    editor.press("Shift+Tab")
    editor.press("}")
    assert bench.program().endswith("Nd6\n}")
    editor.press("Escape")
    editor.press("Tab")
    expect(editor).not_to_be_focused()


def test_a_fix_is_a_button(bench):
    page = bench.open({"program": "ouput 2d6"})
    press(page, "Write output")
    assert (bench.tile("Mean"), bench.program()) == ("7.00", "output 2d6")
    page.keyboard.press("Control+z")
    assert bench.program() == "ouput 2d6"


@pytest.mark.parametrize(
    "before, typed, offered, completed",
    [
        ("", "longe", "longest run", "longest_run("),
        ("bonus = 2\n", "d20 + bo", "a name in your program", "d20 + bonus"),
        ("", "4d6k", "keeps the highest", "4d6kh"),
        ("output d6\n", "output [expl", "top face", "output [explode "),
        ("x := 3d6; sum x + ", "count diff", "one of each", "count different "),
    ],
)
def test_words_complete_with_a_line_of_help(bench, before, typed, offered, completed):
    page = bench.open({"program": before})
    if before:
        expect(page.locator("#coloured span").first).to_be_attached()
    page.locator("#program").press("Control+End")
    page.keyboard.type(typed)
    expect(page.locator("#completions")).to_contain_text(offered)
    page.keyboard.press("Tab")
    assert bench.program() == before + completed


def test_completion_keeps_out_of_comments_and_away_from_enter(bench):
    page = bench.open({"program": ""})
    page.locator("#program").press_sequentially("hi = 3 # hig")
    expect(page.locator("#completions")).to_be_hidden()
    page.keyboard.type("\nd6 + hi\n")
    assert bench.program() == "hi = 3 # hig\nd6 + hi\n"


def test_every_keyword_is_offered_with_an_example_that_works():
    words = {name: {entry.word for entry in each} for name, each in vocabulary().items()}
    assert notation.KEYWORDS - words["notation"] == {"output"}
    assert troll.KEYWORDS - words["troll"] == {"let"}
    assert words["anydice"] >= anydice.KEYWORDS
    assert all(words["anydice"] & set(pattern.split()) for pattern in BUILTINS)
    for name, entries in vocabulary().items():
        language = name.replace("modifiers", "notation")
        for entry in entries:
            if "…" not in entry.example and not entry.insert.endswith("("):
                assert boxcars.ask(program=entry.example, language=language).outputs
