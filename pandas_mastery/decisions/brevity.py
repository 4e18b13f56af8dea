"""Which subtests are too short to support a decision."""

import numpy as np
import pandas as pd

from pandas_mastery.arrays import Mask
from pandas_mastery.estimators.levels import Cuts
from pandas_mastery.reading.exam import Exam

TOO_SHORT = "too short to support a decision at this cut"
_FEWEST_ITEMS = 3
_MOST_DOUBT = 1 / 3


def is_too_short(subtest: Exam, cuts: Cuts) -> Mask:
    """By classification: whether full marks, or none, would leave the odds under 2 to 1.

    The odds are for a student of whom nothing else is known, so they are the same in every class.
    """
    length = subtest.scale.top
    if not subtest.scale.right_wrong:
        length = np.fmax(subtest.whole.effective_length()[0], subtest.n_items)
    doubt = np.maximum(cuts.true, 1 - cuts.true) ** (length + 1)
    is_doubtful = (cuts.true > 0) & (doubt > _MOST_DOUBT)
    return np.asarray(is_doubtful.any(axis=1) | (length < _FEWEST_ITEMS))


def noting_brevity(table: pd.DataFrame, subtest: Exam, cuts: Cuts) -> pd.DataFrame:
    """Start the notes of a table by group, classification and method with `TOO_SHORT`."""
    is_short = is_too_short(subtest, cuts)
    if is_short.any():
        n_groups = subtest.counts.n_groups
        rows = np.tile(is_short.repeat(len(table) // (n_groups * cuts.count)), n_groups)
        codes, notes = pd.factorize(table["note"])
        texts = [*notes, *(f"{TOO_SHORT}; {note}" if note else TOO_SHORT for note in notes)]
        table["note"] = pd.Index(texts).array.take(codes + rows * len(notes))
    return table
