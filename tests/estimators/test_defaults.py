"""No default figure comes from the prior, and none runs low."""

import numpy as np
import pandas as pd
import pytest

import pandas_mastery as pm
from pandas_mastery.estimators.items import with_errors
from pandas_mastery.estimators.tally import Tally
from tests.populations import Population


def odd_classes(n_items, rng, classes=150):
    """Guessers, perfect classes and ordinary ones, of 1 to 300 students."""
    sizes = rng.choice([1, 3, 6, 10, 25, 60, 300], classes)
    room = np.repeat(np.arange(classes), sizes)
    centre = rng.choice([-8, -3, -1.1, 0, 1, 3, 8], classes)[room]
    ability = centre + rng.choice([0, 0.3, 1], classes)[room] * rng.normal(size=len(room))
    chance = 1 / (1 + np.exp(np.linspace(-1, 1, n_items) - ability[:, None]))
    return pd.DataFrame(rng.random(chance.shape) < chance).add_prefix("q"), room


@pytest.mark.parametrize("pool", [None, False, True])
@pytest.mark.parametrize("n_items", [5, 20, 50])
def test_kappa_never_rises_as_the_cut_leaves_the_scores(n_items, pool):
    frame, room = odd_classes(n_items, np.random.default_rng(n_items))
    table = frame.mastery.kappa(by=room, pool=pool)
    kappas = table["kappa"].fillna(0).to_numpy().reshape(-1, n_items)
    totals = frame.sum(axis=1).groupby(room)
    stood = 0
    for kappa, lowest, highest in zip(kappas, totals.min(), totals.max(), strict=True):
        last = int(lowest < highest)  # start from the last cut that divides the class, if one does
        for leaving in (kappa[highest - last :], kappa[: lowest + last][::-1]):
            assert (np.diff(leaving) <= 1e-9).all()
            stood += (leaving[1:] > 0).sum()
    assert stood > 10
    assert (table["note"][table["kappa"].isna().to_numpy()] != "").all()


@pytest.mark.parametrize("pool", [False, True])
def test_guessers_and_perfect_classes_have_no_kappa_to_speak_of(pool):
    guesses = pd.DataFrame(np.random.default_rng(0).random((300, 50)) < 0.25)
    table = guesses.mastery.kappa(by=np.arange(300) % 2, pool=pool)
    assert table["kappa"].max() < 0.2
    assert table.query("cut >= 30")["note"].str.contains("one side of the cut").all()
    perfect = pd.DataFrame(np.ones((50, 10), dtype=int))
    assert perfect.mastery.kappa(by=np.arange(50) % 2, pool=pool)["kappa"].isna().all()


def test_bare_totals_allow_for_unequal_difficulty():
    rng = np.random.default_rng(0)
    bias = []
    for _ in range(8):
        population = Population.of("normal", 20, rng, difficulty_sd=1.1)
        totals = population.sample(1, 3000, rng)[0].filter(like="q").sum(axis=1)
        table = totals.mastery.summary(12, n_items=20, method=["empirical-bayes", "huynh"])
        bias.append(table["consistency"] - population.truth(12)["consistency"])
    default, huynh = np.mean(bias, axis=0)
    assert abs(default) < 0.01 < -huynh / 2
    used, kr21 = table["reliability"]
    assert kr21 == totals.mastery.reliability(n_items=20)["kr21"].item() < used
    assert table["sem"][0] == pytest.approx(table["sd"][0] * np.sqrt(1 - used))


def test_small_groups_are_pooled_and_the_others_stand_alone(district):
    rooms = np.repeat(["a", "b", "c", "d"], [1, 9, 10, 100])
    default, pooled, alone = (
        district.mastery.summary(8, by=rooms, pool=pool) for pool in (None, True, False)
    )
    assert default["note"].str.contains("pooled").tolist() == [True, True, False, False]
    wanted = pd.concat([pooled[:2], alone[2:]])
    pd.testing.assert_frame_equal(default.drop(columns="note"), wanted.drop(columns="note"))
    every = district.mastery.summary(8, by=rooms, method="all")
    pd.testing.assert_frame_equal(every.query("method == 'empirical-bayes'"), default)


def test_with_nothing_to_pool_a_figure_that_is_mostly_prior_is_blank():
    def summary(*totals, **asked):
        return pd.Series(totals).mastery.summary(119, n_items=170, **asked).iloc[0]

    for row in (summary(119, 121), summary(119, 121, by=np.arange(2)), summary(*range(116, 124))):
        assert row[["consistency", "kappa"]].isna().all()
        assert "mostly prior" in row["note"]
    assert 0.7 < summary(*range(90, 160, 10))["consistency"] < 0.95
    assert summary(119, 121, method="huynh")["consistency"] == pytest.approx(0.52, abs=0.02)


def test_one_reliability_gives_every_group_the_same_errors():
    rng = np.random.default_rng(0)
    population = Population.of("partial credit", 12, rng)
    frame, _ = population.sample(8, 1500, rng, icc=0.5)
    asked = {"cut": 22, "max_score": 36}
    alpha = frame.mastery.summary(items="^q", **asked)["reliability"].item()
    items = frame.mastery.summary(items="^q", by="group", **asked)
    totals = frame.filter(like="q").sum(axis=1)
    stated = totals.mastery.summary(by=frame["group"], reliability=alpha, **asked)
    assert (stated["reliability"] < alpha - 0.02).all()
    np.testing.assert_allclose(stated["reliability"], items["reliability"], atol=0.03)
    np.testing.assert_allclose(stated["consistency"], items["consistency"], atol=0.012)


def test_a_reliability_for_each_group_is_used_as_it_is():
    tally = Tally(np.array([0, 0, 1, 1]), np.array([3.0, 7, 2, 9]), np.full(4, 9.0), 2, 10.0)
    assert with_errors(tally, None, np.array([0.6, 0.8])).reliability.tolist() == [0.6, 0.8]


@pytest.mark.parametrize("spread", [0, 0.6])
def test_phi_takes_difficulty_for_error_and_points_not(spread):
    rng = np.random.default_rng(1)
    points, ability = np.repeat([1, 4], 15), rng.normal(0.8, 0.8, (4000, 1))

    def sit(ability, difficulty):
        return rng.binomial(points, 1 / (1 + np.exp(difficulty * spread - ability)))

    # Every student has two forms of their own, so difficulty is error.
    forms = [sit(ability, rng.normal(size=(4000, 30))).sum(axis=1) for _ in range(2)]
    found = [
        pm.reliability(pd.DataFrame(sit(ability, rng.normal(size=30))), max_score=75)["phi"]
        for _ in range(4)
    ]
    assert np.mean(found) == pytest.approx(np.corrcoef(forms)[0, 1], abs=0.025)
