"""Frames that invite a guess: each is proved or asked about, and each offer can be pasted."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import pandas_mastery as pm
from pandas_mastery.errors import Question
from tests.reading.classes import (
    SKILLS,
    figures,
    flag,
    marks,
    outcome,
    with_names,
    with_roster,
    with_row,
)
from tests.reading.offers import pasted

TEST, LATER, PARTIAL = marks(1), marks(2), marks(3, top=3)
NAMED, SKILLED, TOTAL = with_names(TEST), TEST.set_axis(SKILLS, axis=1), TEST.sum(axis=1)
ROSTER, OUT_OF_24 = with_roster(TEST), {"max_score": 24}
LONG = NAMED.melt("name", var_name="skill", value_name="earned")
TOTALS = {"score": "total", "n_items": 8}


def headed(frame, pattern):
    return frame.set_axis([pattern.format(i + 1) for i in range(frame.shape[1])], axis=1)


def renamed(row, name):
    return NAMED.assign(name=NAMED["name"].mask(NAMED.index == row, name))


PROVED = {
    "another script": with_roster(headed(TEST, "Задание {}")),
    "lettered parts": NAMED.rename(columns={"q2": "q1b", "q1": "q1a"}),
    "numbers that run on": NAMED.rename(columns={"q7": "essay7", "q8": "essay8"}),
    "a total under any name": with_names(SKILLED).assign(flagged=flag(0), yhteensä=TOTAL),
    "a rounded percentage": NAMED.assign(flagged=flag(0), osuus=(TOTAL / 0.08).round()),
    "a total and its percentage": with_names(SKILLED).assign(a=TOTAL, b=TOTAL * 12.5),
    "a topic with a known name": with_names(SKILLED.rename(columns={"add": "age"})).assign(x=TOTAL),
    "values that no item has": NAMED.assign(zip=90210 + flag(1), gpa=2.1 + flag(2) * 1.3),
    "a row counter": NAMED.assign(nr=range(1, 27)),
    "a student called Key": renamed(9, "Key"),
    "a first student called Max": renamed(0, "Max"),
    "a remark that is a phrase": ROSTER.assign(comment=np.resize(["Class average", None], 26)),
    "a row of points": with_row(ROSTER, "Points possible", TEST.max()),
    "a row of means under any name": with_row(NAMED, "Keskiarvo", TEST.mean().round(2)),
    "a row of sums under any name": with_row(NAMED, "Yhteensä", TEST.sum()),
}


@pytest.mark.parametrize("name", PROVED)
def test_proof_decides(name):
    assert_allclose(figures(PROVED[name]), figures(TEST))


# Each has a frame, keywords, text that the question holds, and the frame that one offer means.
ASKED = {
    "a flag": (NAMED.assign(tutored=flag(0)), {}, "'tutored'", TEST),
    "an essay": (NAMED.assign(essay=PARTIAL["q1"]), {}, "'essay'", TEST),
    "a family of flags": (NAMED.assign(day1=flag(0), day2=flag(1)), {}, "'day1'", TEST),
    "an item under a known name": (NAMED.rename(columns={"q4": "age"}), {}, "'age'", TEST),
    "named items beside a roster": (with_names(SKILLED), {}, "'add'", TEST),
    "flags beside a score": (
        with_names(headed(LATER.iloc[:, :3], "day{}")).assign(score=TOTAL),
        {},
        "score=",
        TOTAL.rename("total"),
    ),
    "two midterms": (headed(TEST, "a{}").join(headed(LATER, "b{}")), {}, "'b1'", TEST),
    "crossed numbers": (headed(TEST, "q{}_t1").join(headed(LATER, "q{}_t2")), {}, "t2", TEST),
    "two forms by letter": (headed(TEST, "q{}a").join(headed(LATER, "q{}b")), {}, "q1b", TEST),
    "named sittings": (
        SKILLED.add_suffix("_pre").join(LATER.set_axis(SKILLS, axis=1).add_suffix("_post")),
        {},
        "add_pre",
        TEST,
    ),
    "one header twice": (pd.concat([TEST, LATER], axis=1), {}, "'q1'", TEST),
    "two totals": (NAMED.assign(x=TOTAL, y=TEST.iloc[:, :5].sum(axis=1)), {}, "'q6'", TEST),
    "a total that skips an item": (NAMED.assign(total=TOTAL - TEST["q8"]), {}, "'q8'", TEST),
    "a subtotal and a grand total": (
        NAMED.assign(mc=TOTAL, essay=PARTIAL["q1"], total=TOTAL + PARTIAL["q1"]),
        {},
        "'essay'",
        TEST,
    ),
    "a subtotal of named items": (
        with_names(SKILLED).assign(first=SKILLED.iloc[:, :4].sum(axis=1)),
        {},
        "'solve'",
        TEST,
    ),
    "a block of statistics": (
        with_row(with_row(NAMED, "Best", TEST.max()), "Worst", TEST.min()).pipe(
            lambda frame: pd.concat([with_row(NAMED, "Mean", TEST.median()), frame.tail(2)])
        ),
        {},
        "'Worst'",
        TEST,
    ),
    "a median of totals": (
        with_row(with_names(TOTAL.to_frame("total")), "Median", {"total": 3}),
        TOTALS,
        "'Median'",
        TOTAL.rename("total"),
    ),
    "ticks and blanks": (
        with_row(with_names(TEST.replace(0, np.nan)), "Zed", {}),
        {"missing": "wrong"},
        "no right answer",
        None,
    ),
    "a retake under an untidy name": (
        pd.concat([NAMED, NAMED.head(1).assign(name="kid 0 ")]),
        {},
        "'name'",
        TEST,
    ),
    "two raters beside an id": (ROSTER[["id", "q1", "q2"]], {}, "forms=", None),
    "ticks": (TEST, {"points": [1] * 6 + [2, 2]}, "'q7'", None),
    "maxima without an id": (with_row(ROSTER, "Worth", TEST.max()), {}, "row 26", TEST),
    "maxima called Max": (with_row(NAMED, "Max", TEST.max()), {}, "'Max'", TEST),
    "describe": (pd.concat([PARTIAL, PARTIAL.describe()]), OUT_OF_24, "'count'", None),
    "a key with a 0": (with_row(NAMED, "Answer key", TEST.iloc[0]), {}, "score(key", None),
    "a doubled file": (pd.concat([ROSTER, ROSTER]), {}, "'id'", TEST),
    "a doubled file, by any names": (
        pd.concat([with_names(TEST, "oppilas")] * 2),
        {},
        "'oppilas'",
        TEST,
    ),
    "attempts": (
        pd.concat([with_roster(LATER).head(6).assign(attempt=2), ROSTER.assign(attempt=1)]),
        {},
        "attempt='attempt'",
        TEST,
    ),
    "long data": (LONG, {}, "read_long", TEST),
    "long data as scores": (LONG, {"score": "earned", "n_items": 8}, "read_long", TEST),
    "frequencies": (
        TOTAL.value_counts().rename_axis("total").reset_index(name="kids"),
        TOTALS,
        "counts='kids'",
        TOTAL.rename("total"),
    ),
    "every score and its count": (
        pd.DataFrame({"raw": range(9), "kids": np.bincount(TOTAL, minlength=9)}),
        {},
        "counts='kids', n_items=8",
        TOTAL.rename("total"),
    ),
    "value_counts": (TOTAL.value_counts(), {"n_items": 8}, "counts=", TOTAL.rename("total")),
    "transposed": (TEST.T, {}, "transpose", TEST),
    "a shorter test in one room": (
        pd.concat([TEST.assign(room="A"), marks(4, 3, 7).assign(room="B")]),
        {"by": "room"},
        "test='room'",
        None,
    ),
    "two versions": (
        pd.concat([TEST.assign(v="A"), LATER.iloc[:, :5].assign(v="B")], ignore_index=True),
        {},
        "test='v'",
        None,
    ),
    "a pool": (TEST.mask(np.resize(np.eye(2, dtype=bool), (8, 26)).T), {}, "not-given", None),
    "a share of a scale from -2": (
        TEST - 0.25 * (1 - TEST),
        {"min_score": -2, "max_score": 8},
        "points",
        None,
    ),
}


def answered(frame, reading, code):
    data, more = pasted(frame, code)
    if isinstance(data, pm.Assessment):
        return outcome(data)
    if "forms" in more and not isinstance(more["forms"][0], list) and "max_score" not in more:
        more["cut"] = None if more["forms"][0] in frame else "60%"
    return outcome(data, **reading | more)


@pytest.mark.parametrize("name", ASKED)
def test_a_guess_only_asks_and_each_offer_runs(name):
    frame, reading, text, meant = ASKED[name]
    question = outcome(frame, **reading)
    assert isinstance(question, Question)
    assert text in str(question)
    assert len(str(question)) < 900
    results = [answered(frame, reading, code) for _, code in question.offers]
    assert all(getattr(r, "finding", None) != question.finding for r in results)
    found = [result for result in results if not isinstance(result, Question)]
    assert found
    if meant is not None:
        wanted = figures(meant, **({"n_items": 8} if meant.ndim == 1 else {}))
        assert any(r.shape == wanted.shape and np.allclose(r, wanted) for r in found)


def test_blanks_that_a_whole_group_has_are_never_offered_as_wrong():
    for name in ("a shorter test in one room", "two versions"):
        frame, reading, *_ = ASKED[name]
        assert 'missing="wrong"' not in str(outcome(frame, **reading))


def test_an_item_that_nobody_earned_keeps_its_points():
    frame = TEST.assign(q8=0)
    assert figures(frame, points=[1] * 7 + [5])[0, 1] == 12
    assert figures(frame.rename(columns=lambda q: f"{q} /{5 if q == 'q8' else 1}"))[0, 1] == 12
    with pytest.raises(pm.MasteryError, match="points="):
        figures(frame, max_score=12)


def test_points_name_the_items_and_0_leaves_one_out():
    frame = with_names(SKILLED).assign(pilot=flag(0))
    assert_allclose(figures(frame, points=dict.fromkeys(SKILLS, 1) | {"pilot": 0}), figures(TEST))
    with pytest.raises(pm.MasteryError, match="points= lacks 'q1'"):
        figures(NAMED.assign(essay=PARTIAL["q1"]), points={"essay": 3})


def test_inference_is_linear_in_the_columns(monkeypatch):
    from pandas_mastery.reading.inference import sums

    calls = []
    monkeypatch.setattr(sums, "_adds_up", lambda *parts: calls.append(1))
    letters = [a + b + c for a in "bcdfg" for b in "aeiou" for c in "klmnprstvz"]
    frame = with_names(marks(0, 40, 250, top=4).set_axis(letters, axis=1))
    assert isinstance(outcome(frame), Question)
    assert len(calls) < 30


PROFILES = with_names(TEST).assign(room=flag(5))


@pytest.mark.parametrize(
    ("frame", "text"),
    [
        (PROFILES.assign(height=150 + TOTAL), "'height'"),
        (PROFILES.rename(columns=dict(zip(TEST, SKILLS[:6], strict=False))), "'add'"),
        (PROFILES.assign(q3=TEST["q3"].mask(TEST.index == 4, 99)), "'q3' has 99"),
        (with_row(PROFILES, "Total", {**TEST.sum(), "room": 0}), "row"),
    ],
)
def test_profiles_are_read_by_the_same_rules(frame, text):
    with pytest.raises(Question, match=text) as question:
        frame.mastery.permutation_test("room", n_resamples=9)
    for _, code in question.value.offers:
        data, more = pasted(frame, code)
        assert data.mastery.permutation_test("room", n_resamples=9, **more)["r"].notna().all()


def test_a_key_that_fits_two_sets_of_columns_asks():
    answers = headed(TEST, "pre{}").join(headed(LATER, "post{}")).map("AB".__getitem__)
    with pytest.raises(Question) as question:
        answers.mastery.score("B" * 8)
    scored = answers.mastery.score("B" * 8, **pasted(answers, question.value.offers[0][1])[1])
    assert_allclose(scored.filter(like="pre"), TEST)


def test_the_whole_of_describe_is_offered_for_dropping():
    frame, reading, *_ = ASKED["describe"]
    without, _ = pasted(frame, outcome(frame, **reading).offers[0][1])
    assert_allclose(figures(without, **reading), figures(PARTIAL, **reading))


def test_a_key_asks_when_the_columns_are_out_of_order():
    answers = marks(0, items=12).map("AB".__getitem__).sort_index(axis=1)
    with pytest.raises(Question, match="order") as question:
        answers.mastery.score("BA" * 6)
    scored = answers.mastery.score("BA" * 6, **pasted(answers, question.value.offers[0][1])[1])
    assert scored["q10"].tolist() == (answers["q10"] == "A").tolist()


@pytest.mark.parametrize(
    "wide", [NAMED.assign(total=TOTAL), NAMED.assign(q9=np.nan), with_row(NAMED, "Max", TEST.max())]
)
def test_long_data_is_asked_what_wide_data_is(wide):
    columns, long = {"student": "name", "item": "variable", "mark": "value"}, wide.melt("name")
    with pytest.raises(Question) as question:
        long.mastery.read_long(**columns)
    data, more = pasted(long, question.value.offers[0][1])
    assert_allclose(figures(data.mastery.read_long(**columns, **more)), figures(TEST))


def test_the_times_of_single_responses_are_no_attempts():
    long = LONG.assign(at=np.arange(len(LONG)))
    with pytest.raises(pm.MasteryError, match="nobody has an item twice"):
        long.mastery.read_long(student="name", item="skill", mark="earned", attempt="at")
