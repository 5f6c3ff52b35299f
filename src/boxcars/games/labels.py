"""Parameters in the words of a form, for sentences, charts and errors on the page."""

from __future__ import annotations

from collections.abc import Mapping

from msgspec import structs

from boxcars.games.parameters import Parameter
from boxcars.games.settings import Settings
from boxcars.report.captions import Caption


def captions(settings: type[Settings]) -> dict[str, Caption]:
    """By name, and by path for what is inside a profile. Those of a list have no number."""
    found = {name: each.caption for name, each in settings.PARAMETERS.items()}
    found |= {word: found[name] for word, name in settings.ALIASES.items() if name in found}
    for name, each in settings.PARAMETERS.items():
        for inner, caption in captions(each.holds).items() if each.holds else ():
            found.setdefault(inner, caption)
            whose = f"{each.item.lower()} {{}}" if each.item else found[name].label
            label = f"{whose}'{'' if whose.endswith('s') else 's'} {caption.label}"
            found[f"{name}.{inner}"] = structs.replace(caption, label=label)
    return found


def on_the_form(settings: type[Settings], outputs: Mapping[str, Caption], name: str) -> str:
    word, _, number = name.partition(" ")
    if not (found := _parameters(settings).get(word)):
        return outputs[name].label if name in outputs else name
    return f"{found.item} {int(number) + 1}" if number else found.label  # the first is not listed


def _parameters(settings: type[Settings]) -> dict[str, Parameter]:
    found: dict[str, Parameter] = {}
    for each in settings.PARAMETERS.values():
        found |= _parameters(each.holds) if each.holds else {}
    return found | settings.PARAMETERS
