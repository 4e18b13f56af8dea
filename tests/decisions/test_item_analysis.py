import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest

import pandas_mastery as pm
import pandas_mastery.dask

FIGURES = ["difficulty", "item_rest", "discrimination", "alpha_without"]


def by_hand(marks, cut, points=1):
    total, rows = marks.sum(axis=1), {}
    for name, item in marks.items():
        others = marks.drop(columns=name)
        k, rest = others.shape[1], others.sum(axis=1)
        share = item / pd.Series(points, marks.columns)[name]
        rows[name] = [
            share.mean(),
            item.corr(rest),
            share[total >= cut].mean() - share[total < cut].mean(),
            k / (k - 1) * (1 - others.var().sum() / rest.var()),
        ]
    return pd.DataFrame(rows, index=FIGURES).T


def miskeyed(table):
    return table.index[table["note"].str.contains("key")].tolist()


def test_each_group_and_subtest_equals_the_definitions(district):
    subtests = {"first": "q0[1-5]", "second": "q0[6-9]|q1"}
    cuts = {"first": 4, "second": 5}
    table = district.mastery.item_analysis(cuts, by="classroom", subtests=subtests)
    assert table.index.names == ["subtest", "classroom", "item"]
    for (subtest, room), rows in table.groupby(["subtest", "classroom"]):
        marks = district[district["classroom"] == room].filter(regex=subtests[subtest])
        np.testing.assert_allclose(rows[FIGURES], by_hand(marks, cuts[subtest]), atol=1e-12)


def test_partial_credit_at_each_of_several_levels(items):
    marks = items.T.groupby(np.repeat(["q1", "q2", "q3", "q4"], [1, 2, 4, 5])).sum().T
    table = marks.mastery.item_analysis(levels=[9, 6], points=[1, 2, 4, 5])
    for cut in (6, 9):
        expected = by_hand(marks, cut, [1, 2, 4, 5])
        np.testing.assert_allclose(table.loc[table["cut"] == cut, FIGURES], expected)
    assert "discrimination" not in marks.mastery.item_analysis(points=[1, 2, 4, 5])


def test_weights_and_counts_act_as_repeated_rows(items):
    times = np.arange(len(items)) % 3 + 1
    expected = by_hand(items.loc[items.index.repeat(times)].reset_index(drop=True), 8)
    weighted = items.assign(w=times / 7).mastery.item_analysis(8, sample_weight="w")
    counted = items.assign(w=times).mastery.item_analysis(8, counts="w")
    for table, n in ((weighted, 120), (counted, 240)):
        np.testing.assert_allclose(table[FIGURES], expected)
        assert (table["n"] == n).all()


def test_in_a_pool_an_item_is_judged_on_those_who_drew_it(items):
    drawn = items.where(np.random.default_rng(0).random(items.shape).argsort(axis=1) < 8)
    table = drawn.mastery.item_analysis(5, missing="not-given")
    np.testing.assert_allclose(table[FIGURES[:3]], by_hand(drawn, 5)[FIGURES[:3]])
    assert table["n"].tolist() == drawn.count().tolist()
    assert table["alpha_without"].isna().all()


def test_dask_and_several_tests_give_what_pandas_gives_each(district):
    frame = district.assign(version=np.where(district.index % 2, "A", "B"))
    table = dd.from_pandas(frame, 5).mastery.item_analysis(8, by="classroom", test="version")
    own = frame[frame["version"] == "B"].mastery.item_analysis(8, by="classroom")
    np.testing.assert_allclose(table.loc["B"][FIGURES], own[FIGURES], atol=1e-12)


def test_flags_name_the_faulty_items_and_no_others():
    marks = pm.datasets.simulated_district(classrooms=40).filter(regex="^q")
    noise = np.random.default_rng(0).random(len(marks))
    marks = marks.assign(q03=1 - marks["q03"], q05=1 * (noise < 0.6), q09=0)
    table = marks.mastery.item_analysis("60%")
    assert miskeyed(table) == ["q03", "q09"]
    assert table.index[table["note"].str.contains("does little")].tolist() == ["q05"]


def test_one_teacher_with_the_wrong_key():
    frame = pm.datasets.simulated_district(classrooms=8, students=300).drop(columns="total")
    frame["q06"] = frame["q06"].where(frame["classroom"] != "Room 3", 0)
    frame["q01"] = frame["q01"].where(frame["classroom"] != "Room 2", 1 - frame["q01"])
    found = miskeyed(frame.mastery.item_analysis(items="^q", by="classroom"))
    assert ("Room 2", "q01") in found
    assert set(found) <= {("Room 2", "q01"), ("Room 3", "q06")}


def test_sound_classes_are_rarely_alarmed():
    frame = pm.datasets.simulated_district(classrooms=60)
    rooms = frame.mastery.item_analysis(items="^q", test="classroom")
    assert len({room for room, _ in miskeyed(rooms)}) <= 3


def test_a_row_called_answer_key_flags_no_item(district):
    frame = district.filter(regex="^q").assign(name=[f"Pupil {i}" for i in range(120)])
    frame.loc[120] = [1] * 12 + ["Answer key"]
    assert "Answer key" in frame.mastery.summary(8)["note"].item()
    assert miskeyed(frame.mastery.item_analysis(8)) == []


def test_what_is_undefined_says_why(items):
    table = items.assign(q01=1).mastery.item_analysis(0)
    assert table.loc["q01", ["item_rest", "discrimination"]].isna().all()
    assert table.loc["q01", "note"] == (
        "everyone has the same mark on it; all are on one side of the cut"
    )


def test_totals_are_refused(district):
    with pytest.raises(pm.MasteryError, match="item_analysis needs each item's marks"):
        district.mastery.item_analysis(8, score="total", n_items=12)
