import random
import re
from fractions import Fraction

import pytest

from boxcars import d, highest
from boxcars.core.budget import Budget
from boxcars.engine import exact
from boxcars.engine.working import derive
from boxcars.languages.loading import load
from tests.troll_programs import compose, truth


def working(text, language="auto"):
    """The steps, once their figure has been held to the engine's."""
    program = load(text, language=language, budget=Budget())
    output = program.outputs[0]
    odds = exact.odds(program.closed(output), Budget(20))
    steps, figure = derive(program, output, Budget(20))
    if not odds.is_numeric:
        assert figure is None
    elif odds.accuracy == "exact":
        assert figure == odds.exact_mean()
    else:
        listed = Fraction(sum(x * weight for x, weight in odds.weights.items()), odds.total)
        assert float(figure) == pytest.approx(float(listed), abs=1e-8, rel=1e-8)
    check_arithmetic(steps)
    return steps


def check_arithmetic(steps):
    """Each equation between exact figures is true as it is printed."""
    for step in steps:
        for left, right in re.findall(r": ([-+x/()^\d ]+) = (-?[\d/]+)\.$", step):
            python = re.sub(r"\d+", r"Fraction(\g<0>)", left).replace("x", "*").replace("^", "**")
            assert eval(python) == Fraction(right), step


@pytest.mark.parametrize(
    "program, method, answer",
    [
        ("d6 >= 4", "3 of the 6 faces", "3/6, or 50%"),
        ("3d6 >= 15", "10 + 6 + 3 + 1 = 20", "20/216, or 9.26%"),
        ("4d6kh3", "15,869 / 1,296", "15869/1296, or about 12.24"),
        ("2d6cs=1 >= 1", "1 - 25/36 = 11/36", "11/36, or 30.56%"),
        ("repeat(5, chance(0.1)) >= 1", "(9/10)^5", "40951/100000, or 40.95%"),
        ("d6 == 1 or d6 == 1 or d4 == 1", "5/6 x 5/6 x 3/4", "69/144, or 47.92%"),
        ("2d20kh1 + 5 >= 14", "8/20 x 8/20 = 64/400", "336/400, or 84%"),
        ("2d20kl1 >= 9", "12/20 x 12/20", "144/400, or 36%"),
        ("4d20cs=20 == 4", "(1/20)^4", "1/160000, or 0.00063%"),
        ("d10 == 9 and d100 >= 75", "1/10 x 26/100", "26/1000, or 2.6%"),
        ("not d6 == 6", "1 - 1/6", "5/6, or 83.33%"),
        ("d6 == 1 or d8 == 1", "1/6 + 1/8 - 1/48", "13/48, or 27.08%"),
        ("a = d6; a >= 5 or a % 2 == 0", "2/6 + 3/6 - 1/6", "4/6, or 66.67%"),
        ("a = d6; a == 1 or a == 6", "cannot both happen", "2/6, or 33.33%"),
        ("a = d4; a > 2 and a > d6", "2/24 + 3/24", "5/24, or 20.83%"),
        ("a = d20; a == 20 or (a != 1 and a + 5 >= 15)", "10 to 20", "11/20, or 55%"),
        ("a = d6; a >= 4 given a % 2 == 0", "2/6 out of 3/6", "2/3, or 66.67%"),
        ("d6 > d12", "0 + 1 + 2 + 3 + 4 + 5 = 15", "15/72, or 20.83%"),
        ("2d6 == 6", "6 x 6 = 36", "5/36, or 13.89%"),
        ("2d6 > 2d10", "36 x 100", "645/3600, or 17.92%"),
        ("repeat(10, chance(8/27)) >= 3", "45 ways x (8/27)^2 x (19/27)^8 = 23.76%", "60.73%"),
        ("100d6cs>=4 >= 55", "choose k of 100", "18.41%"),
        ("3d6 - d4 + 2", "10.5 - 2.5 + 2", "10"),
        ("((10d6cs>=3)d6cs>=3)d6cs<5", "40/9 x 2/3", "80/27, or about 2.96"),
        ("a = d20; if a == 20 then 2d8 else if a > 9 then d8 else 0", "1/20 x 9", "2.7"),
        ("d6!", "average = 3.5 + 1/6 x average", "4.2"),
        ("7d10!cs>=8", "7 x 1/3", "7/3, or about 2.33"),
        ("7d10!cs>=8 >= 1", "(7/10)^7", "9176457/10000000, or 91.76%"),
        ("2d6!cs=1 >= 1", "1/6 + 1/6 x chance", "9/25, or 36%"),
        ("d6! >= 15", "1/36 x 4/6", "4/216, or 1.85%"),
        ("p = 6d10; count(p >= 8) > count(p == 1)", "count(p >= 8) runs from 0 to 6", "%"),
        ("count 7<5d10", "5 x 0.3", "1.5"),
        ("sum accumulate x := d10 until x<9", "2/10 x average", "6.875"),
        ('if 4<d6 then "hit" else "miss"', 'likeliest is "miss": 4/6', "2/6, or 33.33%"),
        ("output 2d2", "2 x 1.5 = 3", "3"),
    ],
)
def test_the_method_that_fits_is_used_and_ends_on_the_answer(program, method, answer):
    steps = working(program)
    assert method in " ".join(steps)
    assert steps[-1].endswith(f"{answer}.")
    assert len(steps) <= 10 and all(step.isascii() for step in steps)


def test_python_dice_are_explained_too():
    assert "8/20 x 8/20" in " ".join((highest(d(20), d(20)) >= 9).explain())
    assert "3.5 + 1/6 x average" in " ".join(d(6).explode().explain())
    assert "5 ways x 3/10" in " ".join((5 @ (d(10) >= 8) >= 2).explain())


@pytest.mark.parametrize(
    "program",
    [
        "d2+" * 500 + "1",
        "a = d6; " + "if a == 0 then 0 else " * 500 + "a",
        "if d1 == 1 then d6 else 1/0",
        "d6 * 10^5000",
        "0d6",
        "7",
    ],
    ids=lambda program: program[:30],
)
def test_long_and_odd_programs_get_a_short_working(program):
    assert len(" ".join(working(program))) < 1000


NUMBERS = """d4|d6|z3|2|2d4|3d4kh2|2d6kl1|2d6kh1|d4!
    |2d4!cs>=3|2d4!cs=1|3d4cs>2|d6ro<3|d4r1|dF|a|a|b|N + N|N - N|N * N|N / 2|-N
    |max(N, N)|min(N, N)|repeat(3, T)|repeat(d3, N)|if T then N else N"""
TESTS = """N C N|N C K|N C K|K C N|N + K C K|T and T|T or T|not T|chance(0.3)|repeat(4, T) C K
    |if T then T else T"""


def notation(rng, kind, depth):
    if kind in "CK":
        return rng.choice(["<", "<=", ">", ">=", "==", "!="] if kind == "C" else "011235")
    forms = [form.strip() for form in (NUMBERS if kind == "N" else TESTS).split("|")]
    if depth <= 0:
        forms = [form for form in forms if "T" not in form and (kind == "T" or "N" not in form)]
    filled = re.sub(
        r"\b[NTCK]\b", lambda hole: notation(rng, hole[0], depth - 1), rng.choice(forms)
    )
    return f"({filled})"


@pytest.mark.parametrize("seed", range(4))
def test_the_last_figure_is_the_engines_on_random_notation(seed):
    rng = random.Random(seed)
    for _ in range(60):
        condition = rng.choice(["", "", "", " given a > 1"])
        program = f"a = d6; b = 2d3; {notation(rng, rng.choice('NTT'), 2)}{condition}"
        print(program)
        working(program, "notation")


def test_the_last_figure_is_the_engines_on_random_troll():
    for program in map(compose, range(150)):
        if truth(program) not in (None, "error"):
            print(program)
            working(program, "troll")
