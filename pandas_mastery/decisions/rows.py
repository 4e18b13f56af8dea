"""What a table's rows are about: tests, groups, and then items or levels."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from pandas_mastery.arrays import Array
from pandas_mastery.decisions.results import tidy
from pandas_mastery.estimators.model import Notes
from pandas_mastery.reading.exam import Exam


def tidy_by(
    exam: Exam,
    labels: "pd.Index[Any]",
    shape: tuple[int, int, int],
    columns: Mapping[str, Array],
    notes: Notes,
) -> pd.DataFrame:
    """As `tidy`, with the labels of the second axis as the last level of the index."""
    table = tidy(exam, shape, columns, notes)
    each = labels.take(np.tile(np.repeat(np.arange(shape[1]), shape[2]), shape[0]))
    keys = exam.groups.keys
    if keys is None:
        return table.set_axis(each)
    if exam.groups.as_index:
        return table.set_index(each, append=True)
    table.insert(keys.nlevels, labels.name, each, allow_duplicates=True)
    return table


def row_keys(table: pd.DataFrame) -> pd.DataFrame:
    """The test, subtest and group of each row of decisions, whether in the index or in columns."""
    if first := _n_key_columns(table):
        return table.iloc[:, :first].reset_index(drop=True)
    if isinstance(table.index, pd.RangeIndex) and table.index.name is None:
        return pd.DataFrame(index=pd.RangeIndex(len(table)))
    return table.iloc[:, :0].reset_index(allow_duplicates=True)


def without_keys(table: pd.DataFrame) -> pd.DataFrame:
    return table.iloc[:, _n_key_columns(table) :].reset_index(drop=True)


def _n_key_columns(table: pd.DataFrame) -> int:
    """There are some where the frame was grouped with as_index=False."""
    return next(p for p, name in enumerate(table.columns) if name in ("cut", "levels", "rule"))


def row_names(table: pd.DataFrame) -> list[str]:
    """Each row's keys, as one text."""
    return [key_text(key) for key in row_keys(table).itertuples(index=False, name=None)]


def key_text(key: object) -> str:
    return ", ".join(map(label_text, key if isinstance(key, tuple) else [key]))


def label_text(label: object) -> str:
    """Write a label for a reader. A blank among whole numbers must not make them decimals."""
    if pd.api.types.is_scalar(label) and pd.isna(label):
        return "(blank)"
    if isinstance(label, pd.Timestamp) and label == label.normalize():
        return str(label.date())
    return str(label).removesuffix(".0" if isinstance(label, float) else "")
