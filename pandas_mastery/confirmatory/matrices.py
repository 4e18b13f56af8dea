"""Reads square matrices as people save them, and checks their labels and cells."""

from collections import Counter
from collections.abc import Collection, Hashable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from pandas_mastery.arrays import Floats, Ints, Mask
from pandas_mastery.errors import MasteryError, listing, show
from pandas_mastery.frames.cells import read_numbers
from pandas_mastery.frames.labels import label_texts
from pandas_mastery.frames.loading import refuse_misloaded

Names: TypeAlias = "pd.Index[Any]"

LARGEST = 1e60  # beyond this, fourth powers would overflow


@dataclass(frozen=True)
class Matrix:
    values: Floats  # may be the user's own memory; the diagonal may hold anything
    labels: Names
    rows: Ints  # where the objects are in the frame

    def notes(self, what: str) -> list[str]:
        """Zeros in one triangle may be a one-way network, or may have been meant as blanks."""
        for upper in (self.values, self.values.T):
            if not upper[:1, 1:].any() and not np.triu(upper, 1).any() and np.tril(upper, -1).any():
                return [f"One triangle of the {what} is all 0. Make it blank to have it mirrored."]
        return []


@dataclass(frozen=True)
class _Layout:
    """Where a frame's cells and labels are, if it is a matrix."""

    rows: Ints
    columns: Ints
    labels: Names
    headers: Names


def require_distinct(labels: Names, what: str) -> list[str]:
    """Return the labels' texts, refusing blanks and repeats."""
    texts = label_texts(labels)
    if "" in texts:
        places = [place for place, text in enumerate(texts) if not text]
        raise MasteryError(
            f"{what} are blank at position {listing(places)}, counting from 0. "
            "Name those objects, or drop them."
        )
    if repeats := [text for text, times in Counter(texts).items() if times > 1]:
        named = [labels[texts.index(text)] for text in repeats[:5]] + repeats[5:]
        raise MasteryError(f"{what} have duplicates: {listing(named)}. Give each object its own.")
    return texts


def holds_matrix(frame: pd.DataFrame, exclude: Collection[Hashable] = ()) -> bool:
    """Whether the frame is a matrix or is meant for one, rather than a table of profiles."""
    if frame.index.equals(frame.columns):
        return True
    if frame.iloc[:, :2].count().to_numpy().max(initial=0) > 2 * frame.shape[1]:
        return False
    layout = _find_layout(frame, exclude)
    rows, columns = set(label_texts(layout.labels)), set(label_texts(layout.headers))
    if rows and rows == columns:
        return True
    # Students and items may both be numbered, so only names count as evidence.
    if sum(not text.isdigit() for text in rows & columns) > max(len(rows), len(columns)) / 2:
        return True
    block = frame.iloc[layout.rows, layout.columns]
    if not 3 <= min(block.shape) <= max(block.shape) <= min(block.shape) + 1:
        return False
    values, size = _read_cells(block)[0], min(block.shape)
    corners = values[:size, :size], values[:size, -size:], values[-size:, :size]
    return any(map(_has_matrix_shape, corners))


def _has_matrix_shape(values: Floats) -> bool:
    """Triangular, symmetric about an even diagonal, or with a long diagonal of zeros or blanks."""
    pairs = np.triu_indices(len(values), 1)
    above, below = values[pairs], values.T[pairs]
    if np.isnan(above).all() != np.isnan(below).all():
        return True
    even = len(np.unique(values.diagonal())) == 1
    hollow = len(values) > 7 and not np.nan_to_num(values.diagonal()).any()
    return bool(np.ptp(above) > 0 and (hollow or (even and np.allclose(above, below))))


def read_matrix(
    frame: pd.DataFrame, what: str = "matrix", exclude: Collection[Hashable] = ()
) -> Matrix:
    """Read a frame whose rows and columns have the same labels, apart from columns to exclude."""
    labels, rows = frame.index.to_flat_index(), np.arange(len(frame))
    if not (labels.equals(frame.columns) and labels.is_unique and not labels.hasnans):
        refuse_misloaded(frame)
        layout = _find_layout(frame, exclude)
        labels, rows = layout.labels, layout.rows
        frame = frame.iloc[rows, layout.columns[_pair_headers(layout, what)]]
    values, unreadable = _read_cells(frame)
    if unreadable is not None:
        np.fill_diagonal(unreadable, False)
        if unreadable.any():
            cells = np.argwhere(unreadable)
            held = listing([frame.iat[i, j] for i, j in cells[:3].tolist()])
            raise MasteryError(
                f"The {what} has cells that are not plain numbers: {held} at "
                f"{_name_pairs(cells, labels)}. Mend them; decimal commas need decimal=',' "
                "when the file is read."
            )
    values = _fill_blanks(values, labels, what)
    if np.dtype(np.float32) in frame.dtypes.tolist() and np.allclose(values, values.T, 1e-6, 0):
        values = (values + values.T) / 2  # single precision's last bits are far above double's
    return Matrix(values, labels, rows)


def _find_layout(frame: pd.DataFrame, exclude: Collection[Hashable]) -> _Layout:
    names = frame.columns.to_flat_index()
    headers = label_texts(names)
    columns = [p for p, text in enumerate(headers) if text or frame.iloc[:, p].notna().any()]
    labels, known = frame.index.to_flat_index(), set(headers) - {""}
    texts = label_texts(labels)
    # The labels may be a column still: among the first two, or the first that holds text.
    kinds = [dtype.kind for dtype in frame.dtypes]
    wordy = [place for place in columns if kinds[place] == "O"]
    for place in columns[:2] + wordy[:1]:
        column = label_texts(frame.iloc[:, place])
        better = len(known.intersection(column)) >= max(len(known & set(texts)), len(known) / 2, 2)
        if better and names[place] not in exclude and headers[place] not in set(column) - {""}:
            labels, texts = pd.Index(frame.iloc[:, place]), column
            columns = [p for p in columns if p > place or (p < place and headers[p])]
            break
    named = set(texts)
    columns = [p for p in columns if names[p] not in exclude or headers[p] in named]
    rows = np.flatnonzero([bool(text or frame.iloc[p].count()) for p, text in enumerate(texts)])
    return _Layout(rows, np.array(columns, dtype=np.intp), labels[rows], names[columns])


def _pair_headers(layout: _Layout, what: str) -> list[int]:
    """Find each row's column."""
    rows = require_distinct(layout.labels, f"The {what}'s row labels")
    columns = require_distinct(layout.headers, f"The {what}'s column labels")
    place = {text: position for position, text in enumerate(columns)}
    named = set(rows)
    if rows and named == place.keys():
        return [place[text] for text in rows]
    only_rows = [label for label, t in zip(layout.labels, rows, strict=True) if t not in place]
    only_columns = [name for name, t in zip(layout.headers, columns, strict=True) if t not in named]
    remedy = "Rename or drop them."
    if len(rows) == len(columns) and len(only_rows) + 1 >= len(rows):
        remedy = "If they are in one order, use df.set_axis(df.columns); if the rows are profiles, "
        remedy += "use pm.distance()."
    raise MasteryError(
        f"The {what} must be square, with the same labels on its rows and columns. "
        f"Only in the rows: {listing(only_rows) or 'none'}. "
        f"Only in the columns: {listing(only_columns) or 'none'}. {remedy}"
    )


def _read_cells(block: pd.DataFrame) -> tuple[Floats, Mask | None]:
    """Return the numbers and, if there is text, where it is unreadable."""
    if all(dtype.kind in "biuf" for dtype in set(block.dtypes.tolist())):
        cells = block.to_numpy()
        if cells.dtype.kind in "biuf":
            return cells.astype(np.float64, copy=False), None
        return block.to_numpy(dtype=np.float64, na_value=np.nan), None
    numbers = read_numbers(pd.Series(block.to_numpy(dtype=object).ravel(), dtype=object))
    return numbers.values.reshape(block.shape), numbers.unreadable.reshape(block.shape)


def _fill_blanks(values: Floats, labels: Names, what: str) -> Floats:
    """Mirror a blank triangle, and refuse other blanks and infinities."""
    if values.min(initial=0) > -LARGEST and values.max(initial=0) < LARGEST:
        return values
    values = values.copy()
    np.fill_diagonal(values, 0)
    blank = np.isnan(values)
    if np.count_nonzero(~blank & ~blank.T) == len(values):  # no pair is given twice
        values = np.where(blank, values.T, values)
        blank = np.triu(np.isnan(values))
    if blank.any():
        raise MasteryError(
            f"The {what} is blank at {_name_pairs(np.argwhere(blank), labels)}. "
            "Fill in those pairs or drop those objects; only a whole triangle may be blank."
        )
    require_moderate(np.argwhere(np.abs(values) >= LARGEST), labels, what)
    return values


def require_moderate(offenders: Ints, labels: Names, what: str) -> None:
    """Refuse the pairs whose entries are not numbers of a workable size."""
    if len(offenders):
        raise MasteryError(
            f"The {what} must be finite and below {LARGEST:g}, and is not at "
            f"{_name_pairs(offenders, labels)}."
        )


def _name_pairs(pairs: Ints, labels: Names) -> str:
    named = ", ".join(f"({show(labels[i])}, {show(labels[j])})" for i, j in pairs[:3])
    return named if len(pairs) <= 3 else f"{named} and {len(pairs) - 3:,} more"
