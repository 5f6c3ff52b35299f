"""The HTTP interface of a real server."""

import os
import signal
import socket
import subprocess
from urllib.parse import urlsplit

import httpx
import psutil
import pytest

from benchmarks import load
from boxcars.games.catalogue import NAMES

pytestmark = pytest.mark.server_only


@pytest.fixture(scope="module")
def client(url):
    with httpx.Client(base_url=url, timeout=60, trust_env=False) as session:
        yield session


def ask(client, **question):
    return client.post("/api/ask", json=question)


def test_it_listens_on_loopback(url):
    assert urlsplit(url).hostname == "127.0.0.1"


def test_a_question_gets_its_answer(client):
    [output] = ask(client, program="2d2", fractions=True).json()["outputs"]
    assert (output["outcomes"], output["weights"]) == ([2, 3, 4], ["1", "2", "1"])


def test_a_seed_repeats_a_roll(client):
    first, second = (ask(client, program="9d100", mode="roll", seed=1).json() for _ in range(2))
    assert first["rolls"] == second["rolls"]


def test_a_syntax_error_has_its_place(client):
    response = ask(client, program="2d6 +\n* 3")
    error = response.json()["error"]
    assert (response.status_code, error["kind"]) == (422, "syntax")
    assert (error["line"], error["column"]) == (2, 1)


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"[1]",
        b"\xff",
        b'{"program": 6}',
        b'{"file": "roll.t"}',
        b'{"program": "d6", "jobs": 2}',
        pytest.param(b"[" * 100_000, id="deep"),
    ],
)
@pytest.mark.parametrize("route, statuses", [("/api/ask", (400, 422)), ("/internal/csv", (200,))])
def test_what_is_not_a_question_is_refused(client, body, route, statuses):
    response = client.post(route, content=body, headers={"Content-Type": "application/json"})
    assert response.status_code in statuses
    assert response.json()["error"]["kind"] != "internal"


@pytest.mark.parametrize("media_type", ["text/plain", "application/x-www-form-urlencoded"])
def test_only_json_is_taken(client, media_type):
    headers = {"Content-Type": media_type}
    response = client.post("/api/ask", content=b'{"program": "d6"}', headers=headers)
    assert response.status_code == 415


def test_a_body_is_bounded(client):
    response = ask(client, program="1+" * 2_000_000)
    assert (response.status_code, response.json()["error"]["kind"]) == (413, "limit")


@pytest.mark.parametrize(
    "host, status",
    [("localhost:1", 200), ("dice.example", 200), ("other.example", 400), ("[", 400)],
)
def test_the_host_header_is_checked(client, host, status):
    assert client.get("/api/games", headers={"Host": host}).status_code == status


@pytest.mark.parametrize("route, status", [("/api/ask", 405), ("/internal/app.py", 404)])
def test_a_wrong_route_is_refused_in_json(client, route, status):
    response = client.get(route)
    assert (response.status_code, response.json()["error"]["kind"]) == (status, "usage")


def test_an_unchanged_file_is_not_sent_again(client):
    tag = client.get("/").headers["ETag"]
    assert client.get("/", headers={"If-None-Match": tag}).status_code == 304


def test_every_calculator_is_described_and_answers_its_example(client):
    games = client.get("/api/games").json()["games"]
    assert [game["name"] for game in games] == list(NAMES)
    for game in games:
        assert set(game["example"]) <= {parameter["name"] for parameter in game["parameters"]}
        answer = ask(client, game=game["name"], params=game["example"]).json()
        assert {x["label"] for x in answer["outputs"]} <= {x["name"] for x in game["outputs"]}


@pytest.mark.parametrize(
    "question, caveat",
    [
        ({"program": "d6 > 3", "mode": "simulate", "times": 10}, "Sampled from 10 rolls"),
        ({"program": "d6!", "tail": 0.01}, "Cut short"),
        ({"game": "proc", "params": {"chance": "25%", "dice": 0.5}}, "Approximate"),
    ],
)
def test_the_page_is_told_once_when_figures_are_not_exact(client, question, caveat):
    blocks = client.post("/internal/present", json={"question": question}).json()["blocks"]
    assert sum(caveat in block.get("text", "") for block in blocks) == 1


def test_a_request_may_lower_the_time_limit(client):
    error = ask(client, program=load.ENDLESS, time_limit=0.2).json()["error"]
    assert "time limit of 0.2 s" in error["message"]
    assert "--" not in error["hint"]


def test_under_load_every_request_is_answered_or_refused(needs_web, environment):
    with load.serving("--time-limit", "2", env=environment) as (url, server):
        report = load.load(url, server, clients=20, runaways=4, seconds=2)
        with httpx.Client(base_url=url, timeout=60, trust_env=False) as client:
            raised = [
                ask(client, program=load.ENDLESS, time_limit=limit).json() for limit in (0, 1000)
            ]
        workers = server.children()
    assert report.faults() == []
    assert {"answered", "refused"} <= {outcome.result for outcome in report.outcomes}
    assert all("time limit of 2 s" in reply["error"]["message"] for reply in raised)
    assert psutil.wait_procs(workers, timeout=10)[1] == []


def test_a_port_in_use_gets_a_plain_message(needs_web):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        done = subprocess.run([*load.SERVE, "--port", port], capture_output=True, text=True)
    assert done.returncode == 2
    assert "--port 0" in done.stderr


def test_a_server_ended_as_it_starts_leaves_no_process_behind(needs_web, tmp_path):
    no_chart_library_yet = os.environ | {"XDG_CACHE_HOME": str(tmp_path)}
    with load.serving(env=no_chart_library_yet) as (url, server):
        assert httpx.get(url, timeout=60, trust_env=False).is_success
        children = server.children()
        server.terminate()
        server.wait(60)
        assert children
        assert [child for child in children if child.is_running()] == []


@pytest.mark.skipif(os.name == "nt", reason="sends a signal")
def test_ctrl_c_is_quiet_even_where_it_reaches_the_workers_too(needs_web, environment, tmp_path):
    log = tmp_path / "stderr"
    with (
        log.open("w") as errors,
        load.serving("--workers", "1", env=environment, stderr=errors) as (url, server),
    ):
        with httpx.Client(base_url=url, timeout=60, trust_env=False) as client:
            assert ask(client, program="d6").is_success
            assert client.post("/internal/highlight", json={"program": "d6"}).is_success
            assert client.get("/internal/vega.js").is_success
        everyone = [*server.children(), server]
        for process in everyone:
            process.send_signal(signal.SIGINT)
        assert psutil.wait_procs(everyone, timeout=60)[1] == []
    assert "Traceback" not in log.read_text()
