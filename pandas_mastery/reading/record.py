"""A frame, read: its tests, and how their tables are put together."""

from collections.abc import Callable, Hashable, Sequence
from typing import TypeAlias

import pandas as pd

from pandas_mastery.errors import MasteryError
from pandas_mastery.frames.groups import Data
from pandas_mastery.frames.source import source_of
from pandas_mastery.reading.exam import Exam
from pandas_mastery.reading.keywords import Keywords, Reading
from pandas_mastery.reading.reader import read_exams


class Record:
    """What an `Assessment` holds: an exam for each test."""

    def __init__(self, exams: list[Exam]) -> None:
        self.exams = exams

    def stack(self, table: Callable[[Exam], pd.DataFrame], *, whole: bool = False) -> pd.DataFrame:
        """Make each subtest's table, or each `whole` test's, and join them under their names."""
        exams = [
            each
            for exam in self.exams
            for each in ([exam] if whole or not exam.subtests else exam.subtests.values())
        ]
        if not exams[0].labels:
            return table(exams[0])
        tables = [table(exam) for exam in exams]
        is_indexed = (
            not isinstance(tables[0].index, pd.RangeIndex) or tables[0].index.name is not None
        )
        joined = pd.concat(tables, ignore_index=not is_indexed)
        as_index = exams[0].groups.as_index
        shown = list(joined.index.names) if as_index else list(joined.columns)
        labels = pd.DataFrame([exam.labels for exam in exams])
        labels = labels.loc[labels.index.repeat([len(each) for each in tables])]
        names: list[Hashable] = [name for name in exams[0].labels if name not in shown]
        if not as_index:
            return pd.concat([labels[names].reset_index(drop=True), joined], axis=1)
        levels = [pd.Index(labels[name]) for name in names]
        levels += [
            joined.index.get_level_values(i) for i in range(joined.index.nlevels * is_indexed)
        ]
        return joined.set_axis(pd.MultiIndex.from_arrays(levels) if len(levels) > 1 else levels[0])


Readable: TypeAlias = Data | Record


def record_of(data: Readable, reading: Reading, aside: Sequence[Hashable] = ()) -> Record:
    """Read a frame, unless that has been done. `aside` names columns of retest scores."""
    if not isinstance(data, Record):
        keywords = Keywords(**reading)
        return Record(read_exams(source_of(data, keywords.by), keywords, aside))
    if given := [name for name, value in reading.items() if value is not None]:
        raise MasteryError(f"An Assessment has been read already. Pass {given[0]}= to read().")
    return data
