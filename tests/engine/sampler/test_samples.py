"""Seeded samples against exact odds, and what the sampler must refuse."""

import json
import tracemalloc
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from fractions import Fraction
from multiprocessing import get_context
from pathlib import Path

import pytest

from boxcars import Deck, DiceError, Die, Pool, ask, chain, chance, d, fold, parse, rule
from boxcars.report.fit import check

CASES = Path(__file__).parents[2] / "cases"
UNBELIEVABLE = 1e-6


def answered_cases():
    for name in "notation", "troll", "games":
        for line in (CASES / f"{name}.jsonl").read_text(encoding="utf-8").splitlines():
            case = json.loads(line)
            if "outputs" in case:
                yield pytest.param(name, case, id=f"{name}-{case['id']}")


@pytest.mark.parametrize("language, case", list(answered_cases()))
def test_samples_agree_with_the_odds_of_the_model_written_cases(language, case):
    if "game" in case:
        labels = [output["label"] for output in case["outputs"]]
        fields = {"game": case["game"], "params": case["params"], "outputs": labels}
    else:
        fields = {"program": case["program"], "params": case.get("vars")}
        fields |= {"language": case.get("language", language), "dialect": case.get("dialect")}
    for output in ask(**fields, mode="simulate", times=1000, seed=1, check=True).outputs:
        assert output.check.p_value > UNBELIEVABLE, output.label


@rule
def blows(hp):
    return 0 if hp <= 0 else 1 + blows(hp - d(6))


def troll(text):
    return parse(text, language="troll")


DICE = {
    "a table with long weights": Die({1: 10**30, 2: 3 * 10**30 + 1, "x": 10**29}),
    "rolled sides and counts": d(4) @ d(d(6)),
    "a rolled chance": chance(d(4) / 5),
    "fractions": (d(6) / 4).pool(3).highest(2).sum(),
    "totals by faces": 500 @ d(4) + 200 @ Die({-1: 2, 3: 1}),
    "many chances": 900 @ chance(0.3),
    "waits": chance(0.95).pool(3).explode(1).sum(),
    "past 64 bits": (d(3) * 2**61).pool(5).sum() * d(2) ** 70,
    "sides past 64 bits": d(10**30) // 10**29,
    "exploding and kept": d(4).pool(5).explode().highest(3).sum(),
    "unlike dice": Pool(d(4), d(6), d(6)).reroll(1).explode(times=1).lowest(d(3)),
    "a rare condition": (3 @ d(6)).given(lambda total: total > 16),
    "labels": Die(["a", "b", "c"]).pool(4).distinct(),
    "cards": Deck({"land": 5, "spell": 7, "bomb": 1}).deal(d(5)),
    "runs": Deck(list(range(6)) * 2).deal(5).longest_run(),
    "a rule on pools": rule(lambda a, b: (a[0] > b[-1], d(a[0])))(d(6).pool(3), d(4).pool(2)),
    "a rule that calls itself": blows(15),
    "a fold": fold(lambda best, face, a, b: max(best, a - b), 0, d(6).pool(9), d(4).pool(5)),
    "a chain": chain(lambda x: x + d(3) - 2, 0, until={-3, 2}).both,
    "a timed chain": chain(lambda s: (s[1], d(3)), (0, 0), until=(3, 3), times=d(6)).both,
    "a long wait": chain(lambda _: d(50), 0, until=1).steps,
    "recursion": troll("function f(n) = if n=0 then {} else d3 U call f(n-1)\nsum call f(d4)"),
    "a loop on pools": troll("repeat x := 3d4 until (count different x) = 3"),
    "a name inside a loop": troll("x := d4; sum accumulate y := d6 while y <= x"),
    "pairs": troll("if ?0.5 then [d2, 2d2] else 2d2"),
}


@pytest.mark.parametrize("name", DICE)
def test_samples_agree_with_exact_odds(name):
    die = DICE[name]
    exact = d(10).map(lambda x: x - 1) if name == "sides past 64 bits" else die
    assert check(die.simulate(20_000, seed=2), exact.odds()).p_value > UNBELIEVABLE


def test_a_sum_too_large_to_work_out_can_be_sampled():
    sample = (10**9 @ d(6)).simulate(2000, seed=1)
    low, high = sample.mean_interval()
    assert low < 3.5e9 < high
    assert sample.variance() == pytest.approx(Fraction(35, 12) * 10**9, rel=0.1)


def test_a_branch_that_is_not_taken_cannot_fail():
    assert set(parse("x = d3 - 1; if x == 0 then 0 else 2 / x").simulate(500, seed=1)) == {0, 1, 2}


@pytest.mark.parametrize(
    "die, words",
    [
        (1 / (d(1000) - 1), "divide by zero"),
        ((d(1000) - 2) @ d(6), "negative"),
        (d(d(1000) - 1), "at least one side"),
        (d(1).explode(), "never"),
        (d(6).given(7), "no roll"),
        (troll("x := d1000; repeat y := d6 until y < x"), "never"),
        (troll("x := d1000; sum accumulate y := d6 while y >= x"), "never"),
        (chain(lambda x: x, d(1000), until=range(2, 1001)).final, "never"),
        (d(6).pool(10**9).highest().sum(), "limit"),
    ],
    ids=lambda value: "" if isinstance(value, Die) else value,
)
def test_what_goes_wrong_in_any_roll_is_refused(die, words):
    with pytest.raises(DiceError, match=words):
        die.simulate(20_000, seed=1)


def test_a_rule_is_called_once_for_each_case():
    calls = []
    rule(lambda a, b: calls.append((a, b)) or a)(d(6), d(4)).simulate(100_000, seed=1)
    assert len(calls) == 24


@pytest.mark.parametrize("die, rolls", [(3 @ d(6), 5_000_000), (d(6).pool(5000).highest(), 4000)])
def test_memory_does_not_grow_with_the_number_of_rolls(die, rolls):
    tracemalloc.start()
    try:
        assert die.simulate(rolls, seed=1).samples == rolls
        assert tracemalloc.get_traced_memory()[1] < 60e6
    finally:
        tracemalloc.stop()


def test_a_sample_tells_the_seed_that_repeats_it():
    sample = d(100).simulate(1000)
    assert sample.accuracy == "sampled"
    assert d(100).simulate(1000, seed=sample.seed) == sample
    assert d(100).simulate(1000, seed=sample.seed + 1) != sample


def test_a_seed_gives_one_result_on_any_executor():
    die = d(6).pool(4).explode().highest(3).sum() + Die([0, 0, 5])
    alone = die.simulate(50_000, seed=3)
    with ThreadPoolExecutor(3) as threads:
        assert die.simulate(50_000, seed=3, executor=threads) == alone
        assert blows(9).simulate(50_000, seed=3, executor=threads) == blows(9).simulate(
            50_000, seed=3
        )
    with ProcessPoolExecutor(1, get_context("spawn")) as processes:
        assert die.simulate(50_000, seed=3, executor=processes) == alone
        with pytest.raises(DiceError, match="another process"):
            d(6).map(lambda face: face).simulate(10, executor=processes)
