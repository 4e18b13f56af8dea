import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest

import pandas_mastery as pm
import pandas_mastery.dask


@pytest.fixture(scope="module")
def state():
    return pm.datasets.simulated_district(classrooms=800, n_items=30)


def test_by_level_recovers_the_simulated_truth(state):
    levels = [14, 20, 25]
    one, two, true = (
        pd.Series(np.digitize(state[name], levels))
        for name in ("total", "retest_total", "true_total")
    )
    table = state.mastery.by_level(levels)
    np.testing.assert_allclose(table["share"], np.bincount(one) / len(one))
    np.testing.assert_allclose(table["true_share"], np.bincount(true) / len(one), atol=0.02)
    np.testing.assert_allclose(table["accuracy"], (one == true).groupby(one).mean(), atol=0.04)
    np.testing.assert_allclose(table["consistency"], (one == two).groupby(one).mean(), atol=0.03)


def test_levels_add_up_to_each_groups_accuracy(district):
    frame = district.assign(w=district.index % 4 + 1.0)
    asked = {
        "by": "classroom",
        "sample_weight": "w",
        "subtests": {"a": "q0[1-6]", "b": "q0[7-9]|q1"},
    }
    table = dd.from_pandas(frame, 3).mastery.by_level([3, 5], **asked)
    right = (table["share"] * table["accuracy"]).groupby(["subtest", "classroom"]).sum()
    np.testing.assert_allclose(right, frame.mastery.accuracy(levels=[3, 5], **asked)["accuracy"])


def test_two_forms_are_counted_and_an_empty_level_says_so():
    frame = pd.DataFrame({"first": [1, 2, 2, 8, 9], "second": [2, 1, 6, 9, 9]})
    table = frame.mastery.by_level([4, 7], forms=["first", "second"], n_items=10)
    np.testing.assert_allclose(table["consistency"], [2 / 3, np.nan, 1])
    assert "nobody is placed in this level" in table.loc["from 4", "note"]


@pytest.mark.parametrize("cost", [(1, 1), (5, 1), (1, 5)])
def test_the_best_cut_costs_next_to_the_least(state, cost):
    score, master = state["total"], state["true_total"] >= 20
    real = {
        cut: cost[0] * ((score >= cut) & ~master).mean() + cost[1] * ((score < cut) & master).mean()
        for cut in range(31)
    }
    best = state.mastery.best_cut(20, cost).iloc[0]
    assert real[best["cut"]] <= 1.05 * min(real.values())
    assert best["cost"] == pytest.approx(real[best["cut"]], rel=0.1)


def test_each_group_and_method_has_its_own_best_cut(district):
    asked = {"cost": (3, 1), "method": ["huynh", "empirical-bayes"]}
    table = district.groupby("classroom", as_index=False).mastery.best_cut("60%", **asked)
    own = [room.mastery.best_cut("60%", **asked) for _, room in district.groupby("classroom")]
    pd.testing.assert_frame_equal(table.iloc[:, 1:], pd.concat(own, ignore_index=True))


def test_tied_cuts_give_the_one_nearest_the_standard():
    scores = pd.Series([2, 3, 4, 3, 17, 18, 19, 18] * 3)
    best = scores.mastery.best_cut(12, n_items=20).iloc[0]
    assert (best["cut"], best["note"]) == (12, "cuts from 5 to 17 tie")
    assert scores.mastery.best_cut(12, among=[3, 16, 19], n_items=20)["cut"].item() == 16


def test_a_group_without_figures_has_no_best_cut(district):
    table = district.iloc[:31].mastery.best_cut(8, by="classroom", pool=False)
    assert table["cut"].isna().tolist() == [False, True]
    assert "one student" in table["note"].iloc[1]


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda test: test.best_cut([6, 9]), "one standard"),
        (lambda test: test.best_cut(8, cost=4), "two positive numbers"),
        (lambda test: test.best_cut(8, cost=(1, 0)), "two positive numbers"),
        (lambda test: test.by_level(), "needs levels"),
        (lambda test: test.by_level(cut=[6, 9]), "one cut"),
    ],
)
def test_refusals(district, ask, message):
    with pytest.raises(pm.MasteryError, match=message):
        ask(district.mastery)


def test_retakes_raise_the_best_cut_as_they_do_in_truth(state):
    best_try = np.maximum(state["total"], state["retest_total"])
    real = {cut: ((best_try >= cut) != (state["true_total"] >= 20)).mean() for cut in range(31)}
    once, twice = (state.mastery.best_cut(20, retakes=n).iloc[0] for n in (0, 1))
    assert twice["cut"] > once["cut"]
    assert real[twice["cut"]] <= 1.05 * min(real.values())
    assert twice["pass_rate"] == pytest.approx((best_try >= twice["cut"]).mean(), abs=0.01)


@pytest.mark.parametrize(("rule", "cut"), [("all", 4), ("total", 8)])
def test_levels_under_a_rule_and_retakes_add_up_to_its_summary(district, rule, cut):
    test = district.mastery.read(subtests={"a": "q0[1-6]", "b": "q0[7-9]|q1"})
    for retakes in (0, 2):
        table = test.by_level(cut=cut, rule=rule, retakes=retakes)
        row = test.summary(cut, rule=rule, retakes=retakes).iloc[0]
        assert table["share"]["pass"] == pytest.approx(row["pass_rate"])
        assert table["share"] @ table["accuracy"] == pytest.approx(row["accuracy"])


def test_the_best_cut_of_a_total(district):
    test = district.mastery.read(subtests={"a": "q0[1-6]", "b": "q0[7-9]|q1"})
    every = test.accuracy(true_cut=8, rule="total").set_index("cut")["accuracy"]
    assert test.best_cut(8, rule="total")["cut"].item() == every.idxmax()
    with pytest.raises(pm.MasteryError, match="one score"):
        test.best_cut(4, rule="all")
