"""Seeded properties that every method must have."""

import inspect

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import pandas_mastery as pm
from pandas_mastery.estimators.methods import METHODS

ONE_TEST = [name for name in METHODS if name != "swaminathan"]
SHARES = ["consistency", "accuracy", "false_pass", "false_fail"]
CALLS = {
    "summary": {"cut": [5, "70%"], "method": "all"},
    "consistency": {"levels": [4, 7, 10], "within": 1, "confidence": 0.9, "rng": 1},
    "kappa": {"levels": [4, 8], "weights": "quadratic", "method": "all"},
    "accuracy": {"cut": 8, "true_cut": 7.5, "method": "all"},
    "reliability": {"cut": [6, 9]},
    "model_fit": {},
    "fitted_scores": {"method": "all"},
    "items_needed": {"cut": 8, "target": 0.85},
    "crosstab": {"cut": [5, 8], "method": "all"},
}


def same(left, right):
    assert_frame_equal(left, right, rtol=0, atol=1e-7)


@pytest.mark.parametrize("call", CALLS)
def test_row_and_column_order_change_nothing(district, call):
    shuffled = district.sample(frac=1, random_state=1).sample(frac=1, axis=1, random_state=2)
    results = [getattr(pm, call)(f, by="classroom", **CALLS[call]) for f in (district, shuffled)]
    same(*results)


@pytest.mark.parametrize("call", CALLS)
def test_a_frequency_table_equals_its_rows(items, call):
    rows = items.sample(400, replace=True, random_state=0)
    table = rows.value_counts().rename("students").reset_index()
    same(
        getattr(pm, call)(table, counts="students", **CALLS[call]),
        getattr(pm, call)(rows, **CALLS[call]),
    )


@pytest.mark.parametrize("call", CALLS)
def test_each_group_equals_that_group_alone(district, call):
    rooms = np.repeat(["z", "one", "b", "pair", "a"], [40, 1, 30, 2, 47])
    frame = district.assign(
        classroom=pd.Categorical(rooms, ["z", "unused", "pair", "b", "one", "a"])
    )
    apart = {"pool": False} if "pool" in inspect.signature(getattr(pm, call)).parameters else {}
    together = getattr(frame.mastery, call)(by="classroom", **apart, **CALLS[call])
    assert together.index.unique("classroom").tolist() == ["z", "pair", "b", "one", "a"]
    for room, rows in frame.groupby("classroom", observed=True):
        alone, own = getattr(rows.mastery, call)(**CALLS[call]), together.loc[[room]]
        same(own.reset_index(drop=True), alone.reset_index(drop=True))


def test_every_interface_gives_one_answer(district, items):
    wanted = district.mastery.summary(8, by="classroom", method="huynh")
    grouped, asked = district.groupby("classroom"), {"cut": 8, "method": "huynh"}
    same(grouped.mastery.summary(**asked), wanted)
    same(grouped.pipe(pm.summary, **asked), wanted)
    same(grouped[list(items)].apply(pm.summary, **asked).droplevel(1), wanted)
    same(grouped["total"].mastery.summary(n_items=12, **asked), wanted)
    same(district["total"].mastery.summary(n_items=12, by=district["classroom"], **asked), wanted)
    flat = district.groupby("classroom", as_index=False).mastery.summary(**asked)
    same(flat, wanted.reset_index())


@pytest.mark.parametrize("against", ["retest", "truth"])
@pytest.mark.parametrize("size", [2, 3, 5, 30])
def test_tables_are_shares_even_in_tiny_groups(against, size):
    frame = pm.datasets.simulated_district(classrooms=150, students=size, n_items=6, rng=size)
    tables = frame.mastery.crosstab(levels=[2, 5], against=against, method="all", by="classroom")
    assert (tables >= 0).all(axis=None)
    np.testing.assert_allclose(tables.sum(axis=1).groupby(["classroom", "method"]).sum(), 1)


@pytest.mark.parametrize("method", ONE_TEST)
def test_results_stay_in_range_at_2000_items(method):
    frame = pm.datasets.simulated_district(classrooms=1, students=60, n_items=2000)
    table = frame.mastery.summary([1, "50%", "70%", 1999], method=method)
    assert table[SHARES].apply(lambda column: column.between(0, 1)).all(axis=None)
    assert table["kappa"].iloc[1:3].between(0.85, 1).all()


@pytest.mark.parametrize("seed", range(6))
def test_every_undefined_figure_has_a_note(seed):
    rng = np.random.default_rng(seed)
    n_items, rooms = seed + 1, np.repeat(np.arange(80), rng.integers(1, 6, 80))
    chance = rng.choice([0, 0.5, 0.9, 1], 80)[rooms, None]
    frame = pd.DataFrame(rng.random((len(rooms), n_items)) < chance).add_prefix("q")
    asked = {"by": rooms, "items": "^q"}
    for table in (
        frame.mastery.summary(method="all", **asked),
        frame.mastery.accuracy(method="all", **asked),
        frame.mastery.summary(pool=True, **asked),
        frame.mastery.reliability(1, **asked),
        frame.mastery.summary(pool=False, confidence=0.9, **asked),
        frame.mastery.items_needed(1, 0.7, "kappa", **asked),
        frame.mastery.model_fit(**asked).drop(columns=["a", "b", "lower", "upper", "k"]),
    ):
        figures = table.select_dtypes("number")
        assert not np.isinf(figures).any(axis=None)
        assert (table["note"][figures.isna().any(axis=1).to_numpy()] != "").all()
        shares = figures.filter(SHARES)
        assert not ((shares < 0) | (shares > 1 + 1e-12)).any(axis=None)


def test_help_shows_the_function_s_signature_and_docstring(district):
    shown = inspect.signature(district.mastery.consistency).parameters
    assert list(shown) == list(inspect.signature(pm.consistency).parameters)[1:]
    assert {"cut", "within", "items", "n_items", "missing"} <= set(shown)
    with pytest.raises(TypeError, match="Did you mean 'n_items'"):
        district.mastery.consistency(7, n_item=12)
