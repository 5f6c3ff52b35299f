"""What programs mean, quirks included. Every expected value was worked out apart from the code."""

from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from tests.languages.anydice.helpers import chances, odds, run

LOWEST_FIRST = 'set "position order" to "lowest first" '


def ways(weights):
    counts = Counter(weights)
    return {outcome: Fraction(n, counts.total()) for outcome, n in counts.items()}


def over(rule, *sides):
    return ways(rule(*roll) for roll in product(*(range(1, n + 1) for n in sides)))


@pytest.mark.parametrize(
    "expression, value",
    [
        ("-2^2", 4),
        ("2^3^2", 64),
        ("3 > 2 > 1", 0),
        ("1 | 1 & 0", 0),
        ("!2 = 1", 0),
        ("1 + 2 * 3 - 4 - 5 + 6 + 7 + 8 = 19", 1),
        ("5 - 1@{2,9}", 3),
        ("2 * 2@{2,9}^2", 162),
        ("7 / -2", -3),
        ("-1 / 2", 0),
        ("5 / 0", 0),
        ("0^0", 1),
        ("2^-1", 0),
        ("-1^-3", -1),
        ("1^-3", 1),
        ("2^70", 2**70),
        ("2 & -3", 1),
        ("{1,2} * {3,4}", 21),
        ("{1,-1} | {}", 0),
        ("!{1,-1}", 1),
        ("-{1,2}", -3),
        ("#+{1,2,4}", 3),
        ("{1,5,6} >= 5", 2),
        ("7 > {1,2,3}", 3),
        ("{} != 2", 0),
        ("{4,1} > {3,3}", 1),
        ("{2,2,2} > {2,2}", 1),
        ("{1,3} = {2,2}", 0),
        ("#0", 1),
        ("#-23", 2),
        ("#100", 3),
        ("{1,3}@{10,20,30}", 40),
        ("{1,1,0,-1,4}@{10,20,30}", 20),
        ("{}@{1,2}", 0),
        ("2@4567", 5),
        ("1@-456", -4),
        ("5 + d{}", 5),
        ("d{} - 5", -5),
        ("d{} + {1..5}", 15),
        ("{1..5} | d{}", 1),
        ("d{} | {}", 0),
        ("[absolute -3]", 3),
        ("[{1,2} contains 2]", 1),
        ("[count {6,6} in {6}]", 2),
        ("[count 6 in 6]", 1),
        ("[highest of 2 and 3] * 10 + [lowest of 2 and 3]", 32),
        ("[highest 2 of {1,5} and {3}]", 8),
        ("[lowest 2 of {1,5} and 3 and {2}]", 3),
        ("[maximum of 3d6]", 18),
        ("[maximum of -3d6]", -3),
        ("[maximum of {1,2,3}]", 6),
        ("[maximum of d{}]", 0),
    ],
)
def test_numbers(expression, value):
    assert run(f'X: {expression} output 0 named "[X]"').outputs[0].label == str(value)


@pytest.mark.parametrize(
    "sequence, elements",
    [
        ("{{1,2},3}", [1, 2, 3]),
        ("{2d2}", [2, 3, 4]),
        ("{d{3,1,3}}", [1, 3]),
        ("{d{}}", []),
        ("{-1..1}", [-1, 0, 1]),
        ("{4..1}", []),
        ("{2 . . 4}", [2, 3, 4]),
        ("{1..2:2}", [1, 2, 1, 2]),
        ("{d2:2}", [1, 2, 1, 2]),
        ("{1:0, 2:-1, 3:{1,1}}", [3, 3]),
        ("{{1,1}..5-2}", [2, 3]),
        ("[reverse {1,3,2}]", [2, 3, 1]),
        ("[sort {1,3,2}]", [3, 2, 1]),
        ("[sort 5]", [5]),
    ],
)
def test_sequences(sequence, elements):
    shown = chances(run(f"loop X over {sequence} {{ output X }}"))
    assert shown == [{x: 1} for x in elements]


@pytest.mark.parametrize(
    "die, size, expected",
    [
        ("d0", 1, ways([0])),
        ("d-2", 1, ways([-2, -1])),
        ("d{1,1,2}", 1, ways([1, 1, 2])),
        ("d{0:999999, 1}", 1, ways({0: 999999, 1: 1})),
        ("d(d3)", 1, ways([1, 2, 3])),
        ("d(2d2)", 2, ways([2, 3, 3, 4])),
        ("+2d2", 2, ways([2, 3, 3, 4])),
        ("{1,1}d2", 2, ways([2, 3, 3, 4])),
        ("#10d2", 2, ways([2, 3, 3, 4])),
        ("0d6", 1, ways([0])),
        ("{}d6", 1, ways([0])),
        ("-2d2", 2, ways([-2, -3, -3, -4])),
        ("-(2d2)", 2, ways([-2, -3, -3, -4])),
        ("2d(2d2)", 2, over(lambda *roll: sum(roll), 2, 2, 2, 2)),
        ("1@2d(2d2)", 1, over(lambda a, b, c, d: max(a + b, c + d), 2, 2, 2, 2)),
        ("d2d3", 1, over(lambda n, a, b: a + b * (n == 2), 2, 3, 3)),
        ("(d3-2)d2", 1, over(lambda n, a: (n - 2) * a, 3, 2)),
        ("[highest 1 of (d2)d3]", 1, over(lambda n, a, b: a + b * (n == 2), 2, 3, 3)),
        ("2d2 + 0", 1, ways([2, 3, 3, 4])),
        ("2 * d2", 1, ways([2, 4])),
        ("6 / d{0,4,-4}", 1, ways([0, 1, -1])),
        ("2 ^ d{-1,0,1}", 1, ways([0, 1, 2])),
        ("!(2d{0,1})", 1, ways([1, 0, 0, 0])),
        ("d{0,2} & d{0,3}", 1, ways([1, 0, 0, 0])),
        ("2d2 >= 3", 1, ways([0, 1, 1, 1])),
        ("d6 <= {2,3}", 1, ways({1: 5, 0: 1})),
        ("d{} - d2", 1, ways([-1, -2])),
        ("2@d6", 1, ways([0])),
        ("{1..3}@4d6", 1, over(lambda *roll: sum(roll) - min(roll), 6, 6, 6, 6)),
        ("{1,3,1}@3d4", 1, over(lambda *roll: 2 * max(roll) + min(roll), 4, 4, 4)),
        ("[absolute d3 - 2]", 1, ways([1, 0, 1])),
        ("[absolute {-1,-2}]", 1, ways([3])),
        ("[2d6 contains 7]", 1, ways([0])),
        ("[2d3 contains d4]", 1, over(lambda a, b, x: int(x in (a, b)), 3, 3, 4)),
        ("[count {2,3,3} in 2d3]", 1, over(lambda a, b: a + b - 2, 3, 3)),
        ("[count d2 in 2d3]", 1, over(lambda x, *roll: roll.count(x), 2, 3, 3)),
        ("[count 2d3 in 2d2]", 1, over(lambda a, b, *r: r.count(a) + r.count(b), 3, 3, 2, 2)),
        ("[explode d2]", 1, ways({1: 4, 3: 2, 5: 1, 6: 1})),
        ("[explode 2d{0,1}]", 1, ways({0: 16, 1: 32, 2: 4, 3: 8, 4: 1, 5: 2, 6: 1})),
        ("[explode d{5}]", 1, ways([15])),
        ("[explode d{-1,0}]", 1, ways({-1: 7, 0: 1})),
        ("[highest 0 of 3d6]", 1, ways([0])),
        ("[lowest -1 of 3d6]", 1, ways([0])),
        ("[middle 5 of 2d2]", 1, ways([2, 3, 3, 4])),
        ("[middle 1 of 4d3]", 1, over(lambda *roll: sorted(roll)[2], 3, 3, 3, 3)),
        ("[lowest d2 of 2d3]", 1, over(lambda n, *roll: sum(sorted(roll)[:n]), 2, 3, 3)),
        ("[highest 2 of {1,2,3}]", 1, ways([6])),
        ("[highest 2 of 1d2 and 2d4]", 1, over(lambda *roll: sum(roll) - min(roll), 2, 4, 4)),
        ("[lowest 1 of d3 and d4 and d5]", 1, over(min, 3, 4, 5)),
        ("[highest of 2d2 and d4]", 1, over(lambda a, b, c: max(a + b, c), 2, 2, 4)),
        ("[sort 2d2]", 1, ways([2, 3, 3, 4])),
        ("[reverse 2d2]", 1, ways([2, 3, 3, 4])),
        ("d2d{}", 1, {}),
        ("2@(d2d{})", 1, ways([0])),
    ],
)
def test_dice(die, size, expected):
    program = run(f'X: {die} output X named "[X]" output #X')
    assert "d" in program.outputs[0].label
    assert chances(program) == [expected, {size: 1}]


@pytest.mark.parametrize(
    "expression",
    [
        *["d{}", "3d{}", "0d{}", "d{} + d{}", "-d{}", "!d{}", "2@d{}", "1@(d2d{})"],
        *(f"2 {sign} d{{}}" for sign in ["*", "/", "^", "&", "=", "<"]),
        *["[explode d{}]", "[middle 1 of d{}]", "[count 1 in d{}]", "[highest of 1 and d{}]"],
    ],
)
def test_the_empty_die(expression):
    assert chances(run(f"X: {expression} output X output #X")) == [{}, {0: 1}]


@pytest.mark.parametrize(
    "program, expected",
    [
        ("X: d2 output X - X", [-1, 0, 0, 1]),
        ("A: 1 B: 2 output A + B", [3]),
        ("_: 2 _X: 2 output _d_X", [2, 3, 3, 4]),
        ("X: 5\n-1 output X", [4]),
        ('\\\\ output \\ "é\n \\ 1', [1]),
        ("\ufeffoutput\u00a01\u200b\r\n− 3", [-2]),
        ("output {1,1,2}", [1, 1, 2]),
        ("if 0 { X: 1 } else if -1 { X: 2 } else { X: 3 } output X", [2]),
        ("S: {1,2} loop I over S { S: {S, I} } output #S * 10 + I", [42]),
        ("if 0 { output [nothing] + UNKNOWN } output 1", [1]),
        ('set "explode depth" to {1,2} output [explode d{1}]', [4]),
        (LOWEST_FIRST + "output 1@2d2", [1, 1, 1, 2]),
        (LOWEST_FIRST + "output 1@123 * 10 + 1@{4,5}", [34]),
        (LOWEST_FIRST + "output 1@[sort {2,1,3}]", [1]),
        (LOWEST_FIRST + "output [highest 1 of 2d2]", [1, 2, 2, 2]),
        (LOWEST_FIRST + "function: f S:s { result: 1@S } output [f 2d2]", [1, 1, 1, 2]),
        # Names
        ("function: { result: 7 } output []", [7]),
        ("function: A B { result: A - B } output [5 2]", [3]),
        ("function: A k B { result: A - B } output [6k2]", [4]),
        ("function: f A { result: A } output [f 1 -2]", [-1]),
        ("function: f A { result: A } output [f d1 d2]", [1, 2]),
        ("function: f A A { result: A } output [f 1 2]", [1]),
        ("function: if A else output to { result: A } output [if 3 else output to]", [3]),
        ("function: absolute X { result: 9 } output [absolute 1]", [9]),
        ("function: f { result: [g] } function: g { result: 4 } output [f]", [4]),
        ("function: f { result: 1 } X: [f] function: f { result: 2 } output X + [f]", [3]),
        ("function: f { loop I over {4..9} { if I > 5 { result: I } } } output [f]", [6]),
        # Parameters
        ("function: f X:? { result: X } output #[f 3d6]", [3]),
        ("function: f X:d { result: X } output [f {1,2}]", [3]),
        ("function: f X:d { result: #X } output [f 100]", [1]),
        ("function: f X:s { result: #X } output [f 100]", [1]),
        ("function: f X:s { result: #X } output [f 0d6]", [1]),
        ("function: f X:s { result: 1@X } output [f d1 + d2]", [2, 3]),
        ("function: f X:n { result: {X, 1} } output [f 3]", [3, 1]),
        ("function: f X:n { result: {X, 1} } output [f {1,2}]", [4]),
        ("function: f X:n { result: 3d6 } output #[f d1]", [1]),
        ("function: f A:n B:n { B: B + 1 result: B } output [f d3 1d2]", [2, 3]),
        # Runs that are dropped
        ("function: f N:n { if N > 2 { result: N } } output [f d4]", [3, 4]),
        ("function: f N:n { if N > 1 { result: N } result: {} } output [f d2]", [0, 2]),
        ("function: f N:n { } output [f d2]", []),
        ("function: f N:n { result: 1 } output [f d{}]", []),
        (
            "function: g M:n N:n { if M <= N { result: M } } "
            "function: f N:n { result: [g d2 N] } output [f d2]",
            [1, 1, 1, 2],
        ),
        # Scope
        (
            "function: g { result: X } function: f X { result: [g] } X: 1 output {[g], [f 7]}",
            [1, 7],
        ),
        ("function: f { result: X } X: 1 Y: [f] X: 2 output {Y, [f]}", [1, 2]),
        ("function: f { X: 5 result: 0 } X: 1 output [f] + X", [1]),
        ("function: f N:n { T: T + N result: T } T: 0 output [f d4] + T", [1, 3, 6, 10]),
        ("function: f N:n { if N = 1 { T: 5 } result: T + N } output [f d2]", [6, 7]),
        (
            "function: g { result: T } "
            "function: f N:n { X: [g] T: N result: X } T: 9 output [f d3]",
            [9, 1, 2],
        ),
    ],
)
def test_programs(program, expected):
    assert odds(program) == ways(expected)


@pytest.mark.parametrize(
    "setting, kind, dice, order",
    [
        ("", "n", "2d2 and 0", [2, 3, 4]),
        ("", "s", "d3 and 0", [1, 2, 3]),
        ("", "s", "2d3 and 0", [33, 32, 31, 22, 21, 11]),
        (LOWEST_FIRST, "s", "2d3 and 0", [11, 12, 13, 22, 23, 33]),
        ("", "n", "d2 and d2", [101, 102, 201, 202]),
    ],
)
def test_the_order_of_runs(setting, kind, dice, order):
    program = f"""{setting} RUN: 0
        function: f A:{kind} and B:n {{
            RUN: RUN + 1  SHOWN: 0
            loop X over {{A}} {{ SHOWN: SHOWN * 10 + X }}
            result: RUN * 1000 + B * 100 + SHOWN
        }}
        output [f {dice}]"""
    assert [outcome % 1000 for outcome in sorted(odds(program))] == order


@pytest.mark.parametrize(
    "body, depth, expected, is_cut",
    [
        ("result: 1 + [f 0]", 10, [10], True),
        ("result: 1 + [f N + 1]", 5000, [5000], True),
        ("result: 2 * [f 0]", 10, [], True),
        ("if N = 2 { result: 2 + [f d2] } result: N", 2, [1, 1, 3, 4], True),
        ("if N = 1 { result: [f d2] } result: N", 10, [2], True),
        ("result: [absolute N]", 1, [], True),
        ("result: [absolute N]", 2, [1, 2], False),
        ("result: [explode N]", 2, [3, 6], False),
        ("if N = 0 { result: 0 } result: 1 + [f N - 1]", 3, [1, 2], False),
        ("if N = 0 { result: 5 } result: 1 + [f N - 1]", 2, [6, 2], True),
    ],
)
def test_the_depth_limit(body, depth, expected, is_cut):
    setting = f'set "maximum function depth" to {depth}' * (depth != 10)
    program = run(f"{setting} function: f N:n {{ {body} }} output [f d2]")
    assert chances(program) == [ways(expected)]
    assert ["depth was exceeded" in note for note in program.notes] == [True] * is_cut


def test_large_pools_are_matched_without_listing():
    matches = odds("output [count 6d49 in 7d49]")
    assert sum(n * chance for n, chance in matches.items()) == Fraction(6 * 7, 49)
    assert matches[42] == Fraction(1, 49**12)


def test_labels():
    program = run("""N: -1 S: {1} A: 1d6 B: 3d6 C: d6 + 1
        output 1 output 1 named "[N] [S] [A] [B] [C]" output 1 output 1 named "[2 * 3] [x] \\ [[N]]"
    """)
    labels = [output.label for output in program.outputs]
    assert labels == ["output 1", "-1 {?} d6 3d6 d{?}", "output 3", "[2 * 3] [x] \\ [-1]"]


def test_a_program_with_no_output_says_so():
    program = run("X: 1")
    assert not program.outputs
    assert "nothing to show" in program.notes[0]


@pytest.mark.parametrize(
    "program, value", [("output N", 7), ("N: 2 output N", 7), ("N: 2 N: N + 1 output N", 8)]
)
def test_outside_variables(program, value):
    assert odds(program, N=7) == {value: 1}


def test_a_die_fed_back_into_itself_is_rounded():
    program = run("X: d3 = 1 loop I over {1..40} { X: (X & X) | d5 = 1 } output X")
    chance = 1 / 3
    for _ in range(40):
        chance = 1 - (1 - chance**2) * 4 / 5
    assert program.outputs[0].odds().accuracy == "approximate"
    assert chances(program)[0][1] == pytest.approx(chance, abs=1e-12)
