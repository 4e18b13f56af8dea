"""Which columns say who the students are, and whether each row is another one."""

import math
from collections.abc import Collection
from itertools import combinations

import numpy as np
import pandas as pd

from pandas_mastery.frames.cells import blank_cells, factorized
from pandas_mastery.frames.headers import parse, stem
from pandas_mastery.reading import questions
from pandas_mastery.reading.added_rows import student_codes
from pandas_mastery.reading.inference import names
from pandas_mastery.reading.inference.sums import off_quarters
from pandas_mastery.reading.layout import Layout
from pandas_mastery.reading.sample import Sample

_MOST_TRIED = 8
# These words only ever raise a question.
_ITEM_WORDS = {"q", "item", "items", "question", "task", "problem"}
_COUNT_WORDS = {"count", "counts", "n", "f", "freq", "frequency", "students", "proportion"}


def naming_columns(sample: Sample, taken: Collection[int]) -> tuple[list[int], list[int]]:
    """Return the ids and the names: by their headers, or else the first text that varies so."""
    free = [p for p in range(len(sample.names)) if p not in taken and p not in sample.unused]
    known = [p for p in free if names.is_id(sample.names[p]) or names.is_name(sample.names[p])]
    known = [
        p
        for p in known
        if 2 * np.count_nonzero(blank_cells(sample.cells(p))) < len(sample.cells(p))
    ]
    ids = [p for p in known if names.is_id(sample.names[p])]
    texts = [p for p in known if sample.may_hold_text(p)]
    for p in free if not texts else ():
        if sample.may_hold_text(p) and not names.is_known(sample.names[p]):
            codes, labels = factorized(sample.part.column(p))
            if len(labels) >= max(5, 0.3 * len(codes)) and (codes < 0).mean() <= 0.25:
                return ids, [] if sample.holds_numbers(p) else [p]
    return ids, [p for p in known if p not in ids]


def check_shape(sample: Sample, layout: Layout, taken: Collection[int], is_proved: bool) -> None:
    """Ask if the rows look like items, responses or frequencies."""
    used = {*taken, *layout.positions, *sample.unused}
    others = [p for p in range(len(sample.headers)) if p not in used][:_MOST_TRIED]
    levels = range(len(sample.headers), len(sample.names))
    others += [p for p in levels if sample.names[p] is not None and p not in used]
    if layout.counts is None and not (layout.ids and layout.itemised and is_proved):
        if len(others) > 1 and (not layout.itemised or not is_proved or sample.rows.step == 1):
            _check_long(sample, layout, others, is_proved)
        if layout.positions and not layout.identity and (others or sample.source.is_series):
            _check_frequencies(sample, layout, others, is_proved)
    if layout.itemised and layout.positions and not layout.ids:
        _check_transposed(sample, layout)


def _check_long(sample: Sample, layout: Layout, others: list[int], is_proved: bool) -> None:
    n_rows = len(sample.part.frame)
    others = others if is_proved else sorted({*others, *layout.positions[:2]})
    sizes = {p: len(factorized(sample.part.column(p))[1]) for p in others}
    labels = [p for p in others if 1 < sizes[p] <= n_rows / 2]
    for pair in combinations(labels, 2) if n_rows >= 12 else ():
        student, item = sorted(pair, key=lambda p: (p not in layout.ids, -sizes[p]))
        n_students = sizes[student]
        if sample.part.groups.keys is not None:
            n_students = len(pd.unique(student_codes(sample.part, [student])))
        if n_rows >= 0.75 * n_students * sizes[item] or (student in layout.ids and not is_proved):
            codes = student_codes(sample.part, list(pair))
            if len(np.unique(codes)) == n_rows:
                marks = layout.positions if is_proved else [p for p in others if p not in pair]
                marks = [p for p in marks if sample.holds_numbers(p)]
                marks.sort(key=lambda p: off_quarters(sample.values([p])).mean())
                raise questions.long_data(sample, layout, student, item, marks, is_proved)


def _check_frequencies(sample: Sample, layout: Layout, others: list[int], is_proved: bool) -> None:
    def is_called_a_count(position: int) -> bool:
        return " ".join(parse(sample.names[position]).words) in _COUNT_WORDS

    numeric = [p for p in others if sample.holds_numbers(p)]
    if sample.source.is_series:  # what value_counts gives: the scores are its index
        if is_called_a_count(0) and sample.holds_numbers(1) and sample.part.frame.index.is_unique:
            raise questions.counted_series(sample)
        return
    varied = [p for p in numeric if len(factorized(sample.cells(p))[1]) > 2]
    counts = sorted((p for p in varied if p < len(sample.headers)), key=is_called_a_count)[::-1]
    if not counts or len(sample.cells(0)) < 4:
        return
    labels = [p for p in others if p not in varied] if is_called_a_count(counts[0]) else []
    marks = sample.values(layout.positions)
    if np.isnan(marks).all():
        return
    possible: float = math.prod(len(np.unique(column)) for column in marks[:40])
    possible = np.nanmax(marks) - np.nanmin(marks) + 1 if len(marks) == 1 else possible
    is_full = 2 * marks.shape[1] >= possible * sample.part.groups.count
    is_full &= len(marks) > 1 or not (marks % 0.5 > 0).any()
    if (is_full or is_called_a_count(counts[0])) and np.nanmax(sample.values(counts)) > 1:
        part = sample.part
        rows = pd.DataFrame({p: factorized(part.column(p))[0] for p in layout.positions + labels})
        if not pd.concat([rows, pd.Series(part.groups.codes)], axis=1).duplicated().any():
            raise questions.frequencies(sample, layout, counts, is_proved)


def _check_transposed(sample: Sample, layout: Layout) -> None:
    if not _ITEM_WORDS.isdisjoint(parse(sample.headers[layout.positions[0]]).words):
        return
    for p in {0, len(sample.headers)} - set(layout.positions):
        labels = sample.part.column(p)[:20].tolist()
        numbered = {c for c in labels if stem(c) and not _ITEM_WORDS.isdisjoint(parse(c).words)}
        is_called = " ".join(parse(sample.names[p]).words) in _ITEM_WORDS
        if len(labels) > 2 and (is_called or len(numbered) > 0.7 * len(labels)):
            raise questions.transposed(sample, p)
