"""Reads one value per object as labels or as numbers."""

import numpy as np
import pandas as pd

from pandas_mastery.arrays import Floats, Ints, Mask
from pandas_mastery.confirmatory.matrices import LARGEST
from pandas_mastery.confirmatory.objects import Column
from pandas_mastery.errors import MasteryError, listing, show
from pandas_mastery.frames.cells import distinct_cells, read_numbers
from pandas_mastery.frames.headers import names_a_grouping

_NO_LABEL = {"", "-", "--", "\N{EN DASH}", "\N{EM DASH}", "N/A", "n/a", "#N/A"}


def as_labels(column: Column, what: str) -> Ints:
    """Number the labels. Spaces around text do not count."""
    codes, cells = distinct_cells(column)
    texts = [" ".join(str(cell).split()) for cell in cells]
    _require_filled(column, np.array([t in _NO_LABEL for t in texts] + [True])[codes], what)
    if not isinstance(column.dtype, pd.CategoricalDtype):
        spellings: dict[str, str] = {}
        for text in texts:
            if (other := spellings.setdefault(text.casefold(), text)) != text:
                raise MasteryError(
                    f"{_title(column, what)} has both {show(other)} and {show(text)}. Use "
                    ".str.lower() if they are one label, or .astype('category') if they are two."
                )
    return pd.factorize(np.array(texts, dtype=object))[0][codes]


def as_numbers(column: Column, what: str) -> Floats:
    """Ordered categories count by their places, unless they are numbers; times count in days."""
    if _is_ordered(column) and column.cat.categories.dtype.kind not in "iuf":
        column = column.cat.codes.where(column.notna())
    elif column.dtype.kind in "mM":
        column = (column - column.min()) / pd.Timedelta(days=1)
    numbers = read_numbers(column)
    bad = numbers.unreadable | (np.abs(numbers.values) >= LARGEST)
    if bad.any():
        raise MasteryError(
            f"{_title(column, what)} must hold finite numbers, and has "
            f"{listing(column[bad].tolist(), 3)} in row {listing(column.index[bad], 3)}. "
            "Mend those cells; decimal commas need decimal=',' when the file is read."
        )
    _require_filled(column, np.isnan(numbers.values), what)
    return numbers.values


def holds_labels(column: Column, what: str) -> bool:
    """Whether a bare variable is labels rather than amounts. Doubt is refused."""
    _require_filled(column, column.isna().to_numpy(), what)
    cells = distinct_cells(column)[1]
    if len(cells) <= 2:
        return True
    if _is_ordered(column) or column.dtype.kind in "mM":
        return False
    if isinstance(column.dtype, pd.CategoricalDtype):
        return True
    numbers = read_numbers(pd.Series(cells, dtype=object) if column.dtype.kind == "O" else column)
    whole = not (numbers.values % 1 > 0).any()
    if any(isinstance(cell, str) for cell in cells):
        # Decimal commas, or one word among numbers, make pandas read amounts as text.
        words = numbers.unreadable.mean()
        if (whole and not words) or words >= 0.5 or names_a_grouping(column.name):
            return True
    elif column.dtype.kind == "O" and numbers.unreadable.all():
        return True
    elif not whole or numbers.unreadable.any():
        return False
    elif names_a_grouping(column.name):
        return True
    x = "x" if column.name is None else show(column.name)
    raise MasteryError(
        f"{_title(column, what)} holds {listing(cells, 4)}, which could be labels or amounts. "
        f"Use pm.different({x}) for labels, or pm.abs_diff({x}) for amounts."
    )


def _is_ordered(column: Column) -> bool:
    return isinstance(column.dtype, pd.CategoricalDtype) and bool(column.dtype.ordered)


def _require_filled(column: Column, blank: Mask, what: str) -> None:
    if blank.any():
        raise MasteryError(
            f"{_title(column, what)} is blank in row {listing(column.index[blank])}. "
            "Leave those rows out with dropna(), or fill them with fillna()."
        )


def _title(column: Column, what: str) -> str:
    return f"The {what}" if column.name is None else f"The {what} {show(column.name)}"
