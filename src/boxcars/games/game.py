"""The game that a calculator's rules make of one set of parameters."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cached_property
from random import Random
from typing import TYPE_CHECKING, Any, NoReturn

from boxcars.advice import Name, named, phrase
from boxcars.core.words import listed, number
from boxcars.dice import Die
from boxcars.errors import DiceError
from boxcars.games.base import Rules
from boxcars.games.settings import Settings

if TYPE_CHECKING:
    from boxcars.core.distribution import Distribution
    from boxcars.report.answer import Exhibit, Roll


class Game:
    """What a calculator gives. Each output is a `Die`, by name, computed only when it is read.

    Outputs are separate rolls: rolling two of them gives two unrelated results.

    >>> from boxcars import games
    >>> volley = games.warhammer(attackers=10, skill=3, wound_on=3, feel_no_pain=5, models=3)
    >>> round(float(volley.wiped.chance()), 4)
    0.6073
    """

    def __init__(self, rules: Rules[Any]) -> None:
        self._rules = rules

    @cached_property
    def outputs(self) -> Mapping[str, Die]:
        """Every output, by name."""
        return _Outputs(self._rules)

    @property
    def main_output(self) -> str:
        """The name of the output that `roll` rolls and a sweep measures."""
        return next(name for name in self._rules.MAIN if name in self.outputs)

    @property
    def settings(self) -> dict[str, Any]:
        """The parameters as used, defaults included."""
        settings: Settings = self._rules.settings
        return settings.as_used()

    @property
    def notes(self) -> list[str]:
        """Parameters that had no effect, and outputs that were left out."""
        notes, never = [*self._rules.notes()], self._rules.never()
        notes += (phrase("{}: never, since {}.", Name(name), why) for name, why in never.items())
        left_out = self._rules.left_out()
        for why in dict.fromkeys(left_out.values()):
            names = [name for name in left_out if left_out[name] == why]
            verb = "are" if names[1:] else "is"
            notes.append(phrase("{} {} left out, since {}.", named(names, listed), verb, why))
        return notes

    @property
    def summary(self) -> str:
        """The answer in one plain sentence."""
        return self._rules.summary()

    def explain(self) -> list[str]:
        """The working, as short steps."""
        return list(self._rules.working())

    def roll(self, *, seed: int | None = None, rng: Random | None = None) -> Roll:
        """Roll the main output once."""
        return self._main.roll(seed=seed, rng=rng)

    @cached_property
    def _main(self) -> Die:
        return self.outputs[self.main_output]

    def __bool__(self) -> NoReturn:
        hint = "write `if game.roll():`"
        raise DiceError("value", "a game is neither true nor false until it is rolled", hint)

    def __getattr__(self, name: str) -> Die:
        if name.startswith("_"):
            raise AttributeError(name)
        if name in self.outputs:
            return self.outputs[name]
        declared = self._rules.OUTPUTS.get(name)
        if declared is None:
            known = named([*self.outputs])
            raise AttributeError(phrase("no output is called {}; try {}", repr(name), known))
        missing = self._rules.never() | self._rules.left_out()
        why = missing.get(name) or phrase("{} was not given", Name(declared.needs))
        raise AttributeError(phrase("there is no {} here, since {}", Name(name), why))

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.outputs]

    def __repr__(self) -> str:
        return f"<Game with outputs {', '.join(self.outputs)}>"

    def __str__(self) -> str:
        return "\n".join([self.summary, *self.notes])


class FullGame(Game):
    """A game with the extras that an answer needs, which are not part of the public interface."""

    @property
    def yes_no(self) -> set[str]:
        return {name for name in self.outputs if self._rules.OUTPUTS[name].yes_no}

    @property
    def waits(self) -> set[str]:
        """The outputs in which less is better."""
        return {name for name in self.outputs if self._rules.OUTPUTS[name].wait}

    @property
    def unwieldy(self) -> dict[str, str]:
        """The outputs that an answer has only if they are asked for, each with a note to say so."""
        note = "{} is left out: it averages {}, and is too long to list."
        return {x: phrase(note, Name(x), number(n)) for x, n in self._rules.unwieldy().items()}

    @property
    def changed(self) -> dict[str, Any]:
        """The settings that differ from their defaults: all that a terminal needs to repeat."""
        settings: Settings = self._rules.settings
        return settings.changed()

    def exhibits(self, build: str | None) -> list[Exhibit]:
        return self._rules.exhibits(build)

    def meaning(self, name: str) -> str:
        return self._rules.OUTPUTS[name].meaning

    def distribution(self, name: str) -> Distribution:
        """An output's odds, within the budget. The summary and the working reuse them."""
        self._rules.prepare(name)
        return self._rules.cache.distribution(self.outputs[name])


class _Outputs(Mapping[str, Die]):
    def __init__(self, rules: Rules[Any]) -> None:
        self._rules = rules
        missing = rules.never() | rules.left_out()
        self._names = [
            name
            for name, declared in rules.OUTPUTS.items()
            if name not in missing and (declared.needs is None or rules.has(declared.needs))
        ]

    def __getitem__(self, name: str) -> Die:
        if name not in self:
            raise KeyError(name)
        die: Die = getattr(self._rules, name)
        return die

    def __contains__(self, name: object) -> bool:
        return name in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)
