"""Two columns of decisions, such as "pass" and "fail", read as ordered or unordered levels."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pandas_mastery.errors import MasteryError, listing
from pandas_mastery.frames.cells import (
    ABSENCES,
    Cells,
    Numbers,
    distinct_cells,
    is_blank,
    read_numbers,
    tidy_text,
)
from pandas_mastery.frames.labels import label_texts
from pandas_mastery.frames.source import Source

MOST_LEVELS = 50
_PASSES = {"pass", "passed", "p", "yes", "y", "master", "mastery", "mastered", "met", "proficient"}
_FAILS = {
    *["fail", "failed", "f", "no", "n", "nonmaster", "non-master", "nonmastery", "non-mastery"],
    *["not yet", "not met", "not mastered", "not proficient", "not passed"],
}


@dataclass(frozen=True)
class DecisionLabels:
    names: list[object]  # from the lowest level up, if they are ordered
    codes: dict[str, int]  # by tidied text
    ordered: bool

    def code(self, label: object) -> int | None:
        return self.codes.get(_key(label))

    def read(self, column: Cells) -> Numbers:
        codes, cells = distinct_cells(column)
        values = np.array([*(self.codes.get(_key(cell), np.nan) for cell in cells), np.nan])
        return Numbers(values[codes], np.zeros(len(codes), dtype=np.bool_))


def _key(label: object) -> str:
    return tidy_text(label_texts([label])[0])


def category_labels(forms: pd.DataFrame) -> DecisionLabels | None:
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
    return _checked(
        DecisionLabels(orders[0], {_key(name): i for i, name in enumerate(orders[0])}, True)
    )


def written_labels(forms: pd.DataFrame) -> dict[str, object]:
    """Return the labels that occur, by their tidied text."""
    found: dict[str, object] = {}
    for _, column in forms.items():
        for cell in distinct_cells(column)[1][: 10 * MOST_LEVELS]:
            found.setdefault(_key(cell), cell.strip() if isinstance(cell, str) else cell)
    return {key: name for key, name in found.items() if not is_blank(key) and key not in ABSENCES}


def text_labels(found: dict[str, object]) -> DecisionLabels:
    """Order the labels if they all mean pass or fail."""
    if found.keys() <= _PASSES | _FAILS:
        return DecisionLabels(["fail", "pass"], {key: int(key in _PASSES) for key in found}, True)
    keys = sorted(found)
    return _checked(
        DecisionLabels([found[key] for key in keys], {k: i for i, k in enumerate(keys)}, False)
    )


def _checked(labels: DecisionLabels) -> DecisionLabels:
    if not 0 < len(labels.names) <= MOST_LEVELS:
        raise MasteryError(
            f"The forms hold {len(labels.names)} labels ({listing(labels.names)}), and decisions "
            f"can have 1 to {MOST_LEVELS}. If these are scores, make the columns numeric."
        )
    return labels


def find_labels(source: Source, forms: pd.DataFrame, pair: list[int]) -> DecisionLabels | None:
    """Return the levels of two forms, some of whose rows are given, or None if they hold scores."""
    labels = category_labels(forms)
    if labels is not None or not any(_holds_labels(column) for _, column in forms.items()):
        return labels
    labels = text_labels(
        source.fold(
            lambda part: written_labels(part.frame.iloc[:, pair]),
            lambda parts: {key: name for part in parts[::-1] for key, name in part.items()},
        )
    )
    first, second = (written_labels(forms.iloc[:, [side]]).keys() for side in (0, 1))
    if first and second and first.isdisjoint(second) and not labels.ordered:
        raise MasteryError(
            f"The forms {listing(forms.columns)} share no label: one has "
            f"{listing(first, most=3)} and the other {listing(second, most=3)}. Write both "
            "as scores, or with one set of labels."
        )
    return labels


def are_decisions(forms: pd.DataFrame) -> bool:
    """Whether two columns hold 0 and 1, ordered categories, or labels of one set."""
    if all(getattr(dtype, "ordered", False) for dtype in forms.dtypes):
        return True
    if not any(_holds_labels(column) for _, column in forms.items()):
        values = np.concatenate([read_numbers(column).values for _, column in forms.items()])
        return bool(np.isin(values[np.isfinite(values)], (0, 1)).all())
    first, second = (written_labels(forms.iloc[:, [side]]) for side in (0, 1))
    if not first or not second or len(first | second) > MOST_LEVELS:
        return False
    return not first.keys().isdisjoint(second) or text_labels(first | second).ordered


def _holds_labels(column: Cells) -> bool:
    """Whether a column holds labels, rather than scores and a few remarks such as "EX"."""
    numbers = read_numbers(column, thousands=False)
    if numbers.unreadable.sum() <= np.isfinite(numbers.values).sum():
        return False
    n_numbers = len(np.unique(numbers.values[np.isfinite(numbers.values)]))
    return len(written_labels(pd.Series(column).to_frame())) > 2 * n_numbers
