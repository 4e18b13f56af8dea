"""Parameter tables, as `calibrate` writes them and as users do."""

import io
from pathlib import Path

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest

import pandas_mastery as pm
import pandas_mastery.dask
from tests.irt.simulated import programme, random_items, sit

PARAMETERS, THETAS, SIT = programme(3, students=4000, n_items=12)
ITEMS = SIT()
FIGURES = ["consistency", "kappa", "accuracy"]


def test_booklets_recover_the_parameters():
    booklets = ITEMS.mask((np.arange(4000) % 3)[:, None] == np.arange(12) // 4)
    found = booklets.mastery.calibrate(missing="not-given")
    assert found["converged"].all()
    assert found["n"].equals(booklets.count())
    assert (found[["a", "b"]] - PARAMETERS).abs().mean().max() < 0.1
    lazy = dd.from_pandas(booklets, npartitions=2).mastery.calibrate(missing="not-given")
    pd.testing.assert_frame_equal(lazy, found)
    assert booklets.mastery.calibrate("rasch", missing="not-given")["a"].std() < 1e-9


def test_a_calibration_survives_a_file_and_gives_the_same_figures():
    rng = np.random.default_rng(4)
    numbers = sit(rng, random_items(rng, [1, 1, 1, 2, 2, 3, 1, 1]), THETAS).T
    frame = pd.DataFrame(numbers).add_prefix("q").assign(q8=1, q9=0)
    frame["q1"] *= 2
    frame["q3"] = frame["q3"].map({0: 0, 1: 0.5, 2: 3})
    points = frame.max().clip(lower=1)
    table = frame.mastery.calibrate(points=points)
    assert table["points"].tolist() == points.tolist()
    assert table.loc[["q8", "q9"], "b1"].tolist() == [-np.inf, np.inf]
    saved = pd.read_csv(io.StringIO(table.to_csv()))
    given = frame.mastery.summary([6, 10], parameters=saved)
    fitted = frame.mastery.summary([6, 10], method="lee", points=points)
    np.testing.assert_allclose(given[FIGURES], fitted[FIGURES], atol=1e-6)
    planned = pm.from_parameters(saved).summary(6)
    assert planned["mean"].item() == pytest.approx(frame.sum(axis=1).mean(), abs=0.01)


def test_a_slope_with_no_maximum_is_no_estimate():
    found = ITEMS.assign(q13=ITEMS["q1"], q2=1 - ITEMS["q2"]).mastery.calibrate()
    assert found.index[~found["converged"]].tolist() == ["q1", "q13"]
    assert found.loc[["q1", "q13"], ["a", "b"]].isna().all(axis=None)
    assert "without end" in found.loc["q1", "note"]
    assert "negative" in found.loc["q2", "note"]


def test_each_test_and_subtest_gets_its_own_rows():
    frame = ITEMS.assign(form=np.resize(["A", "B"], 4000))
    table = frame.mastery.calibrate(test="form")
    found = frame.mastery.summary(7, test="form", parameters=table)
    alone = ITEMS[1::2].mastery.summary(7, parameters=table.loc["B"])
    np.testing.assert_allclose(found.loc[["B"], FIGURES], alone[FIGURES])
    halves = {"x": ITEMS.columns[:6], "y": ITEMS.columns[6:]}
    found = ITEMS.mastery.summary(4, subtests=halves, parameters=PARAMETERS)
    alone = ITEMS[halves["y"]].mastery.summary(4, parameters=PARAMETERS)
    np.testing.assert_allclose(found.loc[["y"], FIGURES], alone[FIGURES])


@pytest.mark.parametrize(
    "table",
    [
        PARAMETERS[::-1].rename(str.upper).rename(columns={"a": "A ", "b": "b1"}),
        PARAMETERS.assign(a=PARAMETERS["a"] / 1.7, D=1.7, c=None, graded="TRUE", skill="x"),
        PARAMETERS.assign(a=PARAMETERS["a"] / 100, b=500 + 100 * PARAMETERS["b"]),
        PARAMETERS.map(lambda x: f"{x:.9f}".replace(".", ",")),
        PARAMETERS.to_dict(),
        PARAMETERS.reindex([np.nan, *PARAMETERS.index, np.nan]),
        PARAMETERS.assign(se_a=0.1, b_SE=0.2, model="2PL"),
    ],
)
def test_tables_as_users_write_them(table):
    found = ITEMS.mastery.summary(7, parameters=table)[FIGURES]
    np.testing.assert_allclose(
        found, ITEMS.mastery.summary(7, parameters=PARAMETERS)[FIGURES], atol=1e-7
    )


def changed(**cells):
    table = PARAMETERS.astype(object)
    for column, cell in cells.items():
        table.loc["q5", column] = cell
    return table


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (PARAMETERS.drop(["q4", "q9"]), "no row for 'q4', 'q9'"),
        (PARAMETERS.reset_index(drop=True), "no row for 'q1'"),
        (pd.concat([PARAMETERS, PARAMETERS[:1]]), "a second row for 'q1'"),
        (changed(a=None), "no a .* for 'q5'"),
        (changed(b=None), "a blank b for 'q5'"),
        (changed(b="hard"), "no number as 'b' for 'q5'"),
        (changed(c=25), "a c outside 0 to 1 for 'q5'"),
        (changed(b=None, b1=1, b2=0, graded=True), "out of order for 'q5'"),
        (changed(b1=1, b2=2), "both a b and numbered steps for 'q5'"),
        (changed(g=0.2), "'g', which would be ignored"),
        (changed(F1=-1), "'f1', which would be ignored"),
        (changed(itemtype="Graded"), "'itemtype', which would be ignored"),
        (PARAMETERS.assign(a=np.resize([1, 1, -1], 12)), "Reverse those items"),
        (PARAMETERS[["b"]], "the columns a and b"),
        ([1, 2], "DataFrame"),
    ],
)
def test_a_faulty_table_names_its_rows(table, message):
    with pytest.raises(pm.MasteryError, match=message):
        ITEMS.mastery.summary(7, parameters=table)


def test_what_cannot_be_calibrated_is_refused():
    with pytest.raises(pm.MasteryError, match="at least 3 items"):
        ITEMS.mastery.calibrate(items=["q1", "q2"])
    with pytest.raises(pm.MasteryError, match="no parameters="):
        ITEMS.mastery.calibrate(parameters=PARAMETERS)
    with pytest.raises(pm.MasteryError, match="no by="):
        ITEMS.mastery.calibrate(by=ITEMS.index % 2)
    with pytest.raises(pm.MasteryError, match="marks on each item"):
        ITEMS.sum(axis=1).mastery.calibrate(n_items=12)


def test_a_canvas_quiz_is_calibrated_by_its_questions():
    quiz = pd.read_csv(Path(__file__).parents[1] / "data/exports/canvas_student_analysis.csv")
    table = quiz.mastery.calibrate("rasch")
    assert table.index.str.contains("Fractions question").all()
    given, fitted = (
        quiz.mastery.summary(4, **k) for k in ({"parameters": table}, {"method": "lee"})
    )
    np.testing.assert_allclose(given[FIGURES], fitted[FIGURES], atol=1e-6)


@pytest.mark.parametrize("column", ["theta", "score"])
def test_item_columns_pick_a_test_from_a_bank(column):
    frame = ITEMS.iloc[:, :8].pipe(lambda f: f.assign(theta=THETAS, score=f.sum(axis=1)))
    found, expected = (
        frame.mastery.summary(5, parameters=table, **{column: column})
        for table in (PARAMETERS, PARAMETERS[:8])
    )
    pd.testing.assert_frame_equal(found, expected)


def test_each_test_gets_only_its_own_rows():
    frame = pd.DataFrame({"theta": THETAS, "form": np.resize(["A", "B"], 4000)})
    nested = pd.concat({"A": PARAMETERS[:5], "B": PARAMETERS[5:]}, names=["form", "item"])
    for table in nested, nested.reset_index():
        found = frame.mastery.summary(3, theta="theta", test="form", parameters=table)
        assert found["max_score"].tolist() == [5, 7]
        with pytest.raises(pm.MasteryError, match="no rows for this test"):
            frame.replace("B", "C").mastery.read(theta="theta", test="form", parameters=table)


def test_booklets_that_share_no_item_are_noted():
    apart = ITEMS.mask((np.arange(4000) < 2000)[:, None] == (np.arange(12) < 6))
    assert apart.mastery.calibrate(missing="not-given")["note"].str.contains("share no item").all()
    apart.iloc[-1, -1] = 1
    linked = dd.from_pandas(apart, npartitions=3).mastery.calibrate(missing="not-given")
    assert (linked["note"] == "").all()


def test_slopes_fitted_to_coin_flips_hide_no_error():
    flips = pd.DataFrame(np.random.default_rng(5).integers(2, size=(200, 20))).add_prefix("q")
    sem = flips.mastery.summary(12, method="lee")["sem"].item()
    assert sem == pytest.approx(np.sqrt(20 / 4), abs=0.1)


@pytest.mark.parametrize(
    ("thetas", "cut", "message"),
    [(500 + 50 * THETAS, 7, "parameters' scale"), (THETAS, 0.5, 'For a share, pass "50%"')],
)
def test_abilities_and_points_are_not_mixed_up(thetas, cut, message):
    with pytest.raises(pm.MasteryError, match=message):
        pd.DataFrame({"t": thetas}).mastery.summary(cut, theta="t", parameters=PARAMETERS)
