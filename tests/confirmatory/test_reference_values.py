"""Values from the paper, from vegan, sna, scikit-bio and esda, and from enumeration in integers.

Each line of reference.jsonl names its source. Apart from the paper's tables, the data are made up.
"""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import pandas_mastery as pm
from pandas_mastery import confirmatory

LINES = Path(__file__).with_name("reference.jsonl").read_text().splitlines()


def decode(value):
    match value:
        case {"dataset": name}:
            return getattr(pm.datasets, name)()
        case {"dict": entries}:
            return {key: decode(each) for key, each in entries.items()}
        case {"matrix": rows, "labels": labels}:
            return pd.DataFrame(rows, labels, labels)
        case {"series": values, "labels": labels}:
            return pd.Series(values, labels)
        case {"builder": name, "args": arguments}:
            return getattr(pm, name)(*map(decode, arguments))
        case {"columns": columns}:
            return pd.DataFrame(columns, value.get("labels"))
    return value


@pytest.mark.parametrize("case", list(map(json.loads, LINES)), ids=lambda case: case["id"])
def test_reference_value(case):
    keywords = {name: decode(value) for name, value in case["kwargs"].items()}
    result = getattr(confirmatory, case["call"])(decode(case["frame"]), **keywords)
    for column, wanted in case["expect"].items():
        if wanted is None:
            assert np.isnan(result[column].item())
            assert result["note"].item()
        else:
            assert result[column].tolist() == pytest.approx(
                np.atleast_1d(wanted), abs=case["tolerance"]
            )


def test_the_reference_distribution_agrees_with_the_papers_table_3():
    gaps = pm.abs_diff(pm.datasets.glushko_class_sizes())
    null = pm.datasets.glushko().mastery.null_distribution(gaps, method="exact")["statistic"]
    printed = {-0.162: 0.01, -0.117: 0.05, -0.07: 0.2, -0.009: 0.5, 0.115: 0.9, 0.273: 0.99}
    for r, share in printed.items():
        assert (null <= r).mean() == pytest.approx(
            share, abs=3 * (share * (1 - share) / 1000) ** 0.5
        )
