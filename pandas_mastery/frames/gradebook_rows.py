"""Finds the rows that a gradebook or a teacher added, which are not students."""

import re
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from pandas_mastery.arrays import Array, Ints, Mask
from pandas_mastery.frames import headers
from pandas_mastery.frames.cells import is_blank, tidy_text

Column: TypeAlias = "pd.Series[Any]"


def _any_of(words: str) -> str:
    return f"(?:{'|'.join(words.split())})"


_SUMMARY = _any_of(r"""
    averages? avg mean median totals? subtotal sum summe count sd std stdev deviation difficulty
    key max maximum min minimum possible available points marks correct \w*durchschnitt
    mittelwert moyenne promedio media média gesamt punkte punktzahl out\sof
""")
_QUALIFIER = _any_of(r"""
    class overall group grand item question student score scores pts full percent % answers?
    standard dev of number générale general geral maximale
""")
_GAP = r"[\s.:_,-]+"
# A label is made only of these words, so "Above average" and "Max Keller" are not labels.
_LABEL = re.compile(
    rf"\s*(?:{_QUALIFIER}{_GAP}){{,3}}{_SUMMARY}(?:{_GAP}(?:{_SUMMARY}|{_QUALIFIER})){{,3}}[\s.:]*"
    r"|\s*(?:student, test|test student)\s*",
    re.IGNORECASE,
)
# On their own, these are also people's names, or values of a column such as an ability band.
_ALSO_A_NAME = re.compile(r"\W*[a-z]{2,8}\W*", re.IGNORECASE)
_FIRST_NAME = re.compile(r"\W*(max|min)\W*", re.IGNORECASE)
STATES_POINTS = re.compile(
    r"possible|available|out of|full|max\w*\W+(p|score|marks)", re.IGNORECASE
)

_READ_WHOLE_UP_TO = 20_000
_EDGE_ROWS = 12
_ROWS_TO_COMPARE = 500


def gradebook_rows(
    index: "pd.Index[Any]", others: list[Column], points: Array, marked: Mask
) -> dict[int, str]:
    """Return each such row's position and label, given the columns that do not hold marks."""
    texts = [column for column in others if column.dtype.kind in "OUS"]
    if index.dtype.kind in "OUS" and index.nlevels == 1:
        texts.append(pd.Series(index))
    rows = _rows_to_read(points) if texts else np.arange(0)
    found: dict[int, str] = {}
    first_names: dict[int, str] = {}
    for column in texts:
        cells = column.tolist() if len(rows) == len(column) else column.iloc[rows].tolist()
        labels = {c for c in {c for c in cells if isinstance(c, str)} if _LABEL.fullmatch(c)}
        for label in labels:
            own = rows[[isinstance(cell, str) and cell == label for cell in cells]]
            if _ALSO_A_NAME.fullmatch(label):
                own = own[_are_nobody(own, column, others) | _are_unlike_marks(own, points)]
            kind = first_names if _FIRST_NAME.fullmatch(label) else found
            kind.update(dict.fromkeys(own.tolist(), label.strip()))
    students = marked.copy()
    students[[*found, *first_names]] = False
    if (last := _closing_average(points, students)) is not None:
        found[last], students[last] = "an average row", False
    while beside := [row for row in first_names if {row - 1, row + 1} & found.keys()]:
        # A student called Max is seldom both beside a summary row and the best at every item.
        for row in beside:
            label = first_names.pop(row)
            extreme = np.max if "max" in label.casefold() else np.min
            if students.any() and (points[:, row] == extreme(points[:, students], axis=1)).all():
                found[row] = label
    return found


def _rows_to_read(points: Array) -> Ints:
    n_rows = points.shape[1]
    if n_rows <= _READ_WHOLE_UP_TO:
        return np.arange(n_rows)
    rows = np.r_[:_EDGE_ROWS, n_rows - _EDGE_ROWS : n_rows]
    if points.dtype.kind != "f":
        return np.asarray(rows)
    averages = np.flatnonzero((points != np.rint(points)).any(axis=0))
    return np.union1d(rows, averages[:_READ_WHOLE_UP_TO])


def _is_filled(column: Column) -> Mask:
    if column.dtype.kind not in "OUS":
        return column.notna().to_numpy()
    return np.array(
        [not is_blank(tidy_text(cell)) and cell is not None for cell in column.tolist()]
    )


def _are_nobody(rows: Ints, column: Column, others: list[Column]) -> Mask:
    """Whether rows with a doubtful label lack the name or id that the students have."""
    naming = [
        other
        for other in others
        if other is not column
        and headers.is_identifier(other.name)
        and not headers.is_unnamed(other.name)
        and _is_filled(other.iloc[:_ROWS_TO_COMPARE]).mean() > 0.5
    ]
    if naming:
        return np.asarray(~np.any([_is_filled(other.iloc[rows]) for other in naming], axis=0))
    # The label's own column is all there is to go by: names differ, and bands repeat.
    cells = column.iloc[:_ROWS_TO_COMPARE]
    kinds = cells.dropna().astype(str).nunique()
    is_names = len(cells) >= 5 and kinds > 0.7 * cells.count()
    return np.full(len(rows), is_names)


def _are_unlike_marks(rows: Ints, points: Array) -> Mask:
    """Whether rows have fractions where students have whole marks, or are far above them all."""
    rest = points[:, :_ROWS_TO_COMPARE]
    rest = np.delete(rest, rows[rows < rest.shape[1]], axis=1)
    if rest.shape[1] < 5:
        return np.zeros(len(rows), dtype=np.bool_)
    marks = points[:, rows].astype(np.float64)
    fractional = (marks % 0.5).any(axis=0) & ((rest % 0.5 == 0).mean() > 0.8)
    return np.asarray(fractional | (marks > 3.0 * max(np.quantile(rest, 0.95), 1)).any(axis=0))


def _closing_average(points: Array, students: Mask) -> int | None:
    """Return the last row with marks if it holds the means, whatever it is called."""
    if points.dtype.kind != "f" or len(rows := np.flatnonzero(students)) < 5:
        return None
    last, marks = int(rows[-1]), points[:, rows[-1]]
    if not (marks % 0.5).any():
        return None
    if len(points) == 1:
        above = points[0, rows[:-1]]
        return last if abs(marks[0] - above.mean()) < 0.051 and not (above % 0.5).any() else None
    above = points[:, rows[:-1][:_ROWS_TO_COMPARE]]
    # The gradebook may treat blanks otherwise, or average rows that lie in other partitions.
    is_near = np.abs(marks - above.mean(axis=1)) <= 0.3 * np.ptp(above) + 1e-9
    is_stepped = not (above % 0.5).any() or len(np.unique(above)) <= 6
    return last if is_near.all() and is_stepped and np.isin(marks, above).mean() <= 0.5 else None
