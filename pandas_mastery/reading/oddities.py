"""Gathers the rows that stand out, in a form that can be added across partitions."""

from collections.abc import Hashable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from pandas_mastery.arrays import Array, Floats, Ints, Mask
from pandas_mastery.frames.cells import (
    Cells,
    blank_cells,
    factorized,
    holds_text,
    numeric_array,
)
from pandas_mastery.frames.labels import label_codes
from pandas_mastery.frames.source import Part
from pandas_mastery.reading.added_rows import label_columns, row_label, student_codes
from pandas_mastery.reading.layout import Layout
from pandas_mastery.reading.sheet import Sheet, sheet_of

MOST_KEPT = 60
_FIRST_ROWS, _LAST_ROWS = 3, 8
_NORMALISED_UP_TO = 20_000  # longer lists of ids are not typed by hand
_MOST_HASHES = 200_000


@dataclass(frozen=True)
class Row:
    index: Hashable = field(compare=False)
    place: int  # in its part of the frame
    label: str
    marks: Floats = field(compare=False)


@dataclass(frozen=True)
class Repeats:
    """The share of rows that repeat a student, or the students' lowest hashes, to find it from."""

    known: float = 0
    hashes: Array | None = None

    def share(self) -> float:
        if self.hashes is None or not len(self.hashes):
            return self.known
        return self.known or float(1 - len(np.unique(self.hashes)) / len(self.hashes))


@dataclass(frozen=True)
class Oddities:
    uneven: list[Row] = field(default_factory=list)  # the first with marks not in quarter points
    n_uneven: int = 0
    edges: list[Row] = field(default_factory=list)  # the first and last students
    top: Row | None = None  # with the highest total
    wrong_key: Row | None = None
    misgraded: list[Row] = field(default_factory=list)
    nameless: dict[int, list[Row]] = field(default_factory=dict)  # by the column that they lack
    repeats: dict[tuple[int, ...], Repeats] = field(default_factory=dict)


def gather(part: Part, layout: Layout) -> Oddities:
    sheet, part = sheet_of(part, layout), part.where(layout.test)
    points, present = sheet.forms[0].points, sheet.present

    def rows(chosen: Ints) -> list[Row]:
        return [
            Row(
                part.frame.index[row],
                row if isinstance(part.rows, slice) else int(part.rows[row]),
                row_label(part, layout, row) or _index_label(part, row),
                points[:, row].astype(np.float64),
            )
            for row in chosen[:MOST_KEPT].tolist()
        ]

    nameless, repeats, uneven, edges = {}, {}, np.arange(0), np.arange(0)
    for position in layout.ids + layout.names if layout.export is None else ():
        if (lacking := blank_cells(part.column(position)) & present).any():
            nameless[position] = rows(np.flatnonzero(lacking))
    named = [p for p in layout.names if part.names[p] is not None]
    for columns in [[p] for p in layout.ids] or ([named] if named else []):
        repeats[tuple(columns)] = _repeats(part, columns, present)
    is_fractional = points.dtype.kind == "f"
    if is_fractional:
        quarters = np.zeros(len(present), dtype=np.bool_)
        for item in points:
            quarters |= np.abs(item * 4 - np.rint(item * 4)) > 1e-6
        uneven = np.flatnonzero(quarters)
    if is_fractional or holds_text(part.frame.index) or label_columns(part, layout):
        students = np.flatnonzero(present)
        edges = np.append(students[:_FIRST_ROWS], students[_FIRST_ROWS:][-_LAST_ROWS:])
    return Oddities(
        uneven=rows(uneven),
        n_uneven=len(uneven),
        edges=rows(edges),
        top=next(iter(rows(_top(sheet))), None),
        wrong_key=next(iter(rows(sheet.wrong_keys)), None),
        misgraded=rows(np.flatnonzero(sheet.misgraded)),
        nameless=nameless,
        repeats=repeats,
    )


def _index_label(part: Part, row: int) -> str:
    """What `describe` and `agg` call their rows. Labels that repeat are groups."""
    label = part.frame.index[row]
    return label if isinstance(label, str) and part.frame.index.is_unique else ""


def _top(sheet: Sheet) -> Ints:
    """Only marks above 1, or between whole numbers, can be sums or means."""
    may_be = sheet.highest[0].max() > 1 or sheet.sums[0].dtype.kind == "f"
    return np.array([sheet.sums[0].argmax()] if may_be and sheet.present.any() else [], np.intp)


def _repeats(part: Part, columns: list[int], present: Mask) -> Repeats:
    if not part.is_whole:
        known = present & (student_codes(part, columns) >= 0)
        keys = pd.DataFrame({p: np.asarray(part.column(p), dtype=object)[known] for p in columns})
        if part.groups.keys is not None:
            labels = part.groups.keys.to_frame(index=False)
            groups = pd.util.hash_pandas_object(labels, index=False).to_numpy()
            keys[-1] = groups[part.groups.codes[known]]
        hashes = pd.util.hash_pandas_object(keys.infer_objects(), index=False).to_numpy()
        return Repeats(hashes=np.sort(hashes)[:_MOST_HASHES])
    if _are_distinct(part.column(columns[0])):
        return Repeats()
    codes = student_codes(part, columns)[present]
    codes = codes[codes >= 0]
    return Repeats(1 - len(pd.unique(codes)) / len(codes) if len(codes) else 0)


def _are_distinct(cells: Cells) -> bool:
    numbers = numeric_array(cells)
    if numbers is None:
        is_long_text = len(cells) > _NORMALISED_UP_TO and holds_text(cells)
        if is_long_text and isinstance(cells.dtype, pd.StringDtype) and _is_rising(cells):
            return True
        codes = factorized(cells)[0] if is_long_text else label_codes(cells)
        return bool(codes.max(initial=-1) + 1 == len(cells))
    ordered = numbers if _is_rising(numbers) else np.sort(numbers)
    return bool((ordered[1:] != ordered[:-1]).all())


def _is_rising(cells: Cells) -> bool:
    """Ids are often in order, which is far quicker to prove than that they differ."""
    return not pd.isna(cells).any() and bool((cells[1:] > cells[:-1]).all())  # type: ignore[operator]


def add(parts: list[Oddities]) -> Oddities:
    def first(lists: list[list[Row]]) -> list[Row]:
        return [row for rows in lists for row in rows][:MOST_KEPT]

    tops = [part.top for part in parts if part.top is not None]
    edges = [row for part in parts for row in part.edges]
    hashes = {key: [part.repeats[key].hashes for part in parts] for key in parts[0].repeats}
    return Oddities(
        uneven=first([part.uneven for part in parts]),
        n_uneven=sum(part.n_uneven for part in parts),
        edges=edges[:_FIRST_ROWS] + edges[_FIRST_ROWS:][-_LAST_ROWS:],
        top=max(tops, key=lambda row: row.marks.sum(), default=None),
        wrong_key=next((part.wrong_key for part in parts if part.wrong_key), None),
        misgraded=first([part.misgraded for part in parts]),
        nameless={
            position: first([part.nameless.get(position, []) for part in parts])
            for position in sorted({p for part in parts for p in part.nameless})
        },
        repeats={
            key: Repeats(hashes=np.sort(np.concatenate(each))[:_MOST_HASHES])  # type: ignore[arg-type]
            for key, each in hashes.items()
        },
    )
