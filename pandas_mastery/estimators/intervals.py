"""Intervals for two forms, from the report's variances."""

from typing import NamedTuple

import numpy as np
import scipy

from pandas_mastery.arrays import Floats
from pandas_mastery.estimators import indices
from pandas_mastery.estimators.model import Figures


class Interval(NamedTuple):
    se: Floats
    low: Floats
    high: Floats


def two_form_intervals(
    tables: Floats, size: Floats, rule: indices.Agreement, confidence: float
) -> dict[str, Interval]:
    """Intervals for the consistency and kappa of observed tables."""
    z = float(scipy.special.ndtri((1 + confidence) / 2))
    n = size[:, None]
    figures, errors = indices.agreement(tables, rule), _standard_errors(tables, n, rule)
    # As Agresti and Coull do, add z^2 students, so that full agreement in a small class still
    # has an interval. Half of them agree, whatever the number of levels.
    same = np.eye(tables.shape[-1])
    added = (same / same.sum() + (1 - same) / max((1 - same).sum(), 1)) / 2
    padded = (tables * n[..., None, None] + z**2 * added) / (n + z**2)[..., None, None]
    centres, widths = indices.agreement(padded, rule), _standard_errors(padded, n + z**2, rule)
    return {
        name: Interval(
            errors[name],
            np.minimum(np.maximum(centres[name] - z * widths[name], least), figures[name]),
            np.maximum(np.minimum(centres[name] + z * widths[name], 1), figures[name]),
        )
        for name, least in (("consistency", 0), ("kappa", -1))
    }


def _standard_errors(tables: Floats, n: Floats, rule: indices.Agreement) -> Figures:
    """The binomial's, and Fleiss, Cohen and Everitt's (1969) for kappa."""
    errors = {}
    for name, slopes in indices.agreement_slopes(tables, rule).items():
        mean = (tables * slopes).sum(axis=(-2, -1), keepdims=True)
        errors[name] = np.sqrt((tables * (slopes - mean) ** 2).sum(axis=(-2, -1)) / n)
    return errors
