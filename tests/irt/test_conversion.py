"""Scale scores, with and without their table."""

import numpy as np
import pandas as pd
import pytest

import pandas_mastery as pm
from pandas_mastery.errors import Question
from tests.irt.simulated import logit_table, programme
from tests.reading.offers import pasted

PARAMETERS, ABILITIES, SIT = programme(0, students=6000, n_items=40)
ITEMS, TABLE = SIT(), logit_table(40)
RAW = ITEMS.sum(axis=1)
FIGURES = ["pass_rate", "consistency", "kappa", "accuracy", "false_pass"]
# A floor, a ceiling, and about three raw scores to each scale score between them.
COARSE = (TABLE / 12).round().clip(36, 47)


@pytest.mark.parametrize("column", [RAW, RAW.map(TABLE)], ids=["raw", "scale"])
@pytest.mark.parametrize("known", [{"n_items": 40}, {"reliability": 0.9}])
def test_a_table_changes_no_decision(column, known):
    raw = RAW.mastery.summary([19, 28, 40], max_score=40, **known)
    found = column.mastery.summary(TABLE[[19, 28, 40]].tolist(), conversion=TABLE[::-1], **known)
    np.testing.assert_allclose(found[FIGURES], raw[FIGURES], atol=1e-9)
    row, scaled = found.iloc[0], RAW.map(TABLE)
    assert (row["cut"], row["max_score"]) == (TABLE[19], TABLE[40])
    assert (row["mean"], row["sd"]) == pytest.approx((scaled.mean(), scaled.std()))


def test_the_sem_is_that_of_scale_scores():
    first, second = RAW.map(TABLE), SIT().sum(axis=1).map(TABLE)
    truth = (first - second).std() / np.sqrt(2)
    test = ITEMS.mastery.read(conversion=TABLE)
    assert test.summary(520)["sem"].item() == pytest.approx(truth, rel=0.04)
    assert test.reliability()["sem"].item() == pytest.approx(truth, rel=0.04)


def test_a_cut_between_scale_scores_passes_the_next_one_up():
    between = (TABLE[27] + TABLE[28]) / 2
    found = ITEMS.mastery.accuracy(between, conversion=TABLE)
    np.testing.assert_allclose(found["accuracy"], ITEMS.mastery.accuracy(27.5)["accuracy"])
    assert found["true_cut"].item() == between


@pytest.mark.parametrize("known", [{"n_items": 40}, {"reliability": 0.91}])
def test_raw_scores_hidden_by_a_table_are_recovered(known):
    seen = RAW.mastery.summary(conversion=COARSE, **known)
    hidden = RAW.map(COARSE).mastery.summary(conversion=COARSE, max_score=47, **known)
    assert seen["cut"].tolist() == list(range(37, 48))
    columns = ["pass_rate", "consistency", "accuracy"]
    np.testing.assert_allclose(hidden[columns], seen[columns], atol=0.005)


def test_students_with_one_scale_score_get_its_average_chances():
    frame = pd.DataFrame({"raw": RAW, "scale": RAW.map(COARSE)})
    seen = frame.mastery.classify(42, score="raw", conversion=COARSE, n_items=40, max_score=40)
    hidden = frame.mastery.classify(42, score="scale", conversion=COARSE, n_items=40)
    assert hidden["points"].equals(frame["scale"])
    assert hidden["decision"].equals(seen["decision"])
    columns = ["p_correct", "p_repeat"]
    expected = seen.groupby("scale")[columns].transform("mean")
    np.testing.assert_allclose(hidden[columns], expected, atol=0.025)


def test_each_test_has_its_own_table():
    tables, form = {"A": TABLE, "B": TABLE + 15}, np.resize(["A", "B"], len(RAW))
    frame = pd.DataFrame({"form": form, "scale": RAW.map(TABLE) + 15 * (form == "B")})
    found = frame.mastery.summary(520, score="scale", test="form", conversion=tables, n_items=40)
    alone = RAW[form == "B"].mastery.summary(505, conversion=TABLE, n_items=40)
    np.testing.assert_allclose(found.loc[["B"], FIGURES], alone[FIGURES])


def test_the_table_gives_partial_credit_items_their_maximum():
    pairs = pd.DataFrame(ITEMS.to_numpy().reshape(-1, 20, 2).sum(axis=2)).add_prefix("q")
    found = pairs.mastery.summary(TABLE[25], conversion=TABLE)
    np.testing.assert_allclose(found[FIGURES], pairs.mastery.summary(25, max_score=40)[FIGURES])


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (TABLE.drop([7, 8]), "lacks the raw score 7, 8"),
        (TABLE.mask(TABLE.index == 20, 100), "falls from 496 at raw score 19 to 100"),
        (TABLE.mask(TABLE.index == 3), "no number for the raw score 3"),
        (pd.concat([TABLE, TABLE[5:6]]), "raw score 5 twice"),
        (logit_table(45), "runs to the raw score 45"),
        (TABLE.rename({0: "0-4"}), "'0-4'"),
        (TABLE.reset_index(), "set_index"),
        ({"A": TABLE}, "needs test="),
        (True, "cannot take a bool"),
    ],
)
def test_a_faulty_table_is_refused(table, message):
    with pytest.raises(pm.MasteryError, match=message):
        ITEMS.mastery.summary(500, conversion=table)


def test_a_score_that_the_table_lacks_is_named():
    with pytest.raises(pm.MasteryError, match="holds 999, which conversion= lacks as a scale"):
        RAW.map(TABLE).replace(500, 999).mastery.summary(500, conversion=TABLE, n_items=40)


def test_a_column_that_could_be_either_asks():
    table = (TABLE / 20).round()
    column, asked = RAW.map(table), {"cut": 26, "conversion": table, "n_items": 40}
    with pytest.raises(Question, match="raw or the scale") as caught:
        column.mastery.summary(**asked)
    rates = [
        column.mastery.summary(**asked, **pasted(column, code)[1])["pass_rate"].item()
        for _, code in caught.value.offers
    ]
    assert rates == pytest.approx([(column >= 26).mean(), (column.map(table) >= 26).mean()])


SCALED = {"cut": 510, "min_score": 324, "max_score": 676, "reliability": 0.9}


def test_uneven_scores_ask_for_their_table():
    column = RAW.map(TABLE)[:400]
    with pytest.raises(Question, match="conversion=") as caught:
        column.mastery.summary(**SCALED)
    [(_, code)] = caught.value.offers
    for answer in pasted(column, code)[1], {"conversion": TABLE}:
        found = column.mastery.summary(**SCALED, **answer)
        assert found["pass_rate"].item() == pytest.approx((column >= 510).mean())


@pytest.mark.parametrize(
    "column",
    [RAW.map(TABLE)[:60], (350 + 7.5 * RAW).round(), 350 + RAW * 20 / 3]
    + [pd.Series(500 + 30 * ABILITIES[:n]).round() for n in (200, 500, 1000, 6000)],
)
def test_small_groups_and_even_scales_are_not_asked(column):
    assert column.mastery.summary(**SCALED)["n"].item() == len(column)


def test_model_fit_counts_only_scores_that_can_be_had():
    asked, floored = {"method": "empirical-bayes", "reliability": 0.91}, TABLE.clip(450)
    for column, keywords in (
        (RAW.map(TABLE), {"conversion": TABLE}),
        (RAW.map(floored), {"conversion": floored}),
        ((350 + 7.3 * RAW).round(), {"min_score": 350, "max_score": 642}),
        (RAW.map(TABLE), {"conversion": False, "min_score": 324, "max_score": 676}),
    ):
        fit = column.mastery.model_fit(**asked, **keywords).iloc[0]
        assert fit["df"] < column.nunique()
        assert fit["chi2"] < 5 * column.nunique()


def test_fitted_scores_has_a_row_for_each_scale_score():
    found = ITEMS.mastery.fitted_scores(conversion=COARSE).set_index("score")
    assert found["observed"].to_dict() == RAW.map(COARSE).value_counts().to_dict()
    np.testing.assert_allclose(found["fitted"], found["observed"], rtol=0.15)


def test_a_maximum_that_the_table_contradicts_is_refused():
    with pytest.raises(pm.MasteryError, match="max_score=500 contradicts conversion="):
        RAW.map(TABLE).mastery.read(conversion=TABLE, reliability=0.9, max_score=500)


def test_empty_rows_of_a_table_are_passed_over():
    spaced = TABLE.reindex([np.nan, *TABLE.index, np.nan])
    found, expected = (ITEMS.mastery.summary(520, conversion=each) for each in (spaced, TABLE))
    pd.testing.assert_frame_equal(found, expected)
