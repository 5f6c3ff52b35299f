import random
from fractions import Fraction

import pytest

from boxcars.core.budget import Budget
from boxcars.engine import roller
from boxcars.errors import DiceError
from boxcars.languages.loading import load
from tests.troll_programs import chances, tree


def rolled(program, **variables):
    value = roller.value(tree(program, **variables), random.Random(0), Budget(20))
    return load(program, language="troll", params=variables, budget=Budget()).show(value)


def refusal(program):
    with pytest.raises(DiceError) as caught:
        chances(program)
    return caught.value.at(source=program)


@pytest.mark.parametrize(
    "program, printed",
    [
        ("5--5", ""),
        ("007", "7"),
        ("1+2<4", "5"),
        ("{-7/2, 7/(-2), -7 mod 3, 7 mod -3}", "-4 -4 -2 2"),
        ("{{1,2},{},2}", "1 2 2"),
        ("3..3", "3"),
        ("6..2", ""),
        ("{} pick 1", ""),
        ("median {1,2,3,4}", "3"),
        ("{1,2,2,3} -- {2,7}", "1 2 3"),
        ("?0.0", ""),
        ("if 0 then 1 else 2", "1"),
        ("if [{},{}] then 1 else 2", "1"),
        ('!""', ""),
        ('1 & "a"', "a"),
        ("if 1 then 5 else 1/0 + nobody + call nothing(1)", "5"),
        ("0#d0", ""),
        ("0 d 0", ""),
        ("x := 1; x := x+1; x*x", "4"),
        ("foreach x in 1..3 do x#x", "1 2 2 3 3 3"),
        ("repeat x := [1,2] until x", "[1 , 2]"),
        ("function f(x) = N~7\nN := 3; call f(N)", "7"),
        ("compositional f(0,sgn,+) call f({-5,2,3})", "1"),
        ("compositional f(0,sign,+) call f({-5,2,3})", "1"),
        ("compositional f(0,sign,+) call f({-5,2,3}) function sign(x) = 9", "27"),
        ("compositional f(0,g,+) compositional g(1,-,*) call f({2,3})", "-5"),
        ("function up(n) = if n=0 then 0 else 1+call up(n-1)\ncall up(3000)", "3000"),
        ("4611686018427387904 * 4", str(2**64)),
        ('"a|>"', "a\n"),
        ('"a<"', "a<"),
        ('"a|<|b"', "a|<|b"),
        ('"a" |> 1', "a\n1"),
        ('"a" <> "bbbb"', " a\nbbbb"),
        ('"a" || "bb" <| "cccc"', "a  bb\n cccc"),
        ('("é" <| "ab") || "!"', " é!\nab"),
        ('"a" |> 0\'1 |> "b"', "a\nb"),
        ("'[{1,2},[{},3]]", "[1 2 , [ , 3]]"),
        ("'[2'1, 3]", "[\n1\n1\n ,\n3\n]"),
        ("2'(2'10 <| 5)", "10\n10\n 5\n10\n10\n 5"),
    ],
)
def test_a_certain_result(program, printed):
    assert rolled(program) == printed
    assert list(chances(program).values()) == [1]


@pytest.mark.parametrize(
    "program",
    [
        "{1,2} pick -1",
        "{} / 2",
        '{} U "a"',
        '{"a"}',
        '1#"a"',
        'sum 1#"a"',
        '{} keep "a"',
        "{} -- [1,2]",
        "count [1,2]",
        "choose [1,2]",
        "max [1,2]",
        "foreach x in 1 do [x,x]",
        "foreach x in [1,2] do 1",
        "accumulate x := [1,2] until 1",
        "(-1)'1",
        "least (-1) {}",
        "if 1/0 then 1 else 1",
        "compositional f(0,sum,+) call f(1,2)",
        "repeat x := d6 while x<7",
        "accumulate x := d6 while x<7",
    ],
)
def test_an_error_is_one_for_both_readings(program):
    error = refusal(program)
    assert error.kind == "value" and error.span
    with pytest.raises(DiceError) as caught:
        rolled(program)
    assert caught.value.kind == "value"


@pytest.mark.parametrize(
    "program, column, hint",
    [
        ("2d6+1", 1, "write sum 2d6 + 1"),
        ("3 * 2d6", 5, "write 3 * sum 2d6"),
        ("2d6>7", 1, "count 7 < sum 2d6"),
        ("(3<d6)+1", 1, "count (3<d6)"),
        ("r := d20; if r+r>=15 then 1 else 0", 16, "write (r + r) >= 15"),
        ("repeat x := d6 while count x=6", 1, "0 is true"),
        ("sum NdS", 5, "write N d S"),
        ("N + 1", 1, "params={'N': 5}"),
        ("function f(a) = a+N\nN := 1; call f(N)", 19, "only its own parameters"),
    ],
)
def test_an_error_teaches_what_surprised_the_writer(program, column, hint):
    error = refusal(program)
    assert error.column == column
    assert hint in error.hint


@pytest.mark.parametrize(
    "program, words",
    [
        ("1+2<4", "(1 + 2) < 4"),
        ("if count 6=3d6 then 1 else 0", "always true"),
        ("1+(2<4)", None),
        ("if 6=3d6 then 1 else 0", None),
    ],
)
def test_a_surprise_that_is_no_error_gets_a_note(program, words):
    notes = load(program, language="troll", params={}, budget=Budget()).notes
    assert [words in note for note in notes] == ([True] if words else [])


def test_outside_variables_and_their_defaults():
    program = "N := N~2; B := B~(-1); x := 5; N + B + S + x~9"
    loaded = load(
        program, language="troll", params={"N": 3, "S": 10, "x": 0, "unused": 1}, budget=Budget()
    )
    assert loaded.parameters == {"N": 3, "B": -1, "S": 10}
    assert rolled(program, N=3, S=10, x=0) == "17"
    assert rolled("function f(x) = N~7 call f(N)", N=3) == "7"
    with pytest.raises(DiceError, match="whole"):
        load("N", language="troll", params={"N": Fraction(1, 2)}, budget=Budget())


def test_each_row_of_a_text_is_rolled_afresh():
    assert sorted(text.lines for text in chances("2'd2")) == [(a, b) for a in "12" for b in "12"]


def test_a_depth_cuts_rounds_and_calls_but_not_repeat_or_rows():
    halves = {(n + 1,): Fraction(1, 2**n) for n in range(1, 6)}
    assert chances("sum accumulate x := d2 until x=2", depth=5) == halves
    down = "function f(n) = if n=0 then 0 else call f(n-1) call f(N)"
    assert chances(down, {"N": 4}, depth=5) == {(0,): 1}
    assert chances(down, {"N": 5}, depth=5) == {}
    assert chances("repeat x := d6 while x>1", depth=1) == {(1,): 1}
    assert list(chances("3'1", depth=1).values()) == [1]


@pytest.mark.parametrize(
    "program, printed",
    [
        pytest.param("sum (1 U " * 100 + "1" + ")" * 100, "101", id="brackets"),
        pytest.param("if 1=1 then (" * 100 + "1" + ") else 0" * 100, "1", id="blocks"),
        pytest.param("1+" * 3000 + "1", "3001", id="sum"),
        pytest.param("1" + "*2/2" * 1500, "1", id="products"),
        pytest.param("count (" + "1 U " * 3000 + "1)", "3001", id="union"),
        pytest.param("x := d1;" + "x := x+1;" * 1500 + "x", "1501", id="bindings"),
        pytest.param("x := d1;" + "if x=0 then 0 else " * 1500 + "7", "7", id="else if"),
        pytest.param('"' + "a|>" * 3000 + 'a"', "a\n" * 3000 + "a", id="lines"),
        pytest.param("9" * 5000 + "+1", "1" + "0" * 5000, id="digits"),
    ],
)
def test_long_and_deep_programs_work(program, printed):
    assert rolled(program) == printed
    assert list(chances(program).values()) == [1]


def test_a_text_cannot_grow_without_limit():
    assert refusal('x := "ab";' + "x := x || x;" * 60 + "x").kind == "limit"
