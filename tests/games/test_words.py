"""What a calculator says: its summary, its warnings and its working."""

import re

import pytest

from tests.games.situations import SITUATIONS, game_of

FIGURE = r"\d[\d,]*(?:\.\d+)?%?"
LAST_FIGURE_IS_OF = {
    "binomial": ["at_least"],
    "proc": ["proc"],
    "prd": ["long_run"],
    "pity": ["success", "tries_needed"],
    "versus": ["lose"],
    "dnd5e": ["kill", "damage", "hit"],
    "dnd5e-save": ["damage"],
    "fight": ["a_wins"],
    "warhammer": ["wiped", "slain"],
    "pool": ["success", "result"],
}
EDGES = [
    "binomial tries=0 chance=1/2",
    "binomial tries=40 chance=1 need=0",
    "binomial tries=200 chance=0.3 need=50",
    "proc chance=0.6 scale=3 dice=0",
    "prd chance=15%",
    "pity chance=1 copies=2",
    "dnd5e ac=30 crit_range=18 disadvantage",
    "dnd5e ac=1 bonus=-1 no-natural_rules advantage elven_accuracy",
    "dnd5e ac=40 no-natural_rules damage=1d6",
    "versus a=3 b=d6",
    "versus a=d6! b=5d6 ties=a",
    "warhammer attacks=0 skill=3 wound_on=3 models=1",
    "pool size=0 sides=6 target=4 need=0",
    "pool size=3 sides=6 target=4 limit=0",
]


@pytest.mark.parametrize("text", SITUATIONS + EDGES)
def test_the_working_ends_on_the_answer(text):
    game = game_of(text)
    label = next(name for name in LAST_FIGURE_IS_OF[text.split()[0]] if name in game.outputs)
    die = game.outputs[label]
    if label == "result":
        die = die == (0 if "size=0" in text else 3)
    last = re.findall(FIGURE, game.explain()[-1])[-1].replace(",", "")
    answer = die.mean() * (100 if last.endswith("%") else 1)
    assert float(last.rstrip("%")) == pytest.approx(float(answer), abs=0.00501)
    assert "".join(game.explain()).isascii()
    assert re.fullmatch(r"[A-Z](?:(?!\. ).)*\.", game.summary)


WORKINGS = {
    "proc chance=0.1 dice=5": """
One die fails with chance 1 - 0.1 = 0.9.
All 5 fail with chance 0.9 x 0.9 x 0.9 x 0.9 x 0.9 = 0.59049.
Anything else is a proc: 1 - 0.59049 = 0.40951, or 40.95%.""",
    "dnd5e ac=14 bonus=5 advantage": """
You need 14 - 5 = 9 or more on the die. A natural 1 or 20 changes nothing here.
12 of the 20 faces hit and 8 miss.
With advantage you miss only if both dice miss: 8/20 x 8/20 = 64/400.
So you hit 336/400 of the time: 84%.""",
    "warhammer attackers=10 skill=3 wound_on=3 feel_no_pain=5 models=3": """
One shot must hit (4/6), wound (4/6) and get past Feel No Pain (4/6): 64/216 = 8/27, or 29.63%.
You need 3 kills from 10 shots. It is quicker to add up the ways to fall short:
  0 kills:  1 way  x (19/27)^10           =  2.98%
  1 kill:  10 ways x 8/27 x (19/27)^9     = 12.54%
  2 kills: 45 ways x (8/27)^2 x (19/27)^8 = 23.76%
These come to 39.27% before rounding, so the unit is wiped out 60.73% of the time.""",
    "versus a=d6 b=d12": """
There are 6 x 12 = 72 equally likely pairs.
A 1 on the d6 beats no face of the d12, a 2 beats one, and so on: 0 + 1 + 2 + 3 + 4 + 5 = 15.
The d6 wins 15/72 (20.83%), ties 6/72 (8.33%) and loses 51/72 (70.83%).""",
    "pool preset=nwod size=7": """
A die succeeds on 8, 9 or 10: 3/10 of a success on average.
One time in 10 it adds a die just like itself, so: average = 3/10 + average/10.
That makes the average 1/3 for one die, and 7/3 = 2.33 for seven.
You fail only if all seven dice miss, 0.7^7 = 8.24%, so you succeed 91.76% of the time.""",
}


@pytest.mark.parametrize("text", WORKINGS)
def test_the_working_reads_as_on_paper(text):
    assert "\n".join(game_of(text).explain()) == WORKINGS[text].strip()


@pytest.mark.parametrize(
    "text, idle",
    [
        ("proc chance=60% scale=2", "luck=2"),
        ("pity chance=1/2 hard_pity=4", "no-guarantee"),
        ("pity chance=1/2", "start_pity=3"),
        ("versus a=2*d6 b=7", "ties=a"),
        ("dnd5e ac=12", "elven_accuracy"),
        ("dnd5e ac=12", "rider=2d6"),
        ("dnd5e ac=12 damage=4", "great_weapon=floor"),
        ("dnd5e ac=12 no-natural_rules", "crit_range=19"),
        ("dnd5e-save dc=12 damage=d6 on_save=none", "evasion"),
        ("warhammer torrent wound_on=3", "lethal_hits"),
        ("warhammer skill=2 wound_on=3", "hit_mod=1"),
        ("warhammer skill=3 wound_on=3", "anti=4"),
        ("warhammer skill=3 wound_on=3 save=3", "cover"),
        ("warhammer skill=3 wound_on=3 save=3", "invulnerable=4"),
        ("warhammer skill=3 wound_on=3 save=4 invulnerable=4", "ap=2"),
        ("warhammer skill=3 wound_on=3 models=4", "blast"),
        ("warhammer skill=3 wound_on=3", "damage_reduction=1"),
        ("warhammer skill=3 wound_on=3 no-half_range", "melta=2"),
        ("pool preset=shadowrun size=2 edge=1", "limit=1"),
        ("pool preset=nwod size=0", "again=8"),
        ("pool size=3 sides=6 target=5", "ignore_ones=1"),
    ],
)
def test_a_setting_that_changes_nothing_is_named(text, idle):
    without, with_it = game_of(text), game_of(f"{text} {idle}")
    name = idle.partition("=")[0].removeprefix("no-")
    assert any(note.startswith(f"{name} has no effect: ") for note in with_it.notes)
    for label, die in without.outputs.items():
        assert with_it.outputs[label].odds() == die.odds()


def test_a_warning_names_its_profile():
    game = game_of("warhammer skill=3 wound_on=3 then='torrent skill=2 wound_on=4 wound_mod=-2'")
    assert game.notes == [
        "skill in then 1 has no effect: torrent always hits.",
        "wound_mod in then 1 counts as -1, the limit.",
    ]
