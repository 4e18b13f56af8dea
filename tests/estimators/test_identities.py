"""The closed forms against brute force."""

import itertools

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, stats

import pandas_mastery  # noqa: F401
from pandas_mastery.estimators.models.grid import grid_for
from pandas_mastery.estimators.thinning import thinned


def test_marshall_haertel_is_the_mean_over_all_splits_of_a_doubled_test():
    totals, n, cut = np.array([0, 1, 2, 2, 3, 4]), 4, 3
    halves = list(itertools.combinations(range(2 * n), n))
    agreement = 0
    for doubled in range(2 * n + 1):
        first = np.array([sum(item < doubled for item in half) for half in halves])
        share = stats.binom.pmf(doubled, 2 * n, totals / n).mean()
        agreement += share * np.mean((first >= cut) == (doubled - first >= cut))
    result = pd.Series(totals).mastery.consistency(cut, n_items=n, method="marshall-haertel")
    assert result["consistency"].item() == pytest.approx(agreement)


@pytest.mark.parametrize(("a", "b", "size"), [(4, 2, 200), (0.4, 0.3, 60), (12, 1, 25)])
def test_huynh_ml_finds_scipy_s_maximum(a, b, size):
    totals = stats.betabinom.rvs(15, a, b, size=size, random_state=1)
    best = optimize.minimize(
        lambda logs: -stats.betabinom.logpmf(totals, 15, *np.exp(logs)).sum(),
        np.log([a, b]),
        method="Nelder-Mead",
        options={"xatol": 1e-9, "fatol": 1e-12},
    )
    fitted = pd.Series(totals).mastery.fitted_scores(n_items=15, method="huynh-ml")["fitted"]
    wanted = stats.betabinom.pmf(range(16), 15, *np.exp(best.x))
    np.testing.assert_allclose(fitted / size, wanted, atol=1e-6)


def test_peng_subkoviak_accuracy_is_a_bivariate_normal_s(district):
    row = district.mastery.summary(8, true_cut=7.2, method="peng-subkoviak").iloc[0]
    true_variance = row["reliability"] * row["sd"] ** 2
    covariance = [[true_variance, true_variance], [true_variance, row["sd"] ** 2]]
    both_below = stats.multivariate_normal([row["mean"]] * 2, covariance).cdf([7.2, 7.5])
    true_below = stats.norm.cdf(7.2, row["mean"], np.sqrt(true_variance))
    assert row["false_pass"] == pytest.approx(true_below - both_below, abs=1e-5)


def test_the_grid_s_errors_are_binomial_at_the_test_s_own_length():
    grid = grid_for(12.0, 0, True)
    wanted = stats.binom.pmf(np.arange(13), 12, grid.nodes[:, None])
    np.testing.assert_allclose(grid.errors, wanted, rtol=1e-8, atol=1e-150)


@pytest.mark.parametrize("length_step", [-25, 12, 30])
def test_the_grid_s_errors_have_the_effective_length_s_variance(length_step):
    grid = grid_for(30.0, length_step, False)
    middle = (grid.nodes > 0.25) & (grid.nodes < 0.75)
    true, errors, scores = grid.nodes[middle], grid.errors[middle], np.arange(31)
    variance = errors @ scores**2 - (errors @ scores) ** 2
    np.testing.assert_allclose(errors @ scores, 30 * true, atol=0.01)
    np.testing.assert_allclose(variance, 900 * true * (1 - true) / grid.lengths[middle], rtol=0.015)


def test_phi_comes_from_the_analysis_of_variance_with_partial_credit():
    rng = np.random.default_rng(0)
    marks = rng.binomial(3, rng.beta(3, 2, (40, 1)) * np.linspace(0.5, 1, 6))
    students, items = marks.mean(axis=1), marks.mean(axis=0)
    residual = ((marks - students[:, None] - items + marks.mean()) ** 2).sum() / (39 * 5)
    between_students = students.var(ddof=1) - residual / 6
    error = (items.var(ddof=1) - residual / 40 + residual) / 6
    row = pd.DataFrame(marks).mastery.reliability(max_score=18).iloc[0]
    assert row["phi"] == pytest.approx(between_students / (between_students + error))
    assert row["alpha"] == pytest.approx(between_students / students.var(ddof=1))


@pytest.mark.parametrize("n", [7, 63, 64, 128, 300])
def test_thinning_is_a_product_with_binomials(n):
    masses, keep = np.random.default_rng(n).random((3, 2, n + 1)), np.array([0.3, 1, 0.97])
    count = np.arange(n + 1)
    kernel = stats.binom.pmf(count, count[:, None], keep[:, None, None])
    np.testing.assert_allclose(thinned(masses, keep), masses @ kernel, rtol=1e-9, atol=1e-250)
