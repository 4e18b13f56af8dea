import itertools

import numpy as np
import pandas as pd
import pytest

import pandas_mastery as pm
from pandas_mastery.frames.groups import split


@pytest.fixture
def frame():
    rng = np.random.default_rng(0)
    size = 60
    return pd.DataFrame(
        {
            "value": rng.random(size),
            "room": rng.choice(np.array(["b", "a", "c", None]), size),
            "band": pd.Categorical(rng.choice(np.array(["z", "x", None]), size), ["z", "y", "x"]),
            "year": rng.choice([2026, 2024, np.nan], size),
            "day": pd.Timestamp("2025-01-01")
            + pd.to_timedelta(rng.choice([0, 40, 130], size), "D"),
        },
        index=pd.Index(rng.integers(4, size=size), name="seat"),
    )


KEYS = ["room", "band", ["band", "room"], ["year", "band"], "seat", ["seat", "band"], "month"]


@pytest.mark.parametrize("key", KEYS, ids=str)
def test_rows_get_the_labels_of_pandas_own_aggregation(frame, key):
    for sort, observed, dropna in itertools.product([True, False], repeat=3):
        by = pd.Grouper(key="day", freq="MS") if key == "month" else key
        grouped = frame.groupby(by, sort=sort, observed=observed, dropna=dropna)
        rows, groups = split(grouped)
        wanted = grouped["value"].sum()
        kept = groups.codes >= 0
        sums = np.bincount(groups.codes[kept], rows["value"][kept], groups.count)
        pd.testing.assert_index_equal(groups.keys, wanted.index)
        np.testing.assert_allclose(sums, wanted)
        pd.testing.assert_frame_equal(rows, frame)


def test_a_selection_is_respected(frame):
    rows, _ = split(frame.groupby("room")[["value"]])
    assert list(rows) == ["value"]


def test_a_misspelt_key_is_named(frame):
    with pytest.raises(pm.MasteryError, match="Did you mean 'room'"):
        split(frame, "Room")
