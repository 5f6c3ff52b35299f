"""The workbench, used as a person would use it, in Chromium."""

import csv
import io
import json
import os
import sys
from contextlib import closing
from pathlib import Path

import pytest

import boxcars
from benchmarks.load import ENDLESS, serving
from tests.web.workbench import Workbench, box, expect, fragment, press, question_in

SHELVES = json.loads((Path(boxcars.__file__).parent / "web/static/examples.json").read_bytes())
MARKUP = ["<script>alert(1)</script>", "<img src=x onerror=alert(2)>"]
SLOW_REPLIES = """
    const fetchAtOnce = window.fetch;
    window.fetch = async (...request) => {
        const response = await fetchAtOnce(...request);
        await new Promise((resolve) => setTimeout(resolve, 300));
        return response;
    };
"""


def test_typing_against_slow_replies_loses_nothing(bench):
    bench.page.add_init_script(SLOW_REPLIES)
    page = bench.open({"program": ""})
    text = 'a = d20 # once\n"Hit": if a >= 11 then 2d6 + 3 else 0'
    page.locator("#program").press_sequentially(text, delay=25)
    assert page.locator("#program").input_value() == text
    assert bench.tile("Mean") == "5.00"
    expect(page.locator("#coloured > div")).to_have_text(text.split("\n"))
    expect(page.locator("#coloured .keyword")).to_have_text(["if", "then", "else"])


@pytest.mark.server_only
def test_typing_on_abandons_a_calculation_that_would_not_end(bench):
    page = bench.open({"program": "d6"})
    with page.expect_event("requestfailed"):
        page.locator("#program").fill(ENDLESS)
        expect(page.locator("#language option:checked")).to_have_text("AnyDice (detected)")
        page.locator("#program").fill("d8")
    assert bench.tile("Mean") == "4.50"


def test_an_error_is_underlined_in_place_after_an_emoji(bench):
    page = bench.open({"program": '# 🎲\n"🎲🎲": 2d6 + bonus'})
    expect(page.locator("#coloured .fault")).to_have_text("bonus")
    press(page, "line 2")
    assert page.evaluate("getSelection().toString()") == "bonus"
    press(page, "Make bonus a slider")
    assert bench.tile("Mean") == "10.00"
    expect(page.locator("#coloured .fault")).to_have_count(0)


@pytest.mark.parametrize("program", ["Nd6", "output Nd6", "sum N d6"])
def test_a_name_with_no_value_becomes_a_slider_in_any_language(bench, program):
    press(bench.open({"program": program}), "Make N a slider")
    assert bench.tile("Mean") == "10.50"


def test_a_slider_moves_the_answer_and_the_number_in_the_text(bench):
    page = bench.open({"program": "N = 2\nNd6"})
    box(page, "N slider").press("ArrowRight")
    assert bench.tile("Mean") == "10.50"
    assert page.locator("#program").input_value() == "N = 3\nNd6"
    expect(page.locator("#chart .mark-rect path")).to_have_count(16)


def test_a_definition_that_is_typed_takes_over_from_a_slider(bench):
    page = bench.open({"program": "N = 1; Nd4", "params": {"N": 2}})
    assert "In place of 1" in bench.text("#parameters")
    page.locator("#program").press("Control+End")
    page.keyboard.type("+1")
    assert bench.tile("Mean") == "6.00"
    for key in ("Home", *["ArrowRight"] * 5, "0"):
        page.keyboard.press(key)
    assert bench.tile("Mean") == "26.00"


def test_a_click_sweeps_a_parameter(bench):
    page = bench.open({"program": "sum N d6", "params": {"N": 2}})
    press(page, "Sweep N")
    box(page, "N values").fill("1..3")
    bench.settle()
    expect(page.locator("#tables tbody td:not(.bar)")).to_have_text(["3.50", "7.00", "10.50"])
    press(page, "Sweep N")
    assert bench.tile("Mean") == "7.00"


def test_the_chart_has_tooltips_and_views(bench):
    page = bench.open({"program": "d4"})
    page.get_by_text("At least", exact=True).first.click()
    bench.settle()
    page.locator("#chart .mark-rect path").nth(1).hover()
    expect(page.locator("#tooltip")).to_contain_text("75%")


def test_several_outputs_can_be_summarised_and_transposed(bench):
    page = bench.open({"program": "d2, d4"}, view="summary")
    assert page.locator("#tables table").count() == 1
    box(page, "Summary").press("ArrowRight")
    bench.settle()
    last_row = page.locator("#tables tr").last
    expect(last_row.locator("th, td")).to_have_text(["d4", *["25.00%"] * 4])
    page.locator("#program").fill("d4")
    expect(box(page, "Exactly")).to_be_checked()
    assert "Mean" not in bench.text("#tables")


def test_very_many_outputs_are_summarised_once(bench):
    page = bench.open({"program": "loop N over {1..201} { output d2 + N }"})
    expect(box(page, "Summary")).to_be_checked()
    expect(page.locator("#tables tbody tr")).to_have_count(201)


def test_a_value_out_of_range_is_refused_and_does_not_stretch_its_slider(bench):
    page = bench.open({"game": "warhammer", "params": {"skill": 3, "wound_on": 4}})
    box(page, "Skill").fill("9")
    assert "2 to 6" in bench.text("#problem")
    assert box(page, "Skill slider").get_attribute("max") == "6"


def test_a_long_sweep_says_where_its_table_stops(bench):
    bench.open({"program": "N = 1; N", "sweep": {"N": "1..2500"}})
    assert "first 2,000 rows of 2,500" in bench.text("#tables > p")


def test_a_calculator_is_swept_for_the_output_that_is_chosen(bench):
    page = bench.open({"game": "warhammer", "params": {"attackers": 6, "skill": 4, "wound_on": 4}})
    press(page, "Sweep Attacks")
    box(page, "Attacks values").fill("1..2")
    bench.settle()
    box(page, "Output to chart").select_option("hits")
    expect(page.locator("#tables tbody td")).to_have_text(["3.00", "6.00"])


def test_a_form_is_filled_in(bench):
    page = bench.open()
    press(page, "D&D attack")
    box(page, "Armour class").fill("14")
    box(page, "Attack bonus").first.fill("5")
    box(page, "Advantage").first.check()
    assert bench.tile("Hit") == "84%"
    page.get_by_text("Show the working").click()
    expect(page.locator("#steps")).to_contain_text("336/400")  # the browser tells of this late


def test_attacks_are_mixed(bench):
    rifle = {"attackers": 9, "skill": 3, "wound_on": 4}
    page = bench.open({"game": "warhammer", "params": rifle})
    assert bench.tile("Mean slain") == "3.00"
    press(page, "+ Add another attack")
    box(page.get_by_role("group", name="Attack 2"), "Weapons").fill("3")
    assert bench.tile("Mean slain") == "4.00"
    press(page, "Remove Attack 2")
    assert bench.tile("Mean slain") == "3.00"


def test_a_preset_brings_its_own_fields(bench):
    page = bench.open({"game": "pool", "params": {"size": 2, "sides": 6, "target": 4}})
    box(page, "Game").select_option("blades")
    assert (
        bench.text("#summary")
        == boxcars.ask(game="pool", params={"preset": "blades", "size": 2}).summary
    )


def test_builds_are_pinned_and_their_link_reopens(bench):
    page = bench.open({"program": "2d6"})
    press(page, "Pin to compare")
    page.locator("#program").fill("d12 # é🎲")
    before = bench.text("#tables")
    link = bench.link()
    builds = question_in(link)["builds"]
    assert [build["program"] for build in builds.values()] == ["2d6", "d12 # é🎲"]
    bench.visit(link)
    assert bench.text("#tables") == before
    assert page.locator("#program").input_value() == "d12 # é🎲"


def test_a_refusal_that_is_of_no_one_build_is_shown(bench):
    builds = {"two": {"params": {"S": 2}}, "four": {"params": {"S": 4}}}
    page = bench.open({"program": "NdS", "builds": builds, "sweep": {"N": "1.."}})
    expect(page.locator("#problem .message")).to_contain_text("cannot sweep N")


def test_a_maps_figures_are_left_out_where_they_would_collide(bench):
    page = bench.open({"program": "a = d4; b = d12; a by b"})
    figures = page.locator("#chart text", has_text="2.1%")
    expect(figures).to_have_count(48)
    page.set_viewport_size({"width": 375, "height": 700})
    expect(figures).to_have_count(0)


def test_a_build_is_named_by_what_sets_it_apart_even_after_sharing(bench):
    page = bench.open({"game": "binomial", "params": {"tries": 2, "chance": "50%"}})
    press(page, "Pin to compare")
    box(page, "Tries").fill("3")
    bench.visit(bench.link())
    box(page, "Tries").fill("4")
    assert list(question_in(bench.link())["builds"]) == ["Tries 2", "Tries 4"]
    assert bench.text("#notes") == ""
    press(page, "Unpin build 1")
    assert "builds" not in question_in(bench.link())


def test_a_link_of_format_1_opens_in_a_tab_that_is_already_open(bench):
    page = bench.open()
    page.goto(bench.url + "/" + Path(__file__).with_name("link-format-1.txt").read_text().strip())
    expect(page.locator("#program")).to_have_value("Nd6 + 1")
    expect(box(page, "At least")).to_be_checked()
    assert box(page, "Name of build 1").input_value() == "Épée"
    bench.settle()
    means = page.locator("#tables table").first.locator("tbody td:first-of-type")
    expect(means).to_have_text(["4.50", "8.00"])


@pytest.mark.parametrize(
    "damaged, words",
    [
        ("#v=1&q=eJyrVi", "damaged"),
        ("#v=2&q=", "newer"),
        pytest.param(fragment({"program": " " * 5_000_000}), "damaged", id="huge"),
        pytest.param(fragment({"game": "chess"}), "no such calculator", id="chess"),
    ],
)
def test_a_bad_link_says_so(bench, damaged, words):
    page = bench.visit(f"{bench.url}/{damaged}")
    expect(page.locator("#notice")).to_contain_text(words)
    expect(page.locator("#findings")).to_be_hidden()


def test_back_returns_from_an_example(bench):
    page = bench.open({"program": "d4"})
    press(page, "Syntax")
    press(page, "4dF")
    expect(page.locator("#program")).to_have_value("4dF")
    assert question_in(bench.link())["program"] == "4dF"
    page.go_back()
    expect(page.locator("#program")).to_have_value("d4")


def test_roll_shows_the_dice(bench):
    page = bench.open({"program": "4d6kh3"})
    page.locator("#program").press("Control+Enter")
    expect(page.locator(".die")).to_have_count(4)
    kept = page.locator(".die:not(.dropped)").all_inner_texts()
    assert len(kept) == 3
    assert sum(map(int, kept)) == int(page.locator("#rolls strong").inner_text())


def test_simulating_is_offered_when_exact_odds_are_refused(bench):
    page = bench.open({"program": "d(10^12) % 2"})
    press(page, "Simulate instead")
    assert float(bench.tile("Mean")) == pytest.approx(0.5, abs=0.02)
    assert "100,000 rolls" in bench.text("#tables")


def test_downloads(bench):
    bench.open({"program": "2d2"})
    _, *rows = csv.reader(io.StringIO(bench.download("CSV").decode()))
    assert len(rows) == 3
    assert "0.5" in rows[1]
    assert bench.download("PNG").startswith(b"\x89PNG")


def test_markup_in_a_label_stays_text(bench, tmp_path):
    program = ", ".join(f'"{label}": d6' for label in MARKUP)
    page = bench.open({"program": program})
    page.locator("#chart").hover()
    for label in MARKUP:
        for part in ("#coloured", "#tables", "#tooltip"):
            assert label in bench.text(part)
        assert label[:8] in bench.text("#chart")
    press(page, "Roll")
    expect(page.locator("#rolls")).to_contain_text(MARKUP[1])
    assert page.locator("body script, img[onerror]").count() == 0
    assert b"<script" not in bench.download("SVG")

    boxcars.ask(program=program).plot(tmp_path / "chart.html")
    page.goto((tmp_path / "chart.html").as_uri())
    for label in MARKUP:
        expect(page.locator("svg").first).to_contain_text(label)
    assert page.locator("img").count() == 0


def test_every_example_and_calculator_fits_a_phone(bench):
    bench.page.set_viewport_size({"width": 375, "height": 700})
    page = bench.open()

    def check(name):
        bench.settle()
        assert not page.locator("#problem").is_visible(), name
        assert page.evaluate("document.documentElement.scrollWidth") <= 375, name

    for title in (example["title"] for shelf in SHELVES for example in shelf["examples"]):
        bench.example(title)
        check(title)
    for tab in page.locator("#tabs button").all():
        tab.click()
        check(tab.inner_text())


def test_every_entry_of_the_syntax_guide_has_an_answer(bench):
    page = bench.open()
    programs = page.locator("#guide dt").all_text_contents()
    assert len(programs) > 20
    assert all(boxcars.ask(program=program).outputs for program in programs)


def test_the_keyboard_alone_asks_a_question(bench):
    page = bench.open({"program": ""})
    for key in ("Tab", "Enter", *"N=2;Nd6"):
        page.keyboard.press(key)
    assert bench.tile("Mean") == "7.00"
    for key in ("Escape", "Tab", "ArrowRight"):
        page.keyboard.press(key)
    assert bench.tile("Mean") == "10.50"


@pytest.mark.server_only
@pytest.mark.skipif(sys.platform != "linux", reason="limits address space")
def test_under_a_limit_on_virtual_memory_only_the_chart_is_missing(profile, tmp_path):
    import resource

    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30))

    no_cache = os.environ | {"XDG_CACHE_HOME": str(tmp_path)}
    with serving("--workers", "1", env=no_cache, preexec_fn=limit) as (url, _):
        bench = Workbench(profile, url)
        with closing(bench.open({"program": "2d6"})):
            assert bench.tile("Mean") == "7.00"
            assert "ulimit -v" in bench.text("#no-chart")
    assert bench.faults == []


def test_the_theme_is_remembered(bench):
    page = bench.open()
    press(page, "Dark theme")
    bench.open()
    assert page.evaluate("getComputedStyle(document.documentElement).colorScheme") == "dark"
