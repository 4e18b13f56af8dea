"""Decisions student by student."""

from typing import Unpack

import numpy as np
import pandas as pd

from pandas_mastery.arrays import Ints
from pandas_mastery.decisions.asking import Asked
from pandas_mastery.decisions.choosing import MethodName
from pandas_mastery.decisions.public import public
from pandas_mastery.decisions.rules import PassRule
from pandas_mastery.decisions.verdicts.columns import VALUES, Judge, Sheets, categories
from pandas_mastery.decisions.verdicts.judging import judges_of
from pandas_mastery.decisions.verdicts.retests import Retest, retest_names
from pandas_mastery.errors import MasteryError, listing, show
from pandas_mastery.reading.cuts import CutList, Levels
from pandas_mastery.reading.exam import Exam
from pandas_mastery.reading.keywords import Reading
from pandas_mastery.reading.record import Readable, record_of


@public
def classify(
    data: Readable,
    cut: CutList = None,
    *,
    levels: Levels = None,
    method: MethodName | None = None,
    true_cut: CutList = None,
    rule: PassRule = None,
    retest: Retest = None,
    prefix: str = "",
    **reading: Unpack[Reading],
) -> pd.DataFrame:
    """Give each student's decision, and the chances that it is right and that it would repeat.

    With groups the default method always pools, so that a student is judged by the whole frame's
    evidence about the test and by their classmates' scores. One score then has different chances
    in different groups: leave `by` out where students must be treated alike.

    With ``subtests=`` there is a row for each student and subtest. The decision rests on that
    subtest's points alone, and the default method's chances weigh the student's other subtests too.

    Parameters
    ----------
    data : DataFrame, Series, groupby or Assessment
        Responses or total scores, with a row per student.
    cut : number, str or dict
        The passing score: points (``7``) or a share of the scale (``"70%"``, ``0.7``).
    levels, true_cut, rule
        As in `summary`.
    method : str, optional
        One of the one-test methods of `summary`.
    retest : label or dict, optional
        The column of scores on a second, like test, blank for those not retested. For those who
        were, `points` is the mean of the two, and the decision and chances rest on both. With
        ``subtests=``, a dict from subtest to column.
    prefix : str, optional
        Put before the new columns' names, where the frame has those names already.
    **reading
        What the frame holds, and `by`. See `read`.

    Returns
    -------
    DataFrame
        The input's rows and columns, plus `points`, `decision` (an ordered categorical),
        `true_score` (its expected value, in points), `p_correct`, `p_repeat` and, unless there are
        `levels`, `p_master`: the chance that the true score reaches the cut. They are blank for
        absent students and for rows that are not students. Rows by subtest leave the items out,
        and add `subtest` and `note`. Under a `rule` that counts subtests, `points` and `true_score`
        are the total's, and `p_master` is the chance that the true scores meet the rule.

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
    record = record_of(data, reading, aside=retest_names(retest))
    exams, source = record.exams, record.exams[0].source
    by_subtest = bool(exams[0].subtests) and rule is None
    added = list(VALUES if levels is None else VALUES[:-1])
    names = {name: prefix + name for name in (["subtest", *added, "note"] if by_subtest else added)}
    headers = source.outline.frame.columns.get_level_values(0).tolist()
    if clash := [name for name in names.values() if name in headers]:
        raise MasteryError(
            f"The frame already has {listing(clash)}, and classify overwrites nothing. "
            f'Pass prefix="{prefix}test_" to name the new columns apart.'
        )
    judges = judges_of(record, Asked(cut, levels, true_cut, method, rule), retest)
    decisions, subtests = categories(judges)

    def laid_out(own: list[Exam], its: list[Judge], *, with_items: bool) -> pd.DataFrame:
        kept = slice(None) if with_items else _all_but_items(own)
        return own[0].source.transform(Sheets(its, names, decisions, subtests, kept))

    if all(exam.source is source for exam in exams):
        return laid_out(exams, judges, with_items=not by_subtest)
    # Long data has a frame for each test, whose items are no use side by side.
    return source.concat(
        [laid_out([e], [judge], with_items=False) for e, judge in zip(exams, judges, strict=True)]
    )


def _all_but_items(exams: list[Exam]) -> Ints:
    columns = np.arange(len(exams[0].source.outline.headers))
    return np.setdiff1d(columns, [position for e in exams for position in e.layout.positions])
