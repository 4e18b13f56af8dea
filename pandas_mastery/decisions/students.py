"""Decisions student by student."""

from dataclasses import dataclass
from typing import Any, Unpack

import numpy as np
import pandas as pd

from pandas_mastery.arrays import Floats, Ints
from pandas_mastery.decisions.choosing import choose_methods
from pandas_mastery.decisions.public import public
from pandas_mastery.errors import MasteryError, listing, show
from pandas_mastery.estimators.model import blocks
from pandas_mastery.estimators.models.grid import GridModel
from pandas_mastery.frames.groups import By, Data
from pandas_mastery.frames.source import Part
from pandas_mastery.reading.cuts import Cut, CutList, CutScores, Levels, read_cuts
from pandas_mastery.reading.keywords import UngroupedReading
from pandas_mastery.reading.reader import Exam, read
from pandas_mastery.reading.sheet import Layout

_ADDED = ("points", "decision", "true_score", "p_correct", "p_repeat")


@public
def classify(
    data: Data,
    cut: Cut | None = None,
    *,
    levels: Levels = None,
    true_cut: CutList = None,
    prefix: str = "",
    by: By = None,
    **reading: Unpack[UngroupedReading],
) -> pd.DataFrame:
    """Give each student's decision, and the chances that it is right and that it would repeat.

    The default method does the work. With groups it always pools, so that a student is judged
    by the whole frame's evidence about the test and by their classmates' scores.

    Parameters
    ----------
    %(data)s
    cut : number or str
        The passing score: points (``7``) or a share of the scale (``"70%"``, ``0.7``).
    %(levels)s
    %(true_cut)s
    prefix : str, optional
        Put before the new columns' names, where the frame has those names already.
    %(by)s
    %(reading)s

    Returns
    -------
    DataFrame
        The input's rows and columns, plus `points`, `decision` (an ordered categorical),
        `true_score` (its expected value, in points), `p_correct` and `p_repeat`. They are blank
        for absent students and for rows that are not students. `p_correct` is also blank if
        the true cut is the top of the scale, which nobody can reach.

    Examples
    --------
    >>> students = pm.datasets.simulated_district().mastery.classify(cut=14)
    >>> students[["points", "decision", "true_score", "p_correct"]].iloc[2:5].round(2)
       points decision  true_score  p_correct
    2     7.0     fail        8.51       1.00
    3    13.0     fail       12.89       0.74
    4    14.0     pass       13.69       0.44

    The nearer a score is to the cut, the less sure its decision, so those are the ones to retest.
    """
    if levels is None and (cut is None or np.ndim(cut)):
        raise MasteryError('classify needs one cut, such as cut="70%", or levels=[...].')
    if not isinstance(prefix, str):
        raise MasteryError(f"prefix= takes text, not {show(prefix)}.")
    exam = read(data, by, reading)
    cut_scores = read_cuts(exam.scale, cut, levels, true_cut)
    if cut_scores.cuts.count > 1:
        raise MasteryError("classify takes one cut. For several levels, pass levels=[...].")
    names = [prefix + name for name in _ADDED]
    if clash := [name for name in names if name in exam.source.survey.names]:
        raise MasteryError(
            f"The frame already has {listing(clash)}, and classify overwrites nothing. "
            f'Pass prefix="{prefix}test_" to name the new columns apart.'
        )
    verdicts = _Verdicts.of(exam, cut_scores, names)
    frame: pd.DataFrame = exam.source.transform(verdicts.beside)
    return frame


@dataclass(frozen=True)
class _Verdicts:
    """The new columns' values for each group and total, to be looked up by any rows."""

    layout: Layout
    keys: "pd.Index[Any] | None"
    totals: "pd.Index[float]"
    cells: Ints  # group * len(totals) + total, in rising order
    values: Floats  # (column, cell), with a last cell for rows that are not students
    names: list[str]
    decisions: pd.CategoricalDtype

    @classmethod
    def of(cls, exam: Exam, cut_scores: CutScores, names: list[str]) -> "_Verdicts":
        tally, scale, cuts = exam.tally, exam.scale, cut_scores.cuts
        is_grouped = exam.counts.keys is not None
        (method,) = choose_methods(exam, None, pool=is_grouped, needs_model=True)
        level = np.searchsorted(cuts.passing[0], tally.score, "right")
        values = np.full((len(names), len(level) + 1), np.nan)
        values[0, :-1] = (
            scale.points(tally.score)
            if exam.layout.itemised and scale.right_wrong
            else exam.counts.totals[0]
        )
        values[1] = np.append(level, -1)
        for groups, model in blocks(method, tally, cuts.width):
            assert isinstance(model, GridModel)
            cells = tally.cells_of(groups)
            true_score, true_level, retest_level = model.students(cuts)
            own = np.arange(len(cells)), level[cells]
            values[2, cells] = scale.low + true_score * (scale.high - scale.low)
            values[3, cells] = np.nan if cuts.unreachable[0] else true_level[own]
            values[4, cells] = retest_level[own]
        if np.isnan(values[2]).all():
            raise MasteryError(
                "classify cannot estimate the error of measurement here. It needs at least two "
                "students and two items, and scores that vary if they are not right/wrong."
            )
        position, totals = pd.factorize(exam.counts.totals[0], sort=True)
        return cls(
            exam.layout,
            exam.counts.keys,
            pd.Index(totals),
            tally.group * len(totals) + position,
            values,
            names,
            pd.CategoricalDtype(pd.Index(cut_scores.names, tupleize_cols=False), ordered=True),
        )

    def beside(self, part: Part) -> pd.DataFrame:
        sheet = part.sheet(self.layout)
        cell = self.totals.get_indexer(sheet.totals[0].astype(np.float64))  # type: ignore[arg-type]
        known = sheet.present & (cell >= 0)
        cell += part.groups.among(self.keys).codes * len(self.totals)
        found = np.minimum(np.searchsorted(self.cells, cell), len(self.cells) - 1)
        values = self.values[:, np.where(known & (self.cells[found] == cell), found, -1)]
        added: dict[str, Any] = dict(zip(self.names, values, strict=True))
        codes = values[1].astype(np.int8)
        added[self.names[1]] = pd.Categorical.from_codes(codes, dtype=self.decisions)
        return part.frame.assign(**added)
