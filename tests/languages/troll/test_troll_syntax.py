import random

import pytest

from boxcars.core.budget import Budget
from boxcars.errors import DiceError
from boxcars.languages import detection, troll
from boxcars.languages.loading import load
from boxcars.languages.text import Text
from boxcars.languages.troll.parser import parse
from tests.troll_programs import chances


def shape(form):
    form = form.unbracketed()
    return form.kind, form.word, [shape(part) for part in form.parts]


def read(program):
    return shape(parse(program, Budget()).main)


def refusal(program):
    with pytest.raises(DiceError) as caught:
        load(program, language="troll", params={}, budget=Budget())
    return caught.value.at(source=program)


@pytest.mark.parametrize(
    "written, meant",
    [
        ("sum 3d6 + 1", "(sum (3d6)) + 1"),
        ("count 4<5d6", "count (4<(5d6))"),
        ("max a > max b", "max (a > (max b))"),
        ("%1 p = %2 p", "%1 (p = (%2 p))"),
        ("r+5>=15", "r + (5>=15)"),
        ("2<=4>=2d6", "2 <= (4 >= (2d6))"),
        ("-7/2", "(-7)/2"),
        ("-1<3", "-(1<3)"),
        ("-2d6", "-(2d6)"),
        ("1-2-3*4/5", "(1-2)-((3*4)/5)"),
        ("3#2<d3", "(3#2) < (d3)"),
        ("2#3#d4", "2#(3#(d4))"),
        ("1..3 drop 2", "1..(3 drop 2)"),
        ("a drop b keep c -- e pick 2", "(((a drop b) keep c) -- e) pick 2"),
        ("1 U {} & 3", "1 U ({} & 3)"),
        ("!a=b & c", "(!(a=b)) & c"),
        ("N~2 d3", "N ~ (2d3)"),
        ("N~2 + 1", "(N~2) + 1"),
        ("if c then 1 else 2 + 10", "if c then 1 else (2+10)"),
        ("accumulate x := d6 while x=6 + 3", "accumulate x := d6 while ((x=6)+3)"),
        ("6'sum 3d6", "6 ' (sum (3d6))"),
        ('"a" || "b" <| "c"', '"a" || ("b" <| "c")'),
        ("d sum 2d6", "d (sum (2d6))"),
        ("7 mod -3", "7 mod (-3)"),
        ("1 + x := d3; x*x", "1 + (x := d3; (x*x))"),
        ("2d6d4", "2d(6d4)"),
        ("2d3#4", "2d(3#4)"),
        ("d6d4", "(d6)d4"),
        ("d3#4", "(d3)#4"),
        ("largest 2 d6", "largest (2) (d6)"),
        ("largest 1+1 3d6", "largest (1+1) (3d6)"),
        ("largest d2 3d6 + 1", "(largest (d2) (3d6)) + 1"),
        ("sum2d4", "sum (2 d 4)"),
        ("2D2@2Z2", "(2 d 2) U (2 z 2)"),
        ("0..2", "(0) .. (2)"),
        ("5- -5", "5 - (-5)"),
        ("1 \\ one\r\n+ 2 \\ two\r+\f3", "1 + 2 + 3"),
        ("\ufeffsum\xa03d6 − 2 × 3", "sum 3d6 - 2 * 3"),
        ("“hit” || 2’4 ≤ d6", '"hit" || 2\'4 <= d6'),
    ],
)
def test_grouping_and_spelling(written, meant):
    assert read(written) == read(meant)


@pytest.mark.parametrize(
    "program, column, words",
    [
        ("sum Nd6", 7, "'N d6'"),
        ("x1 := 2; x1", 2, "letters only"),
        ("1..2..3", 5, "brackets"),
        ("sum 2'd6", 6, "brackets"),
        ("x := d6;", 9, "comes the result"),
        ("d6; d6", 3, "only ends a binding"),
        ("if 1 then 2", 12, "'else'"),
        ("?1.0", 3, "?0.25"),
        ("?1", 2, "chance below 1"),
        ("0.5", 1, "?0.25"),
        ("00.5", 3, "'.'"),
        ("d6 $ 2", 4, "'$'"),
        ("d6\x00", 3, "U+0000"),
        ("5 – 1", 3, "'--'"),
        ('"open', 1, "not closed"),
        ('"a\tb"', 1, "tabs"),
        ("{1,}", 4, "a value"),
        ("[1,2,3]", 5, "two parts"),
        ("largest N-1 4d6", 13, "(N-1)"),
        ("let x := 1; x", 1, "binding"),
        ("foreach d in 1..3 do 1", 9, "keyword"),
        ("1 == 1", 4, "written ="),
        ("1 != 2", 3, "=/="),
        ("f(1)", 2, "call f"),
        ("function f(x) = x d6", 21, "brackets"),
        ("function f() = 1 call f(1)", 12, "a name"),
        ("function f(x,x) = x call f(1,2)", 14, "both called"),
        ("compositional f(0,median,+) 1", 19, "name of a function"),
        ("", 1, "a value"),
    ],
)
def test_a_syntax_error_points_at_its_cause(program, column, words):
    error = refusal(program)
    assert (error.kind, error.column) == ("syntax", column)
    assert words in str(error)


@pytest.mark.parametrize(
    "program, names, expected",
    [
        ("6#sum 3d6", [], True),
        ("1d20+5 # attack", [], False),
        ("N d6", ["N"], True),
        ("N := N~2; N d6", [], True),
        ("(x := d6; x) + x", [], False),
        ("repeat x := x until 1", [], False),
        ("4d6kh3", [], False),
    ],
)
def test_a_text_is_troll_if_it_parses_and_its_names_are_known(program, names, expected):
    assert detection._is_troll(Text(program, Budget()), names) is expected


def test_highlighting_names_each_token_even_in_a_broken_program():
    tokens = troll.highlight('sum N d6 + ?0.5 "a" $ \\ why')
    kinds = "keyword name dice number operator operator number string error comment"
    assert [token.kind for token in tokens] == kinds.split()


def test_nesting_past_the_limit_is_refused():
    assert refusal("(" * 101 + "1" + ")" * 101).kind == "limit"
    assert refusal("if " * 5000 + "1").kind == "limit"


def test_any_text_is_answered_or_is_refused():
    pieces = """d z U sum count largest pick drop if then else foreach in do repeat accumulate while
        function compositional call x f 0 2 0.5 "a|>" " + - * / -- .. & # ? ! ~ ' := ; , ( ) { } [ ]
        = < %1 || \\ é""".split()  # noqa: SIM905
    rng, answered = random.Random(1), 0
    for _ in range(4000):
        program = rng.choice(["", " "]).join(rng.choices(pieces, k=rng.randrange(1, 6)))
        try:
            answered += bool(chances(program, {"x": 1}))
        except DiceError as error:
            assert error.kind in ("syntax", "value") and error.span.start <= len(program)
    assert answered > 50
