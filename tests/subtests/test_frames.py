"""Subtests, rules and survey weights give one answer, however the frame holds the students."""

import numpy as np
import pandas as pd
import pytest

import pandas_mastery as pm
from tests.subtests.simulated import FIGURES, Battery

RULES = [None, "all", 2, "total", {"s0": 1, "s1": 2, "s2": 1}]
SUBTESTS = {f"s{place}": f"^s{place}_" for place in range(3)}
CHANCES = ["points", "true_score", "p_correct", "p_repeat", "p_master"]


@pytest.fixture(scope="module", params=[1, 2], ids=["right-wrong", "partial credit"])
def frame(request):
    rng = np.random.default_rng(0)
    frame = Battery.of((4, 5, 6), 30, rng, groups=3, points=request.param).frame(rng)
    frame["group"] = np.where(frame.index < 4, "tiny", frame["group"].astype(str))
    frame.attrs["points"] = [request.param] * 15
    return frame


def read(data, frame, **reading):
    return data.mastery.read(subtests=SUBTESTS, points=frame.attrs["points"], **reading)


def test_a_subtest_is_its_items_read_alone(frame):
    found = read(frame, frame, by="group").summary({"s0": 3, "s1": "60%", "s2": 0.5})
    points = frame.attrs["points"][:5]
    alone = frame.mastery.summary("60%", items="^s1", points=points, by="group")
    pd.testing.assert_frame_equal(found.loc["s1"], alone)


@pytest.mark.parametrize("rule", RULES, ids=str)
def test_long_data(frame, rule):
    long = frame.reset_index().melt(["index", "group"])
    long = long.assign(standard=long["variable"].str[:2], worth=frame.attrs["points"][0])
    test = long.mastery.read_long(
        student="index",
        item="variable",
        mark="value",
        subtest="standard",
        points="worth",
        by="group",
    )
    wide = read(frame, frame, by="group")
    pd.testing.assert_frame_equal(*(each.summary("60%", rule=rule) for each in (test, wide)))
    np.testing.assert_allclose(*(each.classify("60%", rule=rule)[CHANCES] for each in (test, wide)))


@pytest.mark.parametrize("rule", RULES, ids=str)
def test_two_tests_in_one_frame(frame, rule):
    both = frame.assign(form=np.resize(["A", "B"], len(frame)))
    test, alone = read(both, frame, test="form"), read(both[1::2], frame)
    found = test.summary("60%", rule=rule).loc[["B"]]
    np.testing.assert_allclose(found[FIGURES], alone.summary("60%", rule=rule)[FIGURES])
    students = test.classify("60%", rule=rule)
    assert students.index.is_monotonic_increasing
    pd.testing.assert_frame_equal(students.query("form == 'B'"), alone.classify("60%", rule=rule))


@pytest.mark.parametrize("rule", RULES[1::3], ids=str)
def test_dask(frame, rule):
    dd = pytest.importorskip("dask.dataframe")
    import pandas_mastery.dask  # noqa: F401

    frame = frame.assign(
        again=np.resize([0, 1 if isinstance(rule, dict) else 3, np.nan], len(frame))
    )
    lazy, eager = (read(rows, frame, by="group") for rows in (dd.from_pandas(frame, 4), frame))
    found, expected = (each.summary("60%", rule=rule, retakes=1) for each in (lazy, eager))
    np.testing.assert_allclose(found[FIGURES], expected[FIGURES], atol=1e-12)
    retest = "again" if isinstance(rule, dict) else {"s1": "again"}
    for asked in ({"rule": rule, "retest": retest}, {}):
        found, expected = (each.classify("60%", **asked) for each in (lazy, eager))
        np.testing.assert_allclose(found.compute()[CHANCES], expected[CHANCES])


@pytest.mark.parametrize("rule", RULES, ids=str)
def test_equal_weights_and_counts(frame, rule):
    asked = {"cut": "60%", "rule": rule, "retakes": 1}
    weighed = read(frame.assign(w=37.5), frame, by="group", sample_weight="w")
    pd.testing.assert_frame_equal(
        weighed.summary(**asked), read(frame, frame, by="group").summary(**asked)
    )
    times = np.resize([1, 2, 0], len(frame))
    counted = read(frame.assign(k=times), frame, by="group", counts="k")
    repeated = read(frame.loc[frame.index.repeat(times)], frame, by="group", rows="all")
    pd.testing.assert_frame_equal(counted.summary(**asked), repeated.summary(**asked))


@pytest.mark.parametrize("pool", [None, True])
def test_survey_weights_restore_the_population(pool):
    rng = np.random.default_rng(1)
    battery = Battery.of((6, 8, 8), 30_000, rng)
    everyone = battery.frame(rng)
    inclusion = np.where(battery.true_scores.sum(axis=1) < 14, 0.6, 0.15)
    sample = everyone.assign(w=1 / inclusion)[rng.random(30_000) < inclusion]
    asked = {"cut": "60%", "subtests": SUBTESTS, "rule": "all", "pool": pool}
    found = sample.mastery.summary(**asked, sample_weight="w")[FIGURES]
    np.testing.assert_allclose(found, everyone.mastery.summary(**asked)[FIGURES], atol=0.015)


def test_fractional_counts_point_to_sample_weight(items):
    note = items.assign(k=1.3).mastery.summary(8, counts="k")["note"].item()
    assert "sample_weight=" in note


@pytest.mark.parametrize(
    ("reading", "message"),
    [
        ({"subtests": {"a": "^s0", "b": "^s1"}, "items": "^s"}, "No subtest has 's2_0'"),
        ({"subtests": {"a": "^s[01]", "b": "^s[12]"}}, "'s1_0' is in two subtests"),
        ({"subtests": dict.fromkeys(range(201), "^s")}, "1 to 200 subtests"),
        ({"subtests": SUBTESTS, "sample_weight": "negative"}, "-1 in row 0"),
        ({"subtests": SUBTESTS, "sample_weight": "blank"}, "a blank in row 0"),
    ],
)
def test_bad_frames_are_refused(frame, reading, message):
    odd = frame.assign(negative=frame.index - 1, blank=frame.index.where(frame.index > 0))
    with pytest.raises(pm.MasteryError, match=message):
        odd.mastery.summary("60%", **reading)


@pytest.mark.parametrize("kind", [bool, int])
def test_flags_are_no_retest_scores(district, kind):
    flagged = district.assign(again=(district["total"] == 7).astype(kind))
    with pytest.raises(pm.MasteryError, match="holds flags"):
        flagged.mastery.classify(8, items="^q", retest="again")


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"subtests": {"s0": "^s0_", np.nan: "^s1_"}}, "blank for its name"),
        ({"subtests": SUBTESTS, "levels": {None: 2, "high": 3}}, "blank for its name"),
        ({"subtests": SUBTESTS, "rule": pd.Series(1, [*SUBTESTS, "s0"])}, "several weights"),
    ],
)
def test_blank_and_repeated_names_are_refused(frame, asked, message):
    with pytest.raises(pm.MasteryError, match=message):
        frame.mastery.classify(
            None if "levels" in asked else "60%", points=frame.attrs["points"], **asked
        )


def test_tiny_weights_keep_their_ratios(district):
    found, expected = (
        district.assign(w=district["student"] * unit).mastery.summary(8, sample_weight="w")
        for unit in (1e-100, 1)
    )
    np.testing.assert_allclose(found[FIGURES], expected[FIGURES])
