"""How closely each subtest's true scores follow the common factor.

Errors are independent, so a subtest's covariance with the sum of the others is that of the true
scores. The loadings are those that reproduce these covariances, as in the centroid method, which
needs no matrix of pairs. Where the students are few, they lean on what is usual.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from pandas_mastery.arrays import Floats
from pandas_mastery.estimators.joint.factor import Ranks, normal_edges
from pandas_mastery.estimators.models.grid import GridModel

_HIGHEST = 0.9999
_USUAL_CORRELATION, _CORRELATION_SD = 0.75, 0.2  # between two subtests' true scores
_LOADING_SD = 0.1  # of one subtest's loading about the others'
_STEPS = 12
_DEGREES = 3
N_MOMENTS = 3 + _DEGREES


class Moments(NamedTuple):
    """Of each subtest's scores, by (subtest, group)."""

    mean: Floats
    true_variance: Floats
    error_variance: Floats
    terms: Floats  # (degree, ...): of the true score, in Hermite polynomials of its normal rank

    @classmethod
    def of(cls, shares: Floats, units: Floats) -> "Moments":
        """Take (subtest, group, moment) as `moments_of` gives them to each subtest's units."""
        mean, true, error, *terms = np.moveaxis(shares, -1, 0)
        units = units[:, None]
        return cls(mean * units, true * units**2, error * units**2, np.array(terms) * units)


def moments_of(model: GridModel, ranks: Ranks) -> Floats:
    """What `Moments` holds, in shares of the scale, by (group, moment)."""
    grid, prior = model.grid, model.prior
    scores = grid.score_centres / model.tally.top
    errors = grid.errors @ scores**2 - (grid.errors @ scores) ** 2
    mean = prior @ grid.nodes
    terms = ranks.means(prior, grid.nodes[None])[:, 0] @ _hermite_sums()
    return np.column_stack([mean, prior @ grid.nodes**2 - mean**2, prior @ errors, terms])


@lru_cache(maxsize=1)
def _hermite_sums() -> Floats:
    """The integral of each orthonormal polynomial over each cell of ranks."""
    z = normal_edges()
    lower = np.array([np.ones_like(z), z / np.sqrt(2), (z**2 - 1) / np.sqrt(6)])
    return np.asarray(-np.diff(lower * np.exp(-(z**2) / 2) / np.sqrt(2 * np.pi)).T)


def with_the_rest(values: Floats) -> Floats:
    """Multiply each subtest's values by the sum of the others'."""
    return np.asarray(values * (values.sum(axis=0) - values))


def fit_loadings(moments: Moments, covariances: Floats, size: Floats, looseness: float) -> Floats:
    """The loadings by (subtest, group). `looseness` widens their priors."""
    # The few terms stand for all, so they are given the whole variance.
    terms = moments.terms * np.sqrt(moments.true_variance / (moments.terms**2).sum(axis=0))
    noise = with_the_rest(moments.true_variance + moments.error_variance) / np.maximum(size - 1, 0)

    products = [with_the_rest(term).sum(axis=0) for term in terms]
    common = np.full(len(size), _USUAL_CORRELATION)
    for _ in range(3):
        slope = products[0] + common * (products[1] + common * products[2])
        usual = _USUAL_CORRELATION, looseness * _CORRELATION_SD
        common = _shrunk(covariances.sum(axis=0), slope, 2 * noise.sum(axis=0), *usual)
        common = np.clip(common, 0.01, 1)

    centre = np.minimum(np.sqrt(common), _HIGHEST)
    loadings = np.broadcast_to(centre, covariances.shape)
    for _ in range(_STEPS):
        slope, power = np.zeros_like(loadings), np.ones_like(loadings)
        for term in terms:
            part = term * power
            power = power * loadings
            own = term * power
            slope += part * (own.sum(axis=0) - own)
        # All move at once, so half steps keep them from overshooting in turn.
        aim = _shrunk(covariances, slope, noise, centre, looseness * _LOADING_SD)
        loadings = np.clip((loadings + aim) / 2, -_HIGHEST, _HIGHEST)
    return np.where(np.isnan(loadings), 0.0, loadings)


def _shrunk(seen: Floats, slope: Floats, noise: Floats, usual: Floats | float, sd: float) -> Floats:
    """Estimate x from `seen` = `slope` x + error, with a normal prior."""
    return np.asarray(usual + slope * (seen - slope * usual) / (slope**2 + noise / sd**2))


def frame_loadings(moments: Moments, means: Floats, covariances: Floats, size: Floats) -> Floats:
    """One loading for each subtest, for groups whose priors were pooled.

    The scores' `means` and `covariances` are by (subtest, group), and divided by N. What the
    differences between the groups' priors leave of the frame's covariance is within groups.
    """
    known = size > 0
    shares = size[known] / size[known].sum()

    def average(values: Floats) -> Floats:
        return np.asarray(values[..., known] @ shares)[..., None]

    def between(values: Floats) -> Floats:
        return average(with_the_rest(values - average(values)))

    within = average(covariances) + between(means) - between(moments.mean)
    everyone = size.sum(keepdims=True)
    within *= everyone / (everyone - 1)
    return fit_loadings(Moments(*map(average, moments)), within, everyone, 1)[:, 0]
