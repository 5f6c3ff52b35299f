"""Best play is the best of all strategies, and rolls and samples follow it."""

import json
import random
from fractions import Fraction
from functools import cache
from itertools import combinations, product

import pytest

from boxcars import DiceError, ask, best, d, parse, rule

PIG = """turn(t) = if t >= 100 then t else best(t, (x = d6; if x == 1 then 0 else turn(t + x)))
turn(0)"""
YAHTZEE = "five(p) = largest_set(p) == 5; best_rerolls(5d6, five, 2)"


@pytest.mark.parametrize("seed", range(12))
def test_a_random_game_is_worth_the_best_of_all_its_strategies(seed):
    rng = random.Random(seed)
    a, b, c, sides = (rng.randint(2, 4) for _ in range(4))
    moves = [lambda t, x: (t + a * x) % 3, lambda t, x: (t * x + b) % 3]
    prizes = [rng.randint(0, 9) for _ in range(3)]
    text = f"""
    prize(t) = if t == 0 then {prizes[0]} else if t == 1 then {prizes[1]} else {prizes[2]}
    play(n, t) = if n == 0 then prize(t)
      else best(play(n - 1, (t + {a} * d{sides}) % 3),
        play(n - 1, (t * d{sides} + {b}) % 3) - {c % 2})
    play(3, 1)"""

    def worth(strategy, n, t):
        if not n:
            return prizes[t]
        move = strategy[3 * (n - 1) + t]
        after = (worth(strategy, n - 1, moves[move](t, x)) for x in range(1, sides + 1))
        return Fraction(sum(after), sides) - move * (c % 2)

    assert parse(text).mean() == max(worth(each, 3, 1) for each in product((0, 1), repeat=9))
    [sample] = ask(program=text, mode="simulate", times=2000, seed=seed, check=True).outputs
    assert sample.check.p_value > 1e-4


@pytest.mark.parametrize("seed", range(8))
def test_random_rerolls_agree_with_trying_every_pick(seed):
    rng = random.Random(seed)
    faces, times, most = [1, 2, 2, 3], rng.randint(1, 3), rng.randint(1, 3)
    scores = {tuple(sorted(roll)): rng.randint(0, 9) for roll in product(faces, repeat=3)}

    @cache
    def thrown(kept, left):
        rolls = [tuple(sorted(kept + more)) for more in product(faces, repeat=3 - len(kept))]
        return Fraction(sum(worth(roll, left) for roll in rolls), len(rolls))

    def worth(roll, left):
        keeps = (kept for size in range(3 - most, 3) for kept in combinations(roll, size) if left)
        return max([scores[roll], *(thrown(kept, left - 1) for kept in keeps)])

    game = parse("d{1, 2, 2, 3}").pool(3).best_rerolls(scores.__getitem__, times, most)
    assert game.mean() == thrown((), times)
    assert game.advice([3, 1, 2], times)[0].worth == worth((1, 2, 3), times)
    assert game.simulate(1500, seed=seed).mean() == pytest.approx(game.mean(), abs=0.35)


def test_published_figures():
    assert parse(YAHTZEE).chance() == Fraction(2783176, 6**10)
    assert round(float(parse(PIG).mean()), 2) == 8.14


def test_python_plays_through_rules():
    @rule
    def turn(total):
        return total if total >= 30 else best(total, step(total, d(6)))

    @rule
    def step(total, x):
        return 0 if x == 1 else turn(total + x)

    assert turn(0).mean() == parse(PIG).mean()


def test_the_strategy_is_told_tabled_and_drawn():
    program = "play(n) = (x = d6; if n == 1 then x else best(x, play(n - 1))); play(3)"
    answer = ask(program=program, explain=True)
    assert answer.working == [
        "With n of 2, take x if x is 4 or more, and otherwise play(n - 1).",
        "With n of 3, take x if x is 5 or more, and otherwise play(n - 1).",
        "Always taking the first option gives 3.5, so good play gains 1.17.",
        "So the average is 14/3, or 4.67.",
    ]
    [policy] = json.loads(answer.to_json())["strategy"]
    assert {"sees": [3, 4], "take": "play(n - 1)", "worth": 4.25} in policy["positions"]
    assert ",3,4,play(n - 1),4.25\n" in answer.to_csv()
    assert len(answer.plot().spec["datasets"]["points2"]) == 12


def test_a_roll_shows_each_choice():
    details = {parse("x = d2; best(x, 3/2)").roll(seed=seed).detail for seed in range(9)}
    assert details == {"x = [1]; best(x, 3/2) [chose 3/2]", "x = [2]; best(x, 3/2) [chose x]"}


def test_advice_for_a_position():
    answer = ask(program=YAHTZEE, showing="6,2,2,2,2", rerolls_left=1)
    assert answer.summary.startswith("With 1 reroll left, throw 6 again and keep 2, 2, 2, 2.")
    assert json.loads(answer.to_json())["advice"][0]["picks"][0]["worth"] == 1 / 6
    with pytest.raises(DiceError, match="5 dice, each showing 1, 2, 3, 4, 5 or 6"):
        ask(program=YAHTZEE, showing="1,2,7")


def test_a_long_game_needs_no_deep_stack():
    program = "play(n) = if n == 0 then 0 else best(n % 7, play(n - 1)); play(20000)"
    assert parse(program).mean() == 6


@pytest.mark.parametrize(
    "program, says",
    [
        ("turn(t) = best(t, turn(t + d2)); turn(0)", "may never end.*cap it"),
        ("pig(t) = best(t, (x = d6; if x == 1 then 0 else pig(t + x))); pig(0)", "may never end"),
        (
            "f(n, s) = if n == 0 then s else best(s, f(n - 1, 20 * s + d20)); f(40, 0)",
            "states or more",
        ),
        ("s(p) = p; best_rerolls(30d20, s, 2)", "rolls, and more picks than"),
    ],
)
def test_a_game_that_is_endless_or_too_large_is_refused_early(program, says):
    with pytest.raises(DiceError, match=says):
        ask(program=program, time_limit=20)
