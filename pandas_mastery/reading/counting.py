"""Counts a sheet into sums that can be added across partitions."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from pandas_mastery.arrays import Array, Floats, Ints, Mask
from pandas_mastery.frames.groups import Groups
from pandas_mastery.reading.sheet import Sheet

_SUMMED_AT_ONCE = 1 << 16
# The fields that have the group as their first axis, and are added up when groups are joined.
_BY_GROUP = ("item_sums", "square_sum", "heads", "square_weight", "absent", "left_out", "blanks")


@dataclass(frozen=True)
class Counts:
    """A frame in the points that it was written in, before its scale is known."""

    keys: "pd.Index[Any] | None"
    # By cell: a group and a total, or a pair of totals, that occurs in it.
    group: Ints
    totals: list[Floats]
    count: Floats
    # By group.
    item_sums: Floats  # (group, item) of the first form
    square_sum: Floats
    heads: Floats  # students, whatever their weights
    square_weight: Floats | None  # the sum of the squared survey weights, if there are any
    absent: Floats
    left_out: Floats
    blanks: Floats  # (group, column) over both forms; it has no columns if there are no blanks
    named: list[tuple[int, str]]  # the group and label of the first rows left out
    # By column, over both forms.
    highest: Floats
    lowest: Floats  # of the marks that are not 0
    out_of: Floats
    mixed_units: Mask  # partitions disagree about what the column is out of
    unreadable: Mask
    # In a pool: the least and most on offer to a student, in points if they are known, else items.
    offers: tuple[float, float]
    n_rows: int
    n_remarks: int
    bad_amounts: bool  # some count or weight is blank, negative or unreadable

    @property
    def n_groups(self) -> int:
        return len(self.absent)

    @property
    def n_given(self) -> int:
        """The number of items that a student was given: in a pool, on average."""
        n_items = int(self.item_sums.shape[1])
        if not self.offers[1] or not self.blanks.size:
            return n_items
        return max(round(n_items - self.blanks[:, :n_items].sum() / self.heads.sum()), 1)

    def regroup(self, target: Ints, keys: "pd.Index[Any] | None") -> "Counts":
        """Move group g's counts into group `target[g]`."""
        n_groups = 1 if keys is None else len(keys)
        group, totals, count = _cells(target[self.group], n_groups, self.totals, self.count)
        sums: dict[str, Any] = {}
        for name, own in self._by_group().items():
            summed = _sums(np.atleast_2d(own.T), target, n_groups)
            sums[name] = summed if own.ndim == 2 else summed[:, 0]
        named = [(int(target[group]), label) for group, label in self.named]
        return replace(
            self, keys=keys, group=group, totals=totals, count=count, named=named, **sums
        )

    def _by_group(self) -> dict[str, Floats]:
        return {name: sums for name in _BY_GROUP if (sums := getattr(self, name)) is not None}

    def as_one_group(self) -> "Counts":
        return self if self.keys is None else self.regroup(np.zeros(self.n_groups, np.intp), None)


def count(sheet: Sheet, *, itemised: bool) -> Counts:
    groups, mass, present = sheet.groups, sheet.mass, sheet.present
    n_groups, n_rows = groups.count, int(np.count_nonzero(present))
    rows = slice(None) if n_rows == len(present) else present
    # Rows that do not count have marks of 0, so any group can take their item sums.
    codes = groups.codes if groups.keys is None else np.maximum(groups.codes, 0)
    group, totals, students = _cells(
        None if groups.keys is None else codes[rows],
        n_groups,
        [total[rows] for total in sheet.totals],
        None if mass is None else mass[rows],
    )
    points = sheet.forms[0].points if itemised else sheet.forms[0].points[:0]
    highest = np.concatenate(sheet.highest)
    zero_or_one = points.dtype.kind == "u" and highest.max() <= 1
    if zero_or_one and n_groups == 1 and mass is None and points.size > _SUMMED_AT_ONCE:
        item_sums = np.array([[np.count_nonzero(item) for item in points]], dtype=np.float64)
    else:
        item_sums = _sums(points, codes, n_groups, mass)
    if zero_or_one:
        square_sum, lowest = item_sums.sum(axis=1), np.where(highest > 0, 1.0, np.inf)
    else:
        squares = np.einsum("ir,ir->r", points, points, dtype=np.float64)
        square_sum = _sums(squares[None], codes, n_groups, mass)[:, 0]
        lowest = np.array([_least(item) for form in sheet.forms for item in form.points])

    def per_group(chosen: Array | slice, amounts: Floats | None) -> Floats:
        each = None if amounts is None else np.nan_to_num(amounts[chosen])
        return np.bincount(codes[chosen], each, n_groups).astype(np.float64)

    heads, square_weight = np.bincount(group, students, n_groups).astype(np.float64), None
    if sheet.weights is not None:
        heads, square_weight = per_group(rows, sheet.counts), per_group(rows, mass * sheet.weights)  # type: ignore[operator]
    amounts = [amount for amount in (sheet.counts, sheet.weights) if amount is not None]
    return Counts(
        keys=groups.keys,
        group=group,
        totals=totals,
        count=students,
        item_sums=item_sums,
        square_sum=square_sum,
        heads=heads,
        square_weight=square_weight,
        absent=per_group(sheet.absent, sheet.counts),
        left_out=per_group(sheet.left_out, None),
        blanks=_blanks(sheet, codes, n_groups),
        named=list(zip(codes[sheet.left_out].tolist(), sheet.labels, strict=False)),
        highest=highest,
        lowest=lowest,
        out_of=np.concatenate([form.out_of for form in sheet.forms]),
        mixed_units=np.zeros(len(highest), dtype=np.bool_),
        unreadable=np.concatenate(
            [
                np.zeros(len(form.points), dtype=np.bool_)
                if form.unreadable is None
                else (form.unreadable & present).any(axis=1)
                for form in sheet.forms
            ]
        ),
        offers=_offers(sheet) if sheet.is_pool else (math.inf, 0),
        n_rows=n_rows,
        n_remarks=sheet.n_remarks,
        bad_amounts=any(np.isnan(amount[rows]).any() for amount in amounts),
    )


def add(parts: list[Counts]) -> Counts:
    """Sum the counts of several partitions, matching their groups by key."""
    firsts = np.cumsum([0] + [part.n_groups for part in parts])
    if any(part.blanks.shape[1] for part in parts):
        parts = [
            part if part.blanks.shape[1] else replace(part, blanks=_no_blanks(part))
            for part in parts
        ]
    placed = list(zip(parts, firsts.tolist(), strict=False))
    out_of = np.fmax.reduce([part.out_of for part in parts])
    by_group: dict[str, Any] = {
        name: np.concatenate([getattr(part, name) for part in parts])
        for name in parts[0]._by_group()
    }
    stacked = replace(
        parts[0],
        keys=None,
        group=np.concatenate([part.group + first for part, first in placed]),
        totals=[
            np.concatenate(form) for form in zip(*(part.totals for part in parts), strict=True)
        ],
        count=np.concatenate([part.count for part in parts]),
        **by_group,
        named=[(group + first, label) for part, first in placed for group, label in part.named],
        highest=np.maximum.reduce([part.highest for part in parts]),
        lowest=np.minimum.reduce([part.lowest for part in parts]),
        out_of=out_of,
        mixed_units=np.any([_disagrees(part, out_of) for part in parts], axis=0),
        unreadable=np.any([part.unreadable for part in parts], axis=0),
        offers=(min(part.offers[0] for part in parts), max(part.offers[1] for part in parts)),
        n_rows=sum(part.n_rows for part in parts),
        n_remarks=sum(part.n_remarks for part in parts),
        bad_amounts=any(part.bad_amounts for part in parts),
    )
    keys = [part.keys for part in parts if part.keys is not None]
    merged = Groups.of_keys(keys) if keys else Groups(np.zeros(len(parts), dtype=np.intp))
    return stacked.regroup(merged.codes, merged.keys)


def _no_blanks(part: Counts) -> Floats:
    return np.zeros((part.n_groups, len(part.highest)))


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
        # Before NumPy 2, a product with a scalar would stay in the totals' narrow type, and wrap.
        key = position if key is None else key.astype(np.intp) * len(distinct) + position
        shape.append(max(len(distinct), 1))
        values.append(distinct)
    assert key is not None
    size = math.prod(shape)
    if size <= 4 * len(key) + 4096:
        count = np.bincount(key, weights, size)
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
    if n_groups == 1 and rows.size <= _SUMMED_AT_ONCE:
        return np.asarray((rows if weights is None else rows * weights).sum(1, dtype=float))[None]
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


def blank_marks(sheet: Sheet) -> Mask:
    """The students' blank cells, by (column, row) over both forms."""
    masks = [
        np.zeros(form.points.shape, dtype=np.bool_) if form.blank is None else form.blank
        for form in sheet.forms
    ]
    return (masks[0] if len(masks) == 1 else np.vstack(masks)) & sheet.present


def _blanks(sheet: Sheet, codes: Ints, n_groups: int) -> Floats:
    if all(form.blank is None for form in sheet.forms):
        return np.zeros((n_groups, 0))
    blank = blank_marks(sheet)
    if n_groups == 1 and sheet.counts is None:
        return np.array([[np.count_nonzero(item) for item in blank]], dtype=np.float64)
    return _sums(
        blank, codes, n_groups, None if sheet.counts is None else np.nan_to_num(sheet.counts)
    )


def _offers(sheet: Sheet) -> tuple[float, float]:
    points = sheet.forms[0].out_of
    worth = points if np.isfinite(points).all() else np.ones(len(points))
    offered = np.full(len(sheet.present), worth.sum())
    for item_points, blank in zip(worth, blank_marks(sheet), strict=False):
        offered -= item_points * blank
    offered = offered[sheet.present].round(9)
    return float(offered.min(initial=math.inf)), float(offered.max(initial=0))
