import inspect
import json
import pydoc
from fractions import Fraction

import pytest

from boxcars import DiceError, d, games
from boxcars.core.budget import Budget
from boxcars.games.catalogue import NAMES, calculator
from tests.games.situations import SITUATIONS, game_of, situation


@pytest.mark.parametrize(
    "given", [0.29, "0.29", "29%", "29\xa0%", "0,29", "29/100", "58% × 1/2", Fraction(29, 100)]
)
def test_a_chance_is_read_as_written(given):
    assert games.proc(chance=given).proc.chance() == Fraction(29, 100)


def test_other_values_are_read_as_players_write_them():
    typed = games.warhammer(
        skill="3+", wound_on=4.0, ap="−1", save="4", damage=" D3 + 1", reroll_hits="Non_Critical"
    )
    plain = games.warhammer(
        skill=3, wound_on=4, ap=1, save=4, damage=d(3) + 1, reroll_hits="non-critical", cover=None
    )
    assert typed.raw_damage.odds() == plain.raw_damage.odds()
    assert games.dnd5e(ac=1, natural_rules="off", damage="2D6 – 1 + d4").damage.mean() == 8.5


def test_a_profile_is_text_or_a_mapping_and_inherits_nothing():
    first = {"attacks": 3, "skill": 2, "lethal_hits": True, "strength": 8, "toughness": 4}
    text = games.warhammer(**first, then="skill=3 strength=4 --no-half-range")
    mapping = games.warhammer(**first, then=[{"skill": 3, "strength": 4, "half_range": False}])
    assert text.settings == mapping.settings
    assert text.attacks.mean() == 4
    assert not text.settings["then"][0]["lethal_hits"]


@pytest.mark.parametrize("text", SITUATIONS)
def test_the_settings_ask_the_same_question_again(text):
    settings = game_of(text).settings
    again = calculator(situation(text)[0]).build(json.loads(json.dumps(settings)))
    assert again.settings == settings


@pytest.mark.parametrize(
    "text, words",
    [
        ("binomial tries=10 chance=29", "chance: .*did you mean 29%"),
        ("binomial tries=10 chance=120%", "from 0 to 1"),
        ("binomial chance=0.5", "tries is required"),
        ("binomial tries=2.5 chance=0.5", "tries: expected a whole number"),
        ("binomial tries=1,000 chance=0.5", "tries: the comma"),
        ("binomial tries chance=0.5", "tries: expected a number"),
        ("binomial tries=1e200 chance=0.5", "tries: .* limit"),
        ("proc chance=0.2 dice=2 luck=1", "dice cannot be given together with luck"),
        ("prd tries=3", "chance is required unless constant"),
        ("prd constant=0", "constant: .* above 0"),
        ("pity chance=0", "nothing ever drops"),
        ("pity chance=1% soft_pity=5", "soft_step is required"),
        ("pity preset=genshin hard_pity=50", "soft_pity: .* 50 or less"),
        ("pity preset=genshin start_pity=90", "start_pity: .* 89 or less"),
        ("pity preset=genshn", "preset: .*did you mean 'genshin'"),
        ("dnd5e ac=12 hp=5", "damage is required with hp"),
        ("dnd5e ac=12 damage=2d8kh1", "damage: expected a sum"),
        ("dnd5e ac=12 damage=1d0", "damage: .* one side"),
        ("dnd5e ac=12 advantage=maybe", "advantage: expected true or false"),
        ("dnd5e ac=12 then='rider=1d6'", "then 1: rider is shared"),
        ("dnd5e ac=12 then='damage=1d6 + 2'", "no spaces inside"),
        ("warhammer skill=3 wound_on=3 leathal_hits", "did you mean 'lethal_hits'"),
        ("warhammer skill=7 wound_on=3", "skill: expected from 2 to 6"),
        ("warhammer wound_on=3", "skill is required"),
        ("warhammer skill=3 wound_on=3 then='skill=3 strength=4'", "toughness is required"),
        ("warhammer skill=3 wound_on=3 then='skill=3 wound_on=3 blast'", "models is required"),
        ("warhammer skill=3 wound_on=3 damage=d3-1", "damage: .* can give 0"),
        ("warhammer skill=3 wound_on=3 attacks=2d", "attacks: "),
        ("pool size=3 sides=6 target=7", "target: "),
        ("pool size=3 sides=6 target=5 again=4", "again: .* from 5 to 6"),
        ("pool size=-1 sides=6 target=5", "size: .* nwod"),
        ("pool preset=nwod size=3 edge=1", "edge needs the preset shadowrun"),
        ("pool preset=blades size=3 need=1", "need does not go with the preset blades"),
        ("versus a=d6/4 b=1", "a: .* whole number"),
        ("versus a=d1+2 b=3 ties=reroll", "ties: .* never ends"),
    ],
)
def test_a_refusal_names_the_parameter_and_the_fix(text, words):
    with pytest.raises(DiceError, match=words):
        game_of(text)


@pytest.mark.parametrize("name", NAMES)
def test_any_value_gives_an_answer_or_a_refusal(name):
    game = calculator(name)
    for parameter in game.parameters:
        for value in [], {"a": 1}, "", "\0", float("nan"), b"1", -(10**5000), 10**60, "1e-60":
            try:
                built = game.build({**game.example, parameter.name: value}, Budget(5))
                json.dumps([built.settings, built.notes])
            except DiceError as error:
                assert error.kind == "limit" or parameter.name in error.message


@pytest.mark.parametrize(
    "text",
    [
        "binomial tries=1e10 chance=1/3",
        "proc chance=0.3 dice=1e12",
        "proc chance=1e-40 dice=1.5",
        "prd chance=1e-30",
        "prd constant=1e-9",
        "pity preset=genshin copies=1e12",
        "pity chance=1% hard_pity=1e12",
        "pity chance=1e-9 featured=1/2",
        "dnd5e ac=10 attacks=1e12 damage=1d6 rider=1d6",
        "dnd5e-save dc=10 damage=d6 targets=1e12",
        "warhammer attackers=1e12 skill=3 wound_on=3 wounds=2",
        "pool preset=nwod size=1e12",
        "pool preset=blades size=1e12",
        "versus a=1000000d1000000 b=1",
    ],
)
def test_an_absurd_size_is_refused_before_it_is_tried(text):
    name, params = situation(text)
    with pytest.raises(DiceError, match=r"too large|limit of [\d,]+ (bits|values)|must be above"):
        str(calculator(name).build(params, Budget(10)))


@pytest.mark.parametrize("name", NAMES)
def test_one_definition_gives_the_signature_the_help_and_the_form(name):
    function, described = getattr(games, name.replace("-", "_")), calculator(name).describe()
    names = [parameter["name"] for parameter in json.loads(json.dumps(described))["parameters"]]
    assert list(inspect.signature(function).parameters) == names
    assert all(each in pydoc.render_doc(function) for each in names)
    assert function(**described["example"]).notes == []


def test_a_missing_output_says_what_it_needs():
    with pytest.raises(AttributeError, match="models was not given"):
        _ = games.warhammer(skill=3, wound_on=3).wiped
    with pytest.raises(AttributeError, match="try proc, first_proc"):
        _ = games.proc(chance=0.5).prc
