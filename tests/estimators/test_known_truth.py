"""The default method and pooling on simulated tests. The benchmark goes further."""

import numpy as np
import pandas as pd
import pytest

import pandas_mastery  # noqa: F401
from tests.populations import KINDS, Population


@pytest.mark.parametrize("kind", KINDS)
def test_a_large_sample_recovers_the_truth(kind):
    rng = np.random.default_rng(1)
    population = Population.of(kind, 20, rng)
    frame, ability = population.sample(1, 20_000, rng)
    cut, asked = population.max_score * 7 // 10, {"max_score": population.max_score}
    row = frame.mastery.summary(cut, **asked).iloc[0]
    for name, truth in population.truth(cut).items():
        assert row[name] == pytest.approx(truth, abs=0.035 if name == "kappa" else 0.015)
    students = frame.mastery.classify(cut, **asked)
    assert (students["true_score"] - population.true_scores[ability]).mean() == pytest.approx(
        0, abs=0.1
    )


@pytest.mark.parametrize("step", [None, 1, 10])
def test_scale_scores_recover_the_truth(step):
    rng = np.random.default_rng(0)
    true = rng.normal(500, 80, 30_000)
    forms = np.clip(true + rng.normal(0, 32, (2, len(true))), 200, 800)
    first, second = forms if step is None else np.round(forms / step) * step
    asked = {"min_score": 200, "max_score": 800, "reliability": np.corrcoef(first, second)[0, 1]}
    row = pd.Series(first).mastery.summary(520, **asked).iloc[0]
    assert row["consistency"] == pytest.approx(
        np.mean((first >= 520) == (second >= 520)), abs=0.012
    )
    assert row["false_pass"] == pytest.approx(np.mean((first >= 520) & (true < 520)), abs=0.008)
    truth = pd.Series(first).mastery.crosstab(520, against="truth", **asked)
    assert truth["pass"].sum() == pytest.approx(np.mean(first >= 520))


def test_errors_never_exceed_the_observed_rates():
    frame, _ = Population.of("ceiling", 10, np.random.default_rng(0)).sample(
        300, 6, np.random.default_rng(1)
    )
    for pool in (False, True):
        table = frame.mastery.accuracy([4, 7, 9], by="group", pool=pool)
        assert (table["false_pass"] <= table["pass_rate"] + 1e-12).all()
        assert (table["false_fail"] <= 1 - table["pass_rate"] + 1e-12).all()


def test_the_default_beats_huynh_and_pooling_beats_both():
    rng = np.random.default_rng(3)
    population = Population.of("skewed", 12, rng)
    frame, ability = population.sample(300, 12, rng, icc=0.2)
    passes = population.pass_chance(8)[ability].reshape(300, 12)
    expected = (passes**2 + (1 - passes) ** 2).mean(axis=1)
    pooled, default, huynh = (
        np.sqrt(
            np.mean(
                (frame.mastery.consistency(8, by="group", **how)["consistency"] - expected) ** 2
            )
        )
        for how in ({"pool": True}, {}, {"method": "huynh"})
    )
    assert pooled < default < 0.9 * huynh


def test_pooling_gives_a_group_of_one_its_own_figure(district):
    table = district.mastery.summary(8, by=np.arange(len(district)), pool=True)
    by_score = table.groupby("mean")["consistency"].mean()
    assert table["consistency"].between(0.5, 1).all()
    assert by_score[12] > by_score[8] + 0.2
    assert np.allclose(table["reliability"], district.mastery.reliability()["alpha"].item())
