"""Reliability coefficients that need no model of true scores."""

import numpy as np

from pandas_mastery.arrays import Floats
from pandas_mastery.estimators.items import ItemMoments, item_error
from pandas_mastery.estimators.tally import Tally


def variance_components(tally: Tally, items: ItemMoments) -> tuple[Floats, Floats]:
    """The variance of true totals, and of their errors when forms differ in difficulty.

    From the students by items analysis of variance, with each item weighed by its points.
    """
    if items.concentration is not None:  # each student had a form of their own
        error = item_error(tally, items)
        return tally.corrected(tally.variance, ddof=1) - error, error
    points = items.points
    # Highest marks can fall short of the points. The top of the scale may prove them all equal.
    if np.isclose(points.max() * len(points), tally.top) or not points.any():
        points = np.ones_like(points)
    shares = points / points.sum()
    concentration = float(shares @ shares)
    relative = tally.corrected(item_error(tally, items, concentration), ddof=1)
    means = items.sums / tally.size[:, None]
    between_items = ((means - means.sum(axis=1, keepdims=True) * shares) ** 2).sum(axis=1)
    difficulty = np.maximum(between_items / (1 - concentration) - relative / tally.size, 0)
    return tally.corrected(tally.variance, ddof=1) - relative, relative + difficulty


def binomial_error(tally: Tally) -> Floats:
    """The same error for right/wrong items, which the totals alone determine."""
    return tally.room / (tally.top - 1) if tally.top > 1 else np.full(tally.n_groups, np.nan)


def phi(true_variance: Floats, error: Floats) -> Floats:
    """Brennan and Kane's index of dependability."""
    return np.where(true_variance + error > 1e-12, true_variance / (true_variance + error), np.nan)


def phi_at_cut(tally: Tally, error: Floats, cuts: Floats) -> Floats:
    """Brennan and Kane's (1977) dependability of distances from the cut."""
    return _share_not_error(tally, tally.variance, error, cuts)


def livingston_k2(tally: Tally, cuts: Floats) -> Floats:
    """Livingston's (1972) reliability of distances from the cut."""
    variance = tally.corrected(tally.variance)
    return _share_not_error(tally, variance, variance * (1 - tally.reliability), cuts)


def _share_not_error(tally: Tally, variance: Floats, error: Floats, cuts: Floats) -> Floats:
    squared_distance = variance[:, None] + (tally.mean[:, None] - cuts) ** 2
    return np.where(squared_distance > 0, 1 - error[:, None] / squared_distance, np.nan)
