"""What all intervals share, and those of two forms, from the report's variances."""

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

    def around(self, estimate: Floats) -> "Interval":
        """Widen the ends to hold the estimate. Where there is none, there is no interval."""
        se = np.where(np.isnan(estimate), np.nan, self.se)
        return Interval(se, np.minimum(self.low, estimate), np.maximum(self.high, estimate))


def to_angle(shares: Floats) -> Floats:
    """The arcsine scale, on which a share's error hardly depends on its size."""
    return np.asarray(np.arcsin(np.sqrt(np.clip(shares, 0, 1))))


def from_angle(angles: Floats) -> Floats:
    return np.asarray(np.sin(np.clip(angles, 0, np.pi / 2)) ** 2)


def table_error(tables: Floats, slopes: Floats, size: Floats) -> Floats:
    """The standard error of a figure of counted tables, given what each entry adds to it."""
    mean = (tables * slopes).sum(axis=(-2, -1), keepdims=True)
    return np.asarray(np.sqrt((tables * (slopes - mean) ** 2).sum(axis=(-2, -1)) / size))


def two_form_intervals(
    tables: Floats, size: Floats, credit: indices.Credit, confidence: float
) -> dict[str, Interval]:
    """Intervals for the consistency and kappa of observed tables."""
    z = float(scipy.special.ndtri((1 + confidence) / 2))
    n = size[:, None]
    figures, errors = indices.agreement(tables, credit), _standard_errors(tables, n, credit)
    # As Agresti and Coull do, add z^2 students, so that full agreement in a small class still
    # has an interval. Half of them agree, whatever the number of levels.
    same = np.eye(tables.shape[-1])
    added = (same / same.sum() + (1 - same) / max((1 - same).sum(), 1)) / 2
    padded = (tables * n[..., None, None] + z**2 * added) / (n + z**2)[..., None, None]
    centres, widths = indices.agreement(padded, credit), _standard_errors(padded, n + z**2, credit)
    return {
        name: Interval(
            errors[name],
            np.maximum(centres[name] - z * widths[name], least),
            np.minimum(centres[name] + z * widths[name], 1),
        ).around(figures[name])
        for name, least in (("consistency", 0), ("kappa", -1))
    }


def _standard_errors(tables: Floats, n: Floats, credit: indices.Credit) -> Figures:
    """The binomial's, and Fleiss, Cohen and Everitt's (1969) for kappa."""
    slopes = indices.agreement_slopes(tables, credit)
    return {name: table_error(tables, each, n) for name, each in slopes.items()}
