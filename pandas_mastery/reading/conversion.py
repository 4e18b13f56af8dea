"""Reads a table from raw to scale scores, and asks for one where the scores show its traces."""

from collections.abc import Hashable, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from pandas_mastery.arrays import Array, Floats
from pandas_mastery.errors import MasteryError, Question, listing, show
from pandas_mastery.frames.cells import read_numbers
from pandas_mastery.reading.counting import Counts
from pandas_mastery.reading.keywords import Keywords, table_for
from pandas_mastery.reading.layout import Layout
from pandas_mastery.reading.scale import Scale

_DIGITS = 6  # beyond which two scores are one
# Fewer students, or gaps between rarer scores, would show uneven spacing by chance.
_FEWEST_STUDENTS, _COMMON, _FEWEST_GAPS, _MOST_SCORES = 200, 4, 6, 200
_HOW = (
    'Pass a Series of scale scores whose index is the raw scores: table.set_index("raw")["scale"].'
)


class Conversion:
    """Scale scores that never fall, each beside its raw score."""

    def __init__(self, given: object) -> None:
        if isinstance(given, pd.DataFrame) and given.shape[1] == 1:
            given = given.iloc[:, 0]
        if (
            not isinstance(given, pd.Series | Mapping | list | np.ndarray)
            or getattr(given, "ndim", 1) != 1
        ):
            raise MasteryError(f"conversion= cannot take a {type(given).__name__}. {_HOW}")
        table = pd.Series(given) if not isinstance(given, Mapping) else pd.Series(dict(given))
        table = table[pd.notna(table.index.to_numpy()) | table.notna().to_numpy()]
        raw, scaled = (read_numbers(x.to_numpy()).values for x in (table.index, table))
        if (bad := np.isnan(raw)).any() or len(table) < 2:
            problem = listing(table.index[bad]) if bad.any() else "under two rows"
            raise MasteryError(f"conversion= needs a row per raw score, and has {problem}. {_HOW}")
        if np.isnan(scaled).any():
            raise MasteryError(
                f"conversion= has no number for the raw score {listing(raw[np.isnan(scaled)])}."
            )
        order = np.argsort(raw)
        self.raw, self.scaled = raw[order].round(_DIGITS), scaled[order]
        if len(twice := np.unique(self.raw[1:][np.diff(self.raw) == 0])):
            raise MasteryError(
                f"conversion= has the raw score {listing(twice)} twice. For several forms, pass "
                "test= and a dict that has each one's table."
            )
        if len(falls := np.flatnonzero(np.diff(self.scaled) < 0)):
            before, after = (
                f"{show(self.scaled[row])} at raw score {show(self.raw[row])}"
                for row in (falls[0], falls[0] + 1)
            )
            raise MasteryError(f"conversion= falls from {before} to {after}. Correct the table.")
        if self.scaled[0] == self.scaled[-1]:
            raise MasteryError("conversion= gives every raw score the same scale score.")

    @classmethod
    def of(cls, keywords: Keywords, layout: Layout) -> "Conversion | None":
        if not keywords.has_table:
            return None
        if layout.labels is not None:
            raise MasteryError("conversion= needs scores, and the forms hold only decisions.")
        return cls(table_for(keywords.conversion, layout.test, "conversion"))

    def is_applied(self, totals: Floats, keywords: Keywords, name: Hashable) -> bool:
        """Whether a column holds scale scores, as against raw ones."""
        seen = np.unique(totals.round(_DIGITS))
        not_raw, not_scaled = (
            np.setdiff1d(seen, x.round(_DIGITS)) for x in (self.raw, self.scaled)
        )
        if len(not_raw) and len(not_scaled):
            kind, lacking = min(("scale", not_scaled), ("raw", not_raw), key=lambda x: len(x[1]))
            raise MasteryError(
                f"Column {show(name)} holds {listing(lacking)}, which conversion= lacks as a "
                f"{kind} score. Correct or blank those cells, or check the table."
            )
        if len(not_raw) or len(not_scaled) or np.array_equal(self.raw, self.scaled):
            return bool(len(not_raw))
        if keywords.maximum in (self.scaled[-1], self.raw[-1]):
            return bool(keywords.maximum == self.scaled[-1])
        offers = [("If they are scale scores", f"max_score={self.scaled[-1]:.10g}")]
        finding = f"Column {show(name)} could hold the raw or the scale scores of conversion=."
        if self.raw[-1] == self.scaled[-1]:
            raise Question(f"{finding} If they are raw, map them through the table first.", offers)
        raise Question(finding, [*offers, ("If they are raw", f"max_score={self.raw[-1]:.10g}")])

    def lowest_raw(self, scores: Array) -> Floats:
        """The lowest raw score that earns each scale score."""
        rows = self.scaled.round(_DIGITS).searchsorted(scores.round(_DIGITS))
        return self.raw.take(rows, mode="clip")

    def undone(self, counts: Counts) -> Counts:
        raw = [self.lowest_raw(total) for total in counts.totals]
        return replace(counts, totals=raw, out_of=np.full(len(raw), np.nan))

    def with_ends(self, keywords: Keywords) -> Keywords:
        """State the raw scale's ends, which are the table's."""
        stated = {"min_score": (keywords.min_score or None, 0), "max_score": (keywords.maximum, -1)}
        for name, (given, end) in stated.items():
            if given not in (None, self.raw[end], self.scaled[end]):
                raise MasteryError(
                    f"{name}={show(given)} contradicts conversion=, which has the scale score "
                    f"{show(self.scaled[end])} at raw score {show(self.raw[end])}. Leave it out."
                )
        return replace(keywords, min_score=float(self.raw[0]), max_score=float(self.raw[-1]))

    def onto(self, scale: Scale) -> Scale:
        """Have a raw scale report through this table."""
        if not scale.discrete:
            raise MasteryError(
                "conversion= needs raw scores that go in steps of a tenth of a point or more."
            )
        raw = scale.points(np.arange(scale.top + 1)).round(_DIGITS)
        if len(lacking := np.setdiff1d(raw, self.raw)):
            raise MasteryError(
                f"conversion= lacks the raw score {listing(lacking)}. It needs each from "
                f"{scale.low:g} to {scale.high:g}, in steps of {scale.step:g}."
            )
        if self.raw[-1] > raw[-1]:
            raise MasteryError(
                f"conversion= runs to the raw score {self.raw[-1]:g}, but the test is out of "
                f"{scale.high:g}. Check items=, and that this is the test's own table."
            )
        return replace(scale, reported=self.scaled[self.raw.searchsorted(raw)])


def spread_out(counts: Counts, scale: Scale) -> Counts:
    """Share each cell equally among the raw scores for which its scale score stands."""
    assert scale.reported is not None
    first = scale.steps(counts.totals[0]).astype(np.intp)
    widths = scale.reported.searchsorted(scale.reported[first], "right") - first
    cell = np.repeat(np.arange(len(first)), widths)
    further = np.arange(len(cell)) - (np.cumsum(widths) - widths)[cell]
    totals = [total[cell] for total in counts.totals]
    totals[0] = totals[0] + further * scale.step
    order = np.lexsort([*totals[::-1], counts.group[cell]])
    return replace(
        counts,
        group=counts.group[cell][order],
        totals=[total[order] for total in totals],
        count=(counts.count / widths)[cell][order],
    )


def ask_if_converted(counts: Counts, scale: Scale, name: Hashable) -> None:
    """Many students on a few unevenly spaced scores are the mark of a conversion table."""
    n_students = counts.heads.sum()
    if n_students < _FEWEST_STUDENTS:
        return
    scores, which = np.unique(counts.totals[0], return_inverse=True)
    common = np.bincount(which, counts.count) >= _COMMON * counts.count.sum() / n_students
    gaps = np.diff(scores)[common[1:] & common[:-1]]
    if len(gaps) < _FEWEST_GAPS or len(scores) > min(_MOST_SCORES, n_students / _COMMON):
        return
    # An even scale that has been rounded has gaps of two sizes, a step apart.
    step = scale.step * scale.discrete
    is_uneven = np.ptp(gaps) > max(1.5 * step, gaps.min() / 4)
    if is_uneven and np.count_nonzero(gaps > 1.5 * step) >= _FEWEST_GAPS / 2:
        raise Question(
            f"In column {show(name)}, {n_students:,.0f} students share {len(scores)} unevenly "
            "spaced scores, as when raw scores are converted to a scale. The figures would be "
            "wrong without the table: pass it as conversion=, a Series from raw to scale score, "
            "or pass each student's standard error as se=.",
            [("If the scores are as they were earned", "conversion=False")],
        )
