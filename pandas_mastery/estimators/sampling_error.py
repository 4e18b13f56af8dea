"""Intervals for the one-test methods, by a delta method that needs few refits.

A fit feels only the first few polynomials of the scores, so the method is refitted a step along
each of those. What a student adds to a table directly, as by passing, needs no refit, and gives
the rest of the variance.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import scipy

from pandas_mastery.arrays import Floats, Ints
from pandas_mastery.estimators import indices
from pandas_mastery.estimators.batching import batches_of, evaluate
from pandas_mastery.estimators.intervals import Interval, from_angle, to_angle
from pandas_mastery.estimators.levels import Cuts, score_edges
from pandas_mastery.estimators.model import Figures, Method, Model
from pandas_mastery.estimators.perturbation import Perturbation
from pandas_mastery.estimators.tally import Tally
from pandas_mastery.progress import watched

_LEAST_DEGREE, _MOST_DEGREE = 4, 16
_BENDING = 2  # a smoothed fit bends with the mean and the variance, and hardly with the rest
# Allows for what the steps leave out: products of polynomials, and the effective length's error.
_ALLOWANCE = 1.08
_CELLS_AT_ONCE = 400_000


@dataclass(frozen=True)
class Estimands:
    """The figures that need intervals."""

    cuts: Cuts
    names: frozenset[str]
    credit: indices.Credit

    def figures(self, model: Model) -> Figures:
        found = indices.read(model, self.cuts, self.names, self.credit)
        return {name: found[name] for name in self.names}

    def shapes(self, prefix: str = "", *leading: int) -> dict[str, tuple[int, ...]]:
        return {prefix + name: (*leading, self.cuts.count) for name in self.names}

    def slopes(self, model: Model) -> Iterator[tuple[bool, Figures]]:
        """For the retest table and then the truth's: what each entry adds to each figure."""
        cuts = self.cuts
        if names := self.names & indices.OF_RETEST:
            slopes = indices.agreement_slopes(model.retest(cuts), self.credit)
            yield False, {name: slopes[name] for name in names}
        if names := self.names & indices.OF_TRUTH:
            shape = (model.tally.n_groups, cuts.count, cuts.n_levels, cuts.n_levels)
            yield True, {name: indices.correctness_slopes(shape)[name] for name in names}


class _Refits(NamedTuple):
    """One figure, by (group or variant, classification)."""

    centred: Floats
    moved: Floats
    direct_slopes: Floats
    direct_rest: Floats


def one_test_intervals(
    method: Method,
    source: Method,
    tally: Tally,
    estimands: Estimands,
    estimates: Figures,
    confidence: float,
) -> dict[str, Interval]:
    """Intervals for `method`, in populations with the scores that `source` fits to each group."""
    found = {name: np.full((3, *values.shape), np.nan) for name, values in estimates.items()}
    blocks = _blocks(method, tally, estimands.cuts)
    for groups, held, degree in watched(blocks, lambda block: len(block[0]) / tally.n_groups):
        block = _intervals(held, source, tally.take(groups), estimands, degree, confidence)
        for name, parts in block.items():
            found[name][:, groups] = parts
    return {name: Interval(*parts).around(estimates[name]) for name, parts in found.items()}


def _blocks(method: Method, tally: Tally, cuts: Cuts) -> Iterator[tuple[Ints, Method, int]]:
    """Groups that are refitted together, their method, and the polynomials that they feel."""
    n_bins = len(score_edges(tally.top)) - 1
    # More students let a smoothed fit follow more of the scores' shape.
    felt = 2 * np.floor(np.log2(np.maximum(tally.size, 1)) - 2.5)
    degrees = np.clip(felt, method.moments or _LEAST_DEGREE, method.moments or _MOST_DEGREE)
    degrees = np.minimum(degrees, n_bins - 1).astype(np.intp)
    for batch, alike in batches_of(method, tally):
        held = _held(method, batch)
        for degree in set(degrees[alike].tolist()):
            groups = alike[degrees[alike] == degree]
            step = max(1, _CELLS_AT_ONCE // (n_bins * (4 * degree + cuts.width * cuts.n_levels)))
            for start in range(0, len(groups), step):
                yield groups[start : start + step], held, degree


def _held(method: Method, batch: int) -> Method:
    """A step must not tip a group into another batch, whose errors are rounded otherwise."""
    return replace(method, batches=lambda tally: np.full(tally.n_groups, float(batch)))


def _intervals(
    method: Method,
    source: Method,
    tally: Tally,
    estimands: Estimands,
    degree: int,
    confidence: float,
) -> dict[str, Interval]:
    edges, rough = score_edges(tally.top), method.rough
    real = _describe(rough, tally, estimands, edges)
    if source.name != method.name:
        nothing = replace(estimands, names=frozenset())
        real["shares"] = _describe(source.rough, tally, nothing, edges)["shares"]
    is_known = np.isfinite(real["shares"][:, :1])
    shares = np.where(is_known, real["shares"], 1 / (len(edges) - 1))
    steps = Perturbation.of(tally, edges, shares, degree, method.moments or _BENDING)
    own = _refit(method, steps, estimands)
    placed = own if rough is method else _refit(rough, steps, estimands)
    t = scipy.special.stdtrit(np.maximum(steps.size - 1, 10), (1 + confidence) / 2)
    reach = np.multiply.outer([-_ALLOWANCE, _ALLOWANCE], np.where(is_known, t, np.nan))
    own_reach = _ALLOWANCE * scipy.special.ndtri((1 + np.array([-1, 1]) * confidence) / 2)
    intervals = {}
    for name in estimands.names:
        slopes, bending = steps.responses(own[name].centred, own[name].moved)
        se = np.sqrt((slopes**2).sum(axis=1) + bending + own[name].direct_rest)
        # Half a student at even odds, since a group with nobody near the cut looks too sure.
        centre = (real[name] * steps.size + 0.25) / (steps.size + 0.5)
        ends = from_angle(to_angle(centre) + reach * _angular_error(steps, placed[name]))
        # Figures for these very students have no sampling error, except through their prior.
        doubt = real[f"doubt {name}"]
        own_se = np.sqrt(doubt + ((slopes - own[name].direct_slopes) ** 2).sum(axis=1))
        own_ends = np.clip(real[name] + np.multiply.outer(own_reach, own_se), 0, 1)
        ends = np.where(np.isnan(doubt), ends, own_ends)
        se = np.where(np.isnan(doubt), se, own_se)
        if name == "consistency":  # two like forms agree at least as often as two dice would
            ends = np.maximum(ends, 1 / estimands.cuts.n_levels)
        intervals[name] = Interval(np.where(is_known, se, np.nan), *ends)
    return intervals


def _describe(method: Method, tally: Tally, estimands: Estimands, edges: Floats) -> Figures:
    """The real groups' figures, the doubt in those that are of true scores, and fitted scores."""

    def describe(model: Model) -> Figures:
        found = estimands.figures(model) | {"shares": model.score_shares(edges)}
        for against_truth, each in estimands.slopes(model):
            for name, slopes in each.items():
                variance = model.true_score_variance(estimands.cuts, slopes, against_truth)
                if variance is not None:
                    found[f"doubt {name}"] = variance
        return found

    shapes = estimands.shapes() | estimands.shapes("doubt ") | {"shares": (len(edges) - 1,)}
    return evaluate(method, tally, describe, shapes, estimands.cuts.width).figures


def _refit(method: Method, steps: Perturbation, estimands: Estimands) -> dict[str, _Refits]:
    cuts, n_bins = estimands.cuts, steps.shares.shape[-1]

    def with_direct_effects(model: Model) -> Figures:
        found = estimands.figures(model)
        for against_truth, each in estimands.slopes(model):
            if (tables := model.cell_tables(cuts, against_truth)) is not None:
                tables = tables.reshape(-1, n_bins, *tables.shape[1:])
                for name, slopes in each.items():
                    found[f"direct {name}"] = np.einsum("gxcab,gcab->gxc", tables, slopes)
        return found

    shapes = estimands.shapes() | estimands.shapes("direct ", n_bins)
    centred = evaluate(method, steps.centred, with_direct_effects, shapes, cuts.width).figures
    moved = evaluate(method, steps.moved, estimands.figures, estimands.shapes(), cuts.width).figures
    return {
        name: _Refits(
            centred[name], moved[name], *steps.split(np.nan_to_num(centred[f"direct {name}"]))
        )
        for name in estimands.names
    }


def _angular_error(steps: Perturbation, refits: _Refits) -> Floats:
    slopes, bending = steps.responses(to_angle(refits.centred), to_angle(refits.moved))
    rest = refits.direct_rest / np.maximum(4 * refits.centred * (1 - refits.centred), 1e-12)
    return np.asarray(np.sqrt((slopes**2).sum(axis=1) + bending + rest))
