"""Rudner's and Lee's tables, on arrays."""

import numpy as np
import pytest
import scipy

from pandas_mastery.estimators.irt import lee, rudner
from pandas_mastery.estimators.irt.placing import tables
from pandas_mastery.estimators.irt.population import normal_nodes
from pandas_mastery.estimators.levels import Cuts
from tests.irt.simulated import random_items


def cuts_at(items, passing):
    return Cuts(np.array(passing, dtype=float), np.array(passing) / items.top)


def test_groups_are_added_up_across_blocks():
    rng = np.random.default_rng(0)
    group = np.sort(np.append(rng.choice([0, 1, 3, 4], 5000), np.full(40_000, 2)))
    scores, errors, shares = rng.normal(size=45_000), *rng.uniform(0.2, 0.6, (2, 45_000))
    cuts = np.array([[-1, 0.5], [0, 2]])
    found = tables(rudner.placer(scores, errors, Cuts(cuts, cuts)), group, shares, (6, 2, 3))
    for which, (low, high) in enumerate(cuts):
        chances = np.diff(
            scipy.stats.norm.cdf([[-99], [low], [high], [99]], scores, errors), axis=0
        )
        true = np.digitize(scores, [low, high]) == np.arange(3)[:, None]
        for each in range(6):
            weighted = (chances * shares * (group == each)).T
            np.testing.assert_allclose(found.retest[each, which], chances @ weighted, atol=1e-9)
            np.testing.assert_allclose(found.truth[each, which], true @ weighted, atol=1e-9)


def test_far_levels_keep_their_precision():
    placing = rudner.placer(np.array([-10.0, 10]), np.ones(2), Cuts(*np.zeros((2, 1, 1))))(
        slice(None)
    )
    np.testing.assert_allclose(placing.observed[0, [1, 0], [0, 1]], 7.619853024160527e-24)


@pytest.mark.parametrize("steps", [[1], [1] * 30, [1, 2, 5, 1, 3]])
def test_many_abilities_are_placed_as_each_would_be_alone(steps):
    rng = np.random.default_rng(2)
    items = random_items(rng, steps, mixed=True)
    abilities = np.append([-999, 40], rng.normal(size=20_000))
    cuts = cuts_at(items, [[np.ceil(items.top * 0.6)]])
    many = lee.placer(items, abilities, cuts)(slice(300))
    passes = items.score_chances(abilities[:300])[:, int(cuts.passing.item()) :].sum(axis=1)
    np.testing.assert_allclose(many.observed[0], [1 - passes, passes], atol=1e-8)
    reaches = items.true_scores(abilities[:300]) >= cuts.passing.item() - 1e-9
    np.testing.assert_array_equal(many.true[0, 1], reaches)


@pytest.mark.parametrize(("mean", "sd"), [(0, 1), (0.4, 0.05), (-2, 30)])
def test_a_normal_population_matches_adaptive_quadrature(mean, sd):
    items = random_items(np.random.default_rng(3), [1] * 8 + [3], mixed=True)
    cut = round(items.true_scores(np.array([0.4])).item())
    abilities, shares = normal_nodes(items, mean, sd, np.array([cut]))
    place = lee.placer(items, abilities, cuts_at(items, [[cut]]))
    found = tables(place, np.zeros(len(shares), int), shares, (1, 1, 2)).truth[0, 0]

    def passing(ability):
        chance = items.score_chances(np.array([ability]))[0, cut:].sum()
        return chance * np.exp(-(((ability - mean) / sd) ** 2) / 2) / (sd * np.sqrt(2 * np.pi))

    edge = scipy.optimize.brentq(lambda x: items.true_scores(np.array([x])).item() - cut, -5, 5)
    false_pass, _ = scipy.integrate.quad(passing, min(mean - 9 * sd, edge), edge, epsabs=1e-10)
    assert found[0, 1] == pytest.approx(false_pass, abs=1e-8)
    assert found[0].sum() == pytest.approx(scipy.stats.norm.cdf(edge, mean, sd), abs=1e-8)
