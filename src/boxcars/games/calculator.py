"""A calculator, as the command line, the form and Python each see it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cached_property, partial
from typing import Any

import msgspec

from boxcars import limits
from boxcars.advice import PAGE, FrontEnd
from boxcars.core.budget import Budget
from boxcars.games import labels
from boxcars.games.base import OutputProperty, Rules
from boxcars.games.catalogue import TITLES
from boxcars.games.game import FullGame, Game
from boxcars.games.odds_cache import OddsCache
from boxcars.games.parameters import Parameter
from boxcars.games.settings import Settings
from boxcars.report.captions import Captions


class Calculator(msgspec.Struct, frozen=True, dict=True):
    name: str
    settings: type[Settings]
    rules: type[Rules[Any]]
    example: dict[str, object]
    """Parameters that give a good first answer."""
    variants: dict[str, type[Rules[Any]]] = {}
    """The presets that have rules of their own."""

    @property
    def title(self) -> str:
        return TITLES[self.name]

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        return tuple(self.settings.PARAMETERS.values())

    @property
    def outputs(self) -> dict[str, OutputProperty]:
        """Every output that some parameters give."""
        every = [self.rules, *self.variants.values()]
        return {name: declared for rules in every for name, declared in rules.OUTPUTS.items()}

    @cached_property
    def captions(self) -> Captions:
        outputs = {name: each.caption for name, each in self.outputs.items()}
        return Captions(labels.captions(self.settings), outputs)

    @cached_property
    def page(self) -> FrontEnd:
        """The page, with this calculator's form on it."""
        label = partial(labels.on_the_form, self.settings, self.captions.outputs)
        return msgspec.structs.replace(PAGE, label=label)

    def build(
        self, params: Mapping[str, object], budget: Budget | None = None, tail: float = limits.TAIL
    ) -> FullGame:
        """Read the parameters; None stands for one not given. All reckoning uses the budget."""
        return FullGame(self._rules_for(params, OddsCache(budget, tail)))

    def describe(self) -> dict[str, Any]:
        """All that a form needs, as JSON."""
        return {
            "name": self.name,
            "title": self.title,
            "parameters": [each.describe() for each in self.parameters],
            "presets": dict(self.settings.PRESETS),
            "outputs": [
                {
                    "name": name,
                    "label": each.caption.label,
                    "help": each.meaning,
                    "yes_no": each.yes_no,
                    "needs": each.needs,
                    "names": {str(value): said for value, said in each.caption.names.items()},
                }
                for name, each in self.outputs.items()
            ],
            "example": self.example,
        }

    def function(self) -> Callable[..., Game]:
        """The calculator as a function of keywords, with a signature and text for `help`."""
        import inspect

        def calculate(**params: object) -> Game:
            return Game(self._rules_for(params, OddsCache()))

        def keyword(parameter: Parameter) -> inspect.Parameter:
            must_give = parameter.required and not self.settings.PRESETS
            default = inspect.Parameter.empty if must_give else parameter.default
            if any(parameter.name in preset for preset in self.settings.PRESETS.values()):
                default = None
            return inspect.Parameter(
                parameter.name, inspect.Parameter.KEYWORD_ONLY, default=default
            )

        calculate.__name__ = calculate.__qualname__ = self.name.replace("-", "_")
        calculate.__module__ = "boxcars.games"
        calculate.__doc__ = self._manual()
        vars(calculate)["__signature__"] = inspect.Signature(list(map(keyword, self.parameters)))
        return calculate

    def _rules_for(self, params: Mapping[str, object], cache: OddsCache) -> Rules[Any]:
        settings = self.settings(params, cache)
        return self.variants.get(getattr(settings, "preset", ""), self.rules)(settings, cache)

    def _manual(self) -> str:
        parameters = (f"    {each.name} ({each.allowed}): {each.help}" for each in self.parameters)
        outputs = (f"    {name}: {each.meaning}" for name, each in self.outputs.items())
        return "\n".join(
            [f"{self.title}.", "", "Parameters:", *parameters, "", "Outputs, each a Die:", *outputs]
        )
