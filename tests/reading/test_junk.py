"""Whatever the frame, a method gives a table or a MasteryError, and changes nothing."""

import contextlib
import datetime
import decimal
import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import pandas_mastery as pm

JUNK = [
    *[
        None,
        np.nan,
        pd.NA,
        pd.NaT,
        np.inf,
        -1,
        9,
        0.5,
        2**70,
        1e300,
        True,
        1j,
        b"1",
        [1],
        {"a": 1},
        (),
    ],
    *["", " ", "-", "EX", "l", "1,0", "1/2", "50%", "1e999", "Average", "Points Possible", "pass"],
    *[
        decimal.Decimal("1"),
        datetime.date(2025, 1, 1),
        pd.Timedelta(1),
        "<script>",
        "1 / 0",
        "\u0661",
    ],
]
DTYPES = [
    *[int, float, bool, "float16", "uint64", "Int8", "Float64", "boolean", "category", str, object],
    *["string", "int64[pyarrow]", "bool[pyarrow]", "datetime64[ns]", "timedelta64[ns]", complex],
    pd.CategoricalDtype(range(4), ordered=True),
]
LABELS = [
    "total",
    "name",
    "id",
    "",
    0,
    1.5,
    None,
    ("a", 1),
    "dask",
    "q1",
    "item",
    "points",
    "$x$",
    "a;b;c;d",
    "note",
]
CUTS = [1, 2, "60%", 0.5, [1, 2], None, 0, "100%"]
BAD = [*JUNK, "all", -0.5, [], [[1]], np.array([1, 2]), object()]


def pick(rng, options):
    return options[rng.integers(len(options))]


def junk_frame(rng):
    n_rows, n_items = pick(rng, [0, 1, 2, 5, 14, 14, 14]), pick(rng, [1, 2, 2, 4, 6, 6])
    top = pick(rng, [2, 2, 2, 4])
    dtype = pick(rng, DTYPES) if rng.random() < 0.6 else int
    columns = [pd.Series(rng.integers(top, size=n_rows)) for _ in range(n_items)]
    for place, column in enumerate(columns):
        with contextlib.suppress(TypeError, ValueError):
            columns[place] = column.astype(pick(rng, DTYPES) if rng.random() < 0.08 else dtype)
    columns.append(
        pd.Series([pick(rng, ["a", "b", "b", None]) for _ in range(n_rows)], dtype=object)
    )
    for _ in range(pick(rng, [0, 0, 1, 3]) if n_rows else 0):
        place = rng.integers(len(columns))
        cells = columns[place].tolist()
        cells[rng.integers(n_rows)] = pick(rng, JUNK)
        columns[place] = pd.Series(cells, dtype=object)
    names = [pick(rng, LABELS) if rng.random() < 0.1 else f"q{i}" for i in range(n_items)]
    frame = pd.concat(columns, axis=1).set_axis(
        pd.Index([*names, "room"], tupleize_cols=False), axis=1
    )
    indexes = [
        pd.RangeIndex(n_rows),
        pd.Index(["x"] * n_rows, dtype=object),
        pd.date_range("2025", periods=n_rows),
        pd.MultiIndex.from_arrays([np.arange(n_rows) % 2, np.full(n_rows, np.nan)]),
        pd.CategoricalIndex(np.arange(n_rows) % 3),
    ]
    return frame.set_axis(pick(rng, indexes))


def junk_keywords(rng):
    readings = [
        *[
            {},
            {},
            {"items": "^q"},
            {"items": "^q", "max_score": 18},
            {"items": "^q", "missing": "drop"},
        ],
        *[{"score": "q0", "n_items": 3}, {"score": "q0", "max_score": 9, "reliability": 0.7}],
        *[{"forms": ["q0", "q1"]}, {"forms": ["q0", "q1"], "n_items": 3}, {"counts": "q0"}],
        {"forms": [["q0", "q1"], ["q2", "q3"]]},
    ]
    reading = pick(rng, readings) | pick(rng, [{}, {"by": "room"}])
    if rng.random() < 0.15:
        names = ["items", "score", "forms", "counts", "n_items", "max_score", "min_score", "by"]
        reading[pick(rng, [*names, "reliability", "missing", "ddof"])] = pick(rng, BAD)
    return reading


def calls(rng):
    def maybe(*usual):
        return pick(rng, BAD if rng.random() < 0.04 else usual)

    method = maybe(None, "all")
    return {
        "consistency": {"cut": maybe(*CUTS), "method": method, "within": maybe(0, 1)},
        "kappa": {
            "levels": maybe([1, 2], {"a": 1}, None),
            "weights": maybe(None, "linear"),
            "confidence": maybe(None, None, 0.9),
            "rng": maybe(0),
        },
        "accuracy": {"cut": maybe(*CUTS), "method": method, "true_cut": maybe(None, 1)},
        "summary": {"cut": maybe(*CUTS), "pool": maybe(False, True)},
        "crosstab": {"cut": maybe(*CUTS), "against": maybe("retest", "truth"), "method": method},
        "classify": {"cut": maybe(*CUTS), "prefix": maybe("")},
        "reliability": {"cut": maybe(*CUTS)},
        "model_fit": {},
        "fitted_scores": {},
        "items_needed": {"cut": maybe(1, "60%"), "target": maybe(0.6)},
        "compare_methods": {"cut": maybe(*CUTS), "sizes": maybe(5), "replications": maybe(2)},
    }


def outcomes(seed):
    rng = np.random.default_rng(seed)
    frame, reading = junk_frame(rng), junk_keywords(rng)
    before, found = frame.copy(), []
    attempts = [(name, own | reading) for name, own in calls(rng).items()]
    for name, keywords in [*attempts, ("score", {"key": pick(rng, [{"q0": 1}, "1010", *BAD])})]:
        try:
            found.append(type(getattr(frame.mastery, name)(**keywords)))
        except pm.MasteryError as error:
            assert len(str(error)) < 1500  # noqa: PT017
            found.append(pm.MasteryError)
    assert repr(frame.mastery).startswith(".mastery")
    assert frame.astype(str).equals(before.astype(str))
    assert frame.dtypes.equals(before.dtypes)
    return found


@pytest.mark.parametrize("first", range(0, 200, 20))
def test_a_table_or_a_refusal(first):
    found = {kind for seed in range(first, first + 20) for kind in outcomes(seed)}
    assert found == {pd.DataFrame, pm.MasteryError}


def test_checks_hold_with_pandera_switched_off():
    script = "from tests.reading.test_junk import outcomes; print([outcomes(s) for s in range(30)])"
    switched_off = os.environ | {"PANDERA_VALIDATION_ENABLED": "False"}
    printed = subprocess.check_output([sys.executable, "-c", script], env=switched_off, text=True)
    assert printed.strip() == str([outcomes(seed) for seed in range(30)])
