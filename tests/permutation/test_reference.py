import math

import numpy as np
import pytest

from pandas_mastery.permutation import enumeration, moments, pairs, sampling
from pandas_mastery.permutation.comparison import Comparison
from pandas_mastery.permutation.plan import Plan
from tests.permutation.brute_force import KINDS, all_orders, correlations, example, reference_of

STRATA = [[0] * 7, [0, 1, 0, 1, 0, 1, 0], [2, 0, 0, 0, 0, 1, 0], [0, 0, 1, 1, 2, 2, 3], range(7)]


@pytest.mark.parametrize("strata", STRATA, ids=str)
@pytest.mark.parametrize("kind", KINDS)
def test_enumeration_equals_trying_every_order(kind, strata, monkeypatch):
    monkeypatch.setattr(enumeration, "BLOCK", 5)
    strata = np.array(strata)
    (first, q), (second, c) = example("asymmetric", 7, 1), example(kind, 7, 2)
    comparison = Comparison(first, second.prepared())
    found = reference_of(comparison, strata, Plan("exact", keep_values=True))
    every = correlations(q, c, all_orders(strata))
    assert len(found.values) == found.n_resamples
    repeated = np.repeat(np.sort(found.values), len(every) // found.n_resamples)
    np.testing.assert_allclose(repeated, np.sort(every), atol=1e-12)
    assert found.upper_tail == pytest.approx(np.mean(every >= every[0] - 1e-9))
    assert found.lower_tail == pytest.approx(np.mean(every <= every[0] + 1e-9))
    assert (found.mean, found.sd) == pytest.approx((every.mean(), every.std()), abs=1e-9)


def test_interchangeable_objects_are_found_in_a_stored_matrix():
    x = np.array([0.1, 0.7, 0.1, 0.3, 0.7, 0.1])
    assert pairs.Dense(np.abs(x[:, None] - x)).classes().tolist() == [0, 1, 0, 3, 1, 0]
    ring = np.roll(np.eye(6), 1, axis=0)
    assert pairs.Dense(ring + ring.T).classes().tolist() == list(range(6))


@pytest.mark.parametrize("n", [3, 4, 5, 6, 7])
@pytest.mark.parametrize("first_kind", ["distances", "asymmetric"])
@pytest.mark.parametrize("kind", ["distances", "asymmetric", "squared", "directed"])
def test_moments_equal_enumeration(first_kind, kind, n):
    (first, q), (second, c) = example(first_kind, n, 3), example(kind, n, 4)
    every = correlations(q, c, all_orders(np.zeros(n)))
    assert moments.variance(first, second) == pytest.approx(np.mean(every**2), abs=1e-12)
    assert moments.third_moment(first, second) == pytest.approx(np.mean(every**3), abs=1e-12)


@pytest.mark.parametrize("n_resamples", [1, 2, 99, 999, 1000, 9999, 10_006, 10**8])
@pytest.mark.parametrize("ratio", [0.01, 1, 3.2, 100])
def test_the_grid_is_barely_larger_than_asked(n_resamples, ratio):
    used = math.prod(sampling.grid_shape(n_resamples, ratio)) - 1
    assert n_resamples <= used <= 1.05 * n_resamples + 2


def test_random_orders_are_uniform_within_strata():
    strata = np.array([0, 1, 2, 0, 1, 0, 3, 3])
    orders = sampling._orders(12_001, strata, np.random.default_rng(0))
    assert orders[0].tolist() == list(range(8))
    assert (strata[orders] == strata).all()
    counts = np.unique(orders[1:], axis=0, return_counts=True)[1]
    assert len(counts) == 6 * 2 * 2
    assert np.abs(counts - 500).max() < 4 * math.sqrt(500)


@pytest.mark.parametrize("case", ["continuous", "ties", "strata"])
def test_the_rejection_rate_under_the_null_is_the_level(case):
    generator, n, trials = np.random.default_rng(7), 18, 1500
    strata = np.arange(n) // 6 if case == "strata" else np.zeros(n, int)
    rates = np.zeros(2)
    for _ in range(trials):
        # Both variables follow the strata, so a test that ignored them would nearly always reject.
        x, y = generator.normal(4 * strata, size=(2, n))
        if case == "ties":
            x, y = np.round(x) / 10, np.round(y) / 10
        comparison = Comparison(pairs.Gaps(x), pairs.Gaps(y))
        found = reference_of(comparison, strata, Plan("monte-carlo", 99, generator))
        # Ties count against rejection, so the level lies between counting them and not.
        rates += [found.upper_tail <= 0.1, 1 - found.lower_tail < 0.1 - 1e-9]
    with_ties, without = rates / trials
    margin = 3 * math.sqrt(0.1 * 0.9 / trials)
    assert 0.06 < with_ties < 0.1 + margin
    assert without > 0.1 - margin


def test_monte_carlo_spreads_as_independent_draws_do():
    comparison = Comparison(example("distances", 9, 1)[0], example("symmetric", 9, 2)[0])
    strata, runs, draws = np.zeros(9, int), 800, 399
    p = reference_of(comparison, strata, Plan("exact")).upper_tail
    tails = [
        reference_of(comparison, strata, Plan("monte-carlo", draws, s)).upper_tail
        for s in range(runs)
    ]
    shares = (np.array(tails) * (draws + 1) - 1) / draws
    independent = math.sqrt(p * (1 - p) / draws)
    assert shares.mean() == pytest.approx(p, abs=3 * independent / math.sqrt(runs))
    assert shares.std() == pytest.approx(independent, rel=3 / math.sqrt(2 * runs))


def test_a_grid_in_several_blocks_is_the_same_grid(monkeypatch):
    comparison = Comparison(example("symmetric", 12)[0], example("gaps", 12)[0])
    plan, shares = Plan("monte-carlo", 999, 1, keep_values=True), []
    whole = reference_of(comparison, np.zeros(12, int), plan)
    monkeypatch.setattr(sampling, "BLOCK", 7)
    parts = reference_of(
        comparison, np.zeros(12, int), Plan("monte-carlo", 999, 1, True, shares.append)
    )
    np.testing.assert_allclose(np.sort(parts.values), np.sort(whole.values), atol=1e-14)
    assert sum(shares) == pytest.approx(1)
