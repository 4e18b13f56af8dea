"""The wording of each question, and the calls that answer it. Nothing here decides anything."""

from pandas_mastery.reading.questions.blanks import blanks, shorter_test, ticks_only
from pandas_mastery.reading.questions.columns import assignments, items, two_columns
from pandas_mastery.reading.questions.rows import doubtful_rows, misgraded, nameless, wrong_key
from pandas_mastery.reading.questions.shapes import (
    counted_series,
    frequencies,
    long_data,
    repeats,
    transposed,
)

__all__ = [
    "assignments",
    "blanks",
    "counted_series",
    "doubtful_rows",
    "frequencies",
    "items",
    "long_data",
    "misgraded",
    "nameless",
    "repeats",
    "shorter_test",
    "ticks_only",
    "transposed",
    "two_columns",
    "wrong_key",
]
