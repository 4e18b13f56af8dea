"""The calibration, against a general optimiser on a plainly written likelihood."""

from dataclasses import replace

import numpy as np
import pytest
import scipy

from pandas_mastery.estimators.irt.calibration import TooFewItems, calibrate
from pandas_mastery.estimators.irt.responses import Responses, TooManyMarks
from tests.irt.simulated import log_likelihood, random_items, sit


def simulate(seed, steps, students):
    rng = np.random.default_rng(seed)
    items = random_items(rng, steps)
    return items, sit(rng, items, rng.normal(size=students))


def fitted(marks, blank=None, weights=None, common_slope=False, **options):
    return calibrate(Responses(marks, blank, weights).fold, common_slope, **options)


def assert_same(first, second, atol=1e-9):
    np.testing.assert_allclose(first.slopes, second.slopes, atol=atol)
    np.testing.assert_allclose(first.intercepts, second.intercepts, atol=atol)


@pytest.mark.parametrize("common_slope", [False, True])
@pytest.mark.parametrize("blanks", [0, 0.25])
def test_no_other_parameters_are_more_likely(common_slope, blanks):
    _, marks = simulate(0, [1, 1, 2, 1, 3], 200)
    blank = np.random.default_rng(1).random(marks.shape) < blanks if blanks else None
    found = fitted(marks, blank, common_slope=common_slope)
    has = np.isfinite(found.items.intercepts)

    def items_at(place):
        intercepts = np.full(has.shape, -np.inf)
        intercepts[has] = place[: has.sum()]
        return replace(found.items, slopes=place[has.sum() :] * np.ones(5), intercepts=intercepts)

    best = scipy.optimize.minimize(
        lambda place: -log_likelihood(items_at(place), marks, blank, nodes=61),
        np.append(np.zeros(has.sum()), np.ones(1 if common_slope else 5)),
    )
    assert found.converged
    assert found.log_likelihood == pytest.approx(-best.fun, abs=1e-3)
    assert_same(found.items, items_at(best.x), atol=0.005)


def test_the_lsat_data_give_their_well_known_fit():
    # Bock and Lieberman (1970), section 6: the 32 patterns of five items, in binary order.
    counts = [3, 6, 2, 11, 1, 1, 3, 4, 1, 8, 0, 16, 0, 3, 2, 15]
    counts += [10, 29, 14, 81, 3, 28, 15, 80, 16, 56, 21, 173, 11, 61, 28, 298]
    patterns = np.indices([2] * 5, dtype=np.uint8).reshape(5, -1)
    found = fitted(patterns, weights=np.array(counts, dtype=float))
    assert found.log_likelihood == pytest.approx(-2466.653, abs=1e-3)
    np.testing.assert_allclose(found.items.slopes, [0.825, 0.723, 0.890, 0.689, 0.657], atol=2e-3)


def test_a_long_sharp_test_gets_enough_nodes():
    rng = np.random.default_rng(4)
    items = random_items(rng, [2] * 80)
    items = replace(items, slopes=2 * items.slopes)
    marks = sit(rng, items, rng.normal(size=400))
    found = fitted(marks)
    plainly = log_likelihood(found.items, marks, nodes=801)
    assert found.log_likelihood == pytest.approx(plainly, abs=1e-3)


def test_parameters_are_recovered_with_a_negative_slope():
    rng = np.random.default_rng(5)
    items = random_items(rng, [1] * 10 + [3] * 3)
    items.slopes[2] = -0.8
    found = fitted(sit(rng, items, rng.normal(size=30_000)))
    assert found.passes < 15
    assert_same(found.items, items, atol=0.15)


def test_weights_count_as_copies_and_have_no_scale():
    _, marks = simulate(6, [1, 2, 1, 1, 1, 1], 300)
    weights = np.random.default_rng(6).integers(0, 4, 300)
    copied = fitted(np.repeat(marks, weights, axis=1))
    assert_same(fitted(marks, weights=weights / 400).items, copied.items, atol=1e-6)


def test_parts_give_what_the_whole_does():
    _, marks = simulate(7, [1, 3, 1, 1, 2, 1], 600)
    marks = marks[:, marks.sum(axis=0).argsort()]  # so that parts lack some marks
    blank = np.zeros(marks.shape, dtype=bool)
    blank[0, :50] = True
    parts = (
        Responses(marks[:, :50], blank[:, :50]),
        Responses(marks[:, :0]),
        Responses(marks[:, 50:]),
    )
    found = calibrate(lambda measure, add: add([measure(part) for part in parts]), False)
    assert_same(found.items, fitted(marks, blank).items)


def test_categories_are_the_distinct_marks():
    _, numbers = simulate(8, [1, 2, 2, 1], 500)
    marks = np.array([[0, 2, 2], [0, 0.5, 3], [1, 2, 3], [-1, 1, 1]])
    found = fitted(np.take_along_axis(marks, numbers.astype(int), axis=1))
    np.testing.assert_array_equal(found.items.marks, marks)
    assert_same(found.items, fitted(numbers).items)


@pytest.mark.parametrize("common_slope", [False, True])
def test_items_with_one_mark_or_none_change_nothing(common_slope):
    _, marks = simulate(9, [1] * 6, 300)
    more = np.vstack([marks, np.ones((2, 300), np.uint8), np.zeros((1, 300), np.uint8)])
    blank = np.zeros(more.shape, dtype=bool)
    blank[7] = True
    found = fitted(more, blank, common_slope=common_slope)
    assert found.constant.tolist() == [False] * 6 + [True] * 3
    alone = fitted(marks, common_slope=common_slope).items
    np.testing.assert_allclose(found.items.slopes[:6], alone.slopes, atol=1e-3)
    at = np.array([-1.0, 2])
    np.testing.assert_allclose(found.items.true_scores(at), alone.true_scores(at) + 1, atol=1e-3)


def test_a_slope_without_a_maximum_is_flagged():
    _, marks = simulate(10, [1] * 8, 500)
    found = fitted(np.vstack([marks, marks[:1]]))
    assert np.flatnonzero(found.unbounded).tolist() == [0, 8]


def test_stopping_early_is_not_convergence():
    assert not fitted(simulate(11, [1] * 8, 500)[1], most_passes=3).converged


def test_items_that_share_nothing_have_a_flat_slope():
    patterns = np.indices([2] * 4, dtype=np.uint8).reshape(4, -1)
    weights = 1.0 + (patterns.sum(axis=0) == 2)
    assert fitted(patterns, weights=weights, common_slope=True).flat.all()


def test_an_item_given_alone_is_flagged():
    _, marks = simulate(12, [1] * 6, 400)
    blank = (np.arange(6) == 5)[:, None] != (np.arange(400) < 50)
    assert np.flatnonzero(fitted(marks, blank).isolated).tolist() == [5]


def test_what_cannot_be_fitted_is_refused():
    with pytest.raises(TooFewItems):
        fitted(simulate(13, [1, 1], 100)[1])
    with pytest.raises(TooManyMarks):
        fitted(np.random.default_rng(0).random((4, 300)))
