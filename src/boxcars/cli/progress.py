"""Keeping the user company while a long answer is worked out."""

from __future__ import annotations

import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

_QUIET_SECONDS = 1.0
_BAR_WIDTH = 24


@contextmanager
def abrupt_interrupts() -> Iterator[None]:
    """Let Ctrl-C end the process outright, since Python cannot interrupt a call into flint."""
    usual = signal.getsignal(signal.SIGINT)
    if usual is not signal.default_int_handler:
        yield  # whoever started us has chosen otherwise
        return
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)


@contextmanager
def watching() -> Iterator[Callable[[int, int], None]]:
    """Show progress on standard error after a second. Gives a function of (done, total)."""
    watcher = _Watcher()
    watcher.start()
    try:
        yield watcher.hear
    finally:
        watcher.finished.set()
        watcher.join()


class _Watcher(threading.Thread):
    def __init__(self) -> None:
        super().__init__(daemon=True)
        self.finished = threading.Event()
        self._started_at = time.monotonic()
        self._share: float | None = None

    def hear(self, done: int, total: int) -> None:
        self._share = min(done / total, 1) if total else None

    def run(self) -> None:
        if not self.finished.wait(_QUIET_SECONDS):
            with suppress(OSError):  # nobody may be listening
                self._redraw() if sys.stderr.isatty() else self._log()

    def _redraw(self) -> None:
        width = (os.get_terminal_size(sys.stderr.fileno()).columns or 80) - 1
        line = ""
        while not self.finished.is_set():
            line = self._line()[:width].ljust(len(line))
            print(f"\r{line}", end="", file=sys.stderr, flush=True)
            self.finished.wait(0.2)
        print(f"\r{' ' * len(line)}\r", end="", file=sys.stderr, flush=True)

    def _log(self) -> None:
        while not self.finished.is_set():
            print(self._line(), file=sys.stderr, flush=True)
            self.finished.wait(10)

    def _line(self) -> str:
        spent = f"{time.monotonic() - self._started_at:.0f} s (Ctrl-C stops)"
        if self._share is None:
            return f"working: {spent}"
        bar = "#" * int(self._share * _BAR_WIDTH)
        return f"working: [{bar:.<{_BAR_WIDTH}}] {int(self._share * 100)}%, {spent}"
