"""What every calculator's rules are built on: `Rules`, and the outputs that they declare."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import cached_property
from typing import Any, ClassVar, Generic, TypeVar

from boxcars.core.words import number, percent, plural
from boxcars.dice import Die
from boxcars.games.odds_cache import OddsCache
from boxcars.games.settings import Settings
from boxcars.report.answer import Exhibit
from boxcars.report.captions import Caption

S = TypeVar("S", bound=Settings)


class OutputProperty(cached_property[Die]):
    """A property of `Rules` that is one of the calculator's outputs."""

    def __init__(
        self,
        build: Callable[[Any], Die],
        label: str,
        names: Mapping[int, str],
        needs: str | None,
        yes_no: bool,
        wait: bool,
    ) -> None:
        super().__init__(build)
        self.meaning = (build.__doc__ or "").partition("\n")[0].removesuffix(".")
        self.caption = Caption(label or build.__name__.replace("_", " "), names=names)
        self.needs = needs
        self.yes_no = yes_no
        self.wait = wait


def output(
    label: str = "",
    *,
    names: Mapping[int, str] | None = None,
    needs: str | None = None,
    yes_no: bool = False,
    wait: bool = False,
) -> Callable[..., OutputProperty]:
    """Declare an output, described by its docstring. It may need a parameter to be given.

    The label must fit "the mean of ...", or "the chance of ..." for a yes/no output.
    """
    return lambda build: OutputProperty(build, label, names or {}, needs, yes_no, wait)


class Rules(ABC, Generic[S]):
    """How a game is played, and what to say about the result. A subclass is one calculator."""

    OUTPUTS: ClassVar[dict[str, OutputProperty]] = {}
    MAIN: ClassVar[tuple[str, ...]]
    """The first of these outputs that exists is the one that most questions are about."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        own = {name: held for name, held in vars(cls).items() if isinstance(held, OutputProperty)}
        cls.OUTPUTS = cls.OUTPUTS | own

    def __init__(self, settings: S, cache: OddsCache) -> None:
        self.settings = settings
        self.cache = cache

    @abstractmethod
    def summary(self) -> str:
        """The answer in one plain sentence."""

    @abstractmethod
    def working(self) -> Iterator[str]:
        """Short steps that end on the answer."""

    def notes(self) -> Iterator[str]:
        yield from self.settings.warnings(self.settings.idle())

    def has(self, parameter: str) -> bool:
        return getattr(self.settings, parameter) is not None

    def never(self) -> dict[str, str]:
        """The waits that would never end, each with the reason."""
        return {}

    def left_out(self) -> dict[str, str]:
        """The outputs that these settings cannot give, each with the reason."""
        return {}

    def exhibits(self, build: str | None) -> list[Exhibit]:
        """Tables and charts to show beside the outputs."""
        return []

    def unwieldy(self) -> dict[str, Fraction]:
        """The waits that are too long to list unless they are asked for, each with its mean."""
        return {}

    def prepare(self, name: str) -> None:
        """Find any odds that make those of this output quicker to find."""
        return

    def chance_of(self, die: Die) -> Fraction:
        return self.cache.odds(die).get(1, Fraction(0))

    def mean_of(self, die: Die) -> Fraction:
        return self.cache.odds(die).mean()

    def how_often(self, die: Die) -> str:
        odds = self.cache.odds(die)
        if odds.left_out and 1 not in odds:  # it may be among what was cut
            return f"at most {percent(odds.left_out)}"
        return percent(self.chance_of(die))

    def average(self, die: Die, noun: str = "", nouns: str | None = None) -> str:
        mean = self.mean_of(die)
        return plural(mean, noun, nouns) if noun else number(mean)
