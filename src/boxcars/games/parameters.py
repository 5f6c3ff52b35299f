"""A calculator's parameter, defined once for Python, flags, help, JSON and the form."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Literal, TypedDict, Unpack

from msgspec import Struct, structs, to_builtins

from boxcars.report.captions import Caption

if TYPE_CHECKING:
    from boxcars.games.settings import Settings

Kind = Literal[
    "int", "flag", "number", "chance", "dice", "sum", "choice", "text", "profile", "profiles"
]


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
    """For text: the words that may be listed, with commas."""
    names: Mapping[Any, str] = {}
    """What players call some of its values."""
    suffix: str = ""
    """What players write after a number, such as the ++ of an invulnerable save. One + will do."""
    spellings: Mapping[str, int | str | None] = {}
    """Other ways to write a value, in lower case."""
    aliases: tuple[str, ...] = ()
    usual: tuple[int, int] | None = None
    """The range that real games use, for a slider. It refuses nothing."""
    common: bool = False
    """Most questions give it, so it is shown first."""
    in_profile: bool = False
    """Each `then` profile has its own. All other parameters are shared between profiles."""
    buff: bool = False
    """It often holds for all of a unit's or a character's attacks."""
    presets: tuple[str, ...] | None = None
    """The only presets that take it, if some do not; "" stands for no preset."""
    replaces: str | None = None
    """A parameter that cannot be given together with this one."""
    holds: type[Settings] | None = None
    """For a profile, or a list of them: the parameters inside each."""
    item: str = ""
    """For a list of profiles: what one is called."""

    @property
    def flag(self) -> str:
        return as_flag(self.name)

    @property
    def allowed(self) -> str:
        """Its kind and range in a few words, such as "int >= 1", "2..6" or "half, none"."""
        if self.choices:
            return ("any of " if self.kind == "text" else "") + ", ".join(self.choices)
        if self.maximum is not None:
            return f"{self.minimum}..{self.maximum}"
        if self.minimum is not None:
            return f"{self.kind} >= {self.minimum}"
        return f"{self.kind} > 0" if self.positive else self.kind

    @property
    def caption(self) -> Caption:
        return Caption(mid_sentence(self.label), self.kind == "chance", self.suffix[:1], self.names)

    def describe(self) -> dict[str, Any]:
        """All that a form needs, as JSON."""
        names = {str(value): name for value, name in self.names.items()}
        fields = structs.asdict(self) | {"names": names, "suffix": self.suffix[:1]}
        if fields.pop("holds") and self.holds:
            fields["parameters"] = [each.describe() for each in self.holds.PARAMETERS.values()]
        described: dict[str, Any] = to_builtins(fields)
        return described


class _Details(TypedDict, total=False):
    default: int | str
    required: bool
    minimum: int
    maximum: int
    positive: bool
    choices: tuple[str, ...]
    names: Mapping[Any, str]
    suffix: str
    spellings: Mapping[str, int | str | None]
    aliases: tuple[str, ...]
    usual: tuple[int, int]
    common: bool
    buff: bool
    presets: tuple[str, ...]
    replaces: str
    holds: type[Settings]
    item: str


def parameter(kind: Kind, label: str, meaning: str, **details: Unpack[_Details]) -> Any:
    """Declare an attribute of a `Settings` class. On an instance, it holds the value as read."""
    if kind == "flag":
        details.setdefault("default", False)
    if kind == "choice":
        details.setdefault("choices", tuple(details.get("names", ())))
    if details.get("required"):
        details.setdefault("common", True)
    return Parameter(kind=kind, label=label, help=meaning, **details)


def as_flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def mid_sentence(label: str) -> str:
    """A label loses its capital, unless it is a name.

    >>> mid_sentence("Save bonus"), mid_sentence("Feel No Pain"), mid_sentence("AP")
    ('save bonus', 'Feel No Pain', 'AP')
    """
    return label.lower() if label[1:].islower() else label
