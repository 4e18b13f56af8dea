"""Finds the rows that a gradebook or a teacher added, which are not students."""

from typing import Any

import numpy as np
import pandas as pd

from pandas_mastery.arrays import Array, Ints, Mask
from pandas_mastery.frames import headers
from pandas_mastery.frames.cells import is_blank, tidy_text

MAXIMA = {
    *["points possible", "possible points", "max points", "maximum points", "max score"],
    *["maximum score", "max marks", "out of", "max. punkte", "maximale punktzahl"],
}
_CERTAIN = MAXIMA | {
    *["overall average", "group average", "class average", "class mean", "class total"],
    *["average score", "mean score", "item average", "grand total", "total correct"],
    *["percent correct", "% correct", "standard deviation", "std dev", "answer key"],
    *["student, test", "test student", "mittelwert", "durchschnitt", "moyenne", "promedio"],
}
# These are also people's names, or values of a column such as an ability band.
_LIKELY = {
    *["average", "averages", "avg", "mean", "median", "total", "totals", "sum", "summe", "gesamt"],
    *["key", "sd", "std", "stdev", "count", "maximum", "minimum", "subtotal", "difficulty"],
}
_FIRST_NAMES = {"max", "min"}
_LABELS = _CERTAIN | _LIKELY | _FIRST_NAMES
_READ_WHOLE_UP_TO = 20_000
_EDGE_ROWS = 12


def gradebook_rows(
    index: "pd.Index[Any]", others: "list[pd.Series[Any]]", points: Array, marked: Mask
) -> dict[int, str]:
    """Return each such row's position and label, given the columns that do not hold marks."""
    texts = [column for column in others if column.dtype.kind in "OUS"]
    if index.dtype.kind in "OUS" and index.nlevels == 1:
        texts.append(pd.Series(index, name="name"))
    rows = _rows_to_read(points) if texts else np.arange(0)
    found: dict[int, str] = {}
    first_names: dict[int, str] = {}
    for column in texts:
        cells = column.tolist() if len(rows) == len(column) else column.iloc[rows].tolist()
        for place, cell in enumerate(cells):
            if isinstance(cell, str) and (label := cell.strip(" :\t\xa0").casefold()) in _LABELS:
                row = int(rows[place])
                if label in _CERTAIN or _is_a_summary(row, column, others, points):
                    (first_names if label in _FIRST_NAMES else found)[row] = cell.strip()
    while beside := [row for row in first_names if {row - 1, row + 1} & found.keys()]:
        # A student called Max has whole marks too, but is not the most or least of every column.
        for row in beside:
            label = first_names.pop(row)
            students = marked.copy()
            students[[row, *found, *first_names]] = False
            extreme = np.max if label.casefold().startswith("max") else np.min
            if students.any() and (points[:, row] == extreme(points[:, students], axis=1)).all():
                found[row] = label
    last = _unlabelled_average(points, marked)
    if last is not None and last not in found and not _is_named(last, _naming(others)):
        found[last] = "an average row"
    return found


def _rows_to_read(points: Array) -> Ints:
    n_rows = points.shape[1]
    if n_rows <= _READ_WHOLE_UP_TO:
        return np.arange(n_rows)
    rows = np.r_[:_EDGE_ROWS, n_rows - _EDGE_ROWS : n_rows]
    if points.dtype.kind != "f":
        return rows
    averages = np.flatnonzero((points != np.rint(points)).any(axis=0))
    return np.union1d(rows, averages[:_READ_WHOLE_UP_TO])


def _naming(columns: "list[pd.Series[Any]]") -> "list[pd.Series[Any]]":
    return [column for column in columns if headers.is_identifier(column.name)]


def _is_named(row: int, naming: "list[pd.Series[Any]]") -> bool:
    # Row numbers are often filled down past the last student, so only text counts.
    cells = [column.iloc[row] for column in naming]
    return any(isinstance(cell, str) and not is_blank(tidy_text(cell)) for cell in cells)


def _is_a_summary(
    row: int, column: "pd.Series[Any]", others: "list[pd.Series[Any]]", points: Array
) -> bool:
    naming = [other for other in _naming(others) if other is not column]
    if _is_named(row, naming):
        return False
    if headers.is_identifier(column.name) or any(
        other.iloc[[row]].isna().all() for other in naming
    ):
        return True
    # With nobody named, only marks that no student could have can tell.
    marks, near = points[:, row], points[:, max(row - 50, 0) : row]
    if near.size < 5:
        return False
    fractional = (marks % 1).any() and (near % 1 == 0).mean() > 0.8
    return bool(fractional or (marks > 3 * max(near.max(), 1)).any())


def _unlabelled_average(points: Array, marked: Mask) -> int | None:
    """Return the last row with marks, if it is the fractional mean of whole marks above it."""
    if points.dtype.kind != "f" or marked.sum() < 5 or len(points) < 2:
        return None
    last = int(np.flatnonzero(marked)[-1])
    if not (points[:, last] % 1).any():
        return None
    above = points[:, :last][:, marked[:last]]
    is_mean = np.allclose(points[:, last], above.mean(axis=1), rtol=0, atol=0.051)
    return last if is_mean and not (above % 1).any() else None
