"""The package on hosts that offer less, as a browser does."""

import gc
import subprocess
import sys

import pytest

from boxcars import DiceError, ask
from boxcars.languages.anydice.mixtures import Mixture

BARE_HOST = """
import sys, threading
sys.modules.update(dict.fromkeys(["psutil", "resource", "_multiprocessing"]))
threading.Thread.start = None
from boxcars import ask, d, host
from boxcars.web.jobs import Jobs
from boxcars.web.messages import Job
from boxcars.web.server_limits import ServerLimits

assert host.resident_bytes() == 0
assert len(ask(program="300d300").outputs[0].odds) == 89_701
assert 3 <= ask(program="3d6", mode="roll").rolls[0].value <= 18
assert set(d(2).simulate(1000, seed=1)) == {1, 2}
assert ask(program="Nd6", sweep={"N": [2, 4]}).sweep.series[0].values == [7, 14]
assert b"3.5" in Jobs(ServerLimits()).do(Job.ASK, b'{"program": "d6"}').body
"""


def test_nothing_needs_processes_threads_or_a_view_of_memory():
    done = subprocess.run([sys.executable, "-c", BARE_HOST], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="it needs ulimit")
@pytest.mark.parametrize(
    "program",
    [
        "f(n) = if n == 0 then 0 else 1 + f(n - 1); f(20000)",
        "function f(n) = if n = 0 then 0 else 1 + call f(n - 1)\ncall f(20000)",
        'set "maximum function depth" to 30000 '
        "function: f N:n { if N = 0 { result: 0 } result: 1 + [f N - 1] } output [f 20000]",
    ],
    ids=["notation", "troll", "anydice"],
)
def test_deep_recursion_needs_no_large_stack(program):
    command = [
        "sh",
        "-c",
        'ulimit -s 256; exec "$@"',
        "-",
        sys.executable,
        "-m",
        "boxcars",
        program,
    ]
    done = subprocess.run(command, capture_output=True, text=True)
    assert "is always 20000." in done.stdout, done.stderr


ROUNDS = "function: f N:n { if N <= 0 { result: 0 } result: 1 + [f N - d2] } output [f 8]"


def test_the_interpreters_settings_are_put_back():
    before = gc.get_threshold(), sys.getrecursionlimit()
    ask(program=ROUNDS)
    with pytest.raises(DiceError, match="there is no function"):
        ask(program="output [nothing 1]")
    assert (gc.get_threshold(), sys.getrecursionlimit()) == before


def test_the_states_of_a_recursion_are_freed_without_the_collector():
    def states():
        return sum(type(each) is Mixture for each in gc.get_objects())

    gc.disable()
    try:
        before = states()
        assert ask(program=ROUNDS).outputs[0].odds[4] == 1 / 16
        assert states() == before
    finally:
        gc.enable()
