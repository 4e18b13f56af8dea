"""PERMANOVA, dispersion, pairwise tests, and the direction of a result."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.spatial.distance import pdist, squareform

import pandas_mastery as pm
from pandas_mastery.confirmatory.results import holm
from tests.permutation.brute_force import all_orders

PROFILES = pm.datasets.profiles()
POINTS = np.random.default_rng(0).poisson(4, (7, 3)).astype(float)
LABELS = np.array([*"aabbbcc"])


def one_way_f(values, labels):
    """For one or several columns, from the sums of squares of the values themselves."""
    frame = pd.DataFrame(values)
    within = np.square(frame - frame.groupby(labels).transform("mean")).to_numpy().sum()
    total, groups = np.square(values - values.mean(axis=0)).sum(), len(set(labels))
    return (total - within) / (groups - 1) / (within / (len(labels) - groups))


def test_permanova_of_euclidean_distances_is_the_f_of_the_points_in_every_arrangement():
    arrangements = np.unique(LABELS[all_orders(np.zeros(7))], axis=0)
    every = np.array([one_way_f(POINTS, labels) for labels in arrangements])
    row = pm.permutation_test(POINTS, LABELS, statistic="permanova").iloc[0]
    f = one_way_f(POINTS, LABELS)
    assert row[["statistic", "pvalue", "null_sd", "z"]].tolist() == pytest.approx(
        [f, np.mean(every >= f - 1e-9), every.std(), (f - every.mean()) / every.std()]
    )
    null = pm.null_distribution(POINTS, LABELS, statistic="permanova")["statistic"]
    np.testing.assert_allclose(np.sort(null), np.sort(every))


@pytest.mark.parametrize("metric", ["euclidean", "braycurtis"])
def test_dispersion_is_the_f_of_the_distances_to_centroids_in_principal_coordinates(metric):
    scores, labels = PROFILES[["y1", "y2", "y3"]], PROFILES["subgroup"].to_numpy()
    centring = np.eye(21) - 1 / 21
    lengths, axes = np.linalg.eigh(
        -centring @ squareform(pdist(scores, metric) ** 2) @ centring / 2
    )
    places = pd.DataFrame(axes)
    away = pd.Series(
        np.sqrt(((places - places.groupby(labels).transform("mean")) ** 2 @ lengths).clip(0))
    )
    near = pm.distance(metric=metric)
    row = PROFILES.mastery.permutation_test("subgroup", proximity=near, statistic="dispersion")
    wanted = stats.f_oneway(*(group for _, group in away.groupby(labels))).statistic
    assert row["statistic"][0] == pytest.approx(wanted)
    assert row["direction"][0] == f"widest in {away.groupby(labels).mean().idxmax()!r}"


@pytest.mark.parametrize(
    ("centre", "spread", "found"), [(1.5, 1, "permanova"), (0, 3, "dispersion")]
)
def test_a_difference_in_level_is_told_from_one_in_spread(centre, spread, found):
    points = np.random.default_rng(1).normal(size=(60, 2))
    points[30:] = points[30:] * spread + centre
    for statistic in ("mrpp", "permanova", "dispersion"):
        result = pm.permutation_test(points, np.arange(60) // 30, statistic=statistic, rng=0)
        assert (result["pvalue"][0] < 0.01) == (statistic in ("mrpp", found))


def test_the_three_moment_curve_of_f_is_near_the_sampled_one():
    points, labels = np.random.default_rng(3).normal(size=(60, 4)), np.arange(60) % 3
    drawn, curve = (
        pm.permutation_test(points, labels, statistic="permanova", method=method, rng=0)
        for method in ("auto", "moments")
    )
    figures = ["statistic", "null_sd", "z", "pvalue"]
    np.testing.assert_allclose(curve[figures], drawn[figures], atol=0.04)


def test_groups_without_spread_have_an_infinite_f():
    frame = pd.DataFrame({"y": [0.1] * 3 + [0.7] * 4, "group": [*"aaabbbb"]})
    row = frame.mastery.permutation_test("group", statistic="permanova").iloc[0]
    assert (row["statistic"], row["pvalue"]) == (np.inf, pytest.approx(1 / 35))
    assert "z is undefined" in row["note"]
    assert "centroid" in frame.mastery.permutation_test("group", statistic="dispersion")["note"][0]


@pytest.mark.parametrize(
    ("proximity", "fault"),
    [
        (np.corrcoef(POINTS) + 1, "larger for nearer"),
        (pm.same(LABELS), "larger for nearer"),
        (squareform(pdist(POINTS) - 3), "negative"),
        (squareform(pdist(POINTS)) + np.tri(7, k=-1), "not symmetric"),
    ],
)
def test_an_f_of_what_cannot_be_distances_is_refused(proximity, fault):
    with pytest.raises(pm.MasteryError, match=fault):
        pm.permutation_test(POINTS, LABELS, proximity=proximity, statistic="permanova")


def test_combined_groups_pool_their_sums():
    rooms, teams = np.arange(21) % 2, np.arange(21) // 8
    scores = PROFILES[["y1", "y2", "y3"]]
    call = {"proximity": pm.distance(scores), "by": rooms, "combine": True}
    f, a = (
        PROFILES.mastery.permutation_test(teams, statistic=name, **call)["statistic"].item()
        for name in ("permanova", "mrpp")
    )
    total, within = (
        np.square(scores - scores.groupby(keys).transform("mean")).to_numpy().sum()
        for keys in (rooms, [rooms, teams])
    )
    assert f == pytest.approx((total - within) / 4 / (within / 15))
    expected, delta = (
        sum(len(g) * pdist(g).mean() for _, g in scores.groupby(keys))
        for keys in (rooms, [rooms, teams])
    )
    assert a == pytest.approx(1 - delta / expected)


@pytest.mark.parametrize("statistic", ["mrpp", "spearman", "permanova", "dispersion"])
def test_a_pairs_row_is_the_test_of_its_own_objects(statistic):
    shuffled = PROFILES.sample(frac=1, random_state=0)
    table = shuffled.mastery.permutation_test("subgroup", statistic=statistic, pairwise=True)
    assert table.index.names == ["first", "second"]
    assert table.index.tolist() == [
        (f"G{a}", f"G{b}") for a, b in ("12", "13", "14", "23", "24", "34")
    ]
    for labels, row in table.iterrows():
        two = shuffled[shuffled["subgroup"].isin(labels)]
        alone = two.mastery.permutation_test("subgroup", statistic=statistic).iloc[0]
        assert row[["n", "statistic", "pvalue_unadjusted", "direction"]].tolist() == pytest.approx(
            alone[["n", "statistic", "pvalue", "direction"]].tolist()
        )
    np.testing.assert_allclose(table["pvalue"], holm(table["pvalue_unadjusted"].to_numpy()))


def test_holms_adjustment_steps_down_and_skips_what_was_not_tested():
    adjusted = holm(np.array([0.04, np.nan, 0.01, 0.03, 0.7, 0.6]))
    np.testing.assert_allclose(adjusted, [0.12, np.nan, 0.05, 0.12, 1, 1])


def test_pairs_are_adjusted_within_each_group_and_a_lone_label_gets_a_note():
    wing = PROFILES["subgroup"].eq("G1").rename("wing")
    table = PROFILES.mastery.permutation_test("subgroup", pairwise=True, by=wing)
    assert table.index.get_level_values("wing").tolist() == [False] * 3 + [True]
    assert table["pvalue"].min() == pytest.approx(3 * table["pvalue_unadjusted"].min())
    assert table["note"].iloc[-1].startswith("There are no two labels")
    with pytest.raises(pm.MasteryError, match="pairwise=True compares groups"):
        PROFILES.mastery.permutation_test(pm.abs_diff("y1"), pairwise=True)


@pytest.mark.parametrize(
    ("structure", "statistic"),
    [("team", None), ("team", "spearman"), (pm.same("team"), None), (pm.same("team"), "mrpp")],
)
def test_the_direction_is_in_words_whatever_the_sign(structure, statistic):
    people = pd.DataFrame({"team": [*"xxxxxxyyyyyy"], "age": np.arange(12.0)})
    friends = pm.links(pd.DataFrame({"a": range(11), "b": range(1, 12)}), "a", "b")
    found = [
        people.mastery.permutation_test(structure, proximity=near, statistic=statistic)[
            "direction"
        ][0]
        for near in (friends, friends.matrix(), pm.abs_diff("age"))
    ]
    assert found == ["higher within groups", "higher within groups", "lower within groups"]


def test_a_one_sided_test_that_looks_the_wrong_way_says_so():
    nations, bloc = pm.datasets.nations(), pm.datasets.nations_communist()
    wrong, right = (pm.permutation_test(nations, bloc, alternative=a) for a in ("greater", "less"))
    assert "higher within groups" in wrong["note"][0]
    assert "alternative='less'" in wrong["note"][0]
    assert right["note"][0] == ""


@pytest.mark.parametrize(("size", "note"), [(2, "cannot be tested"), (5, "runs low"), (10, "^$")])
def test_the_spread_of_small_groups_is_not_trusted(size, note):
    points = np.random.default_rng(0).normal(size=(10 * size, 3))
    labels = np.arange(10 * size) // size
    found = pm.permutation_test(points, labels, statistic="dispersion", rng=0)
    assert found["note"].str.contains(note).all()
    assert found["pvalue"].isna().item() == (size == 2)
