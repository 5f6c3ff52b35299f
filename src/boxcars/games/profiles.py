"""What the calculators with several kinds of attack say about them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from boxcars.advice import Advice, Set, named, phrase
from boxcars.core.words import listed
from boxcars.games import spelling
from boxcars.games.parameters import parameter
from boxcars.games.settings import Settings


def name_parameter() -> Any:
    return parameter("text", "Name", "what to call it in the answer")


def all_parameter(profile: type[Settings]) -> Any:
    meaning = "settings for every profile that lacks its own"
    return parameter("profile", "All attacks", meaning, holds=profile)


def where(number: int, name: str | None) -> str:
    """Words to put after a parameter of this profile. The first is number 0."""
    return phrase(" in {}", spelling.place(f"then.{number}", name)) if number else ""


def unshared_buffs(first: Settings, others: Sequence[Settings]) -> Iterator[str]:
    """A note, if something that usually holds for every attack was given to the first alone."""
    buffs = (name for name, each in first.PARAMETERS.items() if each.buff and first.is_set(name))
    alone = [name for name in buffs if not any(name in each.supplied for each in others)]
    if others and alone:
        lead = f"{{}} {'reach' if alone[1:] else 'reaches'} only the first profile."
        yield share(first, alone, phrase(lead, named(alone, listed)))


def share(first: Settings, names: Sequence[str], lead: str) -> Advice:
    """A note that shows how to give some of the first profile's settings to all."""
    used = first.as_used()
    words = " ".join(_as_word(name.replace("_", "-"), used[name]) for name in names)
    return Advice(Set("for every profile, use {}", "all", words), lead=lead)


def _as_word(name: str, value: object) -> str:
    if isinstance(value, bool):
        return name if value else f"no-{name}"
    return f"{name}={str(value).replace(' ', '')}"
