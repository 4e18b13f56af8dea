"""The columns that `classify` adds, and how they are set beside a part's rows."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from pandas_mastery.arrays import Floats, Ints
from pandas_mastery.errors import MasteryError, listing
from pandas_mastery.estimators.model import Students
from pandas_mastery.frames.source import Part

VALUES = ("points", "decision", "true_score", "p_correct", "p_repeat", "p_master")


def verdict(
    points: Floats, level: Ints, true_score: Floats, found: Students, is_known: bool
) -> Floats:
    """Stack `VALUES` by student. `is_known` is false if nobody can reach the true cut."""
    own = np.arange(len(level)), level
    true = found.true_levels if is_known else found.true_levels * np.nan
    chances = np.clip([true[own], found.retest_levels[own], true[:, -1]], 0, 1)
    return np.array([points, level, true_score, *chances])


@dataclass(frozen=True)
class Judge:
    """One test's verdicts, for any of its rows. It goes to Dask's workers, so it holds no exam."""

    test: tuple[int, Hashable] | None
    verdicts: Callable[[Part], Floats]  # (decision, value, row that took the test)
    levels: list[list[object]]  # the names of each decision's levels
    subtests: list[Hashable]  # none where there is one decision
    notes: list[str]


@dataclass(frozen=True)
class Sheets:
    """Lays out the verdicts on a frame that holds one test or several."""

    judges: list[Judge]
    names: dict[str, str]  # of the columns to add, with their prefix
    decisions: pd.CategoricalDtype
    subtests: pd.CategoricalDtype
    kept: Ints | slice  # the frame's columns

    def __call__(self, part: Part) -> pd.DataFrame:
        frame, every_row = part.frame.iloc[:, self.kept], np.arange(len(part.frame))
        found = [(every_row[part.where(j.test).rows], self._values(j, part)) for j in self.judges]
        if "subtest" not in self.names:
            values = np.full((len(VALUES), len(frame)), np.nan)
            for rows, own in found:
                values[:, rows] = own[0]
            return with_columns(frame, self._columns(values, {}))
        # Each student's subtests follow each other, and the students keep their order.
        firsts = np.cumsum([0, *(len(judge.subtests) for judge in self.judges)])
        rows = np.concatenate([rows.repeat(len(own)) for rows, own in found])
        order = np.argsort(rows, kind="stable") if len(found) > 1 else slice(None)
        which = np.concatenate(
            [
                np.tile(first + np.arange(len(own)), len(rows))
                for first, (rows, own) in zip(firsts, found, strict=False)
            ]
        )[order]
        each = [own.transpose(1, 2, 0).reshape(len(VALUES), -1) for _, own in found]
        values = np.hstack(each)[:, order] if len(found) > 1 else each[0]
        subtests = pd.Categorical(
            _labels([n for j in self.judges for n in j.subtests]), dtype=self.subtests
        )
        notes = pd.Index([note for judge in self.judges for note in judge.notes]).array
        labels = {"subtest": subtests.take(which), "note": notes.take(which)}
        return with_columns(frame.take(rows[order]), self._columns(values, labels))

    def _values(self, judge: Judge, part: Part) -> Floats:
        """The verdicts, with each level as its code among all the decisions, or -1."""
        values = judge.verdicts(part)
        for own, names in zip(values, judge.levels, strict=True):
            codes = np.append(self.decisions.categories.get_indexer(_labels(names)), -1)
            own[1] = codes[np.nan_to_num(own[1], nan=-1).astype(np.intp)]
        return values

    def _columns(self, values: Floats, labels: dict[str, Any]) -> dict[str, Any]:
        columns = dict(zip(VALUES, values, strict=True)) | labels
        codes = np.nan_to_num(values[1], nan=-1).astype(np.int16)
        columns["decision"] = pd.Categorical.from_codes(codes, dtype=self.decisions)
        return {shown: columns[name] for name, shown in self.names.items()}


def categories(judges: list[Judge]) -> tuple[pd.CategoricalDtype, pd.CategoricalDtype]:
    """The levels of all the decisions, from the lowest up, and all the subtests."""
    order: TopologicalSorter[object] = TopologicalSorter()
    for lower, higher in (pair for j in judges for names in j.levels for pair in pairwise(names)):
        order.add(higher, lower)
    try:
        levels = list(order.static_order())
    except CycleError as error:
        names = listing(error.args[1][1:])
        raise MasteryError(f"levels= does not keep {names} in one order throughout.") from None
    subtests = dict.fromkeys(name for judge in judges for name in judge.subtests)
    return (
        pd.CategoricalDtype(_labels(levels), ordered=True),
        pd.CategoricalDtype(_labels(list(subtests))),
    )


def _labels(names: list[Any]) -> "pd.Index[Any]":
    labels: pd.Index[Any] = pd.Index(names, tupleize_cols=False)
    return labels


def with_columns(frame: pd.DataFrame, columns: dict[str, Any]) -> pd.DataFrame:
    """As `assign`, without its warnings about wide frames and headers of several levels."""
    added = pd.DataFrame(columns, index=frame.index, copy=False)
    if (depth := frame.columns.nlevels) > 1:
        added.columns = pd.MultiIndex.from_tuples([(name, *[""] * (depth - 1)) for name in columns])
    added.columns.names, added.attrs = frame.columns.names, frame.attrs
    return pd.concat([frame, added], axis=1)
