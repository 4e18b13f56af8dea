"""Decisions student by student."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Unpack

import numpy as np
import pandas as pd

from pandas_mastery.arrays import Floats, Ints
from pandas_mastery.decisions.choosing import MethodName, choose_methods
from pandas_mastery.decisions.public import public
from pandas_mastery.errors import MasteryError, listing, show
from pandas_mastery.estimators.methods import ONE_TEST_DEFAULT
from pandas_mastery.estimators.model import blocks
from pandas_mastery.frames.source import Part
from pandas_mastery.reading.cuts import CutList, CutScores, Levels
from pandas_mastery.reading.exam import Exam
from pandas_mastery.reading.keywords import Reading
from pandas_mastery.reading.record import Readable, record_of

_ADDED = ("points", "decision", "true_score", "p_correct", "p_repeat")


@public
def classify(
    data: Readable,
    cut: CutList = None,
    *,
    levels: Levels = None,
    method: MethodName | None = None,
    true_cut: CutList = None,
    prefix: str = "",
    **reading: Unpack[Reading],
) -> pd.DataFrame:
    """Give each student's decision, and the chances that it is right and that it would repeat.

    With groups the default method always pools, so that a student is judged by the whole frame's
    evidence about the test and by their classmates' scores. One score then has different chances
    in different groups: leave `by` out where students must be treated alike.

    Parameters
    ----------
    data : DataFrame, Series, groupby or Assessment
        Responses or total scores, with a row per student.
    cut : number, str or dict
        The passing score: points (``7``) or a share of the scale (``"70%"``, ``0.7``).
    levels, true_cut
        As in `summary`.
    method : str, optional
        One of the one-test methods of `summary`.
    prefix : str, optional
        Put before the new columns' names, where the frame has those names already.
    **reading
        What the frame holds, and `by`. See `read`.

    Returns
    -------
    DataFrame
        The input's rows and columns, plus `points`, `decision` (an ordered categorical),
        `true_score` (its expected value, in points), `p_correct` and `p_repeat`. They are blank
        for absent students and for rows that are not students.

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
    if levels is None and cut is None:
        raise MasteryError('classify needs one cut, such as cut="70%", or levels=[...].')
    if not isinstance(prefix, str):
        raise MasteryError(f"prefix= takes text, not {show(prefix)}.")
    exams = record_of(data, reading).exams
    if exams[0].subtests:
        raise MasteryError("classify does not take subtests=.")
    names, source = [prefix + name for name in _ADDED], exams[0].source
    headers = source.outline.frame.columns.get_level_values(0).tolist()
    if clash := [name for name in names if name in headers]:
        raise MasteryError(
            f"The frame already has {listing(clash)}, and classify overwrites nothing. "
            f'Pass prefix="{prefix}test_" to name the new columns apart.'
        )
    asked = [exam.cut_scores(cut, levels, true_cut) for exam in exams]
    if any(cut_scores.cuts.count > 1 for cut_scores in asked):
        raise MasteryError("classify takes one cut. For several levels, pass levels=[...].")
    decisions = _decisions(asked)
    verdicts = [_Verdicts.of(e, c, method, decisions) for e, c in zip(exams, asked, strict=True)]
    if all(np.isnan(each.values[2]).all() for each in verdicts):
        raise MasteryError(
            "classify cannot estimate the error of measurement here. It needs at least two "
            "students and two items, and scores that vary if they are not right/wrong."
        )
    if all(exam.source is source for exam in exams):
        return source.transform(partial(_beside, verdicts, names, decisions, 0))
    # Long data has a frame for each test, whose items are no use side by side.
    return source.concat(
        [
            exam.source.transform(partial(_beside, [own], names, decisions, len(exam.item_names)))
            for exam, own in zip(exams, verdicts, strict=True)
        ]
    )


def _decisions(asked: list[CutScores]) -> pd.CategoricalDtype:
    """The levels of all the tests, from the lowest up."""
    ranked = [(rank, name) for cut_scores in asked for rank, name in enumerate(cut_scores.names)]
    names = dict.fromkeys(name for _, name in sorted(ranked, key=lambda pair: pair[0]))
    return pd.CategoricalDtype(pd.Index(list(names), tupleize_cols=False), ordered=True)


@dataclass(frozen=True)
class _Verdicts:
    """The new columns' values for each cell of a tally, to be looked up by any rows."""

    cells_of: Callable[[Part], Ints]
    values: Floats  # (column, cell)

    @classmethod
    def of(
        cls,
        exam: Exam,
        cut_scores: CutScores,
        name: MethodName | None,
        decisions: pd.CategoricalDtype,
    ) -> "_Verdicts":
        tally, scale, cuts = exam.tally, exam.scale, cut_scores.cuts
        pool = exam.counts.keys is not None and name in (None, ONE_TEST_DEFAULT.name)
        methods = choose_methods(exam, name, pool=pool, needs_model=True, needs="students")
        if len(methods) > 1:
            raise MasteryError("classify takes one method.")
        level = np.searchsorted(cuts.passing[0], tally.score, "right")
        values = np.full((len(_ADDED), len(level)), np.nan)
        is_counted = exam.layout.itemised and scale.right_wrong
        values[0] = scale.points(tally.score) if is_counted else exam.counts.totals[0]
        values[1] = decisions.categories.get_indexer(
            pd.Index(cut_scores.names, tupleize_cols=False)
        )[level]
        for groups, model in blocks(methods[0], tally, cuts.width):
            cells = tally.cells_of(groups)
            true_share, true_levels, retest_levels = model.students(cuts)
            own = np.arange(len(cells)), level[cells]
            values[2, cells] = scale.low + true_share * (scale.high - scale.low)
            values[3, cells] = np.nan if cuts.unreachable[0] else true_levels[own]
            values[4, cells] = retest_levels[own]
        return cls(exam.cells_of, values)


def _beside(
    verdicts: list[_Verdicts],
    names: list[str],
    decisions: pd.CategoricalDtype,
    n_dropped: int,
    part: Part,
) -> pd.DataFrame:
    values = np.full((len(names), len(part.frame)), np.nan)
    for each in verdicts:
        cells = each.cells_of(part)
        values[:, cells >= 0] = each.values[:, cells[cells >= 0]]
    added: dict[str, Any] = dict(zip(names, values, strict=True))
    codes = np.nan_to_num(values[1], nan=-1).astype(np.int16)
    added[names[1]] = pd.Categorical.from_codes(codes, dtype=decisions)
    return with_columns(part.frame.iloc[:, : part.frame.shape[1] - n_dropped], added)


def with_columns(frame: pd.DataFrame, columns: dict[str, Any]) -> pd.DataFrame:
    """As `assign`, without its warnings about wide frames and headers of several levels."""
    added = pd.DataFrame(columns, index=frame.index, copy=False)
    if (depth := frame.columns.nlevels) > 1:
        added.columns = pd.MultiIndex.from_tuples([(name, *[""] * (depth - 1)) for name in columns])
    added.columns.names, added.attrs = frame.columns.names, frame.attrs
    return pd.concat([frame, added], axis=1)
