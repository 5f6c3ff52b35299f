"""Local worker processes that may be ended at any moment, and are replaced when they are lost.

The standard pool survives neither: one lost worker breaks it for good.
"""

from __future__ import annotations

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any, TypeVar

T = TypeVar("T")

# Forking would copy other threads' locks in whatever state they are.
_CONTEXT = multiprocessing.get_context("spawn")


class Processes(Executor):
    """Each of its threads hands tasks to one process. A lost one raises `BrokenExecutor`."""

    def __init__(self, count: int) -> None:
        self._threads = ThreadPoolExecutor(count)
        self._workers: dict[int, _Worker] = {}
        self._lock = threading.Lock()
        self._is_open = True

    def submit(self, fn: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        return self._threads.submit(self._call, fn, args, kwargs)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = True) -> None:
        """Unfinished work is abandoned."""
        self._threads.shutdown(wait=False, cancel_futures=True)
        with self._lock:
            self._is_open = False
            for worker in self._workers.values():
                worker.end()
        self._threads.shutdown(wait)

    def _call(self, *task: Any) -> Any:
        try:
            pipe = self._own_worker().pipe
            pipe.send(task)
            result, error = pipe.recv()
        except (EOFError, OSError):
            with self._lock:
                if lost := self._workers.pop(threading.get_ident(), None):
                    lost.end()
            raise BrokenExecutor("a worker ended before its work was done") from None
        if error is not None:
            raise error
        return result

    def _own_worker(self) -> _Worker:
        with self._lock:
            if not self._is_open:
                raise EOFError
            if (thread := threading.get_ident()) not in self._workers:
                self._workers[thread] = _Worker()
            return self._workers[thread]


class _Worker:
    def __init__(self) -> None:
        self.pipe, theirs = _CONTEXT.Pipe()
        self._process = _CONTEXT.Process(target=_serve, args=[theirs], daemon=True)
        with theirs:  # while it is open here, their end could not be seen to close
            self._process.start()

    def end(self) -> None:
        self._process.kill()
        self._process.join()


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with suppress(EOFError, OSError):
        while True:
            function, args, kwargs = pipe.recv()
            try:
                pipe.send((function(*args, **kwargs), None))
            except Exception as error:
                pipe.send((None, error))


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
