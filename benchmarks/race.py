"""Race boxcars against Icepool on the workloads, and check that their answers agree.

    python -m benchmarks.race [--growth] [--mean 30] [--least 0.8] [NAME ...]

Each side runs in a fresh process, so no cache helps it. The time is CPU time from the question to
the weights as Python integers, without imports. boxcars starts from the program's text, and
Icepool from an expert's code. It prints a Markdown table.
"""

import argparse
import multiprocessing
import os
import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple, TypeVar

from benchmarks.startup import BOXCARS
from benchmarks.workloads import TEN_TIMES, WORKLOADS, Workload

T = TypeVar("T")

LONG_RUN_SECONDS = 3


class Run(NamedTuple):
    seconds: float
    megabytes: float
    weights: dict[int, int]
    total: int


def peak_megabytes() -> float:
    """`ru_maxrss` would count the parent's memory too, where it is inherited."""
    try:
        with open("/proc/self/status") as status:
            return next(int(line.split()[1]) for line in status if "VmHWM" in line) / 1000
    except OSError:
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6


def run_icepool(index: int) -> Run:
    start = time.process_time()
    die = WORKLOADS[index].build_icepool()
    seconds = time.process_time() - start
    weights = {int(outcome): weight for outcome, weight in die.items() if weight}
    return Run(seconds, peak_megabytes(), weights, die.denominator())


def run_boxcars(index: int) -> Run:
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # or its idle threads spin on into the timed part
    import numpy  # noqa: F401  (loaded on first use, and imports are not timed)

    from boxcars import ask

    workload = WORKLOADS[index]
    program, language = workload.program, workload.language
    ask(program="output 2d2" if language == "anydice" else "sum(2d2)", language=language)
    start = time.process_time()
    odds = ask(program=program, language=language).outputs[0].odds
    weights = dict(odds.weights)
    seconds = time.process_time() - start
    return Run(seconds, peak_megabytes(), weights, odds.total)


def ten_times(index: int) -> str:
    """As a user asks it: a whole process, with a time limit of 10 s."""
    workload = WORKLOADS[index]
    program = workload.program
    for small, large in TEN_TIMES[workload.name].items():
        program = program.replace(small, large)
    command = [BOXCARS, program, "--language", workload.language, "--view", "summary"]
    command += ["--time-limit", "10"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        printed = process.stdout.read() if process.stdout else b""
        _, status, usage = os.wait4(process.pid, 0)
    seconds = f"{usage.ru_utime + usage.ru_stime:.1f} s"
    if status:
        return f"refused in {seconds}"
    return f"{seconds}, {usage.ru_maxrss / 1000:,.0f} MB" + ", rounded" * (
        b"rounded" in printed.lower()
    )


def fresh(task: Callable[[int], T], index: int) -> T:
    with multiprocessing.get_context("spawn").Pool(1) as process:
        return process.apply(task, (index,))


def best_of(runs: int, side: Callable[[int], Run], index: int) -> Run:
    done: list[Run] = []
    while len(done) < runs and all(run.seconds < LONG_RUN_SECONDS for run in done):
        done.append(fresh(side, index))
    return min(done, key=lambda run: run.seconds)


def agree(a: Run, b: Run, tolerance: Fraction) -> bool:
    allowed = tolerance * a.total * b.total
    return all(
        abs(a.weights.get(x, 0) * b.total - b.weights.get(x, 0) * a.total) <= allowed
        for x in a.weights.keys() | b.weights.keys()
    )


def race(workload: Workload, runs: int, with_growth: bool) -> float:
    """Print the workload's row, and return Icepool's time over ours."""
    index = WORKLOADS.index(workload)
    theirs, ours = best_of(runs, run_icepool, index), best_of(runs, run_boxcars, index)
    if not agree(theirs, ours, workload.tolerance):
        sys.exit(f"{workload.name}: the answers differ")
    ratio = theirs.seconds / ours.seconds
    cells = [workload.name, workload.language, f"{theirs.seconds * 1000:,.0f}"]
    cells += [f"{ours.seconds * 1000:,.1f}", f"{ratio:,.0f}" if ratio > 10 else f"{ratio:.1f}"]
    cells += [f"{theirs.megabytes:.0f}", f"{ours.megabytes:.0f}"]
    if with_growth:
        cells.append(fresh(ten_times, index))
    print(f"| {' | '.join(cells)} |", flush=True)
    return ratio


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--language")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--growth", action="store_true", help="also run ours at ten times the size")
    parser.add_argument("--mean", type=float, default=0, help="geometric mean to reach")
    parser.add_argument("--least", type=float, default=0, help="ratio that each must reach")
    args = parser.parse_args()

    heads = [
        "Workload",
        "Language",
        "Icepool ms",
        "boxcars ms",
        "Ratio",
        "Icepool MB",
        "boxcars MB",
    ]
    heads += ["At ten times the size"] * args.growth
    print(f"| {' | '.join(heads)} |\n|---|---|{'--:|' * (len(heads) - 2)}")
    ratios = [
        race(workload, args.runs, args.growth)
        for workload in WORKLOADS
        if workload.name in (args.names or [workload.name])
        and args.language in (None, workload.language)
    ]
    mean, least = statistics.geometric_mean(ratios), min(ratios)
    print(f"\nGeometric mean {mean:.0f}, least {least:.1f}.")
    return 0 if mean >= args.mean and least >= args.least else 1


if __name__ == "__main__":
    sys.exit(main())
