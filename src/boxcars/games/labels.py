"""Parameters in the words of a form, for sentences, charts and errors on the page."""

from __future__ import annotations

import re
from collections.abc import Mapping

from msgspec import structs

from boxcars.games.parameters import Parameter
from boxcars.games.settings import Settings
from boxcars.report.captions import Caption

_QUOTED = r"""(?<!\w)'[^']*'|"[^"]*"|`[^`]*`|\([^()]*\)"""
_INITIALS = ("ac", "ap", "dc", "hp")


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


def reworded(
    text: str, settings: type[Settings], outputs: Mapping[str, Caption], field: str | None
) -> str:
    """Text with labels in place of the names that are not plain words. Quotations are kept."""
    known = _parameters(settings)
    at_fault = (field or "").split(".")

    def label(found: re.Match[str]) -> str:
        name, number = found["name"], found["number"] or ""
        if name not in known:
            return outputs[name].label + number if "_" in found[0] and name in outputs else found[0]
        if number and known[name].item:  # the first of each is not in the list
            return f"{known[name].item} {int(number) + 1}"
        before = text[: found.start()]
        is_subject = not before or (name in at_fault and before.endswith(": "))
        is_subject = is_subject and (len(name) > 1 or name in at_fault)
        is_code = "_" in name or name in _INITIALS
        return known[name].label + number if is_subject or is_code else found[0]

    return re.sub(rf"{_QUOTED}|\b(?P<name>[a-z_]+)\b(?P<number> \d{{1,3}}\b)?", label, text)


def _parameters(settings: type[Settings]) -> dict[str, Parameter]:
    found: dict[str, Parameter] = {}
    for each in settings.PARAMETERS.values():
        found |= _parameters(each.holds) if each.holds else {}
    return found | settings.PARAMETERS
