"""A die from text in any of the three languages."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction

from msgspec import structs

from boxcars.core import words
from boxcars.core.budget import Budget
from boxcars.dice.die import Die, die_of
from boxcars.dice.pool import Pool
from boxcars.errors import DiceError
from boxcars.languages import loading
from boxcars.tree.program import Output, Rolled
from boxcars.tree.values import describe

Params = Mapping[str, float | Fraction | str | Die | Pool]

_LABELS_SHOWN = 8


def parse(
    text: str,
    *,
    language: str = "auto",
    dialect: str = "default",
    params: Params | None = None,
    output: str | int | None = None,
) -> Die:
    """The die that a program describes. If it has several outputs, give one's label or index.

    >>> parse("Nd6kh3", params={"N": 4}).mean()
    Fraction(15869, 1296)
    """
    return parsed(text, Budget(), language, dialect, params, output)


def parsed(
    text: str,
    budget: Budget,
    language: str,
    dialect: str = "default",
    params: Params | None = None,
    output: str | int | None = None,
) -> Die:
    """`parse` within a budget, which AnyDice needs since it runs its calls as it loads."""
    if not isinstance(text, str):
        raise DiceError("usage", f"parse takes text, not {describe(text)}", "as in parse('2d6')")
    if not isinstance(params, Mapping | None):
        raise DiceError("usage", "params must be a mapping", "as in params={'N': 4}")
    given = {name: rolled(value) for name, value in (params or {}).items()}
    program = loading.load(text, language=language, dialect=dialect, params=given, budget=budget)
    for name in given.keys() - program.parameters.keys():
        raise DiceError("usage", f"the program does not use the parameter {name!r}")
    chosen = structs.replace(_chosen(program.outputs, output), odds=None)  # it outlives the budget
    die = die_of(program.closed(chosen), yes_no=chosen.yes_no)
    die._program, die._source = structs.replace(program, outputs=(chosen,)), text
    return die


def rolled(value: object) -> object:
    """A parameter's value, with a die or a pool as its tree."""
    if isinstance(value, Pool):
        return Rolled(value._label, value.sum()._node, value._dice)
    return Rolled(value._label, value._node) if isinstance(value, Die) else value


def _chosen(outputs: tuple[Output, ...], wanted: str | int | None) -> Output:
    if isinstance(wanted, int) and -len(outputs) <= wanted < len(outputs):
        return outputs[wanted]
    found = [output for output in outputs if wanted in (None, output.label)]
    if len(found) == 1:
        return found[0]
    labels = words.listed([repr(output.label) for output in outputs[:_LABELS_SHOWN]], "or")
    which = "" if wanted is None else f" called {wanted!r}"
    message = f"the program has {len(found) or 'no'} outputs{which}"
    raise DiceError("usage", message, f"give output= an index or a label: {labels}")
