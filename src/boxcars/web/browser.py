"""The page's jobs, done by Python in the browser itself. `website/page/python.mjs` calls this."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterable
from contextlib import suppress
from importlib import import_module, invalidate_caches

from boxcars import host
from boxcars.advice import Advice, Set, remedies
from boxcars.errors import DiceError
from boxcars.questions import links
from boxcars.questions.question import read
from boxcars.web.jobs import Jobs
from boxcars.web.messages import Job, Reply
from boxcars.web.server_limits import ServerLimits

MEMORY_BYTES = 500_000_000
"""For one question. A tab has 2 GB at best, and less on a phone."""

_LONGEST_LINK = 2000
_LOCAL_LIMITS = ("time_limit", "memory_limit")


class _NotLoaded(BaseException):
    """An import cannot wait for a download, so it ends the job, past every `except Exception`."""


class _Absent:
    """An import hook for the libraries that are downloaded only when a question needs them."""

    def __init__(self, names: Iterable[str]) -> None:
        self.names = set(names)

    def find_spec(self, name: str, *_: object) -> None:
        if name in self.names:
            raise _NotLoaded(name)


class Browser(Jobs):
    """`site` is the address of the page, and `absent` the libraries that are not there yet."""

    def __init__(self, site: str, seconds: float, absent: Iterable[str] = ()) -> None:
        super().__init__(ServerLimits(seconds=seconds, memory=MEMORY_BYTES))
        self._site = site
        self._absent = _Absent(absent)
        sys.meta_path.insert(0, self._absent)

    def attempt(self, job: str, body: str) -> tuple[str | None, str | None]:
        """The reply, or else the name of a library to load before asking again."""
        try:
            return self.do(Job[job.upper()], body.encode()).body.decode(), None
        except _NotLoaded as missing:
            return None, str(missing)

    def admit(self, library: str) -> None:
        """Import a library that has arrived, before any question's clock is running."""
        self._absent.names.discard(library)
        invalidate_caches()
        import_module(library)

    def obituary(self, job: str, body: str, was_late: bool) -> str:
        """The reply to a job whose worker had to be ended, or died."""
        if was_late:
            message = f"the calculation has run past the time limit of {self._limits.seconds:g} s"
        else:
            message = "the calculation needed more memory than the browser gives"
        limit = Set("raise it with {}", "time_limit" if was_late else "memory_limit")
        error = DiceError("limit", message, Advice(limit, "ask about fewer dice"))
        return self.refuse(Job[job.upper()], body.encode(), error).body.decode()

    def has_grown(self) -> bool:
        """Whether to replace this worker, which is the only way to give its memory back."""
        return host.resident_bytes() > MEMORY_BYTES

    def refuse(self, job: Job, body: bytes, error: DiceError) -> Reply:
        if any(each.setting in _LOCAL_LIMITS for each in remedies(error.hint, Set)):
            error.hint = Advice(error.hint, self._how_to_run_locally(body))
        return super().refuse(job, body, error)

    def _how_to_run_locally(self, body: bytes) -> str:
        lead = "install boxcars, which has higher limits"
        with suppress(KeyError, DiceError):  # not every job holds a question
            question = read(json.loads(body)["question"])
            if question.army:
                return f"{lead}, and run `boxcars army`"
            link = links.link(question, self._site)
            if len(link) > _LONGEST_LINK:
                return f"{lead}, and give the Share link to `boxcars ask`"
            return f'{lead}, and run `boxcars ask "{link}"`'
        return lead
