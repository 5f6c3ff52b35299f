"""A Dask cluster as an executor that notices when the cluster cannot do the work."""

from __future__ import annotations

import logging
import threading
from collections.abc import Callable
from concurrent.futures import Executor, Future, InvalidStateError
from contextlib import suppress
from importlib.util import find_spec
from typing import Any, TypeVar

from boxcars.engine.tasks import WorkersLost
from boxcars.errors import DiceError

T = TypeVar("T")

_CONNECT_SECONDS = 10
_SECONDS_BETWEEN_LOOKS = 0.2


class Cluster(Executor):
    def __init__(self, address: str) -> None:
        self._address = address
        self._client = _connected(address)
        try:
            self._check_fitness()
        except BaseException:
            self._client.close()
            raise
        self._dask = self._client.get_executor(pure=False)
        self._unfinished: dict[Future[Any], Future[Any]] = {}
        """Our futures and Dask's. Dask's may never end once the scheduler is lost."""
        self._closed = threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    def submit(self, fn: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        ours: Future[T] = Future()
        try:
            theirs = self._dask.submit(fn, *args, **kwargs)
        except Exception:
            if not self._is_lost():
                raise
            ours.set_exception(self._loss())
            return ours
        self._unfinished[ours] = theirs
        ours.add_done_callback(self._forget)
        theirs.add_done_callback(lambda _: self._relay(theirs, ours))
        return ours

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = True) -> None:
        self._closed.set()
        self._client.close(timeout=1 if self._is_lost() else _CONNECT_SECONDS)

    def _check_fitness(self) -> None:
        client = self._client
        try:
            client.wait_for_workers(1, _CONNECT_SECONDS)
        except TimeoutError:
            hint = f"start one with `dask worker {self._address}`"
            raise DiceError("usage", "the Dask cluster has no workers", hint) from None
        # A task would end a worker that cannot import it, so ask with a function that they have.
        found = client.run(find_spec, "boxcars")
        found[self._address] = client.run_on_scheduler(find_spec, "boxcars")
        if lacking := [address for address, spec in found.items() if spec is None]:
            hint = "install this version of boxcars wherever Dask's scheduler and workers run"
            raise DiceError("usage", f"boxcars is not installed at {lacking[0]}", hint)

    def _relay(self, theirs: Future[T], ours: Future[T]) -> None:
        with suppress(InvalidStateError):  # ours is cancelled, or has been told of the loss
            if theirs.cancelled() or (theirs.exception() and self._is_lost()):
                ours.set_exception(self._loss())
            elif error := theirs.exception():
                ours.set_exception(error)
            else:
                ours.set_result(theirs.result())

    def _forget(self, ours: Future[Any]) -> None:
        theirs = self._unfinished.pop(ours)
        if ours.cancelled():
            theirs.cancel()

    def _watch(self) -> None:
        while not self._closed.wait(_SECONDS_BETWEEN_LOOKS):
            for ours in [*self._unfinished] if self._is_lost() else ():
                with suppress(InvalidStateError):
                    ours.set_exception(self._loss())

    def _is_lost(self) -> bool:
        return bool(self._client.status != "running")

    def _loss(self) -> WorkersLost:
        cause = f"the Dask scheduler at {self._address} was lost"
        return WorkersLost("limit", cause, "start it again, and ask again")


def _connected(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        hint = 'install it with: pip install "boxcars[dask]"'
        raise DiceError("usage", "a cluster needs the extra 'dask'", hint) from None
    # They log a traceback for each task of a lost cluster.
    for noisy in ("distributed", "distributed.client", "tornado.application"):
        logging.getLogger(noisy).setLevel(logging.CRITICAL)
    try:
        return Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError):
        hint = "start one with `dask scheduler`, and give its address, as in tcp://127.0.0.1:8786"
        raise DiceError("usage", f"no Dask scheduler answers at {address!r}", hint) from None
