"""Reads a table of item parameters, and writes one."""

import re
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np
import pandas as pd

from pandas_mastery.arrays import Floats, Mask
from pandas_mastery.errors import MasteryError, listing, show
from pandas_mastery.estimators.irt.items import Items
from pandas_mastery.frames.cells import blank_cells, read_numbers, tidy_text
from pandas_mastery.reading.keywords import require_length, table_for

_HOW = "It takes a DataFrame with a row per item, and the columns a and b (or b1, b2, ...)."
_READ = re.compile(r"[abcD]|graded|(b|points)\d*")
# What calibrations and saved files add. Any other number may be a parameter, so it is refused.
_BESIDE = re.compile(r"n|converged|subtest|index|unnamed: \d+|(.*[ _.])?(se|id)([ _.(].*)?")
_OTHER_MODEL = re.compile(r"graded.*|grm|gr|nominal.*|nrm|rating.*|g?rsm|4pl")
_YES, _NO = ("true", "1", "1.0", "yes"), ("false", "0", "0.0", "no")


@dataclass(frozen=True)
class Parameters:
    """Named items, with marks in points."""

    names: list[Hashable]
    items: Items
    is_priced: Mask  # the table says what the item is worth

    @classmethod
    def of(
        cls, given: object, test: tuple[int, Hashable] | None = None, names: Sequence[Hashable] = ()
    ) -> "Parameters":
        """`test` is the position of a column among the frame's `names`, and one of its labels."""
        frame = _as_frame(given, test)
        frame = frame if test is None else _of_test(frame, names[test[0]], test[1])
        table = _Table(_by_item(frame))
        places = table.difficulties()
        has, is_fixed = ~np.isnan(places), np.isinf(places[:, 0])
        table.require(has[:, 0] & (has[:, :-1] >= has[:, 1:]).all(axis=1), "a blank b")
        slopes, factor = table.numbers("a"), table.numbers("D", blank=1)
        table.require(np.isfinite(slopes) | is_fixed, "no a (which is 1 in the Rasch model)")
        table.require((factor > 0) & (factor < np.inf), "a D that is not above 0")
        slopes = np.where(is_fixed, 0, slopes * factor)
        guessing, graded = table.numbers("c", blank=0), table.flags("graded")
        table.require((guessing >= 0) & (guessing < 1), "a c outside 0 to 1")
        table.require((guessing == 0) | (has.sum(axis=1) == 1), "a c beside several steps")
        intercepts = np.where(np.isinf(places), -places, -slopes[:, None] * np.nan_to_num(places))
        intercepts[~has] = -np.inf
        in_order = (intercepts[:, :-1] >= intercepts[:, 1:]).all(axis=1)
        table.require(in_order | ~graded, "graded steps that are out of order")
        marks, is_priced = table.marks(has)
        return cls(table.names, Items(slopes, intercepts, marks, guessing, graded), is_priced)

    def rows_of(self, headers: Sequence[Hashable]) -> list[int | None]:
        """Each header's row, whatever its case or spaces, or None if it has none."""
        exact = {name: row for row, name in enumerate(self.names)}
        loose = {tidy_text(name): row for row, name in enumerate(self.names)}
        return [exact.get(header, loose.get(tidy_text(header))) for header in headers]

    def of_items(self, headers: Sequence[Hashable], points: Floats) -> Items:
        """These items' parameters. `points` is what they are stated to be worth, or NaN."""
        found = self.rows_of(headers)
        if lacking := [header for header, row in zip(headers, found, strict=True) if row is None]:
            raise MasteryError(
                f"parameters= has no row for {listing(lacking)}. Its index names "
                f"{listing(self.names)}. Add the rows, or leave those items out with items=."
            )
        rows = np.array(found, dtype=np.intp)
        items = self.items.take(rows)
        tops = items.marks[:, -1]
        if clash := list(compress(headers, self.is_priced[rows] & (tops > points + 0.011))):
            raise MasteryError(
                f"parameters= gives {listing(clash)} more points than the "
                "frame does. Correct one of them."
            )
        factors = np.where(self.is_priced[rows] | np.isnan(points), 1, points / tops)
        return replace(items, marks=items.marks * factors[:, None])

    def whole_test(self) -> Items:
        require_length(len(self.names))
        if not self.items.top > 0:
            raise MasteryError("None of the items of parameters= is worth any points.")
        return self.items


def _as_frame(given: object, test: tuple[int, Hashable] | None) -> pd.DataFrame:
    if isinstance(given, Mapping) and "a" in given:
        try:
            given = pd.DataFrame(given)
        except ValueError as error:
            raise MasteryError(f"parameters= is no table: {error}. {_HOW}") from None
    table = table_for(given, test, "parameters")
    if not isinstance(table, pd.DataFrame) or not len(table):
        raise MasteryError(f"parameters= has no items. {_HOW}")
    return table


def _of_test(table: pd.DataFrame, column: Hashable, label: Hashable) -> pd.DataFrame:
    """One test's rows, if a column or the outer index says which test each belongs to."""
    if column in table.columns:
        tests, table = pd.Index(table[column]), table.drop(columns=column)
    elif table.index.nlevels > 1 and table.index.names[0] != "subtest":
        tests = table.index.get_level_values(0)
    else:
        return table
    if label not in tests:
        raise MasteryError(
            f"parameters= has no rows for this test. It has {listing(tests.unique())}."
        )
    return table.loc[np.asarray(tests == label)]


def _by_item(table: pd.DataFrame) -> pd.DataFrame:
    if table.index.nlevels > 1:  # as `calibrate` gives it with test= or subtests=
        return table.set_axis(table.index.get_level_values(-1))
    named = [name for name in table.columns if tidy_text(name) == "item"]
    table = table.set_index(named[0]) if named and table.index.name != "item" else table
    return table.loc[table.index.notna() | table.notna().any(axis=1).to_numpy()]


class _Table:
    """The columns of a parameter table, whose faults are named by row."""

    def __init__(self, frame: pd.DataFrame) -> None:
        self.names: list[Hashable] = frame.index.tolist()
        # Only D's case matters: other programs call an intercept d.
        headers = ["D" if str(name).strip() == "D" else tidy_text(name) for name in frame.columns]
        self._columns = {name: frame.iloc[:, place] for place, name in enumerate(headers)}
        if foreign := [name for name in headers if self._may_matter(name)]:
            raise MasteryError(
                f"parameters= has {listing(foreign)}, which would be ignored. Rewrite it in terms "
                "of a, b (or b1, b2, ...), c, D, points and graded, or drop it."
            )
        if "a" not in headers or not {"b", "b1"} & set(headers) or not frame.columns.is_unique:
            raise MasteryError(f"parameters= has the columns {listing(frame.columns)}. {_HOW}")
        self.require(~frame.index.duplicated(), "a second row")

    def _may_matter(self, name: str) -> bool:
        """Whether a column that is not read holds numbers, or names a model that is not assumed."""
        if _READ.fullmatch(name) or _BESIDE.fullmatch(name):
            return False
        cells = self._columns[name].to_numpy()
        numbers = read_numbers(cells, thousands=False)
        if np.isfinite(numbers.values).sum() > numbers.unreadable.sum():
            return True
        is_other = any(_OTHER_MODEL.fullmatch(tidy_text(cell)) for cell in cells)
        return is_other and "graded" not in self._columns

    def require(self, holds: Mask, fault: str) -> None:
        if not holds.all():
            names = [self.names[row] for row in np.flatnonzero(~holds)]
            raise MasteryError(f"parameters= has {fault} for {listing(names)}.")

    def numbers(self, name: str, blank: float = np.nan) -> Floats:
        if name not in self._columns:
            return np.full(len(self.names), blank)
        column = self._columns[name]
        read = read_numbers(column.to_numpy(), thousands=False)
        values, unreadable = read.values, read.unreadable
        signs = column.isin([np.inf]).to_numpy() * 1.0 - column.isin([-np.inf]).to_numpy()
        self.require(~unreadable | (signs != 0), f"no number as {show(name)}")
        return np.where(signs != 0, np.copysign(np.inf, signs), np.nan_to_num(values, nan=blank))

    def flags(self, name: str) -> Mask:
        if name not in self._columns:
            return np.zeros(len(self.names), dtype=np.bool_)
        cells = self._columns[name].to_numpy()
        texts = np.array([tidy_text(cell) for cell in cells])
        is_known = np.isin(texts, _YES + _NO) | blank_cells(cells)
        self.require(is_known, f"neither True nor False as {show(name)}")
        return np.isin(texts, _YES)

    def difficulties(self) -> Floats:
        """(item, step), with NaN for the steps that an item does not have."""
        numbered = [int(name[1:]) for name in self._columns if re.fullmatch(r"b\d{1,3}", name)]
        places = np.column_stack([self.numbers(f"b{k + 1}") for k in range(max([1, *numbered]))])
        alone = self.numbers("b")
        self.require(np.isnan(alone) | np.isnan(places).all(axis=1), "both a b and numbered steps")
        self.require(np.isnan(self.numbers("b0")), "a step b0 (the first is b1)")
        places[:, 0] = np.where(np.isnan(alone), places[:, 0], alone)
        return places

    def marks(self, has: Mask) -> tuple[Floats, Mask]:
        """Each category's points, which are evenly spaced unless the table lists them."""
        steps, points = has.sum(axis=1), self.numbers("points")
        self.require(~(points < 0) & (points != np.inf), "points below 0")
        numbers = np.minimum(np.arange(has.shape[1] + 1), steps[:, None])
        marks = numbers * np.where(np.isnan(points), 1, points / steps)[:, None]
        listed = np.column_stack([self.numbers(f"points{k}") for k in range(marks.shape[1])])
        is_listed = ~np.isnan(listed).all(axis=1)
        marks[is_listed] = np.take_along_axis(listed, numbers, axis=1)[is_listed]
        rises = (np.diff(marks) > 0) | ~has | (steps == 1)[:, None] & (np.diff(marks) == 0)
        self.require(rises.all(axis=1) & np.isfinite(marks).all(axis=1), "marks that do not rise")
        return marks.round(9), is_listed | ~np.isnan(points)


def parameter_columns(items: Items, slopes: Floats, tops: Floats) -> dict[str, Floats]:
    """The table's columns. `slopes` is NaN where it has no estimate, and `tops` are points."""
    has = items.marks[:, 1:] > items.marks[:, :-1]
    places = np.where(has, -items.intercepts / slopes[:, None], np.nan)
    marks = items.marks
    if not has[:, 0].all():
        # An item on which all have one mark is a step that everyone takes, or that nobody does.
        fixed, is_full = ~has[:, 0], marks[:, 0] >= np.maximum(tops, 1e-9)
        places[fixed, 0], has[:, 0] = np.where(is_full, -np.inf, np.inf)[fixed], True
        marks = marks.copy()
        marks[fixed & is_full, 0], marks[fixed, 1:] = 0, tops[fixed, None]
    steps = range(1, has.shape[1] + 1)
    columns = dict(zip([f"b{k}" for k in steps] if len(steps) > 1 else "b", places.T, strict=True))
    columns = {"a": slopes, **columns, "points": marks[:, -1]}
    gains = np.diff(marks) - (marks[:, -1] / has.sum(axis=1))[:, None]
    if (is_uneven := ((np.abs(gains) > 1e-9) & has).any(axis=1)).any():
        listed = np.where(is_uneven[:, None] & np.insert(has, 0, True, axis=1), marks, np.nan)
        columns |= {f"points{k}": column for k, column in enumerate(listed.T)}
    return columns
