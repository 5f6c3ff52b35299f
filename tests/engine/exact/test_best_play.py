"""Best play is the best of all strategies, and rolls and samples follow it."""

import json
import random
import re
from fractions import Fraction
from functools import cache
from itertools import combinations, product, zip_longest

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


def test_the_policies_of_builds_are_one_table():
    builds = {"small": {"params": {"N": 4}}, "large": {"params": {"N": 8}}}
    answer = ask(program='x = d3; "Swap": best(x, dN)', builds=builds, explain=True)
    header, *rows = answer.to_csv().splitlines()
    assert header == "build,output,choice,x,take,worth"
    assert [row.split(",")[:2] for row in rows] == [[x, "Swap"] for x in builds for _ in range(3)]


def test_a_roll_shows_each_choice():
    details = {parse("x = d2; best(x, 3/2)").roll(seed=seed).detail for seed in range(9)}
    assert details == {"x = [1]; best(x, 3/2) [chose 3/2]", "x = [2]; best(x, 3/2) [chose x]"}


def test_python_tells_a_strategy_by_means_as_its_positions_have_no_names():
    @rule
    def play(n):
        return d(6) if n == 1 else d(6).map(lambda x: best(x, play(n - 1)))

    rest = "take option 1 if option 1's mean is {} or more, and otherwise option 2."
    assert play(3).explain()[:2] == [
        f"With option 2's mean of 7/2, {rest.format(4)}",
        f"With option 2's mean of 17/4, {rest.format(5)}",
    ]


def test_rerolls_that_turn_on_a_named_roll_say_which_case_is_told():
    steps = parse("t = d2; s(p) = count(p == t); best_rerolls(2d2, s, 1)").explain()
    t = int(re.fullmatch(r"One of the 2 cases of rerolls, with t of (.), .*", steps[0])[1])
    assert steps[1] == f"With 1 reroll left, throw again each die that shows {3 - t}."


@pytest.mark.parametrize("seed", range(8))
def test_a_roll_shows_each_throw_and_what_was_kept_of_it(seed):
    roll = parse("total(p) = p; best_rerolls(3d6, total, 2)").roll(seed=seed)
    terms = re.findall(r"\[(.*?)\]", roll.detail)
    hand = []
    for dice, choice, least in zip_longest(terms[::2], terms[1::2], (5, 4)):
        hand = sorted(hand + [int(x) for x in re.findall(r"\d", dice or "")])
        if choice:
            low = ", ".join(str(x) for x in hand if x < least)
            hand = [x for x in hand if x >= least]
            kept = ", ".join(map(str, hand)) or "none"
            assert choice == (f"kept {kept} and threw {low} again" if low else "kept all")
    assert len(hand) == 3
    assert sum(hand) == roll.value
    assert len(terms) == 5 or terms[-1] == "kept all"


@pytest.mark.parametrize(
    "rule_body, marks",
    [
        ("if n == 1 then x else best(x, f(n - 1))", ""),
        ("if n == 1 then x else x + f(n - 1)", ""),
        ("if x == 1 then x else best(x, 3)", ""),
        ("if x == 1 then x else best(0, 3)", ""),
        ("if x == 1 then x else max(x, d6)", ""),
        ("if x == 1 then x else x + f(n)", "!"),
        ("if x == 1 then x else f(n)", "r"),
    ],
)
def test_a_die_in_a_rule_is_marked_only_for_what_its_face_caused(rule_body, marks):
    die = parse(f"f(n) = (x = d2; {rule_body}); f(3)")
    shown = "".join(die.roll(seed=seed).detail for seed in range(8))
    assert set(re.findall(r"\d([!r])", shown)) == set(marks)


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
