"""The error of measurement at each true score."""

from typing import Literal, Unpack

import numpy as np
import pandas as pd

from pandas_mastery.arrays import Array, Floats
from pandas_mastery.decisions.choosing import choose_methods
from pandas_mastery.decisions.item_models import curve_of
from pandas_mastery.decisions.public import public
from pandas_mastery.decisions.reported import node_variances
from pandas_mastery.decisions.results import tidy
from pandas_mastery.errors import require_choice
from pandas_mastery.estimators.batching import evaluate
from pandas_mastery.estimators.irt.lee import mean_and_variance
from pandas_mastery.estimators.methods import lee, rudner
from pandas_mastery.estimators.model import MOSTLY_PRIOR, Figures, Method, Model, Notes
from pandas_mastery.reading.abilities import round_cuts
from pandas_mastery.reading.exam import Exam
from pandas_mastery.reading.keywords import Reading
from pandas_mastery.reading.record import Readable, record_of

ErrorMethod = Literal["empirical-bayes", "lee", "rudner"]
_MOST_SCORES = 2000


@public
def conditional_sem(
    data: Readable,
    *,
    method: ErrorMethod | None = None,
    pool: bool | None = None,
    **reading: Unpack[Reading],
) -> pd.DataFrame:
    """Give the standard error of measurement of a student with each true score.

    Parameters
    ----------
    data : DataFrame, Series, groupby or Assessment
        Responses or total scores, with a row per student.
    method : {"empirical-bayes", "lee", "rudner"}, optional
        By default, the one that `summary` would use. Rudner's errors are given, so they are only
        averaged over the students nearest to each of some round scores.
    pool : bool, optional
        As in `summary`.
    **reading
        What the frame holds and how it is grouped, such as ``items=`` and ``by=``. See `read`.

    Returns
    -------
    DataFrame
        A row per group and true `score`, with its `sem`. Under ``conversion=`` both are on the
        scale, and there is a row for each `raw_score`.

    Examples
    --------
    >>> errors = pm.datasets.simulated_district().mastery.conditional_sem()
    >>> errors.set_index("score").loc[[10, 14, 19], "sem"].round(2).tolist()
    [2.02, 1.88, 0.96]

    Raw scores are least sure in the middle of the scale, and surest near its ends.
    """
    require_choice("method", method, ("empirical-bayes", "lee", "rudner", None))
    return record_of(data, reading).stack(lambda exam: _table(exam, method, pool))


def _table(exam: Exam, name: ErrorMethod | None, pool: bool | None) -> pd.DataFrame:
    [method], scale = choose_methods(exam, name, pool=pool, needs_model=True), exam.scale
    if method.name == rudner.METHOD.name:
        steps, variances, notes = _given(exam)
    else:
        count = min(round(scale.top), _MOST_SCORES)
        steps = np.unique(np.linspace(0, scale.top, count + 1).round())
        found = _of_items(exam, steps) if method.name == lee.NAME else _fitted(exam, method, steps)
        variances, notes = found
    columns: dict[str, Array] = {"score": scale.points(steps)}
    if scale.reported is not None:
        columns["raw_score"] = np.round(scale.low + steps * scale.step, 9)
    columns |= {"method": np.array(method.name, dtype=object), "sem": np.sqrt(variances)}
    return tidy(exam, (exam.tally.n_groups, len(steps)), columns, notes)


def _given(exam: Exam) -> tuple[Floats, Floats, Notes]:
    tally = exam.tally
    assert tally.errors is not None
    scores = round_cuts(tally.score)
    nearest = ((scores[:-1] + scores[1:]) / 2).searchsorted(tally.score)
    cell, size = tally.group * len(scores) + nearest, tally.n_groups * len(scores)
    squares = np.bincount(cell, tally.count * tally.errors**2, size).reshape(tally.n_groups, -1)
    students = tally.histogram(nearest, len(scores))
    return scores, squares / students, {"no student scores near this": students == 0}


def _of_items(exam: Exam, steps: Floats) -> tuple[Floats, Notes]:
    (curve, note), scale = curve_of(exam), exam.scale
    variances = mean_and_variance(curve.errors(steps), scale.points(np.arange(scale.top + 1)))[1]
    return variances, {
        "no ability has this true score": np.isnan(variances),
        note: np.array(bool(note)),
    }


def _fitted(exam: Exam, method: Method, steps: Floats) -> tuple[Floats, Notes]:
    def measure(model: Model) -> Figures:
        grid = model.on_grid().grid
        variances = node_variances(grid, exam.scale.points)
        return {"variance": np.interp(steps / model.tally.top, grid.nodes, variances).round(12)}

    figures, notes, _ = evaluate(method, exam.tally, measure, {"variance": steps.shape}, width=1)
    notes.pop(MOSTLY_PRIOR, None)
    return figures["variance"], {text: applies[:, None] for text, applies in notes.items()}
