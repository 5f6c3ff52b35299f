"""The names that programs may rely on, pinned in `public-surface.txt`.

A line there may be added, or gain an optional parameter. None may be removed or otherwise changed.
"""

import inspect
import json
from pathlib import Path

import click
import pytest

import boxcars
from boxcars import games
from boxcars.cli.commands import boxcars as commands
from boxcars.games.catalogue import NAMES, calculator
from boxcars.questions.question import Build, Question
from boxcars.report.errors import error_data
from boxcars.web.app import application
from boxcars.web.server_limits import ServerLimits

PINNED = Path(__file__).with_name("public-surface.txt")

INTERNAL = {"Answer()", "DiceError()", "DiceError.at", "Game()", "Odds()", "Roll()", "Roll.terms"}
QUESTIONS = [
    {"program": "d6!; d6 > 3", "fractions": True, "explain": True},
    {"builds": {"a": {"program": "d6"}}, "mode": "simulate", "times": 100, "check": True},
    {"builds": {"a": {"program": "4d6kh3"}}, "mode": "roll"},
    {"program": "Nd6 >= 7", "sweep": {"N": "1..3"}, "solve": "90%"},
    {"program": '[d2, "hit"]', "language": "troll"},
    {"game": "binomial", "params": {"tries": 2, "chance": 0.5}},
]


def signature(function):
    if not callable(function):
        return ""
    parameters = inspect.signature(function).parameters.values()
    bare = [each.replace(annotation=each.empty) for each in parameters if each.name != "self"]
    return str(inspect.Signature(bare))


def python():
    for module in (boxcars, games):
        for name in module.__all__:
            held = getattr(module, name)
            yield f"{module.__name__}.{name}{'' if f'{name}()' in INTERNAL else signature(held)}"
            for base in held.__mro__ if inspect.isclass(held) else ():
                for member in vars(base) if base.__module__.startswith("boxcars") else ():
                    if member[0] != "_" and f"{name}.{member}" not in INTERNAL:
                        yield f"{name}.{member}{signature(getattr(held, member))}"
    answer = boxcars.ask(program="d6")
    yield from (f"Answer.{name}" for name in ["outputs"] if hasattr(answer, name))
    yield from (f"Answer.outputs.{x}" for x in ["label", "odds"] if hasattr(answer.outputs[0], x))
    for name in NAMES:
        yield from (f"{name} gives {output}" for output in calculator(name).outputs)
        yield from (f"{name} has the preset {x}" for x in calculator(name).settings.PRESETS)


def flags():
    context = click.Context(commands, **commands.context_settings)
    for name in commands.list_commands(context):
        options = commands.get_command(context, name).get_params(context)
        spellings = {flag for each in options for flag in each.opts + each.secondary_opts}
        yield from (f"{name} {flag}" for flag in spellings if flag.startswith("-"))


def fields(data, path):
    if isinstance(data, list | tuple):
        for item in data:
            yield from fields(item, path)
    elif isinstance(data, dict) and not path.endswith(("settings", "presets", "example")):
        for name, value in data.items():
            yield f"{path}.{name}"
            yield from fields(value, f"{path}.{name}")


def json_fields():
    yield from (f"question.{name}" for name in Question.__struct_fields__)
    yield from (f"question.builds.{name}" for name in Build.__struct_fields__)
    for question in QUESTIONS:
        yield from fields(json.loads(boxcars.ask(**question).to_json()), "answer")
    with pytest.raises(boxcars.DiceError) as refusal:
        boxcars.ask(program="2d0")
    yield from fields(error_data(refusal.value), "answer")
    yield from fields([calculator(name).describe() for name in NAMES], "games")


def routes():
    for route in application(ServerLimits()).routes:
        if not route.path.startswith("/internal/"):
            yield from (f"{method} {route.path}" for method in route.methods)


PARTS = {"python": python, "command": flags, "json": json_fields, "http": routes}


@pytest.mark.parametrize("part", PARTS)
def test_the_surface_is_as_pinned(part):
    lines = PINNED.read_text("utf-8").splitlines()
    pinned = {line.removeprefix(f"{part}: ") for line in lines if line.startswith(f"{part}: ")}
    assert set(PARTS[part]()) == pinned
