"""What notation means, against every roll worked out in plain Python."""

from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from tests.languages.notation.helpers import chances, distribution, program


def every_roll(sides, rule):
    rolls = list(product(*(range(1, n + 1) for n in sides)))
    return {x: Fraction(n, len(rolls)) for x, n in Counter(rule(*roll) for roll in rolls).items()}


def top(n, *dice):
    return sum(sorted(dice)[-n:])


def count(test, dice):
    return sum(map(test, dice))


def total(*dice):
    return sum(dice)


DEFAULT = [
    ("3 D4", [4] * 3, total),
    ("d6 - d6", [6, 6], lambda a, b: a - b),
    ("z3 + d%", [4, 100], lambda a, b: a - 1 + b),
    ("2dF.2", [3, 3], lambda a, b: a + b - 4),
    ("dF.1", [6], lambda a: (a == 6) - (a == 1)),
    ("d{1,1,2,3/2}", [4], lambda a: [1, 1, 2, Fraction(3, 2)][a - 1]),
    ("d{-1..1:1/2, 7, 9:0}", [5], lambda a: [-1, 0, 1, 7, 7][a - 1]),
    ("0d0 + 0d1! + 0d{1:0}", [], total),
    ("(d2)d3", [2, 3, 3], lambda n, *dice: sum(dice[:n])),
    ("2d(d2)", [2, 2, 2], lambda s, a, b: 2 if s == 1 else a + b),
    ("2d4cs>=(d4)", [4] * 3, lambda t, *dice: count(lambda x: x >= t, dice)),
    ("3d4kh(d2)", [2, 4, 4, 4], top),
    ("4d4 kh3", [4] * 4, lambda *dice: top(3, *dice)),
    ("4d4dl1ph", [4] * 4, lambda *dice: sum(sorted(dice)[1:3])),
    ("2d4kh5 + 2d4d5", [4, 4], total),
    ("3d4k>2", [4] * 3, lambda *dice: sum(x for x in dice if x > 2)),
    ("3d4p1", [4] * 3, lambda *dice: sum(x for x in dice if x != 1)),
    ("2d4r1r2", [2, 2], lambda a, b: a + b + 4),
    ("d4ro1ro2", [4, 4], lambda a, b: a if a > 2 else b),
    ("2d4kh1r", [4, 4, 3], lambda a, b, c: max(a, b) if max(a, b) > 1 else c + 1),
    ("2d4rol", [4] * 3, lambda a, b, c: max(a, b) + c),
    ("2d4roh1", [4] * 3, lambda a, b, c: min(a, b) + c),
    ("2d3xo", [3] * 4, lambda a, b, c, d: a + b + c * (a == 3) + d * (b == 3)),
    ("2d4ra1ra4", [4] * 3, lambda a, b, c: a + b + c * bool({a, b} & {1, 4})),
    ("2d6mi2max4sd", [6, 6], lambda *dice: sum(min(max(x, 2), 4) for x in dice)),
    ("3d4cf", [4] * 3, lambda *dice: dice.count(1)),
    ("3d3odd - 2d3even", [3] * 5, lambda *d: 3 - d.count(2)),
    ("3d4f1>=3", [4] * 3, lambda *d: count(lambda x: (x >= 3) - (x == 1), d)),
    ("2d4cs>=2f<=2", [4] * 2, lambda *d: count(lambda x: (x >= 2) - (x <= 2), d)),
    ("2d4cs>=2df<=2", [4] * 2, lambda *d: count(lambda x: -1 if x <= 2 else 1, d)),
    ("2d4df1", [4] * 2, lambda *d: count(lambda x: -1 if x == 1 else x, d)),
    ("2d4cs4df", [4] * 2, lambda *d: count(lambda x: 1 if x == 4 else -1, d)),
    ("2d4cf1df", [4] * 2, lambda *d: -d.count(1)),
    ("2d4sf<3", [4] * 2, lambda *d: count(lambda x: -x if x < 3 else x, d)),
    ("2d4ms<=5", [4] * 2, lambda a, b: 5 - a - b),
    ("3d4ms1cs>2kh2", [4] * 3, lambda *d: count(lambda x: x > 2, sorted(d)[1:]) - 1),
    ("{2d3, d6}kh1", [3, 3, 6], lambda a, b, c: max(a + b, c)),
    ("(d4, d6, 3)>=3", [4, 6], lambda a, b: (a >= 3) + (b >= 3) + 1),
    ("{2d3+d4}k2", [3, 3, 4], lambda *dice: top(2, *dice)),
    ("{2d3+2-d2}kh1", [3, 3, 2], lambda a, b, c: max(a, b) + 2 - c),
    ("{2d6+1}>=8", [6, 6], lambda a, b: int(a + b >= 7)),
    ("{(2d3)}kh1", [3, 3], total),
    ("d6/2 + d3//2", [6, 3], lambda a, b: Fraction(a, 2) + b // 2),
    ("(d6-4) % 3", [6], lambda a: (a - 4) % 3),
    ("-2^2 + 2**3^0 + 0^0 + 0.25^1.5 + 2^-1*4", [], lambda: Fraction(9, 8)),
    ("round(2.5) + round(-2.5) + ceil(.5) + abs(-7//2)", [], lambda: 6),
    ("10 - d4 - 2*d2/4*2", [4, 2], lambda a, b: 10 - a - b),
    ("d3 - 1 and d4 or 0", [3], lambda a: int(a > 1)),
    ("not d4 > 1 or d2 = 2 and 5", [4, 2], lambda a, b: int(a == 1 or b == 2)),
    ("a = z2; if a == 0 then 0 else 6/a", [3], lambda a: [0, 6, 3][a - 1]),
    ("a = z1; a == 0 or 1/a", [], lambda: 1),
    ("if 0 then d0 + d1! + 1/0 + d{2..1} else d2", [2], total),
    ("a = d6; repeat(3, a) - a", [6], lambda a: 2 * a),
    ("p = 3d4; q = p; highest(q) - lowest(p)", [4] * 3, lambda *d: max(d) - min(d)),
    ("count(2d3+d4>=3)", [3, 3, 4], lambda *dice: count(lambda x: x >= 3, dice)),
    ("count(2d3 != d3)", [3] * 3, lambda t, *dice: count(lambda x: x != t, dice)),
    ("highest(repeat(2, 2d2))", [2] * 4, lambda a, b, c, d: max(a + b, c + d)),
    ("count(highest(3d3, 2) == 3)", [3] * 3, lambda *dice: min(dice.count(3), 2)),
    ("a = d6; b = d2; a + b given a > 4", [2, 2], lambda a, b: a + 4 + b),
    ("a = z1; 1/a given a", [], lambda: 1),
    ("a = d4; a given a > 1; a", [4], total),
    ("N = 2; S = N + 1; NdS", [3, 3], total),
    ("/r [[ /roll d4 [fire] ]] + 1 # hot", [4], lambda a: a + 1),
    (
        "a =\n d4 +\n (1\n + 1)\nIF a > 4 # c\nthen\n 1\nelse 0\ngiven a > 3",
        [3],
        lambda a: +(a > 1),
    ),
    ("\ufeffa = d4\r\n2\xa0×\u2009a − 1 ÷ 1 ≥ 5", [4], lambda a: int(a >= 3)),
    ("d6≠5", [6], lambda a: int(a != 5)),
]

DIALECTS = [
    ("roll20", "3d4>3", [4] * 3, lambda *d: count(lambda x: x >= 3, d)),
    ("roll20", "2d4>5+2", [], lambda: 2),
    ("roll20", "d4 < 2", [4], lambda a: int(a <= 2)),
    ("roll20", "count(2d4 > 4)", [4, 4], lambda *d: d.count(4)),
    ("roll20", "d20cs>19cf1cf2+5", [20], lambda a: a + 5),
    ("roll20", "3d4kh2r1", [3] * 3, lambda *dice: top(2, *dice) + 2),
    ("roll20", "d4xor1", [3, 3], lambda a, b: a + 1 + (b + 1) * (a == 3)),
    ("roll20", "{2d4+d2+1}>4", [4, 4, 2], lambda *d: count(lambda x: x >= 3, d)),
    ("roll20", "{2d4+(d2)}>4", [2, 4, 4], lambda r, *d: count(lambda x: x + r >= 4, d)),
    ("roll20", "(3/2)d4", [4, 4], total),
    ("roll20", "(d6-4) % 3", [6], lambda a: [0, -2, -1, 0, 1, 2][a - 1]),
    ("roll20", "2d4 kh1; d6", [4, 4], total),
    ("foundry", "2d4>=3", [4, 4], lambda a, b: int(a + b >= 3)),
    ("foundry", "d3r1r2", [3] * 3, lambda a, b, c: c if (x := b if a == 1 else a) == 2 else x),
    ("foundry", "d4rr1x7", [3], lambda a: a + 1),
    ("foundry", "{2d4}kh1", [4, 4], total),
    ("avrae", "3d4k3", [4] * 3, lambda *dice: 3 * dice.count(3)),
    ("avrae", "3d4k1k2", [4] * 3, lambda *dice: sum(x for x in dice if x < 3)),
    ("avrae", "3d4kh1kl1", [4] * 3, lambda *dice: max(dice) + min(dice)),
    ("avrae", "3d4kh1k4", [4] * 3, lambda *dice: max(max(dice), 4 * dice.count(4))),
    ("avrae", "3d4ph1ph1pl1", [4] * 3, lambda *dice: sorted(dice)[1]),
    ("avrae", "3d4p1pl1", [4] * 3, lambda *dice: sum(x for x in sorted(dice)[1:] if x > 1)),
    ("avrae", "d6!=5", [6], lambda a: int(a != 5)),
    ("avrae", "d%", [10], lambda a: 10 * a - 10),
    ("avrae", "(d8-4)/2*3 damage", [8], lambda a: int((a - 4) * 1.5)),
]


@pytest.mark.parametrize(
    ("dialect", "text", "sides", "rule"), [*(("default", *row) for row in DEFAULT), *DIALECTS]
)
def test_odds_agree_with_every_roll(dialect, text, sides, rule):
    assert chances(text, dialect) == every_roll(sides, rule)


@pytest.mark.parametrize(
    ("text", "spelled_out"),
    [
        ("3d6>=15", "sum(3d6) >= 15"),
        ("2d6=7", "(2d6) == 7"),
        ("2d6==6", "(2d6) == 6"),
        ("2d6=6", "2d6cs=6"),
        ("4dF>=1", "4dFcs>=1"),
        ("2dF>-1", "2dFcs>=0"),
        ("3d6>=15kh2", "3d6kh2cs>=15"),
        ("5d6>=4df1", "5d6cs>=4df1"),
        ("d6 + 2d8>=7", "(d6+2d8) >= 7"),
        ("3d6>=15+2", "(3d6) >= 17"),
        ("S = 6; 3dS>=5", "(3d6) >= 5"),
        ("T = 5; 3d6>=T", "(3d6) >= 5"),
        ("2d6>2d10", "(2d6) > (2d10)"),
        ("2d6>5.5", "(2d6) >= 6"),
        ("2d6>= 5", "(2d6) >= 5"),
        ("2d6min5>=5", "2"),
        ("4d6>=5>=2", "(4d6cs>=5) >= 2"),
        ("3d6kh>=5", "3d6kh1cs>=5"),
        ("{d6, d6}>=7", "0"),
    ],
)
def test_a_bare_test_counts_or_compares(text, spelled_out):
    assert chances(text) == chances(spelled_out)


@pytest.mark.parametrize(
    ("dialect", "text", "mean"),
    [
        ("default", "d6!", Fraction(21, 5)),
        ("default", "2d6!!", Fraction(42, 5)),
        ("default", "d6!5!6", Fraction(21, 4)),
        ("default", "d6!=5", Fraction(21, 5)),
        ("default", "d10!cs>=8", Fraction(1, 3)),
        ("default", "6d10>=8!", 2),
        ("default", "d6!p", 4),
        ("default", "d6!!p", 4),
        ("default", "d4r1!", 3 + Fraction(1, 3) * Fraction(10, 3)),
        ("roll20", "d4!r1", Fraction(9, 2)),
        ("avrae", "d6e6+1", Fraction(26, 5)),
    ],
)
def test_exploding_dice_have_an_exact_mean(dialect, text, mean):
    assert distribution(text, dialect).exact_mean() == mean


def test_modifiers_apply_from_left_to_right():
    assert max(chances("2d6!k1")) == 6
    assert max(chances("2d6!!k1")) > 6
    assert 5 in chances("d4r1!")
    assert 5 not in chances("d4r1!", "roll20")


@pytest.mark.parametrize("text", ["chance(1 - 0.5^1.5)", "d{1, 2^0.5}", "N = 2^0.5; N"])
def test_an_irrational_power_makes_the_answer_approximate(text):
    assert distribution(text).accuracy == "approximate"


def test_a_parameter_replaces_its_definition():
    assert chances("N = d0; Nd4 + @{str.mod}", **{"N": 1, "str.mod": 2}) == chances("d4 + 2")


def test_defaults_and_given_values_are_the_parameters():
    loaded = program("N = 2; P = 1/4; M = N + 1; a = d6; a + M + K", K=3, spare=1)
    assert loaded.parameters == {"N": 2, "P": Fraction(1, 4), "K": 3}
    assert loaded.notes == ("The parameter spare had no effect: the program does not use it.",)


@pytest.mark.parametrize(
    ("opening", "closing"),
    [
        ("(", ")"),
        ("{", "}kh1"),
        ("d1cs>=(", ")"),
        ("abs(0 or 1 and not 2 < 0 + 1 * -1 ^ ", ")"),
        ("if 1 then ", " else 0"),
    ],
)
def test_a_hundred_levels_of_nesting_load(opening, closing):
    assert chances(opening * 100 + "1" + closing * 100) == {1: 1}


@pytest.mark.parametrize(
    ("text", "outcomes"),
    [
        ("+".join(["d1"] * 3000), {3000}),
        ("d1" + "/1" * 3000, {1}),
        ("1^" * 3000 + "d2", {1}),
        ("-" * 3001 + "d1", {-1}),
        (" and ".join(["d1"] * 3000), {1}),
        ("a = d2;" + "if a == 0 then 0 else " * 3000 + "a", {1, 2}),
        ("9" * 5000 + " % 10", {9}),
    ],
    ids=["sum", "quotient", "power", "signs", "and", "else if", "digits"],
)
def test_long_chains_are_not_nesting(text, outcomes):
    assert set(chances(text)) == outcomes
