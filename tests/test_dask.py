import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster
from pandas.testing import assert_frame_equal

import pandas_mastery as pm
import pandas_mastery.dask

CALLS = {
    "summary": {"cut": [6, "70%"], "method": "all"},
    "consistency": {"cut": 8, "pool": True, "confidence": 0.9, "rng": 0},
    "kappa": {"cut": 8, "forms": ["total", "retest_total"], "confidence": 0.9},
    "accuracy": {"levels": [5, 9], "score": "total", "n_items": 12},
    "crosstab": {"cut": 8},
    "reliability": {"cut": 8},
    "model_fit": {},
    "fitted_scores": {},
    "items_needed": {"cut": 8},
}


@pytest.fixture
def frame(district):
    frame = district.sample(frac=1, random_state=0).reset_index(drop=True).astype({"q03": float})
    frame.loc[[4, 90], "q03"] = np.nan
    year = np.where(frame.index % 11 == 0, np.nan, 2025 + frame.index % 2)
    return frame.assign(year=year, classroom=frame["classroom"].astype("category"))


def partitioned(frame):
    """Groups straddle the partitions, and the first and a middle one are empty."""
    pieces = [frame.iloc[a:b] for a, b in [(0, 0), (0, 1), (1, 50), (50, 50), (50, 99), (99, None)]]
    return dd.from_map(lambda piece: piece, pieces, meta=frame.iloc[:0])


@pytest.mark.parametrize("by", [None, "classroom", ["year", "classroom"]], ids=str)
@pytest.mark.parametrize("call", CALLS)
def test_results_equal_pandas(frame, call, by):
    results = [getattr(f.mastery, call)(by=by, **CALLS[call]) for f in (partitioned(frame), frame)]
    assert_frame_equal(*results, rtol=0, atol=1e-9)


@pytest.mark.parametrize("by", [None, ["year", "classroom"]], ids=str)
def test_classify_stays_a_dask_frame(frame, by):
    students = partitioned(frame).mastery.classify(8, by=by)
    assert_frame_equal(students.compute(), frame.mastery.classify(8, by=by))


def test_the_scale_is_settled_for_the_whole_frame(items):
    marks = items.copy()
    marks.iloc[100:] *= 2  # only the last partition shows that there is partial credit
    assert_frame_equal(
        partitioned(marks).mastery.summary(9, max_score=24), marks.mastery.summary(9, max_score=24)
    )


@pytest.mark.parametrize("late", ["12/20", "60%"])
def test_partitions_in_different_units_are_refused(late):
    frame = pd.DataFrame({"mark": ["6/10", "7/10"] * 49 + ["6/10"] + [late] * 21})
    with pytest.raises(pm.MasteryError, match="'mark' are out of different maxima"):
        partitioned(frame).mastery.consistency("60%", score="mark", reliability=0.7)


def test_labels_are_settled_for_the_whole_frame():
    frame = pd.DataFrame({"a": ["x", "y"] * 59 + ["z", "y"], "b": ["x", "y", "y"] * 40})
    assert_frame_equal(partitioned(frame).mastery.kappa(), frame.mastery.kappa())


def test_on_two_worker_processes(frame):
    def refusal(data):
        with pytest.raises(pm.MasteryError) as error:
            data.mastery.summary(8)
        return str(error.value)

    options = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=2, **options) as cluster, Client(cluster):
        many = dd.from_pandas(frame, npartitions=20)
        assert_frame_equal(
            many.mastery.summary(8, by="classroom"), frame.mastery.summary(8, by="classroom")
        )
        assert_frame_equal(many.mastery.classify(8).compute(), frame.mastery.classify(8))
        for cell in (9, np.inf):
            frame.loc[117, "q03"] = cell
            assert refusal(partitioned(frame)) == refusal(frame)
            assert "row 117" in refusal(frame)
