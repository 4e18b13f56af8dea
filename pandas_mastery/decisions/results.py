"""Lays figures out as a tidy frame, with a note on whatever is undefined."""

import math
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import TypeAlias

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray

from pandas_mastery.arrays import Array, Floats, Ints
from pandas_mastery.decisions.reported import level_shares
from pandas_mastery.estimators.levels import Cuts
from pandas_mastery.estimators.model import Notes
from pandas_mastery.reading.cuts import CutScores
from pandas_mastery.reading.exam import Exam

Column: TypeAlias = Array | ExtensionArray
_FEW_TEXTS = 64


def head_count(students: Floats) -> Array:
    """Counts as integers, unless a frequency table has made them fractional."""
    whole = np.rint(students)
    n_whole = np.count_nonzero(np.abs(students - whole) <= 1e-6)
    return whole.astype(np.int64) if n_whole == students.size else students


def cut_column(cut_scores: CutScores) -> dict[str, Array]:
    """The first column, by (group, classification, method)."""
    if cut_scores.is_levels:
        return {"levels": np.array(cut_scores.cuts.n_levels)}
    return {"cut": cut_scores.shown[None, :, :1]}


def lead_columns(exam: Exam, cut_scores: CutScores, methods: list[str]) -> dict[str, Array]:
    """The columns that start every table of decisions, by (group, classification, method)."""
    scale = exam.scale
    columns = {
        **cut_column(cut_scores),
        "method": np.array(methods, dtype=object),
        "n": head_count(exam.head_count)[:, None, None],
        "absent": head_count(exam.absent)[:, None, None],
        "max_score": np.array(scale.reported_high, dtype=np.float64),
    }
    if not cut_scores.is_levels:
        columns["pass_rate"] = level_shares(exam, cut_scores.cuts)[:, :, 1:]
    return columns


def moved_cuts(exam: Exam, cuts: Cuts, lengths: Floats) -> Array:
    """Say which cuts were evaluated, given each (group, 1, method)'s rounded length or NaN."""
    codes, distinct = pd.factorize(lengths.ravel())
    texts = np.full((len(distinct) + 1, cuts.count), "", dtype=object)
    for code, length in enumerate(distinct.tolist()):
        moved = cuts.rounded(exam.tally.top, length)
        points = exam.scale.points(moved * exam.tally.top / length)
        texts[code] = [
            f"evaluated at {', '.join(f'{item:.0f}' for item in items)} of {length:.0f} effective "
            f"items, or {', '.join(f'{point:.6g}' for point in scores)} points"
            for items, scores in zip(moved.tolist(), points.round(2).tolist(), strict=True)
        ]
    return np.moveaxis(texts[codes.reshape(len(lengths), -1)], -1, 1)


def tidy(
    exam: Exam,
    shape: tuple[int, ...],
    columns: Mapping[str, Array],
    notes: Notes,
    remarks: Array | None = None,
) -> pd.DataFrame:
    """Flatten columns and notes that broadcast to `shape`, whose first axis is the group.

    `remarks` are further notes, as texts that differ from row to row.
    """
    n_rows = math.prod(shape)
    flat = [_flatten(values, shape) for values in columns.values()]
    flat.append(_take(*_notes(exam, shape, notes, remarks)))
    # pandas spends longer on inferring the labels and texts than a class takes to fit.
    table = pd.DataFrame(dict(enumerate(flat)), index=pd.RangeIndex(n_rows), copy=False)
    table.columns = _inferred((*columns, "note")).view()
    return exam.groups.label(table, np.arange(shape[0]).repeat(math.prod(shape[1:])))


def _flatten(values: Array, shape: tuple[int, ...]) -> Column:
    if values.dtype == object and values.size <= _FEW_TEXTS:
        texts = tuple(values.flat)
        if all(type(text) is str for text in texts):
            return _take(texts, _spread(np.arange(values.size).reshape(values.shape), shape))
    return _spread(values, shape)


def _spread(values: Array, shape: tuple[int, ...]) -> Array:
    flat = np.empty(shape, dtype=values.dtype)
    flat[...] = values
    return flat.reshape(-1)


def _take(texts: tuple[str, ...], codes: Ints) -> Column:
    known = (_inferred(texts) if len(texts) <= _FEW_TEXTS else pd.Index(texts)).array
    return known.copy() if len(codes) == len(texts) == 1 else known.take(codes)


@lru_cache(maxsize=256)
def _inferred(texts: tuple[str, ...]) -> "pd.Index[str]":
    return pd.Index(texts)


def _notes(
    exam: Exam, shape: tuple[int, ...], notes: Notes, remarks: Array | None
) -> tuple[tuple[str, ...], Ints]:
    """The distinct notes, and each row's place among them. Each is joined once."""
    texts, codes = [""], np.zeros(math.prod(shape), dtype=np.intp)

    def add(more: Sequence[str], which: Array) -> None:
        nonlocal texts, codes
        pairs = codes * len(more) + _spread(which, shape)
        codes, used = pd.factorize(pairs)
        texts = [_join(texts[pair // len(more)], more[pair % len(more)]) for pair in used.tolist()]

    for text, applies in notes.items():
        if np.count_nonzero(applies):
            add(("", text), applies)
    texts = [_join(text, exam.frame_note) for text in texts]
    left_out = exam.notes()
    if left_out:
        which = np.zeros(shape[0], dtype=np.intp)
        which[list(left_out)] = np.arange(1, len(left_out) + 1)
        add(("", *left_out.values()), which.reshape(-1, *[1] * (len(shape) - 1)))
    if remarks is not None:
        which, distinct = pd.factorize(remarks.ravel())
        add(distinct.tolist(), which.reshape(remarks.shape))
    return tuple(texts), codes


def _join(*texts: str) -> str:
    return "; ".join(filter(None, texts))
