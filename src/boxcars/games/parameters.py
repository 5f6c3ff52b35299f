"""A calculator's parameter, defined once for Python, flags, help, JSON and the form."""

from __future__ import annotations

from typing import Any, Literal, TypedDict, Unpack

from msgspec import Struct

Kind = Literal["int", "flag", "number", "chance", "dice", "sum", "choice", "profiles"]


class Parameter(Struct, frozen=True, kw_only=True):
    name: str = ""
    kind: Kind
    label: str
    help: str
    default: int | str | None = None
    """As a user would give it. None is absent: not given, and with no value in its place."""
    required: bool = False
    """It must be given, unless a preset supplies it."""
    minimum: int | None = None
    maximum: int | None = None
    positive: bool = False
    """For a chance: 0 is refused."""
    choices: tuple[str, ...] = ()
    usual: tuple[int, int] | None = None
    """The range that real games use, for a slider. It refuses nothing."""
    common: bool = False
    """Most questions give it, so it is shown first."""
    in_profile: bool = False
    """Each `then` profile has its own. All other parameters are shared between profiles."""
    presets: tuple[str, ...] | None = None
    """The only presets that take it, if some do not; "" stands for no preset."""
    replaces: str | None = None
    """A parameter that cannot be given together with this one."""

    @property
    def flag(self) -> str:
        return "--" + self.name.replace("_", "-")

    @property
    def is_numeric(self) -> bool:
        """Whether it takes a plain number, and so can be swept."""
        return self.kind in ("int", "number", "chance", "dice", "sum")

    @property
    def allowed(self) -> str:
        """Its kind and range in a few words, such as "int >= 1", "2..6" or "half, none"."""
        if self.choices:
            return ", ".join(self.choices)
        if self.maximum is not None:
            return f"{self.minimum}..{self.maximum}"
        if self.minimum is not None:
            return f"{self.kind} >= {self.minimum}"
        return f"{self.kind} > 0" if self.positive else self.kind


class _Details(TypedDict, total=False):
    default: int | str
    required: bool
    minimum: int
    maximum: int
    positive: bool
    choices: tuple[str, ...]
    usual: tuple[int, int]
    common: bool
    presets: tuple[str, ...]
    replaces: str


def parameter(kind: Kind, label: str, meaning: str, **details: Unpack[_Details]) -> Any:
    """Declare an attribute of a `Settings` class. On an instance, it holds the value as read."""
    if kind == "flag":
        details.setdefault("default", False)
    if details.get("required"):
        details.setdefault("common", True)
    return Parameter(kind=kind, label=label, help=meaning, **details)
