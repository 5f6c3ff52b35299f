"""The cookbook as shelves for the page's gallery, in the shape of `static/examples.json`."""

from __future__ import annotations

from typing import Any

from boxcars.questions.cookbook import recipes


def shelves() -> list[dict[str, Any]]:
    found: dict[str, list[dict[str, Any]]] = {}
    for each in recipes().values():
        # The editor wraps long lines by itself, and would wrap wrapped ones badly.
        question = {"program": f"# {each.title}. {each.about}\n{each.program.rstrip()}"}
        example = {"title": each.title, "about": each.about, "question": question}
        found.setdefault(each.shelf, []).append(example)
    return [{"title": title, "examples": examples} for title, examples in found.items()]
