"""What is read from a list, oddities included."""

import pytest

from boxcars.questions.army_files import from_bytes
from tests.armies.rosters import (
    ability,
    as_json,
    as_xml,
    blade,
    body,
    gun,
    models,
    ranged,
    roster,
    unit,
    upgrade,
)


def read(*units, **more):
    tree = roster(*units, **more)
    army = from_bytes(as_xml(tree), "it")
    assert army == from_bytes(as_json(tree), "it")
    return army


def one(selection, **more):
    return read(selection, **more)["units"][0]


def carried(found):
    """How many of each weapon the unit has."""
    totals = {}
    for loadout in found["loadouts"]:
        for each in loadout["carries"]:
            name = found["weapons"][each["weapon"]]["modes"][0]["name"]
            totals[name] = totals.get(name, 0) + each["each"] * loadout["models"]
    return totals


def test_counts_and_points_are_totals():
    squad = unit(
        "Squad",
        body("Trooper"),
        models(7, "Trooper", upgrade(7, "Kit", gun(7, "Rifle", "1 3+ 4 0 1")), points=70),
        models(1, "Chief", gun(2, "Pistol", "1 3+ 4 0 1"), upgrade(1, "Relic", points=15.0)),
        points=10,
    )
    army = read(upgrade(1, "Detachment", "Doctrine"), squad, squad)
    assert [(x["name"], x["points"], x["models"]) for x in army["units"]] == [("Squad", 95, 8)] * 2
    assert (army["points"], army["not_applied"]) == (190, ["Doctrine"])
    assert carried(army["units"][0]) == {"Rifle": 7, "Pistol": 2}


def test_a_model_may_override_the_stat_line():
    found = one(
        unit(
            "Pack",
            body("Hound", wounds=1),
            body("Pack Master", 5, wounds=3),
            models(4, "Hounds"),
            models(1, "Pack master"),
            models(1, "Brute", body("Brute", save="", wounds=6)),
        )
    )
    assert [(x["models"], x["wounds"], x["save"]) for x in found["defences"]] == [
        (4, 1, 3),
        (1, 3, 3),
        (1, 6, 7),
    ]
    assert found["toughness"] == 5
    assert "Toughness" in found["guesses"][0]


@pytest.mark.parametrize(
    "line, keywords, wanted",
    [
        ("2d6+2 3 8+ 2 D3", "", {"attacks": "2D6+2", "skill": 3, "strength": 8, "ap": 2}),
        ("D6 n/a D6+6 - 1", "TORRENT", {"strength": "D6+6", "ap": 0, "skill": None}),
        ("1 4+ 4 −1 2", "-", {"ap": 1, "damage": 2, "keywords": None}),
    ],
)
def test_spellings(line, keywords, wanted):
    found = one(models(1, "A", body("A"), gun(1, "Gun", line, keywords)))
    assert {name: found["weapons"][0]["modes"][0].get(name) for name in wanted} == wanted


@pytest.mark.parametrize(
    "parts, wanted, guess",
    [
        ([gun(1, "Odd", "* 3+ 4 0 1"), gun(1, "Gun", "1 3+ 4 0 1")], {"Gun": 1}, "its A is '*'"),
        ([upgrade(1, "2 Flak Guns", ranged("Flak gun", "1 3+ 4 0 1"))], {"Flak gun": 2}, "as 2"),
        ([upgrade(1, "Two lasers", gun(1, "Laser", "1 3+ 4 0 1"))], {"Laser": 2}, "as 2"),
        ([upgrade(1, "2 lasers", gun(2, "Laser", "1 3+ 4 0 1"))], {"Laser": 2}, None),
        ([gun(1, "2 Lasers", "2 3+ 4 0 1")], {"2 Lasers": 1}, None),
        ([gun(1, "Gun", "1 3+ 4 0 1"), upgrade(2, "gun*")], {"Gun": 3}, "no profile"),
        ([ranged("Gun", "1 3+ 4 0 1"), upgrade(2, "Gun")], {"Gun": 2}, "no profile"),
    ],
)
def test_odd_weapons(parts, wanted, guess):
    found = one(models(1, "Tank", body("Tank"), *parts))
    assert carried(found) == wanted
    assert guess in found["guesses"][0] if guess else "guesses" not in found


def test_weapons_on_the_unit_are_dealt_to_its_models():
    weapons = blade(4, "Knife", "1 3+ 4 0 1"), blade(1, "Axe", "1 3+ 6 0 1")
    found = one(unit("Mob", body("Thug"), models(5, "Thug"), *weapons))
    assert [(x["models"], len(x["carries"])) for x in found["loadouts"]] == [(4, 1), (1, 1)]


INVULNERABLE = "This model has a 4+ invulnerable save."
AURA = 'While a friendly unit is within 6" of this model, it has a 5+ invulnerable save.'
SHRUG = "Models in the bearer’s unit have the **^^Feel No Pain 6+^^** ability."


@pytest.mark.parametrize(
    "on_unit, on_chief, wanted",
    [
        ([ability("Invulnerable Save", "4+")], [], [(4, None)]),
        ([ability("Invulnerable Save: Chief", INVULNERABLE)], [], [(4, None)]),
        ([ability("Invulnerable Save (5+)", "")], [], [(5, None)]),
        ([ability("Dome", AURA), ability("Invulnerable Save", INVULNERABLE)], [], [(4, None)]),
        ([ability("Invulnerable Save", f"{AURA} {INVULNERABLE}")], [], [(4, None)]),
        (
            [ability("Invulnerable Save: Chief", "2+"), ability("Invulnerable Save: Guard", "4+")],
            [],
            [(4, None), (2, None)],
        ),
        (
            [],
            [upgrade(1, "Shield", ability("Shield", "The bearer has a 4+ invulnerable save."))],
            [(None, None), (4, None)],
        ),
        (["Feel No Pain 5+"], [], [(None, 5)]),
        ([], ["Feel No Pain 5+"], [(None, None), (None, 5)]),
        ([], [upgrade(1, "Kit", "Feel No Pain 6+", ability("Kit", SHRUG))], [(None, 6)]),
    ],
)
def test_saves_with_no_condition_are_applied(on_unit, on_chief, wanted):
    kinds = models(4, "Guard"), models(1, "Chief", *on_chief)
    found = one(unit("Squad", body("Squad"), *on_unit, *kinds))
    assert [(x.get("invulnerable"), x.get("feel_no_pain")) for x in found["defences"]] == wanted


@pytest.mark.parametrize(
    "name, words",
    [
        ("Invulnerable Save (4+*)", "4+"),
        ("Invulnerable Save", "This model has a 5+ invulnerable save against ranged attacks."),
        ("Invulnerable Save", "5+ (ranged)"),
        ("Dome", AURA),
        ("Hold", "As long as it is on an objective, this model has a 4+ invulnerable save."),
        ("Dawn", "For the first battle round, this model has a 4+ invulnerable save."),
        ("Bane", "Its foes cannot rely on a 4+ invulnerable save."),
        ("Stand", f"Once per battle, it can use this ability. {INVULNERABLE}"),
        ("Field", f"{INVULNERABLE} The first time that it fails, it is lost."),
        ("Ward", "This model has the Feel No Pain 4+ ability against mortal wounds."),
        ("Medic", "While this model is leading a unit, that unit has the Feel No Pain 4+ ability."),
    ],
)
def test_saves_with_a_condition_are_only_listed(name, words):
    rules = ["Feel No Pain 4+"] if "Pain" in words else []
    found = one(models(1, "Hero", body("Hero"), ability(name, words), *rules))
    assert found["defences"] == [{"models": 1, "wounds": 2, "save": 3}]
    assert found["not_applied"] == [name]


@pytest.mark.parametrize("text, wanted", [("4+", 4), ("-", None), ("5+*", None), ("", None)])
def test_the_eleventh_edition_prints_its_invulnerable_save(text, wanted):
    found = one(models(1, "Hero", body("Hero", InSv=text)), edition=11)
    assert found["defences"][0].get("invulnerable") == wanted
    assert ("not_applied" in found) == (text == "5+*")


@pytest.mark.parametrize(
    "selection, why",
    [
        (models(1, "Ghost"), "no Unit profile"),
        (models(1, "Ghost", body("Ghost", toughness="*")), "its T is '*'"),
        (models(10**9, "Ghost", body("Ghost")), "a count"),
        (models(1, "Ghost", body("Ghost"), *["Rule"] * 2000), "limit"),
    ],
)
def test_a_unit_that_cannot_be_read_keeps_its_place(selection, why):
    ghost, hero = read(selection, models(1, "Hero", body("Hero")))["units"]
    assert why in ghost["problem"]
    assert (ghost["name"], hero["name"], hero.get("problem")) == ("Ghost", "Hero", None)


def test_a_reading_that_could_go_either_way_is_listed():
    line = "1 3+ 4 0 1"
    launcher = upgrade(1, "Tube", ranged("Tube (frag)", line), ranged("Tube (krak)", line))
    save = ability("Invulnerable Save (Boss)", "Boss has a 4+ invulnerable save.")
    mob = unit("Mob", body("Boss"), save, models(1, "Boss", launcher), models(4, "Runt"))
    guesses = " ".join(one(mob)["guesses"])
    assert "all 2 profiles of Tube fire" in guesses
    assert "(Boss) is taken to cover the whole unit" in guesses
