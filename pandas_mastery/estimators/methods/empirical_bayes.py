"""The default: a smooth true-score distribution fitted to the scores, after Lord (1969).

A few shapes with the group's mean and true-score variance are the priors. EM moves each towards
the scores as far as their number warrants, and the results are averaged by how well they fit.
"""

from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from pandas_mastery.arrays import Floats, Mask
from pandas_mastery.estimators import kappa_support, shapes
from pandas_mastery.estimators.levels import Cuts, binned
from pandas_mastery.estimators.model import MOSTLY_PRIOR, Method
from pandas_mastery.estimators.models.grid import (
    LENGTH_RATIO,
    Grid,
    GridModel,
    cells_needed,
    grid_for,
)
from pandas_mastery.estimators.tally import Tally, longest_length


@dataclass(frozen=True)
class Smoothing:
    prior_students: float  # what a shape is worth against the scores
    steps: int  # of EM
    splits: shapes.Splits
    spread_scale: float  # of the prior on the spread

    @cached_property
    def log_spread_prior(self) -> Floats:
        distance = _FROM_USUAL / self.spread_scale
        return np.asarray(-(_SPREAD_TAILS + 1) / 2 * np.log1p(distance**2 / _SPREAD_TAILS))


ESTIMATES = Smoothing(
    prior_students=50,
    steps=12,
    splits=shapes.Splits((0.5, 0, 0.94), (0.4, 0.88, 0.03), (0.6, 0.88, 0.03)),
    spread_scale=0.6,
)
# Smoothing buys a small error with some bias, and no resample can see that bias. So intervals
# are placed around a fit that is hardly smoothed.
INTERVALS = Smoothing(
    prior_students=15,
    steps=12,
    splits=shapes.Splits(
        (0.5, 0, 0.4), (0.2, 0.75, 0.15), (0.4, 0.88, 0.15), (0.6, 0.88, 0.15), (0.8, 0.75, 0.15)
    ),
    spread_scale=1.5,
)

# The spread is the true scores' variance as a share of the most that their mean allows; it is
# near the mean correlation between items. Its weak prior is Student's t on the logit scale.
_USUAL_SPREAD, _SPREAD_TAILS = 0.15, 4
_LOGITS = np.linspace(-8, 3, 45)
_SPREADS = 1 / (1 + np.exp(-_LOGITS))
_FROM_USUAL = _LOGITS - np.log(_USUAL_SPREAD / (1 - _USUAL_SPREAD))
# The likelihood of more students than this is too sharp for those spreads.
_MOST_FREEDOM = 60
# A trace of every true score, in students, so that a far outlier is believed.
_STRAYS = 0.005
# Unequal difficulty lengthens a test far less than a tiny group may suggest.
_MOST_STRETCH = 3
# Totals cannot show it, so they get what is usual for real tests, in the middle of the scale.
_USUAL_STRETCH = 1.25
# Under this many students, the prior on the spread outweighs the scores however good the test.
_FEWEST_ALONE = 5
# Under this many it often does, and groups are pooled if they can be.
SMALL_GROUP = 10
# Kappa needs at least this many students to be expected on the far side of a cut.
_LEAST_BEYOND = 0.2
# The share of a fine feature of the true scores that the scores show. EM builds on the rest.
_FINE_SIGNAL = 0.3
_WEAK = "the scores vary no more than error would, so the figures lean on the prior"


@dataclass(frozen=True, kw_only=True)
class EmpiricalBayesModel(GridModel):
    length: Floats  # effective items, on average over each group
    spread: Floats

    def supports_kappa(self, cuts: Cuts) -> Mask:
        varies = (self.tally.variance > 0)[:, None]
        return varies & kappa_support.supported(self, cuts, _LEAST_BEYOND)

    def parameters(self) -> Floats:
        # EM closes part of the gap along each polynomial of the scores beyond the second:
        # more where the test measures it reliably, and where students outweigh the prior.
        length, size, order = self.length[:, None], self.tally.size[:, None], np.arange(40)
        steps = np.maximum(length - order, 0) / (length + 1 / self.spread[:, None] - 1 + order)
        signal = size * np.cumprod(steps, axis=1)[:, 2:]
        held = signal + ESTIMATES.prior_students
        rate = held / (size + ESTIMATES.prior_students)
        closed = signal / held * (1 - (1 - rate) ** ESTIMATES.steps)
        return np.asarray(2 + (1 - (1 - closed) ** 2).sum(axis=1))


def average_lengths(tally: Tally) -> Floats:
    """Each group's effective length, from the unbiased estimate of its error variance."""
    top = tally.top
    if top < 2:
        return np.full(tally.n_groups, np.nan)
    if tally.error_variance is None:
        gain = _USUAL_STRETCH - 1 if tally.right_wrong else 0
        return top * (1 + gain * _closeness(tally, 1.0))
    if tally.shared_length is not None:
        length = np.full(tally.n_groups, max(tally.shared_length, 2))
    else:
        error = tally.corrected(tally.error_variance, ddof=1)
        length = np.maximum(1 + tally.room / error, 2)
        if tally.right_wrong:
            length = np.where(error > 0, length, top)
    if _is_tapered(tally):
        return np.asarray(np.minimum(np.maximum(length, top), _MOST_STRETCH * top))
    return np.where(length <= longest_length(tally), length, np.nan)


def length_steps(tally: Tally) -> Floats:
    """Each group's effective length in the middle of the scale, in steps of `LENGTH_RATIO`."""
    stretch = average_lengths(tally) / tally.top
    if _is_tapered(tally):
        stretch = np.minimum(1 + (stretch - 1) / _closeness(tally, stretch), _MOST_STRETCH)
        if tally.error_variance is None and tally.top >= 2:
            stretch[:] = _USUAL_STRETCH
    return np.asarray(np.rint(np.log(stretch) / np.log(LENGTH_RATIO)))


def _closeness(tally: Tally, stretch: Floats | float) -> Floats:
    """How near the true scores are to the middle of the scale, as the mean of 4 t (1 - t)."""
    return np.maximum(4 * tally.room / (tally.top * (tally.top - 1 / stretch)), 0.2)


def _is_tapered(tally: Tally) -> bool:
    """Whether the errors are the binomial's, less what unequal difficulty takes off."""
    return tally.right_wrong and tally.stated_for is None


def is_small(tally: Tally) -> Mask:
    return tally.size < SMALL_GROUP - 1e-9


def footprint(tally: Tally, length_step: int) -> float:
    return 40 * cells_needed(tally.top * LENGTH_RATIO**length_step)


def fit(tally: Tally, length_step: int, smoothing: Smoothing = ESTIMATES) -> EmpiricalBayesModel:
    grid, length = grid_for(tally.top, length_step, _is_tapered(tally)), average_lengths(tally)
    if tally.error_variance is None:
        tally = tally.with_length(length)
    return smoothed(tally, grid, length, smoothing, grid)


def smoothed(
    tally: Tally, grid: Grid, length: Floats, smoothing: Smoothing, unit: Grid
) -> EmpiricalBayesModel:
    """Fit the true scores on a grid, whose nodes may stop short of the scale's ends.

    `unit` has those nodes stretched from 0 to 1, which is where the shapes are drawn.
    """
    counts = binned(tally, grid.score_edges)
    low, high = float(grid.nodes[0]) * tally.top, float(grid.nodes[-1]) * tally.top
    place = (tally.mean - low) / (high - low)
    # Half an item either way keeps the centre off 0 and 1.
    items = tally.size * length
    centre = ((place if unit is grid else place.clip(0, 1)) * items + 0.5) / (items + 1)
    shown, spread = _spreads(tally, (high - low) ** 2 * centre * (1 - centre), length, smoothing)
    priors = shapes.candidates(unit, centre, spread, smoothing.splits)
    everyone = tally.size[:, None, None] + smoothing.prior_students
    priors += (unit.widths - priors) * (_STRAYS / everyone)
    weights = _average_of_fits(priors, counts, grid, smoothing)
    # What the scores do not show of the spread, the prior has supplied.
    outweighed = (tally.size < _FEWEST_ALONE - 1e-9) | (spread > 2 * shown)
    mostly_prior = outweighed & is_small(tally)
    return EmpiricalBayesModel(
        tally=tally,
        reliability=tally.reliability,
        notes={_WEAK: ~(tally.reliability > 0) & ~mostly_prior, MOSTLY_PRIOR: mostly_prior},
        grid=grid,
        length=length,
        counts=counts,
        prior=weights,
        weights=weights,
        spread=spread,
        pull=tally.size / (_FINE_SIGNAL * tally.size + smoothing.prior_students),
    )


def _average_of_fits(priors: Floats, counts: Floats, grid: Grid, smoothing: Smoothing) -> Floats:
    n_groups, n_shapes, n_nodes = priors.shape
    priors, counts = priors.reshape(-1, n_nodes), counts.repeat(n_shapes, axis=0)
    fits = adapt(priors, counts, grid, smoothing)
    # What EM maximises: the fit to the scores, less the distance moved from the prior.
    logs = np.einsum("gx,gx->g", counts, np.log(fits @ grid.errors))
    logs += smoothing.prior_students * np.einsum("gq,gq->g", priors, np.log(fits / priors))
    logs = logs.reshape(n_groups, 1, n_shapes) + smoothing.splits.log_probability
    odds = np.exp(logs - logs.max(axis=-1, keepdims=True))
    return np.asarray((odds @ fits.reshape(n_groups, n_shapes, -1))[:, 0] / odds.sum(axis=-1))


def adapt(prior: Floats, counts: Floats, grid: Grid, smoothing: Smoothing = ESTIMATES) -> Floats:
    """Run EM from a prior that counts as so many students."""
    everyone = counts.sum(axis=1, keepdims=True) + smoothing.prior_students
    shares, anchor = counts / everyone, prior * (smoothing.prior_students / everyone)
    # Most of a large call's time is spent here, so nothing is allocated in the loop.
    weights, ratios, gains = prior.copy(), np.empty_like(shares), np.empty_like(prior)
    errors, transposed = grid.errors, grid.errors.T.copy()
    for _ in range(smoothing.steps):
        np.divide(shares, weights.dot(errors, out=ratios), out=ratios)
        weights *= ratios.dot(transposed, out=gains)
        weights += anchor
    return weights


def _spreads(
    tally: Tally, most: Floats, length: Floats, smoothing: Smoothing
) -> tuple[Floats, Floats]:
    """The spread that the scores show, and the one that is used. `most` is a spread of 1."""
    observed = tally.corrected(tally.variance, ddof=1) / most
    noise = 1 / length
    spread = shown = np.maximum((observed - noise) / (1 - noise), 0)
    if tally.stated_for != "group":
        # A class's variance is so uncertain that what is usual for tests is worth some weight.
        freedom = np.minimum(tally.size - 1, _MOST_FREEDOM)
        expected = _SPREADS + (1 - _SPREADS) * noise[:, None]
        logs = -freedom[:, None] / 2 * (np.log(expected) + observed[:, None] / expected)
        logs += smoothing.log_spread_prior
        belief = np.exp(logs - logs.max(axis=1, keepdims=True))
        shrunk = np.exp(belief @ np.log(_SPREADS) / belief.sum(axis=1))
        spread = shown + (shrunk - shown) * freedom / (tally.size - 1)
    return shown, np.minimum(np.maximum(spread, 1e-6), 0.95)


METHOD = Method(
    "empirical-bayes",
    EmpiricalBayesModel,
    fit,
    footprint,
    length_steps,
    needs_right_wrong=False,
    rough_fit=partial(fit, smoothing=INTERVALS),
)
