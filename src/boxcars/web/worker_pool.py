"""Warm worker processes, and the queue for them.

flint can neither be interrupted nor share the interpreter, so the only way to stop a
calculation, or to go on serving beside it, is to give it a process of its own.
"""

from __future__ import annotations

import asyncio
import os
import subprocess
import sys
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from typing import Self

import msgspec

from boxcars.advice import SIMULATE, Advice
from boxcars.errors import DiceError
from boxcars.web.messages import BUSY, HEADER, Job, Reply, frame, refusal
from boxcars.web.server_limits import ServerLimits

_SECONDS_BETWEEN_FAILED_STARTS = 1.0
_LONGEST_START_SECONDS = 10.0
_WORKER_LOST = (asyncio.IncompleteReadError, OSError)


class _Busy(Exception):
    """The question was turned away, though it may be answered later."""


class _Worker:
    def __init__(self, process: asyncio.subprocess.Process) -> None:
        self.process = process
        self.retired = asyncio.Event()

    @classmethod
    async def spawn(cls, module: str, limits: ServerLimits) -> Self:
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", module, msgspec.json.encode(limits).decode()),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            # Each BLAS thread reserves address space, which the memory limit counts.
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
            # Ctrl+C is for the server, which ends its workers. Each system heeds one of these.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        return cls(process)

    def send(self, job: Job, body: bytes) -> None:
        assert self.process.stdin
        self.process.stdin.write(frame(job, body))

    async def receive(self) -> Reply:
        assert self.process.stdout
        status, size = HEADER.unpack(await self.process.stdout.readexactly(HEADER.size))
        return Reply(status, await self.process.stdout.readexactly(size))

    async def end(self) -> None:
        with suppress(ProcessLookupError):
            self.process.kill()
        await self.process.communicate()  # unread output would keep its pipe open


class WorkerPool:
    """Runs each job in a worker, which is replaced unless it replies in time."""

    def __init__(self, limits: ServerLimits, module: str = "boxcars.web.worker") -> None:
        self._limits = limits
        self._module = module
        # Last in, first out: the latest worker may remember the answer that a page asks to redraw.
        self._idle: asyncio.LifoQueue[_Worker] = asyncio.LifoQueue()
        self._admitted = 0
        self._long_running = 0

    @asynccontextmanager
    async def running(self) -> AsyncIterator[Self]:
        places = [asyncio.create_task(self._keep_one()) for _ in range(self._limits.workers)]
        try:
            yield self
        finally:
            for place in places:
                place.cancel()
            await asyncio.wait(places)

    async def run(self, job: Job, body: bytes) -> Reply:
        """The worker's reply, or a refusal. Cancelling this ends the calculation."""
        try:
            with self._admission():
                async with self._borrowed() as worker:
                    return await self._supervise(worker, job, body)
        except _Busy as busy:
            error = DiceError("limit", f"the server is busy: {busy}", "try again in a moment")
            return refusal(error, BUSY, job)
        except TimeoutError:
            message = f"the calculation has run past the time limit of {self._limits.seconds:g} s"
        except _WORKER_LOST:
            megabytes = self._limits.memory / 1e6
            message = f"the calculation was ended, most likely by the limit of {megabytes:,.0f} MB"
        hint = Advice("ask about fewer dice", SIMULATE)
        return refusal(DiceError("limit", message, hint), job=job)

    async def _keep_one(self) -> None:
        """Keep one place in the pool filled."""
        while True:
            try:
                worker = await _Worker.spawn(self._module, self._limits)
                try:
                    await worker.receive()  # it speaks once it is warm
                    self._idle.put_nowait(worker)
                    await worker.retired.wait()
                finally:
                    await worker.end()
            except _WORKER_LOST:
                await asyncio.sleep(_SECONDS_BETWEEN_FAILED_STARTS)

    @contextmanager
    def _admission(self) -> Iterator[None]:
        if self._admitted >= self._limits.workers + self._limits.queue:
            raise _Busy("its queue is full")
        self._admitted += 1
        try:
            yield
        finally:
            self._admitted -= 1

    @asynccontextmanager
    async def _borrowed(self) -> AsyncIterator[_Worker]:
        try:
            async with asyncio.timeout(max(self._limits.seconds, _LONGEST_START_SECONDS)):
                while (worker := await self._idle.get()).process.returncode is not None:
                    worker.retired.set()  # it died while idle
        except TimeoutError:
            raise _Busy("no worker came free in time") from None
        try:
            yield worker
        except BaseException:
            worker.retired.set()
            raise
        self._idle.put_nowait(worker)

    async def _supervise(self, worker: _Worker, job: Job, body: bytes) -> Reply:
        worker.send(job, body)
        reply = asyncio.create_task(worker.receive())
        try:
            async with asyncio.timeout(self._limits.seconds + self._limits.grace_seconds):
                await asyncio.wait([reply], timeout=self._limits.quick_seconds)
                if reply.done():
                    return reply.result()
                with self._long_place():
                    return await reply
        finally:
            reply.cancel()

    @contextmanager
    def _long_place(self) -> Iterator[None]:
        """Long questions may not fill the pool, so that quick ones never wait for them to end."""
        if self._long_running >= max(self._limits.workers // 2, 1):
            raise _Busy("it has no room for another long calculation")
        self._long_running += 1
        try:
            yield
        finally:
            self._long_running -= 1
