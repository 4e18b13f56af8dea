"""The reliability of the scores themselves."""

from typing import Unpack

import numpy as np
import pandas as pd

from pandas_mastery.arrays import Array
from pandas_mastery.decisions.public import public
from pandas_mastery.decisions.reported import error_unit, mean_and_sd
from pandas_mastery.decisions.results import head_count, tidy
from pandas_mastery.errors import MasteryError
from pandas_mastery.estimators import dependability
from pandas_mastery.estimators.items import item_error
from pandas_mastery.estimators.model import (
    EQUAL_SCORES,
    NO_STUDENTS,
    ONE_ITEM,
    ONE_STUDENT,
    Figures,
    Notes,
)
from pandas_mastery.reading.cuts import CutList
from pandas_mastery.reading.exam import Exam
from pandas_mastery.reading.keywords import Reading
from pandas_mastery.reading.record import Readable, record_of


@public
def reliability(data: Readable, cut: CutList = None, **reading: Unpack[Reading]) -> pd.DataFrame:
    """Compute the classical coefficients of reliability and dependability.

    Parameters
    ----------
    data : DataFrame, Series, groupby or Assessment
        Responses, total scores or two forms, with a row per student.
    cut : number, str or list, optional
        Add the coefficients for distances from this passing score.
    **reading
        What the frame holds and how it is grouped, such as ``items=`` and ``by=``. See `read`.

    Returns
    -------
    DataFrame
        `alpha` (KR-20 for right/wrong items), `kr21`, the standard error of measurement `sem`,
        and Brennan and Kane's `phi`. With a cut, also their `phi_cut` and Livingston's `k2`.

    Examples
    --------
    >>> district = pm.datasets.simulated_district()
    >>> district.mastery.reliability()[["mean", "sd", "alpha", "kr21", "sem"]].round(2)
        mean    sd  alpha  kr21   sem
    0  13.14  3.83   0.77  0.73  1.84

    A student's score typically lies about two points from their true score.
    """
    return record_of(data, reading).stack(lambda exam: _table(exam, cut))


def _table(exam: Exam, cut: CutList) -> pd.DataFrame:
    tally, scale = exam.tally, exam.scale
    if scale.labels is not None:
        raise MasteryError("The forms hold decisions, which have no reliability. Use kappa().")
    if exam.layout.is_taken_as_true:
        raise MasteryError(
            "The classical coefficients need raw scores. With se= or theta=, summary() gives the "
            "reliability and sem, and conditional_sem() the error at each score."
        )
    figures, error = _coefficients(exam)
    columns: dict[str, Array] = {"n": head_count(exam.head_count), **figures}
    columns = {name: values[:, None] for name, values in columns.items()}
    shape = (tally.n_groups, 1)
    if cut is not None:
        cut_scores = exam.cut_scores(cut, None)
        passing, shape = cut_scores.cuts.passing[:, 0], (tally.n_groups, cut_scores.cuts.count)
        columns = {"cut": cut_scores.shown.T, **columns}
        columns["phi_cut"] = dependability.phi_at_cut(tally, error, passing)
        columns["k2"] = dependability.livingston_k2(tally, passing)
    return tidy(exam, shape, columns, _why_undefined(exam))


def _coefficients(exam: Exam) -> tuple[Figures, Array]:
    """Return the columns that need no cut, and the error variance of absolute decisions."""
    tally, scale = exam.tally, exam.scale
    unknown = np.full(tally.n_groups, np.nan)
    alpha = phi = unknown
    error = dependability.binomial_error(tally) if scale.right_wrong else unknown
    if exam.items is not None:
        relative = item_error(tally, exam.items)
        alpha = np.where(tally.variance > 0, 1 - relative / tally.variance, np.nan)
        true_variance, error = dependability.variance_components(tally, exam.items)
        phi = dependability.phi(true_variance, error)
    return {
        **mean_and_sd(exam),
        "alpha": alpha,
        "kr21": tally.kr21,
        "sem": tally.sem * error_unit(exam),
        "phi": np.where(tally.variance > 0, phi, np.nan),
    }, error


def _why_undefined(exam: Exam) -> Notes:
    tally = exam.tally
    size = tally.size[:, None]
    one_item = exam.n_items == 1 or (tally.right_wrong and tally.top < 2)
    return {
        NO_STUDENTS: size == 0,
        ONE_STUDENT: (size > 0) & (size <= 1),
        EQUAL_SCORES: (size > 1) & (tally.variance[:, None] == 0),
        ONE_ITEM: np.array(one_item),
        "alpha and phi need item scores": np.array(not tally.itemised),
        "KR-21 needs right/wrong items": np.array(not tally.right_wrong),
        "the reliability is negative: the scores vary less than error would": (
            tally.reliability[:, None] < 0
        ),
    }
