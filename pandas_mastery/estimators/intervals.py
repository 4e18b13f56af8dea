"""Standard errors and intervals: the report's variances for two forms, else one bootstrap."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import scipy

from pandas_mastery.arrays import Floats
from pandas_mastery.estimators import indices
from pandas_mastery.estimators.model import Figures, Method, Model, blocks, evaluate
from pandas_mastery.estimators.tally import Tally

RESAMPLES = 200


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
    figures, credit = indices.agreement(tables, rule), rule.credit(tables.shape[-1])

    def error(influence: Floats) -> Floats:
        mean = (tables * influence).sum(axis=(-2, -1), keepdims=True)
        return np.asarray(np.sqrt((tables * (influence - mean) ** 2).sum(axis=(-2, -1)) / n))

    influence = credit
    if not rule.uniform:
        first, second = indices.margins(tables)
        through_chance = (second @ credit)[..., :, None] + (first @ credit)[..., None, :]
        influence = credit - through_chance * (1 - figures["kappa"])[..., None, None]
    return {"consistency": error(credit), "kappa": error(influence) / (1 - figures["chance"])}


def bootstrap_intervals(
    method: Method,
    source: Method,
    tally: Tally,
    measure: Callable[[Model], Figures],
    estimates: Figures,
    width: int,
    confidence: float,
    seed: int,
) -> dict[str, Interval]:
    """Refit `method` to groups drawn from the scores that `source` fits to each real one."""
    rough = _rough(method)
    shapes = {name: values.shape[1:] for name, values in estimates.items()}
    centres = (
        estimates if rough is method else evaluate(rough, tally, measure, shapes, width).figures
    )
    errors = {name: np.full((2, *values.shape), np.nan) for name, values in estimates.items()}
    for groups, model in blocks(_rough(source), tally, RESAMPLES + width):
        drawn = model.resample(RESAMPLES, seed)
        own = evaluate(method, drawn, measure, shapes, width).figures
        placed = own if rough is method else evaluate(rough, drawn, measure, shapes, width).figures
        for name in errors:
            errors[name][:, groups] = _spread(own[name]), _spread(_to_angle(placed[name]))
    freedom = np.maximum(tally.size - 1, 10)[:, None]
    t = scipy.special.stdtrit(freedom, (1 + confidence) / 2)
    intervals = {}
    for name, (se, angular) in errors.items():
        estimate = estimates[name]
        ends = _to_angle(centres[name]) + np.multiply.outer([-1, 1], t * angular)
        low, high = np.sin(np.clip(ends, 0, np.pi / 2)) ** 2
        se = np.where(np.isnan(estimate), np.nan, se)
        intervals[name] = Interval(se, np.minimum(low, estimate), np.maximum(high, estimate))
    return intervals


def _rough(method: Method) -> Method:
    return method if method.rough_fit is None else replace(method, fit=method.rough_fit)


def _to_angle(shares: Floats) -> Floats:
    """The arcsine scale, on which a share's error hardly depends on its size."""
    return np.asarray(np.arcsin(np.sqrt(np.clip(shares, 0, 1))))


def _spread(values: Floats) -> Floats:
    """The standard deviation over each group's replicates in which the figure is defined."""
    values = values.reshape(-1, RESAMPLES, values.shape[-1])
    defined = np.isfinite(values).sum(axis=1, keepdims=True)
    gaps = values - np.nansum(values, axis=1, keepdims=True) / defined
    return np.where(
        defined > 1, np.sqrt(np.nansum(gaps**2, 1, keepdims=True) / (defined - 1)), np.nan
    )[:, 0]
