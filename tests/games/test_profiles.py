"""Players' spellings, paths into profiles, and errors and notes that a form can show."""

import json
import random

import pytest

from boxcars import DiceError, ask, games
from boxcars.advice import COMMAND, worded
from boxcars.games.catalogue import NAMES, calculator
from boxcars.web.jobs import Jobs
from boxcars.web.messages import Job
from boxcars.web.server_limits import ServerLimits
from tests.games.situations import game_of, situation

SHOT = "warhammer skill=3 strength=4 toughness=4"
SQUAD = {"skill": 3, "wound_on": 3, "save": 3, "then": ["skill=3 wound_on=3 ap=1"]}


@pytest.mark.parametrize(
    "typed, plain",
    [
        ("save=8+", ""),
        ("save=- invulnerable=none fnp=7+ ap=-", ""),
        ("invuln=4++ fnp=5+++", "invulnerable=4 feel_no_pain=5"),
        (
            "attackers=+6 reroll_hits=all twin_linked",
            "attackers=6 reroll_hits=failed reroll_wounds=failed",
        ),
        ("reroll_hits=1 reroll_one='Wound, hit'", "reroll_hits=ones reroll_one=hit,wound"),
    ],
)
def test_players_own_spellings_are_read(typed, plain):
    assert game_of(f"{SHOT} {typed}").settings == game_of(f"{SHOT} {plain}").settings


@pytest.mark.parametrize(
    "text, field, on_the_form",
    [
        (f"{SHOT} save=4++", "save", "Save: expected a roll like 3+, but got '4++'"),
        (f"{SHOT} invuln=5+++", "invulnerable", "Invulnerable save: expected a roll like 3+"),
        (f"{SHOT} feel_no_pain=1", "feel_no_pain", "Feel No Pain: expected from 2 to 6"),
        (f"{SHOT} then='skill=9'", "then.1.skill", "Attack 2: Skill: expected from 2 to 6"),
        (
            f"{SHOT} then='name=big_gun bs=N/A'",
            "then.1.skill",
            "Attack 2 (big_gun): Skill is required",
        ),
        (f"{SHOT} then=fnp=5", "then.1.fnp", "Attack 2: fnp is shared"),
        (f"{SHOT} all=ap=x", "all.ap", "All attacks: AP: expected a number"),
        (f"{SHOT} all=mortal_wounds=1", "all.mortal_wounds", "All attacks: Mortal wounds cannot"),
        (f"{SHOT} models=1 groups=wounds=0", "groups.1.wounds", "Group 2: Wounds: expected 1 or"),
        (
            f"{SHOT} twin_linked reroll_wounds=ones",
            "reroll_wounds",
            "Re-roll wounds and twin_linked",
        ),
        (f"{SHOT} then.1.ap=1", "then", "Then has no part '1.ap'"),
        (f"{SHOT} unseen edition=11", "unseen", "Unseen: Indirect Fire is not modelled"),
        ("pity preset=genshin hard_pity=50", "soft_pity", "Soft pity: 74 comes after Hard pity"),
        ("dnd5e bonus=3", "ac", "Armour class is required"),
        (
            "dnd5e ac=3 on_crit=attacks=2",
            "on_crit.attacks",
            "Attack after a critical: Attacks cannot",
        ),
        ("versus b=d6", "a", "Your roll is required"),
        (
            "fight a='hp=3 ac=3 damage=1' b='hp=3 damage=1'",
            "b.ac",
            "Side B: Armour class is required",
        ),
        ("pool size=3 sides=6 target=7", "target", ""),
    ],
)
def test_a_refusal_knows_its_field_and_its_label(text, field, on_the_form):
    with pytest.raises(DiceError) as caught:
        game_of(text)
    assert caught.value.field == field
    said = worded(caught.value.message, calculator(situation(text)[0]).page)
    assert said.startswith(on_the_form)


@pytest.mark.parametrize(
    "text, note",
    [
        (f"{SHOT} damage=D2", "damage D2 was read as a 2-sided die; for a flat 2, write 2."),
        ("pity chance=0.6", "chance 0.6 was read as 60%; for a rare drop, write 0.6%."),
        (
            "warhammer skill=3 wound_on=3 toughness=4",
            "toughness has no effect: every profile gives wound_on.",
        ),
        (
            f"{SHOT} reroll_hits=failed lethal_hits then='skill=3 strength=4'",
            "reroll_hits and lethal_hits reach only the first profile."
            ' For every profile, use --all "reroll-hits=failed lethal-hits".',
        ),
        (
            "dnd5e ac=12 bonus=7 then=attacks=2",
            "There is no attack bonus in then 1, so it is 0. For every profile, use --all bonus=7.",
        ),
    ],
)
def test_a_likely_slip_gets_a_note(text, note):
    assert [worded(each, COMMAND) for each in game_of(text).notes] == [note]


def test_a_buff_that_every_profile_has_gets_no_note():
    assert game_of(f"{SHOT} all=lethal_hits then='skill=3 strength=4'").notes == []


def test_a_sweep_reaches_into_a_profile():
    answer = ask(game="warhammer", params=SQUAD, sweep={"then.1.ap": "0..2"}, measure="unsaved")
    asked = [SQUAD | {"then": [f"skill=3 wound_on=3 ap={ap}"]} for ap in range(3)]
    assert answer.sweep.series[0].values == [games.warhammer(**x).unsaved.mean() for x in asked]
    assert "attack 2's AP" in answer.summary
    assert "ap" not in answer.settings["then"][0]


def test_builds_are_told_apart_by_their_paths():
    builds = {"one": {"params": {}}, "two": {"params": {"then.1.ap": 3, "all.lethal_hits": True}}}
    notes = ask(game="warhammer", params=SQUAD, builds=builds, measure="slain").notes
    assert notes[0] == "one has attack 2's AP 1."
    assert notes[1] == "two has all attacks' Lethal Hits, attack 2's AP 3."


def test_a_build_may_use_another_name_for_what_it_changes():
    builds = {"better": {"params": {"skill": 2}}}
    answer = ask(game="warhammer", params={"bs": 4, "wound_on": 2}, builds=builds)
    assert answer.settings["skill"] == 2


def test_a_form_is_told_what_each_profile_holds():
    sides = calculator("fight").describe()["parameters"]
    [then] = (each for each in sides[0]["parameters"] if each["name"] == "then")
    [mastery] = (each for each in then["parameters"] if each["name"] == "mastery")
    assert mastery["names"]["vex"] == "Vex"


def test_a_fight_says_who_has_won_by_each_round():
    side = "hp=1 ac=11 damage=1"
    answer = ask(game="fight", params={"a": f"{side} initiative=30", "b": side})
    [won] = json.loads(answer.to_json())["won_by_round"]
    assert (won["a"][:2], won["b"][:2]) == ([0.5, 0.625], [0.25, 0.3125])


def on_the_page(question):
    body = json.dumps({"question": question}).encode()
    return json.loads(Jobs(ServerLimits()).do(Job.PRESENT, body).body)


@pytest.mark.parametrize("name", ["hp", "damage", "bonus_dice", "{hp} {}"])
def test_a_name_that_the_user_chose_is_never_taken_for_a_parameter(name):
    harmless = {"name": name, "hp": 3, "ac": 10, "damage": "0"}
    fight = {"game": "fight", "params": {"a": harmless, "b": {"hp": 3, "ac": 10, "damage": "1"}}}
    assert f"{name} cannot win, since the damage is always 0." in on_the_page(fight)["notes"]

    builds = {name: {"params": {"hp": 9}}, "other": {}}
    error = on_the_page({"game": "dnd5e", "params": {"ac": 10}, "builds": builds})["error"]
    assert error["in_build"] == [name, "Damage is required with Hit points"]
    assert error["message"] == f"in '{name}': Damage is required with Hit points"


@pytest.mark.parametrize("name", NAMES)
def test_the_page_is_told_no_python_name_whichever_two_parameters_are_changed(name):
    game, chance = calculator(name), random.Random(name)
    plain = [each for each in game.parameters if not each.holds]
    said = set()
    for _ in range(150):
        changed = {
            each.name: chance.choice(each.choices or [True, 0, 1, 2, 6, "x"])
            for each in chance.sample(plain or game.parameters, 2)
        }
        try:
            texts = game.build(game.example | changed).notes
        except DiceError as error:
            texts = [error.message, error.hint or ""]
        said |= {worded(text, game.page) for text in texts}
    assert len(said) > 2
    assert [text for text in said if "_" in text] == []
