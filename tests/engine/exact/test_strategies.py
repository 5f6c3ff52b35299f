"""Every strategy that accepts a body gives exactly what plain listing gives."""

import itertools
import math
import operator
import random
from collections import Counter
from fractions import Fraction

import pytest

from boxcars.core.budget import Budget
from boxcars.core.distribution import Distribution
from boxcars.engine.exact.pools import arrays, by_face, scan, strategies, summaries, thresholds
from boxcars.engine.exact.pools.graph import Graph
from boxcars.engine.exact.pools.schedule import Problem, Schedule
from boxcars.engine.exact.pools.terms import Source
from boxcars.errors import DiceError
from tests.trees import chances

SIGNS = {"<": "lt", "<=": "le", ">": "gt", ">=": "ge", "==": "eq", "!=": "ne"}


def any_source(rng):
    faces = rng.choice([[1, 2, 3, 4], [1, 2, 3], [-2, 0, 0, 5], [2, 3, 3, 3, 6]])
    drawn = rng.random() < 0.25
    return Source(rng.randint(1, 5), Distribution.equally(faces * (1 + drawn)), drawn)


def rolls(source):
    faces = [face for face, weight in source.die.weights.items() for _ in range(weight)]
    if source.drawn:
        return Counter(map(descending, itertools.combinations(faces, source.count)))
    return Counter(map(descending, itertools.product(faces, repeat=source.count)))


def descending(roll):
    return tuple(sorted(roll, reverse=True))


def any_leaf(rng, graph, sources):
    """A term, with the plain function of the rolls that it stands for."""
    source = rng.choice(sources)
    if rng.random() < 0.5:
        worth = {face: rng.choice([0, 0, 1, 1, -1, 3]) for face in source.die.weights}
        term = graph.linear(0, [(k, graph.count(source, face)) for face, k in worth.items()])
        return term, lambda roll: sum(map(worth.get, roll[source]))
    among = sources if rng.random() < 0.2 else [source]
    first = rng.randint(1, size := sum(each.count for each in among))
    last = min(first + rng.choice([0, 0, 1, 2]), size)
    term = graph.add(*(graph.rank(among, place) for place in range(first, last + 1)))
    return term, lambda roll: sum(descending(x for s in among for x in roll[s])[first - 1 : last])


def any_low_count(rng, graph, sources):
    source = rng.choice(sources)
    faces = rng.sample(list(source.die.weights), rng.choice([1, 1, 2]))
    count, few = graph.add(*(graph.count(source, face) for face in faces)), rng.choice([0, 0, 1, 2])
    sign = rng.choice(list(SIGNS))
    holds = getattr(operator, SIGNS[sign])

    def counted(roll):
        return sum(face in faces for face in roll[source])

    if rng.random() < 0.2:
        return graph.extreme("min", count, few), lambda roll: min(counted(roll), few)
    return graph.compare(sign, count, few), lambda roll: int(holds(counted(roll), few))


def any_pairing(rng, graph, sources):
    """How many of a run of dice beat, or match, their rivals or a number."""
    a, b = rng.choices(sources, [3, 1][: len(sources)])[0], sources[-1]
    offset, bonus, sign = rng.choice([0, 0, 1, -1]), rng.randint(-1, 1), rng.choice(list(SIGNS))
    holds = getattr(operator, SIGNS[sign])
    places = [p for p in range(a.count) if 0 <= p + offset < b.count and rng.random() < 0.9]
    pairs = [(graph.rank([a], p + 1), graph.rank([b], p + offset + 1)) for p in places]
    if rng.random() < 0.4:
        term = graph.add(*(graph.compare(sign, x, 2 + bonus) for x, _ in pairs))
        return term, lambda roll: sum(holds(roll[a][p], 2 + bonus) for p in places)
    term = graph.add(*(graph.compare(sign, graph.add(x, bonus), y) for x, y in pairs))
    return term, lambda roll: sum(holds(roll[a][p] + bonus, roll[b][p + offset]) for p in places)


def any_score(rng, graph, sources):
    """The same score for the die at every rank, which `scores` turns into counts."""
    source, worth = sources[0], {face: rng.randint(-1, 2) for face in range(-2, 7)}
    ranks = (graph.rank([source], place + 1) for place in range(source.count))
    term = graph.add(*(graph.lookup(worth, rank) for rank in ranks))
    return term, lambda roll: sum(map(worth.get, roll[source]))


def any_largest_set(rng, graph, sources):
    source = sources[0]
    faces = rng.sample(list(source.die.weights), rng.randint(2, source.die.size))
    term = graph.extreme("max", *(graph.count(source, face) for face in faces))
    return term, lambda roll: max(map(roll[source].count, faces))


def any_body(rng, graph, leaves, depth):
    if depth == 0:
        constant = rng.randint(-1, 4)
        return rng.choice([*leaves, *leaves, (constant, lambda roll: constant)])
    (a, f), (b, g), (c, h) = (any_body(rng, graph, leaves, rng.randrange(depth)) for _ in range(3))
    sign, divisor = rng.choice(list(SIGNS)), rng.choice([2, 3, -2])
    holds = getattr(operator, SIGNS[sign])
    return rng.choice(
        [
            lambda: (graph.add(a, b, c), lambda r: f(r) + g(r) + h(r)),
            lambda: (graph.subtract(a, b), lambda r: f(r) - g(r)),
            lambda: (graph.multiply(a, b), lambda r: f(r) * g(r)),
            lambda: (graph.compare(sign, a, b), lambda r: int(holds(f(r), g(r)))),
            lambda: (graph.extreme("max", a, b, c), lambda r: max(f(r), g(r), h(r))),
            lambda: (graph.extreme("min", a, b), lambda r: min(f(r), g(r))),
            lambda: (graph.select(a, b, c), lambda r: g(r) if f(r) else h(r)),
            lambda: (graph.select(a, graph.add(b, c), b), lambda r: g(r) + h(r) * bool(f(r))),
            lambda: (
                graph.select(graph.compare(sign, a, b), a, b),
                lambda r: f(r) if holds(f(r), g(r)) else g(r),
            ),
            lambda: (graph.floor_divide(a, divisor), lambda r: f(r) // divisor),
            lambda: (graph.modulo(a, divisor), lambda r: f(r) % divisor),
            lambda: (graph.lookup({1: 7, 2: -1}, a), lambda r: {1: 7, 2: -1}.get(f(r), 0)),
            lambda: (
                graph.call(operator.floordiv, [12, a], graph.truth(a), (-12, 12)),
                lambda r: f(r) and 12 // f(r),
            ),
        ]
    )()


def answers(problem):
    if plan := summaries.plan(problem):
        yield summaries.NAME, plan, scan.run(Schedule(plan))
    for name, plan in itertools.chain(*strategies.scans(problem)):
        for packed in {None, plan.packable()}:
            yield name + " packed" * bool(packed), plan, scan.run(Schedule(plan, packed))
    if arrays.seconds(plan := next(by_face.plans(problem))) < math.inf:
        yield arrays.NAME, plan, arrays.run(Schedule(plan))


@pytest.mark.parametrize("batch", range(3))
@pytest.mark.parametrize(
    "any_leaf, most_leaves, favoured",
    [
        (any_leaf, 3, {"one summary", "scan by rank packed", "every roll, in NumPy"}),
        (any_low_count, 5, {"scan by face packed", "scan by face, with counts capped"}),
        (
            any_pairing,
            2,
            {"scan by face, comparing ranks"},
        ),
        (any_score, 2, {"scan by rank"}),
        (any_largest_set, 1, {"one summary"}),
    ],
)
def test_each_strategy_equals_listing(batch, any_leaf, most_leaves, favoured):
    used = set()
    for seed in range(batch * 50, batch * 50 + 50):
        rng, graph = random.Random(seed), Graph(Budget())
        sources = [any_source(rng) for _ in range(rng.randint(1, 2))]
        leaves = [any_leaf(rng, graph, sources) for _ in range(rng.randint(1, most_leaves))]
        bodies = [any_body(rng, graph, leaves, 3) for _ in range(rng.randint(1, 2))]
        expected = Counter()
        for case in itertools.product(*(rolls(source).items() for source in sources)):
            roll = {source: shown for source, (shown, _) in zip(sources, case, strict=True)}
            expected[tuple(body(roll) for _, body in bodies)] += math.prod(n for _, n in case)
        expected = {x: Fraction(ways, expected.total()) for x, ways in expected.items()}
        terms = [term for term, _ in bodies]
        assert chances(strategies.joint(graph, terms)) == expected, seed
        if (problem := Problem(graph, terms)).leaves:
            for name, plan, (weights, _) in answers(problem):
                assert chances(Distribution(weights, plan.total)) == expected, (seed, name)
                used.add(name)
    assert used >= favoured


@pytest.mark.parametrize("drawn", [False, True])
def test_capping_counts_changes_nothing_in_a_large_pool(drawn):
    graph, source = (
        Graph(Budget()),
        Source(12, Distribution({1: 5, 2: 5, 3: 2, 4: 9, 5: 4, 6: 1}), drawn),
    )
    counts = [graph.count(source, face) for face in range(1, 6)]
    pairs, threes = (graph.add(*(graph.compare(">=", n, k) for n in counts)) for k in (2, 3))
    plain = next(by_face.plans(Problem(graph, [pairs, threes])))
    capped = thresholds.plan(plain)
    expected, _ = scan.run(Schedule(plain))
    assert scan.run(Schedule(capped, capped.packable()))[0] == expected


def test_numpy_adds_weights_beyond_64_bits_exactly():
    graph, source = Graph(Budget()), Source(35, Distribution.equally(range(1, 7)))
    counts = [graph.count(source, face) for face in range(1, 7)]
    plan = next(by_face.plans(Problem(graph, [graph.extreme("max", *counts)])))
    assert arrays.run(Schedule(plan))[0] == scan.run(Schedule(plan))[0]


def test_planning_watches_the_clock():
    graph, source = Graph(Budget()), Source(9, Distribution.equally(range(1, 7)))
    problem = Problem(graph, [graph.multiply(graph.count(source, 1), graph.rank([source], 2))])
    plan = next(by_face.plans(problem))
    problem.budget = plan.budget = Budget(1e-9)
    for work in (lambda: next(by_face.plans(problem)), lambda: Schedule(plan)):
        with pytest.raises(DiceError, match="time limit"):
            work()
