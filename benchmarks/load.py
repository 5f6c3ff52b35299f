"""A bounded load test of `boxcars serve`, on a loopback server that it starts itself.

    python benchmarks/load.py [--clients 20] [--runaways 5] [--seconds 40]

Most clients ask ordinary questions without pause. The others send programs that never end or
would fill the memory, and hang up on some of them. It fails unless every request gets an answer
or a clear refusal and the server's memory stays level.
"""

import argparse
import http.client
import json
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from typing import NamedTuple
from urllib.parse import urlsplit

import psutil

SERVE = [sys.executable, "-c", "from boxcars.cli import main; main()", "serve"]
ORDINARY = [
    {"program": "4d6kh3"},
    {"program": "output [highest 2 of 5d8]"},
    {"program": "count 7 < 8d10"},
    {"program": "3d6!", "mode": "roll"},
    {"game": "dnd5e", "params": {"ac": 15, "bonus": 5, "damage": "2d6+3"}},
]
ENDLESS = """set "maximum function depth" to 99
function: branch N from A {
  if N = 0 { result: A }
  result: [branch N - 1 from 2 * A] + [branch N - 1 from 2 * A + 1]
}
output [branch 60 from 0]"""
RUNAWAY = [
    {"program": ENDLESS},
    {"program": "d(10^12)"},
    {"program": "1000d6!kh500", "mode": "simulate", "times": 10**12},
]
LEVEL_BYTES = 20_000_000
"""How far the server's memory may rise after the first quarter of the run."""


class Outcome(NamedTuple):
    client: str
    result: str
    seconds: float


class Report(NamedTuple):
    outcomes: list[Outcome]
    server_memory: list[int]
    worker_memory: list[int]

    def faults(self):
        expected = {
            "ordinary": ("answered", "busy"),
            "runaway": ("refused", "busy", "hung up"),
        }
        found = {
            f"a request of the {each.client} kind ended as: {each.result}"
            for each in self.outcomes
            if each.result not in expected[each.client]
        }
        settled = self.server_memory[len(self.server_memory) // 4 :]
        if max(settled) - settled[0] > LEVEL_BYTES:
            found.add("the server's memory grew")
        return sorted(found)


@contextmanager
def serving(*options, **popen):
    """A server on a free loopback port: its URL and its process."""
    command = [*SERVE, "--port", "0", "--no-browser", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **popen) as process:
        try:
            yield process.stdout.readline().strip(), psutil.Process(process.pid)
        finally:
            process.terminate()


def ask(url, question, patience=60):
    """How the request ended, in a word or two."""
    with closing(http.client.HTTPConnection(urlsplit(url).netloc, timeout=patience)) as connection:
        try:
            headers = {"Content-Type": "application/json"}
            connection.request("POST", "/api/ask", json.dumps(question), headers)
            response = connection.getresponse()
            reply = json.load(response)
        except TimeoutError:
            return "hung up"
        except (OSError, ValueError, http.client.HTTPException) as error:
            return repr(error)
    if response.status == 200 and ("outputs" in reply or "rolls" in reply):
        return "answered"
    if response.status in (422, 503) and reply["error"]["kind"] == "limit":
        return "refused" if response.status == 422 else "busy"
    return f"{response.status} {reply}"


def wait_for_workers(url):
    """On a busy machine, they may take longer to start than a question may wait."""
    for question in ORDINARY:
        for _ in range(10):
            if ask(url, question) != "busy":
                break


def client(url, kind, number, deadline):
    questions = RUNAWAY if kind == "runaway" else ORDINARY
    outcomes = []
    while (started := time.monotonic()) < deadline:
        turn = number + len(outcomes)
        hangs_up = kind == "runaway" and turn % 4 == 3
        result = ask(url, questions[turn % len(questions)], 0.5 if hangs_up else 60)
        outcomes.append(Outcome(kind, result, time.monotonic() - started))
        if result == "busy":
            time.sleep(1)  # as Retry-After asks
    return outcomes


def load(url, server, clients, runaways, seconds):
    wait_for_workers(url)
    deadline = time.monotonic() + seconds
    kinds = ["runaway"] * runaways + ["ordinary"] * (clients - runaways)
    server_memory, worker_memory = [], []
    with ThreadPoolExecutor(clients) as threads:
        runs = [threads.submit(client, url, kind, n, deadline) for n, kind in enumerate(kinds)]
        while not all(run.done() for run in runs):
            server_memory.append(server.memory_info().rss)
            with suppress(psutil.NoSuchProcess):
                worker_memory.append(sum(each.memory_info().rss for each in server.children()))
            time.sleep(0.2)
    return Report([each for run in runs for each in run.result()], server_memory, worker_memory)


def show(report):
    times = defaultdict(list)
    for each in report.outcomes:
        times[each.client, each.result].append(each.seconds * 1000)
    print(f"{'client':10}{'result':10}{'requests':>9}{'median ms':>11}{'worst ms':>10}")
    for (kind, result), ms in sorted(times.items()):
        print(f"{kind:10}{result:10}{len(ms):9}{statistics.median(ms):11.0f}{max(ms):10.0f}")
    for name, sizes in (("server", report.server_memory), ("workers", report.worker_memory)):
        first, last, most = (size / 1e6 for size in (sizes[0], sizes[-1], max(sizes)))
        print(f"{name}: {first:.0f} MB at the start, {last:.0f} at the end, {most:.0f} at most")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--clients", type=int, default=20)
    parser.add_argument("--runaways", type=int, default=5)
    parser.add_argument("--seconds", type=float, default=40)
    with serving() as (url, server):
        report = load(url, server, **vars(parser.parse_args()))
    show(report)
    sys.exit("\n".join(report.faults()) or None)


if __name__ == "__main__":
    main()
