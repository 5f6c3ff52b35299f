"""Reading one pool in a way that has no closed form: what it keeps, its sets, its runs."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from typing import TYPE_CHECKING

from boxcars.core import keeps, pairs, speeds
from boxcars.core.distribution import Distribution
from boxcars.core.mixing import bind
from boxcars.engine.exact.arithmetic import together
from boxcars.engine.exact.pools.cases import Case, cases_of
from boxcars.engine.exact.unrolled import Derived, Unrolled
from boxcars.tree import operators as ops
from boxcars.tree.operators import Operator
from boxcars.tree.values import Bag, Value, bag, elements

if TYPE_CHECKING:
    from boxcars.engine.exact.readers import Reader

FEW_ROLLS = 120
"""Up to here, listing is quicker than tracing."""

_AS_IT_IS = Operator("pool", lambda pool: pool, pools=1)


def total(reader: Reader, pool: Unrolled) -> Distribution:
    def of_case(case: Case) -> Distribution:
        window = _window(case)
        if window is None:
            return _of_cases(reader, ops.SUM, [case], ())
        groups = [(group.count, group.die) for group in case.groups]
        kept = keeps.kept_sum(groups, window.start, window.stop - window.start, reader.budget)
        reader.budget.log.append(f"total of the kept dice: {kept.size:,} states")
        return kept

    return bind(cases_of(pool, reader), of_case, reader.budget)


def rolls(reader: Reader, pool: Derived) -> Distribution:
    return applied(reader, _AS_IT_IS, [pool])


def applied(reader: Reader, operator: Operator, args: Sequence[Value]) -> Distribution:
    pools, rest = args[: operator.pools], args[operator.pools :]
    cases = together([cases_of(pool, reader) for pool in pools], reader.budget)
    return bind(cases, lambda some: _of_cases(reader, operator, some, rest), reader.budget)


def _window(case: Case) -> range | None:
    """The places, from 0 for the highest, that are left if all its changes are keeps."""
    if any(group.drawn or not group.die.is_numeric for group in case.groups):
        return None
    places = range(sum(group.count for group in case.groups))
    for change in case.changes:
        if not isinstance(change, Derived) or change.operator not in ops.KEEPS:
            return None
        places = ops.kept_places(change.operator, places, *change.args)
    return places


def _of_cases(
    reader: Reader, operator: Operator, cases: Sequence[Case], rest: Sequence[Value]
) -> Distribution:
    if len(cases) == 1 and _is_keep_of_bags(cases[0]):
        return _trimmed(reader, cases[0]).map(lambda kept: operator(kept, *rest))
    if any(case.rolls ** len(cases) > FEW_ROLLS for case in cases):
        from boxcars.engine.exact.pools import exporting

        is_listing = operator is _AS_IT_IS
        if result := exporting.applied(
            None if is_listing else operator, cases, rest, reader.budget
        ):
            return result
    listed = together([case.listed(reader) for case in cases], reader.budget)
    return listed.map(lambda pools: operator(*pools, *rest))


def _is_keep_of_bags(case: Case) -> bool:
    first = case.changes[0] if case.changes else None
    return (
        isinstance(first, Derived)
        and first.operator in (ops.HIGHEST, ops.LOWEST)
        and not any(group.drawn for group in case.groups)
        and any(Bag in group.die.kinds for group in case.groups)
    )


def _trimmed(reader: Reader, case: Case) -> Distribution:
    """The best few of a pool are among the best few of its parts, so add a die at a time."""
    keep = Case((), case.changes[:1]).changed

    def with_one_more(kept: Distribution, die: Distribution) -> Distribution:
        seconds = kept.size * die.size * 3 * speeds.ENTRY
        reader.budget.charge("keeping some of these dice", seconds=seconds)
        return pairs.combine(
            lambda a, b: keep(bag(elements(a) + elements(b))), kept, die, reader.budget
        )

    dice = [(group.count, group.die.map(keep)) for group in case.groups]
    kept = reduce(with_one_more, (die for count, die in dice for _ in range(count)))
    return kept.map(Case((), case.changes[1:]).changed)
