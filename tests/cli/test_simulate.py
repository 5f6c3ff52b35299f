"""`boxcars simulate`, as a user runs it."""

import signal
import subprocess
import sys
from functools import partial

import pytest

from tests.command import BOXCARS, answer, refusal, run

SAMPLE = ["simulate", "4d6kh3", "-n", 20_000, "--seed", 1]


def test_jobs_do_not_change_a_seeded_sample():
    assert answer(*SAMPLE, "--jobs", 2) == answer(*SAMPLE)


def test_check_gives_a_verdict_beside_the_exact_odds():
    text = run(*SAMPLE, "--check").stdout
    assert "Exact" in text
    assert "The sample agrees with the exact odds" in text


def test_a_calculator_can_be_simulated():
    found = answer("binomial", "--tries", 5, "--chance", 0.5, "--simulate", "-n", 100)
    assert {(each["accuracy"], each["samples"]) for each in found["outputs"]} == {("sampled", 100)}


def test_a_scheduler_address_must_be_one():
    assert "dask scheduler" in refusal(2, *SAMPLE, "--scheduler", "nonsense://")


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C is not a signal there")
def test_ctrl_c_prints_what_was_gathered():
    with subprocess.Popen(
        [*BOXCARS, "simulate", "3d6", "-n", "1e13"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=partial(signal.signal, signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert any(b"%" in line for line in process.stderr)  # some rolls are in
        process.send_signal(signal.SIGINT)
        assert b"Stopped by Ctrl-C" in process.communicate(timeout=60)[0]
