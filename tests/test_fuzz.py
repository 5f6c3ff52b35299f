"""Mangled programs and army lists end in an answer or a refusal, from the text to every format.

The tests try a few seeds. To search on, in a shell with `ulimit -v`:

    python -m tests.test_fuzz program|army FIRST_SEED SECONDS
"""

import json
import re
import sys
import time
from importlib.resources import files
from itertools import count
from pathlib import Path
from random import Random

import pytest

from boxcars.core.budget import Budget
from boxcars.errors import DiceError
from boxcars.languages.loading import DIALECTS
from boxcars.questions.army_files import from_bytes
from boxcars.questions.asking import answer
from boxcars.questions.question import read
from boxcars.report import FORMATS, VIEWS, render
from boxcars.report.errors import error_text

CASES = [
    json.loads(line)
    for name in ("notation", "pasted", "pasted", "mechanics", "best-play")
    for line in (Path(__file__).with_name("cases") / f"{name}.jsonl").read_bytes().splitlines()
]
TOKEN = re.compile(r"[A-Za-z_]+|\d+|\s+|.")
TOKENS = sorted({token for case in CASES for token in TOKEN.findall(case["program"])})
NUMBERS = ["0", "1", "2", "-1", "0.5", "(1/3)", "99", "1e9", "9" * 30, "9" * 5000, "d0", "d2", "٣"]
PIECES = ["[[", "]]", "{{", "}}", "?{", "@{", "&{", "..", '""', "{}", "()", *"\n\r\t\0\x1b²İ\ud800"]

ROSTER = (files("boxcars.armies") / "example.ros").read_text("utf-8").partition("\n")[2]
FIELD = re.compile(r'(?:(?<==")|(?<=>)(?=[^<\s]))([^"<]*)')
PHRASES = ["", "-", "N/A", "inf", "nan", "7+", "1+", "D", "2D6+D3", "D6-9", "Anti-X 9+", "Melta D3"]


def mangled(text, rng, pieces):
    tokens = TOKEN.findall(text) or [""]
    for _ in range(rng.choice([1, 1, 1, 2, 4])):
        place = rng.randrange(len(tokens))
        match rng.randrange(8):
            case 0:
                tokens[place] = ""
            case 1:  # a long run finds deep recursion and slow patterns
                tokens[place] = "".join(tokens[place : place + rng.randint(1, 4)])[:20] * 2000
            case 2:
                tokens[place] += rng.choice(PIECES)
            case 3:
                tokens[place] += rng.choice(pieces)
            case 4:
                tokens[place] = rng.choice(pieces)
            case 5:
                tokens[place] = rng.choice(tokens)
            case _:
                numbers = [i for i, token in enumerate(tokens) if token.isdigit()]
                tokens[rng.choice(numbers or [place])] = rng.choice(NUMBERS)
    return "".join(tokens)


def program(rng):
    case = rng.choice(CASES)
    pieces = rng.choice([TOKENS, TOKENS, [rng.choice(CASES)["program"]]])
    return {
        "program": mangled(case["program"], rng, pieces),
        "params": case.get("vars"),
        "dialect": rng.choice([case.get("dialect"), case.get("dialect"), rng.choice([*DIALECTS])]),
    } | rng.choice([{}, {}, {"explain": True}, {"mode": "roll"}, {"mode": "simulate", "times": 9}])


def army(rng):
    parts = FIELD.split(ROSTER)  # every other one is a name, a number or a rule
    for place in rng.sample(range(1, len(parts), 2), rng.choice([2, 8, 20])):
        parts[place] = mangled(parts[place], rng, PHRASES + parts[1::2])
    text = re.sub("[\0\x1b\ud800]", "", "".join(parts))  # XML itself would refuse these
    found = from_bytes(text.encode(), "it")
    return {"army": found | {"units": rng.sample(found["units"], 1)}, "against": found}


def is_answered(make, seed):
    rng = Random(seed)
    try:
        found = answer(read(make(rng)), Budget(0.3, 300_000_000))
        render(found, rng.choice(FORMATS), rng.choice(VIEWS), budget=Budget(1))
    except DiceError as error:
        if error.kind == "internal":
            raise
        assert "\x1b" not in error_text(error)
        return False
    return True


@pytest.mark.parametrize("make, seeds", [(program, 200), (army, 20)])
def test_mangled_input_is_answered_or_refused(make, seeds):
    assert {is_answered(make, seed) for seed in range(seeds)} == {True, False}


@pytest.mark.parametrize(
    "text",
    ["d6" + " " * 19_000 + "+", "4d6 reroll " + "1" * 19_000 + "x", "4d6" + " adv" * 4900],
    ids=["spaces", "digits", "phrases"],
)
def test_a_long_run_does_not_use_up_the_time_limit(text):
    with pytest.raises(DiceError) as refusal:
        answer(read({"program": text, "language": "notation"}), Budget(30))
    assert "time limit" not in refusal.value.message


@pytest.mark.parametrize("text", ['draw(deck{"miss", N}, 1)', 'd{"miss", N}'])
def test_a_word_beside_a_number_too_long_to_print(text):
    found = answer(read({"program": text.replace("N", "9" * 5000)}))
    assert len(json.loads(found.to_json())["outputs"][0]["outcomes"]) == 2


def search(kind, first_seed, seconds):
    """Print each seed that fails or is slow."""
    for seed in count(int(first_seed)):
        if (start := time.process_time()) > float(seconds):
            print(f"Tried up to {seed}.")
            break
        try:
            is_answered({"program": program, "army": army}[kind], seed)
        except Exception as error:
            print(seed, repr(error)[:200], flush=True)
        if (spent := time.process_time() - start) > 1.5:
            print(seed, f"took {spent:.1f} s", flush=True)


if __name__ == "__main__":
    search(*sys.argv[1:])
