"""The Army tab."""

import base64

from boxcars import ask, read_army
from boxcars.core import words
from tests.armies.rosters import as_json, as_xml, body, gun, models, roster, zipped

MARKUP = "<img src=x onerror=alert(1)>"
MINE = roster(models(1, MARKUP, body("A"), gun(1, "Gun", "12 4+ 4 0 1"), "Stealth", points=50))
THEIRS = roster(models(1, "Wall", body("Wall", 4, "", 99)), name="Theirs")
DROP = """(node, files) => {
    const dataTransfer = new DataTransfer();
    for (const [name, data] of files) {
        const bytes = Uint8Array.from(atob(data), (x) => x.charCodeAt());
        dataTransfer.items.add(new File([bytes], name));
    }
    node.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


def open_tab(bench):
    page = bench.open()
    page.get_by_role("button", name="Army", exact=True).click()
    return page


def drop(page, files):
    encoded = [(name, base64.b64encode(data).decode()) for name, data in files.items()]
    page.locator("#army").evaluate(DROP, encoded)


def figures(page):
    page.wait_for_selector('#army-maps[aria-busy="false"] button')
    return page.locator("#army-maps button").all_text_contents()


def test_the_example_fills_in_and_a_cell_opens_in_the_calculator(bench):
    cells = ask(army=read_army("example")).cells
    page = open_tab(bench)
    page.get_by_role("button", name="Try an example").click()
    assert figures(page) == [words.decimal(cell.damage) for cell in cells]
    page.get_by_label("Figure to map").select_option("wiped")
    assert figures(page) == [words.column_percent(cell.wiped) for cell in cells]

    page.locator("#army-maps button").nth(7).click()
    assert bench.text("#summary") == ask(**cells[7].question).summary
    assert page.locator("#army").is_hidden()
    page.go_back()
    assert len(figures(page)) == len(cells)
    page.reload()
    assert len(figures(page)) == len(cells)


def test_two_dropped_files_meet_and_their_names_stay_text(bench):
    page = open_tab(bench)
    drop(page, {"mine.rosz": zipped(as_xml(MINE)), "theirs.json": as_json(THEIRS)})
    page.get_by_role("columnheader", name="Wall").first.wait_for()
    assert figures(page) == ["3.00"]
    assert page.locator("#army-maps tbody th").first.text_content() == MARKUP
    assert page.text_content("#army-notes") == f"{MARKUP}, not applied: Stealth."

    page.get_by_label("All attacks").fill("reroll-hits=failed")
    page.keyboard.press("Enter")
    assert figures(page) == ["4.50"]


def test_a_bad_file_or_setting_is_explained(bench):
    page = open_tab(bench)
    for name, data, cause in [
        ("a.ros", b"", "is empty"),
        ("b.txt", b"Hero (5 pts)", "text export"),
    ]:
        drop(page, {name: data})
        assert cause in page.text_content(f"#army-problem:has-text('{name}')")
    page.set_input_files("#army-file", {"name": "c", "mimeType": "", "buffer": as_xml(MINE)})
    assert len(figures(page)) == 6
    page.get_by_label("All attacks").fill("lethal-hats")
    page.keyboard.press("Enter")
    assert "lethal" in page.text_content("#army-problem:not(:empty)")
    assert page.locator("#army-maps button").count() == 0


def test_the_settings_are_kept_with_the_list_even_for_a_new_window(bench):
    page = open_tab(bench)
    drop(page, {"mine.ros": as_xml(MINE)})
    plain = figures(page)
    page.get_by_label("All attacks").fill("reroll-hits=failed")
    page.keyboard.press("Enter")
    page.get_by_label("Target in cover").check()
    buffed = figures(page)
    page.reload()
    assert figures(page) == buffed != plain
    assert page.get_by_label("All attacks").input_value() == "reroll-hits=failed"
    with bench.another() as later:
        assert figures(open_tab(later)) == buffed


def test_the_question_behind_the_tab_is_not_shared_in_its_place(bench):
    page = open_tab(bench)
    page.get_by_role("button", name="Share", exact=True).click()
    assert "Press a cell" in page.text_content("#toast")
