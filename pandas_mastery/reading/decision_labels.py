"""Two columns of decisions, such as "pass" and "fail", read as ordered or unordered levels."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pandas_mastery.errors import MasteryError, listing
from pandas_mastery.frames.cells import ABSENCES, Numbers, distinct_cells, is_blank, tidy_text

MOST_LEVELS = 50
_PASSES = {"pass", "passed", "p", "yes", "y", "master", "mastery", "mastered", "met", "proficient"}
_FAILS = {
    *["fail", "failed", "f", "no", "n", "nonmaster", "non-master", "nonmastery", "non-mastery"],
    *["not yet", "not met", "not mastered", "not proficient", "not passed"],
}


@dataclass(frozen=True)
class Labels:
    names: list[object]  # from the lowest level up, if they are ordered
    codes: dict[str, int]  # by tidied text
    ordered: bool

    def code(self, label: object) -> int | None:
        return self.codes.get(_key(label))

    def read(self, column: "pd.Series[Any]") -> Numbers:
        codes, cells = distinct_cells(column)
        values = np.array([*(self.codes.get(_key(cell), np.nan) for cell in cells), np.nan])
        return Numbers(values[codes], np.zeros(len(codes), dtype=np.bool_))


def _key(label: object) -> str:
    return tidy_text(int(label) if isinstance(label, float) and label.is_integer() else label)


def category_labels(forms: pd.DataFrame) -> Labels | None:
    """Return the levels of two ordered categoricals, used or not."""
    orders = [
        dtype.categories.tolist()
        for dtype in forms.dtypes
        if isinstance(dtype, pd.CategoricalDtype) and dtype.ordered
    ]
    if not orders:
        return None
    if len(orders) == 1 or orders[0] != orders[1]:
        raise MasteryError(
            f"The forms {listing(forms.columns)} do not have the same ordered levels. Give both "
            f"one dtype: df.astype(pd.CategoricalDtype([{listing(orders[0])}], ordered=True))."
        )
    return _checked(Labels(orders[0], {_key(name): i for i, name in enumerate(orders[0])}, True))


def written_labels(forms: pd.DataFrame) -> dict[str, object]:
    """Return the labels that occur, by their tidied text."""
    found: dict[str, object] = {}
    for _, column in forms.items():
        for cell in distinct_cells(column)[1][: 10 * MOST_LEVELS]:
            found.setdefault(_key(cell), cell.strip() if isinstance(cell, str) else cell)
    return {key: name for key, name in found.items() if not is_blank(key) and key not in ABSENCES}


def text_labels(found: dict[str, object]) -> Labels:
    """Order the labels if they all mean pass or fail."""
    if found.keys() <= _PASSES | _FAILS:
        return Labels(["fail", "pass"], {key: int(key in _PASSES) for key in found}, True)
    keys = sorted(found)
    return _checked(Labels([found[key] for key in keys], {k: i for i, k in enumerate(keys)}, False))


def _checked(labels: Labels) -> Labels:
    if not 0 < len(labels.names) <= MOST_LEVELS:
        raise MasteryError(
            f"The forms hold {len(labels.names)} labels ({listing(labels.names)}), and decisions "
            f"can have 1 to {MOST_LEVELS}. If these are scores, make the columns numeric."
        )
    return labels
