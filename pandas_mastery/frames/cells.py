"""Turns one column into numbers, whatever its dtype and however a gradebook wrote it."""

import math
import re
from collections.abc import Collection
from dataclasses import dataclass
from enum import IntEnum
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from pandas_mastery.arrays import Array, Floats, Ints, Mask

Cells: TypeAlias = "pd.Series[Any] | pd.api.extensions.ExtensionArray | Array"

_BLANKS = {
    *["", "-", "--", "---", "\N{EN DASH}", "\N{EM DASH}", "."],
    *["na", "n/a", "#n/a", "<na>", "nan", "null", "<unanswered>"],
}
_LOOPED_UP_TO = 2000  # cells; above it, pandas' string methods repay their fixed cost
ABSENCES = {
    *["absent", "abs", "ex", "excused", "exempt", "missing", "incomplete"],
    *["no show", "not tested", "not taken", "did not sit"],
}
# Yes, no, T and F are left out: they are more often answers than marks.
_MARKS = {
    **dict.fromkeys(["true", "wahr", "vrai", "verdadero", "vero", "waar"], 1.0),
    **dict.fromkeys(["false", "falsch", "faux", "falso", "onwaar"], 0.0),
    **dict.fromkeys(["correct", "right", "\N{CHECK MARK}", "\N{HEAVY CHECK MARK}"], 1.0),
    **dict.fromkeys(["incorrect", "wrong", "\N{BALLOT X}", "\N{HEAVY BALLOT X}"], 0.0),
}
_LARGEST = 1e100  # beyond it, sums of squares and cubes overflow
_NUMBER = r"[+-]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[+-]?\d{1,3})?"
_SCORE = re.compile(
    rf"(?P<points>{_NUMBER}|-+)\s*"
    rf"(?:(?:/|out of)\s*(?P<out_of>{_NUMBER})|(?P<percent>%)|pts?\.?|points?)?"
)
# Full-width characters become their plain twins, and invisible ones go.
_KEYBOARD_FORMS = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | dict.fromkeys(
    (0xFEFF, 0x200B)
)
_SPREADSHEET_QUOTES = re.compile(r"""=?"(.*)"|'(.*?)'?""", re.DOTALL)


class _Style(IntEnum):
    """Ways of writing a number that can be misread when a column mixes them."""

    PLAIN = 0
    OUT_OF = 1
    FRACTION = 2  # "1/2" is one of two points, or half a point
    PERCENT = 3
    THOUSANDS = 4  # "1,200" is 1200, or 1.2
    UNREADABLE = 5


class _Cell(NamedTuple):
    value: float = math.nan
    style: _Style = _Style.PLAIN
    out_of: float = math.nan


@dataclass(frozen=True)
class Numbers:
    """A column as numbers."""

    values: Floats  # NaN where blank or unreadable
    unreadable: Mask
    out_of: float = math.nan  # the maximum that cells such as "3 / 5" or "60%" state


def numeric_array(column: Cells) -> Array | None:
    """Return a column of a numeric or boolean dtype, uncopied where pandas allows."""
    dtype = column.dtype
    if dtype.kind not in "biuf":
        return None
    if isinstance(dtype, np.dtype):
        return np.asarray(column)
    nullable = pd.Series(column, copy=False)
    if nullable.hasnans or not hasattr(dtype, "numpy_dtype"):
        return nullable.to_numpy(dtype=np.float64, na_value=np.nan)
    return nullable.to_numpy(dtype=dtype.numpy_dtype)


def read_numbers(column: Cells, *, thousands: bool = True) -> Numbers:
    """Read a column's cells as numbers.

    "1,200" is ambiguous, and so unreadable, unless `thousands=False` says that no cell can
    be that large.
    """
    plain = numeric_array(column)
    if plain is not None:
        values = _widen(plain)
        vast = np.abs(values) > _LARGEST
        return Numbers(np.where(vast, np.nan, values) if vast.any() else values, vast)
    codes, cells = distinct_cells(column)
    # A blank has the code -1, which picks the entry added at the end.
    value, style, out_of = np.array([*map(_read_cell, cells), _Cell()], dtype=np.float64).T
    unreadable = (style == _Style.UNREADABLE) | (thousands & (style == _Style.THOUSANDS))
    stated = math.nan
    if not np.isnan(out_of).all():
        uses = np.bincount(codes % len(value), minlength=len(value))
        unreadable |= _out_of_step(value, style, out_of, uses)
        stated = float(np.fmax.reduce(out_of[~unreadable], initial=math.nan))
    return Numbers(np.where(unreadable, np.nan, value)[codes], unreadable[codes], stated)


def factorized(column: Cells) -> tuple[Ints, Any]:
    """Number a column's distinct cells, and return them as an array. Blanks get -1."""
    try:
        return pd.factorize(column)  # type: ignore[arg-type]
    except (TypeError, NotImplementedError):  # lists and the like cannot be hashed
        return pd.factorize(pd.Series(column, dtype=object).map(str, na_action="ignore"))


def distinct_cells(column: Cells) -> tuple[Ints, list[object]]:
    """The same with a list, so that each cell is read once."""
    codes, cells = factorized(column)
    return codes, cells.tolist()


def holds_text(column: "Cells | pd.Index[Any]") -> bool:
    """Whether the dtype allows text."""
    return column.dtype.kind in "OUS"


def blank_cells(column: Cells) -> Mask:
    """Find the cells that are missing, or one of the ways to write nothing."""
    blank = np.array(pd.isna(column), dtype=np.bool_)
    if holds_text(column):
        blank[cells_among(column, _BLANKS)] = True
    return blank


def cells_among(column: Cells, texts: Collection[str]) -> Ints:
    """Return the rows whose text is one of these, but for case and the spaces around it."""
    if len(column) > _LOOPED_UP_TO and column.dtype != object and column.dtype != "category":
        return np.flatnonzero(pd.Series(column, copy=False).str.strip().str.lower().isin(texts))
    cells = enumerate(column.tolist())
    found = [row for row, cell in cells if isinstance(cell, str) and cell.strip().lower() in texts]
    return np.array(found, dtype=np.intp)


def tidy_text(cell: object) -> str:
    """Reduce a cell to what matters when it is compared: no case, spacing or quoting."""
    text = " ".join(str(cell).translate(_KEYBOARD_FORMS).split()).casefold()
    quoted = _SPREADSHEET_QUOTES.fullmatch(text)
    return (quoted[1] or quoted[2] or "").strip() if quoted else text


def is_blank(text: str) -> bool:
    """Whether tidied text is one of the ways to write nothing."""
    return text in _BLANKS


def _widen(plain: Array) -> Floats:
    values = plain.astype(np.float64, copy=False)
    if plain.dtype.kind == "f" and plain.dtype.itemsize < values.dtype.itemsize:
        # float32's 0.7 is below float64's, and would fail a cut of 0.7.
        codes, distinct = pd.factorize(values, use_na_sentinel=False)
        return distinct.astype(plain.dtype).astype(str).astype(np.float64)[codes]
    return values


def _out_of_step(value: Floats, style: Floats, out_of: Floats, uses: Ints) -> Mask:
    """Find the cells whose units are in doubt, given how the rest of the column is written."""
    stated = ~np.isnan(out_of)
    maxima, which = np.unique(out_of[stated], return_inverse=True)
    doubtful: Mask = stated & (out_of != maxima[np.bincount(which, uses[stated]).argmax()])
    plain = (style == _Style.PLAIN) & (np.abs(value) > 0)
    marked = (style == _Style.FRACTION) | (style == _Style.PERCENT)
    if plain.any() and marked.any():
        doubtful |= plain if uses[plain].sum() < uses[stated].sum() else marked
    return doubtful


def _read_cell(cell: object) -> _Cell:
    # Numbers and booleans among text print as text that reads back the same.
    return _read_text(str(float(cell) if isinstance(cell, Fraction) else cell))


@lru_cache(maxsize=4096)
def _read_text(cell: str) -> _Cell:
    text = tidy_text(cell).replace("\N{MINUS SIGN}", "-")
    if is_blank(text):
        return _Cell()
    if text in _MARKS:
        return _Cell(_MARKS[text])
    found = _SCORE.fullmatch(text)
    if found is None:
        return _Cell(style=_Style.UNREADABLE)
    value = float(found["points"].replace(",", ".")) if found["points"].strip("-") else math.nan
    if abs(value) > _LARGEST:
        return _Cell(style=_Style.UNREADABLE)
    if found["percent"]:
        return _Cell(value, _Style.PERCENT, 100.0)
    if found["out_of"]:
        out_of = float(found["out_of"].replace(",", "."))
        fraction = re.fullmatch(r"\d+/\d+", text) and 0 < value < out_of
        return _Cell(value, _Style.FRACTION if fraction else _Style.OUT_OF, out_of)
    thousands = re.fullmatch(r"[1-9]\d{0,2},\d{3}", text)
    return _Cell(value, _Style.THOUSANDS if thousands else _Style.PLAIN)
