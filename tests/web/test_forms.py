"""Forms speak the players' language, and any attack can be named, moved, removed and swept."""

import pytest

from tests.web.workbench import PHONE, box, expect, press

RIFLE = {"attackers": 9, "skill": 3, "strength": 4, "toughness": 4}
SQUAD = RIFLE | {"name": "Rifle", "then": [{"name": "Cannon", "skill": 3, "strength": 8, "ap": 1}]}


def warhammer(bench, params=RIFLE):
    return bench.open({"game": "warhammer", "params": params})


def attack(page, number):
    return page.get_by_role("group", name=f"Attack {number}")


def names(page):
    return (
        page.locator("[data-entry]")
        .get_by_label("Name", exact=True)
        .evaluate_all("(all) => all.map((x) => x.value)")
    )


def test_a_slider_stands_at_a_players_spelling_or_makes_way_for_dice(bench):
    page = warhammer(bench)
    box(page, "Save").first.fill("3+")
    assert bench.tile("Mean slain") == "1.00"
    box(page, "Save slider").first.press("ArrowRight")
    expect(box(page, "Save").first).to_have_value("4")
    box(page, "Save").first.fill("8+")
    assert bench.tile("Mean slain") == "3.00"
    box(page, "Damage").fill("D6")
    expect(box(page, "Damage slider")).to_be_hidden()


def test_a_value_that_is_set_aside_comes_back(bench):
    page = warhammer(bench, RIFLE | {"wound_on": 3})
    assert bench.tile("Mean slain") == "4.00"
    bench.reload()
    assert "Not used while Wounds on is given" in bench.text("#form")
    box(page, "Wounds on").fill("")
    assert bench.tile("Mean slain") == "3.00"


def test_a_preset_is_in_sight_and_a_bare_chance_shows_how_it_was_read(bench):
    page = bench.open({"game": "pity", "params": {"preset": "genshin"}})
    expect(box(page, "Soft pity")).to_be_visible()
    expect(box(page, "Soft pity")).to_have_attribute("placeholder", "74")
    box(page, "Chance").fill("0.6")
    expect(page.locator('[data-path="chance"]')).to_contain_text("Read as 60%")


@pytest.mark.parametrize("number, path", [(1, "skill"), (2, "then.1.skill")])
def test_an_error_stands_beside_its_field_in_its_words(bench, number, path):
    bench.page.set_viewport_size(PHONE)
    page = warhammer(bench, SQUAD)
    skill = box(attack(page, number), "Skill")
    skill.fill("9")
    problem = page.locator(f'[data-path="{path}"] + #problem')
    expect(problem).to_contain_text("Skill")
    expect(problem).to_be_in_viewport(ratio=1)
    expect(skill).to_have_attribute("aria-invalid", "true")
    skill.fill("2")
    expect(page.locator("#form [aria-invalid]")).to_have_count(0)


def test_attacks_move_with_their_sweeps_and_their_removal_is_undone(bench):
    page = warhammer(bench, SQUAD)
    press(attack(page, 2), "Sweep AP")
    assert list(bench.question()["sweep"]) == ["then.1.ap"]
    press(page, "Move Attack 2 up")
    assert (names(page), list(bench.question()["sweep"])) == (["Cannon", "Rifle"], ["ap"])
    press(page, "Copy Attack 2")
    before = bench.question()
    box(page, "Remove Attack 1").dblclick()
    assert names(page) == ["Rifle", ""]
    assert bench.tile("Mean slain") == "6.00"
    press(page, "Undo")
    assert bench.question() == before


def test_builds_are_called_by_their_difference_in_the_forms_words(bench):
    page = warhammer(bench, SQUAD)
    press(page, "Pin to compare")
    box(attack(page, 2), "AP").fill("3")
    assert list(bench.question()["builds"]) == ["Attack 2: AP 1", "Attack 2: AP 3"]
    assert not set("_=") & set(bench.text("#summary") + bench.text("#notes"))


def test_a_sweep_outlives_the_output_that_was_chosen(bench):
    question = {"game": "warhammer", "params": RIFLE | {"models": 2}, "sweep": {"attacks": "1..2"}}
    page = bench.open(question, output="wiped")
    assert "wipe" in bench.text("#summary")
    box(page, "Models").first.fill("")
    assert "slain" in bench.text("#summary")


def test_paths_and_other_names_in_a_link_reach_their_fields(bench):
    page = warhammer(bench, SQUAD | {"fnp": 5, "then.1.ap": 2, "leader.wounds": 3})
    expect(box(attack(page, 2), "AP")).to_have_value("2")
    expect(page.locator('[data-path="feel_no_pain"] input[type=text]').first).to_have_value("5")
    expect(box(page.get_by_role("group", name="Leader"), "Wounds")).to_have_value("3")
