"""Workers and schedulers that these tests start, and then lose in the middle of the work."""

import subprocess
import sys
from concurrent.futures import Executor
from contextlib import contextmanager
from functools import partial
from itertools import count

import psutil
import pytest

from boxcars import DiceError, ask
from boxcars.questions import cluster as clusters
from boxcars.questions.asking import answer
from boxcars.questions.executors import executor
from boxcars.questions.question import read

LONG_RUNS = pytest.mark.parametrize(
    "fields",
    [
        {"program": "Nd6kh3", "sweep": {"N": "3..32"}},
        {"program": "4d6kh3", "mode": "simulate", "times": 300_000, "seed": 1},
    ],
    ids=["sweep", "sample"],
)
LOOPBACK = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "scheduler_port": 0}

# It is text, since a worker cannot import the tests.
DEATH = """
import psutil
if always or not grave.exists():
    grave.touch()
    psutil.Process().kill()
"""


class Deadly(Executor):
    """Its fifth task kills the worker that takes it: once, or whenever it is tried."""

    def __init__(self, workers, grave, always=False):
        self.workers, self.grave, self.always = workers, grave, always
        self.numbers, self.fatal = count(1), None

    def submit(self, function, work, task, *limits):
        if next(self.numbers) == 5:
            self.fatal = task
        call = partial(function, work, task, *limits)
        if task is not self.fatal:
            return self.workers.submit(call)
        names = {"death": DEATH, "grave": self.grave, "always": self.always, "call": call}
        return self.workers.submit(partial(eval, "exec(death) or call()", names))


@contextmanager
def local_cluster(**options):
    from distributed import LocalCluster

    with LocalCluster(threads_per_worker=1, silence_logs=60, **LOOPBACK, **options) as cluster:
        yield cluster


@pytest.fixture(scope="module", params=["processes", "dask"])
def workers(request):
    if request.param == "processes":
        with executor(jobs=2) as opened:
            yield opened
    else:
        with (
            local_cluster(n_workers=2) as cluster,
            executor(scheduler=cluster.scheduler_address) as opened,
        ):
            yield opened


@LONG_RUNS
def test_a_killed_worker_does_not_change_the_answer(fields, workers, tmp_path):
    deadly = Deadly(workers, tmp_path / "grave")
    found = ask(**fields, executor=deadly, time_limit=300)
    assert deadly.grave.exists()
    assert found.to_json() == ask(**fields).to_json()


@LONG_RUNS
def test_a_task_that_kills_every_worker_leaves_what_came_before(fields, tmp_path):
    with executor(jobs=2) as workers:
        deadly = Deadly(workers, tmp_path / "grave", always=True)
        found = ask(**fields, executor=deadly, time_limit=300)
    assert found.stopped_by == "workers"
    assert "every worker that took one of the tasks ended" in found.notes[-1]


@contextmanager
def dask_command(*args):
    """A part of a cluster as a process of its own, and the first address that it logs."""
    command = [sys.executable, "-m", "dask", *args, "--host", "127.0.0.1", "--no-dashboard"]
    command += ["--dashboard-address", "127.0.0.1:0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process, next(line for line in process.stderr if "tcp://" in line).split()[-1]
        finally:
            kill(process)


def kill(process):
    if process.poll() is None:  # on Windows, a virtual environment's Python starts the real one
        for each in *psutil.Process(process.pid).children(recursive=True), process:
            each.kill()
        process.wait()


@pytest.mark.parametrize(
    "fields",
    [
        {"program": "Nd20", "sweep": {"N": "1..190"}},
        {"program": "3d6", "mode": "simulate", "times": 10**12},
    ],
    ids=["sweep", "sample"],
)
def test_a_lost_scheduler_is_named_and_what_was_finished_is_kept(fields):
    with (
        dask_command("scheduler", "--port", "0") as (scheduler, address),
        dask_command("worker", address, "--no-nanny", "--nthreads", "1"),
        executor(scheduler=address) as workers,
    ):
        found = answer(read(fields), executor=workers, progress=lambda *_: kill(scheduler))
    assert found.stopped_by == "workers"
    assert f"scheduler at {address} was lost" in found.notes[-1]
    assert found.sweep.series[0].values[0] == 10.5 if found.sweep else found.outputs[0].odds.samples


def test_a_worker_without_boxcars_is_named(monkeypatch):
    monkeypatch.setattr(clusters, "find_spec", {}.get)  # it finds nothing
    with (
        local_cluster(n_workers=1, processes=False, protocol="tcp://") as cluster,
        pytest.raises(DiceError, match="boxcars is not installed at tcp://"),
    ):
        executor(scheduler=cluster.scheduler_address)


def test_a_script_that_spawns_without_a_guard_is_told_of_it(tmp_path):
    (script := tmp_path / "script.py").write_text(
        "import boxcars, multiprocessing, concurrent.futures as futures\n"
        "pool = futures.ProcessPoolExecutor(1, multiprocessing.get_context('spawn'))\n"
        "boxcars.ask(program='Nd6', sweep={'N': '1..4'}, executor=pool)\n"
    )
    done = subprocess.run([sys.executable, script], capture_output=True, text=True)
    assert 'if __name__ == "__main__"' in done.stderr
    assert "our bug" not in done.stderr


def test_an_executor_that_is_shut_down_is_the_askers_mistake():
    with executor(jobs=2) as workers:
        pass
    with pytest.raises(DiceError, match="must still be open"):
        ask(program="Nd6", sweep={"N": "1..4"}, executor=workers)
