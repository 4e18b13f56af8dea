"""What the page says of one test's groups."""

from typing import Any

import numpy as np
import pandas as pd

from pandas_mastery import decisions
from pandas_mastery.decisions.rows import key_text, without_keys
from pandas_mastery.reporting.findings import MOST_LISTED, SEED, Findings, Row, rows_of

SMALLEST_SHOWN = 5  # the pass rate of fewer students can tell who passed


class GroupFindings:
    def __init__(self, test: Findings) -> None:
        keys, brief = test.exam.counts.keys, test.brief
        assert keys is not None
        self.title = " and ".join(str(name) for name in keys.names if name is not None) or "group"
        asked: dict[str, Any] = {**brief.decision, "pool": brief.pool}
        confidence = brief.confidence if test.main else None
        summary = decisions.summary(test.record, confidence=confidence, rng=SEED, **asked)
        table = without_keys(summary).head(len(keys)).assign(name=[key_text(key) for key in keys])
        # A row's further shares: in each level, or passing each subtest.
        shares = np.zeros((len(keys), 0))
        if not test.main:
            column = summary["mean" if test.has_levels else "pass_rate"]
            shares = column.to_numpy().reshape(-1, len(keys)).T
        elif test.has_levels:
            shares = decisions.by_level(test.record, **asked)["share"].to_numpy()
            shares = shares.reshape(len(keys), -1)
        table["shares"] = shares.tolist()
        is_shown = table["n"] > 0 if brief.lists_students else _can_be_shown(table["n"])
        self.table, hidden = table[is_shown], table[~is_shown & (table["n"] > 0)]
        self.n_hidden, self.students_hidden = len(hidden), hidden["n"].sum()
        self.hides_another = bool((hidden["n"] >= SMALLEST_SHOWN).any())
        self.count = len(self.table)
        self.rows: list[Row] = rows_of(self.table.head(MOST_LISTED))
        self.largest: list[Row] = rows_of(self.table.nlargest(10, "n"))


def _can_be_shown(sizes: "pd.Series[float]") -> "pd.Series[bool]":
    """The overall figures less those shown must not give away a few students either."""
    is_shown = sizes >= SMALLEST_SHOWN
    if 0 < sizes[~is_shown].sum() < SMALLEST_SHOWN and is_shown.any():
        is_shown &= sizes.index != sizes[is_shown].idxmin()
    return is_shown
