"""Reading once: several tests in a frame, long data, attempts and pools."""

import typing
import warnings

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal

import pandas_mastery as pm
import pandas_mastery.dask
from tests.reading.classes import figures, marks

QUIZZES = {"angles": marks(1, 60, 6), "area": marks(2, 60, 9), "ratio": marks(3, 60, 5, top=2)}
ROOMS = np.resize(["east", "north", "west"], 60)
POINTS = {"angles": 1, "area": 1, "ratio": 2}
WIDE = pd.concat(
    [
        quiz.add_prefix(f"{name}_").assign(
            id=quiz.index, room=ROOMS, quiz=name, top=POINTS[name] * quiz.shape[1]
        )
        for name, quiz in QUIZZES.items()
    ],
    ignore_index=True,
).sample(frac=1, random_state=0)
LONG = (
    WIDE.drop(columns="top")
    .melt(["id", "room", "quiz"], var_name="item", value_name="mark")
    .dropna()
)
LONG = LONG.assign(out_of=LONG["quiz"].map(POINTS), item=LONG["item"].str[-2:])
COLUMNS = {"student": "id", "item": "item", "mark": "mark", "points": "out_of", "test": "quiz"}


def alone(name, **reading):
    quiz = QUIZZES[name]
    return quiz.assign(room=ROOMS).mastery.read(
        max_score=POINTS[name] * quiz.shape[1], items="^q", **reading
    )


READS = {
    "wide": lambda frame, **more: frame(WIDE).mastery.read(test="quiz", max_score="top", **more),
    "long": lambda frame, **more: frame(LONG).mastery.read_long(**COLUMNS, **more),
}
FRAMES = {"pandas": lambda frame: frame, "dask": lambda frame: dd.from_pandas(frame, npartitions=4)}


@pytest.mark.parametrize("kind", FRAMES)
@pytest.mark.parametrize("shape", READS)
def test_a_term_gives_one_table_by_quiz_and_classroom(shape, kind):
    table = READS[shape](FRAMES[kind], by="room").summary("60%")
    wanted = {name: alone(name, by="room").summary("60%") for name in QUIZZES}
    assert_frame_equal(table, pd.concat(wanted, names=["quiz"]), check_index_type=False)


@pytest.mark.parametrize("kind", FRAMES)
@pytest.mark.parametrize("shape", READS)
def test_each_student_is_classified_on_their_own_test(shape, kind):
    cuts = {"angles": 4, "area": 6, "ratio": "50%"}
    students = READS[shape](FRAMES[kind]).classify(cuts)
    students = students.compute() if kind == "dask" else students
    for name, rows in students.groupby("quiz"):
        assert_allclose(
            rows.sort_values("id")["p_correct"], alone(name).classify(cuts[name])["p_correct"]
        )


def test_a_test_with_no_cut_is_named():
    with pytest.raises(pm.MasteryError, match="nothing for the quiz 'ratio'"):
        READS["wide"](FRAMES["pandas"]).summary({"angles": 4, "area": 6})


def test_a_fault_says_which_test_it_is_in():
    with pytest.raises(pm.MasteryError, match=r"(?s)In test 'ratio'.*max_score="):
        WIDE.drop(columns="top").mastery.read(test="quiz")


def test_totals_of_tests_of_different_lengths():
    totals = pd.concat(
        [
            pd.DataFrame(
                {"quiz": name, "right": QUIZZES[name].sum(axis=1), "n": QUIZZES[name].shape[1]}
            )
            for name in ("angles", "area")
        ]
    )
    found = figures(totals, score="right", n_items="n", test="quiz")
    assert_allclose(found[1], figures(QUIZZES["area"].sum(axis=1), n_items=9)[0])


@pytest.mark.parametrize("kind", FRAMES)
def test_the_first_attempt_is_kept_wherever_it_stands(kind):
    first = QUIZZES["area"].assign(who=range(60), on=pd.Timestamp("2025-03-04"))
    later = marks(9, 20, 9).assign(who=range(20), on=pd.Timestamp("2025-03-11"))
    frame = FRAMES[kind](pd.concat([later, first], ignore_index=True))
    row = frame.mastery.summary("60%", student="who", attempt="on").iloc[0]
    assert row["consistency"] == pytest.approx(figures(QUIZZES["area"])[0, -1])
    assert row["note"] == "left out 20 rows: 'a later attempt'"


def test_long_data_with_attempts_and_untidy_labels():
    once = LONG[LONG["quiz"] == "area"].assign(id=lambda d: "s" + d["id"].astype(str), go=1)
    untidy = once.assign(id=once["id"].mask(once["item"] == "q2", once["id"] + " "))
    twice = pd.concat([untidy, once.assign(mark=1.0, go=2)])
    with pytest.raises(pm.MasteryError, match="attempt="):
        twice.mastery.read_long(**COLUMNS)
    assert_allclose(
        figures(twice.mastery.read_long(**COLUMNS, attempt="go")), figures(QUIZZES["area"])
    )


@pytest.mark.parametrize("top", [1, 3])
def test_a_pool_against_two_real_draws(top):
    rng = np.random.default_rng(0)
    chance = 1 / (1 + np.exp(np.linspace(-2, 1, 30) - rng.normal(size=(8000, 1))))
    first, second = (
        pd.DataFrame(rng.binomial(top, chance)).where(rng.random(chance.shape).argsort(axis=1) < 8)
        for _ in range(2)
    )
    truth = ((first.sum(axis=1) >= 5 * top) == (second.sum(axis=1) >= 5 * top)).mean()
    found = figures(first, 5 * top, missing="not-given", points=[top] * 30)[0]
    assert (found[1], found[-1]) == (8 * top, pytest.approx(truth, abs=0.015))


def test_unequal_draws_from_a_pool_are_refused():
    frame = QUIZZES["area"].mask(np.eye(60, 9, dtype=bool))
    with pytest.raises(pm.MasteryError, match="8 to 9 points"):
        figures(frame, missing="not-given")


def test_an_assessment_answers_as_the_accessor_does(district):
    test = district.mastery.read(by="classroom")
    assert_frame_equal(test.summary(8), district.mastery.summary(8, by="classroom"))
    assert_frame_equal(pm.classify(test, 8), district.mastery.classify(8, by="classroom"))
    assert repr(district.mastery.read()) == repr(district.mastery)
    assert_allclose(test.items["mean"], district.filter(regex=r"^q\d").mean())
    with pytest.raises(pm.MasteryError, match="read already"):
        test.summary(8, items="^q0")


def test_an_assessment_outlives_changes_to_its_frame(district):
    test, wanted = district.mastery.read(), district.mastery.classify(8)
    del district["student"]
    assert_frame_equal(test.classify(8), wanted)


def test_dask_looks_afresh_after_a_column_is_deleted(district):
    frame = dd.from_pandas(district, npartitions=2)
    before = frame.mastery.summary(8, score="total", n_items=12)
    del frame["student"]
    assert_frame_equal(frame.mastery.summary(8, score="total", n_items=12), before)


def test_two_forms_with_scores_past_15():
    first, second = np.random.default_rng(0).binomial(40, 0.6, (2, 300))
    table = pd.DataFrame({"a": first, "b": second}).mastery.consistency(25, forms=["a", "b"])
    assert table["consistency"].item() == pytest.approx(np.mean((first >= 25) == (second >= 25)))


def test_a_key_made_from_an_item_leaves_it_an_item(items):
    wanted = figures(items, by=items["q01"].to_numpy() > 0)
    assert_allclose(figures(items.groupby(items["q01"] > 0)), wanted)
    assert_allclose(figures(items, by="q01", items="^q"), wanted)


def test_groupers_keep_blank_dates_and_the_rows_order(district):
    days = pd.to_datetime(np.resize(["2025-03-04", None, "2025-01-09"], 120))
    frame = district.assign(day=days, classroom=district["classroom"].to_numpy()[::-1])
    monthly = pd.Grouper(key="day", freq="MS")
    assert frame.mastery.summary(8, by=monthly)["n"].tolist() == [40, 40, 40]
    assert frame.mastery.summary(8, by=[monthly, "classroom"])["n"].sum() == 120
    in_order = frame.mastery.classify(8, by=pd.Grouper(key="classroom", sort=True))
    assert_frame_equal(in_order, frame.mastery.classify(8, by="classroom"))
    grouped = frame.groupby(pd.Grouper(key="classroom", sort=True))
    assert_frame_equal(grouped.mastery.classify(8), in_order)


@pytest.mark.parametrize("method", ["huynh", "peng-subkoviak", "livingston-lewis"])
def test_classify_by_another_method_averages_near_its_accuracy(district, method):
    students = district.mastery.classify(8, method=method)
    accuracy = district.mastery.accuracy(8, method=method)["accuracy"].item()
    assert students["p_correct"].mean() == pytest.approx(accuracy, abs=0.03)
    assert not np.allclose(students["p_repeat"], district.mastery.classify(8)["p_repeat"])


def test_classify_warns_of_nothing():
    wide = pd.concat([column for _, column in marks(0, items=150).items()], axis=1)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert "p_correct" in wide.mastery.classify("60%")
        assert ("p_correct", "") in pd.concat({"mark": wide}, axis=1).mastery.classify("60%")


def test_every_public_function_s_hints_resolve():
    functions = [getattr(pm, name) for name in pm.__all__ if callable(getattr(pm, name))]
    hints = [typing.get_type_hints(f) for f in functions if not isinstance(f, type)]
    assert all("return" in each and typing.Any not in each.values() for each in hints)
    assert pm.__version__.count(".") == 2
