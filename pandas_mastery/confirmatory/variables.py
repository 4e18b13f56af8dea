"""Reads one value per object as labels or as numbers."""

import numpy as np
import pandas as pd

from pandas_mastery.arrays import Floats, Ints, Mask
from pandas_mastery.confirmatory.matrices import LARGEST
from pandas_mastery.confirmatory.objects import Column
from pandas_mastery.errors import MasteryError, listing, show
from pandas_mastery.frames.cells import distinct_cells, is_blank, read_numbers, tidy_text
from pandas_mastery.frames.headers import parse
from pandas_mastery.frames.labels import label_texts

# Whole numbers under a header that ends in one of these are codes.
_GROUPINGS = {
    *["classroom", "class", "room", "homeroom", "section", "period", "teacher", "school", "campus"],
    *["district", "site", "region", "country", "group", "subgroup", "team", "cohort", "cluster"],
    *["block", "course", "version", "booklet", "code", "id"],
    *["klasse", "gruppe", "schule", "classe", "groupe", "école", "grupo", "escuela"],
}


def as_labels(column: Column, what: str) -> Ints:
    """Number the labels. Spaces around text do not count, and other near twins are a question."""
    codes, cells = distinct_cells(column)
    texts = label_texts(cells)
    tidied = list(map(tidy_text, cells))
    _require_filled(column, np.array([*map(is_blank, tidied), True])[codes], what)
    firsts: dict[str, int] = {}
    for place, (cell, text) in enumerate(zip(cells, texts, strict=True)):
        first = firsts.setdefault(text.casefold(), place)
        written = isinstance(cell, str) and isinstance(cells[first], str)
        if text != texts[first] or (written and tidied[place] != tidied[first]):
            if isinstance(column.dtype, pd.CategoricalDtype):
                return pd.factorize(codes)[0]
            raise MasteryError(
                f"{_title(column, what)} has both {show(cells[first])} and {show(cell)}. Spell "
                "them alike if they are one label, or use .astype('category') if they are two."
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
    if whole and _GROUPINGS.intersection(parse(column.name).words[-1:]):
        return True
    if any(isinstance(cell, str) for cell in cells):
        # Decimal commas, or one word among numbers, make pandas read amounts as text.
        words = numbers.unreadable.mean()
        if (whole and not words) or words >= 0.5:
            return True
    elif column.dtype.kind == "O" and numbers.unreadable.all():
        return True
    elif not whole or numbers.unreadable.any():
        return False
    x = "x" if column.name is None else show(column.name)
    raise MasteryError(
        f"{_title(column, what)} holds {listing(cells, 4)}, which could be labels or amounts. "
        f"Use pm.different({x}) for labels (with statistic='mrpp' to compare the groups), or "
        f"pm.abs_diff({x}) for amounts."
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
