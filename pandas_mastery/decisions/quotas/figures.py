"""Lays out the figures of a rule that needs a pass in so many subtests."""

import numpy as np
import pandas as pd

from pandas_mastery.arrays import Array, Floats, Mask
from pandas_mastery.decisions.asking import Asked
from pandas_mastery.decisions.brevity import TOO_SHORT, is_too_short
from pandas_mastery.decisions.estimates import Request, interval_columns
from pandas_mastery.decisions.notes import NO_SD, SEVERAL_CUTS, UNREACHABLE
from pandas_mastery.decisions.quotas.tables import QuotaTables
from pandas_mastery.decisions.reported import mean_and_sd
from pandas_mastery.decisions.results import lead_columns, tidy
from pandas_mastery.decisions.rules import Quota
from pandas_mastery.errors import listing
from pandas_mastery.estimators import indices
from pandas_mastery.estimators.intervals import Interval
from pandas_mastery.estimators.joint.intervals import bootstrapped, counted
from pandas_mastery.estimators.model import EQUAL_SCORES, Figures, Notes
from pandas_mastery.reading.cuts import CutScores

# Kappa needs at least this many students to be expected outside the commonest level.
_LEAST_ELSEWHERE = 0.2
_WIDE = "the interval is that of so many observed decisions, and errs on the wide side"
_NO_INTERVAL = "the rule could not be refitted to give an interval"


def tabulate_quota(quota: Quota, asked: Asked, request: Request) -> pd.DataFrame:
    """Return a row per group and classification. What describes a score describes the total."""
    wanted, total = set(request.columns), quota.total
    tables = QuotaTables.of(quota, asked, indices.tables_for(wanted))
    cut_scores = tables.cut_scores
    figures = indices.of_tables(tables.shares, tables.policy.unreachable, request.credit)
    if "kappa" in wanted:
        figures["kappa"] = np.where(_supports_kappa(quota, tables), figures["kappa"], np.nan)
    known: dict[str, Array] = _of_the_total(quota, tables.is_pooled) | figures
    known["true_cut"] = by_subtest([own.true_points for own in cut_scores])
    columns = lead_columns(total, cut_scores[0], [tables.methods[0].name])
    if not cut_scores[0].is_levels:
        columns["cut"] = by_subtest([own.shown for own in cut_scores])[:, None]
        columns["pass_rate"] = tables.sample.observed[..., 1:]
    columns |= {name: known[name][..., None] for name in request.columns}
    notes = _brevity(quota, cut_scores) | {text: on[:, None] for text, on in tables.notes.items()}
    notes |= _why_undefined(tables, {name: known[name] for name in wanted - {"true_cut"}})
    if request.confidence is not None:
        found = _intervals(tables, request, figures, request.confidence)
        intervals, lost = interval_columns(found, figures)
        columns |= {name: values[..., None] for name, values in intervals.items()}
        notes |= {_WIDE: tables.is_pooled[:, None], _NO_INTERVAL: lost}
    shape = (total.counts.n_groups, tables.policy.shape[0], 1)
    return tidy(total, shape, columns, {text: on[..., None] for text, on in notes.items()})


def by_subtest(values: list[Array]) -> Array:
    """Turn each subtest's (classification, boundary) values into a tuple per classification."""
    rows = [own[:, 0].tolist() if own.shape[1] == 1 else map(tuple, own.tolist()) for own in values]
    return np.fromiter(zip(*rows, strict=True), dtype=object)


def _intervals(
    tables: QuotaTables, request: Request, figures: Figures, confidence: float
) -> dict[str, Interval]:
    """Groups that stand alone are bootstrapped."""
    sample, credit, rng = tables.sample, request.credit, np.random.default_rng(request.rng)
    estimates = {name: figures[name] for name in request.uncertain}
    found = counted(tables.shares, sample.tallies[0].size, credit, estimates, confidence)
    if not tables.is_pooled.all():
        drawn = bootstrapped(
            sample,
            lambda n_draws: tables.sampler.reweighed(n_draws, int(rng.integers(2**32))),
            tables.methods,
            tables.policy,
            credit,
            request.uncertain,
            confidence,
        )
        for name, own in drawn.items():
            found[name] = Interval(*np.where(tables.is_pooled[:, None], found[name], own))
    return {name: interval.around(estimates[name]) for name, interval in found.items()}


def _of_the_total(quota: Quota, is_pooled: Mask) -> Figures:
    total = quota.total
    own, whole = total.tally, total.whole if is_pooled.any() else total.tally
    figures = mean_and_sd(total) | {
        "reliability": np.where(is_pooled, whole.reliability, own.reliability),
        "sem": np.where(is_pooled, whole.sem, own.sem) * total.scale.step,
    }
    return {name: values[:, None] for name, values in figures.items()}


def _supports_kappa(quota: Quota, tables: QuotaTables) -> Mask:
    """Where nobody is near the other decision, kappa is a ratio of two traces of the prior."""
    size = tables.sample.tallies[0].size[:, None]
    expected = (1 - tables.shares[False].sum(axis=-1).max(axis=-1)) * size
    seen = (1 - tables.sample.observed.max(axis=-1)) * size
    elsewhere = np.maximum(expected, seen)
    # A pooled group's prior is the frame's scores.
    elsewhere = np.where(tables.is_pooled[:, None], np.nansum(elsewhere, axis=0), elsewhere)
    varies = np.any([exam.tally.variance > 0 for exam in quota.subtests.values()], axis=0)
    return np.asarray((elsewhere > _LEAST_ELSEWHERE) & (varies | tables.is_pooled)[:, None])


def _brevity(quota: Quota, cut_scores: list[CutScores]) -> Notes:
    pairs = zip(quota.subtests.values(), cut_scores, strict=True)
    is_short = np.array([is_too_short(exam, own.cuts) for exam, own in pairs]).T
    notes: Notes = {}
    for row in np.unique(is_short[is_short.any(axis=1)], axis=0):
        names = listing([name for name, short in zip(quota.subtests, row, strict=True) if short])
        text = f"{TOO_SHORT}: {names}"
        notes[text] = (is_short == row).all(axis=1) | notes.get(text, False)
    return notes


def _why_undefined(tables: QuotaTables, figures: dict[str, Floats]) -> Notes:
    def lacks(name: str) -> Mask:
        return np.isnan(figures.get(name, np.zeros(1)))

    no_rates = "nobody's true scores are on one side of the rule"
    if tables.policy.shape[1] > 1:
        no_rates = SEVERAL_CUTS
    size = tables.sample.tallies[0].size[:, None]
    return {
        EQUAL_SCORES: lacks("reliability") & (size > 1),
        NO_SD: lacks("sd") & tables.is_pooled[:, None],
        "kappa is undefined, as nearly all the decisions are the same": lacks("kappa")
        & ~lacks("consistency"),
        UNREACHABLE: lacks("accuracy") & tables.policy.unreachable,
        no_rates: (lacks("sensitivity") | lacks("specificity")) & ~lacks("accuracy"),
    }
