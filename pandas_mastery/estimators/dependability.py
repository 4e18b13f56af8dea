"""Reliability coefficients that need no model of true scores."""

import numpy as np

from pandas_mastery.arrays import Floats
from pandas_mastery.estimators.tally import Tally


def absolute_error(tally: Tally, error: Floats, item_means: Floats) -> Floats:
    """The error variance of a total when items differ in difficulty from form to form.

    From the students by items analysis of variance; `error` is alpha's, divided by N.
    """
    n_items = item_means.shape[1]
    relative = tally.corrected(error, ddof=1)
    between_items = n_items * item_means.var(axis=1) * n_items / max(n_items - 1, 1)
    return np.asarray(relative + np.maximum(between_items - relative / tally.size, 0))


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
