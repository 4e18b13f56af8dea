"""The pass over the rows that item analysis needs."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import scipy

from pandas_mastery.arrays import Floats
from pandas_mastery.estimators.item_statistics import ItemSums
from pandas_mastery.frames.source import Part
from pandas_mastery.reading.exam import Exam
from pandas_mastery.reading.scale import Scale
from pandas_mastery.reading.sheet import Sheet

_MARKS_AT_ONCE = 2_000_000
_N_SUMS = 8


class Summed(NamedTuple):
    sums: ItemSums
    heads: Floats  # (group, item)
    weight_by_band: Floats  # (group, band, item)
    marks_by_band: Floats


def sum_items(exam: Exam, passing: Floats) -> Summed:
    """Sum the marks by group, and by the bands into which rising passing scores cut the scale."""
    measure = partial(_sums, exam.sheet_of, exam.scale, exam.counts.n_groups, passing)
    found: Floats = exam.source.fold(measure, lambda parts: np.sum(parts, axis=0))
    heads, square_weight, weight, totals, square_totals, marks, products, squares = found.sum(2)
    sums = ItemSums(weight, square_weight, marks, squares, totals, square_totals, products)
    return Summed(sums, heads, found[2], found[5])


def _sums(
    read: Callable[[Part], Sheet], scale: Scale, n_groups: int, passing: Floats, part: Part
) -> Floats:
    """Return a part's sums by (kind, group, band, item)."""
    sheet = read(part)
    form, n_bands = sheet.forms[0], len(passing) + 1
    counted = sheet.present & (sheet.groups.codes >= 0)
    band = np.searchsorted(passing, scale.steps(sheet.totals[0].astype(np.float64)), "right")
    cell = np.where(counted, sheet.groups.codes * n_bands + band, 0)
    heads = counted * (1.0 if sheet.counts is None else np.nan_to_num(sheet.counts))
    weights = 1.0 if sheet.weights is None else np.nan_to_num(sheet.weights)
    mass, total = heads * weights, sheet.sums[0].astype(np.float64)
    shape, starts = (n_groups * n_bands, len(cell)), np.arange(len(cell) + 1)
    adders: list[Any] = [
        scipy.sparse.csc_array((each, cell, starts), shape)
        for each in (heads, mass * weights, mass, mass * total, mass * total**2)
    ]
    sums = np.zeros((_N_SUMS, shape[0], len(form.points)))
    not_given = form.blank if sheet.is_pool else None
    if not_given is None:
        sums[:5] = [(adder @ np.ones(len(cell)))[:, None] for adder in adders]
    step = max(_MARKS_AT_ONCE // max(len(cell), 1), 1)
    for start in range(0, len(form.points), step):
        items = slice(start, start + step)
        marks = form.points[items].T.astype(np.float64, order="C")
        sums[5:, :, items] = adders[2] @ marks, adders[3] @ marks, adders[2] @ marks**2
        if not_given is not None:
            given = (~not_given[items]).T.astype(np.float64, order="C")
            sums[:5, :, items] = [adder @ given for adder in adders]
    return sums.reshape(_N_SUMS, n_groups, n_bands, -1)
