"""Splits a frame by `test=`: each test has its own rows, items and maximum."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from pandas_mastery.arrays import Mask
from pandas_mastery.errors import MasteryError, Question, listing, show
from pandas_mastery.frames.cells import blank_cells, read_numbers
from pandas_mastery.frames.groups import Groups, split
from pandas_mastery.frames.source import Part, Source
from pandas_mastery.reading.keywords import Keywords
from pandas_mastery.reading.questions.rows import column_code
from pandas_mastery.reading.sample import Sample, stride

MOST_TESTS = 5000
_ROWS_FROM_A_PARTITION = 100


@dataclass(frozen=True)
class Version:
    """One test of the frame, or the frame's only one."""

    sample: Sample
    keywords: Keywords
    test: tuple[int, Hashable] | None = None


@dataclass(frozen=True)
class _Seen:
    filled: Mask  # by column
    stated: dict[str, set[float]]  # the values in the columns that n_items= and max_score= name
    rows: pd.DataFrame | None  # some, where the frame is not in memory


def find_versions(source: Source, keywords: Keywords, keys: dict[Hashable, int]) -> list[Version]:
    if "test" not in keys:
        return [Version(Sample(source), keywords)]
    if isinstance(keywords.reliability, float):
        raise MasteryError("With test=, reliability= takes a dict or Series that has each test's.")
    column = keys["test"]
    stating: dict[str, int] = {k: keys[k] for k in ("n_items", "max_score") if k in keys}
    seen = source.fold(lambda part: _look(part, column, stating), _add)
    if (blank := seen.pop(None, None)) is not None and blank.filled.any():
        raise Question(
            f"test={show(keywords.test)} is blank in some rows. Fill it in, or leave them out.",
            [("To leave them out", f"df[~{column_code(Sample(source), column)}.isna()]")],
        )
    if not seen:
        raise MasteryError("The frame has no students.")
    versions = []
    for label in in_order(source.outline, column, list(seen)):
        own = seen[label]
        if any(len(values) != 1 for values in own.stated.values()):
            raise MasteryError(
                f"The rows of test {show(label)} must state one number each for "
                f"{' and '.join(own.stated)}, not {listing([*map(sorted, own.stated.values())])}."
            )
        stated = {keyword: min(values) for keyword, values in own.stated.items()}

        def fetch(test: tuple[int, Hashable] = (column, label), own: _Seen = own) -> Part:
            if own.rows is None:
                return source.in_hand.where(test)
            return Part(*split(own.rows, keywords.by), is_whole=False)

        sample = Sample(source, fetch, np.flatnonzero(~own.filled))
        versions.append(Version(sample, replace(keywords, **stated), (column, label)))  # type: ignore[arg-type]
    return versions


def in_order(outline: Part, column: int, labels: list[Hashable]) -> list[Hashable]:
    """Sort the tests as groupby would."""
    dtype = outline.column(column).dtype
    index = pd.Index(labels, dtype=dtype if dtype == "category" else object, tupleize_cols=False)
    return [labels[place] for place in Groups.of_keys([index]).codes.argsort()]


def tests_in(part: Part, column: int) -> list[Hashable]:
    labels = [label for label, rows in part.rows_by_label(column).items() if len(rows)]
    if len(labels) > MOST_TESTS:
        raise MasteryError(f"test= names {len(labels):,} tests, and the limit is {MOST_TESTS:,}.")
    return labels


def _look(part: Part, column: int, stating: Mapping[str, int]) -> dict[Hashable, _Seen]:
    rows_of = part.rows_by_label(column)
    labels = tests_in(part, column)
    test = np.zeros(len(part.frame), dtype=np.intp)
    for place, label in enumerate(labels):
        test[rows_of[label]] = place
    filled = np.zeros((len(labels), len(part.headers)), dtype=np.bool_)
    for position in range(len(part.headers)):
        filled[test[~blank_cells(part.column(position))], position] = True
    numbers = {keyword: read_numbers(part.column(p)).values for keyword, p in stating.items()}
    seen = {}
    for label, columns in zip(labels, filled, strict=True):
        rows = rows_of[label]
        stated = {k: set(pd.Series(values[rows]).dropna()) for k, values in numbers.items()}
        some = (
            None
            if part.is_whole
            else part.frame.take(rows[stride(len(rows), _ROWS_FROM_A_PARTITION)])
        )
        seen[label] = _Seen(columns, stated, some)
    return seen


def _add(parts: list[dict[Hashable, _Seen]]) -> dict[Hashable, _Seen]:
    added = {}
    for label in dict.fromkeys(label for part in parts for label in part):
        each = [part[label] for part in parts if label in part]
        rows = pd.concat([seen.rows for seen in each])
        added[label] = _Seen(
            np.any([seen.filled for seen in each], axis=0),
            {k: set().union(*(seen.stated[k] for seen in each)) for k in each[0].stated},
            rows.iloc[stride(len(rows))],
        )
    return added
