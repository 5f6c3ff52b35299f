"""A worker process: it does one job after another until its standard input closes."""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress

import msgspec

from boxcars import host
from boxcars.web.messages import HEADER, Job, Reply, frame
from boxcars.web.server_limits import ServerLimits

_LIBRARY_BYTES = 600_000_000
"""Address space for Python, flint and NumPy themselves."""

_SECONDS_BETWEEN_LOOKS = 0.1


def work(do: Callable[[Job, bytes], Reply]) -> None:
    requests = sys.stdin.buffer
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # flint prints its last words to standard output
    reply = Reply(200, b"")  # the first says that we are warm
    while True:
        replies.write(frame(*reply))
        replies.flush()
        header = requests.read(HEADER.size)
        if len(header) < HEADER.size:
            return
        job, size = HEADER.unpack(header)
        reply = do(Job(job), requests.read(size))


def confine(limits: ServerLimits) -> None:
    """See that we end if we outgrow our budget unnoticed. The pool then says so."""
    most = limits.memory * 3 // 2
    if not host.cap_address_space(_LIBRARY_BYTES + most):
        ceiling = host.resident_bytes() + most
        threading.Thread(target=_end_above, args=[ceiling], daemon=True).start()


def _end_above(ceiling: int) -> None:
    while host.resident_bytes() <= ceiling:
        time.sleep(_SECONDS_BETWEEN_LOOKS)
    os._exit(1)


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the server ends us, even on Ctrl+C
    from boxcars.web.jobs import Jobs

    limits = msgspec.json.decode(sys.argv[1], type=ServerLimits)
    jobs = Jobs(limits)
    jobs.warm_up()
    confine(limits)
    with suppress(BrokenPipeError):  # the server has gone
        work(jobs.do)


if __name__ == "__main__":
    main()
