"""The `boxcars` command: arguments become a `Question`, and its `Answer` is shown."""

import gc
import sys


def main() -> None:
    # Most answers take less time than the collector would spend on the modules: once as they
    # are imported, and again on the way out.
    gc.disable()
    # msgspec does without typing_extensions, which would add a twentieth to the whole run.
    sys.modules.setdefault("typing_extensions", None)  # type: ignore[arg-type]
    from boxcars.cli.line import run
    from boxcars.host import seldom_collecting

    if sys.modules["typing_extensions"] is None:
        del sys.modules["typing_extensions"]
    gc.freeze()
    gc.enable()
    with seldom_collecting:
        status = run(sys.argv[1:])
    gc.freeze()
    sys.exit(status)
