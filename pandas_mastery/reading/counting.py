"""Counts a sheet into sums that can be added across partitions."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from pandas_mastery.arrays import Array, Floats, Ints, Mask
from pandas_mastery.frames.groups import Groups
from pandas_mastery.reading.sheet import Sheet


@dataclass(frozen=True)
class Counts:
    """A frame in the points that it was written in, before its scale is known."""

    keys: "pd.Index[Any] | None"
    # By cell: a group and a total, or a pair of totals, that occurs in it.
    group: Ints
    totals: list[Floats]
    count: Floats
    # By group, for the first form.
    item_sums: Floats
    square_sum: Floats
    absent: Floats
    left_out: Floats
    named: list[tuple[int, str]]  # the group and label of the first rows left out
    # By column, over both forms.
    highest: Floats
    lowest: Floats  # of the marks that are not 0
    out_of: Floats
    mixed_units: Mask  # partitions disagree about what the column is out of
    blanks: Floats
    n_rows: int
    n_unreadable: int

    @property
    def n_groups(self) -> int:
        return len(self.absent)

    def regroup(self, target: Ints, keys: "pd.Index[Any] | None") -> "Counts":
        """Move group g's counts into group `target[g]`."""
        n_groups = 1 if keys is None else len(keys)
        group, totals, count = _cells(target[self.group], n_groups, self.totals, self.count)
        return replace(
            self,
            keys=keys,
            group=group,
            totals=totals,
            count=count,
            item_sums=_sums(self.item_sums.T, target, n_groups),
            square_sum=_sums(self.square_sum[None], target, n_groups)[:, 0],
            absent=_sums(self.absent[None], target, n_groups)[:, 0],
            left_out=_sums(self.left_out[None], target, n_groups)[:, 0],
            named=[(int(target[group]), label) for group, label in self.named],
        )

    def as_one_group(self) -> "Counts":
        return self if self.keys is None else self.regroup(np.zeros(self.n_groups, np.intp), None)


def count(sheet: Sheet, groups: Groups, *, itemised: bool) -> Counts:
    n_groups, weights = groups.count, sheet.weights
    everyone = bool(sheet.present.all())
    rows = slice(None) if everyone else sheet.present
    # Rows that do not count have marks of 0, so any group can take their item sums.
    codes = groups.codes if groups.keys is None else np.maximum(groups.codes, 0)
    group, totals, students = _cells(
        None if groups.keys is None else codes[rows],
        n_groups,
        [total[rows] for total in sheet.totals],
        None if weights is None else weights[rows],
    )
    points = sheet.forms[0].points if itemised else sheet.forms[0].points[:0]
    highest = np.concatenate(sheet.highest)
    zero_or_one = points.dtype.kind == "u" and highest.max() <= 1
    if zero_or_one and n_groups == 1 and weights is None:
        item_sums = np.array([[np.count_nonzero(item) for item in points]], dtype=np.float64)
    else:
        item_sums = _sums(points, codes, n_groups, weights)
    if zero_or_one:
        square_sum, lowest = item_sums.sum(axis=1), np.where(highest > 0, 1.0, np.inf)
    else:
        squares = np.einsum("ir,ir->r", points, points, dtype=np.float64)
        square_sum = _sums(squares[None], codes, n_groups, weights)[:, 0]
        lowest = np.array([_least(item) for form in sheet.forms for item in form.points])
    absent = sheet.absent
    absent_weights = None if weights is None else weights[absent]
    return Counts(
        keys=groups.keys,
        group=group,
        totals=totals,
        count=students,
        item_sums=item_sums,
        square_sum=square_sum,
        absent=np.bincount(codes[absent], absent_weights, n_groups).astype(np.float64),
        left_out=np.bincount(codes[sheet.left_out], minlength=n_groups).astype(np.float64),
        named=list(zip(codes[sheet.left_out].tolist(), sheet.labels, strict=False)),
        highest=highest,
        lowest=lowest,
        out_of=np.concatenate([form.out_of for form in sheet.forms]),
        mixed_units=np.zeros(len(highest), dtype=np.bool_),
        blanks=np.concatenate(
            [_blanks(sheet, form.blank, len(form.points)) for form in sheet.forms]
        ),
        n_rows=int(np.count_nonzero(sheet.present)),
        n_unreadable=sheet.n_unreadable,
    )


def add(parts: list[Counts]) -> Counts:
    """Sum the counts of several partitions, matching their groups by key."""
    firsts = np.cumsum([0] + [part.n_groups for part in parts])
    placed = list(zip(parts, firsts.tolist(), strict=False))
    out_of = np.fmax.reduce([part.out_of for part in parts])
    stacked = Counts(
        keys=None,
        group=np.concatenate([part.group + first for part, first in placed]),
        totals=[
            np.concatenate(form) for form in zip(*(part.totals for part in parts), strict=True)
        ],
        count=np.concatenate([part.count for part in parts]),
        item_sums=np.concatenate([part.item_sums for part in parts]),
        square_sum=np.concatenate([part.square_sum for part in parts]),
        absent=np.concatenate([part.absent for part in parts]),
        left_out=np.concatenate([part.left_out for part in parts]),
        named=[(group + first, label) for part, first in placed for group, label in part.named],
        highest=np.maximum.reduce([part.highest for part in parts]),
        lowest=np.minimum.reduce([part.lowest for part in parts]),
        out_of=out_of,
        mixed_units=np.any([_disagrees(part, out_of) for part in parts], axis=0),
        blanks=np.sum([part.blanks for part in parts], axis=0),
        n_rows=sum(part.n_rows for part in parts),
        n_unreadable=sum(part.n_unreadable for part in parts),
    )
    keys = [part.keys for part in parts if part.keys is not None]
    merged = Groups.of_keys(keys) if keys else Groups(np.zeros(len(parts), dtype=np.intp))
    return stacked.regroup(merged.codes, merged.keys)


def _disagrees(part: Counts, out_of: Floats) -> Mask:
    bare_among_percentages = (out_of == 100) & np.isnan(part.out_of) & (part.highest > 0)
    return np.asarray(part.mixed_units | (part.out_of < out_of) | bare_among_percentages)


def _cells(
    codes: Ints | None, n_groups: int, totals: list[Array], weights: Floats | None
) -> tuple[Ints, list[Floats], Floats]:
    """Count the rows of each group and total, sorted by group and then by total."""
    key, shape, values = codes, [n_groups], []
    for total in totals:
        if total.dtype.kind == "u":
            position, distinct = total, np.arange(int(total.max(initial=0)) + 1.0)
        else:
            position, distinct = pd.factorize(total, sort=True)
        key = position if key is None else key * np.intp(len(distinct)) + position
        shape.append(max(len(distinct), 1))
        values.append(distinct)
    assert key is not None
    size = np.prod(shape, dtype=np.float64)
    if size <= 4 * len(key) + 4096:
        count = np.bincount(key, weights, int(size))
        occupied = np.flatnonzero(count)
        count = count[occupied]
    else:
        occupied, position = np.unique(key, return_inverse=True)
        count = np.bincount(position, weights, len(occupied))
        occupied, count = occupied[count > 0], count[count > 0]
    group, *positions = np.unravel_index(occupied, np.maximum(shape, 1))
    found = [distinct[position] for distinct, position in zip(values, positions, strict=True)]
    return group, found, count.astype(np.float64)


def _sums(rows: Array, codes: Ints, n_groups: int, weights: Floats | None = None) -> Floats:
    """Sum each row of an array by group: (group, row)."""
    sums = np.zeros((len(rows), n_groups))
    for place, row in enumerate(rows if n_groups else ()):
        weighted = row if weights is None else row * weights
        sums[place] = (
            weighted.sum(dtype=float) if n_groups == 1 else np.bincount(codes, weighted, n_groups)
        )
    return sums.T


def _least(marks: Array) -> float:
    if marks.dtype.kind == "u":
        # 0 wraps round to 255, above every real mark.
        least = int((marks - np.uint8(1)).min(initial=255))
        return np.inf if least == 255 else least + 1.0
    return float(np.where(marks == 0, np.inf, marks).min(initial=np.inf))


def _blanks(sheet: Sheet, blank: Array | None, n_columns: int) -> Floats:
    if blank is None:
        return np.zeros(n_columns)
    return np.array([np.count_nonzero(item & sheet.present) for item in blank], dtype=np.float64)
