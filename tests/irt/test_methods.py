"""Rudner's and Lee's methods behind the public tables."""

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
import scipy

import pandas_mastery as pm
import pandas_mastery.dask
from tests.irt.simulated import logit_table, programme

PARAMETERS, THETAS, SIT = programme(1, students=20_000)
FIRST, SECOND, TABLE = SIT(), SIT(), logit_table(30)
TRUE = scipy.special.expit(PARAMETERS["a"].values * (THETAS[:, None] - PARAMETERS["b"].values))
SCORES = pd.DataFrame({"theta": THETAS.round(2), "se": 0.25 + 0.05 * THETAS.round() ** 2})
SOME = SCORES.join(FIRST)[:600].assign(room=np.arange(600) % 3, w=np.arange(600) % 4 + 1)
MODELS = {
    "rudner": {"cut": 0.3, "score": "theta", "se": "se"},
    "thetas": {"cut": 18, "theta": "theta", "parameters": PARAMETERS},
    "parameters": {"cut": 18, "items": "^q", "parameters": PARAMETERS},
    "responses": {"cut": 18, "items": "^q", "method": "lee"},
    "converted": {"cut": 515, "items": "^q", "conversion": TABLE},
}
FIGURES = ["pass_rate", "mean", "reliability", "sem", "consistency", "kappa", "accuracy"]


@pytest.mark.parametrize("retakes", [0, 1])
def test_lees_figures_match_simulated_sittings(retakes):
    totals = [form.sum(axis=1) for form in (FIRST, SECOND, SIT(), SIT())]
    one, two = (np.max(totals[k::2][: retakes + 1], axis=0) >= 18 for k in (0, 1))
    truth = [one.mean(), (one == two).mean(), (one == (TRUE.sum(axis=1) >= 18)).mean()]
    for test in (
        SCORES.mastery.read(theta="theta", parameters=PARAMETERS),
        FIRST.mastery.read(parameters=PARAMETERS),
        totals[0].mastery.read(parameters=PARAMETERS),
        FIRST.mastery.read(),
        pm.from_parameters(PARAMETERS),
    ):
        row = test.summary(18, method="lee", retakes=retakes).iloc[0]
        assert row[["pass_rate", "consistency", "accuracy"]].tolist() == pytest.approx(
            truth, abs=0.008
        )
        assert row["reliability"] == pytest.approx(totals[0].corr(totals[1]), abs=0.004)
        assert row["sd"] == pytest.approx(totals[0].std(), rel=0.015)
        assert row["sem"] == pytest.approx((totals[0] - totals[1]).std() / np.sqrt(2), rel=0.015)


def test_lee_from_totals_allows_for_guessing():
    rng = np.random.default_rng(2)
    first, second = (form.mask(rng.random(form.shape) < 0.25, 1) for form in (FIRST, SECOND))
    test = first.mastery.read(parameters=PARAMETERS.assign(c=0.25))
    cuts, true = np.array([6, 12, 21]), (7.5 + 0.75 * TRUE.sum(axis=1))[:, None]
    one, two = (form.sum(axis=1).to_numpy()[:, None] >= cuts for form in (first, second))
    truth = [(one == two).mean(axis=0), (one == (true >= cuts)).mean(axis=0)]
    np.testing.assert_allclose(test.summary(cuts)[["consistency", "accuracy"]].T, truth, atol=0.007)
    assert test.model_fit(method="lee")["pvalue"].item() > 0.001


@pytest.mark.parametrize("name", ["rudner", "thetas", "parameters"])
def test_a_group_gets_what_it_would_alone(name):
    grouped = SOME.mastery.summary(**MODELS[name], by="room", confidence=0.9)
    alone = SOME[SOME["room"] == 1].mastery.summary(**MODELS[name], confidence=0.9)
    numbers = alone.select_dtypes("number").columns
    np.testing.assert_allclose(grouped.loc[[1], numbers], alone[numbers], atol=1e-7)


@pytest.mark.parametrize("name", MODELS)
def test_counts_stand_for_rows_and_weights_have_no_scale(name):
    rows = SOME.loc[SOME.index.repeat(SOME["w"])].mastery.summary(**MODELS[name])
    counted = SOME.mastery.summary(**MODELS[name], counts="w")
    np.testing.assert_allclose(counted[FIGURES], rows[FIGURES], atol=1e-4)
    small, large = (
        SOME.assign(w=SOME["w"] * k).mastery.summary(**MODELS[name], sample_weight="w")
        for k in (0.01, 400)
    )
    np.testing.assert_allclose(small[FIGURES], large[FIGURES], atol=1e-7)


@pytest.mark.parametrize("name", MODELS)
def test_dask_agrees_with_pandas(name):
    frame = SOME.astype(float).drop(columns="w")
    frame.iloc[5, :-1] = np.nan
    lazy, asked = dd.from_pandas(frame, npartitions=2).mastery, MODELS[name] | {"by": "room"}
    pd.testing.assert_frame_equal(lazy.summary(**asked), frame.mastery.summary(**asked))
    pd.testing.assert_frame_equal(lazy.classify(**asked).compute(), frame.mastery.classify(**asked))


@pytest.mark.parametrize("name", MODELS)
def test_the_tables_agree_with_each_other(name):
    asked = MODELS[name]
    row, students = SOME.mastery.summary(**asked).iloc[0], SOME.mastery.classify(**asked)
    truth = SOME.mastery.crosstab(**asked, against="truth")
    assert np.trace(truth) == pytest.approx(row["accuracy"])
    # Rudner's sittings scatter about the scores in hand, so it is his truth that has their rate.
    passing = truth.loc["pass"] if name == "rudner" else truth["pass"]
    assert passing.sum() == pytest.approx(row["pass_rate"])
    assert SOME.mastery.by_level(**asked)["share"].iloc[1] == pytest.approx(row["pass_rate"])
    assert students["p_correct"].mean() == pytest.approx(row["accuracy"])
    assert students["points"].mean() == pytest.approx(row["mean"])
    assert students["true_score"].mean() == pytest.approx(row["mean"], rel=0.01, abs=1e-9)


def test_rudners_figures_match_a_simulated_adaptive_test():
    errors = SCORES["se"].to_numpy()
    first, second = np.random.default_rng(3).normal(THETAS, errors, (2, len(THETAS)))
    found = pd.DataFrame({"x": first, "se": errors}).mastery.summary(0.4, score="x", se="se")
    truth = [np.mean((first >= 0.4) == (other >= 0.4)) for other in (second, THETAS)]
    np.testing.assert_allclose(
        found.loc[0, ["consistency", "accuracy"]].tolist(), truth, atol=0.008
    )


def test_rudner_with_a_true_cut_and_no_scale():
    frame = pd.DataFrame({"x": [-40, 0.5, 12], "e": [20, 1, 4]})
    found = frame.mastery.accuracy(0.6, true_cut=0.4, score="x", se="e")
    passes = scipy.stats.norm.sf(0.6, frame["x"], frame["e"])
    assert found["accuracy"].item() == pytest.approx((1 - passes[0] + passes[1:].sum()) / 3)
    assert frame.mastery.consistency(score="x", se="e")["cut"].is_monotonic_increasing


@pytest.mark.parametrize("name", ["rudner", "thetas"])
def test_intervals_cover_the_populations_figures(name):
    truth = SCORES.mastery.summary(**MODELS[name]).iloc[0]
    found = SCORES.mastery.summary(**MODELS[name], by=SCORES.index // 25, confidence=0.95)
    for index in "consistency", "kappa", "accuracy":
        covers = (found[f"{index}_low"] <= truth[index]) & (truth[index] <= found[f"{index}_high"])
        assert 0.92 < covers.mean() < 0.99
        assert np.sqrt((found[f"{index}_se"] ** 2).mean()) == pytest.approx(
            found[index].std(), rel=0.12
        )


def test_small_groups_are_pooled_under_lees_method():
    found = FIRST[:600].mastery.consistency(18, method="lee", by=np.arange(600) // 4)
    assert found["note"].str.contains("pooled").all()
    whole = FIRST[:600].mastery.consistency(18, method="lee")["consistency"].item()
    assert found["consistency"].mean() == pytest.approx(whole, abs=0.005)


def test_a_class_is_given_one_slope():
    assert "one slope" in FIRST[:25].mastery.consistency(18, method="lee")["note"].item()
    assert not FIRST[:2000].mastery.consistency(18, method="lee")["note"].item()


def test_conditional_errors_match_the_items():
    order, at = TRUE.sum(axis=1).argsort(), [6, 15, 26]
    truth = np.interp(at, TRUE.sum(axis=1)[order], np.sqrt((TRUE * (1 - TRUE)).sum(axis=1))[order])
    for found, within in (
        (pm.from_parameters(PARAMETERS).conditional_sem(), 1e-4),
        (FIRST.mastery.conditional_sem(method="lee"), 0.01),
        (FIRST.mastery.conditional_sem(), 0.07),
    ):
        errors = found.set_index("score")["sem"]
        np.testing.assert_allclose(errors[at], truth, rtol=within)
        np.testing.assert_allclose(errors[[0, 30]], 0, atol=1e-3)


def test_conditional_errors_on_a_scale():
    same = pd.DataFrame({"a": [1.0] * 30, "b": 0.0, "c": 0.2})
    found = pm.from_parameters(same, conversion=TABLE).conditional_sem().set_index("raw_score")
    chances = scipy.stats.binom.pmf(np.arange(31), 30, 24 / 30)
    sem = np.sqrt(chances @ TABLE**2 - (chances @ TABLE) ** 2)
    assert found.loc[24, ["score", "sem"]].tolist() == pytest.approx([TABLE[24], sem])
    assert found["sem"].isna().tolist() == [True] * 6 + [False] * 25
    assert "no ability" in found["note"][5]


def test_the_plot_draws_the_table_for_each_group():
    asked = {"score": "theta", "se": "se", "by": "room"}
    table = SOME.mastery.conditional_sem(**asked).dropna()
    assert table.loc[table["score"] == 0, "sem"].tolist() == pytest.approx([0.25] * 3)
    lines = SOME.mastery.plot.conditional_sem(**asked).lines
    np.testing.assert_allclose(lines[2].get_xydata(), table.loc[2, ["score", "sem"]])


@pytest.mark.parametrize(
    ("cell", "shown"), [(0, "0"), (np.nan, "a blank"), (-1, "-1"), ("?", r"'\?'")]
)
def test_a_bad_standard_error_names_its_row(cell, shown):
    frame = SCORES[:20].astype(object)
    frame.loc[7, "se"], frame.loc[3] = cell, np.nan
    with pytest.raises(pm.MasteryError, match=f"column 'se' has {shown} in row 7\n"):
        frame.mastery.summary(**MODELS["rudner"])


@pytest.mark.parametrize(
    ("call", "name", "more", "message"),
    [
        ("summary", "rudner", {"method": "huynh"}, 'cannot use se=. Use method="rudner"'),
        ("summary", "rudner", {"cut": "70%"}, "own units"),
        ("summary", "rudner", {"pool": True}, "pool=True"),
        ("summary", "rudner", {"score": None}, "needs score="),
        ("summary", "rudner", {"conversion": TABLE}, "conversion= or se="),
        ("items_needed", "rudner", {}, "longer test"),
        ("reliability", "thetas", {}, "need raw scores"),
        ("summary", "thetas", {"parameters": None}, "needs the items' parameters="),
        ("summary", "thetas", {"max_score": 40}, "30 items, worth 30"),
        ("summary", "responses", {"method": "rudner"}, "se="),
        ("summary", "responses", {"reliability": 0.8}, "cannot use reliability="),
        ("summary", "parameters", {"items": None, "score": "theta"}, "pass theta="),
        ("compare_methods", "converted", {}, "conversion="),
        ("compare_methods", "responses", {}, "lee"),
    ],
)
def test_what_has_no_meaning_is_refused_by_name(call, name, more, message):
    with pytest.raises(pm.MasteryError, match=message):
        getattr(SOME.mastery, call)(**MODELS[name] | more)


@pytest.mark.parametrize("name", ["rudner", "thetas"])
def test_a_code_among_thetas_asks(name):
    frame = SCORES[:40].copy()
    frame.loc[9, "theta"] = -99
    with pytest.raises(pm.MasteryError, match="-99 in row 9"):
        frame.mastery.summary(**MODELS[name])
    assert frame.mastery.summary(**MODELS[name], rows="all")["n"].item() == 40


def test_a_population_has_no_students():
    planned = pm.from_parameters(PARAMETERS)
    assert planned.summary(18)["n"].isna().all()
    with pytest.raises(pm.MasteryError, match="no students"):
        planned.classify(18)
    with pytest.raises(pm.MasteryError, match="no sample"):
        planned.summary(18, confidence=0.9)


def test_a_code_among_the_errors_asks():
    coded = SCORES.assign(se=SCORES["se"].mask(SCORES.index == 3, 999))
    with pytest.raises(pm.MasteryError, match="999 in row 3"):
        coded.mastery.summary(**MODELS["rudner"])


def test_kappa_far_from_every_student_has_no_interval():
    far = pd.DataFrame({"theta": np.linspace(3, 4, 20), "se": 0.3})
    row = far.mastery.kappa(0, score="theta", se="se", confidence=0.9).iloc[0]
    assert np.isnan(row["se"])
    assert "interval" in row["note"]
