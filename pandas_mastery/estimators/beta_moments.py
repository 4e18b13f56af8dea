"""Fits a beta to true-score moments, with Hanson's (1991) fallback from four to three to two."""

import math

import numpy as np

from pandas_mastery.arrays import Floats, Mask
from pandas_mastery.estimators.model import FULL_SPREAD, NO_SPREAD
from pandas_mastery.estimators.models.beta import BetaModel
from pandas_mastery.estimators.tally import Tally


def fit_by_moments(tally: Tally, length: int, k: Floats | None = None) -> BetaModel:
    """Fit the beta with the most moments that stays within 0 and 1, on a test of this length."""
    m1, m2, m3, m4 = _true_moments(tally, length, 0.0 if k is None else k)
    variance = m2 - m1**2
    skew = (m3 - 3 * m1 * m2 + 2 * m1**3) / variance**1.5
    kurtosis = (m4 - 4 * m1 * m3 + 6 * m1**2 * m2 - 3 * m1**4) / variance**2

    from_zero = _three_moments(m1, m2, m3)
    b, a, _, reach = _three_moments(1 - m1, 1 - 2 * m1 + m2, 1 - 3 * m1 + 3 * m2 - m3)
    to_one = np.array([a, b, 1 - reach, np.ones_like(m1)])
    nearer = np.abs(_kurtosis(to_one) - kurtosis) < np.abs(_kurtosis(from_zero) - kurtosis)
    three = np.where(_is_valid(to_one) & (nearer | ~_is_valid(from_zero)), to_one, from_zero)
    four = _four_moments(m1, variance, skew, kurtosis)

    share = variance / (m1 * (1 - m1))  # of the most variance that this mean allows
    flat, full = ~(variance > 1e-12), share >= 1 - 1e-9
    has_four = _is_valid(four) & ~flat & ~full
    has_ends = has_four | (_is_valid(three) & ~flat & ~full)
    a, b, lower, upper = np.where(has_four, four, three)
    share = np.where(flat, 0, np.minimum(share, 1 - 1e-9))
    return BetaModel(
        tally=tally,
        reliability=tally.reliability,
        notes={
            "four-moment beta": has_four,
            "three-moment beta": has_ends & ~has_four,
            "two-moment beta": ~has_ends & ~flat,
            NO_SPREAD: flat,
            FULL_SPREAD: full & ~flat,
        },
        length=length,
        centre=np.where(has_ends, a / (a + b), np.clip(m1, 0, 1)),
        dispersion=np.where(has_ends, 1 / (a + b), share / (1 - share)),
        ends=(np.where(has_ends, lower, 0), np.where(has_ends, upper, 1)),
        k=k,
        moments=2.0 + has_ends + has_four,
    )


def _true_moments(tally: Tally, n: int, k: Floats | float) -> list[Floats]:
    score = tally.score * (n / tally.top)
    falling, moments = score, [tally.mean / tally.top]
    for order in (2, 3, 4):
        if order > n:
            moments.append(np.full(tally.n_groups, np.nan))
            continue
        falling = falling * np.maximum(score - (order - 1), 0)
        observed = tally.per_group(falling) / math.perm(n - 2, order - 2)
        weight = k * order * (order - 1)
        moments.append((observed + weight * moments[-1]) / (n * (n - 1) + weight))
    return moments


def _four_moments(mean: Floats, variance: Floats, skew: Floats, kurtosis: Floats) -> Floats:
    size = 6 * (kurtosis - skew**2 - 1) / (6 + 3 * skew**2 - 2 * kurtosis)
    tilt = (size + 2) * skew / np.sqrt((size + 2) ** 2 * skew**2 + 16 * (size + 1))
    a, b = size / 2 * (1 - tilt), size / 2 * (1 + tilt)
    unit = np.sqrt(variance * (size + 1) / (a * b))
    return np.array([a, b, mean - a * unit, mean + b * unit])


def _three_moments(m1: Floats, m2: Floats, m3: Floats) -> Floats:
    """The beta with its lower end at 0, whose successive moments have simple ratios."""
    second, third = m2 / m1, m3 / m2
    size = 2 * (third - second) / (2 * second - m1 - third)
    upper = second * (size + 1) - m1 * size
    a = m1 * size / upper
    return np.array([a, size - a, np.zeros_like(m1), upper])


def _is_valid(beta: Floats) -> Mask:
    a, b, lower, upper = beta
    return np.asarray((a > 1e-9) & (b > 1e-9) & (lower >= 0) & (upper <= 1) & (lower < upper))


def _kurtosis(beta: Floats) -> Floats:
    a, b = beta[:2]
    size = a + b
    excess = 6 * ((a - b) ** 2 * (size + 1) - a * b * (size + 2))
    return np.asarray(3 + excess / (a * b * (size + 2) * (size + 3)))
