"""Which items help the decision, and which need a second look?"""

from dataclasses import replace
from typing import Unpack

import numpy as np
import pandas as pd

from pandas_mastery.arrays import Array, Floats
from pandas_mastery.decisions.item_sums import sum_items
from pandas_mastery.decisions.public import public
from pandas_mastery.decisions.results import head_count
from pandas_mastery.decisions.rows import tidy_by
from pandas_mastery.errors import MasteryError
from pandas_mastery.estimators import item_statistics
from pandas_mastery.estimators.item_statistics import ItemSums
from pandas_mastery.estimators.model import NO_STUDENTS, ONE_STUDENT, Notes
from pandas_mastery.reading.checking import item_points
from pandas_mastery.reading.cuts import CutList, Levels
from pandas_mastery.reading.exam import Exam
from pandas_mastery.reading.keywords import Reading
from pandas_mastery.reading.record import Readable, record_of

# Users search the notes for "key", so only these three may have that word.
BACKWARDS = "check the key: stronger students do worse on it"
BELOW_GUESSING = "check the key: fewer get it right than would by guessing"
MISKEYED_HERE = "check the key for this group: its marks look wrong, though the others' do not"
WEAK = "it does little to tell stronger students from weaker"
MISSED = "nobody earned a point on it"
SAME_MARK = "everyone has the same mark on it"
FLAGS = (BACKWARDS, BELOW_GUESSING, WEAK, MISSED)


@public
def item_analysis(
    data: Readable, cut: CutList = None, *, levels: Levels = None, **reading: Unpack[Reading]
) -> pd.DataFrame:
    """Say how hard each item is and how it serves the decision, and flag those to check.

    An item is flagged only where the students are enough to show the fault, so one class will
    miss most of them. A key belongs to the whole test: the flags use all the groups and all the
    subtests, while the figures are each group's and subtest's own.

    Parameters
    ----------
    data : DataFrame, groupby or Assessment
        Responses, with a row per student.
    cut : number, str or list, optional
        The passing score, in points (``7``) or as a share (``"70%"``). It adds `discrimination`.
    levels : list or dict, optional
        The cuts between several levels. Each item gets a row for each cut.
    **reading
        What the frame holds and how it is grouped, such as ``items=`` and ``by=``. See `read`.

    Returns
    -------
    DataFrame
        A row per group, item and cut. `difficulty` is the share of the item's points that were
        earned, so an easy item's is high. `item_rest` is its correlation with the sum of the other
        items. `discrimination` is Brennan's B: the share earned by those who pass, less that of
        those who fail. `alpha_without` is the reliability of the other items. `note` has the word
        "key" for an item that looks miskeyed.

    Examples
    --------
    >>> marks = pm.datasets.simulated_district().filter(regex="^q")
    >>> marks["q07"] = 1 - marks["q07"]
    >>> table = marks.mastery.item_analysis("70%")
    >>> table.loc["q06":"q07", ["difficulty", "item_rest", "note"]].round(2)
          difficulty  item_rest                                             note
    item
    q06         0.37       0.40
    q07         0.18      -0.16  check the key: stronger students do worse on it

    Both items are hard, but only the reversed one goes against the rest of the test.
    """
    record = record_of(data, reading)
    if not all(exam.item_names for exam in record.exams):
        raise MasteryError("item_analysis needs each item's marks, and the frame has only scores.")
    wholes = {
        subtest: whole
        for test in record.exams
        if test.subtests
        for whole in [sum_items(test, np.zeros(0)).sums]
        for subtest in test.subtests.values()
    }
    return record.stack(lambda exam: _table(exam, cut, levels, wholes.get(exam)))


def _table(exam: Exam, cut: CutList, levels: Levels, whole: ItemSums | None) -> pd.DataFrame:
    cuts = None if cut is None and levels is None else exam.cut_scores(cut, levels)
    passing = np.zeros(0) if cuts is None else cuts.cuts.passing.ravel()
    distinct, place = np.unique(passing, return_inverse=True)
    shape = (exam.tally.n_groups, len(exam.item_names), max(len(passing), 1))
    sums, heads, weight, marks = sum_items(exam, distinct)
    stated = item_points(exam)
    highest = np.fmax(exam.counts.out_of, exam.counts.highest)[: shape[1]]
    points = highest if stated is None else stated
    points = np.where(points > 0, points, 1)
    is_pool = exam.layout.missing == "not-given" and exam.n_items < shape[1]
    columns: dict[str, Array] = {
        "n": head_count(heads)[..., None],
        "difficulty": (sums.mean / points)[..., None],
        "item_rest": sums.item_rest[..., None],
    }
    notes = _flags(exam, sums, whole, points)
    notes |= _why_undefined(sums, is_pool)
    notes["its highest mark is taken for its points"] = np.isnan(exam.counts.out_of[: shape[1]]) & (
        stated is None
    )
    notes = {text: applies[..., None] for text, applies in notes.items()}
    if cuts is not None:
        b = np.moveaxis(item_statistics.brennan_b(weight, marks)[:, place] / points, 1, 2)
        columns = {"cut": cuts.shown.ravel(), **columns, "discrimination": b}
        notes["all are on one side of the cut"] = np.isnan(b) & (heads > 1)[..., None]
    columns["alpha_without"] = np.where(is_pool, np.nan, sums.alpha_without)[..., None]
    # The label of a row that was left out may be "Answer key".
    counts = replace(exam.counts, left_out=np.zeros(shape[0]), named=[])
    unremarked = replace(exam, counts=counts, frame_note="")
    items = pd.Index(exam.item_names, name="item", tupleize_cols=False)
    return tidy_by(unremarked, items, shape, columns, notes)


def _flags(exam: Exam, own: ItemSums, whole: ItemSums | None, points: Floats) -> Notes:
    """Judge the items against the whole test, whose total is a surer guide than a subtest's."""
    by_group = own if whole is None or exam.places is None else whole.of_items(exam.places)
    everyone = by_group.as_one_group()
    backwards = item_statistics.runs_backwards(everyone, points)
    too_few = item_statistics.is_below_guessing(everyone, points) & ~backwards
    weak = item_statistics.is_weak(everyone) & item_statistics.is_low(own.as_one_group())
    # Low marks in one group say nothing of its key if the item is hard for all.
    here = item_statistics.is_below_guessing(by_group, points)
    here &= everyone.mean >= 1.5 * item_statistics.GUESS * points
    here |= item_statistics.runs_backwards(by_group, points)
    return {
        BACKWARDS: backwards,
        BELOW_GUESSING: too_few,
        MISKEYED_HERE: here & ~(backwards | too_few),
        WEAK: weak & ~(backwards | too_few),
    }


def _why_undefined(sums: ItemSums, is_pool: bool) -> Notes:
    several, missed = sums.size > 1 + 1e-9, sums.square_marks == 0
    n_items = sums.marks.shape[1]
    return {
        NO_STUDENTS: sums.weight == 0,
        ONE_STUDENT: (sums.weight > 0) & ~several,
        MISSED: several & missed,
        SAME_MARK: several & ~missed & (sums.variance == 0),
        "the other items' sum does not vary": several & (sums.rest_variance == 0) & (n_items > 1),
        "alpha_without needs three items": np.array(n_items < 3),
        "alpha_without needs all to be given the same items": np.array(is_pool),
    }
