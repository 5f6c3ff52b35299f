"""What one server allows. `docs/workbench.md` explains each limit."""

from msgspec import Struct

from boxcars import limits

PORT = 6066


class ServerLimits(Struct, frozen=True):
    seconds: float = limits.SERVER_SECONDS
    """For one question."""
    memory: int = 1_000_000_000
    """Bytes for one question."""
    workers: int = 4
    queue: int = 32
    """Questions that may wait for a worker."""
    quick_seconds: float = 1.0
    """A question that runs longer than this is a long one. Those get half of the workers."""
    grace_seconds: float = 2.0
    """Past its time limit, a worker has this long to say so before it is ended."""
    request_bytes: int = 4 * limits.PROGRAM_BYTES
    """Room for the longest program, however JSON escapes it."""
    reply_bytes: int = 32_000_000
