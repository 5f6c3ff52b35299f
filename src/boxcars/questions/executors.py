"""Where shared work runs: on local processes, or on a Dask cluster."""

from __future__ import annotations

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any, TypeVar

from boxcars.errors import DiceError

T = TypeVar("T")

_CONNECT_SECONDS = 10
_MOST_JOBS_A_CORE = 4


def executor(
    jobs: int | None = None, scheduler: str | None = None
) -> AbstractContextManager[Executor | None]:
    """An executor, or None for this process alone. Leaving the context abandons unfinished work."""
    if jobs and scheduler:
        raise DiceError("usage", "give --jobs or --scheduler, not both")
    if scheduler:
        return _cluster(scheduler)
    return _processes(jobs) if jobs and jobs > 1 else nullcontext()


@contextmanager
def _processes(jobs: int) -> Iterator[Executor]:
    others = set(multiprocessing.active_children())
    workers = min(jobs, _MOST_JOBS_A_CORE * (os.cpu_count() or 1))
    # Forking would copy the progress thread's locks in whatever state they are.
    pool = _Processes(workers, multiprocessing.get_context("spawn"), _follow_parent)
    try:
        yield pool
    finally:
        for worker in set(multiprocessing.active_children()) - others:
            worker.terminate()
        pool.abandon()


class _Processes(ProcessPoolExecutor):
    """A pool whose workers may be ended at any moment, which Python 3.11's does not survive."""

    def submit(self, fn: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        # A cancelled future that is still queued would end the pool's thread with a traceback.
        future = super().submit(fn, *args, **kwargs)
        vars(future)["cancel"] = lambda: False
        return future

    def abandon(self) -> None:
        # The rest of a half-sent result would be awaited for as long as its pipe is open here.
        vars(self)["_result_queue"]._writer.close()
        self.shutdown()


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent process, and end when it does."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def wait_and_exit() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=wait_and_exit, daemon=True).start()


@contextmanager
def _cluster(address: str) -> Iterator[Executor]:
    try:
        from distributed import Client
    except ImportError:
        hint = "install it with: pip install 'boxcars[dask]'"
        raise DiceError("usage", "--scheduler needs the extra 'dask'", hint) from None
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError):
        hint = "start one with `dask scheduler`, and give its address, as in tcp://127.0.0.1:8786"
        raise DiceError("usage", f"no Dask scheduler answers at {address!r}", hint) from None
    with client:
        try:
            client.wait_for_workers(1, _CONNECT_SECONDS)
        except TimeoutError:
            hint = f"start one with `dask worker {address}`"
            raise DiceError("usage", "the Dask cluster has no workers", hint) from None
        yield client.get_executor(pure=False)  # type: ignore[no-untyped-call]
