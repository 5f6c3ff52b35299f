"""The pool, with workers that sleep, crash or hoard memory when told to."""

import asyncio
import json
import sys
from pathlib import Path

import psutil
import pytest

from boxcars.web.messages import Job
from boxcars.web.server_limits import ServerLimits
from boxcars.web.worker_pool import WorkerPool

AT_ONCE, FOR_EVER = b"0", b"1000"


@pytest.fixture(autouse=True)
def stand_in_is_importable(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parent))


def run(scenario, **limits):
    async def with_pool():
        async with WorkerPool(ServerLimits(**limits), "stand_in_worker").running() as pool:
            return await scenario(lambda order: asyncio.create_task(pool.run(Job.ASK, order)))

    return asyncio.run(with_pool())


def message(reply):
    return json.loads(reply.body)["error"]["message"]


def test_a_worker_is_kept_between_questions_and_ended_with_the_pool():
    async def scenario(ask):
        return await ask(AT_ONCE), await ask(AT_ONCE)

    first, second = run(scenario, workers=1)
    assert first == second
    assert not psutil.pid_exists(int(first.body))


@pytest.mark.parametrize(
    "order, words",
    [
        (FOR_EVER, "time limit of 0.5 s"),
        (b"crash", "limit of 100 MB"),
        pytest.param(
            b"hoard",
            "limit of 100 MB",
            marks=pytest.mark.skipif(sys.platform != "linux", reason="limits address space"),
        ),
    ],
)
def test_a_runaway_is_refused_and_its_worker_replaced(order, words):
    async def scenario(ask):
        before, refused, after = await ask(AT_ONCE), await ask(order), await ask(AT_ONCE)
        assert not psutil.pid_exists(int(before.body))
        return refused, after

    grace = 0 if order == FOR_EVER else 30
    refused, after = run(scenario, workers=1, seconds=0.5, grace_seconds=grace, memory=10**8)
    assert (refused.status, after.status) == (422, 200)
    assert words in message(refused)


def test_an_abandoned_question_is_ended():
    async def scenario(ask):
        before = await ask(AT_ONCE)
        abandoned = ask(FOR_EVER)
        await asyncio.sleep(0.05)
        abandoned.cancel()
        assert (await ask(AT_ONCE)).status == 200
        assert not psutil.pid_exists(int(before.body))

    run(scenario, workers=1, seconds=60)


def test_a_worker_that_died_while_idle_costs_nobody_an_answer():
    async def scenario(ask):
        pid = int((await ask(AT_ONCE)).body)
        psutil.Process(pid).kill()
        while psutil.pid_exists(pid):
            await asyncio.sleep(0.01)
        await asyncio.sleep(0.1)
        return await ask(AT_ONCE)

    assert run(scenario, workers=1).status == 200


def test_a_full_queue_says_so():
    async def scenario(ask):
        return await asyncio.gather(*(ask(AT_ONCE) for _ in range(4)))

    replies = run(scenario, workers=1, queue=2)
    assert [reply.status for reply in replies] == [200, 200, 200, 503]
    assert "queue is full" in message(replies[-1])


def test_long_questions_leave_room_for_quick_ones():
    async def scenario(ask):
        long_ones = [ask(FOR_EVER), ask(FOR_EVER)]
        [turned_away], [running] = await asyncio.wait(long_ones, return_when="FIRST_COMPLETED")
        quick = await ask(AT_ONCE)
        assert not running.done()
        running.cancel()
        return turned_away.result(), quick

    turned_away, quick = run(scenario, workers=2, seconds=60, quick_seconds=0.5)
    assert (turned_away.status, quick.status) == (503, 200)
    assert "long calculation" in message(turned_away)


def test_memory_is_limited_where_the_system_will_not_do_it(monkeypatch):
    monkeypatch.setenv("WITHOUT_RESOURCE", "1")

    async def scenario(ask):
        refused, _ = await ask(b"swell"), await ask(AT_ONCE)
        return refused

    assert "limit of 100 MB" in message(run(scenario, workers=1, seconds=60, memory=10**8))


def test_the_page_gets_the_pools_refusals_in_its_own_words():
    async def scenario():
        async with WorkerPool(ServerLimits(workers=1), "stand_in_worker").running() as pool:
            refused, _ = await pool.run(Job.PRESENT, b"crash"), await pool.run(Job.ASK, AT_ONCE)
            return refused

    error = json.loads(asyncio.run(scenario()).body)["error"]
    assert error["can_simulate"]
    assert "mode" not in error["hint"]
