"""Reads rows: each one's marks, and whether it is a student who sat the test."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pandas_mastery.arrays import Array, Floats, Ints, Mask
from pandas_mastery.frames import headers
from pandas_mastery.frames.bad_cells import bad_cells
from pandas_mastery.frames.cells import read_numbers, tidy_text
from pandas_mastery.frames.gradebook_rows import STATES_POINTS, gradebook_rows
from pandas_mastery.reading.decision_labels import Labels
from pandas_mastery.reading.keywords import Missing
from pandas_mastery.reading.marks import Marks, read_marks

_MOST_NAMED = 200


@dataclass(frozen=True)
class Layout:
    """The positions of the columns that matter. A form is its items, or its one score."""

    forms: list[list[int]]
    itemised: bool
    counts: int | None = None
    labels: Labels | None = None
    missing: Missing | None = None
    note: str = ""

    @property
    def positions(self) -> list[int]:
        return [position for form in self.forms for position in form]


@dataclass(frozen=True)
class Sheet:
    """Marks by form. Only the rows that are `present` count, and the others' marks are 0."""

    forms: list[Marks]
    present: Mask
    weights: Floats | None = None
    absent: Ints = field(default_factory=lambda: np.arange(0))
    left_out: Ints = field(default_factory=lambda: np.arange(0))
    labels: list[str] = field(default_factory=list)  # of the first rows left out
    n_unreadable: int = 0  # rows left out for having no readable mark

    @cached_property
    def highest(self) -> list[Floats]:
        """Each form's highest mark in each column."""
        return [form.points.max(axis=1, initial=0).astype(np.float64) for form in self.forms]

    @cached_property
    def totals(self) -> list[Array]:
        """Each form's totals: small unsigned integers if the marks are, else floats."""
        return [
            # Rounding makes 0.1 + 0.2 equal 0.3, in whatever order the items stand.
            np.round(form.points.sum(axis=0), 9)
            if form.points.dtype.kind == "f"
            else form.points.sum(axis=0, dtype=np.min_scalar_type(int(highest.sum())))
            for form, highest in zip(self.forms, self.highest, strict=True)
        ]


def read_sheet(frame: pd.DataFrame, layout: Layout, grouped: Mask) -> Sheet:
    """Read the rows. Those that are not `grouped` were dropped by the caller's groupby."""
    columns = [column for _, column in frame.items()]
    forms = [
        read_marks(frame, positions, columns, are_items=layout.itemised)
        if layout.labels is None
        else Marks.of(layout.labels.read(columns[positions[0]]))
        for positions in layout.forms
    ]
    used = {layout.counts, *layout.positions}
    others = [column for p, column in enumerate(columns) if p not in used]
    empty = [marks.empty_rows() for marks in forms]
    own = gradebook_rows(frame.index, others, forms[0].points, ~empty[0])
    wanted = grouped.copy()
    wanted[list(own)] = False

    remarks = np.zeros(len(frame), dtype=np.bool_)
    for positions, marks, unmarked in zip(layout.forms, forms, empty, strict=True):
        if marks.unreadable is not None:
            remarks |= _remark_rows(frame, positions, marks.unreadable & wanted, unmarked)
    absent = (empty[0] | empty[-1]) & wanted & ~remarks
    present = wanted & ~remarks & ~absent
    absent |= remarks & ~(empty[0] & empty[-1])  # a remark in place of one form of two
    for positions, marks in zip(layout.forms, forms, strict=True):
        if marks.blank is not None and layout.missing in ("drop", "raise"):
            incomplete = marks.blank.any(axis=0) & present
            if layout.missing == "raise" and incomplete.any():
                fix = 'Fill them, or pass missing="wrong" or missing="drop".'
                raise bad_cells(
                    frame, positions, marks.blank & present, "Some cells are blank", fix
                )
            present &= ~incomplete
            absent |= incomplete

    weights = None if layout.counts is None else _weights(frame, layout.counts, present)
    for positions, marks in zip(layout.forms, forms, strict=True):
        _note_maxima(marks, [frame.columns[p] for p in positions], own)
        if not present.all():
            marks.points[:, ~present] = 0
    left_out = np.flatnonzero(remarks | (grouped & ~wanted))
    labels = [
        own.get(row) or _remark(frame, layout, forms, row)
        for row in left_out[:_MOST_NAMED].tolist()
    ]
    students = _with_identity(np.flatnonzero(absent), others, empty)
    return Sheet(forms, present, weights, students, left_out, labels, int(remarks.sum()))


def _remark_rows(frame: pd.DataFrame, positions: list[int], unreadable: Mask, empty: Mask) -> Mask:
    """Return the rows that hold only remarks such as "EX", and refuse other unreadable cells."""
    remarks = np.asarray(unreadable.any(axis=0) & empty)
    # A lone cell with a digit in it is a mistyped score, not a remark.
    for row in np.flatnonzero(remarks & (unreadable.sum(axis=0) == 1))[:10_000].tolist():
        position = positions[int(unreadable[:, row].argmax())]
        cell = frame.iat[row, position]
        is_header = tidy_text(cell) == tidy_text(frame.columns[position])
        remarks[row] = is_header or (
            isinstance(cell, str) and not re.search(r"\d|^.$", cell.strip())
        )
    bad = unreadable & ~remarks
    if not bad.any():
        return remarks
    fix = "Correct or blank these cells. Write numbers in one style, with no thousands separator."
    if (bad.mean(axis=1) > 0.5).any():
        fix = (
            "If these are answers, score them first with df.mastery.score(key=...). "
            "Otherwise make them numbers, or name other columns."
        )
    raise bad_cells(frame, positions, bad, "Some cells cannot be read as marks", fix)


def _remark(frame: pd.DataFrame, layout: Layout, forms: list[Marks], row: int) -> str:
    position = next(
        positions[int(marks.unreadable[:, row].argmax())]
        for positions, marks in zip(layout.forms, forms, strict=True)
        if marks.unreadable is not None and marks.unreadable[:, row].any()
    )
    return str(frame.iat[row, position]).strip()


def _weights(frame: pd.DataFrame, position: int, present: Mask) -> Floats:
    counts = read_numbers(frame.iloc[:, position]).values
    bad = present & ~((counts >= 0) & (counts < 1e12))
    if bad.any():
        problem = "counts= must hold numbers of students"
        raise bad_cells(frame, [position], bad[None], problem, "Write 0 where there are none.")
    return np.where(counts > 0, counts, 0.0)


def _note_maxima(marks: Marks, names: list[object], own: dict[int, str]) -> None:
    """Fill in the maxima that the headers or a "Points Possible" row state."""
    stated = np.array([headers.stated_points(name) for name in names])
    for row, label in own.items():
        if STATES_POINTS.search(label):
            stated = np.where(marks.points[:, row] > 0, marks.points[:, row], stated)
    np.copyto(marks.out_of, stated, where=np.isnan(marks.out_of))


def _with_identity(rows: Ints, others: "list[pd.Series[Any]]", empty: list[Mask]) -> Ints:
    """Among students who have names, a row with nothing at all in it is nobody."""
    if not len(rows) or not any(headers.is_identifier(column.name) for column in others):
        return rows
    filled = [column.iloc[rows].notna().to_numpy() for column in others]
    filled += [~unmarked[rows] for unmarked in empty]
    return rows[np.any(filled, axis=0)]
