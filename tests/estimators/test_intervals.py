"""Intervals cover the truth as often as they say."""

import numpy as np
import pandas as pd
import pytest

import pandas_mastery  # noqa: F401
from tests.populations import Population


@pytest.mark.parametrize(
    ("kind", "n_items", "size"), [("normal", 12, 25), ("skewed", 60, 25), ("guessing", 30, 200)]
)
@pytest.mark.parametrize("confidence", [0.8, 0.95])
def test_coverage(kind, n_items, size, confidence):
    rng = np.random.default_rng(0)
    population, cut = Population.of(kind, n_items, rng), n_items * 2 // 3
    frame, _ = population.sample(300, size, rng)
    table = frame.mastery.summary(cut, by="group", confidence=confidence)
    for name, truth in population.truth(cut).items():
        covered = (table[f"{name}_low"] <= truth) & (truth <= table[f"{name}_high"])
        assert 0.25 < (1 - covered.mean()) / (1 - confidence) < 1.9


@pytest.mark.parametrize("size", [1, 2, 6, 25])
def test_pooled_intervals_cover_these_very_students(size):
    rng = np.random.default_rng(size)
    population = Population.of("normal", 10, rng)
    frame, ability = population.sample(300, size, rng, icc=0.2)
    passes = population.pass_chance(7)[ability]
    passed = frame.filter(like="q").sum(axis=1) >= 7
    truths = {
        "consistency": pd.Series(passes**2 + (1 - passes) ** 2),
        "accuracy": passed == (population.true_scores[ability] >= 7),
    }
    table = frame.mastery.summary(7, by="group", pool=True, confidence=0.95)
    for name, each in truths.items():
        truth = each.groupby(frame["group"]).mean()
        assert truth.between(table[f"{name}_low"], table[f"{name}_high"]).mean() > 0.9
        error = np.sqrt(((table[name] - truth) ** 2).mean())
        assert np.sqrt((table[f"{name}_se"] ** 2).mean()) == pytest.approx(error, rel=0.25)


@pytest.mark.parametrize(
    "method", ["empirical-bayes", "huynh", "peng-subkoviak", "subkoviak", "livingston-lewis"]
)
def test_the_standard_error_is_the_spread_between_samples(method):
    rng = np.random.default_rng(4)
    frame, _ = Population.of("normal", 40, rng).sample(200, 80, rng)
    table = frame.mastery.summary(26, by="group", method=method, confidence=0.95)
    for name in ("consistency", "kappa", "accuracy", "false_pass"):
        assert table[f"{name}_se"].mean() == pytest.approx(table[name].std(), rel=0.25)
        assert table[name].between(table[f"{name}_low"], table[f"{name}_high"]).all()


def test_a_fractional_size_lies_between_the_whole_ones(district):
    table = district["total"].value_counts(normalize=True).rename("students").reset_index()
    errors = [
        table.assign(students=table["students"] * size)
        .mastery.consistency(8, score="total", counts="students", n_items=12, confidence=0.9)["se"]
        .item()
        for size in (40, 40.5, 41)
    ]
    assert errors[0] > errors[1] > errors[2]


def test_an_interval_does_not_depend_on_the_other_cuts(district):
    one, every = (district.mastery.accuracy(cut, confidence=0.9) for cut in (8, None))
    pd.testing.assert_frame_equal(every.query("cut == 8").reset_index(drop=True), one)
