"""Every refusal says what kind it is, points at its cause and names the fix."""

import random

import pytest

from boxcars.core.budget import Budget
from boxcars.errors import DiceError
from boxcars.languages.loading import highlight, load
from tests.languages.anydice.helpers import run
from tests.languages.anydice.programs import Writer


def refusal(text, language="anydice", seconds=30):
    with pytest.raises(DiceError) as caught:
        for output in load(text, language=language, budget=Budget(seconds)).outputs:
            output.odds()
    return caught.value


@pytest.mark.parametrize("language", ["anydice", "auto"])
@pytest.mark.parametrize(
    "text, fix",
    [
        ("output 2D6", "small d"),
        ("output D20 + 1", "small d"),
        ("output (2D6) + 1", "small d"),
        ("X: 2D6 output X", "small d"),
        ("N: 2 output ND6", "small d"),
        ("output [highest 3 of 4D6]", "small d"),
        ("Output 1d6", "did you mean output"),
        ("OUTPUT 1d6", "did you mean output"),
        ('output 1d6 Named "a"', "did you mean named"),
        ("output [Highest 3 of 4d6]", "small letters"),
        ("output d6 named “a”", "straight double quotes"),
        ("output d6 named 'a'", "straight double quotes"),
        ('output d6 named "a', 'straight "'),
        ("output d6 named a", "double quotes"),
        ('output d6 "a"', "named"),
        ("output d6 == 3", "single ="),
        ("output d6 => 3", ">="),
        ("output d6 =< 3", "<="),
        ("output d6 <> 3", "!="),
        ("output d6 ≥ 3", ">="),
        ("output d6 && d6", "single &"),
        ("output d6 and d6", "'and' as &"),
        ("output d6 * 1.5", "X * 3 / 2"),
        ("output d6 × 2", "multiply with *"),
        ("output 2d6 x 2", "multiply with *"),
        ("output d6 % 2", "X - X / N * N"),
        ("output d%", "d100"),
        ("output 4dF", "d{-1..1}"),
        ("output 4d6kh3", "[highest 3 of 4d6]"),
        ("output d6!", "[explode d6]"),
        ("output d{1,2,}", "comma after the last"),
        ("output d{1 2}", "commas between"),
        ("output d{1...3}", "{1..6}"),
        ("output (d6", "close the bracket"),
        ("output d6)", "closes nothing"),
        ("output d6;", "leave out the ;"),
        ("output: d6", "write output 2d6"),
        ("\\ a comment\noutput d6", "two backslashes"),
        ("// a comment\noutput d6", "two backslashes"),
        ("X = d6 output X", "X: 2d6"),
        ("x: d6 output x", "capitals"),
        ("X1: d6 output X1", "no small letters or digits"),
        ("[highest 3 of 4d6]", "in front"),
        ("output highest 3 of 4d6", "square brackets"),
        ("output [highest 3 of 4d6, 2]", "no commas"),
        ("output [hihgest 3 of 4d6]", "[highest ? of ?]"),
        ("output [f] function: f { result: 1 }", "before the statement"),
        ("output X", "give it a value"),
        ('output 1 named "[X]"', "give it a value"),
        ("if d20 > 10 { output 1 }", ":n parameter"),
        ("if d1 { output 1 }", ":n parameter"),
        ("if {1} { output 1 }", "1@ROLL"),
        ("function: f { if [f] > 0 { result: 1 } } output [f]", "maximum function depth"),
        ("loop X over 3 { output X }", "{1..5}"),
        ("loop X over d3 { output X }", "braces"),
        ("loop X over {1..3} { output X", "add a }"),
        ("output d2@{1,2}", ":n parameter"),
        ("output {1..d2}", ":n parameter"),
        ("output {1:d2}", ":n parameter"),
        ("function f { result: 1 }", "function: double"),
        ("function: f X:q { result: 1 }", ":n for a number"),
        ("function: f { return 1 }", "result:"),
        ("function: f { result: 1 X: 2 }", "last statement"),
        ("function: f { output 1 }", "result:"),
        ("result: 1 output 1", "use output"),
        ('set "depth" to 2 output 1', '"explode depth"'),
        ('set "explode depth" to 0 output 1', "at least 1"),
        ('set "explode depth" to "2" output 1', "leave out the quotes"),
        ('set "position order" to 1 output 1', '"lowest first"'),
        ('output legacy "4d6h3"', "[highest 3 of 4d6]"),
        ("output d{0,1} ^ -1", "negative power"),
    ],
)
def test_a_slip_is_told_its_fix(text, fix, language):
    error = refusal(text, language)
    assert fix in str(error)
    assert error.kind in ("syntax", "value") and error.line


@pytest.mark.parametrize(
    "text, kind, cause",
    [
        ("output X output 1 +* 2", "syntax", "*"),
        ("output 0 & MISSING", "value", "MISSING"),
        ("function: f N:n { if N = 6 { result: Y } result: N } output [f d6]", "value", "Y"),
        ("function: f S:s { result: (S = 1) ^ -1 } output [f 30d10]", "value", "(S = 1) ^ -1"),
        ("function: f S:s { if (S = 1) = 30 { result: [g] } } output [f 30d10]", "value", "[g]"),
    ],
)
def test_an_error_points_at_its_cause(text, kind, cause):
    error = refusal(text)
    assert (error.kind, text[slice(*error.span)]) == (kind, cause)


def test_a_troll_comment_that_speaks_of_output_is_no_sign_of_anydice():
    assert highlight("\\ the output\nsum 3d6 +", "auto", Budget())[0] == "troll"


def test_an_error_that_no_roll_comes_to_does_not_count():
    text = "function: f S:s { if 1@S < 2@S { result: [g] } result: 1 } output [f 30d10]"
    assert run(text).outputs[0].odds().only == 1


@pytest.mark.parametrize(
    "text",
    [
        "output {1..100000000000}",
        "output {1:10^30}",
        "output d(10^12)",
        "output 6000d1000000",
        "output (10^400)d6",
        "output [(10^9)d6 contains 1]",
        "output (d6 * 10^400)d6",
        "output 9^9^9^9^9^9^9^9",
        "output {10^300000:999999} + 1",
        "output d1000000 + 10^300000",
        "output d100000 * 10^300000",
        "output d100000d{10^300000}",
        'X: 10^1000 output 1 named "' + "[X]" * 2000 + '"',
        "X: 3 loop I over {1..100} { X: X * X } output X",
        "loop A over {1..100000} { loop B over {1..100000} { X: A } }",
        'set "explode depth" to 10^9 output [explode d6]',
        'set "maximum function depth" to 10^9 function: f N:n { result: [f N + 1] } output [f 1]',
        "output " + "(" * 101 + "1" + ")" * 101,
        "if 1 {" * 101 + "}" * 101,
    ],
    ids=lambda text: text[:40],
)
def test_too_much_is_refused(text):
    error = refusal(text)
    assert error.kind == "limit" and "has run past" not in error.message


@pytest.mark.parametrize(
    "text, value",
    [
        ("output 0" + " + 1" * 5000, 5000),
        ("output " + "-" * 5001 + "1", -1),
        ("if 0 {} " + "else if 0 {} " * 5000 + "else { output 2 }", 2),
        ("X: d1 loop I over {1..5000} { X: [absolute X] + 1 } output X", 5001),
    ],
    ids=["sum", "signs", "else if", "dice"],
)
def test_length_is_not_nesting(text, value):
    assert run(text).outputs[0].odds().only == value


PIECES = [
    *'019dDXS()[]{},:.+-*/^@#!&|<>=?"\\“é \n\0\ud800',
    *["d{}", "..", "99999", "output", "named", "if", "else", "loop", "result:", "function:"],
]


def test_any_text_is_answered_or_refused():
    rng, answered = random.Random(1), 0
    for seed in range(300):
        text = Writer(seed).program()
        place = rng.randrange(len(text))
        text = text[:place] + rng.choice(PIECES) + text[place + rng.choice([0, 0, 1, 20]) :]
        _, tokens = highlight(text, "anydice", Budget())
        assert "".join("".join(token.text for token in tokens).split()) == "".join(text.split())
        try:
            run(text, Budget(0.5))
            answered += 1
        except DiceError as error:
            assert error.kind != "internal"
            assert error.span is None or 0 <= error.span.start <= error.span.end <= len(text), text
    assert 10 < answered < 290
