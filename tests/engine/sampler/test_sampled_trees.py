"""On random trees, a sample fits what brute force gives."""

import os
import random

import pytest

from boxcars.core.budget import Budget
from boxcars.core.distribution import Distribution
from boxcars.engine.sampler.tally import Sampler
from boxcars.errors import DiceError
from boxcars.report.fit import check
from boxcars.report.odds import Odds
from boxcars.tree.nodes import Const, Let, Native, Uniform
from tests.trees import BruteForce, Grower, TooBig

BATCHES = int(os.environ.get("BOXCARS_TEST_BATCHES", "4"))
TREES_IN_A_BATCH = 40


def from_a_function(tree):
    """The same odds, from trees that differ only in a constant and so share a template."""
    return Native(lambda face: Let("unused", Const(face), tree), (Uniform(Const(1), Const(2)),))


@pytest.mark.parametrize("batch", range(BATCHES))
def test_samples_of_random_trees(batch):
    checked = 0
    for seed in range(batch * TREES_IN_A_BATCH, (batch + 1) * TREES_IN_A_BATCH):
        tree = Grower(random.Random(seed)).program()
        try:
            truth = Odds(Distribution.weighted(BruteForce(10_000).odds(tree, {}).items()))
        except (TooBig, DiceError):
            continue
        for node in tree, from_a_function(tree):
            counts = Sampler(node).tally(2000, (seed,), Budget(60))
            sample = Odds(Distribution(dict(counts)), sampled=True)
            assert check(sample, truth).p_value > 1e-6, f"seed {seed}"
        checked += 1
    assert checked > TREES_IN_A_BATCH // 4
