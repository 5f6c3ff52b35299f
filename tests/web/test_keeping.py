"""Work is never lost: to a reload, a closed window, the history, a link or a slip of the mouse."""

import json
from pathlib import Path

import pytest

import boxcars
from boxcars.questions import saved
from tests.web.workbench import box, expect, fragment, press

STORE = "(records) => Object.entries(records).forEach(([key, x]) => localStorage.setItem(key, x))"


def save_as(page, name):
    press(page, "Library")
    box(page, "Name for this question").fill(name)
    press(page, "Save")


def test_the_last_keystroke_survives_a_reload_and_a_closed_window(bench):
    with bench.another() as first:
        first.open()
        first.enter("3d8")
        first.page.keyboard.type(" + 2d4 + 17")
        first.reload()
        assert first.program() == "3d8 + 2d4 + 17"
        first.page.locator("#program").fill("3d8+2")
    bench.open()
    assert bench.program() == "3d8+2"


@pytest.mark.server_only
def test_what_is_typed_before_the_page_has_started_is_kept(bench):
    page, held = bench.page, []
    page.route("**/examples.json", lambda route: held.append(route))
    with page.expect_request("**/examples.json"):
        page.goto(bench.url, wait_until="commit")
    page.locator("#program").fill("3d4")
    held[0].continue_()
    expect(page.locator("#summary")).to_contain_text("7.5")


def test_every_tab_survives_a_reload_and_the_history(bench):
    page = bench.open()
    bench.enter("3d8+2")
    press(page, "Warhammer")
    box(page, "Toughness").fill("9")
    press(page, "Pity")
    bench.reload()
    expect(page.locator("#tabs [aria-current=true]")).to_have_text("Pity")
    press(page, "Dice")
    assert bench.program() == "3d8+2"
    bench.enter("5d10+7")
    page.go_back()
    page.go_back()
    expect(box(page, "Toughness")).to_have_value("9")
    page.go_back()
    expect(page.locator("#program")).to_be_visible()
    assert bench.program() == "5d10+7"
    press(page, "Library")
    expect(page.locator("#recent")).to_contain_text("3d8+2")


def test_a_link_does_not_take_the_place_of_work(bench):
    page = bench.open()
    bench.enter("3d8+2")
    with bench.another() as other:
        other.open({"program": "d4"}).get_by_text("At least", exact=True).first.click()
    page.goto(bench.url + "/" + fragment({"program": "d100"}))
    expect(page.locator("#program")).to_have_value("d100")
    press(page, "Back to my work")
    assert bench.program() == "3d8+2"
    with bench.another() as other:
        other.open()
        assert other.program() == "3d8+2"


def test_two_windows_do_not_overwrite_each_other(bench):
    bench.open()
    bench.enter("d4")
    with bench.another() as other:
        other.open().locator("#program").press("End")
        other.page.keyboard.type("+1")
        save_as(other.page, "theirs")
        save_as(bench.page, "mine")
        bench.reload()
        other.reload()
        assert (bench.program(), other.program()) == ("d4", "d4+1")
    press(bench.page, "Library")
    expect(bench.page.locator("#saved b")).to_have_text(["mine", "theirs"])


def test_storage_of_format_1_opens_and_any_other_is_left_alone(bench):
    records = json.loads(Path(__file__).with_name("storage-format-1.json").read_text("utf-8"))
    foreign = {
        "boxcars:saved:new": '{"format": 2, "title": "later", "question": {"program": "d2"}}',
        "boxcars:work:cut:short": '{"format": 1, "quest',
        "boxcars:saved:odd": '{"format": 1, "title": "odd", "question": 7}',
    }
    bench.open().evaluate(STORE, {key: json.dumps(x) for key, x in records.items()} | foreign)
    with bench.another() as later:
        page = later.open()
        assert later.tile("Mean") == "15.50"
        expect(box(page, "At least")).to_be_checked()
        press(page, "Binomial")
        expect(box(page, "Tries")).to_have_value("7")
        press(page, "Library")
        page.locator("#saved .entry").click()
        assert "1.5 with Sword" in later.text("#summary")
        press(page, "Army")
        expect(page.get_by_label("Target in cover")).to_be_checked()
        expect(page.locator("#army-maps caption").first).to_have_text(
            "Shooting: chance to wipe out"
        )
        expect(page.locator("#army-maps button")).to_have_count(6)
        assert page.evaluate("({...localStorage})").items() >= foreign.items()


def test_a_browser_that_refuses_to_store_says_so_and_works(bench):
    bench.page.add_init_script("Storage.prototype.setItem = () => { throw new Error('full'); }")
    page = bench.open()
    bench.enter("2d4")
    expect(page.locator("#toast")).to_contain_text("not keeping your work")
    press(page, "Pity")
    press(page, "Dice")
    assert bench.tile("Mean") == "5.00"


def test_the_library_saves_renames_deletes_and_undoes(bench):
    page = bench.open({"program": "2d6"})
    save_as(page, "Sword")
    press(page, "Rename Sword")
    box(page, "New name").fill("<b>Épée")
    page.keyboard.press("Enter")
    press(page, "Delete <b>Épée")
    expect(page.locator("#saved li")).to_have_count(0)
    press(page, "Undo")
    page.keyboard.press("Escape")
    bench.enter("d4")
    press(page, "Library")
    page.locator("#saved .entry", has_text="<b>Épée").click()
    assert bench.tile("Mean") == "7.00"


def test_the_library_trades_files_with_the_command_line(bench, tmp_path):
    (tmp_path / "pool.toml").write_text('version = 1\nprogram = "Nd6"\n[params]\nN = 4\n')
    (tmp_path / "bad.toml").write_text('progam = "d6"')
    page = bench.open()
    press(page, "Library")
    page.locator("#import-files").set_input_files([tmp_path / "bad.toml", tmp_path / "pool.toml"])
    expect(page.locator("#toast")).to_contain_text("Could not import bad.toml")
    exported = bench.saved_by("Export pool")
    assert exported.suggested_filename == "pool.json"
    assert boxcars.ask(**saved.load(str(exported.path()))).outputs[0].odds.mean() == 14


def test_a_double_click_unpins_one_build_and_that_can_be_undone(bench):
    builds = {text: {"program": text} for text in ("2d6", "d12", "3d4", "d8+2")}
    page = bench.open({"builds": builds})
    box(page, "Unpin build 1").dblclick()
    assert list(bench.question()["builds"]) == ["d12", "3d4", "d8+2"]
    page.keyboard.press("Control+z")
    assert list(bench.question()["builds"]) == list(builds)


@pytest.mark.parametrize("mark", [".", ")", ",", ")."])
def test_a_link_opens_at_the_end_of_a_sentence(bench, mark):
    page = bench.visit(f"{bench.url}/{fragment({'program': 'd4'}, view='at-least')}{mark}")
    assert bench.program() == "d4"
    expect(box(page, "At least")).to_be_checked()
