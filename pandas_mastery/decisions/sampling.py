"""Halves of a test and samples of its students, for the report's experiment."""

from dataclasses import replace

import numpy as np
import pandas as pd

from pandas_mastery.arrays import Array, Floats, Ints
from pandas_mastery.errors import MasteryError
from pandas_mastery.estimators.tally import Tally
from pandas_mastery.frames.groups import Groups
from pandas_mastery.frames.source import FrameSource
from pandas_mastery.reading.counting import count
from pandas_mastery.reading.marks import Marks
from pandas_mastery.reading.reader import Exam, to_tally
from pandas_mastery.reading.sheet import Sheet


def as_two_forms(exam: Exam) -> tuple[Exam, Sheet, Ints]:
    """Return a exam of two forms, its sheet and each row's group, halving the test if need be."""
    if not isinstance(exam.source, FrameSource):
        raise MasteryError("compare_methods samples rows, so it needs a pandas frame.")
    part, layout, scale = exam.source.part, exam.layout, exam.scale
    sheet, groups = part.sheet(layout), part.groups.among(exam.counts.keys)
    if len(layout.forms) == 2:
        return exam, sheet, groups.codes
    n_items = len(layout.forms[0])
    # Each item's points are known if the highest marks make up the test's total.
    worths = np.full(n_items, scale.step) if scale.right_wrong else exam.counts.highest
    halves: list[list[int]] = [[], []]
    if layout.itemised and scale.low == 0 and np.isclose(worths.sum(), scale.high):
        halves = matched_halves(exam.counts.item_sums.sum(axis=0), worths)
    if len(halves[0]) < 2:
        raise MasteryError(
            "compare_methods needs forms=[first, second] (two columns of scores, or two lists of "
            "items), or else items to cut into halves: at least two pairs of equal worth, whose "
            "highest marks add up to the test's total."
        )
    if exam.keywords.reliability is not None:
        raise MasteryError("reliability= describes the whole test, not its halves. Leave it out.")
    sheet = replace(sheet, forms=[_marks(sheet.forms[0].points[half]) for half in halves])
    counts = replace(count(sheet, groups, itemised=True), left_out=exam.counts.left_out)
    note = (
        f"the forms are halves of {len(halves[0])} items, matched on difficulty; cuts are on a half"
    )
    halved = replace(
        exam,
        layout=replace(layout, forms=[[layout.forms[0][i] for i in half] for half in halves]),
        counts=counts,
        scale=replace(scale, high=round(float(worths[halves[0]].sum()), 9)),
        frame_note="; ".join(filter(None, [note, exam.frame_note])),
    )
    return halved, sheet, groups.codes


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
    exam: Exam, sheet: Sheet, codes: Ints, size: int, replications: int, rng: np.random.Generator
) -> Tally:
    """Sample each group's students with replacement; every sample is a group of the tally."""
    weights = sheet.present * (1.0 if sheet.weights is None else sheet.weights)
    rows = np.flatnonzero(weights)
    rows = rows[np.argsort(codes[rows], kind="stable")]
    students = exam.tally.size[:, None]
    # Draws are shared, so that a group gets the samples that it would get alone.
    places = np.cumsum(students)[:, None] - students * (1 - rng.random(replications * size))
    drawn = rows[
        np.minimum(
            np.searchsorted(np.cumsum(weights[rows]), places.ravel(), "right"), len(rows) - 1
        )
    ]
    present = np.repeat(students[:, 0] > 0, replications * size)
    sample = Sheet([_marks(form.points[:, drawn] * present) for form in sheet.forms], present)
    n_samples = len(students) * replications
    groups = Groups(np.repeat(np.arange(n_samples), size), pd.RangeIndex(n_samples))
    counts = count(sample, groups, itemised=exam.layout.itemised)
    return to_tally(counts, exam.scale, exam.keywords)


def _marks(points: Array) -> Marks:
    return Marks(points, None, None, np.full(len(points), np.nan))
