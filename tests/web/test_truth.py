"""What is shown belongs to what is typed, and the page says nothing false."""

import re

import pytest

from tests.web.workbench import box, expect, press


def test_a_slider_gives_way_to_a_definition_in_anydice_and_then_edits_it(bench):
    page = bench.open({"program": "output Nd6"})
    press(page, "Make N a slider")
    page.locator("#program").press("Control+Home")
    page.keyboard.type("\\ N: 7 \\ N: 10\n")
    assert bench.tile("Mean") == "35.00"
    box(page, "N").fill("4")
    assert bench.tile("Mean") == "14.00"
    assert bench.program() == "\\ N: 7 \\ N: 4\noutput Nd6"


@pytest.mark.parametrize(
    "example, program, summary",
    [
        ("Troll", "N = 10\nNd6", "averages 35"),
        ("Roll20", "3d6>10", "50%"),
        ("How large a pool?", "2d6", "averages 7"),
    ],
)
def test_nothing_carries_over_from_an_example_until_that_is_undone(
    bench, example, program, summary
):
    page = bench.open()
    bench.example(example)
    before = bench.text("#summary")
    bench.enter(program)
    assert summary in bench.text("#summary")
    page.keyboard.press("Control+z")
    assert bench.text("#summary") == before


def test_a_pinned_build_keeps_its_dialect(bench):
    page = bench.open({"program": "3d6>4"})
    box(page, "Language").select_option("notation:roll20")
    press(page, "Pin to compare")
    box(page, "Language").select_option("notation")
    assert "1.5 with Roll20" in bench.text("#summary")


def test_a_box_takes_numbers_as_people_type_them_and_rolls_too(bench):
    page = bench.open({"program": "B = 2\nd20 + B"})
    for typed, mean in {"+6": "16.50", "−3": "7.50", "5,5": "16.00", "d4": "13.00"}.items():
        box(page, "B").fill(typed)
        assert bench.tile("Mean") == mean
    box(page, "B").fill("1,500")
    assert "thousands" in bench.text("#problem")


def test_a_setting_without_a_control_is_shown_and_can_go(bench):
    page = bench.open({"game": "binomial", "params": {"tries": 2, "chance": "50%", "W6": 3}})
    press(page, "Remove W6: 3")
    bench.settle()
    expect(page.locator("#problem")).to_be_hidden()
    bench.open({"program": '"A": d4, "B": d6', "outputs": ["B"]})
    press(page, "Remove outputs: B")
    assert "2.5" in bench.text("#summary")


@pytest.mark.server_only
def test_without_the_server_the_answer_is_called_old_and_the_page_tries_again(bench):
    page = bench.open({"program": "2d6"})
    page.route("**/internal/present", lambda route: route.fulfill(body="gone"))
    bench.enter("3d6")
    expect(page.locator("#outdated")).to_be_visible()
    page.unroute("**/internal/present")
    expect(page.locator("#summary")).to_contain_text("10.5")
    expect(page.locator("#problem, #outdated").locator("visible=true")).to_have_count(0)


def test_an_old_answer_is_not_saved_as_a_picture(bench):
    page = bench.open({"program": "2d6"})
    bench.enter("3d6+")
    press(page, "Download SVG")
    expect(page.locator("#toast")).to_contain_text("Could not make the file")


def test_a_roll_shows_all_that_adds_up_to_it(bench):
    page = bench.open({"program": "d20-d4+5\nd20+5 >= 15"})
    press(page, "Roll")
    expect(page.locator("#rolls strong")).to_have_count(2)
    sums, test = page.locator("#rolls .dice").all_text_contents()
    total, verdict = page.locator("#rolls strong").all_text_contents()
    d20, d4 = map(int, re.fullmatch(r"(\d+)-(\d)\+5", sums).groups())
    assert int(total) == d20 - d4 + 5
    die, shown = map(int, re.fullmatch(r"(\d+)\+5 >= 15\(a total of (\d+)\)", test).groups())
    assert (shown, verdict) == (die + 5, "yes" if die >= 10 else "no")


def test_a_sweep_of_what_sets_builds_apart_takes_it_out_of_their_names(bench):
    page = bench.open({"game": "binomial", "params": {"tries": 2, "chance": "50%"}})
    press(page, "Pin to compare")
    box(page, "Tries").fill("3")
    press(page, "Sweep Tries")
    assert list(bench.question()["builds"]) == ["Build 1", "Build 2"]
