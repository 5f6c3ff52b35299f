"""Where shared work runs: on local processes, or on a Dask cluster."""

from __future__ import annotations

import os
from concurrent.futures import Executor
from contextlib import AbstractContextManager, nullcontext

from boxcars.errors import DiceError

_MOST_JOBS_A_CORE = 4


def executor(
    jobs: int | None = None, scheduler: str | None = None
) -> AbstractContextManager[Executor | None]:
    """An executor, or None for this process alone. Leaving the context abandons unfinished work."""
    if jobs and scheduler:
        raise DiceError("usage", "the work can go to local processes or to a cluster, not both")
    if scheduler:
        from boxcars.questions.cluster import Cluster

        return Cluster(scheduler)
    if jobs and jobs > 1:
        from boxcars.questions.processes import Processes

        return Processes(min(jobs, _MOST_JOBS_A_CORE * (os.cpu_count() or 1)))
    return nullcontext()
