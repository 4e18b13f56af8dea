"""A frame, read: its tests, and how their tables are put together."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import pandas as pd

from pandas_mastery.frames.groups import Data
from pandas_mastery.reading.keywords import Reading
from pandas_mastery.reading.reader import Exam, read


@dataclass(frozen=True)
class Record:
    exams: list[Exam]

    def stack(self, table: Callable[[Exam], pd.DataFrame]) -> pd.DataFrame:
        """Make each test's table, and join them under the tests' names."""
        return table(self.exams[0])


Readable: TypeAlias = Data | Record


def record_of(data: Readable, reading: Reading) -> Record:
    if isinstance(data, Record):
        return data
    return Record([read(data, reading.pop("by", None), reading)])
