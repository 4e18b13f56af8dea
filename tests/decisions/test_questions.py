"""classify, model_fit, items_needed and compare_methods."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import pandas_mastery as pm
from tests.populations import Population


@pytest.mark.parametrize("by", [None, "classroom"])
def test_classify_keeps_the_frame_and_adds_up_to_accuracy(district, items, by):
    frame = district.astype(dict.fromkeys(items, float)).set_axis(np.arange(120) % 7)
    frame.iloc[5, 2:14] = np.nan
    students = frame.mastery.classify(8, by=by)
    pd.testing.assert_frame_equal(students[list(frame)], frame)
    assert students.iloc[5, -5:].isna().all()
    students = students.dropna()
    assert (students["points"] == students["total"]).all()
    assert ((students["decision"] == "pass") == (students["total"] >= 8)).all()
    table = frame.mastery.accuracy(8, by=by, pool=by is not None)
    assert students["p_correct"].mean() == pytest.approx(
        np.average(table["accuracy"], weights=table["n"])
    )


def test_classify_never_overwrites(district):
    once = district.mastery.classify(8)
    with pytest.raises(pm.MasteryError, match="prefix="):
        once.mastery.classify(9)
    assert "hard_decision" in once.mastery.classify(9, items=r"^q\d", prefix="hard_")


def test_a_class_of_equal_scores_is_not_certain():
    frame = pd.DataFrame(np.eye(8, 10) == 0).add_prefix("q")
    assert frame.mastery.classify(8)["p_correct"].between(0.5, 0.99).all()


def test_model_fit_matches_scipy_and_rejects_a_wrong_shape():
    table = pd.DataFrame({"total": range(7), "students": [60, 80, 30, 20, 40, 90, 70]})
    asked = {"score": "total", "counts": "students", "n_items": 6, "method": "huynh"}
    fitted = table.mastery.fitted_scores(**asked)["fitted"]
    wanted = stats.chisquare(table["students"], fitted, ddof=2)
    row = table.mastery.model_fit(**asked).iloc[0]
    assert (row["chi2"], row["df"], row["pvalue"]) == pytest.approx((wanted[0], 4, wanted[1]))
    assert row["pvalue"] < 1e-6


@pytest.mark.parametrize("method", ["empirical-bayes", "huynh-ml"])
def test_model_fit_holds_its_level(method):
    rng = np.random.default_rng(0)
    totals = pd.Series(rng.binomial(20, rng.beta(5, 3, 600 * 500)))
    fit = totals.mastery.model_fit(n_items=20, by=np.arange(len(totals)) // 500, method=method)
    assert 0.02 < (fit["pvalue"] < 0.05).mean() < 0.09


@pytest.mark.parametrize("index", ["consistency", "kappa", "accuracy"])
def test_items_needed_predicts_a_real_longer_test(index):
    rng = np.random.default_rng(2)
    short = Population.of("normal", 10, rng)
    long = Population(short.weights, np.tile(short.marks, (1, 6, 1)))
    frame, _ = short.sample(1, 20_000, rng)
    row = frame.mastery.items_needed("70%", long.truth(42)[index], index).iloc[0]
    assert 42 <= row["items_needed"] <= 78
    assert row["reached"] >= row["target"] > row["current"]


def test_items_needed_at_the_ends(district):
    now = district.mastery.kappa("50%")["kappa"].item()
    assert district.mastery.items_needed("50%", now - 1e-9, "kappa")["items_needed"].item() <= 12
    row = district.mastery.items_needed("70%", 0.9999).iloc[0]
    assert np.isnan(row["items_needed"])
    assert "2,000 items" in row["note"]


def test_compare_methods_finds_two_forms_unbiased_with_binomial_error():
    frame = pm.datasets.simulated_district(classrooms=40)
    table = frame.mastery.compare_methods(
        14, replications=1500, forms=["total", "retest_total"], method="swaminathan", rng=0
    )
    agreement = ((frame["total"] >= 14) == (frame["retest_total"] >= 14)).mean()
    np.testing.assert_allclose(table["parameter"], agreement)
    np.testing.assert_allclose(table["bias"], 0, atol=0.005)
    np.testing.assert_allclose(
        table["rmse"], np.sqrt(agreement * (1 - agreement) / table["size"]), rtol=0.06
    )


def test_compare_methods_matches_halves_where_odd_and_even_differ():
    rng = np.random.default_rng(0)
    ability = rng.normal(size=(3000, 1))
    frame = pd.DataFrame(rng.logistic(size=(3000, 21)) < ability + np.resize([1.5, -1], 21))
    table = frame.mastery.compare_methods(["50%", "70%"], sizes=300, rng=0)
    assert table["cut"].unique().tolist() == [5, 7]
    assert table["note"].str.contains("halves of 10 items, matched").all()
    assert table.query("method == 'empirical-bayes'")["bias"].abs().max() < 0.025


def test_compare_methods_halves_partial_credit_by_worth(items):
    weighted = items * np.resize([1, 2, 3], 12)
    table = weighted.mastery.compare_methods("100%", 20, 2, max_score=24, rng=0)
    assert table["cut"].unique().tolist() == [12]


def test_compare_methods_takes_two_sets_of_items_and_groups(district, items):
    forms = [list(items)[:6], list(items)[6:]]
    asked = {"cut": 4, "sizes": 20, "replications": 5, "forms": forms, "rng": 0}
    table = district.mastery.compare_methods(by="classroom", **asked)
    alone = district.query("classroom == 'Room 3'").mastery.compare_methods(**asked)
    pd.testing.assert_frame_equal(table.loc["Room 3"].reset_index(drop=True), alone)
    assert table["method"].nunique() == 9


def test_model_fit_shows_parameters_from_which_the_fit_can_be_rebuilt():
    true = 0.2 + 0.7 * stats.beta.ppf(np.linspace(0, 1, 4001)[1::2], 3, 2)
    students = stats.binom.pmf(np.arange(21), 20, true[:, None]).sum(axis=0)
    table = pd.DataFrame({"total": range(21), "students": students})
    fit = table.mastery.model_fit(score="total", counts="students", n_items=20).set_index("method")
    found = fit.loc["hanson-brennan", ["effective_length", "a", "b", "lower", "upper", "k"]]
    np.testing.assert_allclose(found.astype(float), [20, 3, 2, 0.2, 0.9, 0], atol=0.03)
    np.testing.assert_allclose(fit["true_mean"], 20 * true.mean(), atol=0.03)
    assert fit.loc["huynh", "true_sd"] == pytest.approx(20 * true.std(), abs=0.01)


def test_a_perfect_score_stays_the_cut_on_a_longer_test():
    students = 1e4 * stats.betabinom.pmf(range(5), 4, 6, 2)
    table = pd.DataFrame({"total": range(5), "students": students})
    reading = {"score": "total", "counts": "students", "n_items": 4, "method": "huynh-ml"}
    row = table.mastery.items_needed("100%", 0.9, **reading).iloc[0]
    n = int(row["items_needed"])
    once, twice = stats.betabinom.pmf([n, 2 * n], [n, 2 * n], 6, 2)
    assert row["reached"] == pytest.approx(1 - 2 * (once - twice), abs=1e-3)


def test_equal_scores_have_no_effective_length_to_add_to():
    asked = {"max_score": 50, "reliability": 0.7, "method": "peng-subkoviak"}
    row = pd.Series([30.0, 30.0]).mastery.items_needed(25, **asked).iloc[0]
    assert np.isnan(row["items_needed"])
    assert "vary" in row["note"]
