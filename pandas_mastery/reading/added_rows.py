"""The rows that are proved to be no students, or no student's first attempt."""

import numpy as np
import pandas as pd

from pandas_mastery.arrays import Array, Floats, Ints, Mask
from pandas_mastery.errors import MasteryError, show
from pandas_mastery.frames.cells import (
    Cells,
    blank_cells,
    cells_among,
    holds_text,
    read_numbers,
)
from pandas_mastery.frames.labels import label_codes
from pandas_mastery.frames.source import Part
from pandas_mastery.reading.layout import Layout

STATES_POINTS = {"points possible", "possible points", "maximum points", "max points"}
ANSWER_KEY = "answer key"
PHRASES = {
    *STATES_POINTS,
    *[ANSWER_KEY, "class average", "class mean", "overall average", "group average"],
    *["student, test", "test student"],
}


def added_rows(part: Part, layout: Layout, points: Array) -> Mask:
    """Find the rows that an export, an unmistakable label or their arithmetic gives away."""
    added = np.zeros(len(part.frame), dtype=np.bool_)
    if layout.export is not None and layout.export.roster:
        added |= np.all([blank_cells(part.column(p)) for p in layout.export.roster], axis=0)
    for column in label_columns(part, layout):
        added[cells_among(column, PHRASES)] = True
    for marks in layout.summaries:
        added |= (points == marks[:, None]).all(axis=0)
    return added


def label_columns(part: Part, layout: Layout) -> list[Cells]:
    """The columns of text that name the students."""
    return [column for p in layout.names + layout.ids if holds_text(column := part.column(p))]


def row_label(part: Part, layout: Layout, row: int) -> str:
    """What a row is called, or nothing. A phrase comes before any other text."""
    cells = [column[row] for column in label_columns(part, layout)]
    texts = [cell.strip() for cell in cells if isinstance(cell, str) and cell.strip()]
    return next((text for text in texts if text.lower() in PHRASES), texts[0] if texts else "")


def student_codes(part: Part, positions: list[int]) -> Ints:
    """Number the students within their groups. Rows that say nothing of who they are get -1."""
    codes, known = part.groups.codes, np.zeros(len(part.frame), dtype=np.bool_)
    for position in positions:
        own = label_codes(part.column(position))
        codes = pd.factorize((codes + 1) * (own.max(initial=0) + 2) + own + 1)[0]
        known |= ~blank_cells(part.column(position))
    return np.where(known, codes, -1)


def later_attempts(part: Part, layout: Layout, present: Mask) -> Mask:
    """Find the rows of students who have a lower attempt that is marked."""
    assert layout.attempt is not None
    order = attempt_order(part.column(layout.attempt))
    if len(unknown := np.flatnonzero(np.isnan(order) & present)):
        raise MasteryError(
            f"attempt= takes numbers or dates, and {show(part.names[layout.attempt])} has "
            f"{show(part.column(layout.attempt)[unknown[0]])} in row "
            f"{show(part.frame.index[unknown[0]])}. Use pd.to_datetime on dates that are text."
        )
    students = student_codes(part, layout.identity)
    first = np.full(students.max(initial=0) + 2, np.inf)
    np.minimum.at(first, students[present], order[present])
    return np.asarray((order > first[students]) & (students >= 0))


def attempt_order(column: Cells) -> Floats:
    if column.dtype.kind in "mM" or getattr(column.dtype, "ordered", False):
        codes = pd.factorize(column, sort=True)[0]  # type: ignore[arg-type]
        return np.where(codes < 0, np.nan, codes)
    return read_numbers(column).values
