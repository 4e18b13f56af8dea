"""Rudner's and Lee's figures from closed forms, enumeration and quadrature, as each case says."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import pandas_mastery as pm

LINES = Path(__file__).with_name("reference.jsonl").read_text().splitlines()


def built(value):
    if not isinstance(value, dict):
        return value
    if "builder" in value:
        return pm.from_parameters(*map(built, value["args"]))
    return pd.DataFrame(value["columns"], index=value.get("labels"))


@pytest.mark.parametrize("case", list(map(json.loads, LINES)), ids=lambda case: case["id"])
def test_reference_value(case):
    keywords = {name: built(value) for name, value in case["kwargs"].items()}
    result = getattr(pm, case["call"])(built(case["frame"]), **keywords)
    for column, wanted in case["expect"].items():
        np.testing.assert_allclose(result[column], wanted, rtol=0, atol=1e-8)
