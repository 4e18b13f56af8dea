"""Controls, regression, blank pairs and combined groups, against least squares on every order."""

import math

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from scipy.spatial.distance import pdist, squareform
from scipy.stats import rankdata

import pandas_mastery as pm
from tests.permutation.brute_force import all_orders


def matrices(count, n, seed=0, *, directed=False, blanks=0):
    generator = np.random.default_rng(seed)
    made = generator.integers(0, 9, (count, n, n)).astype(float)
    made[0] += made[1]
    made[generator.random(made.shape) < blanks] = np.nan
    return made if directed else made + made.transpose(0, 2, 1)


def least_squares(y, columns):
    """The first column's coefficient, t and partial r, over the rows without a blank."""
    complete = ~np.isnan(y + columns.sum(axis=1))
    y, columns = y[complete], columns[complete]
    coefficients, [left], *_ = np.linalg.lstsq(columns, y, rcond=None)
    freedom = len(y) - columns.shape[1]
    t = coefficients[0] / math.sqrt(left / freedom * np.linalg.inv(columns.T @ columns)[0, 0])
    return coefficients[0], t, t / math.sqrt(t * t + freedom)


def dekker(y, x, others, rooms, directed):
    """The figures above for every order of x's residuals within rooms, the observed one first."""
    within = (rooms[:, None] == rooms) & ~np.eye(len(y), dtype=bool)
    i, j = np.nonzero(within if directed else np.triu(within))
    held = np.column_stack([*(m[i, j] for m in others), rooms[i, None] == np.unique(rooms)])
    known = ~np.isnan(x[i, j] + held.sum(axis=1))
    residuals = np.zeros_like(x)
    residuals[j, i] = residuals[i, j] = (
        x[i, j] - held @ np.linalg.lstsq(held[known], x[i, j][known], rcond=None)[0]
    )
    return np.array(
        [
            least_squares(y[i, j], np.column_stack([residuals[order[i], order[j]], held]))
            for order in all_orders(rooms)
        ]
    ).T


@pytest.mark.parametrize("rooms", [[0] * 5, [0, 1, 0, 1, 0, 1, 1]], ids=["one", "combined"])
@pytest.mark.parametrize("blanks", [False, True])
@pytest.mark.parametrize("predictors", [1, 3])
def test_every_figure_equals_least_squares_on_every_order(predictors, blanks, rooms):
    rooms = np.array(rooms)
    y, *xs = matrices(predictors + 1, len(rooms), seed=3, directed=True)
    if blanks:
        y[0, 2] = xs[0][3, 1] = xs[-1][2, 4] = np.nan
    keywords = {"missing": "omit", "alternative": "greater", "by": rooms, "combine": True}
    table = pm.regress(y, xs, **keywords)
    assert ("Blank pairs left out" in table["note"][0]) == blanks
    for k, row in table.iterrows():
        others = xs[:k] + xs[k + 1 :]
        coefficient, t, r = dekker(y, xs[k], others, rooms, directed=True)
        assert row[["coefficient", "t"]].tolist() == pytest.approx([coefficient[0], t[0]])
        assert row["pvalue"] == pytest.approx(np.mean(r >= r[0] - 1e-9))
        alone = pm.permutation_test(y, xs[k], control=others or None, **keywords).iloc[0]
        assert alone[["statistic", "null_sd", "z", "pvalue"]].tolist() == pytest.approx(
            [r[0], r.std(), (r[0] - r.mean()) / r.std(), row["pvalue"]]
        )


@pytest.mark.parametrize("blanks", [0, 0.03])
@pytest.mark.parametrize("rooms", [[0] * 6, [0, 0, 0, 1, 1, 1, 1]], ids=["one", "combined"])
def test_monte_carlo_draws_from_the_exact_distribution(rooms, blanks):
    rooms = np.array(rooms)
    y, x, z = matrices(3, len(rooms), seed=2, directed=len(set(rooms)) > 1, blanks=blanks)
    call = {"control": z, "missing": "omit", "by": rooms, "combine": True, "rng": 0}
    exact, drawn = (
        pm.null_distribution(y, x, method=method, **call)["statistic"]
        for method in ("exact", "monte-carlo")
    )
    assert np.abs(drawn.to_numpy()[:, None] - exact.to_numpy()).min(axis=1).max() < 1e-9
    assert (drawn > drawn[0]).mean() == pytest.approx((exact > drawn[0]).mean(), abs=0.02)


def test_the_rejection_rate_with_a_control_is_the_level():
    generator, trials, rejected = np.random.default_rng(5), 400, 0
    for _ in range(trials):
        z, x, y = (pdist(points) for points in generator.normal(size=(3, 20, 2)))
        call = {"alternative": "greater", "n_resamples": 99, "rng": generator}
        rejected += pm.permutation_test(y + z, x + z, control=z, **call)["pvalue"][0] <= 0.1
    assert rejected / trials == pytest.approx(0.1, abs=3 * math.sqrt(0.09 / trials))


def test_spearman_with_a_control_is_the_partial_r_of_the_ranks():
    y, x, z = matrices(3, 12)
    ranks = [rankdata(squareform(m, checks=False)) for m in (y, x, z)]
    wanted = least_squares(ranks[0], np.column_stack([*ranks[1:], np.ones(66)]))[2]
    row = pm.permutation_test(y, x, control=z, statistic="spearman").iloc[0]
    assert (row["test"], row["statistic"]) == ("partial spearman", pytest.approx(wanted))


@pytest.fixture
def people():
    generator = np.random.default_rng(1)
    frame = pd.DataFrame({name: generator.choice([*"abc"], 400) for name in ("room", "street")})
    return frame.assign(age=generator.random(400), wing=np.arange(400) % 2)


def test_builders_and_networks_give_what_their_matrices_give(people):
    edges = pd.DataFrame(np.random.default_rng(2).integers(400, size=(300, 2)))
    friends = pm.links(edges, 0, 1)
    predictors = {
        "room": pm.same("room"),
        "street": pm.different("street"),
        "age": pm.abs_diff("age"),
    }
    stored = {name: builder.matrix(people) for name, builder in predictors.items()}
    lazily = pm.regress(people, predictors, proximity=friends, rng=0)
    plainly = pm.regress(friends.matrix(people), stored, rng=0)
    figures = ["coefficient", "t", "r2"]
    assert_frame_equal(lazily[figures], plainly[figures])
    np.testing.assert_allclose(lazily["pvalue"], plainly["pvalue"], atol=0.05)


def test_predictors_are_named_by_key_or_column_and_rows_by_group(people):
    near = {"proximity": pm.abs_diff("age"), "n_resamples": 99, "rng": 0}
    table = pm.regress(people, ["room", pm.same("street")], by="wing", **near)
    assert table.index.names == ["wing", "predictor"]
    assert table.index.tolist() == [(w, name) for w in (0, 1) for name in ("room", "street")]
    alone = pm.regress(people[people["wing"] == 1], {"room": "room"}, control="street", **near)
    assert alone["t"]["room"] == pytest.approx(table["t"][1, "room"])
    flat = pm.regress(people.groupby("wing", as_index=False), ["room"], **near)
    assert flat.columns[:2].tolist() == ["wing", "predictor"]


def test_a_predictor_that_adds_nothing_gets_a_note_and_spoils_no_other():
    y, x, z = matrices(3, 9)
    table = pm.regress(y, {"x": x, "z": z, "twice": 2 * z + 0.1, "flat": np.ones((9, 9))}, rng=0)
    assert table["pvalue"].isna().tolist() == [False, True, True, True]
    assert "'twice' follows exactly" in table["note"]["twice"]
    assert "'flat' is the same for every pair" in table["note"]["flat"]
    assert table["t"]["x"] == pytest.approx(pm.regress(y, [x, z])["t"][0])


def test_a_perfect_fit_has_an_infinite_t_and_the_least_p_value():
    x, z = matrices(2, 6)
    table = pm.regress(x - 3 * z, [x, z])
    assert table["t"].tolist() == [np.inf, -np.inf]
    assert table["pvalue"].tolist() == pytest.approx([2 / 720] * 2)
    assert table["r2"].tolist() == [1, 1]


def test_blank_pairs_are_refused_until_they_may_be_omitted():
    y, x = matrices(2, 9, blanks=0.05)
    with pytest.raises(pm.MasteryError, match="missing='omit'"):
        pm.permutation_test(y, x)
    triangle = np.where(np.tri(9, k=-1), y, np.nan)
    row = pm.permutation_test(triangle, x, missing="omit").iloc[0]
    pairs = pd.DataFrame({"y": squareform(y, checks=False), "x": squareform(x, checks=False)})
    assert [row["r"], row["statistic"]] == pytest.approx([pairs["y"].corr(pairs["x"])] * 2)
    assert row["cross_product"] == (pairs["y"] * pairs["x"]).sum()
    assert row["note"] == f"Blank pairs left out: {36 - len(pairs.dropna())} of 36."


def test_combining_takes_r_over_pairs_within_groups_and_tests_it_about_their_own_means():
    generator, rooms = np.random.default_rng(0), np.arange(60) // 10
    # Rooms that are spread out on x are so on y, though within a room the two are unrelated.
    frame = pd.DataFrame(generator.normal(0, 2.0**rooms, (2, 60)).T, columns=[*"xy"])
    call = {"proximity": pm.abs_diff("y"), "by": rooms, "combine": True, "rng": 0}
    row, curve = (
        frame.mastery.permutation_test("x", method=method, **call).iloc[0]
        for method in ("auto", "moments")
    )
    gaps = np.array([[pdist(g[[name]]) for _, g in frame.groupby(rooms)] for name in "xy"])
    assert row["r"] == pytest.approx(np.corrcoef(gaps.reshape(2, -1))[0, 1])
    centred = (gaps - gaps.mean(axis=2, keepdims=True)).reshape(2, -1)
    assert row["statistic"] == pytest.approx(np.corrcoef(centred)[0, 1])
    assert (row["n"], row["n_resamples"], row["r"] > 0.4) == (60, 9999, True)
    null = frame.mastery.null_distribution("x", **call)["statistic"]
    assert null.mean() == pytest.approx(0, abs=0.01)
    assert null.std() == pytest.approx(row["null_sd"], rel=0.05)
    assert curve["pvalue"] == pytest.approx(row["pvalue"], abs=0.1)


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"control": "y1", "statistic": "permanova"}, "control= works on correlations"),
        ({"missing": "omit", "statistic": "mrpp"}, "missing='omit' works on correlations"),
        ({"control": "y1", "method": "moments"}, "no formula for control="),
        ({"control": []}, "control= is empty"),
        ({"control": ["y1", "y1"]}, "'y1' twice"),
        ({"combine": True}, "by="),
        ({"missing": "drop"}, "missing='drop' is not one of"),
    ],
)
def test_combinations_without_a_meaning_are_refused_by_name(keywords, message):
    with pytest.raises(pm.MasteryError, match=message):
        pm.datasets.profiles().mastery.permutation_test("subgroup", **keywords)
