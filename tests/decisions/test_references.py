"""Values from the report, from peer programs and from direct computation."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import pandas_mastery as pm

LINES = (Path(__file__).parents[1] / "data/decision_references.jsonl").read_text().splitlines()
TOTALS = {"score": "total", "counts": "students"}


@pytest.mark.parametrize("case", list(map(json.loads, LINES)), ids=lambda case: case["id"])
def test_reference_value(case):
    frame = pd.DataFrame(case["frame"]["columns"])
    if "ordered" in case["frame"]:
        frame = frame.astype(pd.CategoricalDtype(case["frame"]["ordered"], ordered=True))
    result = getattr(frame.mastery, case["call"])(**case["kwargs"])
    for column, wanted in case["expect"].items():
        wanted = np.atleast_1d(np.array(wanted, dtype=float))
        np.testing.assert_allclose(result[column], wanted, rtol=0, atol=case["tolerance"])
        assert (result["note"][np.isnan(wanted)] != "").all()


@pytest.mark.parametrize("n_items", [10, 30, 50])
def test_huynh_on_table_1_gives_table_5b(n_items):
    test = pm.datasets.sat_statistics().set_index(["form", "n_items"]).loc[1, n_items]
    printed = pm.datasets.sat_experiment().query(
        "method == 'huynh' and size == 300 and n_items == @n_items"
    )
    table = pm.from_moments(test["mean"], test["sd"], n_items, 1586)
    cuts = [f"{percent}%" for percent in printed["percent"]]
    result = table.mastery.consistency(cuts, method="huynh", n_items=n_items, **TOTALS)
    np.testing.assert_allclose(result["consistency"], printed["mean"], atol=0.01)


@pytest.mark.parametrize(
    ("cut", "printed"), [(1, (0.05, 0.10, 0.17)), (2, (0.07, 0.14, 0.14)), (4, (0.05, 0.10, 0.17))]
)
def test_further_comments_table_2(cut, printed):
    shares = pm.datasets.four_item_test().mastery.crosstab(
        cut, n_items=4, method="huynh", ddof=0, **TOTALS
    )
    sample = (50 * shares).melt(ignore_index=False).reset_index().mastery
    asked = {"counts": "value", "confidence": 0.95}
    tables = (
        sample.consistency(**asked),
        sample.kappa(chance="uniform", **asked),
        sample.kappa(**asked),
    )
    assert [table["se"].item() for table in tables] == pytest.approx(printed, abs=0.005)


@pytest.mark.parametrize(("mean", "sd"), [(4.87, 2.0), (7.5, 0.6), (9.0, 0.0), (5.0, 5.0)])
def test_from_moments_has_the_moments(mean, sd):
    row = pm.from_moments(mean, sd, 10, 200).mastery.reliability(n_items=10, **TOTALS).iloc[0]
    assert (row["n"], row["mean"], row["sd"]) == pytest.approx((200, mean, sd), abs=1e-9)


def test_from_moments_refuses_an_impossible_spread():
    with pytest.raises(pm.MasteryError, match="have an sd from"):
        pm.from_moments(9.5, 4, 10, 100)
