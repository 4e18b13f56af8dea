"""Judges the rows that stand out: it proves that some are summaries, and asks about others."""

import math
import re

import numpy as np

from pandas_mastery.arrays import Floats
from pandas_mastery.reading import questions
from pandas_mastery.reading.counting import Counts
from pandas_mastery.reading.inference.sums import decimals, off_quarters
from pandas_mastery.reading.layout import Layout
from pandas_mastery.reading.oddities import MOST_KEPT, Oddities, Row
from pandas_mastery.reading.sample import Sample

# These words only ever raise a question.
_DOUBTFUL = re.compile(
    r"\b(max|min|maximum|minimum|key|total|sum|mean|average|avg|median|points|marks|possible"
    r"|out of|correct|count|std|sd|stdev|mode|high|highest|low|lowest)\b|\d%",
    re.IGNORECASE,
)


def find_summaries(layout: Layout, counts: Counts, odd: Oddities) -> list[Floats]:
    """Return the marks of the rows that are the others' sums or means, and could be nobody's."""
    if not layout.itemised or len(layout.forms[0]) < 3 or odd.top is None:
        return []
    sums, top, found = counts.item_sums.sum(axis=0), odd.top.marks, []
    uneven = odd.uneven if odd.n_uneven <= min(MOST_KEPT, counts.n_rows / 4) else []
    rest = sums - sum(row.marks for row in uneven if not np.array_equal(row.marks, top))
    # A sum of many is far larger than its terms, as the best student's marks are not.
    if np.allclose(rest, 2 * top) and top @ top >= 0.75 * counts.square_sum.sum() > 0:
        found, sums, rest = [top], sums - top, rest - top
    n_rows = counts.n_rows - len(found)
    for row in uneven:
        if _is_mean(row, counts, sums, n_rows) or _is_mean(row, counts, rest, n_rows - len(uneven)):
            found.append(row.marks)
    return found


def _is_mean(row: Row, counts: Counts, sums: Floats, n_rows: int, digits: float = 0.6) -> bool:
    """Whether it is so as printed, with blanks as 0 or, as spreadsheets have it, passed over."""
    blanks = counts.blanks.sum(axis=0)[: len(sums)] if counts.blanks.size else 0
    slack = digits * 10.0 ** -decimals(row.marks) + 1e-9
    return any(np.abs(row.marks - sums / n).max() <= slack for n in (n_rows, n_rows - blanks))


def check_rows(sample: Sample, layout: Layout, counts: Counts, odd: Oddities) -> None:
    if odd.wrong_key is not None:
        raise questions.wrong_key(sample, layout, odd.wrong_key)
    for position, rows in odd.nameless.items():
        raise questions.nameless(sample, position, rows)
    n_columns, n_rows = len(layout.forms[0]), counts.n_rows
    sums = counts.item_sums.sum(axis=0) if layout.itemised else counts.count @ counts.totals[0]
    sums, highest = np.atleast_1d(sums), counts.highest[:n_columns]
    lowest = 0 if layout.itemised else counts.totals[0].min()

    def is_extreme(marks: Floats) -> bool:
        gap = np.abs(marks - sums / n_rows).max()
        is_end = (marks >= highest).all() or (marks <= lowest).all()
        return bool(is_end or gap < 0.5 or marks.sum() > 2 * sums.sum() / n_rows)

    def is_like_a_mean(row: Row) -> bool:
        is_rare = odd.n_uneven <= max(n_rows / 20, 1) or (n_columns > 3 and row in odd.edges)
        is_uneven = off_quarters(row.marks).any() or (
            [row] == odd.edges[-1:] and (row.marks % 1).any()
        )
        digits = (
            1.2 if n_columns > 3 else 0.6
        )  # an export averages marks that it has not yet rounded
        return is_rare and bool(is_uneven) and _is_mean(row, counts, sums, n_rows, digits)

    def is_doubtful(row: Row) -> bool:
        if n_columns < 3 and _DOUBTFUL.fullmatch(row.label):
            return True  # a mark or two cannot show whether it is a student's
        return bool(_DOUBTFUL.search(row.label)) and is_extreme(row.marks)

    doubtful = [row for row in odd.edges if is_doubtful(row)]
    doubtful += [row for row in odd.uneven + odd.edges if n_rows > 4 and is_like_a_mean(row)]
    # Students have a mark or two in thirds. Rows of statistics have little else.
    if n_columns > 2 and odd.n_uneven <= n_rows / 4:
        strays = [row for row in odd.uneven if off_quarters(row.marks).mean() >= 0.5]
        doubtful += strays if 2 * len(strays) >= len(odd.uneven) else []
    if doubtful:  # and statistics come in blocks
        first = min(row.place for row in doubtful) if doubtful[0].place > 2 else math.inf
        later = [row for row in odd.edges[-8:] if row.place > first >= odd.edges[-8:][0].place]
        doubtful += [row for row in later if _DOUBTFUL.search(row.label) or is_extreme(row.marks)]
        raise questions.doubtful_rows(sample, layout, list(dict.fromkeys(doubtful)))


def check_repeats(sample: Sample, layout: Layout, odd: Oddities) -> None:
    for columns, repeats in odd.repeats.items():
        share = repeats.share()
        # Text that repeats this often is a class or a date, and names nobody.
        if share and (columns[0] in layout.ids or share <= 0.75):
            raise questions.repeats(sample, layout, list(columns))
