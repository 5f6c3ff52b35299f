"""Every calculator agrees with its rules played out literally."""

import math
import random
from collections import Counter, defaultdict
from fractions import Fraction

import pytest

from boxcars.games.catalogue import NAMES, calculator
from tests.games import tabletop, tabletop_dnd, tabletop_warhammer
from tests.games.situations import SITUATIONS, game_of, situation

PLAYS = 4000


def play(text, roll, **more):
    name, params = situation(text)
    rules = (vars(tabletop) | vars(tabletop_dnd) | vars(tabletop_warhammer))[name.replace("-", "_")]
    return lambda: rules(roll, **params, **more)


def assert_fits(seen, odds, label):
    """No impossible result, and no chance of "at most" that is five standard errors out."""
    plays, below, expected = seen.total(), 0, 0.0
    assert seen.keys() <= odds.keys(), label
    for outcome, chance in odds.items():
        below, expected = below + seen[outcome], min(expected + float(chance), 1)
        allowed = 5 * math.sqrt(plays * expected * (1 - expected)) + 3
        assert abs(below - plays * expected) <= allowed, (label, outcome)


@pytest.mark.parametrize("text", SITUATIONS)
def test_the_odds_fit_many_plays(text):
    rng = random.Random(text)
    once = play(text, lambda sides: int(rng.random() * sides) + 1)
    plays = [once() for _ in range(PLAYS)]
    for label, die in game_of(text).outputs.items():
        if label != "long_run":
            assert_fits(Counter(each[label] for each in plays), die.odds(), label)


def every_play(text):
    """The exact odds of each output, by playing once for every way that the dice can fall."""
    odds = defaultdict(Counter)
    faces, thrown = [], []

    def roll(sides):
        thrown.append(sides)
        if len(faces) < len(thrown):
            faces.append(1)
        return faces[len(thrown) - 1]

    once = play(text, roll, warm_up=0) if "vex" in text else play(text, roll)
    while True:
        thrown.clear()
        for label, result in once().items():
            odds[label][result] += Fraction(1, math.prod(thrown))
        while faces and faces[-1] == thrown[len(faces) - 1]:
            faces.pop()
        if not faces:
            return odds
        faces[-1] += 1


@pytest.mark.parametrize(
    "text",
    [
        "prd constant=1/3 tries=4",
        "pity chance=1/3 hard_pity=2 featured=1/2 tries=3 start_pity=1",
        "dnd5e ac=12 damage=3 rider=1d2 miss_damage=1 resistance then='bonus=3 damage=1d2'",
        "dnd5e ac=19 disadvantage halfling_luck crit_range=17",
        "dnd5e-save dc=12 damage=d8 targets=2 hp=2 resistance",
        "warhammer attacks=2 torrent wound_on=2 anti=5 devastating_wounds wounds=3 models=2"
        " then='torrent wound_on=2 damage=3' then='torrent wound_on=3 damage=2 devastating_wounds'",
        "warhammer skill=4 reroll_one=hit,wound reroll_wounds=ones wound_on=4 lethal_hits",
        "warhammer edition=11 attacks=2 torrent wound_on=2 save=6 models=1 leader='save=3'",
        "dnd5e ac=12 damage=1d2[fire]+1d3[cold] savage_attacker no-natural_rules resist=cold",
        "dnd5e ac=12 damage=1 mastery=vex rider=2 rider_when=crit-or-last then='damage=3'",
        "pool preset=owod size=2 rote ignore_ones=1 double=10",
        "pool preset=shadowrun4 size=2 rote",
        "pool preset=year-zero size=1 skill_dice=1 gear_dice=1 push=failed",
    ],
)
def test_the_odds_equal_every_possible_play(text):
    played = every_play(text)
    for label, die in game_of(text).outputs.items():
        if label not in ("long_run", "sustained_damage"):
            assert dict(die.odds()) == played[label], label


@pytest.mark.parametrize("name", NAMES)
def test_the_situations_use_every_parameter(name):
    used = {each for game, params in map(situation, SITUATIONS) if game == name for each in params}
    elsewhere = {"prd": {"chance"}, "pity": {"preset"}, "warhammer": {"command_reroll", "order"}}
    assert {each.name for each in calculator(name).parameters} - used == elsewhere.get(name, set())


@pytest.mark.parametrize("text", SITUATIONS)
def test_rolling_an_output_gives_a_possible_result(text):
    rng = random.Random(1)
    for die in game_of(text).outputs.values():
        assert die.roll(rng=rng).value in die.odds()


@pytest.mark.parametrize("text", [x for x in SITUATIONS if "leader" in x or "fight" in x])
def test_rolls_fit_odds_that_were_found_by_a_shortcut(text):
    rng = random.Random(text)
    game = game_of(text)
    die = game.outputs.get("hp_left", game.outputs.get("damage"))
    assert_fits(Counter(die.roll(rng=rng).value for _ in range(300)), die.odds(), text)
