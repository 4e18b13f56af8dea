"""Reads rows: each one's marks, and whether it is a student who sat the test."""

import re
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from pandas_mastery.arrays import Array, Floats, Ints, Mask
from pandas_mastery.frames.cells import read_numbers, tidy_text
from pandas_mastery.frames.groups import Groups
from pandas_mastery.frames.source import Part
from pandas_mastery.reading import added_rows
from pandas_mastery.reading.layout import Layout
from pandas_mastery.reading.marks import Marks, read_marks

_NO_WEIGHT = 1e-150  # stands for 0, since such a student still has a score
_MOST_NAMED = 200
# An export rounds its total and each item's points separately, to two decimals.
ROUNDING = 0.005


@dataclass(frozen=True)
class Sheet:
    """Marks by form. Only the rows that are `present` count, and the others' marks are 0."""

    forms: list[Marks]
    present: Mask
    groups: Groups
    counts: Floats | None = None  # the students that each row stands for; NaN if that is unreadable
    weights: Floats | None = None
    graded: Floats | None = None  # an export's own totals
    is_pool: bool = False  # blanks are items that were not given
    absent: Ints = field(default_factory=lambda: np.arange(0))
    left_out: Ints = field(default_factory=lambda: np.arange(0))
    labels: list[str] = field(default_factory=list)  # of the first rows left out
    n_remarks: int = 0  # rows left out for having only text
    wrong_keys: Ints = field(default_factory=lambda: np.arange(0))  # answer keys that hold a 0

    @cached_property
    def highest(self) -> list[Floats]:
        """Each form's highest mark in each column."""
        return [form.points.max(axis=1, initial=0).astype(np.float64) for form in self.forms]

    @cached_property
    def sums(self) -> list[Array]:
        """Each form's sums of marks: small unsigned integers if the marks are, else floats."""
        return [
            # Rounding makes 0.1 + 0.2 equal 0.3, in whatever order the items stand.
            np.round(form.points.sum(axis=0), 9)
            if form.points.dtype.kind == "f"
            else form.points.sum(axis=0, dtype=np.min_scalar_type(int(highest.sum())))
            for form, highest in zip(self.forms, self.highest, strict=True)
        ]

    @cached_property
    def misgraded(self) -> Mask:
        """The students whose total in an export is not the sum of their marks."""
        if self.graded is None:
            return np.zeros(0, dtype=np.bool_)
        slack = ROUNDING * (len(self.forms[0].points) + 1) + 1e-9
        return self.present & ~(np.abs(self.graded - self.sums[0]) <= slack)

    @cached_property
    def totals(self) -> list[Array]:
        """The scores on which the students are judged."""
        if self.graded is None:
            return self.sums
        return [np.where(self.present & ~self.misgraded, self.graded, self.sums[0])]

    @cached_property
    def mass(self) -> Floats | None:
        """What each row adds to a sum, or None if each adds 1."""
        factors = [np.nan_to_num(f) for f in (self.counts, self.weights) if f is not None]
        return np.prod(factors, axis=0) if factors else None

    def of_items(self, items: list[int] | None) -> "Sheet":
        """The same students on a subtest."""
        if items is None:
            return self
        return replace(self, forms=[self.forms[0].of_items(items)], graded=None)


def sheet_of(part: Part, layout: Layout) -> Sheet:
    """Read those of a part's rows that took the layout's test, once."""
    part = part.where(layout.test)
    if part.kept.get("layout") is not layout:
        part.kept.update(layout=layout, sheet=_read(part, layout))
    sheet: Sheet = part.kept["sheet"]
    return sheet


def _read(part: Part, layout: Layout) -> Sheet:
    forms = [
        read_marks(part, positions, are_items=layout.itemised)
        if layout.labels is None
        else Marks.of(layout.labels.read(part.column(positions[0])))
        for positions in layout.forms
    ]
    empty = [marks.empty_rows() for marks in forms]
    added = added_rows.added_rows(part, layout, forms[0].points)
    wrong_keys = _read_added(part, layout, forms, added & ~empty[0])
    wanted = ~added if part.groups.keys is None else (part.groups.codes >= 0) & ~added
    remarks = wanted & _remark_rows(part, layout, forms, empty)
    unmarked = empty[0] | empty[-1]
    for marks in forms:
        if marks.unreadable is not None:  # a slip is no absence, and will be refused
            unmarked = unmarked & ~(marks.unreadable.any(axis=0) & ~remarks)
        if marks.blank is not None and layout.missing == "drop":
            unmarked = unmarked | marks.blank.any(axis=0)
    if layout.export is not None and layout.export.total is not None:
        grades = read_numbers(part.column(layout.export.total), thousands=False)
        unmarked = unmarked | (np.isnan(grades.values) & ~grades.unreadable)
    remarks &= empty[0] & empty[-1]  # a remark in place of one form of two is an absence
    present, absent = wanted & ~unmarked, wanted & unmarked & ~remarks
    left_out, later = remarks | added, np.zeros(0, dtype=np.bool_)
    if layout.attempt is not None:
        later = added_rows.later_attempts(part, layout, present) & wanted
        present, absent, left_out = present & ~later, absent & ~later, left_out | later
    if not present.all():
        for marks in forms:
            marks.points[:, ~present] = 0
    rows = _filled(part, np.flatnonzero(left_out & (part.groups.codes >= 0)))
    absentees = np.flatnonzero(absent)
    return Sheet(
        forms,
        present,
        part.groups,
        counts=_amounts(part, layout.counts),
        weights=_amounts(part, layout.weights, least=_NO_WEIGHT),
        graded=None if layout.total is None else grades.values,
        is_pool=layout.missing == "not-given",
        # Among students who have names, a row with nothing at all in it is nobody.
        absent=_filled(part, absentees) if layout.identity else absentees,
        left_out=rows,
        labels=[
            "a later attempt" if len(later) and later[row] else _label(part, layout, forms, row)
            for row in rows[:_MOST_NAMED].tolist()
        ],
        n_remarks=int(np.count_nonzero(remarks)),
        wrong_keys=wrong_keys,
    )


def _read_added(part: Part, layout: Layout, forms: list[Marks], added: Mask) -> Ints:
    """Note the items' points, wherever they are stated. Return the answer keys that hold a 0."""
    stated = layout.points.reshape(len(forms), -1)
    for marks, points in zip(forms, stated, strict=True):
        np.copyto(marks.out_of, points, where=~np.isnan(points))
    is_gradebook, wrong_keys = layout.export is not None and layout.export.is_gradebook, []
    for row in np.flatnonzero(added).tolist():
        label = added_rows.row_label(part, layout, row).lower()
        states_points = label in added_rows.STATES_POINTS or (
            is_gradebook and label not in added_rows.PHRASES
        )
        for marks, points in zip(forms, stated, strict=True):
            masks = [~mask[:, row] for mask in (marks.blank, marks.unreadable) if mask is not None]
            cells = np.where(np.all(masks, axis=0), marks.points[:, row], np.nan)
            if states_points:
                np.fmax(marks.out_of, cells, out=marks.out_of, where=np.isnan(points))
            elif label == added_rows.ANSWER_KEY and (cells == 0).any():
                wrong_keys.append(row)
    return np.array(wrong_keys, dtype=np.intp)


def _remark_rows(part: Part, layout: Layout, forms: list[Marks], empty: list[Mask]) -> Mask:
    """Find the rows that have only remarks such as "EX" on a form."""
    found = np.zeros(len(part.frame), dtype=np.bool_)
    for positions, marks, unmarked in zip(layout.forms, forms, empty, strict=True):
        if marks.unreadable is None:
            continue
        remarks = marks.unreadable.any(axis=0) & unmarked
        # A lone cell with a digit in it is a mistyped score, not a remark.
        for row in np.flatnonzero(remarks & (marks.unreadable.sum(axis=0) == 1)).tolist():
            position = positions[int(marks.unreadable[:, row].argmax())]
            cell = part.column(position)[row]
            remarks[row] = tidy_text(cell) == tidy_text(part.headers[position]) or (
                isinstance(cell, str) and not re.search(r"\d|^.$", cell.strip())
            )
        found |= remarks
    return found


def _label(part: Part, layout: Layout, forms: list[Marks], row: int) -> str:
    label = added_rows.row_label(part, layout, row)
    for positions, marks in zip(layout.forms, forms, strict=True):
        if marks.unreadable is not None and marks.unreadable[:, row].any():
            remark = part.column(positions[int(marks.unreadable[:, row].argmax())])[row]
            return label if label.lower() in added_rows.PHRASES else str(remark).strip()
    return label or "a row of means or sums"


def _filled(part: Part, rows: Ints) -> Ints:
    return rows[pd.notna(part.frame.take(rows)).any(axis=1).to_numpy()] if len(rows) else rows


def _amounts(part: Part, position: int | None, least: float = 0) -> Floats | None:
    if position is None:
        return None
    amounts = read_numbers(part.column(position)).values
    return np.where((amounts >= 0) & (amounts < 1e12), np.maximum(amounts, least), np.nan)
