"""On random sweeps, each claim in the headline is checked against the numbers."""

import random
import re

import pytest

from boxcars import ask
from boxcars.report.answer import Answer, Axis, Series, Sweep
from tests import command


def random_sweep(rng):
    size, gaps = rng.randint(1, 9), rng.choice([0, 0, 0.3])
    lines = {
        name: [None if rng.random() < gaps else rng.randint(1, 3) for _ in range(size)]
        for name in "abc"[: rng.randint(1, 3)]
    }
    if rng.random() < 0.4 and not gaps:
        lines = {name: sorted(values, reverse=size % 2) for name, values in lines.items()}
    series = [Series(name, "damage", "exact", values) for name, values in lines.items()]
    return lines, Answer(None, sweep=Sweep([Axis("N", range(size))], series)).summary


def leaders(lines, at):
    values = {name: line[at] for name, line in lines.items()}
    if None in values.values():
        return None
    return {name for name, value in values.items() if value == max(values.values())}


def check_movement(values, said):
    known = [value for value in values if value is not None]
    for value, at in re.findall(r"(?:from|to) (\d) at N=(\d)", said):
        assert values[int(at)] == int(value)
    assert ("rises" in said) == (known == sorted(known) and known[0] < known[-1])
    assert ("falls" in said) == (known == sorted(known)[::-1] and known[0] > known[-1])
    assert ("throughout" in said) == (len(values) > 1 and len(set(values)) == 1)
    assert ("answer" in said) == (None in values)


def check_race(lines, said):
    ahead = [leaders(lines, at) for at in range(len(lines["a"]))]
    claims = re.findall(
        r"(?:level|high\w+ with ([a-c, nd]+?))(?: throughout| at ([N=\d to]*\d))", said
    )
    for names, where in claims:
        claimed = set(re.findall(r"\b[a-c]\b", names)) or set(lines)
        numbers = [int(each) for each in re.findall(r"\d+", where)] or [0, len(ahead) - 1]
        if where and "N=" not in where:
            assert ahead.count(claimed) == numbers[0]
        else:
            assert all(each == claimed for each in ahead[numbers[0] : numbers[-1] + 1])
    assert claims or not any(ahead)
    if "lead changes" in said:
        assert not set.intersection(*filter(None, ahead))
    assert ("not every build" in said) == (None in ahead and any(ahead))


def test_every_claim_holds():
    seen = set()
    for seed in range(3000):
        lines, said = random_sweep(random.Random(seed))
        if any(set(values) == {None} for values in lines.values()):
            continue
        if len(lines) == 1 or "builds are level" in said:
            assert all(values == lines["a"] for values in lines.values())
            check_movement(lines["a"], said)
        else:
            check_race(lines, said)
        seen |= set(re.findall("rises|falls|varies|throughout|lead changes|level|elsewhere", said))
    assert len(seen) == 7


def test_a_build_that_never_leads_does_not_change_the_lead():
    builds = ["--build", "a: bonus=7", "--build", "b: bonus=9"]
    sweeps = ["--sweep", "ac=8..25", "--sweep", "attacks=1..4"]
    said = command.answer("dnd5e", "--damage", "2d6+4", *builds, *sweeps)["summary"]
    assert said == "The mean of damage is higher with b at 64 and level at 8 of 72 points."


def test_a_falling_curve_is_solved_for_its_boundary():
    answer = ask(program="2d6 >= T", sweep={"T": "3..12"}, solve="25%")
    assert (answer.solutions[0].at, answer.solutions[0].boundary.at) == (3, 9)
    assert "The last to reach it is T=9 (27.78%); 10 gives 16.67%" in answer.summary


@pytest.mark.parametrize(
    "flags, measure, values",
    [
        (["--measure", "median"], "Nd2", [1, 3]),
        (["--measure", "spread"], "Nd2", [0.5, pytest.approx(0.5**0.5)]),
        (["--measure", "3+"], ">=3", [0, 0.75]),
        (["--view", "summary"], "Nd2", [1, 3]),
        (["--view", "at-least"], ">=4", [0, 0.25]),
        (["--view", "at-most"], "<=4", [1, 1]),
    ],
)
def test_views_and_statistics_in_a_sweep(flags, measure, values):
    last = command.answer("Nd2", "--sweep", "N=1..2", *flags)["sweep"]["series"][-1]
    assert (last["measure"], last["values"]) == (measure, values)


def test_a_mean_that_the_cut_decides_is_given_in_no_form():
    answer = command.answer("2^(d2!)")
    assert answer["outputs"][0]["mean"] is None and "may be infinite" in answer["notes"][0]
    assert ask(program="2^(d2!)").to_csv(view="summary").splitlines()[1].startswith("2^(d2!),,")
