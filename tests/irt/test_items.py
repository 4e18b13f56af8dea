"""Items' chances, totals and true scores, against enumeration."""

import itertools
from dataclasses import replace

import numpy as np
import pytest

from pandas_mastery.estimators.irt.curve import Curve, crossings
from pandas_mastery.estimators.irt.items import Items
from tests.irt.simulated import random_items, textbook_chances


def right_wrong(slopes, difficulties):
    slopes = np.array(slopes, dtype=float)
    return Items.of(slopes, (-slopes * difficulties)[:, None], np.tile([0.0, 1], (len(slopes), 1)))


@pytest.mark.parametrize("seed", range(5))
def test_totals_match_every_response_pattern(seed):
    rng = np.random.default_rng(seed)
    items, abilities = random_items(rng, [1, 3, 1, 2, 4, 1], mixed=True), rng.normal(0, 2, 7)
    each = [textbook_chances(items, item, abilities) for item in range(6)]
    totals = np.zeros((7, int(items.top) + 1))
    for pattern in itertools.product(*map(range, items.steps + 1)):
        chance = np.prod([chances[:, k] for chances, k in zip(each, pattern, strict=True)], axis=0)
        totals[:, int(items.marks[range(6), pattern].sum())] += chance
    np.testing.assert_allclose(items.score_chances(abilities), totals, atol=1e-14)
    scores = np.arange(totals.shape[1])
    moments = totals @ scores, totals @ scores**2 - (totals @ scores) ** 2
    np.testing.assert_allclose(items.moments(abilities), moments, atol=1e-10)


@pytest.mark.parametrize("graded", [False, True])
def test_certain_items_and_far_abilities(graded):
    items = replace(right_wrong([1, 1, 1], [-np.inf, np.inf, 0]), graded=np.full(3, graded))
    found = items.score_chances(np.array([-1e9, -50, 0, 1e9]))
    np.testing.assert_allclose(found[[0, 2, 3]], [[0, 1, 0, 0], [0, 0.5, 0.5, 0], [0, 0, 1, 0]])
    assert found[1, 2] == pytest.approx(np.exp(-50), rel=1e-9, abs=0)


@pytest.mark.parametrize(("centre", "unit"), [(0, 1), (500, 100), (3, -0.01)])
def test_the_curve_is_inverted_on_any_scale(centre, unit):
    items = random_items(np.random.default_rng(1), [1] * 20 + [3] * 4, mixed=True)
    slopes = items.slopes / unit
    moved = replace(items, slopes=slopes, intercepts=items.intercepts - slopes[:, None] * centre)
    abilities = np.linspace(-6, 6, 25)
    found = Curve.of(moved).ability(items.true_scores(abilities))
    np.testing.assert_allclose((found - centre) / unit, abilities, atol=1e-8)


def test_no_ability_lies_below_the_guessing_floor():
    items = replace(right_wrong([1] * 8, np.linspace(-1, 1, 8)), guessing=np.full(8, 0.25))
    errors = Curve.of(items).errors(np.array([1.9, 2, 5, 8]))
    np.testing.assert_allclose(errors @ np.arange(9), [np.nan, 2, 5, 8])
    assert not len(crossings(items, np.linspace(-9, 9, 50), np.array([1.9])))


def test_a_negative_slope_turns_the_curve_back():
    items = right_wrong([2, 2, 2, -0.5], 0)
    found = crossings(items, np.linspace(-20, 20, 200), np.array([3.05]))
    assert len(found) == 2
    np.testing.assert_allclose(items.true_scores(found), 3.05)
    assert Curve.of(items).ability(np.array([3.05])) == pytest.approx(found.min())
