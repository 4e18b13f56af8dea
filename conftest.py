"""Gives docstring examples and the manual's code the names that they take for granted."""

import matplotlib
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

import pandas_mastery as pm

matplotlib.use("agg")


@pytest.fixture(autouse=True)
def _example_names(doctest_namespace):
    doctest_namespace.update(np=np, pd=pd, pm=pm)
    with pd.option_context("display.width", 200, "display.max_columns", 30):
        yield
    plt.close("all")
