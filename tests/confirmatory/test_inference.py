import tracemalloc

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from scipy import stats
from scipy.spatial.distance import pdist, squareform

import pandas_mastery as pm

COLUMNS = [
    "n",
    "r",
    "cross_product",
    "test",
    "statistic",
    "null_sd",
    "z",
    "pvalue",
    "method",
    "n_resamples",
    "direction",
    "note",
]


@pytest.fixture
def district():
    frame = pm.datasets.simulated_district(classrooms=3, students=14, n_items=8)
    return frame.assign(side=np.resize([*"LRR"], len(frame)), age=np.linspace(9, 11, len(frame)))


def line(*points):
    return pd.DataFrame(squareform(pdist(np.array(points, dtype=float)[:, None])))


@pytest.mark.parametrize(
    "structure", ["side", "age", pm.distance(["total", "age"], standardize=True)]
)
def test_a_groups_row_is_the_test_of_that_group_alone(district, structure):
    before = district.copy()
    grouped = district.groupby("classroom").mastery.permutation_test(structure, rng=3)
    assert_frame_equal(grouped, pm.permutation_test(district, structure, by="classroom", rng=3))
    assert grouped.columns.tolist() == COLUMNS
    for room, rows in district.groupby("classroom"):
        alone = rows.mastery.permutation_test(structure, rng=3)
        assert_frame_equal(grouped.loc[[room]].reset_index(drop=True), alone)
    assert_frame_equal(district, before)


def test_a_seed_and_its_generator_give_the_same_p_values(district):
    seeded, drawn = (
        district.mastery.permutation_test("age", by="classroom", rng=rng)
        for rng in (1, np.random.default_rng(1))
    )
    assert_frame_equal(seeded, drawn)


def test_odd_groups_get_a_note_and_do_not_stop_the_rest(district):
    district.loc[:1, "classroom"] = "Pair"
    district.loc[district["classroom"] == "Room 2", "side"] = "L"
    district["classroom"] = pd.Categorical(district["classroom"]).add_categories("Empty")
    result = district.groupby("classroom", observed=False).mastery.permutation_test("side")
    assert result.index[result["pvalue"].isna()].tolist() == ["Pair", "Room 2", "Empty"]
    assert (result["note"] != "").tolist() == result["pvalue"].isna().tolist()


def test_a_matrix_is_split_by_groups_and_dropped_keys_are_left_out():
    matrix, sizes = pm.datasets.glushko(), pm.abs_diff(pm.datasets.glushko_class_sizes())
    half = pd.Series(np.resize(["odd", "even", None], 17), matrix.index)
    grouped = matrix.groupby(half, as_index=True).mastery.permutation_test(sizes)
    odd = matrix.loc[half == "odd", half == "odd"].mastery.permutation_test(sizes)
    assert_frame_equal(grouped.loc[["odd"]].reset_index(drop=True), odd)


def test_mrpp_finds_a_small_group_that_r_misses():
    generator = np.random.default_rng(0)
    scores = np.r_[generator.normal(1, 0.4, (25, 2)), generator.normal(0, 1, (100, 2))]
    frame = pd.DataFrame(scores, columns=["y1", "y2"]).assign(group=["few"] * 25 + ["many"] * 100)
    row = frame.mastery.permutation_test("group", alternative="greater", rng=0).iloc[0]
    delta = 0.2 * pdist(scores[:25]).mean() + 0.8 * pdist(scores[25:]).mean()
    assert row["statistic"] == pytest.approx(1 - delta / pdist(scores).mean())
    assert (row["test"], row["pvalue"]) == ("mrpp", 1 / (row["n_resamples"] + 1))
    assert row["r"] < 0.1


def test_mrpp_keeps_its_direction_when_proximities_are_negative():
    matrix, labels = line(1, 2, 4, 7, 8, 12, 13), [*"aaabbbb"]
    shifts = 0, 100, squareform(matrix).mean()
    usual, below, centred = (pm.permutation_test(matrix - s, labels).iloc[0] for s in shifts)
    assert usual["pvalue"] == below["pvalue"] == centred["pvalue"]
    assert below["statistic"] > 0
    assert np.isnan(centred["statistic"])
    assert "average 0" in centred["note"]


@pytest.mark.parametrize("scale", [0.1, 1e-30, 1e30, np.pi])
@pytest.mark.parametrize("shift", [0, 1e6])
@pytest.mark.parametrize("statistic", ["pearson", "spearman", "mrpp"])
def test_ties_survive_rounding(statistic, shift, scale):
    points, labels = np.array([1, 2, 4, 7, 8, 12, 3, 9]), [*"aabbabab"]
    whole, rounded = (
        pm.permutation_test(matrix, labels, statistic=statistic)[["z", "pvalue"]]
        for matrix in (line(*points), line(*points * scale) + shift * scale)
    )
    assert_frame_equal(rounded, whole, rtol=1e-6)


@pytest.mark.parametrize("near", [pm.abs_diff("x"), pm.distance(["x"])])
@pytest.mark.parametrize("statistic", ["pearson", "spearman"])
def test_ties_survive_the_rounding_of_large_values(statistic, near):
    whole = pd.DataFrame({"x": [1, 2, 4, 7, 8, 12, 3, 9], "group": [*"aabbabab"]})
    tests = [
        pm.permutation_test(frame, "group", proximity=near, statistic=statistic)["pvalue"][0]
        for frame in (whole, whole.assign(x=1e6 + whole["x"] / 10))
    ]
    assert tests[0] == tests[1]


def test_a_matrix_that_is_constant_but_for_rounding_has_no_p_value():
    matrix = np.where(np.add.outer(range(6), range(6)) < 5, 0.1 + 0.2, 0.3)
    row = pm.permutation_test(pd.DataFrame(matrix), [*"aaabbb"]).iloc[0]
    assert np.isnan(row["pvalue"])
    assert "same for every pair" in row["note"]


@pytest.mark.parametrize("method", ["exact", "monte-carlo", "moments"])
def test_matrices_that_vary_can_have_no_variance_under_reordering(method):
    x = np.array([0.1, 0.7, 0.2, 1.3, 0.9, 3.1])
    row = pm.permutation_test(pd.DataFrame(x[:, None] + x), [*"aaabbb"], method=method).iloc[0]
    assert (row["pvalue"], row["null_sd"]) == (1, 0)
    assert np.isnan(row["z"])


@pytest.mark.parametrize("method", ["exact", "monte-carlo"])
@pytest.mark.parametrize("statistic", ["spearman", "mrpp"])
def test_the_null_distribution_is_the_one_behind_the_p_value(method, statistic):
    call = {"structure": pm.datasets.nations_communist(), "method": method, "statistic": statistic}
    row = pm.permutation_test(pm.datasets.nations(), alternative="less", rng=1, **call).iloc[0]
    null = pm.null_distribution(pm.datasets.nations(), rng=1, **call)["statistic"]
    assert len(null) == row["n_resamples"] + (method == "monte-carlo")
    assert (null <= row["statistic"]).mean() == row["pvalue"]
    assert null.std(ddof=0) == pytest.approx(row["null_sd"], rel=0.03)


def test_grouped_distributions_carry_their_keys(district):
    null = district.mastery.null_distribution("age", by="classroom", n_resamples=99)
    assert null.groupby("classroom").size().to_dict() == {f"Room {n}": 112 for n in "123"}


def test_the_three_moment_curve_has_the_exact_moments_and_near_tails():
    matrix, gaps = pm.datasets.glushko(), pm.abs_diff(pm.datasets.glushko_class_sizes())
    exact = pm.null_distribution(matrix, gaps, method="exact")["statistic"]
    curve = pm.null_distribution(matrix, gaps, method="moments", n_resamples=50_000)["statistic"]
    assert (curve.std(), curve.skew()) == pytest.approx((exact.std(), exact.skew()), rel=0.01)
    for tail in (0.1, 0.05, 0.01):
        assert (curve > exact.quantile(1 - tail)).mean() == pytest.approx(tail, rel=0.2)
    row = pm.permutation_test(matrix, gaps, method="moments", alternative="greater").iloc[0]
    assert row["pvalue"] == pytest.approx(stats.pearson3.sf(row["z"], stats.skew(exact)))


def test_auto_is_exact_up_to_the_number_of_resamples():
    matrix, labels = pm.datasets.nations(), pm.datasets.nations_communist()
    used = [pm.permutation_test(matrix, labels, n_resamples=n)["method"][0] for n in (494, 495)]
    assert used == ["monte-carlo", "exact"]


def test_carroll_and_changs_k_follows_the_papers_formula():
    x, y = np.random.default_rng(4).normal(size=(2, 15))
    weights = np.exp(-np.abs(x[:, None] - x)) - np.eye(15)
    near = pm.abs_diff("x", lambda gaps: np.exp(-gaps))
    row = pd.DataFrame({"x": x, "y": y}).mastery.contiguity_ratio("y", proximity=near).iloc[0]
    k = (weights * (y[:, None] - y) ** 2).sum() / y.var()
    assert row["carroll_chang"] == pytest.approx(k)
    assert row["contiguity_ratio"] == pytest.approx(k * 14 / 15 / 2 / weights.sum())
    assert pd.DataFrame(weights).mastery.contiguity_ratio(y)["z"][0] == pytest.approx(row["z"])


def test_large_inputs_never_hold_their_matrices():
    profiles = pm.datasets.simulated_district(classrooms=600, students=10, n_items=4)
    chain = pd.DataFrame({"from": range(49_999), "to": range(1, 50_000)})
    nodes = pd.DataFrame({"team": np.arange(50_000) // 100 % 4, "age": np.arange(50_000) / 7})
    network = {"proximity": pm.links(chain, "from", "to"), "n_resamples": 99}
    tracemalloc.start()
    results = [
        profiles.mastery.permutation_test("classroom", n_resamples=99, alternative="greater"),
        nodes.mastery.permutation_test(pm.same("team"), alternative="greater", **network),
        nodes.mastery.contiguity_ratio("age", alternative="less", **network),
    ]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 60e6  # the smallest of the matrices would take 288 MB
    assert [round(r["pvalue"][0] * (r["n_resamples"][0] + 1), 9) for r in results] == [1] * 3
    assert results[1]["cross_product"][0] == 49_500


@pytest.mark.parametrize(
    ("students", "keywords", "message"),
    [
        (40, {"method": "exact"}, r"about 10\^\d+ arrangements.*monte-carlo"),
        (40, {"n_resamples": 10**8 + 1}, "past the limit"),
        (40, {"method": "moments", "strata": "classroom"}, "no formula for strata"),
        (15_000, {"statistic": "spearman"}, "7.2 GB"),
        (15_000, {"method": "moments"}, "7.2 GB"),
        (15_000, {"n_resamples": 10**8, "strata": np.arange(30_000) % 2}, "Lower n_resamples"),
    ],
)
def test_work_that_is_out_of_reach_is_refused(students, keywords, message):
    frame = pm.datasets.simulated_district(classrooms=2, students=students, n_items=4)
    with pytest.raises(pm.MasteryError, match=message):
        frame.mastery.permutation_test("classroom", **keywords)
