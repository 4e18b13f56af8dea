"""Untidy frames give the clean frame's result, or a refusal that names the cause."""

import io
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import pandas_mastery as pm
from tests.reading.offers import pasted

EXPORTS = Path(__file__).parents[1] / "data/exports"
CLEAN = pm.datasets.simulated_district(4, 30, 12).filter(regex=r"^q\d")
ROWS, TOTAL = np.arange(120), CLEAN.sum(axis=1)
NAMES = [f"s{row}" for row in ROWS]
ROSTER = CLEAN.assign(student_id=ROWS + 4001, name=NAMES, classroom=101 + ROWS % 4, total=TOTAL)
STRANDS = [f"{strand}{i}" for strand in ("alg", "geo") for i in range(6)]
WORDS = ["add", "subtract", "halve", "double", "round", "order", "compare", "estimate"]
WORDS += ["convert", "measure", "solve", "check"]


def figures(frame, **reading):
    before = frame.copy()
    table = frame.mastery.consistency("60%", **reading)
    pd.testing.assert_frame_equal(frame, before)
    return table[["n", "pass_rate", "reliability", "consistency"]].to_numpy(dtype=float)


def with_cell(value, frame=CLEAN, column="q07"):
    changed = frame.astype({column: object if isinstance(value, str) else float})
    changed.loc[3, column] = value
    return changed


def with_rows(frame, **rows):
    return pd.concat([frame, pd.DataFrame(rows).T.assign(name=list(rows))], ignore_index=True)


def saved(text, **options):
    return pd.read_csv(io.StringIO(text), **options)


def two_versions():
    frame = CLEAN.astype(float)
    frame.iloc[:30, 8:10] = frame.iloc[30:60, 10:] = np.nan
    return frame


SAME = {
    **{
        dtype: CLEAN.astype(dtype)
        for dtype in (bool, "float32", "Int8", "boolean", "category", str)
    },
    "arrow": CLEAN.astype("int64[pyarrow]"),
    "sparse": CLEAN.astype(pd.SparseDtype(int, 0)),
    "stored by row": pd.DataFrame(np.ascontiguousarray(CLEAN), copy=False),
    "padded text": "\xa0" + CLEAN.astype(str) + " ",
    "decimal commas": CLEAN.astype(str) + ",000",
    "out of": CLEAN.astype(str) + ".00 / 1",
    "per cent": (CLEAN * 100).astype(str) + "%",
    "spreadsheet quotes": '="' + CLEAN.astype(str) + '"',
    "TRUE and FALSE": CLEAN.map(["FALSE", "TRUE"].__getitem__),
    "mixed cells": CLEAN.astype(object).mask(CLEAN.eq(1) & (ROWS % 2 == 0)[:, None], "True"),
    "five points": CLEAN * 5,
    "rounded points": CLEAN * 0.83,
    "dash for wrong": CLEAN.astype(object).mask(CLEAN.eq(0) & (ROWS % 7 == 0)[:, None], "-"),
    "absent students": CLEAN.reindex(range(125)),
    "excused": pd.concat([CLEAN, pd.DataFrame("EX", [200], CLEAN.columns)]),
    "repeated header": pd.concat(
        [CLEAN[:50], pd.DataFrame([CLEAN.columns], columns=CLEAN.columns), CLEAN[50:]]
    ),
    "rows of means and sums": with_rows(ROSTER, Average=CLEAN.mean(), Sum=CLEAN.sum()),
    "total row": with_rows(ROSTER, Total=CLEAN.sum()),
    "key row": with_rows(ROSTER, **{"Answer key": CLEAN.max()}),
    "mean in the index": pd.concat([CLEAN, CLEAN.agg(["mean", "sum"])]),
    "unlabelled mean": pd.concat([CLEAN, CLEAN.mean().round(2).to_frame().T], ignore_index=True),
    "students with summary names": ROSTER.assign(
        name=["Max", "Min", *NAMES[2:]], surname=[*NAMES[2:], "Key", "Mean"]
    ),
    "ability bands": ROSTER.assign(band=np.resize(["Low", "Average", "High"], 120)),
    "bands beside a numeric id": CLEAN.assign(
        id=ROWS, email=np.nan, group_name=np.resize(["Average", "High"], 120)
    ),
    "bands in the index": CLEAN.set_axis(np.resize(["Average", "High"], 120)),
    "a student called Key": CLEAN.assign(id=ROWS, surname=["Key", *NAMES[1:]]),
    "average in another language": with_rows(ROSTER, **{"Průměr třídy": CLEAN.mean().round(2)}),
    "points row": with_rows(ROSTER, **{"Max points": CLEAN.max(), "Total Points": CLEAN.sum()}),
    "numbered questions": CLEAN.set_axis(
        [f"{i}. {w} (1 pt)" for i, w in enumerate(["Time", "Sum", "Count", *WORDS[3:]])], axis=1
    ),
    "empty column": CLEAN.assign(**{"Unnamed: 13": np.nan}),
    "saved index": CLEAN.reset_index(names="Unnamed: 0"),
    "duplicate index": CLEAN.set_axis(ROWS % 5),
    "pivoted headers": pd.concat({"correct": CLEAN}, axis=1),
    "untidy headers": CLEAN.rename(columns={"q03": " Q 3", "q04": "Q_04"}),
    "sub-questions": CLEAN.rename(columns={"q03": "q03a", "q04": "q03b"}),
    "two strands and their total": CLEAN.set_axis(STRANDS, axis=1).assign(punkte=TOTAL),
    "a topic in one header": CLEAN.rename(columns={"q09": "q09 Time"}),
    "flags that the total leaves out": ROSTER.assign(left_handed=ROWS % 2, essay=ROWS % 5),
    "named items": ROSTER.rename(columns=dict(zip(CLEAN, WORDS, strict=True))).assign(
        female=ROWS % 2
    ),
    "roster": ROSTER.assign(female=ROWS % 2, passed=TOTAL >= 8, attempt=1, dask=ROWS),
    "response times": CLEAN.join((CLEAN * 0 + 31.4).add_suffix("_time")),
}


@pytest.mark.parametrize("name", SAME)
def test_same_as_clean(name):
    np.testing.assert_allclose(figures(SAME[name]), figures(CLEAN))


DOUBTFUL = {
    "left_handed": CLEAN.assign(name=NAMES, left_handed=ROWS % 2),
    "essay": CLEAN.assign(name=NAMES, essay=ROWS % 5),
    "HW1": CLEAN.assign(HW1=ROWS % 2, HW2=ROWS % 3 // 2),
    "504": CLEAN.set_axis(map(str, range(1, 13)), axis=1).assign(**{"504": ROWS % 2}),
    "track_0": CLEAN.join(pd.get_dummies(ROWS % 3, prefix="track", dtype=int)),
    "q01_y": CLEAN.add_suffix("_x").join(CLEAN[::-1].reset_index(drop=True).add_suffix("_y")),
    "post1": CLEAN.assign(**{f"post{i}": ROWS % 2 for i in range(1, 4)}),
    "q01.1": CLEAN.join((1 - CLEAN).add_suffix(".1")),
    "mc1": CLEAN.assign(mc1=np.resize(list("ABC"), 120), mc2=np.resize(list("CDAB"), 120)),
}


@pytest.mark.parametrize("column", DOUBTFUL)
def test_a_doubtful_column_is_named_and_the_offer_works(column):
    with pytest.raises(pm.MasteryError, match=re.escape(column)) as refusal:
        figures(DOUBTFUL[column])
    frame, keywords = pasted(DOUBTFUL[column], refusal.value.offers[0][1])
    np.testing.assert_allclose(figures(frame, **keywords), figures(CLEAN))


LONG = (
    CLEAN.rename_axis("student")
    .reset_index()
    .melt("student", var_name="item", value_name="correct")
)
TOTALS = TOTAL.to_frame("total")
REFUSED = {
    "omit code": (with_cell(9), {}, "'q07' has 9 in row 3"),
    "omit code among named items": (with_cell(9).set_axis(WORDS, axis=1), {}, "'compare'"),
    "a verdict among named items": (
        CLEAN.set_axis(WORDS, axis=1).assign(ok=TOTAL >= 8),
        {},
        "items=",
    ),
    "an essay in the total": (CLEAN.assign(essay=ROWS % 5, total=TOTAL + ROWS % 5), {}, "'essay'"),
    "duplicate headers": (CLEAN.set_axis(["q1"] * 12, axis=1), {}, "'q1'"),
    "two strands": (CLEAN.set_axis(STRANDS, axis=1), {}, "'geo0'"),
    "a dict of items": (CLEAN, {"items": {"q01": "add"}}, "subtests="),
    "typo": (with_cell("l"), {}, "'q07' has 'l' in row 3"),
    "negative": (with_cell(-1), {}, "'q07' has -1"),
    "infinite": (with_cell(np.inf), {}, "'q07' has inf"),
    "half a point, or one of two": (with_cell("1/2"), {}, "'q07' has '1/2'"),
    "omit code in partial credit": (
        with_cell(99, CLEAN * np.resize([1, 2], 12)),
        {"max_score": 18},
        "'q07' has 99",
    ),
    "misspelt header": (CLEAN.rename(columns={"q07": "w07"}), {}, "w07"),
    "coded 1 and 2": (CLEAN + 1, {}, "subtract 1"),
    "total among the items": (ROSTER, {"items": [*CLEAN, "total"]}, "'total'"),
    "partial credit": (CLEAN * np.resize([1, 2], 12), {}, "max_score="),
    "wrong maximum": (CLEAN, {"max_score": 100}, "makes 12"),
    "maximum out of reach": (CLEAN.assign(q13=ROWS % 4), {"max_score": 100}, "only 15"),
    "maximum against the headers": (
        CLEAN.add_suffix(" (2 pts)"),
        {"max_score": 30},
        "add up to 24",
    ),
    "coded 1 and 2, with a maximum": (CLEAN + 1, {"max_score": 24}, "subtract 1"),
    "uncounted totals": (
        pm.from_moments(7, 2, 12, 99),
        {"score": "total", "n_items": 12},
        "counts='students'",
    ),
    "uncounted patterns": (CLEAN.value_counts().reset_index(), {}, "counts='count'"),
    "one class given fewer items": (pd.concat([*[CLEAN] * 3, CLEAN.iloc[:20, :8]]), {}, "missing="),
    "two versions": (two_versions(), {}, "missing="),
    "item never given": (CLEAN.assign(q07=np.nan), {}, "'q07'.*missing="),
    "mostly blank": (
        CLEAN.mask(np.random.default_rng(0).random(CLEAN.shape) < 0.4),
        {},
        "missing=",
    ),
    "blank, raising": (with_cell(np.nan), {"missing": "raise"}, "'q07' has a blank in row 3"),
    "answers": (CLEAN.map("AB".__getitem__), {}, r"score\(key="),
    "yes and no": (CLEAN.map(["No", "Yes"].__getitem__), {}, r"score\(key="),
    "no rows": (CLEAN.head(0), {}, "no student"),
    "semicolons": (saved(ROSTER.to_csv(sep=";", index=False)), {}, 'sep=";"'),
    "tabs, with keywords": (
        saved(ROSTER.to_csv(sep="\t")),
        {"items": "q", "by": "classroom"},
        r'sep="\\t"',
    ),
    "padded title": (
        saved("Quiz" + "," * 15 + "\n" + ROSTER.to_csv(index=False)),
        {},
        "header=1",
    ),
    "bare title": (saved("Quiz\n" + ROSTER.to_csv(index=False)), {}, "header=1"),
    "no header": (saved(CLEAN.to_csv(index=False, header=False)), {}, "header=None"),
    "long data": (LONG, {}, r"read_long\(student='student', item='item', mark='correct'\)"),
    "long data as totals": (LONG, {"score": "correct", "n_items": 12}, "read_long"),
    "transposed": (CLEAN.T, {}, "transpose"),
    "totals, no length": (TOTALS, {"score": "total"}, "n_items="),
    "totals, maximum only": (TOTALS * 5, {"score": "total", "max_score": 60}, "n_items="),
    "totals past the length": (TOTALS, {"score": "total", "n_items": 10}, "'total' has 1[12]"),
    "totals off the steps": (
        TOTALS,
        {"score": "total", "n_items": 12, "max_score": 100},
        "steps of 8.33",
    ),
    "typo in a total": (
        with_cell("1O", TOTALS, "total"),
        {"score": "total", "n_items": 12},
        "'1O'",
    ),
    "thousands": (
        with_cell("1,200", TOTALS, "total"),
        {"score": "total", "n_items": 12},
        "'1,200'",
    ),
    "negative count": (
        TOTALS.assign(k=-1),
        {"score": "total", "n_items": 12, "counts": "k"},
        "counts=",
    ),
}


@pytest.mark.parametrize("name", REFUSED)
def test_refusal_names_the_cause(name):
    frame, reading, message = REFUSED[name]
    with pytest.raises(pm.MasteryError, match=message) as refusal:
        figures(frame, **reading)
    assert len(str(refusal.value)) < 700


@pytest.mark.parametrize(
    "name",
    [
        *["blackboard_by_user", "canvas_gradebook", "canvas_student_analysis", "excel_de_utf8"],
        *["google_forms", "microsoft_forms", "moodle_grades", "moodle_grades_rescaled_to_10"],
    ],
)
@pytest.mark.parametrize(
    "options", [{}, {"dtype": str, "keep_default_na": False}, {"dtype_backend": "pyarrow"}], ids=str
)
def test_gradebook_exports(name, options):
    frame = pd.read_csv(EXPORTS / f"{name}.csv", sep=";" if "_de" in name else ",", **options)
    items = {"blackboard_by_user": "^Auto Score", "canvas_gradebook": "^Check "}.get(name)
    clean = pd.read_csv(EXPORTS / "clean.csv")
    np.testing.assert_allclose(figures(frame, items=items), figures(clean))


def test_rows_left_out_are_counted_or_named():
    frame = pd.read_csv(EXPORTS / "canvas_gradebook.csv").iloc[:-1]
    table = frame.mastery.consistency(4, items="^Check ", by="Section")
    assert table["n"].to_dict() == {"Period 1": 6, "Period 2": 6}
    assert "'EX'" in table.loc["Period 1", "note"]
    assert "'EX'" not in table.loc["Period 2", "note"]
    assert table["note"].str.contains("'Manual Posting', 'Points Possible'").all()
    row = pd.read_csv(EXPORTS / "moodle_grades.csv").mastery.consistency(4).iloc[0]
    assert (row["n"], row["absent"], row["note"]) == (12, 1, "left out 1 row: 'Overall average'")


@pytest.mark.parametrize("label", ["Class Avg", None])
def test_an_average_among_totals_asks(label):
    frame = ROSTER[["name", "total"]]
    frame = pd.concat([frame, pd.DataFrame({"name": [label], "total": [TOTAL.mean() + 0.01]})])
    reading = {"score": "total", "max_score": 12, "reliability": 0.7}
    with pytest.raises(pm.MasteryError, match="row 0") as question:
        frame.mastery.consistency(8, **reading)
    without, _ = pasted(frame, question.value.offers[0][1])
    assert without.mastery.consistency(8, **reading)["n"].item() == 120


def test_missing_chooses_what_a_blank_means():
    frame = two_versions()
    np.testing.assert_allclose(figures(frame, missing="wrong"), figures(frame.fillna(0)))
    np.testing.assert_allclose(figures(frame, missing="drop"), figures(frame.dropna()))


def test_stated_points_make_partial_credit():
    stated = (CLEAN * np.resize([1, 2], 12)).add_suffix(" /2.00").mastery.summary("50%").iloc[0]
    assert (stated["max_score"], stated["cut"]) == (24, 12)


def test_a_regex_forgives_a_stray_capital():
    np.testing.assert_allclose(
        figures(ROSTER.rename(columns={"q03": " Q03"}), items="^q"), figures(CLEAN)
    )


def test_decisions_in_words():
    frame = pd.DataFrame(
        {
            "a": ["Pass", "fail ", "PASS", "absent", "Fail"],
            "b": ["pass", "fail", "fail", "pass", None],
        }
    )
    row = frame.mastery.consistency().iloc[0]
    assert (row["n"], row["absent"]) == (3, 2)
    assert (row["pass_rate"], row["consistency"]) == pytest.approx((2 / 3, 2 / 3))


def test_numeric_ordered_categoricals_are_decisions_with_their_unused_levels():
    levels = pd.CategoricalDtype([10, 20, 30, 40], ordered=True)
    frame = pd.DataFrame({"a": [10, 20, 40, 40], "b": [10, 40, 40, 20]}).astype(levels)
    row = frame.mastery.kappa(weights="linear").iloc[0]
    assert (row["levels"], row["consistency"]) == (4, pytest.approx(2 / 3))
    assert frame.mastery.consistency(cut=20)["consistency"].item() == 1


@pytest.mark.parametrize("order", ["C", "F"])
def test_large_frames_are_read_in_threads_with_the_same_checks(order):
    marks = np.array(np.tile(CLEAN, (1500, 1)), order=order)
    frame = pd.DataFrame(marks, copy=False)
    np.testing.assert_allclose(figures(frame)[:, 1:3], figures(CLEAN)[:, 1:3])
    marks[-5, 7] = 256  # which is 0 as a byte
    with pytest.raises(pm.MasteryError, match="7 has 256 in row 179995"):
        figures(pd.DataFrame(marks, copy=False))


def test_repr_shows_what_was_recognised_and_keeps_labels_as_text():
    accessor = with_rows(ROSTER, Average=CLEAN.mean()).assign(**{"<b>$x$": "y"}).mastery
    assert all(text in repr(accessor) for text in ("12 right/wrong", "'total'", "'Average'", "120"))
    assert "&lt;b&gt;" in accessor._repr_html_()
    assert "<b>" not in accessor._repr_html_()
    assert "read_long" in repr(LONG.mastery)
