import math

import numpy as np
import pytest

from pandas_mastery.permutation import diagonals, enumeration, moments, pairs, sampling
from pandas_mastery.permutation.plan import Plan
from tests.permutation.brute_force import KINDS, all_orders, correlations, example, reference_of

STRATA = [[0] * 7, [0, 1, 0, 1, 0, 1, 0], [2, 0, 0, 0, 0, 1, 0], [0, 0, 1, 1, 2, 2, 3], range(7)]


@pytest.mark.parametrize("strata", STRATA, ids=str)
@pytest.mark.parametrize("kind", KINDS)
def test_enumeration_equals_trying_every_order(kind, strata, monkeypatch):
    monkeypatch.setattr(enumeration, "BLOCK", 5)
    strata = np.array(strata)
    (first, q), (second, c) = example("asymmetric", 7, 1), example(kind, 7, 2)
    found = reference_of(first, second.prepared(), Plan("exact", keep_values=True), strata)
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
    used = math.prod(sampling.grid_shape(n_resamples + 1, (ratio, 1, ratio + 1))) - 1
    assert n_resamples <= used <= 1.05 * n_resamples + 2


def test_random_orders_are_uniform_within_strata():
    strata = np.array([0, 1, 2, 0, 1, 0, 3, 3])
    left, right = sampling.draw((7000, 5001), 8, strata, np.random.default_rng(0))
    assert left[0].tolist() == right[0].tolist()
    orders = np.concatenate([left, right])
    assert (strata[orders] == strata).all()
    counts = np.unique(orders[1:], axis=0, return_counts=True)[1]
    assert len(counts) == 6 * 2 * 2
    assert np.abs(counts - 500).max() < 4 * math.sqrt(500)


@pytest.mark.parametrize("case", ["continuous", "ties", "strata", "sorted groups"])
def test_the_rejection_rate_under_the_null_is_the_level(case):
    generator, n, trials = np.random.default_rng(7), 20, 1000
    strata = np.arange(n) // 5 if case == "strata" else np.zeros(n, int)
    rates = np.zeros(2)
    for _ in range(trials):
        # Both variables follow the strata, so a test that ignored them would nearly always reject.
        x, y = generator.normal(4 * strata, size=(2, n))
        if case == "ties":
            x, y = np.round(x) / 10, np.round(y) / 10
        second = pairs.Gaps(y)
        if case == "sorted groups":
            second = pairs.LabelMatches(np.arange(n) // 10, same=False)
        found = reference_of(pairs.Gaps(x), second, Plan("monte-carlo", 39, generator), strata)
        # Ties count against rejection, so the level lies between counting them and not.
        rates += [found.upper_tail <= 0.1, 1 - found.lower_tail < 0.1 - 1e-9]
    with_ties, without = rates / trials
    margin = 3 * math.sqrt(0.1 * 0.9 / trials)
    assert 0.06 < with_ties < 0.1 + margin
    assert without > 0.1 - margin


def test_shifts_of_objects_sorted_by_group_do_not_resemble_the_observed_order():
    groups = np.arange(200) // 100
    x = np.random.default_rng(0).normal(2 * groups)
    plan = Plan("monte-carlo", 199, 0, keep_values=True)
    values = reference_of(pairs.Gaps(x), pairs.LabelMatches(groups, same=False), plan).values
    assert (len(values), values[0] > 0.3, np.abs(values[1:]).max() < 0.1) == (200, True, True)


@pytest.mark.parametrize(
    ("kinds", "n"),
    [(("distances", "symmetric"), 9), (("gaps", "different"), 40), (("asymmetric", "squared"), 53)],
)
def test_monte_carlo_spreads_no_more_than_independent_draws_do(kinds, n):
    (first, q), (second, c) = example(kinds[0], n, 1), example(kinds[1], n, 2)
    orders = np.random.default_rng(0).permuted(np.tile(np.arange(n), (2000, 1)), axis=1)
    edge, runs = np.quantile(correlations(q, c, orders), 0.8) + 1e-7, 250
    draws = [
        reference_of(first, second, Plan("monte-carlo", 399, seed, True)).values[1:]
        for seed in range(runs)
    ]
    shares = np.mean(np.array(draws) > edge, axis=1)
    assert shares.mean() == pytest.approx(0.2, abs=0.03)
    independent = math.sqrt(shares.mean() * (1 - shares.mean()) / len(draws[0]))
    assert shares.std() < independent * (1.05 + 3 / math.sqrt(2 * runs))


@pytest.mark.parametrize("strata", [None, np.arange(12) % 2], ids=["shifted", "stratified"])
def test_a_grid_in_several_blocks_is_the_same_grid(strata, monkeypatch):
    matrices, shares = (example("symmetric", 12)[0], example("gaps", 12)[0]), []
    whole = reference_of(*matrices, Plan("monte-carlo", 999, 1, keep_values=True), strata)
    monkeypatch.setattr(diagonals, "most_orders", lambda *_: 3)
    parts = reference_of(*matrices, Plan("monte-carlo", 999, 1, True, shares.append), strata)
    np.testing.assert_allclose(np.sort(parts.values), np.sort(whole.values), atol=1e-14)
    assert sum(shares) == pytest.approx(1)
