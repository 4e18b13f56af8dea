import ast
import re

import numpy as np
import pandas as pd
import pytest

import pandas_mastery as pm

LEAD = ["cut", "method", "n", "absent", "max_score", "pass_rate"]


def test_columns(district):
    mastery = district.mastery
    assert list(mastery.consistency(8)) == [*LEAD, "reliability", "consistency", "kappa", "note"]
    assert list(mastery.kappa(8, confidence=0.9))[6:] == [
        *["consistency", "chance", "kappa", "se", "ci_low", "ci_high", "note"]
    ]
    assert list(mastery.consistency(levels=[5, 9]))[:6] == ["levels", *LEAD[1:5], "reliability"]
    assert {"consistency_low", "accuracy_high"} <= set(mastery.summary(8, confidence=0.9))
    assert mastery.kappa()["cut"].tolist() == list(range(1, 13))
    assert mastery.summary(8)["note"].item() == ""


def test_odd_classes_get_their_row_and_a_note():
    rows = {
        "one": [[1, 0, 1, 1]],
        "perfect": [[1, 1, 1, 1]] * 4,
        "negative": [[1, 1, 0, 1], [1, 1, 0, 0], [1, 0, 0, 1], [0, 1, 1, 0], [0, 0, 1, 0]],
        "split": [[0] * 4] * 2 + [[1] * 4] * 2,
    }
    frame = pd.concat({room: pd.DataFrame(marks) for room, marks in rows.items()}, names=["room"])
    table = frame.mastery.consistency(3, by="room", method="huynh")
    assert "one student" in table.loc["one", "note"]
    assert np.isnan(table.loc["one", "consistency"])
    assert table.loc["perfect", "consistency"] == 1
    assert "kappa is undefined" in table.loc["perfect", "note"]
    assert table.loc["negative", "reliability"] < 0
    assert table.loc["negative", "kappa"] == 0
    assert "one true score" in table.loc["negative", "note"]
    assert table.loc["split", "reliability"] > 1
    assert table.loc["split", "consistency"] == pytest.approx(1)


def test_indices_are_those_of_the_crosstab(district):
    asked = {"levels": {"high": 10, "low": 4, "mid": 7}, "method": "hanson-brennan"}
    retest = district.mastery.crosstab(**asked)
    assert list(retest) == ["below low", "low", "mid", "high"]
    near = np.abs(np.subtract.outer(range(4), range(4))) <= 1
    within = district.mastery.consistency(within=1, **asked)["consistency"].item()
    assert within == pytest.approx(retest.to_numpy()[near].sum())
    truth = district.mastery.crosstab(against="truth", **asked).to_numpy()
    row = district.mastery.accuracy(**asked).iloc[0]
    assert (row["accuracy"], row["false_pass"]) == pytest.approx(
        (truth.trace(), np.triu(truth, 1).sum())
    )


def test_two_forms_are_counted(district):
    asked = {"forms": ["total", "retest_total"], "cut": 8}
    agree = (district["total"] >= 8) == (district["retest_total"] >= 8)
    row = district.mastery.consistency(**asked).iloc[0]
    assert (row["method"], row["consistency"]) == ("swaminathan", pytest.approx(agree.mean()))
    assert row["reliability"] == pytest.approx(district["total"].corr(district["retest_total"]))
    first_only = district["total"].mastery.accuracy(8, n_items=12)
    pd.testing.assert_frame_equal(district.mastery.accuracy(n_items=12, **asked), first_only)


def test_full_agreement_in_a_small_class_still_has_an_interval():
    frame = pd.DataFrame({"a": [True] * 6 + [False] * 4, "b": [True] * 6 + [False] * 4})
    for row in (frame.mastery.consistency(confidence=0.95), frame.mastery.kappa(confidence=0.95)):
        assert row["se"].item() == pytest.approx(0, abs=1e-12)
        assert 0 < row["ci_low"].item() < 0.75
        assert row["ci_high"].item() == 1


def test_a_true_cut_at_the_top_is_undefined(district):
    table = district.mastery.accuracy([11, 12], true_cut=[11, 12], method="all")
    assert table["accuracy"].isna().tolist() == (table["cut"] == 12).tolist()
    default = district.mastery.accuracy(12).iloc[0]
    assert (default["true_cut"], default["accuracy"] > 0.5) == (11.5, True)


def test_a_given_reliability_is_used(district):
    for method in (
        "empirical-bayes",
        "subkoviak",
        "peng-subkoviak",
        "hanson-brennan",
        "livingston-lewis",
    ):
        rows = [
            district.mastery.consistency(8, method=method, reliability=r) for r in (0.4, 0.7, 0.9)
        ]
        assert [row["reliability"].item() for row in rows] == [0.4, 0.7, 0.9]
        assert (np.diff([row["kappa"].item() for row in rows]) > 0.08).all()


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"method": "huynh", "reliability": 0.8}, "cannot use reliability=.*empirical-bayes"),
        ({"method": "swaminathan"}, "forms="),
        ({"method": "hyunh"}, "Did you mean 'huynh'"),
        ({"method": "huynh", "pool": True}, "pool=True works only"),
        (
            {"method": "huynh", "score": "true_total", "max_score": 12, "reliability": 0.8},
            "right/wrong",
        ),
        ({"confidence": 95}, "0.95"),
        ({"levels": [3, 9]}, "not both"),
        ({"score": "total", "n_items": 10**9}, "limit is 2,000"),
        ({"reliability": 0.999999}, "limit is 2,000"),
    ],
)
def test_refusals(district, asked, message):
    with pytest.raises(pm.MasteryError, match=message):
        district.mastery.consistency(8, **asked)


@pytest.mark.parametrize("unit", [1, 0.5, 25, 0.37])
@pytest.mark.parametrize("credit", [{"weights": "quadratic"}, {"within": 1}])
def test_credit_for_near_levels_asks_for_levels_that_run(unit, credit):
    raters = pd.DataFrame({"first": [1, 2, 3, 4, 4, 2], "second": [1, 3, 3, 4, 2, 2]}) * unit
    call = pm.kappa if "weights" in credit else pm.consistency
    with pytest.raises(pm.MasteryError, match=r"levels=\[") as asked:
        call(raters, forms=["first", "second"], **credit)
    levels = ast.literal_eval(re.search(r"levels=(\[.*?\])", str(asked.value))[1])
    row = call(raters, levels=levels, forms=["first", "second"], **credit).iloc[0]
    if unit == 0.37:  # the scores have no step, so only their range can be divided
        assert row["levels"] > 1
    else:
        assert row["levels"] == 4
        assert row["consistency"] == pytest.approx(5 / 6 if "within" in credit else 49 / 54)


def test_livingston_lewis_says_which_cut_it_evaluated():
    totals = pm.datasets.simulated_district(n_items=60)["total"]
    asked = {"max_score": 60, "reliability": 0.8, "method": "livingston-lewis"}
    length = totals.mastery.model_fit(**asked)["effective_length"].item()
    table = totals.mastery.consistency(range(36, 46), **asked)
    assert table["note"].nunique() == table["consistency"].nunique() < 10
    items = round(40 * length / 60)
    said = (
        f"at {items} of {length:.0f} effective items, or {round(items * 60 / length, 2):g} points"
    )
    assert said in table["note"][4]
