"""Item parameters: from responses, and to the figures of a test that nobody has sat yet."""

from typing import Literal, Unpack

import numpy as np
import pandas as pd

from pandas_mastery.arrays import Floats
from pandas_mastery.decisions.item_models import calibrated
from pandas_mastery.decisions.public import public
from pandas_mastery.decisions.results import head_count, tidy
from pandas_mastery.errors import MasteryError, require_choice
from pandas_mastery.estimators.irt.calibration import MOST_PASSES, Calibration
from pandas_mastery.estimators.model import Notes
from pandas_mastery.reading.checking import item_points
from pandas_mastery.reading.exam import Exam
from pandas_mastery.reading.keywords import Reading
from pandas_mastery.reading.parameters import parameter_columns
from pandas_mastery.reading.record import Readable, record_of


@public
def calibrate(
    data: Readable, model: Literal["2pl", "rasch"] = "2pl", **reading: Unpack[Reading]
) -> pd.DataFrame:
    """Estimate the items' parameters by marginal maximum likelihood.

    Ability is standard normal, and D is 1. Items with more than two distinct marks get the
    (generalised) partial credit model, with those marks as their categories. For booklets or a
    pool of items, pass ``missing="not-given"``.

    Parameters
    ----------
    data : DataFrame or Assessment
        Responses, with a row per student.
    model : {"2pl", "rasch"}, default "2pl"
        Whether each item has its own slope, or all share one.
    **reading
        What the frame holds, such as ``items=``. See `read`.

    Returns
    -------
    DataFrame
        A row per item, to pass as ``parameters=``: the slope `a`, the difficulty `b` (or steps
        `b1`, `b2`, ...), `points`, and the `n` students who were given it. Where `converged` is
        False, `note` says why, and a parameter that has no estimate is NaN. An item that everyone
        gets right has a `b` of minus infinity.

    Examples
    --------
    >>> district = pm.datasets.simulated_district(classrooms=40)
    >>> district.mastery.calibrate()[["a", "b", "converged"]].head(3).round(2)
             a     b  converged
    item
    q01   0.76 -1.43       True
    q02   1.08 -0.07       True
    q03   1.09 -1.53       True

    Most students get q01 and q03 right, while q02 divides them about evenly.
    """
    require_choice("model", model, ("2pl", "rasch"))
    if reading.get("parameters") is not None:
        raise MasteryError("calibrate estimates every item afresh, and takes no parameters=.")
    return record_of(data, reading).stack(lambda exam: _table(exam, model == "rasch"))


def _table(exam: Exam, common_slope: bool) -> pd.DataFrame:
    if not exam.layout.itemised:
        raise MasteryError(
            "calibrate needs the students' marks on each item. Name them with items=."
        )
    if exam.counts.keys is not None:
        raise MasteryError(
            "calibrate takes no by= or groupby, as each group would get a scale of its own. Leave "
            "it out or, for different tests, pass test=."
        )
    fit, names = calibrated(exam, common_slope), exam.item_names
    items, has_none = fit.items, fit.unbounded | fit.isolated | fit.flat
    slopes = np.where(has_none | fit.constant, np.nan, items.slopes)
    stated = item_points(exam) if fit.constant.any() else None
    highest = items.marks[:, -1]
    tops = np.where(highest > 0, highest, exam.scale.step) if stated is None else stated
    columns = parameter_columns(items, slopes, tops)
    columns["a"] = np.where(fit.flat, 0.0, slopes)
    table = tidy(
        exam,
        (1, len(names)),
        {**columns, "n": head_count(_given(exam)), "converged": fit.converged & ~has_none},
        _notes(fit),
    )
    table.index = pd.Index(names, name="item", tupleize_cols=False)
    return table


def _given(exam: Exam) -> Floats:
    counts, n_items = exam.counts, len(exam.item_names)
    is_pool = exam.layout.missing == "not-given" and counts.blanks.size
    return np.asarray(counts.heads - (counts.blanks[0, :n_items] if is_pool else np.zeros(n_items)))


def _notes(fit: Calibration) -> Notes:
    fitted = ~fit.constant
    return {
        "all who were given it have one mark": fit.constant & (fit.students > 0),
        "nobody was given it": fit.students == 0,
        "its slope rises without end, so it has no estimate": fit.unbounded,
        "fitted beside an item whose slope has no estimate": (
            fitted & ~fit.unbounded & fit.unbounded.any()
        ),
        "nobody was given it beside another item, so it has no estimate": fit.isolated,
        "some booklets share no item, so they share a scale only if their students are alike": (
            fitted & (not fit.is_linked)
        ),
        "the items have nothing in common, so they have no difficulties": fit.flat,
        f"stopped after {MOST_PASSES} passes without converging": fitted & (not fit.converged),
        "the slope is negative: check the key": (fit.items.slopes < 0) & ~fit.flat,
    }
