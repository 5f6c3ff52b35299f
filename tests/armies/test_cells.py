"""What a unit does to a target. The figures are worked out here from the rules."""

import csv
import json
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import pytest

from boxcars import DiceError, ask, read_army
from boxcars.cli.line import run
from boxcars.questions.army_files import from_bytes
from tests.armies.rosters import (
    as_json,
    blade,
    body,
    gun,
    models,
    ranged,
    roster,
    unit,
    upgrade,
)

HALF, SIXTH = Fraction(1, 2), Fraction(1, 6)


def army(*units, **more):
    return from_bytes(as_json(roster(*units, **more)), "it")


WALL = models(1, "Wall", body("Wall", 4, "", 200), keywords="Building, Faction: Stone")
"""S4 wounds it on 4+. It has no save, and too many wounds for any to be lost."""


def damage(*parts, count=1, keywords="", target=WALL, **params):
    attacker = models(count, "Hero", body("Hero"), *parts, keywords=keywords)
    [cell] = ask(army=army(attacker), against=army(target), params=params).cells
    return cell.damage


RIFLE = gun(1, "Rifle", "2 4+ 4 0 1")


def test_a_model_fires_its_pistols_or_its_other_guns():
    assert damage(RIFLE, gun(1, "Pistol", "1 4+ 4 0 1", "Pistol")) == 2 * HALF * HALF
    assert damage(RIFLE, gun(3, "Pistol", "1 4+ 4 0 1", "pistol")) == 3 * HALF * HALF


def test_points_need_not_be_whole():
    attacker = models(1, "Hero", body("Hero"), RIFLE, points=62.5)
    [cell] = ask(army=army(attacker), against=army(WALL)).cells
    assert cell.per_100_points == Fraction(4, 5)


def test_a_vehicle_fires_both():
    pistol = gun(1, "Pistol", "1 4+ 4 0 1", "Pistol")
    assert damage(RIFLE, pistol, keywords="Vehicle") == 3 * HALF * HALF


def test_models_without_a_gun_fire_their_pistols():
    pistols = gun(5, "Pistol", "1 4+ 4 0 1", "Pistol")
    assert damage(RIFLE, pistols, count=5) == (2 + 4) * HALF * HALF


def test_a_model_fights_with_its_best_weapon_and_all_extra_ones():
    knife, axes = blade(1, "Knife", "2 4+ 4 0 1"), blade(2, "Axe", "1 4+ 4 0 3")
    hooves = blade(2, "Hooves", "1 4+ 4 0 1", "Extra Attacks")
    assert damage(knife, axes, hooves) == (3 + 2) * HALF * HALF


def test_the_best_mode_depends_on_the_target():
    launcher = upgrade(
        1,
        "Launcher and stubber",
        ranged("Stubber", "1 4+ 4 0 1"),
        ranged("➤ Launcher - frag", "3 4+ 4 0 1"),
        ranged("➤ Launcher - krak", "1 4+ 4 0 6"),
    )
    assert damage(launcher) == (1 + 6) * HALF * HALF
    assert damage(launcher, target=models(9, "Rat", body("Rat", 4, "", 1))) == 4 * HALF * HALF


def test_keywords_meet_the_target_and_the_situation():
    heavy = gun(1, "Gun", "1 4+ 4 0 1", "Heavy, Anti-Stone 2+, Rapid Fire 1")
    assert damage(heavy) == 2 * HALF * 5 * SIXTH
    assert damage(heavy, heavy, stationary=True, half_range=False) == 2 * 4 * SIXTH * 5 * SIXTH
    assert damage(RIFLE, RIFLE, all="reroll-hits=failed") == 4 * Fraction(3, 4) * HALF


def test_cover_helps_only_against_shooting():
    target = models(1, "Wall", body("Wall", 4, "4+", 200))
    assert damage(RIFLE, target=target, cover=True) == 2 * HALF * HALF * 2 * SIXTH
    assert damage(blade(1, "Axe", "2 4+ 4 0 1"), target=target, cover=True) == 2 * HALF**3


def test_one_models_feel_no_pain_is_not_the_whole_units():
    kinds = models(1, "Tough", "Feel No Pain 4+"), models(1, "Frail")
    target = unit("Pair", body("Pair", 4, "", 1), *kinds)
    # The first shot kills Tough with 1/8. The second then kills Frail with 1/4, or Tough with 1/8.
    eighth = Fraction(1, 8)
    assert damage(RIFLE, target=target) == eighth + eighth / 4 + (1 - eighth) * eighth


@pytest.fixture(scope="module")
def example():
    return ask(army=read_army("example"), phase="shooting", params={"cover": True})


def test_each_cell_is_a_question_for_the_calculator(example):
    assert len(example.cells) == 4 * 6
    for cell in example.cells[::5]:
        odds = {each.label: each.odds for each in ask(**cell.question).outputs}
        assert (odds["damage"].mean(), odds["wiped"].mean()) == (cell.damage, cell.wiped)
        assert cell.per_100_points == 100 * cell.damage / cell.question["params"]["points"]


def test_the_army_of_an_answer_can_be_asked_about_on_an_executor(example):
    again = json.loads(example.to_json())["army"]
    with ThreadPoolExecutor(2) as executor:
        found = ask(army=again, phase="shooting", params={"cover": True}, executor=executor)
    assert found.cells == example.cells


def test_a_unit_that_cannot_be_read_is_named_and_the_rest_are_answered():
    both = army(models(1, "Ghost", RIFLE), models(1, "Hero", body("Hero"), RIFLE))
    found = ask(army=both, against=both)
    assert [(x.unit, x.target, x.phase) for x in found.cells] == [(1, 1, "shooting")]
    assert found.notes == ["Ghost cannot be read: it has no Unit profile."]


@pytest.mark.parametrize(
    "fields, words",
    [
        ({"army": "list.rosz"}, "army"),
        ({"army": {"name": "Mine"}}, "not an army list as read"),
        ({"against": "enemy.rosz"}, "against"),
        ({"params": {"toughness": 4}}, "no parameter 'toughness'"),
        ({"params": {"all": "lethal-hats"}}, "lethal"),
        ({"sweep": {"cover": [0, 1]}}, "cannot have 'sweep'"),
        ({"army": None, "program": "d6", "phase": "melee"}, "go with an 'army'"),
        ({"army": army(WALL, edition=11), "params": {"unseen": True}}, "unseen"),
    ],
)
def test_mistakes_in_the_question(fields, words):
    with pytest.raises(DiceError, match=words) as refusal:
        ask(**{"army": army(WALL)} | fields)
    assert refusal.value.kind != "internal"


def test_the_command_keeps_names_as_text(tmp_path, capsys):
    path, saved = tmp_path / "list.json", str(tmp_path / "saved.toml")
    path.write_bytes(as_json(roster(models(1, "=1+1\x1b[2J<b>", body("A"), RIFLE, points=10))))
    assert run(["army", str(path), "--against", str(path), "--save-as", saved]) == 0
    table = capsys.readouterr().out
    assert "Shooting: damage per 100 points" in table
    assert "\x1b" not in table

    assert run(["ask", saved, "--format", "csv", "--jobs", "2"]) == 0
    [row] = csv.DictReader(capsys.readouterr().out.splitlines())
    assert not row["unit"].startswith("=")
    assert float(row["damage"]) == pytest.approx(2 * HALF * HALF * 2 * SIXTH)


def test_there_is_a_heat_map_for_each_measure(example):
    maps = example.plot().spec["datasets"].values()
    assert [len(cells) for cells in maps] == [24] * 3
