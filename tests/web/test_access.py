"""Everyone can use the page: axe-core's rules, and small screens."""

import pytest

from tests.web.workbench import PHONE, expect, press

axe = pytest.importorskip("axe_playwright_python.sync_playwright")

CLIPPED = (
    """(all) => all.filter((x) => x.scrollWidth > x.clientWidth + 1).map((x) => x.textContent)"""
)
WEAPONS = (
    '"Dagger": d4+3, "Shortsword": d6+3, "Longsword": d8+3, "Greataxe": d12+3, "Greatsword": 2d6+3'
)


def serious_faults(page):
    found = axe.Axe().run(page, options={"resultTypes": ["violations"]}).response["violations"]
    return [
        (each["id"], [node["html"][:150] for node in each["nodes"][:3]])
        for each in found
        if each["impact"] in ("serious", "critical")
    ]


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_axe_finds_no_serious_fault(bench, theme):
    bench.page.emulate_media(color_scheme=theme)
    page = bench.open()
    faults = {}
    for tab in page.locator("#tabs button").all():
        tab.click()
        bench.settle()
        faults[tab.inner_text()] = serious_faults(page)
    press(page, "Dice")
    press(page, "Pin to compare")
    press(page, "Roll")
    for dialog in ("Examples", "Library", "Syntax"):
        press(page, dialog)
        faults[dialog] = serious_faults(page)
        page.keyboard.press("Escape")
    page.locator("#program").press("Control+End")
    page.keyboard.type(" + hig")
    expect(page.locator("#problem")).to_be_visible()
    bench.settle()
    faults["an error, and completions"] = serious_faults(page)
    assert {place: found for place, found in faults.items() if found} == {}


def test_five_outputs_fit_their_table(bench):
    page = bench.open(
        {"program": 'loop N over {1..5} { output Nd6 named "[N] dice of fire damage" }'}
    )
    assert page.locator("#tables > div").last.evaluate_all(CLIPPED) == []
    page.set_viewport_size(PHONE)
    bench.enter(WEAPONS)
    assert page.locator("#tables > div").last.evaluate_all(CLIPPED) == []


def test_the_working_fits_a_phone(bench):
    bench.page.set_viewport_size(PHONE)
    page = bench.open()
    press(page, "Binomial")
    page.get_by_text("Show the working").click()
    expect(page.locator("#steps pre").first).to_be_visible()
    assert page.locator("#steps pre").evaluate_all(CLIPPED) == []
