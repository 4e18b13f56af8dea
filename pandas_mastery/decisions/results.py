"""Lays figures out as a tidy frame, with a note on whatever is undefined."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from pandas_mastery.arrays import Array, Floats
from pandas_mastery.estimators.levels import Cuts, observed_shares
from pandas_mastery.estimators.model import Notes
from pandas_mastery.reading.cuts import CutScores
from pandas_mastery.reading.exam import Exam


def head_count(students: Floats) -> Array:
    """Counts as integers, unless a frequency table has made them fractional."""
    whole = np.rint(students)
    return whole.astype(np.int64) if np.abs(students - whole).max(initial=0) < 1e-6 else students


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
        "max_score": np.array(scale.high, dtype=np.float64),
    }
    if not cut_scores.is_levels:
        columns["pass_rate"] = observed_shares(exam.tally, cut_scores.cuts)[:, :, 1:]
    return columns


def mean_and_sd(exam: Exam) -> dict[str, Floats]:
    """Each group's, in the frame's points."""
    tally, scale = exam.tally, exam.scale
    return {
        "mean": scale.low + tally.mean * scale.step,
        "sd": np.sqrt(tally.corrected(tally.variance)) * scale.step,
    }


def moved_cuts(exam: Exam, cuts: Cuts, lengths: Floats) -> Array | None:
    """Say which cuts were evaluated, given each (group, 1, method)'s rounded length or NaN."""
    if np.isnan(lengths).all():
        return None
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
    flat = {}
    for name, values in columns.items():
        flat[name] = np.empty(shape, dtype=values.dtype)
        flat[name][...] = values
    flat["note"] = _notes(exam, shape, notes)
    if remarks is not None:
        flat["note"] = np.asarray(np.frompyfunc(_join, 2, 1)(flat["note"], remarks))
    table = pd.DataFrame({name: values.reshape(-1) for name, values in flat.items()}, copy=False)
    rows_each = int(np.prod(shape[1:]))
    return exam.groups.label(table, np.repeat(np.arange(shape[0]), rows_each))


def _notes(exam: Exam, shape: tuple[int, ...], notes: Notes) -> Array:
    # Each text is a bit, so that every combination is joined once however many rows have it.
    bit_of: dict[str, int] = {}
    bits = np.zeros(shape, dtype=np.int64)
    for text, applies in notes.items():
        if applies.any():
            bits |= applies.astype(np.int64) << bit_of.setdefault(text, len(bit_of))
    if not bit_of:
        texts = np.full(shape, exam.frame_note, dtype=object)
    else:
        codes, combinations = pd.factorize(bits.reshape(-1))
        joined = [
            _join(*(text for text, bit in bit_of.items() if held >> bit & 1), exam.frame_note)
            for held in combinations.tolist()
        ]
        texts = np.array(joined, dtype=object)[codes].reshape(shape)
    for group, left_out in exam.notes().items():
        rows = texts[group : group + 1]
        rows[...] = np.reshape([_join(text, left_out) for text in rows.flat], rows.shape)
    return texts


def _join(*texts: str) -> str:
    return "; ".join(filter(None, texts))
