"""classify with a student's other subtests, retests and pass rules as evidence."""

import numpy as np
import pandas as pd
import pytest

import pandas_mastery as pm
from tests.subtests.simulated import Battery

CHANCES = ["true_score", "p_correct", "p_repeat", "p_master"]


def miscalibration(chances, happened):
    fifths = pd.qcut(np.asarray(chances), 5, duplicates="drop")
    gaps = pd.Series(np.asarray(chances) - happened).groupby(fifths, observed=True).mean()
    return gaps.abs().max()


@pytest.fixture(scope="module")
def school():
    rng = np.random.default_rng(0)
    battery = Battery.of((4, 5, 6, 6), 25, rng, groups=400, icc=0.2)
    return battery, battery.frame(rng)


@pytest.mark.parametrize("by", [None, "group"])
def test_other_subtests_sharpen_the_chances_and_keep_them_honest(school, by):
    battery, frame = school
    found = frame.mastery.classify("65%", subtests=battery.subtests, by=by)
    is_master = battery.true_scores >= 0.65 * battery.tops
    passes = battery.scores(np.random.default_rng(1)) >= 0.65 * battery.tops
    repeats = passes.ravel() == (found["decision"] == "pass").to_numpy()
    assert miscalibration(found["p_master"], is_master.ravel()) < 0.03
    assert miscalibration(found["p_repeat"], repeats) < 0.02
    alone = frame.mastery.classify("65%", items="^s1", by=by)["p_master"]
    together = found.loc[found["subtest"] == "s1", "p_master"]
    errors = [((chances - is_master[:, 1]) ** 2).mean() for chances in (together, alone)]
    assert errors[0] < 0.92 * errors[1]


def test_rows_go_student_by_student(school):
    battery, frame = school
    frame = frame.head(40).astype(float).set_axis([f"student {i}" for i in range(40)])
    frame.iloc[1, :-1] = np.nan
    found = frame.mastery.classify(3, subtests=battery.subtests)
    assert found.index.tolist() == frame.index.repeat(4).tolist()
    assert found["subtest"].tolist() == [*battery.subtests] * 40
    assert list(found) == ["group", "subtest", "points", "decision", *CHANCES, "note"]
    points = [frame.filter(regex=own).sum(axis=1, min_count=1) for own in battery.subtests.values()]
    np.testing.assert_array_equal(found["points"], np.ravel(points, order="F"))
    assert ((found["decision"] == "pass") == (found["points"] >= 3)).all()
    assert found.loc["student 1", ["decision", *CHANCES]].isna().all(axis=None)


@pytest.mark.parametrize("needed", [4, 2])
def test_a_rule_against_truth_and_its_own_summary(school, needed):
    battery, frame = school
    test = frame.mastery.read(subtests=battery.subtests, by="group")
    found, summary = test.classify("60%", rule=needed), test.summary("60%", rule=needed, pool=True)
    true = battery.levels(battery.true_scores, [0.6], needed)
    assert miscalibration(found["p_master"], true) < 0.03
    by_group = found.assign(passes=found["decision"] == "pass").groupby("group")
    np.testing.assert_allclose(
        by_group[["passes", "p_correct"]].mean(), summary[["pass_rate", "accuracy"]], atol=1e-6
    )


def test_levels_under_a_rule(school):
    battery, frame = school
    levels = {"basic": "50%", "strong": "80%"}
    found = frame.mastery.classify(levels=levels, subtests=battery.subtests, rule=3)
    scores = np.column_stack([frame.filter(regex=p).sum(axis=1) for p in battery.subtests.values()])
    placed, true = (battery.levels(s, [0.5, 0.8], 3) for s in (scores, battery.true_scores))
    np.testing.assert_array_equal(found["decision"].cat.codes, placed)
    assert miscalibration(found["p_correct"], placed == true) < 0.04
    assert "p_master" not in found


@pytest.mark.parametrize("rule", [None, "all", "total", {"only": 1}])
def test_one_subtest_is_the_plain_test(district, rule):
    plain = district.mastery.classify("70%", by="classroom")
    found = district.mastery.classify("70%", by="classroom", subtests={"only": r"^q\d"}, rule=rule)
    np.testing.assert_allclose(found[CHANCES[1:]], plain[CHANCES[1:]])
    passes = plain["decision"] == "pass"
    np.testing.assert_allclose(
        plain["p_master"], plain["p_correct"].where(passes, 1 - plain["p_correct"])
    )


def test_another_method_reads_each_subtest_alone(school):
    battery, frame = school
    found = frame.head(100).mastery.classify(3, subtests=battery.subtests, method="huynh")
    alone = frame.head(100).mastery.classify(3, items="^s2", method="huynh")
    np.testing.assert_allclose(found.loc[found["subtest"] == "s2", CHANCES], alone[CHANCES])


def test_short_standards_say_so(school):
    frame = school[1].head(200)
    subtests = {"one": ["s0_0"], "two": ["s1_0", "s1_1"], "three": "^s2_[012]", "six": "^s3"}
    table = frame.mastery.summary(["70%", "80%"], subtests=subtests)
    assert (
        table["note"].str.contains("too short").tolist() == [True] * 4 + [False, True] + [False] * 2
    )
    students = frame.mastery.classify("70%", subtests=subtests).head(4)
    assert students["note"].str.contains("too short").tolist() == [True, True, False, False]
    assert students["p_master"].isna().tolist() == [True, False, False, False]
    del subtests["one"]
    note = frame.mastery.summary("70%", subtests=subtests, rule="all")["note"].item()
    assert note == "too short to support a decision at this cut: 'two'"


@pytest.fixture(scope="module")
def retested():
    rng = np.random.default_rng(2)
    battery = Battery.of((10, 8), 15_000, rng)
    frame = battery.frame(rng)
    is_doubtful = frame.filter(like="s0").sum(axis=1).between(5, 8)
    return battery, frame.assign(again=pd.Series(battery.scores(rng)[:, 0]).where(is_doubtful))


def test_a_retest_is_weighed_with_the_first_score(retested):
    battery, frame = retested
    once, twice = (frame.mastery.classify("65%", items="^s0", retest=r) for r in (None, "again"))
    again, is_master = frame["again"].notna(), battery.true_scores[:, 0] >= 6.5
    pd.testing.assert_frame_equal(twice[~again], once[~again])
    assert miscalibration(twice["p_master"][again], is_master[again]) < 0.04
    assert twice["p_correct"][again].mean() > once["p_correct"][again].mean() + 0.04
    mean = ((once["points"] + frame["again"]) / 2)[again]
    np.testing.assert_array_equal(twice["points"][again], mean)
    np.testing.assert_array_equal(twice["decision"][again] == "pass", mean >= 6.5)


def test_a_retest_of_one_subtest_informs_the_others_and_the_rule(retested):
    battery, frame = retested
    test = frame.mastery.read(subtests=battery.subtests)
    once, twice = (
        test.classify("65%", retest=r).query("subtest == 's1'") for r in (None, {"s0": "again"})
    )
    assert (twice["p_master"] - once["p_master"]).corr(frame["again"]) > 0.5
    found = test.classify("65%", rule="all", retest={"s0": "again"})["p_master"]
    assert miscalibration(found, battery.levels(battery.true_scores, [0.65], 2)) < 0.03


@pytest.mark.parametrize(
    ("cell", "asked", "message"),
    [
        (11, {}, "from 0 to 10.*\n.*11 in row 0"),
        (6.5, {}, "in steps of 1"),
        ("soon", {}, "'soon' in row 0"),
        ("7/8", {}, "out of 8"),
        (7, {"retest": "agian"}, "Did you mean 'again'"),
        (7, {"retest": "s0_1"}, "retest="),
        (7, {"retest": ["again"]}, "takes a column"),
        (7, {"retest": {"s0": "again"}}, "not a dict"),
        (7, {"method": "huynh"}, "cannot weigh retest="),
        (7, {"items": None, "subtests": {"a": "^s0", "b": "^s1"}}, "dict from subtest"),
        (7, {"items": None, "subtests": {"a": "^s0"}, "retest": {"c": "again"}}, "names 'c'"),
    ],
)
def test_bad_retests_are_refused(retested, cell, asked, message):
    frame = retested[1].head(50).assign(again=[cell] + [None] * 49)
    with pytest.raises(pm.MasteryError, match=message):
        frame.mastery.classify(7, **{"items": "^s0", "retest": "again"} | asked)


def test_the_retest_column_is_no_item(retested):
    frame = retested[1].head(200).filter(regex="^s0|again")
    named = frame.mastery.classify(7, items="^s0", retest="again")
    pd.testing.assert_frame_equal(frame.mastery.classify(7, retest="again"), named)


def test_groups_with_their_own_reliabilities_stand_alone(district):
    totals = district[["classroom"]].assign(total=district.filter(regex=r"^q\d").sum(axis=1))
    asked = {"cut": 8, "score": "total", "max_score": 12}
    given = dict.fromkeys(totals["classroom"], 0.7)
    found = totals.mastery.classify(**asked, by="classroom", reliability=given).head(30)
    pd.testing.assert_frame_equal(found, totals.head(30).mastery.classify(**asked, reliability=0.7))


def test_lee_joins_subtests_too(school):
    battery, frame = school
    test = frame.head(2000).mastery.read(subtests=battery.subtests)
    default, lee = (test.summary("60%", rule=3, method=name) for name in (None, "lee"))
    assert lee["method"].item() == "lee"
    assert 0 < abs(lee["consistency"].item() - default["consistency"].item()) < 0.02
    default, lee = (test.classify("60%", method=name)["p_master"] for name in (None, "lee"))
    assert 0 < (lee - default).abs().mean() < 0.03
    with pytest.raises(pm.MasteryError, match="weights in rule= cannot"):
        test.summary("60%", rule=dict.fromkeys(battery.subtests, 1), method="lee")


def test_levels_keep_their_order_in_every_subtest(school):
    levels = {"s2": [4, 5], "s3": [3, 4]}
    found = school[1].head(300).mastery.classify(levels=levels, subtests={"s2": "^s2", "s3": "^s3"})
    for _, rows in found.sort_values("points").groupby("subtest", observed=True):
        assert rows["decision"].is_monotonic_increasing


def test_a_score_far_from_a_students_others_is_believed():
    rng = np.random.default_rng(3)
    battery = Battery.of((30,) * 4, 3000, rng, correlation=1)
    frame = battery.frame(rng)
    frame.iloc[0, :-1] = np.repeat([1, 0, 0, 0], 30)
    frame.iloc[1, :-1] = np.repeat([0, 1, 1, 1], 30)
    found = frame.mastery.classify("60%", subtests=battery.subtests).head(8)
    assert (found["p_correct"] > 0.99).all()
    np.testing.assert_allclose(found["true_score"], found["points"], atol=5)
