"""Samples as questions: seeds, precision, limits, interrupts, processes and Dask."""

import json
import multiprocessing

import pytest

from boxcars import DiceError, ask
from boxcars.questions.asking import answer
from boxcars.questions.executors import executor
from boxcars.questions.question import read

SAMPLES = [
    {"program": "10d10!kh5", "mode": "simulate", "times": 100_000, "seed": 1},
    {"program": "2d6", "mode": "simulate", "precision": "0.2%", "seed": 1},
    {"game": "pity", "params": {"preset": "genshin"}, "mode": "simulate", "times": 5000, "seed": 1},
]
SWEEP = {"program": "Nd6kh3", "sweep": {"N": "3..12"}}


def simulate(program, **fields):
    return ask(program=program, mode="simulate", **fields)


def assert_same_as_alone(workers):
    for fields in *SAMPLES, SWEEP:
        assert ask(**fields, executor=workers).to_json() == ask(**fields).to_json()
    with pytest.raises(DiceError, match="divide by zero") as caught:
        simulate("1 / (d6 - 1)", executor=workers)
    assert caught.value.line == 1


def test_a_sample_is_marked_and_has_intervals():
    data = json.loads(simulate("2d2", seed=5).to_json())
    [output] = data["outputs"]
    assert (output["accuracy"], output["samples"], data["seed"]) == ("sampled", 1_000_000, 5)
    for (low, high), truth in zip(output["intervals"], [0.25, 0.5, 0.25], strict=True):
        assert high - low < 0.002
        assert low - 0.001 < truth < high + 0.001


def test_a_run_without_a_seed_tells_the_one_it_used():
    first = simulate("d100", times=500)
    assert simulate("d100", times=500, seed=first.seed).to_json() == first.to_json()


def test_an_output_does_not_depend_on_what_else_is_asked():
    program = 'output d6 named "a" output d8 named "b"'
    both, one = (simulate(program, times=500, seed=1, outputs=o) for o in ([], ["b"]))
    assert both.outputs[1].odds == one.outputs[0].odds


def test_precision_rolls_until_every_interval_is_that_tight():
    odds = simulate("d2", precision="0.1%", seed=1).outputs[0].odds
    for outcome, chance in odds.items():
        low, high = odds.interval(outcome)
        assert chance - 0.001 <= low and high <= chance + 0.001
    assert 960_000 < odds.samples < 1_050_000  # 1.96^2 / 4 / 0.001^2 is 960,400


def test_times_caps_a_precision():
    found = simulate("d2", precision=0.001, times=100)
    assert found.outputs[0].odds.samples == 100
    assert "precision is only" in found.notes[0]


@pytest.mark.parametrize("precision", ["tight", "0", -1, "80%", 1e-300])
def test_a_precision_out_of_range_is_refused(precision):
    with pytest.raises(DiceError, match="precision"):
        simulate("d6", precision=precision)


def test_a_sample_does_not_need_the_exact_odds_unless_it_is_checked():
    assert simulate("1000000000d6", times=100).outputs[0].odds.samples == 100
    with pytest.raises(DiceError, match="check= needs the exact odds"):
        simulate("1000000000d6", times=100, check=True)


def test_rolls_that_were_asked_for_and_do_not_fit_are_refused():
    with pytest.raises(DiceError, match="time limit") as caught:
        simulate("3d6", times=10**13, time_limit=0.2)
    assert "simulate" not in caught.value.hint


def test_an_interrupt_gives_what_was_gathered():
    def interrupt(done, total):
        if done >= 4000:
            raise KeyboardInterrupt

    found = answer(read({"program": "3d6", "mode": "simulate", "seed": 1}), progress=interrupt)
    assert found.notes == ["Stopped by Ctrl-C after 4,000 rolls."]
    assert found.outputs[0].odds == simulate("3d6", times=4000, seed=1).outputs[0].odds


def test_processes_give_the_same_answers_and_end_afterwards():
    before = multiprocessing.active_children()
    with executor(jobs=2) as processes:
        assert_same_as_alone(processes)
    assert set(multiprocessing.active_children()) <= set(before)


@pytest.mark.filterwarnings("error")
def test_processes_end_quietly_with_large_results_on_their_way():
    with executor(jobs=2) as processes:
        futures = [processes.submit(bytes, 20_000_000) for _ in range(30)]
        assert len(futures[1].result()) == 20_000_000
        futures[-1].cancel()
    assert all(future.done() for future in futures)


def test_a_dask_cluster_gives_the_same_answers():
    from distributed import LocalCluster

    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "scheduler_port": 0}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **loopback) as cluster,
        executor(scheduler=cluster.scheduler_address) as workers,
    ):
        assert_same_as_alone(workers)


def test_workers_are_local_or_on_a_cluster():
    with pytest.raises(DiceError, match="not both"):
        executor(jobs=2, scheduler="tcp://127.0.0.1:1")
