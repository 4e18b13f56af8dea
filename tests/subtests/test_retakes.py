"""A policy of further tries, against exact truth and the binomial's own arithmetic."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import pandas_mastery as pm
from tests.populations import Population

FIGURES = ["pass_rate", "consistency", "false_pass", "false_fail"]


def policy(weights, passes, is_master, retakes):
    ever = 1 - (1 - passes) ** (retakes + 1)
    each = [ever, ever**2 + (1 - ever) ** 2, ever * ~is_master, (1 - ever) * is_master]
    return np.array(each) @ weights


@pytest.mark.parametrize(
    ("kind", "method", "within"),
    [
        ("normal", None, 0.012),
        ("bimodal", None, 0.012),
        ("partial credit", None, 0.015),
        ("normal", "hanson-brennan", 0.02),
        ("normal", "peng-subkoviak", 0.04),
    ],
)
def test_against_truth(kind, method, within):
    rng = np.random.default_rng(1)
    population = Population.of(kind, 24, rng)
    frame, _ = population.sample(1, 20_000, rng)
    cut = int(0.6 * population.max_score)
    found = frame.mastery.summary(
        cut, items="^q", max_score=population.max_score, retakes=2, method=method
    )
    is_master = population.true_scores >= cut
    truth = policy(population.weights, population.pass_chance(cut), is_master, 2)
    np.testing.assert_allclose(found[FIGURES].iloc[0], truth, atol=within)


def test_huynh_equals_the_integral_over_its_beta(items):
    fit = items.mastery.model_fit(method="huynh").iloc[0]
    true = stats.beta.ppf((np.arange(20_000) + 0.5) / 20_000, fit["a"], fit["b"])
    found = items.mastery.summary([5, 9], method="huynh", retakes=3)
    for row, cut in enumerate([5, 9]):
        passes = stats.binom.sf(cut - 1, 12, true)
        expected = policy(np.full(20_000, 1 / 20_000), passes, true >= cut / 12, 3)
        np.testing.assert_allclose(found[FIGURES].iloc[row], expected, atol=1e-3)


def test_marshall_haertel_equals_each_students_own_chances(items):
    true = items.sum(axis=1).to_numpy() / 12
    expected = policy(np.full(120, 1 / 120), stats.binom.sf(7, 12, true), true >= 8 / 12, 1)
    found = items.mastery.summary(8, method="marshall-haertel", retakes=1)
    np.testing.assert_allclose(found[FIGURES].iloc[0], expected)


def test_no_retakes_is_the_plain_test(district):
    asked = {"by": "classroom", "method": "all"}
    plain = district.mastery.summary(8, **asked)
    pd.testing.assert_frame_equal(district.mastery.summary(8, retakes=0, **asked), plain)


@pytest.mark.parametrize("pool", [False, True])
def test_retakes_move_decisions_and_leave_the_truth(district, pool):
    test = district.mastery.read(by="classroom")
    plain, retaken = (test.crosstab(8, against="truth", retakes=r, pool=pool) for r in (0, 2))
    np.testing.assert_allclose(retaken.sum(axis=1), plain.sum(axis=1))
    assert (retaken["pass"] > plain["pass"]).all()
    rates = test.consistency(8, retakes=2, pool=pool)["pass_rate"]
    np.testing.assert_allclose(retaken["pass"].groupby("classroom").sum(), rates)


def test_the_best_level_stands(items):
    table = items.mastery.crosstab(levels=[6, 9], against="truth", retakes=2).to_numpy()
    rates = items.mastery.accuracy([6, 9], retakes=2)["pass_rate"]
    np.testing.assert_allclose([table[:, 1:].sum(), table[:, 2].sum()], rates)


def test_intervals_follow_the_spread_of_the_figures():
    rng = np.random.default_rng(2)
    frame, _ = Population.of("normal", 15, rng).sample(150, 200, rng)
    found = frame.mastery.summary(9, by="group", retakes=2, confidence=0.95)
    for name in ("consistency", "false_pass"):
        assert found[f"{name}_se"].mean() == pytest.approx(found[name].std(), rel=0.3)


@pytest.mark.parametrize("retakes", [-1, 1.5, "2", True, None, 101])
def test_a_bad_number_is_refused(items, retakes):
    with pytest.raises(pm.MasteryError, match="retakes="):
        items.mastery.summary(8, retakes=retakes)
