"""How right and how repeatable are the placements in each level?"""

from typing import Unpack

import numpy as np
import pandas as pd

from pandas_mastery.arrays import Array, Floats, Mask
from pandas_mastery.decisions.asking import Asked
from pandas_mastery.decisions.choosing import MethodNames
from pandas_mastery.decisions.notes import ONLY_AGREEMENT, UNREACHABLE
from pandas_mastery.decisions.public import public
from pandas_mastery.decisions.quotas.tables import QuotaTables
from pandas_mastery.decisions.reported import level_shares
from pandas_mastery.decisions.results import head_count
from pandas_mastery.decisions.rows import tidy_by
from pandas_mastery.decisions.rules import PassRule, Quota, level_names
from pandas_mastery.errors import MasteryError
from pandas_mastery.estimators.batching import evaluate_each
from pandas_mastery.estimators.levels import Cuts
from pandas_mastery.estimators.model import Figures, Method, Model, Notes
from pandas_mastery.reading.cuts import Cut, CutList, CutScores, Levels
from pandas_mastery.reading.exam import Exam
from pandas_mastery.reading.keywords import Reading
from pandas_mastery.reading.record import Readable, record_of

_FIGURES = ("share", "true_share", "accuracy", "consistency")


@public
def by_level(
    data: Readable,
    levels: Levels = None,
    *,
    cut: Cut | None = None,
    method: MethodNames = None,
    true_cut: CutList = None,
    rule: PassRule = None,
    retakes: int = 0,
    pool: bool | None = None,
    **reading: Unpack[Reading],
) -> pd.DataFrame:
    """Give the share of students in each level, and how far those placements can be trusted.

    Parameters
    ----------
    data : DataFrame, Series, groupby or Assessment
        Responses, total scores or two forms, with a row per student.
    levels : list or dict
        The cuts between the levels: ``[5, 8]`` or ``{"proficient": 5, "advanced": 8}``.
    cut : number or str, optional
        One passing score in place of `levels`, for the levels "fail" and "pass".
    method, true_cut, rule, retakes, pool : optional
        As in `summary`.
    **reading
        What the frame holds and how it is grouped, such as ``items=`` and ``by=``. See `read`.

    Returns
    -------
    DataFrame
        A row per group, level and method. `cut` is the level's lowest score, and `n` counts the
        whole group. `share` are placed in the level, and `true_share` belong there. Of those
        placed in it, `accuracy` belong there and `consistency` would be placed there again.

    Examples
    --------
    >>> district = pm.datasets.simulated_district()
    >>> table = district.mastery.by_level({"basic": 10, "proficient": 14, "advanced": 18})
    >>> table[["cut", "share", "accuracy", "consistency"]].round(2)
                  cut  share  accuracy  consistency
    level
    below basic   NaN   0.17      0.73         0.60
    basic        10.0   0.36      0.70         0.52
    proficient   14.0   0.32      0.67         0.56
    advanced     18.0   0.14      0.40         0.57

    Most of those placed in "advanced" do not belong there: few true scores are as high as 18.
    """
    record, asked = (
        record_of(data, reading),
        Asked(cut, levels, true_cut, method, rule, retakes, pool),
    )
    if levels is None and cut is None and record.exams[0].scale.labels is None:
        raise MasteryError('by_level needs levels, such as [10, 14] or {"proficient": "70%"}.')
    return asked.stack(
        record,
        lambda exam: _quota_table(exam, asked) if isinstance(exam, Quota) else _table(exam, asked),
    )


def _table(exam: Exam, asked: Asked) -> pd.DataFrame:
    cut_scores, methods = asked.cut_scores(exam), asked.methods(exam, needs_model=False)
    cuts = _one_classification(cut_scores)

    def measure(model: Model) -> Figures:
        return _figures(model.truth(cuts), model.reported(model.retest(cuts)), cuts.unreachable)

    figures, notes, fitted = evaluate_each(
        methods, exam.tally, measure, _FIGURES, (cuts.n_levels,), cuts.width
    )
    if not asked.retakes:
        figures["share"] = level_shares(exam, cuts)[:, 0, :, None]
    observed = np.array([chosen.needs_two_forms for chosen in methods])
    notes[ONLY_AGREEMENT] = observed & fitted
    notes[UNREACHABLE] = cuts.unreachable & ~observed
    floors = np.append(np.nan, cut_scores.shown[0]) if exam.scale.labels is None else np.nan
    return _laid_out(exam, cut_scores.names, floors, methods, figures, notes)


def _quota_table(quota: Quota, asked: Asked) -> pd.DataFrame:
    """A level under such a rule has a cut in each subtest, and so no one lowest score."""
    tables = QuotaTables.of(quota, asked, (False, True))
    _one_classification(tables.cut_scores[0])
    figures = _figures(tables.shares[True], tables.shares[False], tables.policy.unreachable)
    if not asked.retakes:
        figures["share"] = tables.sample.observed[:, 0]
    figures = {name: values[..., None] for name, values in figures.items()}
    notes = {text: applies[:, None, None] for text, applies in tables.notes.items()}
    notes[UNREACHABLE] = tables.policy.unreachable
    names = level_names(tables.cut_scores)
    return _laid_out(quota.total, names, np.nan, tables.methods[:1], figures, notes)


def _one_classification(cut_scores: CutScores) -> Cuts:
    if cut_scores.cuts.count > 1:
        raise MasteryError("by_level takes one cut=. For several levels, pass levels=[...].")
    return cut_scores.cuts


def _figures(truth: Floats, retest: Floats, unreachable: Mask) -> Figures:
    """Read tables by (group, one classification, level, level)."""
    share, retest = truth[:, 0].sum(axis=1), retest[:, 0]
    truth = np.where(unreachable[0], np.nan, truth[:, 0])
    return {
        "share": share,
        "true_share": truth.sum(axis=2),
        "accuracy": np.diagonal(truth, axis1=1, axis2=2) / share,
        "consistency": np.diagonal(retest, axis1=1, axis2=2) / retest.sum(axis=2),
    }


def _laid_out(
    exam: Exam,
    names: list[object],
    floors: Floats | float,
    methods: list[Method],
    figures: Figures,
    notes: Notes,
) -> pd.DataFrame:
    is_empty = figures["share"] == 0
    columns: dict[str, Array] = {
        "cut": np.reshape(floors, (-1, 1)),
        "method": np.array([chosen.name for chosen in methods], dtype=object),
        "n": head_count(exam.head_count)[:, None, None],
        **figures,
        **{name: np.where(is_empty, np.nan, figures[name]) for name in ("accuracy", "consistency")},
    }
    levels = pd.Index(names, name="level", tupleize_cols=False)
    shape = (exam.counts.n_groups, len(names), len(methods))
    return tidy_by(
        exam, levels, shape, columns, notes | {"nobody is placed in this level": is_empty}
    )
