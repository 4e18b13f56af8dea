"""The tables of a rule that needs a pass in so many subtests."""

from dataclasses import dataclass
from typing import cast

import numpy as np

from pandas_mastery.arrays import Floats, Mask
from pandas_mastery.decisions.asking import Asked
from pandas_mastery.decisions.choosing import MethodName, choose_methods
from pandas_mastery.decisions.quotas.pooled import SharedFit, pooled_tables
from pandas_mastery.decisions.quotas.rows import Sampler
from pandas_mastery.decisions.rules import Quota
from pandas_mastery.errors import MasteryError, require_flag, show
from pandas_mastery.estimators.joint.populations import Policy, Sample, population_tables
from pandas_mastery.estimators.methods import ONE_TEST_DEFAULT, pooling
from pandas_mastery.estimators.methods.empirical_bayes import is_small
from pandas_mastery.estimators.model import MOSTLY_PRIOR, Method, Notes
from pandas_mastery.reading.cuts import CutScores
from pandas_mastery.reading.exam import Exam


def joinable_method(subtest: Exam, asked: Asked, *, pool: bool) -> Method:
    """The one method by which subtests are joined. "all" is the default."""
    is_all = isinstance(asked.method, str) and asked.method == "all"
    methods = choose_methods(subtest, None if is_all else asked.method)
    if others := [method.name for method in methods if not method.model.can("on_grid")]:
        raise MasteryError(
            f'The method "{others[0]}" cannot join subtests, as this rule= needs. Use method='
            f'"{ONE_TEST_DEFAULT.name}", or rule="total".'
        )
    if len(methods) > 1:
        raise MasteryError("This rule= takes one method.")
    return choose_methods(subtest, cast("MethodName", methods[0].name), pool=pool)[0]


@dataclass(frozen=True)
class QuotaTables:
    cut_scores: list[CutScores]  # by subtest
    methods: list[Method]
    sampler: Sampler
    sample: Sample
    policy: Policy
    shares: dict[bool, Floats]  # against the truth or not: (group, classification, level, level)
    is_pooled: Mask
    notes: Notes  # by group

    @classmethod
    def of(cls, quota: Quota, asked: Asked, against_truth: tuple[bool, ...]) -> "QuotaTables":
        exams, pool = list(quota.subtests.values()), asked.pool
        cut_scores = quota.cut_scores(asked.cut, asked.levels, asked.true_cut)
        cuts = [own.cuts for own in cut_scores]
        policy = Policy(cuts, quota.needed, asked.retakes, against_truth)
        sampler = Sampler(exams, policy.cuts, quota.needed)
        if pool is not None:
            require_flag("pool", pool)
        methods = [joinable_method(exam, asked, pool=False) for exam in exams]
        sample, tally = sampler.observed(), exams[0].tally
        is_pooled, fits = _pooled_groups(exams, asked)
        shares, notes = policy.blank_tables(tally.n_groups), {}
        if is_pooled.any():
            shares[:, is_pooled] = pooled_tables(exams, fits, sample, policy, is_pooled)
            notes[pooling.POOLED] = is_pooled & (pool is None)
        if len(alone := np.flatnonzero(~is_pooled)):
            found = population_tables(sample.take(alone), methods, policy)
            shares[:, alone] = found.shares
            for text, applies in found.notes.items():
                notes.setdefault(text, np.zeros_like(is_pooled))[alone] |= applies
            # Where some subtests could be fitted, the reason lies in the others.
            for name, unfitted in zip(quota.subtests, found.unfitted, strict=True):
                if (blamed := unfitted & ~found.unfitted.all(axis=0)).any():
                    text = f"that is in subtest {show(name)}"
                    notes.setdefault(text, np.zeros_like(is_pooled))[alone] = blamed
        tables = dict(zip(policy.against_truth, shares, strict=True))
        if False in tables and MOSTLY_PRIOR in notes:
            tables[False][notes[MOSTLY_PRIOR]] = np.nan
        return cls(cut_scores, methods, sampler, sample, policy, tables, is_pooled, notes)


def _pooled_groups(exams: list[Exam], asked: Asked) -> tuple[Mask, list[SharedFit]]:
    tally, pool = exams[0].tally, asked.pool
    nobody = np.zeros(tally.n_groups, dtype=np.bool_)
    if not (pool or (pool is None and pooling.has_small_groups(tally))):
        return nobody, []
    each = [SharedFit.of(joinable_method(exam, asked, pool=True), exam.tally) for exam in exams]
    fits = [fit for fit in each if fit is not None]
    if len(fits) < len(exams):
        return nobody, []
    return (tally.size > 0) & (is_small(tally) | bool(pool)), fits
