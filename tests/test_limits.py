"""The limits are stated, and whatever is past one is refused in its name."""

import math
from fractions import Fraction
from pathlib import Path

import pytest

from boxcars import DiceError, ask, limits

PAGE = (Path(__file__).parent.parent / "docs" / "limits.md").read_text("utf-8")

AS_STATED = {
    "PROGRAM_BYTES": "| A program | {:,} bytes",
    "FILE_BYTES": "`batch` | {:,} bytes",
    "NESTING": "| {} levels",
    "NUMBER_BITS": "| A number | {:,} bits",
    "ROOT_BITS": "power | {:,} bits",
    "PAIR_VALUES": "in it | {:,} values",
    "POOL_DICE": "| {:,} values",
    "CALL_DEPTH": "| {:,} calls",
    "CHAIN_STATES": "| {:,} states",
    "ROLLED_ROUNDS": "| {:,} rounds",
    "SHOWN_DICE": "| {:,} dice in one roll",
    "SWEEP_POINTS": "| {:,} points",
    "SAMPLE_ROLLS": "by default | {:,} rolls",
    "USUAL_ROLLS": "has {:,} rolls by default",
    "PARAMETER_DIGITS": "parameter | {} digits",
    "PROFILES": "| {} profiles",
    "MEMORY_BYTES": "| Memory | {giga:g} GB",
    "COMMAND_SECONDS": "| Time | {:g} s;",
    "SERVER_SECONDS": "; {:g} s in the server",
    "TAIL": "leaves out | {:g} |",
    "EXACT_TOTAL_BITS": "total passes {:,} bits",
    "EXACT_TABLE_BITS": "is within {:,} bits",
    "ROUNDED_BITS": "rounded to {:,} bits",
    "PASTED_CHARACTERS": "phrases | {:,} characters",
    "GAME_MOVES": "| {:,} moves",
    "REROLL_PICKS": "| {:,} picks",
    "EXACT_WORK": "about {:g} seconds",
    "EXACT_BYTES": "or {mega:g} MB",
    "PRECISIONS": "to {0[0]} bits",
    "ROUNDING_ERROR": "by more than {:g}.",
}


@pytest.mark.parametrize("name", [name for name in vars(limits) if name.isupper()])
def test_the_manual_states_each_limit(name):
    value = getattr(limits, name)
    size = value if isinstance(value, int) else 0
    assert AS_STATED.get(name, " {:,} ").format(value, giga=size / 1e9, mega=size / 1e6) in PAGE


DOUBLING = "function f(x, n) = if n = 0 then x else call f([x, x], n - 1)\ncall f(d2, 90)"
PAST_A_FIXED_LIMIT = {
    "program": ("notation", "1" + " " * limits.PROGRAM_BYTES, "1,000,000 bytes"),
    "brackets": ("notation", "(" * 5000 + "1" + ")" * 5000, "100 levels"),
    "Troll's brackets": ("troll", "{" * 5000 + "}" * 5000, "100 levels"),
    "AnyDice's brackets": ("anydice", "output " + "(" * 5000, "100 levels"),
    "numeral": ("notation", "9" * 400_000, "1,048,576 bits"),
    "tower": ("notation", "9^9^9^9", "1,048,576 bits"),
    "long product": ("notation", "*".join(["2^9999"] * 200), "1,048,576 bits"),
    "squaring": (
        "troll",
        "function f(n) = if n=0 then 0 else call f(n*n)\ncall f(3)",
        "1,048,576 bits",
    ),
    "root": ("notation", "(3^600000)^(1/2)", "16,384 bits"),
    "fine root": ("notation", "2^(1/3^600000)", "16,384 bits"),
    "range": ("troll", "1..1000000000000", "10,000,000 values"),
    "doubled pair": ("troll", DOUBLING, "100,000 values"),
}


@pytest.mark.parametrize("mode", ["odds", "roll", "simulate"])
@pytest.mark.parametrize("case", PAST_A_FIXED_LIMIT)
def test_a_refusal_names_its_limit(case, mode):
    language, program, limit = PAST_A_FIXED_LIMIT[case]
    with pytest.raises(DiceError, match=f"limit of {limit}") as refused:
        ask(program=program, language=language, mode=mode)
    assert refused.value.kind == "limit"


@pytest.mark.parametrize("start", ["", "sum ", "output "])
def test_a_program_too_long_for_the_time_limit_is_not_begun(start):
    with pytest.raises(DiceError, match=r"program is too large.*time limit of 3 s"):
        ask(program=start + "1+" * 490_000 + "1", time_limit=3)


def test_a_recursion_that_is_too_wide_is_refused_by_its_pace():
    program = """set "maximum function depth" to 50000
        function: duel A:n against B:n {
          if A * B = 0 { result: A - B }
          result: [hit d2 - 1 of A against B]
        }
        function: hit X:n of A:n against B:n { result: [duel A - X against B - 1 + X] }
        output [duel 3000 against 3000]"""
    with pytest.raises(DiceError, match="this recursion is too large"):
        ask(program=program, time_limit=30)


def test_names_in_use_at_once_are_held_to_the_memory_limit():
    names = [f"a{i}" for i in range(10_000)]
    program = "".join(f"{name} = d2\n" for name in names) + "+".join(names)
    with pytest.raises(DiceError, match=r"memory limit of 200 MB.*memory_limit="):
        ask(program=program, memory_limit=200_000_000)


@pytest.mark.parametrize(
    "language, program, value",
    [
        ("notation", "+".join(f"1/{n}/{n + 1}" for n in range(1, 3000)), Fraction(2999, 3000)),
        ("notation", "*".join(map(str, range(1, 300))), math.factorial(299)),
        ("notation", "repeat(999, d1/3)", 333),
        ("notation", "if d1 == 0 then 0 else " * 3000 + "7", 7),
        ("troll", "+".join(["d1"] * 5000), 5000),
        ("troll", "if d1 = 0 then 0 else " * 3000 + "7", 7),
    ],
    ids=range(6),
)
def test_length_is_not_nesting(language, program, value):
    assert dict(ask(program=program, language=language).outputs[0].odds) == {value: 1}
    assert ask(program=program, language=language, mode="roll").rolls[0].value == value
