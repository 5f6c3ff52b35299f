"""A refusal says what is wrong, points at it, and suggests what to type."""

import pytest

from boxcars.errors import DiceError
from tests.languages.notation.helpers import distribution


def refusal(text, dialect="default"):
    with pytest.raises(DiceError) as caught:
        distribution(text, dialect)
    return caught.value


@pytest.mark.parametrize(
    ("text", "kind", "culprit", "words"),
    [
        ("2d6+", "syntax", "", "expected dice"),
        ("(d6+2", "syntax", "", "')'"),
        ("# nothing", "syntax", "", "something to roll"),
        ("a = d6", "syntax", "", "end with an output"),
        ("4d6q2", "syntax", "q2", "no modifier"),
        ("1d20 sword", "syntax", "sword", "#"),
        ("1d20+5 to hit", "syntax", "to", "#"),
        ("2d6 d8", "syntax", "d8", "+"),
        ("2d2.9", "syntax", ".", "whole numbers"),
        ("d6!=d6", "syntax", "d6", "space before the sign"),
        ("2 < d6 < 5", "syntax", "<", "do not chain"),
        ("d6min", "syntax", "", "a number after 'min'"),
        ("log(4)", "syntax", "log", "no function"),
        ("max(3d6)", "syntax", "max(3d6)", "highest(3d6)"),
        ("highest(5)", "syntax", "5", "pool"),
        ("highest((3d6))", "syntax", "(3d6)", "pool"),
        ("count = 5", "syntax", "=", "cannot be a name"),
        ("1 + if 1 then 2 else 3", "syntax", "if", "brackets"),
        ("if d6 > 3 then 1", "syntax", "", "'else'"),
        ("[highest 3 of 4d6]", "syntax", "[", "`output` in front"),
        ("d6 [fire", "syntax", "[", "not closed"),
        ('"Sword: d6', "syntax", '"', "not closed"),
        ("d6\n+ 1\n* 2", "syntax", "*", "expected dice"),
        ("1 ≠ 2 and 3 ≥ 1 and\r\n$", "syntax", "$", "expected dice"),
        ("1 + 2d0", "value", "d0", "at least one side"),
        ("d(d4-1)", "value", "d(d4-1)", "at least one side"),
        ("d{1:0}", "value", "d{1:0}", "weight"),
        ("d{1, 2:-1}", "value", "2:-1", "negative"),
        ("d{3..1}", "value", "3..1", "rise"),
        ("d{1/0}", "value", "1/0", "zero"),
        ("d{d6}", "value", "d6", "cannot be rolled"),
        ("(3/2)d6", "value", "(3/2)d6", "floor("),
        ("(d2-2)d6", "value", "(d2-2)d6", "max(0,"),
        ("3d6kh(-1)", "value", "3d6kh(-1)", "negative"),
        ("d1!", "value", "!", "never ends"),
        ("d2r1r2", "value", "r1r2", "never ends"),
        ("d1min2!", "value", "!", "never ends"),
        ("3d6x10", "value", "x10", "3d6*10"),
        ("d6!>=8", "value", "!>=8", "d6! >= 8"),
        ("3d6!=10", "value", "!=10", "3d6 != 10"),
        ("5d10>=8 + 2", "value", ">=8", "5d10cs>=8 + 2 to count, or 5d10 >= 8 + 2"),
        ("2D + 1", "syntax", "D", "sides"),
        ("2d6 x 5", "syntax", "5", "to multiply"),
        ("4d6 drop worse", "syntax", "drop", "dl1"),
        ("d6 => 3", "syntax", ">", ">="),
        ("d6 && d4", "syntax", "&", "`and`"),
        ("chance(30%)", "syntax", ")", "0.3"),
        ("'3d6'", "syntax", "'", "double quotes"),
        ("5d10f1", "value", "f1", "count"),
        ("5d10cs>=8cf=1", "value", "cf=1", "only one count"),
        ("{d6, d8}!", "value", "!", "group"),
        ("{d6, d8}cs", "value", "cs", "needs a test"),
        ("6/(d3-1)", "value", "6/(d3-1)", "zero"),
        ("a = 1/0; 3", "value", "1/0", "zero"),
        ("a = d2; a given a; b = 1/z1", "value", "1/z1", "zero"),
        ("(-8)^(1/3)", "value", "(-8)^(1/3)", "fractional power"),
        ("chance(1.2)", "value", "chance(1.2)", "from 0 to 1"),
        ("a = d6 + 1; highest(a)", "value", "a", "is a number"),
        ("highest(3d6cs)", "value", "3d6cs", "is a number"),
        ("4d6-L", "value", "L", "dl1"),
        ("d20 + bonus", "value", "bonus", "params={'bonus'"),
        ("a = d6; a = 6; a", "value", "a", "=="),
        ("a = d6; a given a > 6", "value", "a > 6", "never true"),
        ("N = 3; 3d6 given 3d6 > N", "value", "3d6 > N", "name the roll"),
        ("d6x2=6", "value", "x2", "dialect foundry"),
        ("4d6u", "value", "u", "unique dice"),
        ("4d6u", "value", "u", "unique dice"),
        ("(" * 101 + "1" + ")" * 101, "limit", "(", "100 levels"),
        ("9^9^9^9", "limit", "9^9^9", "limit"),
        ("d{1..10^12, 0}", "limit", "d{1..10^12, 0}", "memory limit"),
    ],
)
def test_a_refusal_points_at_its_cause(text, kind, culprit, words):
    error = refusal(text)
    assert (error.kind, text[slice(*error.span)]) == (kind, culprit)
    assert words in str(error)


@pytest.mark.parametrize(
    ("dialect", "text", "words"),
    [
        ("avrae", "4d6k", "a number after 'k'"),
        ("foundry", "[[/check dex 15]]", "on the sheet"),
        ("foundry", "d6 to hit", "#"),
        ("roll20", "d6!>1", "never ends"),
        ("roll20", "5d10cs>8f1", "count"),
    ],
)
def test_a_dialect_has_refusals_of_its_own(dialect, text, words):
    assert words in str(refusal(text, dialect))


def test_line_and_column_are_in_the_original_text():
    error = refusal("a = d6\r\na ≥ 2 and $")
    assert (error.line, error.column) == (2, 11)
