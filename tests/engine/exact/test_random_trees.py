"""On random trees, the exact engine gives exactly what brute force gives, or refuses as it does."""

import os
import random

import pytest

from boxcars.core.budget import Budget
from boxcars.engine import exact
from boxcars.engine.exact import forcing
from boxcars.engine.exact.pools import bodies, derived
from boxcars.errors import DiceError
from tests.trees import BruteForce, Grower, TooBig, chances

BATCHES = int(os.environ.get("BOXCARS_TEST_BATCHES", "8"))
TREES_IN_A_BATCH = 40


@pytest.fixture
def always_trace(monkeypatch):
    """Small pools would otherwise just be listed."""
    for module in (derived, bodies):
        monkeypatch.setattr(module, "FEW_ROLLS", 0)
    monkeypatch.setattr(bodies, "_FEW_VALUES", 3)
    monkeypatch.setattr(forcing, "_FEW_CASES", 3)


def or_refusal(compute):
    try:
        return compute()
    except DiceError as error:
        return error.kind


def check_batch(batch, fast):
    checked = 0
    for seed in range(batch * TREES_IN_A_BATCH, (batch + 1) * TREES_IN_A_BATCH):
        tree = Grower(random.Random(seed)).program()
        try:
            expected = or_refusal(lambda tree=tree: BruteForce().odds(tree, {}))
        except TooBig:
            continue
        found = or_refusal(lambda tree=tree: chances(exact.odds(tree, Budget(20), fast=fast)))
        assert found == expected, f"seed {seed}"
        checked += 1
    assert checked > TREES_IN_A_BATCH // 2


@pytest.mark.parametrize("batch", range(BATCHES))
def test_tracing(batch, always_trace):
    check_batch(batch, fast=True)


@pytest.mark.parametrize("batch", range(-BATCHES // 2, 0))
def test_as_it_ships(batch):
    check_batch(batch - 1000, fast=True)


def test_plain_listing():
    check_batch(2000, fast=False)
