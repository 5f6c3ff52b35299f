"""Best play in an answer: the whole policy, and advice for one position."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from boxcars.advice import Advice, Set
from boxcars.core import words
from boxcars.core.rerolls import Pick
from boxcars.engine.working.policies import Policy, faces
from boxcars.report.answer import Exhibit
from boxcars.report.blocks import Paragraph, Section, Table
from boxcars.report.chart import maps
from boxcars.report.chart.parts import Panel
from boxcars.report.json_form import outcome_data
from boxcars.report.outcomes import in_full, in_short
from boxcars.report.statistics import as_float
from boxcars.tree.values import Number

_MOST_ROWS = 24
_MOST_PICKS = 6
_MOST_CHARTS = 4


class Strategy(Exhibit):
    def __init__(self, build: str | None, by_output: Mapping[str, Sequence[Policy]]) -> None:
        self._build = build
        self._policies = [(label, x) for label, policies in by_output.items() for x in policies]

    def sections(self) -> list[Section]:
        size = sum(len(policy.decisions) for _, policy in self._policies)
        if size > _MOST_ROWS:
            lead = f"The whole policy has {size:,} positions."
            return [[Paragraph(Advice(Set("for all of them, use {}", "csv"), lead=lead), "aside")]]
        return [
            [
                Paragraph(policy.choice, "heading"),
                Table(
                    [*policy.names, "Take", "Worth"],
                    [
                        [*map(in_short, x.sees), x.action, words.decimal(x.worth)]
                        for x in policy.decisions
                    ],
                    ">" * len(policy.names) + "<",
                ),
            ]
            for _, policy in self._policies
        ]

    def panels(self) -> list[Panel]:
        panels = (_panel(policy) for _, policy in self._policies if not policy.is_rerolls)
        return [panel for panel in panels if panel][:_MOST_CHARTS]

    def fields(self) -> dict[str, Any]:
        return {"strategy": [self._data(label, policy) for label, policy in self._policies]}

    def _data(self, label: str, policy: Policy) -> dict[str, Any]:
        positions = [
            {"sees": [*map(outcome_data, x.sees)], "take": x.action, "worth": as_float(x.worth)}
            for x in policy.decisions
        ]
        whose = {"build": self._build, "output": label, "choice": policy.choice}
        return whose | {"names": policy.names, "positions": positions}

    def rows(self) -> Iterator[Sequence[str | Number | None]]:
        names = list(dict.fromkeys(name for _, policy in self._policies for name in policy.names))
        build = [self._build] if self._build else []
        yield [*["build"] * len(build), "output", "choice", *names, "take", "worth"]
        for label, policy in self._policies:
            for each in policy.decisions:
                sees = {
                    name: x if isinstance(x, Number) else in_full(x)
                    for name, x in zip(policy.names, each.sees, strict=True)
                }
                yield [*build, label, policy.choice, *map(sees.get, names), each.action, each.worth]


def _panel(policy: Policy) -> Panel | None:
    """A map of the choices, if they turn on one or two numbers."""
    states = [each.sees for each in policy.decisions]
    varied = {i: name for i, name in enumerate(policy.names) if len({x[i] for x in states}) > 1}
    if not 0 < len(varied) <= 2 or not all(
        isinstance(x[i], Number) for x in states for i in varied
    ):
        return None
    cells = {tuple(x.sees[i] for i in varied): x.action for x in policy.decisions}
    return maps.choices(cells, list(varied.values()), policy.choice)


class Position(NamedTuple):
    output: str
    left: int
    picks: list[Pick]
    is_chance: bool

    def worth(self, pick: Pick) -> str:
        return words.spoken_chance(pick.worth) if self.is_chance else words.number(pick.worth)

    def sentence(self, is_named: bool) -> str:
        best = self.picks[0]
        keep = f" and keep {faces(best.keep)}" if best.keep else ""
        action = f"throw {faces(best.throw)} again{keep}" if best.throw else "keep all the dice"
        lead = f"For {self.output}, with" if is_named else "With"
        kind = "The chance is then" if self.is_chance else "That averages"
        return (
            f"{lead} {words.plural(self.left, 'reroll')} left, {action}. {kind} {self.worth(best)}."
        )


class Positions(Exhibit):
    def __init__(self, positions: Sequence[Position]) -> None:
        self._positions = positions

    def sections(self) -> list[Section]:
        def row(position: Position, pick: Pick) -> list[str]:
            return [faces(pick.keep) or "none", faces(pick.throw) or "none", position.worth(pick)]

        return [
            [
                *[Paragraph(each.output, "heading")] * (len(self._positions) > 1),
                Table(
                    ["Keep", "Throw again", "Worth"],
                    [row(each, x) for x in each.picks[:_MOST_PICKS]],
                    "<<",
                ),
            ]
            for each in self._positions
        ]

    def fields(self) -> dict[str, Any]:
        def data(pick: Pick) -> dict[str, Any]:
            throw, keep = ([*map(outcome_data, dice)] for dice in (pick.throw, pick.keep))
            return {"throw": throw, "keep": keep, "worth": as_float(pick.worth)}

        return {
            "advice": [
                {
                    "output": each.output,
                    "rerolls_left": each.left,
                    "picks": [*map(data, each.picks)],
                }
                for each in self._positions
            ]
        }

    def rows(self) -> Iterator[Sequence[str | Number | None]]:
        yield ["output", "keep", "throw", "worth"]
        for each in self._positions:
            for pick in each.picks:
                yield [each.output, faces(pick.keep), faces(pick.throw), pick.worth]
