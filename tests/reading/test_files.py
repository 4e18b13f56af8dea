"""Small invented files in the shapes of real ones give the stated figures, or a question."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import pandas_mastery as pm
from tests.reading.classes import figures
from tests.reading.offers import pasted

FOLDER = Path(__file__).parents[1] / "data/field"
CASES = [json.loads(line) for line in (FOLDER / "cases.jsonl").read_text("utf-8").splitlines()]


def load(file, read=None, **options):
    return pd.read_csv(FOLDER / f"{file}.csv", **read or {}, **options)


def argument(value):
    if not isinstance(value, dict):
        return value
    return load(**value) if "file" in value else getattr(pm, *value)(*value.values())


def ask(case, frame, **more):
    keywords = {name: argument(value) for name, value in case["keywords"].items()}
    if isinstance(frame, pm.Assessment):
        return frame.summary(keywords["cut"])
    return getattr(frame.mastery, case["call"])(**keywords | more)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_the_figures_or_a_question_whose_offers_run(case):
    frame, question = load(case["file"], case.get("read")), None
    frame = frame.mastery.score(case["key"]) if "key" in case else frame
    try:
        row = ask(case, frame).iloc[0]
    except pm.MasteryError as error:
        question = error
    if question is None:
        assert row[list(case["expect"])].tolist() == pytest.approx(
            [*case["expect"].values()], abs=1e-5
        )
        assert not any(row[name] > most for name, most in case.get("at_most", {}).items())
        return
    assert case["may_ask"] in str(question)
    assert case.get("never_offers", "\0") not in str(question)
    for _, code in getattr(question, "offers", []):
        data, more = pasted(frame, code)
        assert len(ask(case, data, **more))


def test_canvas_in_another_language():
    frame = load("canvas_pool_of_8")
    spanish = {"name": "nombre", "attempt": "intento", "score": "puntaje", "n correct": "n bien"}
    np.testing.assert_allclose(figures(frame.rename(columns=spanish)), figures(frame))


def test_a_canvas_gradebook_s_points_in_another_language():
    frame = load("canvas_gradebook_two_midterms").replace("    Points Possible", "Puntos posibles")
    row = frame.mastery.summary("70%", score="Midterm 02 (41003)", reliability=0.7).iloc[0]
    assert (row["n"], row["max_score"]) == (12, 30)


def test_a_grade_that_was_changed_by_hand_asks():
    frame = load("moodle_zero_points")
    frame.loc[2, "Grade/10.00"] = 7
    with pytest.raises(pm.MasteryError, match="not the sum of the marks in row 2") as question:
        figures(frame)
    rates = [
        figures(frame, "70%", **pasted(frame, code)[1])[0, 2] for _, code in question.value.offers
    ]
    assert rates == pytest.approx([18 / 30, 19 / 30])


def test_two_attempts_in_moodle_ask():
    frame = load("moodle_zero_points")
    again = pd.concat([frame, frame.head(2).assign(Completed="5 March 2025")])
    with pytest.raises(pm.MasteryError, match="attempts") as question:
        figures(again)
    first, _ = pasted(again, question.value.offers[-2][1])
    np.testing.assert_allclose(figures(first), figures(frame))


@pytest.mark.parametrize(
    "files",
    [
        ("moodle_rescaled_unequal", "moodle_unfinished"),
        ("canvas_mixed_points", "canvas_true_false"),
    ],
)
def test_a_term_of_exports(files):
    term = pd.concat(load(file).assign(quiz=file) for file in files)
    alone = np.vstack([figures(load(file)) for file in files])
    np.testing.assert_allclose(figures(term, test="quiz"), alone)


@pytest.mark.parametrize(
    ("file", "change"),
    [
        ("moodle_unfinished", lambda frame: frame.assign(**{"Homework /5": 3})),
        ("canvas_repeated_attempts", lambda frame: frame.set_index("name")),
        ("canvas_repeated_attempts", lambda frame: frame.drop(columns="id")),
        ("canvas_text_only", lambda frame: frame.dropna(axis=1, how="all")),
        ("canvas_true_false", lambda frame: frame.drop(columns="n correct")),
    ],
)
def test_an_export_with_a_column_more_or_less(file, change):
    np.testing.assert_allclose(figures(change(load(file))), figures(load(file)))
