"""A worker that misbehaves on request, as a calculation that ignored its budget would."""

import os
import sys
import time

import msgspec

from boxcars.web.messages import Reply
from boxcars.web.server_limits import ServerLimits
from boxcars.web.worker import confine, work


def do(_job, order):
    if order == b"crash":
        print("a library's last words", flush=True)
        os._exit(1)
    if order == b"hoard":
        bytearray(2_000_000_000)
    if order == b"swell":
        held = b"x" * 200_000_000
        time.sleep(len(held))
    time.sleep(float(order.replace(b"hoard", b"0")))
    return Reply(200, str(os.getpid()).encode())


if __name__ == "__main__":
    import psutil  # noqa: F401 (on Linux it needs `resource` itself)

    if "WITHOUT_RESOURCE" in os.environ:
        sys.modules["resource"] = None  # as on Windows
    confine(msgspec.json.decode(sys.argv[1], type=ServerLimits))
    work(do)
