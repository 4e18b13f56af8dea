"""Pass rules against simulated truth, enumeration and the plain test."""

import itertools

import numpy as np
import pandas as pd
import pytest

import pandas_mastery as pm
from pandas_mastery.estimators.joint.quota import Pair, quota_tables
from tests.subtests.simulated import FIGURES, Battery, figures


@pytest.fixture(scope="module")
def large():
    rng = np.random.default_rng(0)
    battery = Battery.of((5, 8, 12, 10), 20_000, rng)
    return battery, battery.frame(rng).mastery.read(subtests=battery.subtests)


@pytest.fixture(scope="module")
def classes():
    rng = np.random.default_rng(1)
    battery = Battery.of((5, 6, 8), 30, rng, groups=4, icc=0.2)
    return battery.frame(rng), battery.subtests


@pytest.mark.parametrize(
    ("rule", "retakes", "pool"),
    [("all", 0, None), (3, 0, None), (2, 0, True), (1, 1, None), ("all", 2, None), (3, 2, True)],
)
def test_counted_rules_against_truth(large, rule, retakes, pool):
    (battery, test), rng = large, np.random.default_rng(2)
    scores = battery.scores(rng, retakes), battery.scores(rng, retakes), battery.true_scores
    truth = figures(*(battery.levels(s, [0.6], 4 if rule == "all" else rule) for s in scores))
    found = test.summary("60%", rule=rule, retakes=retakes, pool=pool)
    np.testing.assert_allclose(found[FIGURES].iloc[0], truth.mean(axis=1), atol=0.012)


@pytest.mark.parametrize(("correlation", "points"), [(0.2, 1), (0.9, 1), (0.6, 3)])
def test_the_correlation_is_learnt(correlation, points):
    rng = np.random.default_rng(3)
    battery = Battery.of((6, 6, 8), 15_000, rng, correlation, points=points)
    scores = battery.scores(rng, 1), battery.scores(rng, 1), battery.true_scores
    truth = figures(*(battery.levels(s, [0.65], 3) for s in scores)).mean(axis=1)
    found = battery.frame(rng).mastery.summary(
        "65%", subtests=battery.subtests, points=[points] * 20, rule="all", retakes=1
    )
    np.testing.assert_allclose(found[FIGURES].iloc[0], truth, atol=0.018)


@pytest.mark.parametrize(("retakes", "pool"), [(0, None), (1, None), (1, True)])
def test_levels_against_truth(large, retakes, pool):
    (battery, test), rng = large, np.random.default_rng(4)
    scores = battery.scores(rng, retakes), battery.scores(rng, retakes), battery.true_scores
    first, second, true = (battery.levels(s, [0.5, 0.8], 3) for s in scores)
    for against, rows in (("retest", second), ("truth", true)):
        found = test.crosstab(
            levels=["50%", "80%"], rule=3, against=against, retakes=retakes, pool=pool
        )
        np.testing.assert_allclose(found, pd.crosstab(rows, first, normalize=True), atol=0.012)


@pytest.mark.parametrize(
    "weights", [(5, 8, 12, 10), (1, 1, 1, 1), (0.37, 0.21, 0.29, 0), (7, 11, 13, 17.3)]
)
def test_weighted_rules_against_truth(large, weights):
    (battery, test), rng = large, np.random.default_rng(5)
    worths = np.divide(weights, sum(weights)) / battery.tops
    scores = battery.scores(rng), battery.scores(rng), battery.true_scores
    truth = figures(*(s @ worths >= 0.6 - 1e-9 for s in scores)).mean(axis=1)
    found = test.summary(0.6, rule=dict(zip(battery.subtests, weights, strict=True)))
    np.testing.assert_allclose(found[FIGURES].iloc[0], truth, atol=0.012)
    reliability = np.corrcoef(scores[0] @ worths, scores[1] @ worths)[0, 1]
    assert found["reliability"].item() == pytest.approx(reliability, abs=0.015)


def test_stratified_alpha_by_its_formula(classes):
    frame, subtests = classes

    def stratified(rows):
        parts = [rows.filter(regex=pattern) for pattern in subtests.values()]
        errors = [
            (part.shape[1] * part.var().sum() - part.sum(axis=1).var()) / (part.shape[1] - 1)
            for part in parts
        ]
        return 1 - sum(errors) / rows.filter(like="_").sum(axis=1).var()

    found = frame.mastery.summary(12, subtests=subtests, rule="total", by="group")["reliability"]
    np.testing.assert_allclose(found, [stratified(rows) for _, rows in frame.groupby("group")])


@pytest.mark.parametrize("needed", [1, 2, 3, 4])
def test_the_count_equals_enumeration(needed):
    outcomes = np.random.default_rng(6).dirichlet(np.ones(4), 4).reshape(4, 2, 2)
    expected = np.zeros((2, 2))
    for first, second in itertools.product(itertools.product((0, 1), repeat=4), repeat=2):
        chance = outcomes[range(4), first, second].prod()
        expected[int(sum(first) >= needed), int(sum(second) >= needed)] += chance
    pairs = [
        Pair(*np.reshape([own[1].sum(), own[:, 1].sum(), own[1, 1]], (3, 1, 1, 1, 1, 1)))
        for own in outcomes
    ]
    np.testing.assert_allclose(quota_tables(pairs, needed, np.ones(1))[0, 0], expected)


@pytest.mark.parametrize("rule", ["all", 1, "total", {"only": 2.5}])
@pytest.mark.parametrize("retakes", [0, 1])
def test_one_subtest_is_the_plain_test(district, rule, retakes):
    asked = {"cut": "70%", "by": "classroom", "retakes": retakes, "confidence": 0.9}
    plain = district.mastery.summary(**asked)
    found = district.mastery.summary(**asked, subtests={"only": r"^q\d"}, rule=rule)
    in_points = ["cut", "max_score", "mean", "sd", "sem", "true_cut"]
    if isinstance(rule, dict):
        plain[in_points] = plain[in_points] / 12
    pd.testing.assert_frame_equal(found, plain)


def test_a_subtest_that_all_pass_changes_nothing(classes):
    frame, subtests = classes
    test = frame.mastery.read(subtests=subtests, by="group")
    found = test.summary({"s0": 0, "s1": 4, "s2": 0}, rule="all")
    alone = test.summary(4).loc["s1"]
    np.testing.assert_allclose(found[["consistency", "kappa"]], alone[["consistency", "kappa"]])


def test_weights_of_the_lengths_are_the_total(classes):
    frame, subtests = classes
    test = frame.mastery.read(subtests=subtests, by="group")
    total, weighted = (test.summary("60%", rule=r) for r in ("total", {"s0": 5, "s1": 6, "s2": 8}))
    np.testing.assert_allclose(weighted[FIGURES], total[FIGURES])


@pytest.mark.parametrize("rule", ["all", 2, "total", {"s0": 1, "s1": 2, "s2": 1}])
def test_each_group_gets_what_it_would_alone(classes, rule):
    frame, subtests = classes
    asked = {"cut": ["50%", "70%"], "subtests": subtests, "rule": rule, "retakes": 1}
    together = frame.mastery.summary(**asked, by="group")
    alone = pd.concat([rows.mastery.summary(**asked) for _, rows in frame.groupby("group")])
    np.testing.assert_allclose(together[FIGURES], alone[FIGURES], atol=1e-12)


def test_small_groups_are_pooled_and_the_rest_stand_alone(classes):
    frame, subtests = classes
    frame = frame.assign(group=np.where(frame.index < 3, 9, frame["group"]))
    found, pooled, alone = (
        frame.mastery.summary("60%", subtests=subtests, by="group", rule=2, pool=pool)
        for pool in (None, True, False)
    )
    expected = pd.concat([alone.drop(9), pooled.loc[[9]]])
    np.testing.assert_allclose(found[FIGURES], expected[FIGURES], atol=1e-12)
    assert found["note"].str.contains("pooled").tolist() == [False] * 4 + [True]
    assert np.isnan(alone.loc[9, "consistency"])
    assert "mostly prior" in alone.loc[9, "note"]


def test_every_table_describes_the_same_decision(classes):
    frame, subtests = classes
    test, asked = frame.mastery.read(subtests=subtests), {"cut": "60%", "rule": 2}
    summary = test.summary(**asked).iloc[0]
    truth = test.crosstab(**asked, against="truth")
    assert np.trace(test.crosstab(**asked)) == pytest.approx(summary["consistency"])
    assert truth["pass"].tolist() == pytest.approx(
        [summary["false_pass"], summary["pass_rate"] - summary["false_pass"]]
    )
    assert test.kappa(**asked)["kappa"].item() == pytest.approx(summary["kappa"])
    assert test.accuracy(**asked)["accuracy"].item() == pytest.approx(summary["accuracy"])
    assert summary["cut"] == (3, 4, 5)


def test_kappa_is_blank_where_nobody_is_near_passing():
    guesses = pd.DataFrame(np.random.default_rng(7).random((200, 40)) < 0.25).add_prefix("q")
    subtests = {"a": list(guesses)[:20], "b": list(guesses)[20:]}
    found = guesses.mastery.kappa("80%", subtests=subtests, rule="all").iloc[0]
    assert np.isnan(found["kappa"])
    assert "kappa is undefined" in found["note"]


def test_intervals_cover_the_population():
    rng = np.random.default_rng(8)
    battery = Battery.of((6, 8, 10), 100, rng, groups=100)
    test = battery.frame(rng).mastery.read(subtests=battery.subtests, by="group")
    found = test.summary("60%", rule="all", confidence=0.9, rng=0)
    scores = battery.scores(rng), battery.scores(rng), battery.true_scores
    truth = figures(*(battery.levels(s, [0.6], 3) for s in scores)).mean(axis=1)
    for name, value in zip(FIGURES[1:], truth[1:], strict=True):
        assert ((found[f"{name}_low"] <= value) & (value <= found[f"{name}_high"])).mean() > 0.8
        assert 0.7 < found[f"{name}_se"].mean() / found[name].std() < 1.7


def test_a_seed_fixes_the_intervals(classes):
    frame, subtests = classes
    first, second = (
        frame.mastery.kappa("60%", subtests=subtests, rule=2, confidence=0.9, rng=rng)
        for rng in (1, np.random.default_rng(1))
    )
    pd.testing.assert_frame_equal(first, second)


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"rule": 4}, "from 1 to the number of subtests, which is 3"),
        ({"rule": 0}, "from 1 to"),
        ({"rule": "All"}, "Did you mean 'all'"),
        ({"rule": True}, "rule= takes"),
        ({"rule": 1.5}, "rule= takes"),
        ({"rule": [1, 2, 3]}, "rule= takes"),
        ({"rule": {"s0": 1, "s1": 1}}, "no weight for 's2'"),
        ({"rule": {"s0": 1, "s1": 1, "s2": 1, "s3": 1}}, "names 's3'"),
        ({"rule": {"s0": 1, "s1": -1, "s2": 1}}, "negative weight"),
        ({"rule": {"s0": 1, "s1": np.nan, "s2": 1}}, "'s1'.* finite number"),
        ({"rule": {"s0": 0, "s1": 0, "s2": 0}}, "weight of 0"),
        ({"rule": {"s0": 1, "s1": 1, "s2": 1}, "cut": 70}, 'pass "70%"'),
        ({"rule": "total", "cut": {"s0": 3, "s1": 3, "s2": 3}}, "takes one cut"),
        ({"rule": "total", "cut": pd.Series({"s0": 3, "s1": 3})}, "takes one cut"),
        ({"rule": "all", "cut": {"s0": 3, "s1": 3}}, "nothing for the subtest 's2'"),
        ({"rule": "all", "cut": {"s0": 3, "s1": [3, 4], "s2": 3}}, "as many cuts"),
        ({"rule": "all", "cut": None}, "needs a cut"),
        ({"rule": "all", "method": "huynh"}, '"huynh" cannot join'),
        ({"rule": "all", "pool": "yes"}, "pool= takes"),
        ({"rule": "all", "confidence": 95}, "must be a share"),
        ({"rule": "all", "retakes": 101}, "limit of 100"),
        ({"rule": "all", "subtests": None, "items": "^s"}, "needs subtests="),
        ({"rule": "all", "subtests": {"a": "^s0", "b": ["s1_0"]}}, "one item .* 'b'"),
    ],
)
def test_bad_rules_are_refused(classes, asked, message):
    frame, subtests = classes
    with pytest.raises(pm.MasteryError, match=message):
        frame.mastery.summary(**{"cut": "60%", "subtests": subtests} | asked)


def test_a_subtest_that_cannot_be_fitted_is_named():
    rng = np.random.default_rng(9)
    frame = Battery.of((4, 3), 20, rng, groups=2, points=3).frame(rng)
    frame.loc[frame["group"] == 0, ["s1_0", "s1_1", "s1_2"]] = 2
    found = frame.mastery.summary(
        "60%", subtests={"a": "^s0", "b": "^s1"}, points=[3] * 7, rule="all", by="group"
    )
    assert found["accuracy"].isna().tolist() == [True, False]
    assert "no error of measurement" in found.loc[0, "note"]
    assert "subtest 'b'" in found.loc[0, "note"]
