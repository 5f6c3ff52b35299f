"""A worker process: it does one job after another until its standard input closes."""

import os
import sys
from collections.abc import Callable
from contextlib import suppress

import msgspec

from boxcars.web.messages import HEADER, Job, Reply, frame
from boxcars.web.server_limits import ServerLimits

_LIBRARY_BYTES = 600_000_000
"""Address space for Python, flint and NumPy themselves."""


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
    """Have the system end us if we outgrow our budget unnoticed."""
    if sys.platform == "win32":
        return
    import resource

    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if sys.platform == "linux":  # elsewhere, address space says little about memory
        space = _LIBRARY_BYTES + limits.memory * 3 // 2
        with suppress(ValueError):  # a lower limit is already in force
            resource.setrlimit(resource.RLIMIT_AS, (space, space))


def main() -> None:
    from boxcars.web.jobs import Jobs

    limits = msgspec.json.decode(sys.argv[1], type=ServerLimits)
    jobs = Jobs(limits)
    jobs.warm_up()
    confine(limits)
    with suppress(BrokenPipeError):  # the server has gone
        work(jobs.do)


if __name__ == "__main__":
    main()
