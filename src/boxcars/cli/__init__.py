"""The `boxcars` command: arguments become a `Question`, and its `Answer` is shown."""

import gc
import sys

_OBJECTS_BETWEEN_COLLECTIONS = 100_000
"""Large trees and tables hold no cycles, and at the usual 700 looking for them doubles the work."""


def main() -> None:
    # Most answers take less time than the collector would spend on the modules: once as they
    # are imported, and again on the way out.
    gc.disable()
    from boxcars.cli.commands import run

    gc.freeze()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    gc.enable()
    status = run(sys.argv[1:])
    gc.freeze()
    sys.exit(status)
