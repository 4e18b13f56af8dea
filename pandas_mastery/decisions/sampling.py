"""Halves of a test and samples of its students, for the report's experiment."""

from dataclasses import replace

import numpy as np
import pandas as pd

from pandas_mastery.arrays import Array, Floats
from pandas_mastery.errors import MasteryError
from pandas_mastery.estimators.tally import Tally
from pandas_mastery.frames.groups import Groups
from pandas_mastery.reading.checking import item_points
from pandas_mastery.reading.counting import count
from pandas_mastery.reading.exam import Exam
from pandas_mastery.reading.marks import Marks
from pandas_mastery.reading.sheet import Sheet
from pandas_mastery.reading.tallying import to_tally


def as_two_forms(exam: Exam) -> tuple[Exam, Sheet]:
    """Return an exam of two forms and its sheet, halving the test if need be."""
    if not exam.source.outline.is_whole:
        raise MasteryError("compare_methods samples rows, so it needs a pandas frame.")
    if exam.keywords.has_table or exam.parameters is not None or exam.layout.is_taken_as_true:
        raise MasteryError(
            "compare_methods works on raw scores alone. Leave out conversion=, se=, parameters= "
            "and theta=."
        )
    sheet = exam.sheet_of(exam.source.in_hand)
    if exam.has_two_forms:
        return exam, sheet
    is_one_test = exam.n_items and exam.n_items == len(exam.item_names)
    points = item_points(exam) if is_one_test else None
    halves = [[], []] if points is None else matched_halves(exam.counts.item_sums.sum(0), points)
    if points is None or len(halves[0]) < 2:
        raise MasteryError(
            "compare_methods needs forms=[first, second] (two columns of scores, or two lists of "
            "items), or else items that all were given, to cut into halves: at least two pairs of "
            "equal worth, whose points are known."
        )
    if exam.keywords.reliability is not None:
        raise MasteryError("reliability= describes the whole test, not its halves. Leave it out.")
    forms = [_marks(sheet.forms[0].points[half]) for half in halves]
    sheet = replace(sheet, forms=forms, graded=None)
    note = (
        f"the forms are halves of {len(halves[0])} items, matched on difficulty; cuts are on a half"
    )
    high = len(halves[0]) * exam.scale.step if exam.scale.right_wrong else points[halves[0]].sum()
    halved = replace(
        exam,
        layout=replace(exam.layout, forms=halves),
        counts=replace(count(sheet, itemised=True), left_out=exam.counts.left_out),
        scale=replace(exam.scale, high=round(float(high), 9)),
        frame_note="; ".join(filter(None, [note, exam.frame_note])),
    )
    return halved, sheet


def matched_halves(easiness: Floats, worths: Floats) -> list[list[int]]:
    """Pair items of one worth and like difficulty, and deal each pair to keep the means level."""
    orders = []
    for worth in np.unique(worths):
        alike = np.flatnonzero(worths == worth)
        order = alike[np.argsort(easiness[alike], kind="stable")]
        if len(order) % 2:
            without = [np.delete(order, spare) for spare in range(0, len(order), 2)]
            order = min(without, key=lambda rest: np.diff(easiness[rest])[::2].sum())
        orders.append(order)
    pairs = np.concatenate(orders).reshape(-1, 2)
    gaps = easiness[pairs[:, 1]] - easiness[pairs[:, 0]]
    halves: list[list[int]] = [[], []]
    lead = 0.0
    for pair in np.argsort(-gaps, kind="stable"):
        behind = int(lead > 0)
        halves[behind].append(int(pairs[pair, 1]))
        halves[1 - behind].append(int(pairs[pair, 0]))
        lead += -gaps[pair] if behind else gaps[pair]
    return [sorted(half) for half in halves]


def draw_samples(
    exam: Exam, sheet: Sheet, size: int, replications: int, rng: np.random.Generator
) -> Tally:
    """Sample each group's students with replacement; every sample is a group of the tally."""
    weights = sheet.present * (1.0 if sheet.mass is None else sheet.mass)
    rows = np.flatnonzero(weights)
    rows = rows[np.argsort(sheet.groups.codes[rows], kind="stable")]
    mass = np.bincount(sheet.groups.codes[rows], weights[rows], exam.counts.n_groups)[:, None]
    # Draws are shared, so that a group gets the samples that it would get alone.
    places = np.cumsum(mass)[:, None] - mass * (1 - rng.random(replications * size))
    found = np.searchsorted(np.cumsum(weights[rows]), places.ravel(), "right")
    drawn = rows[np.minimum(found, len(rows) - 1)]
    present = np.repeat(mass[:, 0] > 0, replications * size)
    n_samples = len(mass) * replications
    groups = Groups(np.repeat(np.arange(n_samples), size), pd.RangeIndex(n_samples))
    forms = [_marks(form.points[:, drawn] * present) for form in sheet.forms]
    counts = count(Sheet(forms, present, groups), itemised=exam.layout.itemised)
    # A stated reliability is the population's, and each sample is given it.
    stated = (
        None if exam.keywords.reliability is None else exam.tally.reliability.repeat(replications)
    )
    return to_tally(counts, exam.scale, stated, exam.keywords.ddof)


def _marks(points: Array) -> Marks:
    return Marks(points, None, None, np.full(len(points), np.nan))
