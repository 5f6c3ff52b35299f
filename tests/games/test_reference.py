"""The tables of docs/calculators.md are those that the definitions give."""

from pathlib import Path

import pytest

from boxcars.games.catalogue import NAMES, calculator

PAGE = Path(__file__).parents[2] / "docs" / "calculators.md"


def default_of(parameter):
    if parameter.required:
        return "required"
    if parameter.kind == "flag":
        return "on" if parameter.default else "off"
    return "" if parameter.default is None else parameter.default


def sentence(text):
    return text[0].upper() + text[1:]


def parameter_table(game):
    rows = [
        f"| `{p.name}` | {p.allowed} | {default_of(p)} | {sentence(p.help)} |"
        for p in game.parameters
    ]
    return "\n".join(["| Parameter | Takes | Default | Meaning |", "|---|---|---|---|", *rows])


def output_table(game):
    rows = [
        f"| `{name}`{' (yes/no)' * each.yes_no} | {each.meaning}"
        f"{f'; needs `{each.needs}`' if each.needs else ''} |"
        for name, each in game.outputs.items()
    ]
    return "\n".join(["| Output | Meaning |", "|---|---|", *rows])


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("table", [parameter_table, output_table])
def test_the_page_holds_the_table(name, table):
    section = PAGE.read_text("utf-8").partition(f"\n## {name}\n")[2].partition("\n## ")[0]
    wanted = table(calculator(name))
    assert f"\n{wanted}\n\n" in section + "\n", f"put this under ## {name}:\n{wanted}"
