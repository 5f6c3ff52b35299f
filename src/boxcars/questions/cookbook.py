"""The cookbook: real games, each in a few lines of notation."""

from __future__ import annotations

from functools import cache
from importlib.resources import files
from textwrap import wrap

import msgspec

from boxcars.advice import suggestion
from boxcars.errors import DiceError


class Recipe(msgspec.Struct, frozen=True):
    name: str
    title: str
    shelf: str
    about: str
    """The rule in a sentence or two."""
    headline: str
    """One figure from its answer."""
    program: str

    @property
    def commented(self) -> str:
        lines = wrap(f"{self.title}. {self.about} {self.headline}", 78)
        return "".join(f"# {line}\n" for line in lines) + self.program


@cache
def recipes() -> dict[str, Recipe]:
    text = files(__package__).joinpath("cookbook.toml").read_bytes()
    listed = msgspec.toml.decode(text, type=dict[str, list[Recipe]])["recipe"]
    return {each.name: each for each in listed}


def recipe(name: str) -> Recipe:
    if name.lower() not in recipes():
        hint = suggestion(name.lower(), recipes(), "`boxcars examples` lists them")
        raise DiceError("usage", f"there is no example '{name[:60]}'", hint)
    return recipes()[name.lower()]
