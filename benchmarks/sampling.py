"""How fast boxcars samples, beside a loop over the `d20` package and a plain NumPy script.

    python benchmarks/sampling.py

Times are CPU, the best of several runs. The exit status is 1 if a goal is missed.
"""

import resource
import subprocess
import sys
import time
from collections import Counter
from functools import partial

import d20
import numpy as np

import boxcars

ROLLS = 1_000_000
LOOP_ROLLS = 10_000
RUNS = 5

LEAST_OVER_LOOP = 100
MOST_BEHIND_NUMPY = 3
MOST_MEGABYTES = 300


def numpy_4d6kh3(rolls):
    dice = np.random.default_rng(1).integers(1, 7, (rolls, 4))
    return np.bincount(np.sort(dice, axis=1)[:, 1:].sum(axis=1))


def numpy_10d10_exploding_kh5(rolls):
    """Each ten adds a die. A row that earns more than five has five tens, so five are enough."""
    rng = np.random.default_rng(1)
    dice = rng.integers(1, 11, (rolls, 10))
    owed = (dice == 10).sum(axis=1)
    extra = []
    while len(extra) < 5:
        more = rng.integers(1, 11, rolls) * (owed > 0)
        owed += (more == 10).astype(int) - (owed > 0)
        extra.append(more)
    pool = np.column_stack([dice, *extra])
    return np.bincount(np.sort(pool, axis=1)[:, -5:].sum(axis=1))


WORKLOADS = [
    ("4d6kh3", "4d6kh3", numpy_4d6kh3),
    ("10d10!kh5", "10d10e10kh5", numpy_10d10_exploding_kh5),
]


def sample(program, rolls):
    return boxcars.ask(program=program, mode="simulate", times=rolls, seed=1).outputs[0].odds


def loop(expression, rolls):
    roller = d20.Roller()
    return Counter(roller.roll(expression).total for _ in range(rolls))


def rate(function, rolls):
    """Rolls a second."""

    def seconds():
        start = time.process_time()
        function(rolls)
        return time.process_time() - start

    return rolls / min(seconds() for _ in range(RUNS))


def check_same_roll(program, counts):
    mean = np.average(np.arange(len(counts)), weights=counts)
    assert abs(mean - sample(program, ROLLS).mean()) < 0.05, f"the script does not roll {program}"


def peak_megabytes(*arguments):
    command = [sys.executable, "-m", "boxcars", "simulate", *arguments]
    subprocess.run(command, check=True, capture_output=True)
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    return peak / 1e6 if sys.platform == "darwin" else peak * 1024 / 1e6


def main():
    megabytes = peak_megabytes("3d6", "-n", "100000000")  # first, since a child inherits our peak
    passes = megabytes < MOST_MEGABYTES
    print("| Roll | boxcars | `d20` loop | NumPy script | Over `d20` | Over NumPy |")
    print("|---|--:|--:|--:|--:|--:|")
    for program, expression, script in WORKLOADS:
        check_same_roll(program, script(ROLLS))
        ours = rate(partial(sample, program), ROLLS)
        looped, scripted = rate(partial(loop, expression), LOOP_ROLLS), rate(script, ROLLS)
        rates = " | ".join(f"{round(each, -2):,.0f}/s" for each in (ours, looped, scripted))
        print(f"| `{program}` | {rates} | {ours / looped:.0f}x | {ours / scripted:.2f}x |")
        passes &= ours >= LEAST_OVER_LOOP * looped and ours * MOST_BEHIND_NUMPY >= scripted
    print(f"\n100 million rolls of 3d6 peak at {megabytes:.0f} MB.")
    return 0 if passes else 1


if __name__ == "__main__":
    sys.exit(main())
