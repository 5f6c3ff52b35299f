"""Figures that are known from outside: published tables, and sums done on paper."""

import random
from fractions import Fraction

import pytest

import boxcars
from boxcars import DiceError, games
from tests.games.situations import game_of


@pytest.mark.parametrize(
    "chance, constant", [("5%", 0.003801658304), ("25%", 0.084744091852), ("70%", 4 / 7), (1, 1)]
)
def test_prd_finds_the_constants_of_dota(chance, constant):
    game = games.prd(chance=chance)
    assert float(game.first_try.chance()) == pytest.approx(constant, abs=1e-12)
    assert float(game.first_proc.mean() * game.long_run.chance()) == pytest.approx(1, abs=1e-12)
    assert game.first_try.odds().accuracy == "approximate"


def test_the_long_run_is_one_over_the_mean_wait():
    assert games.prd(constant="1/2").long_run.chance() == Fraction(2, 3)


def test_part_of_a_die_is_approximate_only_where_it_is_irrational():
    game = games.proc(chance=0.5, dice=1.5, tries=3)
    assert float(game.proc.chance()) == pytest.approx(1 - 0.5**1.5, abs=1e-15)
    assert {die.odds().accuracy for die in game.outputs.values()} == {"approximate"}
    assert games.proc(chance=0.75, dice=1.5).proc.chance() == Fraction(7, 8)


@pytest.mark.parametrize(
    "text, label, mean",
    [
        ("proc chance=0.1 dice=2", "first_proc", Fraction(100, 19)),
        ("pity chance=1/10 featured=1/2 copies=3", "tries_needed", 45),
        ("pity chance=1/2 hard_pity=2 featured=1/4 no-guarantee", "tries_needed", 6),
        ("pool preset=nwod size=7", "successes", Fraction(7, 3)),
        ("pool preset=nwod size=2 limit=1", "successes", Fraction(51, 100)),
        ("pool preset=nwod size=1", "exceptional", Fraction(3, 10**5)),
        ("pool preset=owod size=1 again=10 limit=2", "successes", Fraction(11, 20)),
        ("dnd5e ac=11 damage=5 hp=15", "rounds_to_kill", 6),
        ("versus a=d6! b=8 ties=a", "win", Fraction(5, 36)),
        ("versus a=8 b=d6!", "lose", Fraction(4, 36)),
    ],
)
def test_a_mean_stays_exact_where_a_roll_has_no_end(text, label, mean):
    assert game_of(text).outputs[label].mean() == mean


def test_pity_counts_copies_exactly_over_a_long_budget():
    game = games.pity(preset="genshin", copies=3, tries=250)
    won = game.copies_won.odds()
    assert won.accuracy == "exact"
    assert won.at_least(3) == game.success.chance()


def test_a_wait_that_never_ends_is_left_out():
    for game in games.proc(chance=1, dice=-1), games.dnd5e(ac=5, damage="1", resistance=True, hp=3):
        assert not {"first_proc", "rounds_to_kill"} & set(game.outputs)
        assert "never" in game.notes[-1]
    assert "negative luck" in games.proc(chance=1, dice=-1).notes[0]


def test_a_game_loop_repeats_from_a_seed():
    crit = games.proc(chance="20%", dice=1.5)
    runs = [[bool(crit.roll(rng=rng)) for _ in range(2000)] for rng in map(random.Random, (1, 1))]
    assert runs[0] == runs[1]
    assert sum(runs[0]) / 2000 == pytest.approx(1 - 0.8**1.5, abs=0.04)
    assert crit.roll(seed=5).value == crit.proc.roll(seed=5).value


def test_an_output_is_computed_only_when_it_is_read():
    game = games.dnd5e(ac=11, attacks=10**12, damage="1d8", rider="1d6", hp=10)
    assert game.hit.chance() == Fraction(1, 2)


def rounded(values, places=2):
    return [round(float(value), places) for value in values]


def test_the_sweep_of_bless_and_advantage():
    builds = {"plain": {}, "bless": {"bonus_dice": "1d4"}, "advantage": {"advantage": True}}
    answer = boxcars.ask(
        game="dnd5e",
        params={"bonus": 5},
        builds={name: {"params": params} for name, params in builds.items()},
        sweep={"ac": "12..20:2"},
        measure="hit",
    )
    assert [rounded(series.values, 3) for series in answer.sweep.series] == [
        [0.7, 0.6, 0.5, 0.4, 0.3],
        [0.825, 0.725, 0.625, 0.525, 0.425],
        [0.91, 0.84, 0.75, 0.64, 0.51],
    ]


@pytest.mark.parametrize(
    "game, params, sweep, at, reached, short",
    [
        (
            "warhammer",
            {"skill": 3, "wound_on": 3, "feel_no_pain": 5, "models": 3},
            {"attackers": "1..30"},
            17,
            0.9179,
            0.8951,
        ),
        ("pity", {"preset": "genshin"}, {"tries": "150..180"}, 155, 0.9023, 0.8774),
    ],
)
def test_solving_for_nine_in_ten(game, params, sweep, at, reached, short):
    [solution] = boxcars.ask(game=game, params=params, sweep=sweep, solve="90%").solutions
    assert solution.at == at
    assert rounded([solution.value, solution.before.value], 4) == [reached, short]


def test_glitches_do_not_fall_steadily():
    glitches = (games.pool(preset="shadowrun4", size=n).glitch.chance() for n in range(1, 5))
    assert rounded(glitches, 3) == [0.167, 0.306, 0.074, 0.132]


def test_power_attack_against_a_plain_greatsword():
    def builds(ac):
        attacks = [{"bonus": 7, "damage": "2d6+4"}, {"bonus": 2, "damage": "2d6+14"}]
        return [games.dnd5e(ac=ac, attacks=2, hp=30, **attack) for attack in attacks]

    def row(game):
        none, kill = game.damage.odds()[0], game.kill.chance()
        return rounded([game.damage.mean(), 100 * none, 100 * kill, game.rounds_to_kill.mean()])

    assert list(map(row, builds(16))) == [[13.9, 16, 3.07, 2.82], [15.4, 42.25, 14.43, 3.03]]
    rows = {ac: list(map(row, builds(ac))) for ac in range(12, 20)}
    assert max(ac for ac, (plain, power) in rows.items() if power[0] > plain[0]) == 17
    assert max(ac for ac, (plain, power) in rows.items() if power[3] < plain[3]) == 14


def test_a_game_is_not_mistaken_for_its_roll():
    with pytest.raises(DiceError, match=r"game\.roll\(\)"):
        bool(games.proc(chance=0))
