"""Searches of anything whose parts lead to one another. None of them recurses."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TypeVar

T = TypeVar("T")
Graph = Mapping[T, Iterable[T]]
"""Where each state leads. What has no entry is an ending."""


def reachable(starts: Iterable[T], onward: Callable[[T], Iterable[T]]) -> Iterator[T]:
    """The starts and all that they lead to, once each. Each is given before it is followed.

    >>> sorted(reachable([1], lambda n: [2 * n % 7]))
    [1, 2, 4]
    """
    seen, waiting = set(), list(starts)
    while waiting:
        if (each := waiting.pop()) not in seen:
            seen.add(each)
            yield each
            waiting += onward(each)


def forward_order(graph: Graph[T]) -> list[T]:
    """The states that no cycle leads to, each after all that lead to it."""
    waiting = dict.fromkeys(graph, 0)
    for targets in graph.values():
        for target in targets:
            if target in waiting:
                waiting[target] += 1
    order = [state for state, sources in waiting.items() if not sources]
    for state in order:
        for target in graph[state]:
            if target in waiting:
                sources = waiting[target] = waiting[target] - 1
                if not sources:
                    order.append(target)
    return order


def cycles(graph: Graph[T]) -> Iterator[list[T]]:
    """The strongly connected parts, each before any that leads to it (Tarjan's algorithm)."""
    lowest: dict[T, float] = {}
    open_states: list[T] = []
    for root in graph:
        if root in lowest:
            continue
        lowest[root] = 0
        open_states.append(root)
        path = [(root, 0, iter(graph[root]))]
        while path:
            state, place, targets = path[-1]
            for target in targets:
                if target in lowest:
                    lowest[state] = min(lowest[state], lowest[target])
                elif target in graph:
                    lowest[target] = len(open_states)
                    path.append((target, len(open_states), iter(graph[target])))
                    open_states.append(target)
                    break
            else:
                path.pop()
                if lowest[state] == place:
                    part = open_states[place:]
                    del open_states[place:]
                    lowest.update(dict.fromkeys(part, math.inf))
                    yield part
                else:
                    lowest[path[-1][0]] = min(lowest[path[-1][0]], lowest[state])
