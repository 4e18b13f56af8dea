"""Turns a row per response into a row per student, a part and a test at a time."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pandas_mastery.arrays import Ints, Mask
from pandas_mastery.errors import MasteryError, Question, listing, literal, show
from pandas_mastery.frames.cells import (
    Cells,
    blank_cells,
    distinct_cells,
    factorized,
    holds_text,
    read_numbers,
)
from pandas_mastery.frames.labels import label_codes, label_texts
from pandas_mastery.frames.source import Part
from pandas_mastery.reading.keywords import require_length
from pandas_mastery.reading.versions import tests_in


@dataclass(frozen=True)
class LongColumns:
    item: int
    mark: int
    keys: list[int]  # together they say whose row of the wide frame it is; the student is first
    facts: dict[str, int]  # the columns that say something of each item, by keyword
    test: int | None
    attempt: int | None


def _of_test(part: Part, columns: LongColumns, test: Hashable) -> Part:
    return part if columns.test is None else part.where((columns.test, test))


def catalogues(columns: LongColumns, part: Part) -> dict[Hashable, pd.DataFrame]:
    """Each test's distinct items, with what the rows say of them."""
    marked = ~blank_cells(part.column(columns.mark))
    for position in (columns.keys[0], columns.item, columns.test):
        if position is not None and (blank := _blanks(part.column(position)) & marked).any():
            raise MasteryError(
                f"{show(part.names[position])} is blank beside a mark in row "
                f"{listing(part.frame.index[blank], 3)}. Fill it in, or leave those rows out."
            )
    found = {}
    for test in [None] if columns.test is None else tests_in(part, columns.test):
        own = _of_test(part, columns, test)
        table = pd.DataFrame(
            {k: own.column(p) for k, p in {"item": columns.item, **columns.facts}.items()}
        )
        # A test's items are those that its students have marks for, as in a wide frame.
        column = columns.item if columns.test is None else columns.mark
        table = table[~_blanks(own.column(column))].drop_duplicates()
        if len(table):
            found[test] = table.astype(object)
    return found


def _blanks(column: Cells) -> Mask:
    if not holds_text(column):
        return blank_cells(column)
    codes, labels = factorized(column)  # which are far fewer than the rows
    return np.append(blank_cells(np.asarray(labels, dtype=object)), True)[codes]


def add_catalogues(parts: list[dict[Hashable, pd.DataFrame]]) -> dict[Hashable, pd.DataFrame]:
    tests = dict.fromkeys(test for part in parts for test in part)
    return {t: pd.concat([part[t] for part in parts if t in part]).drop_duplicates() for t in tests}


def item_table(
    catalogue: pd.DataFrame, names: list[Hashable], columns: LongColumns
) -> pd.DataFrame:
    """A row per item, however its label was typed."""
    catalogue = catalogue.assign(text=label_texts(catalogue["item"]))
    if "points" in catalogue:
        catalogue["points"] = read_numbers(catalogue["points"]).values
    by_item = catalogue.groupby("text", sort=False)
    require_length(by_item.ngroups)
    for role, position in columns.facts.items():
        if len(odd := by_item[role].nunique().loc[lambda n: n != 1]):
            raise MasteryError(
                f"{show(names[position])} must have one value for each item, and does not for "
                f"{listing(odd.index)}. If these are different tests, name their column with test=."
            )
    items = by_item.first()
    if clash := [name for p in columns.keys if (name := names[p]) in items["item"].tolist()]:
        raise MasteryError(f"{listing(clash)} is both an item and a column. Rename the column.")
    return items


def widen(columns: LongColumns, test: Hashable, items: list[Hashable], part: Part) -> pd.DataFrame:
    part = _of_test(part, columns, test)
    codes, labels = distinct_cells(part.column(columns.item))
    item = np.append(pd.Index(label_texts(items)).get_indexer(pd.Index(label_texts(labels))), -1)[
        codes
    ]
    row = np.zeros(len(item), dtype=np.intp)
    for position in columns.keys:
        own = label_codes(part.column(position))
        row = pd.factorize(row * (own.max(initial=0) + 2) + own + 1)[0]
    responses = np.flatnonzero(item >= 0)
    first = np.full(row.max(initial=-1) + 1, -1)
    first[row[::-1]] = np.arange(len(row))[::-1]
    places = np.full((len(items), len(first)), -1)
    places[item[responses], row[responses]] = responses
    if len(twice := responses[places[item[responses], row[responses]] != responses]):
        raise _answered_twice(part, columns, int(twice[0]))
    if columns.attempt is not None:
        _require_attempts(part, columns, item, len(first))
    marks = part.column(columns.mark)
    marks = (
        marks.astype(np.float64)
        if isinstance(marks, np.ndarray) and marks.dtype.kind in "biu"
        else marks
    )
    cells = [part.column(p).take(first) for p in columns.keys]
    cells += [pd.api.extensions.take(marks, rows, allow_fill=True) for rows in places]
    headers = pd.Index(
        [*(part.names[p] for p in columns.keys), *items], dtype=object, tupleize_cols=False
    )
    # The students label the rows, so that a message about a row names one.
    wide = pd.DataFrame(dict(enumerate(cells)), index=pd.Index(cells[0]), copy=False)
    return wide.set_axis(headers, axis=1)


def _require_attempts(part: Part, columns: LongColumns, item: Ints, n_attempts: int) -> None:
    """Refuse the times of single responses, of which only each student's first would be kept."""
    student = label_codes(part.column(columns.keys[0]))
    is_repeated = pd.Series(student * (item.max(initial=0) + 2) + item).duplicated().any()
    if n_attempts > 2 * (student.max(initial=0) + 1) and not is_repeated:
        raise MasteryError(
            "attempt= changes from item to item, and nobody has an item twice, so it does not "
            "number attempts at the test. Leave it out."
        )


def _answered_twice(part: Part, columns: LongColumns, row: int) -> Question:
    student, item = (show(part.column(p)[row]) for p in (columns.keys[0], columns.item))
    named = [part.names[p] for p in (*columns.keys, columns.item) if p < len(part.headers)]
    return Question(
        f"Student {student} has more than one row for item {item}. Name a column of attempts "
        "with attempt=, or one of different tests with test=.",
        [("For the first row of each", f"df.drop_duplicates([{', '.join(map(literal, named))}])")],
    )
