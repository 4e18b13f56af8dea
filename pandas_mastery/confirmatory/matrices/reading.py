"""Checks a matrix's cells, and fills in those that are given by their mirror image."""

from collections.abc import Collection, Hashable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
import scipy

from pandas_mastery.arrays import Array, Floats, Ints
from pandas_mastery.confirmatory.matrices.condensed import refuse_condensed
from pandas_mastery.confirmatory.matrices.evidence import read_cells
from pandas_mastery.confirmatory.matrices.layout import Names, columns_in_row_order, find_layout
from pandas_mastery.errors import MasteryError, Question, listing, require_choice, show
from pandas_mastery.frames.loading import refuse_misloaded

LARGEST = 1e60  # beyond this, fourth powers would overflow


@dataclass(frozen=True)
class BlankRules:
    """What the caller said about cells that may stand for no value."""

    missing: str | None = None
    triangle: str | None = None

    def __post_init__(self) -> None:
        require_choice("missing", self.missing, ("omit", None))
        require_choice("triangle", self.triangle, ("mirror", "directed", None))

    @property
    def omit(self) -> bool:
        return self.missing == "omit"

    def read(self, frame: pd.DataFrame, what: str, exclude: Collection[Hashable] = ()) -> "Matrix":
        return read_matrix(frame, what, exclude, omit=self.omit).unpadded(what, self)

    def mirrors(self, what: str, n: int, above: int, below: int) -> bool:
        """Whether to mirror a matrix in which no pair has a value both ways.

        `above` and `below` count the entries other than 0 on each side of the diagonal. Sorting
        the objects scatters a triangle, but it still gives nearly every pair a value.
        """
        if bool(above) == bool(below) and above + below < 0.9 * n * (n - 1) / 2:
            return False
        if self.triangle is None:
            raise Question(
                f"The {what} has a triangle of zeros: no pair has a value both ways.",
                [
                    ("If the zeros are padding", "triangle='mirror'"),
                    ("If they are data, as when links run one way", "triangle='directed'"),
                ],
            )
        return self.triangle == "mirror"


@dataclass(frozen=True)
class Matrix:
    values: Floats  # may be the user's own memory; the diagonal may hold anything
    labels: Names
    rows: Ints  # where the objects are in the frame
    notes: tuple[str, ...] = ()

    def unpadded(self, what: str, blanks: BlankRules) -> "Matrix":
        """Settle whether a triangle of zeros is padding."""
        values = self.values
        if np.any(np.abs(values[:1, 1:] * values[1:, :1].T) > 0):
            return self
        given = (values > 0) | (values < 0)
        np.fill_diagonal(given, False)
        if not given.any() or (given & given.T).any():
            return self
        above = int(np.count_nonzero(np.triu(given)))
        if not blanks.mirrors(what, len(values), above, int(np.count_nonzero(given)) - above):
            return self
        return replace(self, values=np.where(values == 0, values.T, values))


def read_matrix(
    frame: pd.DataFrame,
    what: str = "matrix",
    exclude: Collection[Hashable] = (),
    *,
    omit: bool = False,
) -> Matrix:
    """Read a frame whose rows and columns have the same labels, apart from columns to exclude."""
    labels, rows, notes = frame.index.to_flat_index(), np.arange(len(frame)), []
    if not (labels.equals(frame.columns) and labels.is_unique and not labels.hasnans):
        refuse_misloaded(frame)
        if len(frame) > frame.shape[1] + 1:
            refuse_condensed(frame, what, exclude)
        layout = find_layout(frame, exclude)
        labels, rows = layout.labels, layout.rows
        frame = frame.iloc[rows, columns_in_row_order(layout, what)]
        if layout.left_out:
            notes.append(f"Not part of the {what}: {listing(layout.left_out)}.")
    values, unreadable = read_cells(frame)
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
    values = _fill_blanks(values, labels, what, omit)
    if np.dtype(np.float32) in set(frame.dtypes.tolist()) and all(
        np.allclose(values[top : top + 256], values.T[top : top + 256], 1e-6, 0, equal_nan=True)
        for top in range(0, len(values), 256)
    ):
        values = (values + values.T) / 2  # single precision's last bits are far above double's
    return Matrix(values, labels, rows, tuple(notes))


def read_sparse(given: Any, what: str, blanks: BlankRules) -> tuple[Array, Array, Floats]:
    """Return the rows, columns and weights of a SciPy sparse matrix, without its diagonal."""
    n, listed = given.shape[0], given.tocoo()
    kept = (listed.row != listed.col) & (listed.data != 0)
    rows, columns, weights = listed.row[kept], listed.col[kept], listed.data[kept].astype(float)
    _require_moderate(np.c_[rows, columns][~(np.abs(weights) < LARGEST)], pd.RangeIndex(n), what)
    linked = scipy.sparse.csr_array((np.ones(len(rows)), (rows, columns)), shape=(n, n))
    above = int(np.count_nonzero(rows < columns))
    one_way = len(rows) and not linked.multiply(linked.T).nnz
    if one_way and blanks.mirrors(what, n, above, len(rows) - above):
        return np.append(rows, columns), np.append(columns, rows), np.tile(weights, 2)
    return rows, columns, weights


def _fill_blanks(values: Floats, labels: Names, what: str, omit: bool) -> Floats:
    """Mirror a blank triangle. Refuse infinities, and other blanks unless they may be omitted."""
    if values.min(initial=0) > -LARGEST and values.max(initial=0) < LARGEST:
        return values
    blank = np.isnan(values)
    np.fill_diagonal(blank, True)
    if (blank | blank.T).all():  # no pair is given twice
        values = np.where(blank, values.T, values)
        blank = np.triu(blank & blank.T)
    np.fill_diagonal(blank, False)
    if blank.any() and not omit:
        raise MasteryError(
            f"The {what} is blank at {_name_pairs(np.argwhere(blank), labels)}. "
            "Fill in those pairs, drop those objects, or give permutation_test missing='omit'."
        )
    vast = (values >= LARGEST) | (values <= -LARGEST)
    np.fill_diagonal(vast, False)
    _require_moderate(np.argwhere(vast), labels, what)
    return values


def _require_moderate(offenders: Ints, labels: Names, what: str) -> None:
    """Refuse the pairs whose entries are not numbers of a workable size."""
    if len(offenders):
        raise MasteryError(
            f"The {what} must be finite and below {LARGEST:g}, and is not at "
            f"{_name_pairs(offenders, labels)}."
        )


def _name_pairs(pairs: Ints, labels: Names) -> str:
    named = ", ".join(f"({show(labels[i])}, {show(labels[j])})" for i, j in pairs[:3])
    return named if len(pairs) <= 3 else f"{named} and {len(pairs) - 3:,} more"
