"""Intervals for a rule that needs a pass in so many subtests."""

from dataclasses import replace

import numpy as np
import scipy

from pandas_mastery.arrays import Floats
from pandas_mastery.decisions.estimates import Request
from pandas_mastery.decisions.quotas.tables import QuotaTables
from pandas_mastery.errors import MasteryError, require_generator, require_number
from pandas_mastery.estimators import indices
from pandas_mastery.estimators.joint.populations import Sample, population_tables, runs
from pandas_mastery.estimators.model import Figures, Notes

_DRAWS = 60
_GROUPS_AT_ONCE = 20_000
_LOOSENESS = 3.0
_ALLOWANCE = 1.08  # for the effective lengths, which the draws hold still
_WIDE = "the interval is that of so many observed decisions, and errs on the wide side"


def interval_columns(
    tables: QuotaTables, request: Request, estimates: Figures
) -> tuple[Figures, Notes]:
    """Standard errors and intervals by (group, classification), and their notes."""
    confidence = require_number("confidence", request.confidence)
    if not 0 < confidence < 1:
        raise MasteryError(f"confidence={confidence} must be a share, such as 0.95.")
    rng, is_pooled = require_generator(request.rng), tables.is_pooled[:, None]
    found = _counted(tables, request, estimates, confidence)
    if not is_pooled.all():
        drawn = _bootstrapped(tables, request, confidence, rng)
        found = {name: np.where(is_pooled, found[name], drawn[name]) for name in found}
    columns: Figures = {}
    lost = np.zeros(1, dtype=np.bool_)
    for name, (se, low, high) in found.items():
        estimate = estimates[name]
        titles = [f"{name}_{part}" for part in ("se", "low", "high")]
        parts = se + 0 * estimate, np.minimum(low, estimate), np.maximum(high, estimate)
        columns |= zip(
            titles if len(found) > 1 else ["se", "ci_low", "ci_high"], parts, strict=True
        )
        lost = lost | (np.isnan(se) & np.isfinite(estimate))
    return columns, {_WIDE: is_pooled, "the rule could not be refitted to give an interval": lost}


def _bootstrapped(
    tables: QuotaTables, request: Request, confidence: float, rng: np.random.Generator
) -> Figures:
    """Each figure's error and ends: (3, group, classification)."""
    # Smoothing has a bias that no resample can see, so the refits lean less on their priors.
    rough = [replace(method, fit=method.rough_fit or method.fit) for method in tables.methods]

    def refit(sample: Sample) -> Figures:
        found = population_tables(sample, rough, tables.policy, _LOOSENESS)
        shares = dict(zip(tables.policy.against_truth, found.shares, strict=True))
        return indices.of_tables(shares, tables.unreachable, request.rule)

    centres, size = refit(tables.sample), tables.sample.tallies[0].size[:, None]
    draws = [
        refit(tables.sampler.reweighed(len(run), int(rng.integers(2**32))))
        for run in runs(_DRAWS, len(size), _GROUPS_AT_ONCE)
    ]
    t = _ALLOWANCE * scipy.special.stdtrit(np.clip(size - 1, 10, _DRAWS - 1), (1 + confidence) / 2)
    found = {}
    for name in request.uncertain:
        values = np.concatenate([each[name] for each in draws]).reshape(_DRAWS, len(size), -1)
        ends = _ends(centres[name], t * _to_angle(values).std(axis=0, ddof=1))
        found[name] = np.array([values.std(axis=0, ddof=1), *ends])
    return found


def _counted(
    tables: QuotaTables, request: Request, estimates: Figures, confidence: float
) -> Figures:
    """The error of a table of counts. It bounds the doubt about these very students."""
    size, z = tables.sample.tallies[0].size[:, None], scipy.special.ndtri((1 + confidence) / 2)
    found = {}
    for name in request.uncertain:
        shares = tables.shares[name in indices.OF_TRUTH]
        slopes = indices.correctness_slopes(shares.shape)
        slopes |= indices.agreement_slopes(shares, request.rule)
        mean = (shares * slopes[name]).sum(axis=(-2, -1), keepdims=True)
        se = np.sqrt((shares * (slopes[name] - mean) ** 2).sum(axis=(-2, -1)) / size)
        found[name] = np.array([se, *np.clip(estimates[name] + [[[-z]], [[z]]] * se, 0, 1)])
    return found


def _ends(centre: Floats, reach: Floats) -> Floats:
    return np.sin(np.clip(_to_angle(centre) + np.array([-reach, reach]), 0, np.pi / 2)) ** 2


def _to_angle(shares: Floats) -> Floats:
    return np.asarray(np.arcsin(np.sqrt(np.clip(shares, 0, 1))))
