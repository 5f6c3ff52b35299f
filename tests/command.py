"""Running the real `boxcars` command, as a user does."""

import json
import os
import subprocess
import sys

BOXCARS = [sys.executable, "-m", "boxcars"]


def run(*args, stdin=b"", cwd=None, **environment):
    """The finished process, with its output as text and without its progress lines."""
    done = subprocess.run(
        [*BOXCARS, *map(str, args)],
        input=stdin.encode() if isinstance(stdin, str) else stdin,
        capture_output=True,
        cwd=cwd,
        env=os.environ | {"PYTHONIOENCODING": "utf-8"} | environment,
        timeout=120,
    )
    done.stdout = done.stdout.decode().replace(os.linesep, "\n")
    lines = done.stderr.decode().replace(os.linesep, "\n").splitlines(keepends=True)
    done.stderr = "".join(line for line in lines if not line.startswith("working:"))
    assert "Traceback" not in done.stderr, done.stderr
    return done


def answer(*args, **more):
    """The JSON that a command gives."""
    done = run(*args, "--format", "json", **more)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def refusal(status, *args, **more):
    """The message of a command that must fail with this status and print no answer."""
    done = run(*args, **more)
    assert (done.returncode, done.stdout) == (status, ""), done.stderr
    assert done.stderr.startswith("error: ")
    return done.stderr
