"""The page carries what the engine can do: sweeps in any view, pasted macros, best play, files."""

import csv
import html
import io
import re
from itertools import pairwise

import pytest

import boxcars
from benchmarks.load import serving
from boxcars.questions.cookbook import recipes
from tests.web.workbench import Workbench, box, expect, press, question_in

YAHTZEE = "five(p) = largest_set(p) == 5\nbest_rerolls(5d6, five, 2)"


def test_a_sweep_obeys_the_view(bench):
    page = bench.open({"program": "N = 1; Nd2", "sweep": {"N": "1..2"}}, view="at-least")
    assert "75" in bench.text("#tables")
    page.get_by_text("Summary", exact=True).click()
    assert re.search("spread.*median", bench.text("#tables"), re.IGNORECASE)
    box(page, "Measure").fill("median")
    assert "median" in bench.text("#summary")
    assert "no effect" not in bench.text("#notes")


def test_a_solution_shows_both_ends(bench):
    bench.open({"program": "N = 1; Nd6cs6 == 1", "sweep": {"N": "1..20"}, "solve": "38%"})
    assert (bench.tile("First to reach"), bench.tile("Last to reach")) == ("N=4", "N=7")


def test_the_gallery_has_every_recipe_and_is_searched(bench):
    page = bench.open()
    press(page, "Examples")
    expect(page.locator("#shelves")).to_contain_text("Yahtzee")
    titles = page.locator("#shelves b").all_text_contents()
    assert {recipe.title for recipe in recipes().values()} <= set(titles)
    box(page, "Search the examples").fill("IRONSWORN twist")
    page.locator("#shelves button").click()
    assert "4.50%" in bench.text("#tables")
    expect(page.locator("#tables tfoot")).to_contain_text("Total")


def test_a_roll20_macro_gets_menus_and_sliders(bench):
    macro = "&{template:default} {{name=Axe}} {{hit=[[?{Roll|One,d2|Two,2d2} + @{str} + @{prof}]]}}"
    page = bench.open({"program": macro})
    press(page, "Make str and prof sliders")
    assert bench.tile("Mean") == "7.50"
    page.get_by_role("combobox", name="Roll").select_option("Two")
    assert bench.tile("Mean") == "9.00"
    assert "left out as prose: Axe" in bench.text("#readings")
    expect(page.locator("#language option:checked")).to_have_text("Roll20 (detected)")


def test_best_play_shows_its_strategy_and_gives_advice(bench):
    page = bench.open({"program": YAHTZEE})
    page.get_by_text("Show the strategy").click()
    expect(page.locator("#tables")).to_contain_text("The whole policy")
    assert b"take" in bench.download("CSV").splitlines()[0]
    box(page, "Dice showing").fill("1,1,1,1,6")
    box(page, "Rerolls left").fill("1")
    assert re.search("throw 6 again.*16.67%", bench.text("#summary"))


def test_a_file_says_what_was_asked_and_suits_excel(bench):
    bench.open({"program": '"Épée": 4d6kh3'})
    picture = bench.saved_by("Download SVG")
    assert picture.suggested_filename == "Épée-4d6kh3.svg"
    assert "4d6kh3" in picture.path().read_text("utf-8")
    assert bench.download("CSV").startswith(b"\xef\xbb\xbf")
    bench.open({"game": "binomial", "params": {"tries": 17, "chance": "50%"}})
    rows = list(csv.DictReader(io.StringIO(bench.download("CSV").decode("utf-8-sig"))))
    assert "17" in rows[0]["settings"]
    assert rows[0]["settings"].encode() in bench.download("SVG")


def test_at_least_is_drawn_in_steps(bench):
    page = bench.open({"program": '"A": d{1,2,10}\n"B": d10'}, view="at-least")
    path = page.locator("#chart .mark-line path").first.get_attribute("d")
    corners = [tuple(point.split(",")) for point in re.findall(r"[-\d.]+,[-\d.]+", path)]
    assert len(corners) > 3
    assert all(a[0] == b[0] or a[1] == b[1] for a, b in pairwise(corners))


def test_an_embedded_chart_is_live_and_keeps_nothing(bench):
    bench.open({"program": "N = 2\nNd6"})
    address = html.unescape(re.fullmatch('<iframe src="(.*?)".*', bench.copied_by("Embed"))[1])
    page = bench.visit(address)
    box(page, "N slider").press("ArrowRight")
    assert "10.5" in bench.text("#summary")
    expect(page.locator("#chart svg")).to_be_visible()
    expect(page.locator("button, textarea, table").locator("visible=true")).to_have_count(0)
    assert page.evaluate("localStorage.length") == 0


@pytest.mark.server_only
def test_links_point_at_the_site_that_the_server_was_given(profile, environment, url):
    site = "https://dice.example/odds/"
    with serving("--workers", "1", "--site", site, env=environment) as (address, _):
        bench = Workbench(profile, address)
        bench.open({"program": "d4"})
        link, frame = bench.link(), bench.copied_by("Embed")
        bench.page.close()
    assert link.startswith(f"{site}#")
    assert boxcars.ask(**question_in(link)).outputs[0].label == "d4"
    assert f'src="{site}?embed#' in frame
