"""Warhammer's quick methods against their definitions, and its choices against trying them all."""

import itertools
import json
import random
from fractions import Fraction
from functools import cache

import pytest

from boxcars import DiceError, ask, games
from boxcars.core.budget import Budget
from boxcars.games.catalogue import calculator
from boxcars.games.rules.warhammer import losses
from boxcars.games.rules.warhammer.keywords import read_keywords
from boxcars.games.rules.warhammer.losses import Losses, played
from boxcars.report.odds import Odds
from tests.games.situations import game_of

TARGET = {"toughness": 4, "save": 4, "wounds": 3, "models": 3}
RIFLE = {"attacks": 3, "skill": 3, "strength": 4, "ap": 1}


def random_question(rng):
    def weapon():
        if rng.random() < 0.15:
            return {"mortal_wounds": "d2"}
        return {
            "attacks": rng.choice([1, 2, "d2"]),
            "torrent": True,
            "wound_on": 3,
            "anti": 5,
            "damage": rng.choice([1, 2, "d3"]),
            "devastating_wounds": rng.random() < 0.6,
            "precision_hits": rng.random() < 0.3,
        }

    def model():
        rolls = {name: rng.choice([None, 4, 6]) for name in ("save", "feel_no_pain_mortal")}
        return {"wounds": rng.randint(2, 3), **rolls}

    others = rng.choice([{}, {"leader": model()}, {"groups": [model()], "leader": model()}])
    unit = {"models": 2, "edition": rng.choice([10, 11]), **model(), **others}
    return weapon() | unit | {"then": [weapon(), weapon()]}


@pytest.mark.parametrize("seed", range(20))
def test_losses_equal_their_definition(seed):
    rules = calculator("warhammer").build(random_question(random.Random(seed)))._rules
    found = Losses(rules.target).odds(rules.volleys, Budget())
    assert Odds(found) == played(rules.volleys).odds()


@pytest.mark.parametrize(
    "target", [{}, {"models": 2}, {"models": 4}, {"models": 1, "leader": "wounds=3 save=3"}]
)
@pytest.mark.parametrize("wounds", [2, 3])
def test_both_ways_to_hold_back_devastating_wounds_agree(target, wounds, monkeypatch):
    both = {"torrent": True, "wound_on": 3, "anti": 5, "devastating_wounds": True, "attacks": 2}
    then = [{"torrent": True, "wound_on": 2, "damage": 3}, both | {"precision_hits": True}, both]
    unit = {**target, "wounds": wounds, "save": 5, "feel_no_pain_mortal": 5, "then": then}
    found = []
    for margin in (-(10**9), 10**9):
        monkeypatch.setattr(losses, "_SMALL_WORK", margin)
        found.append(games.warhammer(**both, **unit, damage="d3").damage.odds())
    assert found[0] == found[1]


def test_endless_attacks_are_cut_unless_devastating_wounds_must_wait():
    def damage(attacks, edition):
        first = {"attacks": attacks, "torrent": True, "wound_on": 4, "devastating_wounds": True}
        unit = {"wounds": 2, "models": 2, "edition": edition}
        return games.warhammer(**first, **unit, then="torrent wound_on=2 damage=2").damage.mean()

    assert float(damage("d4!", 11)) == pytest.approx(float(damage("min(d4!, 60)", 11)))
    with pytest.raises(DiceError, match="attacks have no end"):
        damage("d4!", 10)


def best_command_reroll(profiles, *, save, wounds, models, feel_no_pain):
    """The chance of a wipe-out and the mean damage, by trying both choices at every die."""

    def mean(worths):
        return tuple(sum(each) / Fraction(len(each)) for each in zip(*worths, strict=True))

    def die(sides, always_again_below, held, then):
        def again(held):
            return mean(then(face, held) for face in range(1, sides + 1))

        def seen(face):
            if face < always_again_below:
                return again(held)
            return max(then(face, True), again(False)) if held else then(face, False)

        return mean(map(seen, range(1, sides + 1)))

    @cache
    def rest(place, left, lost, held):
        if left is None and place < len(profiles):
            return mean(rest(place, n, lost, held) for n in profiles[place]["counts"])
        if place == len(profiles) or lost == wounds * models:
            return lost == wounds * models, lost
        if not left:
            return rest(place + 1, None, lost, held)
        w = profiles[place]

        def done(damage, held):
            return rest(place, left - 1, lost + min(damage, wounds - lost % wounds), held)

        @cache
        def damaged(face, held):
            rolls = itertools.product(range(1, 7), repeat=face)
            return mean(done(sum(x < feel_no_pain for x in dice), held) for dice in rolls)

        @cache
        def wounded(held):
            hurt = die(w["sides"], w["again_below"], held, damaged)
            return mean(hurt if face < save else done(0, held) for face in range(1, 7))

        def hit(face, held):
            if face == 6 and w["lethal"]:
                return wounded(held)
            if face < 3:
                return done(0, held)
            return die(6, 0, held, lambda x, held: wounded(held) if x >= 4 else done(0, held))

        return die(6, w["hits_again_below"], held, hit)

    return rest(0, None, 0, True)


@pytest.mark.parametrize("models", [1, 2, 9])
def test_a_command_reroll_is_spent_as_well_as_it_can_be(models):
    unit = {"save": 5, "wounds": 3, "models": models, "feel_no_pain": 6}
    first = {"counts": [1, 2], "sides": 3, "again_below": 2, "lethal": True, "hits_again_below": 0}
    second = {"counts": [2], "sides": 2, "again_below": 0, "lethal": False, "hits_again_below": 2}
    game = games.warhammer(
        **unit,
        attacks="d2",
        damage="d3",
        reroll_damage_below=2,
        lethal_hits=True,
        then="attacks=2 damage=1d2 reroll_hits=ones",
        all="skill=3 wound_on=4",
        command_reroll=True,
    )
    assert (game.wiped.chance(), game.damage.mean()) == best_command_reroll([first, second], **unit)
    assert list(game.outputs) == ["damage", "slain", "wiped"]


def test_the_working_says_when_to_spend_a_command_reroll():
    game = game_of("warhammer skill=4 wound_on=3 models=1 command_reroll")
    assert (
        "With 1 attack left: re-roll a hit roll of 1 to 3; a wound roll of 1 or 2."
        in game.explain()[1]
    )


def test_a_command_reroll_helps_beside_mortal_wounds():
    game = game_of(
        "warhammer mortal_wounds=d2 wounds=2 models=1 command_reroll then='torrent wound_on=4'"
    )
    assert game.wiped.chance() == Fraction(1, 2) + Fraction(1, 2) * Fraction(3, 4)


def test_the_best_order_is_the_best_of_them_all():
    weapons = [
        RIFLE | {"name": "Rifle"},
        RIFLE | {"name": "Cannon", "damage": 3, "devastating_wounds": True},
        RIFLE | {"name": "Plasma", "damage": 2},
    ]

    def fired(first, *then, **more):
        return games.warhammer(**first, **TARGET, then=then, **more)

    def worth(order):
        return fired(*order).slain.mean(), fired(*order).damage.mean()

    best, game = max(itertools.permutations(weapons), key=worth), fired(*weapons, order="best")
    assert game.damage.odds() == fired(*best).damage.odds()
    names = [weapon["name"] for weapon in best]
    assert any(f"is {names[0]}, {names[1]} then {names[2]}." in note for note in game.notes)


def test_the_breakdown_is_what_each_weapon_adds():
    params = RIFLE | TARGET | {"name": "Rifle", "points": 50, "then": [RIFLE | {"damage": 2}]}
    answer = ask(game="warhammer", params=params)
    alone, both = (float(games.warhammer(**x).damage.mean()) for x in (RIFLE | TARGET, params))
    [found] = json.loads(answer.to_json())["breakdown"]
    assert [each["name"] for each in found["weapons"]] == ["Rifle", "Attack 2"]
    assert [each["damage"] for each in found["weapons"]] == pytest.approx([alone, both - alone])
    assert found["damage_per_100_points"] == pytest.approx(2 * both)
    assert "per 100 points" in answer.summary


@pytest.mark.parametrize(
    "printed, plain",
    [
        (
            {"keywords": "[LETHAL HITS], sustained hits D3"},
            {"lethal_hits": 1, "sustained_hits": "d3"},
        ),
        ({"keywords": "Melta 2", "melta": 1}, {"melta": 1}),
        ({"keywords": "Rapid Fire 1", "all": "rapid_fire=2"}, {"rapid_fire": 1}),
        ({"all": {"keywords": "Melta 2", "melta": 1}}, {"melta": 1}),
        ({"keywords": "Anti-Epic Hero 2+", "target_keywords": "epic hero"}, {"anti": 2}),
        (
            {"keywords": "Anti-Fly 3", "all": "keywords='Anti-Fly 2'", "target_keywords": "FLY"},
            {"anti": 2},
        ),
        ({"keywords": "Heavy", "all": "keywords=Heavy hit_mod=-1", "stationary": True}, {}),
        ({"keywords": "Indirect Fire, Lance, Precision, Pistol, Melta, Conversion"}, {}),
        ({"twin_linked": False, "all": "twin-linked"}, {}),
    ],
)
def test_keywords_stand_for_parameters(printed, plain):
    first, second = (games.warhammer(**RIFLE, **TARGET, **x) for x in (printed, plain))
    assert first.damage.odds() == second.damage.odds()


def test_a_second_amount_of_a_keyword_is_named():
    buff = {"keywords": "Sustained Hits 2"}
    game = games.warhammer(**RIFLE, **TARGET, keywords="Sustained Hits 1", all=buff)
    assert "Sustained Hits 2 is ignored: the weapon already has that keyword." in game.notes


def test_a_keyword_that_does_nothing_is_named():
    keywords = "Heavy, Hazardous, Conversion, Anti-Fly 2+, Pistol"
    assert games.warhammer(**RIFLE, **TARGET, keywords=keywords).notes == [
        "The keyword 'Conversion' is not modelled, so it is ignored.",
        "Heavy has no effect without stationary.",
        "Hazardous: its bearer's losses are not modelled.",
        "Anti-Fly 2+ has no effect: target_keywords does not have it.",
    ]
    assert "Close-Quarters" in read_keywords("close quarters")
