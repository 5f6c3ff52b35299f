"""On randomly composed programs, the exact engine, the roller and brute force must agree."""

from functools import cache

import pytest

from boxcars.languages.troll.syntax import Form
from tests.troll_oracle import Oracle, sure, union
from tests.troll_programs import check_odds, check_rolls, compose, truth

SEEDS = range(400)
BATCHES = [SEEDS[start : start + 50] for start in SEEDS[::50]]


@cache
def solved(seeds):
    programs = map(compose, seeds)
    return [(program, odds) for program in programs if (odds := truth(program)) is not None]


@pytest.mark.parametrize("seeds", BATCHES, ids=str)
@pytest.mark.parametrize("check", [check_odds, check_rolls])
def test_a_reading_agrees_with_brute_force(check, seeds):
    for program, expected in solved(seeds):
        print(program)
        check(program, expected)


def test_most_programs_have_several_outcomes():
    results = [odds for seeds in BATCHES for _, odds in solved(seeds)]
    assert sum(odds != "error" and len(odds) > 1 for odds in results) > len(SEEDS) / 2


# Calculators with the mistakes that rewriting a program invites. The programs must expose each.


class Substituting(Oracle):
    """Puts a binding's expression in the place of its name, where `is_safe` wrongly allows it."""

    def run(self, form, names):
        if form.kind == ":=":
            value, body = form.parts
            paths = list(uses(body, form.word))
            if len(paths) == 1 and self.is_safe(value, paths[0]):
                moved = replaced(paths[0], value)
                return self.then(self.run(value, names), lambda _: self.run(moved, names))
        return super().run(form, names)


def uses(form, name):
    """For each use of the name, the forms on the way down to it."""
    if form.kind == "name" and form.word == name:
        yield [form]
    hides = form.word == name and form.kind not in ("call", "~")
    for part in form.parts[:1] if hides else form.parts:
        yield from ([form, *path] for path in uses(part, name))


def replaced(path, value):
    if len(path) == 1:
        return value
    form = path[0]
    parts = tuple(replaced(path[1:], value) if part is path[1] else part for part in form.parts)
    return Form(form.kind, form.span, parts, form.word)


def passes(path, kinds, place):
    """The forms of these kinds that the path leaves by the part in this place."""
    steps = zip(path, path[1:], strict=False)  # noqa: RUF007
    return [a for a, b in steps if a.kind.split()[0] in kinds and a.parts[place] is b]


class RollsAgainForEachCopy(Substituting):
    def is_safe(self, value, path):
        return passes(path, ["#"], 1)


class RollsAgainInLoops(Substituting):
    def is_safe(self, value, path):
        return passes(path, ["repeat", "accumulate"], 0) or passes(path, ["foreach"], 1)


class SeesLaterBindings(Substituting):
    def is_safe(self, value, path):
        return any(list(uses(value, binding.word)) for binding in passes(path, [":="], 1))


class RollsTheRightSideForEachDie(Oracle):
    def run(self, form, names):
        if form.kind != "drop":
            return super().run(form, names)
        pool, listed = (self.run(part, names) for part in form.parts)
        return self.then(
            pool,
            lambda dice: self.foreach(
                dice, lambda x: self.then(listed, lambda b: sure(() if x[0] in union(b) else x))
            ),
        )


class RunsWhatItRepeatsNoTimes(Oracle):
    def copies(self, count, roll, *rest):
        roll()
        return super().copies(count, roll, *rest)


@pytest.mark.parametrize(
    "faulty",
    [
        RollsAgainForEachCopy,
        RollsAgainInLoops,
        SeesLaterBindings,
        RollsTheRightSideForEachDie,
        RunsWhatItRepeatsNoTimes,
    ],
)
def test_the_programs_catch_a_scoping_mistake(faulty):
    assert any(
        truth(program, faulty) not in (expected, None)
        for seeds in BATCHES
        for program, expected in solved(seeds)
    )
