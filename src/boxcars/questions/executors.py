"""Where shared work runs: on local processes, or on a Dask cluster."""

from __future__ import annotations

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext

from boxcars.errors import DiceError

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
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _follow_parent)
    try:
        yield pool
    finally:
        for worker in set(multiprocessing.active_children()) - others:
            worker.terminate()
        pool.shutdown(cancel_futures=True)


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
