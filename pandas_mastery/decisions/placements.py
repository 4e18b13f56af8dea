"""How right and how repeatable are the placements in each level?"""

from typing import Unpack

import numpy as np
import pandas as pd

from pandas_mastery.arrays import Array, Floats
from pandas_mastery.decisions.choosing import MethodNames
from pandas_mastery.decisions.public import public
from pandas_mastery.decisions.results import head_count
from pandas_mastery.decisions.retakes import retaken_methods
from pandas_mastery.decisions.rows import tidy_by
from pandas_mastery.decisions.watching import evaluate_watched
from pandas_mastery.errors import MasteryError
from pandas_mastery.decisions.reported import level_shares
from pandas_mastery.estimators.model import Figures, Model
from pandas_mastery.reading.cuts import Cut, CutList, Levels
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
    method, true_cut, retakes, pool : optional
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
    return record_of(data, reading).stack(
        lambda exam: _table(exam, levels, cut, method, true_cut, retakes, pool)
    )


def _table(
    exam: Exam,
    levels: Levels,
    cut: Cut | None,
    method: MethodNames,
    true_cut: CutList,
    retakes: int,
    pool: bool | None,
) -> pd.DataFrame:
    if levels is None and cut is None and exam.scale.labels is None:
        raise MasteryError('by_level needs levels, such as [10, 14] or {"proficient": "70%"}.')
    cut_scores, tally = exam.cut_scores(cut, levels, true_cut), exam.tally
    cuts = cut_scores.cuts
    if cuts.count > 1:
        raise MasteryError("by_level takes one cut=. For several levels, pass levels=[...].")
    methods = retaken_methods(exam, method, retakes, pool=pool)

    def measure(model: Model) -> Figures:
        truth, retest = model.reachable_truth(cuts)[:, 0], model.reported(model.retest(cuts))[:, 0]
        return {
            "share": model.truth(cuts)[:, 0].sum(axis=1),
            "true_share": truth.sum(axis=2),
            "accuracy": _diagonal(truth) / truth.sum(axis=1),
            "consistency": _diagonal(retest) / retest.sum(axis=2),
        }

    figures, notes, fitted = evaluate_watched(
        methods, tally, measure, _FIGURES, (cuts.n_levels,), cuts.width
    )
    if not retakes:
        figures["share"] = level_shares(exam, cuts)[:, 0, :, None]
    share = figures["share"]
    for name in ("accuracy", "consistency"):
        figures[name] = np.where(share > 0, figures[name], np.nan)
    observed = np.array([chosen.needs_two_forms for chosen in methods])
    notes["nobody is placed in this level"] = share == 0
    notes["two forms show agreement, not accuracy"] = observed & fitted
    notes["nobody can reach a true cut at the top of the scale"] = cuts.unreachable & ~observed
    columns: dict[str, Array] = {
        "cut": np.append(np.nan, cut_scores.shown[0])[:, None],
        "method": np.array([chosen.name for chosen in methods], dtype=object),
        "n": head_count(exam.head_count)[:, None, None],
        **figures,
    }
    if exam.scale.labels is not None:
        columns["cut"] = np.array(np.nan)
    names = pd.Index(cut_scores.names, name="level", tupleize_cols=False)
    return tidy_by(exam, names, (tally.n_groups, cuts.n_levels, len(methods)), columns, notes)


def _diagonal(tables: Floats) -> Floats:
    return np.diagonal(tables, axis1=1, axis2=2)
