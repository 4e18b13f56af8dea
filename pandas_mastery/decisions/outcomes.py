"""The table of `classify`, cut down to what a plot or a report shows."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from pandas_mastery.decisions.rows import key_text, label_text
from pandas_mastery.decisions.students import classify
from pandas_mastery.errors import MasteryError
from pandas_mastery.frames.cells import read_numbers
from pandas_mastery.frames.source import Part
from pandas_mastery.reading.record import Record

Naming: TypeAlias = dict[str, list[Hashable]]  # a new column, and those whose texts it joins

_PREFIX = "\N{INVISIBLE SEPARATOR}"  # which no header of the user's will start with
_CHANCES = ["p_correct", "p_repeat"]
DOUBT = 0.8  # a decision that is less likely than this to be right is worth a retest


def by_score(record: Record, **asked: Any) -> pd.DataFrame:
    """One test's `students` at each score, their mean chances, and how many are `in_doubt`."""
    table = _gather(record, asked, {}, _summed, lambda parts: _add_up(pd.concat(parts)))
    table[_CHANCES] = table[_CHANCES].div(table["students"], axis=0)
    return table


def by_student(record: Record, naming: Naming, **asked: Any) -> pd.DataFrame:
    """One test's decisions, with each `student`'s number. The index stands in for a `name`."""
    if not record.exams[0].source.outline.is_whole:
        raise MasteryError("Showing single students needs a pandas frame, not a Dask frame.")
    table = _gather(record, asked, naming, lambda rows: rows, pd.concat).reset_index(drop=True)
    if "subtest" not in table:
        return table.assign(student=table.index)
    return table.assign(student=table.groupby("subtest", observed=True).cumcount())


def naming_columns(record: Record) -> list[Hashable]:
    """The columns that were recognised as the students' names, or else as their id."""
    exam = record.exams[0]
    names = [exam.source.outline.names[p] for p in exam.layout.names or exam.layout.ids[:1]]
    return [name for name in names if "mail" not in str(name).lower()] or names


def _gather(
    record: Record,
    asked: dict[str, Any],
    naming: Naming,
    reduce: Callable[[pd.DataFrame], pd.DataFrame],
    add: Callable[[list[pd.DataFrame]], pd.DataFrame],
) -> pd.DataFrame:
    exam = record.exams[0]
    counts = None if exam.layout.counts is None else exam.source.outline.names[exam.layout.counts]
    classified = exam.source.of(classify(record, prefix=_PREFIX, **asked), None)
    return classified.fold(partial(_own_columns, counts, naming, reduce), add)


def _own_columns(
    counts: Hashable,
    naming: Naming,
    reduce: Callable[[pd.DataFrame], pd.DataFrame],
    part: Part,
) -> pd.DataFrame:
    tops = part.frame.columns.get_level_values(0).tolist()
    added = {p: str(top)[1:] for p, top in enumerate(tops) if str(top).startswith(_PREFIX)}
    rows = pd.DataFrame({name: part.column(p) for p, name in added.items()})
    rows["students"] = (
        1.0 if counts is None else read_numbers(part.column(part.names.index(counts))).values
    )
    for title, names in naming.items():
        cells = zip(*(part.column(part.names.index(name)) for name in names), strict=True)
        texts = [" ".join(label_text(cell) for cell in row if pd.notna(cell)) for row in cells]
        if names or title == "name":
            rows[title] = texts if names else [f"Row {key_text(key)}" for key in part.frame.index]
    return reduce(rows[rows["decision"].notna() & (rows["students"] > 0)])


def _summed(rows: pd.DataFrame) -> pd.DataFrame:
    weighted = rows[_CHANCES].mul(rows["students"], axis=0)
    in_doubt = np.where(rows["p_correct"] < DOUBT, rows["students"], 0)
    keys = [name for name in ("subtest", "decision", "points", "students") if name in rows]
    return _add_up(pd.concat([rows[keys], weighted], axis=1).assign(in_doubt=in_doubt))


def _add_up(rows: pd.DataFrame) -> pd.DataFrame:
    keys = [name for name in ("subtest", "decision", "points") if name in rows]
    return rows.groupby(keys, observed=True, dropna=False).sum(min_count=1).reset_index()
