"""Finds a matrix's labels in a frame, and the column that belongs to each row."""

import re
from collections import Counter
from collections.abc import Collection, Hashable, Iterable
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from pandas_mastery.arrays import Floats, Ints
from pandas_mastery.confirmatory.matrices import evidence
from pandas_mastery.errors import MasteryError, Question, listing
from pandas_mastery.frames.labels import label_texts
from pandas_mastery.frames.loading import refuse_misloaded

Names: TypeAlias = "pd.Index[Any]"

_NOT_SPELLING = re.compile(r"[\W_]+|(?<!\d)0+(?=\d)")


@dataclass(frozen=True)
class MatrixLayout:
    """Where a frame's cells and labels are, if it is a matrix."""

    frame: pd.DataFrame
    rows: Ints
    columns: Ints
    labels: Names
    rewritten: bool = False  # the headers are the labels with other punctuation or an affix
    left_out: tuple[Hashable, ...] = ()

    @property
    def headers(self) -> Names:
        return self.frame.columns.to_flat_index()[self.columns]

    def cells(self) -> Floats:
        return evidence.read_cells(self.frame.iloc[self.rows, self.columns])[0]


def require_distinct(labels: Names, what: str) -> list[str]:
    """Return the labels' texts, refusing blanks and repeats."""
    texts = label_texts(labels)
    if "" in texts:
        places = [place for place, text in enumerate(texts) if not text]
        raise MasteryError(
            f"{what} are blank at position {listing(places)}, counting from 0. "
            "Name those objects, or drop them."
        )
    if repeats := [text for text, times in Counter(texts).items() if times > 1]:
        named = [labels[texts.index(text)] for text in repeats[:5]] + repeats[5:]
        raise MasteryError(f"{what} have duplicates: {listing(named)}. Give each object its own.")
    return texts


def holds_matrix(frame: pd.DataFrame, exclude: Collection[Hashable] = ()) -> bool:
    """Whether the frame is a matrix rather than a table of profiles. A look-alike is a question."""
    if frame.index.equals(frame.columns):
        return True
    if frame.iloc[:, :2].count().to_numpy().max(initial=0) > 2 * frame.shape[1]:
        return False
    layout = find_layout(frame, exclude)
    rows, columns = set(label_texts(layout.labels)), set(label_texts(layout.headers))
    if rows and rows == columns:
        return True
    # Students and items may both be numbered or lettered, so only names count as evidence.
    if sum(not text.isdigit() for text in rows & columns) > max(len(rows), len(columns)) / 2:
        return True
    named = sum(len(text) > 1 and not text.isdigit() for text in rows) > len(rows) / 2
    if layout.rewritten and (named or evidence.is_mirrored(layout.cells())):
        return True
    if len(layout.rows) > len(layout.columns) + 1:
        return False
    cells = layout.cells()
    if evidence.find_square(cells) is not None or evidence.lacks_a_column(cells):
        refuse_misloaded(frame)
        raise _mismatch(layout, "matrix", ("If the rows are profiles", "proximity=pm.distance()"))
    return False


def find_layout(frame: pd.DataFrame, exclude: Collection[Hashable]) -> MatrixLayout:
    names = frame.columns.to_flat_index()
    headers = label_texts(names)
    columns = [p for p, text in enumerate(headers) if text or frame.iloc[:, p].notna().any()]
    labels, known = frame.index.to_flat_index(), set(headers) - {""}
    texts = label_texts(labels)

    def shared(texts: list[str]) -> float:
        """A rewritten header counts for a little less than one that matches as it is."""
        written = [text for text in texts if text]
        return max(
            len(known.intersection(written)), 0.9 * len(_rewritten_places(written, headers)[0])
        )

    # The labels may be a column still: among the first two, or the first that holds text.
    kinds = [dtype.kind for dtype in frame.dtypes]
    wordy = [place for place in columns if kinds[place] == "O"]
    least = max(shared(texts), min(len(known), len(frame)) / 2, 2)
    for place in columns[:2] + wordy[:1]:
        column = label_texts(frame.iloc[:, place])
        is_object = headers[place] in set(column) - {""}
        if names[place] not in exclude and not is_object and shared(column) >= least:
            labels, texts = pd.Index(frame.iloc[:, place]), column
            columns = [p for p in columns if p > place or (p < place and headers[p])]
            break
    named = set(texts)
    columns = [p for p in columns if names[p] not in exclude or headers[p] in named]
    rows = np.flatnonzero([bool(text or frame.iloc[p].count()) for p, text in enumerate(texts)])
    layout = MatrixLayout(frame, rows, np.array(columns, dtype=np.intp), labels[rows])
    if named - {""} <= known:
        return layout
    places, others = _rewritten_places([texts[p] for p in rows], [headers[p] for p in columns])
    if not places or len(places) + len(others) < len(columns):
        return layout
    left_out = tuple(layout.headers[others])
    return replace(layout, columns=layout.columns[places], rewritten=True, left_out=left_out)


def _rewritten_places(labels: list[str], headers: list[str]) -> tuple[list[int], list[int]]:
    """Find every label among headers that have other punctuation, or one prefix and suffix.

    Also return the headers that lack the prefix or suffix, and so are not objects.
    """
    wanted, spelt = _spellings(labels), _spellings(headers)
    place = {text: p for p, text in enumerate(spelt)}
    if not 3 <= len(set(wanted)) == len(wanted) <= len(headers) or "" in wanted:
        return [], []
    # R puts its X before those names alone that start with a digit.
    probe = next((text for text in wanted if text not in place), None)
    if probe is None:
        return [place[text] for text in wanted], []
    affixes = {
        (header[: found.start()], header[found.start() + len(probe) :])
        for header in spelt
        for found in re.finditer(f"(?={re.escape(probe)})", header)
    }
    fitting = [
        (start, end)
        for start, end in affixes
        if all(start + text + end in place or text in place for text in wanted)
    ]
    if len(fitting) != 1:
        return [], []
    [(start, end)] = fitting
    places = [place.get(start + text + end, place.get(text, -1)) for text in wanted]
    if len(used := set(places)) < len(places):
        return [], []
    plain = (
        p for p, text in enumerate(spelt) if not (text.startswith(start) and text.endswith(end))
    )
    return places, [p for p in plain if p not in used]


def _spellings(texts: Iterable[str]) -> list[str]:
    return [_NOT_SPELLING.sub("", text.casefold()) for text in texts]


def columns_in_row_order(layout: MatrixLayout, what: str) -> Ints:
    """Return the position of each row's column, or refuse labels that do not pair off."""
    if layout.rewritten:
        return layout.columns
    if len(set(label_texts(layout.labels)) & set(label_texts(layout.headers))) <= 1:
        raise _mismatch(layout, what)
    rows = require_distinct(layout.labels, f"The {what}'s row labels")
    columns = require_distinct(layout.headers, f"The {what}'s column labels")
    place = {text: position for position, text in enumerate(columns)}
    if set(rows) != place.keys():
        raise _mismatch(layout, what)
    return layout.columns[[place[text] for text in rows]]


def _mismatch(layout: MatrixLayout, what: str, *other_offers: tuple[str, str]) -> Question:
    rows, columns = label_texts(layout.labels), label_texts(layout.headers)
    only_rows = layout.labels[~pd.Index(rows).isin(columns)]
    only_columns = layout.headers[~pd.Index(columns).isin(rows)]
    finding = (
        f"The {what} must be square, with the same labels on its rows and columns. "
        f"Only in the rows: {listing(only_rows, 3) or 'none'}. "
        f"Only in the columns: {listing(only_columns, 3) or 'none'}."
    )
    offers, unrelated = [], len(only_rows) + 1 >= len(rows)
    if len(only_columns) and not len(only_rows) and len(repr(list(only_columns))) < 200:
        offers = [("If those are not objects", f"df.drop(columns={only_columns.tolist()!r})")]
    elif unrelated and (call := _relabelling(layout)):
        offers = [("If they are in one order", call)]
    elif unrelated and not other_offers:
        finding += " For the distances between a frame's rows, use pm.distance(frame)."
    else:
        finding += " Rename or drop them."
    return Question(finding, [*offers, *other_offers])


def _relabelling(layout: MatrixLayout) -> str:
    """Write the call that gives the rows, and the run of columns that they match, one labelling."""
    frame, n = layout.frame, len(layout.rows)
    start = 0 if len(layout.columns) == n else evidence.find_square(layout.cells())
    if start is None or not n:
        return ""
    square = layout.columns[start : start + n].tolist()
    others = [p for p in layout.columns.tolist() if p not in square]
    run = f"{square[0]}:{square[-1] + 1}" if square[-1] - square[0] < n else f"{square}"
    call = "df" if n == len(frame) else "df.dropna(how='all')"
    wordy = (p for p in others if frame.dtypes.iloc[p].kind == "O")
    names = next((p for p in wordy if frame.iloc[:, p].nunique() == n), None)
    if names is None and frame.index.equals(pd.RangeIndex(len(frame))):
        call += f".set_axis(df.columns[{run}])"
    else:
        labels = f"{call}.index" if names is None else f"{call}.iloc[:, {names}]"
        call += f".rename(columns=dict(zip(df.columns[{run}], {labels})))"
    dropped = frame.columns[[p for p in others if p != names]].tolist()
    return call + (f".drop(columns={dropped!r})" if dropped else "")
