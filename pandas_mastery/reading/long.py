"""Reads a frame with a row per response, by giving each test a frame with a row per student."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import partial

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
from pandas_mastery.frames.columns import find_column
from pandas_mastery.frames.labels import label_texts
from pandas_mastery.frames.source import Part, Source
from pandas_mastery.reading.exam import Exam
from pandas_mastery.reading.keywords import Keywords, require_length
from pandas_mastery.reading.reader import read_exams, say_which
from pandas_mastery.reading.versions import in_order, tests_in


@dataclass(frozen=True)
class _Columns:
    item: int
    mark: int
    keys: list[int]  # together they say whose row of the wide frame it is; the student is first
    facts: dict[str, int]  # the columns that say something of each item, by keyword
    test: int | None


def read_long_exams(source: Source, names: dict[str, Hashable], keywords: Keywords) -> list[Exam]:
    """`names` has the column that each of `read_long`'s own keywords names."""
    outline, by = source.outline, keywords.by
    found = {
        k: find_column(outline.names, name, k) for k, name in names.items() if name is not None
    }
    if len(set(found.values())) < len(found):
        raise MasteryError(
            f"{listing([f'{k}=' for k in found], 7)} each need a column of their own."
        )
    kept = [found[role] for role in ("student", "attempt") if role in found]
    kept += [
        find_column(outline.names, key, "by")
        for key in ([] if by is None else by if isinstance(by, list) else [by])
    ]
    if keywords.sample_weight is not None:
        kept.append(find_column(outline.names, keywords.sample_weight, "sample_weight"))
    kept += [found["test"]] if "test" in found else []
    facts: dict[str, int] = {role: found[role] for role in ("points", "subtest") if role in found}
    columns = _Columns(
        found["item"], found["mark"], [*dict.fromkeys(kept)], facts, found.get("test")
    )

    catalogues = source.fold(partial(_catalogues, columns), _add_catalogues)
    if not catalogues:
        raise MasteryError("The frame has no responses.")
    tests = list(catalogues)
    source, exams = source.together(found["student"]), []
    for test in tests if columns.test is None else in_order(outline, columns.test, tests):
        try:
            items = _items(catalogues[test], outline.names, columns)
            wide = source.transform(partial(_widen, columns, test, items["item"].tolist()))
            own = replace(
                keywords,
                items=items["item"].tolist(),
                points=items["points"].tolist() if "points" in items else None,
                subtests=items.set_index("item")["subtest"] if "subtest" in items else None,
                student=outline.names[found["student"]],
                attempt=names["attempt"],
            )
            if columns.test is not None and isinstance(own.reliability, dict) and by is None:
                own = replace(own, reliability=own.reliability.get(test, own.reliability))
            [exam] = read_exams(source.of(wide, by), own)
        except MasteryError as error:
            if columns.test is not None:
                say_which(error, test)
            raise
        labels = {} if columns.test is None else {outline.names[columns.test]: test}
        subtests = {n: replace(e, labels=labels | e.labels) for n, e in exam.subtests.items()}
        exams.append(replace(exam, labels=labels, subtests=subtests))
    return exams


def _of_test(part: Part, columns: _Columns, test: Hashable) -> Part:
    return part if columns.test is None else part.where((columns.test, test))


def _catalogues(columns: _Columns, part: Part) -> dict[Hashable, pd.DataFrame]:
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
        table = table[~blank_cells(own.column(columns.mark))].drop_duplicates()
        if len(table):
            found[test] = table.astype(object)
    return found


def _blanks(column: Cells) -> Mask:
    if not holds_text(column):
        return blank_cells(column)
    codes, labels = factorized(column)  # which are far fewer than the rows
    return np.append(blank_cells(np.asarray(labels, dtype=object)), True)[codes]


def _add_catalogues(parts: list[dict[Hashable, pd.DataFrame]]) -> dict[Hashable, pd.DataFrame]:
    tests = dict.fromkeys(test for part in parts for test in part)
    return {t: pd.concat([part[t] for part in parts if t in part]).drop_duplicates() for t in tests}


def _items(catalogue: pd.DataFrame, names: list[Hashable], columns: _Columns) -> pd.DataFrame:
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


def _codes(column: Cells) -> Ints:
    """Number labels so that "Ann" and "Ann " are one."""
    codes, labels = factorized(column)
    if not holds_text(column):
        return codes
    same = pd.factorize(np.array(label_texts(labels.tolist()), dtype=object))[0]
    return np.append(same, -1)[codes]


def _widen(columns: _Columns, test: Hashable, items: list[Hashable], part: Part) -> pd.DataFrame:
    part = _of_test(part, columns, test)
    codes, labels = distinct_cells(part.column(columns.item))
    item = np.append(pd.Index(label_texts(items)).get_indexer(pd.Index(label_texts(labels))), -1)[
        codes
    ]
    row = np.zeros(len(item), dtype=np.intp)
    for position in columns.keys:
        own = _codes(part.column(position))
        row = pd.factorize(row * (own.max(initial=0) + 2) + own + 1)[0]
    responses = np.flatnonzero(item >= 0)
    first = np.full(row.max(initial=-1) + 1, -1)
    first[row[::-1]] = np.arange(len(row))[::-1]
    places = np.full((len(items), len(first)), -1)
    places[item[responses], row[responses]] = responses
    if len(twice := responses[places[item[responses], row[responses]] != responses]):
        raise _answered_twice(part, columns, int(twice[0]))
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
    return pd.DataFrame(dict(enumerate(cells)), copy=False).set_axis(headers, axis=1)


def _answered_twice(part: Part, columns: _Columns, row: int) -> Question:
    student, item = (show(part.column(p)[row]) for p in (columns.keys[0], columns.item))
    named = [part.names[p] for p in (*columns.keys, columns.item) if p < len(part.headers)]
    return Question(
        f"Student {student} has more than one row for item {item}. Name a column of attempts "
        "with attempt=, or one of different tests with test=.",
        [("For the first row of each", f"df.drop_duplicates([{', '.join(map(literal, named))}])")],
    )
