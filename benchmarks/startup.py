"""Whole processes: `boxcars '3d6'` against the same question put to Icepool, and `10000d6`.

python -m benchmarks.startup
"""

import compileall
import os
import statistics
import subprocess
import sys
from pathlib import Path

import boxcars

BOXCARS = str(Path(sys.executable).with_name("boxcars"))
RUNS = 25


def cost(command: list[str]) -> tuple[float, float]:
    """CPU seconds and peak megabytes."""
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000


def main() -> None:
    compileall.compile_dir(Path(boxcars.__file__).parent, quiet=1)  # as an install does
    commands = [BOXCARS, "3d6"], [sys.executable, "-c", "import icepool; print(3 @ icepool.d6)"]
    runs = [[cost(command)[0] for command in commands] for _ in range(RUNS)]
    ours, theirs = map(statistics.median, zip(*runs, strict=True))
    print(f"3d6: {ours * 1000:.0f} ms, Icepool {theirs * 1000:.0f} ms, ratio {ours / theirs:.2f}")
    print("10000d6: {:.2f} s, {:.0f} MB".format(*cost([BOXCARS, "10000d6"])))


if __name__ == "__main__":
    main()
