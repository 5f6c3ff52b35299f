"""Small chances and long waits, against plain formulas in floats."""

import json
import math
from collections import Counter
from fractions import Fraction

import pytest

from boxcars import DiceError, ask, games


def close(value):
    return pytest.approx(value, rel=1e-9, abs=1e-12)


def try_by_try(tries, rate, featured, guarantee, is_guaranteed=False):
    """The chances of each number of copies, after 1, 2, 3... tries."""
    states = {(0, is_guaranteed, 0): 1.0}
    for _ in range(tries):
        before, states = states, Counter()
        for (failed, is_sure, won), chance in before.items():
            drops, wanted = rate(failed + 1), 1 if is_sure else featured
            states[failed + 1, is_sure, won] += chance * (1 - drops)
            states[0, False, won + 1] += chance * drops * wanted
            states[0, guarantee, won] += chance * drops * (1 - wanted)
        states = {state: chance for state, chance in states.items() if chance > 1e-18}
        copies = Counter()
        for (_, _, won), chance in states.items():
            copies[won] += chance
        yield copies


def test_a_rare_drop_has_rounded_chances_and_an_exact_mean():
    wait = games.proc(chance="0.05%").first_proc.odds()
    assert (wait.accuracy, wait.mean()) == ("approximate", 2000)
    assert wait.left_out < 1e-12
    for n in 1, 2000, 50_000:
        assert float(wait[n]) == pytest.approx(0.0005 * 0.9995 ** (n - 1), rel=1e-9)


def test_a_wait_too_long_to_list_leaves_the_other_outputs():
    assert games.proc(chance="1/1000000").first_proc.mean() == 10**6
    answer = ask(game="proc", params={"chance": "1/1000000"})
    assert [each.label for each in answer.outputs] == ["proc", "procs"]
    assert answer.notes == [
        "first_proc is left out: it averages 1,000,000, and is too long to list."
    ]


def test_a_chance_beyond_the_cut_is_not_called_0():
    assert "at most 5e-13% of the time" in games.pool(preset="nwod", size=5, need=10**6).summary


def test_many_tries_at_a_small_chance():
    successes = games.binomial(tries=20_000, chance="1/5000").successes.odds()
    assert (successes.accuracy, successes.mean()) == ("approximate", 4)
    for n in 0, 4, 30:
        truth = math.comb(20_000, n) * 0.0002**n * 0.9998 ** (20_000 - n)
        assert float(successes[n]) == pytest.approx(truth, rel=1e-9)


def test_a_rare_hit_takes_long_to_kill():
    turn = games.dnd5e(ac=30, disadvantage=True, damage=2, hp=5)
    wait = turn.rounds_to_kill.odds()
    assert (wait.accuracy, wait.mean()) == ("approximate", 3 * 400)
    for n in 3, 1000, 9000:
        assert float(wait[n]) == close(math.comb(n - 1, 2) * 0.0025**3 * 0.9975 ** (n - 3))


@pytest.mark.parametrize(
    "hard_pity, guarantee, is_guaranteed",
    [(None, True, False), (None, True, True), (None, False, True), (None, False, False),
     (60, False, False), (60, False, True), (60, True, False)],
)  # fmt: skip
def test_a_long_banner_agrees_with_following_each_try(hard_pity, guarantee, is_guaranteed):
    banner = games.pity(
        chance="1.3%", hard_pity=hard_pity, featured="1/4", copies=2, tries=150,
        guarantee=guarantee, start_guaranteed=is_guaranteed,
    )  # fmt: skip
    truth = [
        *try_by_try(150, lambda n: 1 if n == hard_pity else 0.013, 0.25, guarantee, is_guaranteed)
    ]
    needed, won = banner.tries_needed.odds(), banner.copies_won.odds()
    for tries in 2, 61, 150:
        assert float(needed.at_most(tries)) == close(1 - truth[tries - 1][0] - truth[tries - 1][1])
    assert float(banner.success.chance()) == close(float(needed.at_most(150)))
    assert [float(won.get(n, 0)) for n in range(9)] == close([truth[-1][n] for n in range(9)])

    per_drop = (1 - (Fraction(987, 1000) ** hard_pity if hard_pity else 0)) / Fraction(13, 1000)
    per_copy = Fraction(7, 4) if guarantee else 4
    assert needed.mean() == per_drop * (per_copy + (1 if is_guaranteed else per_copy))


def test_the_points_of_a_sweep_share_only_what_they_have_in_common():
    banner = {"chance": "10%", "hard_pity": 5, "featured": "1/2"}
    sweep = {"tries": [3, 7, 12], "copies": [1, 2]}
    [series] = json.loads(ask(game="pity", params=banner, sweep=sweep).to_json())["sweep"]["series"]
    truth = [*try_by_try(12, lambda n: 1 if n == 5 else 0.1, 0.5, True)]
    assert series["values"] == close(
        [1 - sum(truth[n - 1][k] for k in range(copies)) for n in (3, 7, 12) for copies in (1, 2)]
    )


def test_a_small_advertised_rate_has_the_right_mean_wait():
    assert float(games.prd(chance="1%").first_proc.mean()) == close(100)


def test_a_fight_of_two_who_regenerate_is_followed_or_refused_early():
    side = "hp=6 ac=11 damage=1d4+1 regeneration=4"
    even = ask(game="fight", params={"a": side, "b": side}, outputs=["a_wins"]).outputs[0].odds
    assert abs(even[1] - Fraction(1, 2)) <= even.left_out <= 1e-12
    side = "hp=40 ac=15 bonus=5 damage=1d8+3 regeneration=10"
    with pytest.raises(DiceError, match="more rounds to follow"):
        ask(game="fight", params={"a": side, "b": side}, time_limit=60)
