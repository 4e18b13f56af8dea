import numpy as np
import pandas as pd
import pytest

import pandas_mastery as pm

TOTALS = pd.Series(np.arange(101))


@pytest.mark.parametrize(
    ("cut", "passing", "true"),
    [(7, 7, 7), (7.0, 7, 7), (6.5, 7, 6.5), ("7", 7, 7), (1, 1, 1), (0, 0, 0)]
    + [(cut, 55, 55) for cut in ("55%", " 55 % ", 0.55, np.float32(0.55), "0,55")]
    + [("7%", 7, 7), (0.07, 7, 7), ("70,5%", 71, 70.5), (0.1 + 0.2, 30, 30)],
)
def test_ways_to_give_a_cut(cut, passing, true):
    row = TOTALS.mastery.accuracy(cut, n_items=100).iloc[0]
    assert (row["cut"], row["true_cut"]) == (passing, true)
    assert row["pass_rate"] == pytest.approx((101 - passing) / 101)


@pytest.mark.parametrize(
    ("cut", "message"),
    [
        (1.0, '"100%"'),
        (70, '"70%"'),
        ("120%", "off the scale"),
        (-1, "off the scale"),
        (True, "not a cut"),
        (np.nan, "not a cut"),
        ("seven", "not a cut"),
        ([], "1 to 2,000 cuts"),
        ({"basic": 5}, "levels="),
    ],
)
def test_bad_cuts(items, cut, message):
    with pytest.raises(pm.MasteryError, match=message):
        items.mastery.consistency(cut)


@pytest.mark.parametrize(("low", "high"), [(0, 1), (-3, 3)])
def test_a_fraction_means_points_on_small_or_signed_scales(low, high):
    scores = pd.Series(np.random.default_rng(0).beta(4, 4, 300) * (high - low) + low)
    row = scores.mastery.consistency(0.6, min_score=low, max_score=high, reliability=0.8).iloc[0]
    assert (row["cut"], row["pass_rate"]) == (0.6, pytest.approx((scores >= 0.6).mean()))


@pytest.mark.parametrize("decimals", [0, 1, 2, 12])
def test_students_pass_on_their_percentage_as_written(decimals):
    right = pd.Series(np.arange(31))
    percent = (right / 30 * 100).round(decimals)
    for cut in (66.67, 66.7, 67, 33, 33.3, 33.33, 33.34, 70):
        row = percent.mastery.consistency(cut, n_items=30, max_score=100).iloc[0]
        assert row["pass_rate"] == pytest.approx((percent >= cut).mean())
    wanted = right.mastery.consistency("70%", n_items=30)["consistency"].item()
    assert row["consistency"] == pytest.approx(wanted)


def test_weighted_items_keep_the_frame_s_points(items):
    plain, weighted = items.mastery.summary(9), (items * 5).mastery.summary(45)
    points = ["cut", "max_score", "mean", "sd", "sem", "true_cut"]
    plain[points] *= 5
    pd.testing.assert_frame_equal(weighted, plain)
    assert (items * 5).mastery.consistency(41)["cut"].item() == 45


def test_rounded_marks_that_pass_the_maximum_stay_on_the_scale():
    marks = pd.DataFrame(
        np.random.default_rng(0).choice([0, 0.83, 1.67], (40, 12), p=[0.1, 0.1, 0.8])
    )
    marks.iloc[[0, -1]] = 1.67
    assert marks.mastery.fitted_scores(max_score=20)["observed"].sum() == 40


def test_tenths_of_a_point_add_up_exactly():
    marks = pd.DataFrame({"q1": [0.1, 0.1, 0, 0.7], "q2": [0.2, 0.7, 0, 0.1]}, dtype="float32")
    table = marks.mastery.consistency([0.3, 0.8], items="q", max_score=1.4, min_score=-0.1)
    assert table["pass_rate"].tolist() == [0.75, 0.5]
