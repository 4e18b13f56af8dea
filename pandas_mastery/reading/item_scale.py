"""Settles the scale of a set of items: right/wrong, or partial credit."""

import math
from typing import NoReturn

import numpy as np

from pandas_mastery.errors import MasteryError, show
from pandas_mastery.reading.counting import Counts
from pandas_mastery.reading.keywords import Keywords
from pandas_mastery.reading.scale import Refuse, Scale, stepped_scale


def scale_of_items(n: int, keywords: Keywords, counts: Counts, refuse: Refuse) -> Scale:
    if keywords.n_items not in (None, n):
        raise MasteryError(
            f"n_items={keywords.n_items}, but the frame has {n} items. Leave n_items= out, name "
            "the items with items=, or name a column of totals with score=."
        )
    low, high = keywords.min_score, keywords.max_score
    if low >= 0 and counts.lowest.min() < 0:
        fix = "Recode them, or pass min_score= and max_score= if wrong answers lose points."
        refuse(lambda marks: marks < 0, "Some marks are negative", fix)
    if (counts.highest > counts.out_of + 0.011).any():
        most = np.fmax(counts.out_of[:n], counts.out_of[-n:])[:, None] + 0.011
        fix = "Correct them, or blank them if they are codes."
        refuse(lambda marks: marks > most, "Some marks are above their item's stated points", fix)
    stated = round(float(counts.out_of[:n].sum()), 9)  # NaN unless every item states its points
    seen = np.concatenate([counts.highest, counts.lowest, counts.out_of])
    seen = seen[np.isfinite(seen) & (seen != 0)]
    worth = float(seen.min()) if len(seen) else (high or n) / n
    # Ten points shared among three items may be written 3.33, 3.33 and 3.34.
    alike = not len(seen) or seen.max() - worth < (0.011 if _is_rounded(worth) else 1e-6)
    if alike and low == 0:
        return _right_wrong(n, worth, high)
    if high is None and not stated > low:
        _refuse_mixed_marks(counts, refuse)
    high = stated if high is None else high
    if abs(high - stated) > 0.005 * n:
        raise MasteryError(
            f"max_score={show(high)}, but the items' stated points add up to {stated:g}. Leave "
            "max_score= out, and give the cut in points or as a percentage."
        )
    if low == 0 and _are_coded_from_one(counts):
        _refuse_mixed_marks(counts, refuse)
    best = max(counts.highest[:n].sum(), counts.highest[-n:].sum())
    if best > high + 0.005 * n:
        usual = float(np.quantile(counts.highest, 0.75, method="lower"))
        usual = usual if usual < counts.highest.max() else usual - 1e-9
        refuse(
            lambda marks: marks > usual,
            f"The items' highest marks add up to {best:g}, above max_score={show(high)}. The "
            "highest are",
            "Recode omit codes, leave totals and ids out of items=, or correct max_score=.",
        )
    if math.isnan(stated) and counts.n_rows >= 10 and best - low <= 0.55 * (high - low):
        raise MasteryError(
            f"The items' highest marks add up to only {best:g}, far below max_score={show(high)}. "
            "max_score= is the sum of the items' points. If it is right and the test was that "
            "hard, pass the totals with score=, max_score= and reliability=."
        )
    if min(total.min() for total in counts.totals) < low - 1e-9:
        raise MasteryError(f"Some students' marks add up to less than min_score={show(low)}.")
    return stepped_scale(low, high, np.concatenate(counts.totals))


def _is_rounded(worth: float) -> bool:
    """Whether an item's points look like a share of a total, rounded to two decimals."""
    return round(worth, 2) == round(worth, 6) and round(worth * 20, 6) % 1 != 0


def _right_wrong(n: int, worth: float, high: float | None) -> Scale:
    total = round(n * worth, 9)
    slack = 0.005 * n + 1e-9 if _is_rounded(worth) else 1e-6 * n
    if high is None:
        high = (
            float(round(total))
            if round(total) > 0 and abs(total - round(total)) <= slack
            else total
        )
    elif abs(high - total) > slack:
        raise MasteryError(
            f"max_score={show(high)}, but the {n} items are right/wrong at {worth:g} each, which "
            f"makes {total:g}. Leave max_score= out, and give the cut in points or as a percentage."
        )
    if abs(high - total) / worth >= 0.5:  # on a long test, rounding can hide a whole item
        high = total
    written = np.linspace(0, high, n + 1).round(2) if _is_rounded(worth) else None
    return Scale(0, high, high / n, right_wrong=True, written=written)


def _are_coded_from_one(counts: Counts) -> bool:
    """Whether many marks are all 1 or 2, as when 1 means wrong and 2 means right."""
    if counts.highest.max() != 2 or counts.lowest.min() != 1 or np.isfinite(counts.out_of).any():
        return False
    # Marks of 1 and 2 alone make x^2 - 3x + 2 zero, and each 0 adds 2.
    cells = counts.count.sum() * counts.item_sums.shape[1]
    zeros = (counts.square_sum.sum() - 3 * counts.item_sums.sum() + 2 * cells) / 2
    return bool(cells >= 100 and abs(zeros - counts.blanks.sum()) < 0.5)


def _refuse_mixed_marks(counts: Counts, refuse: Refuse) -> NoReturn:
    ends = np.concatenate([counts.highest, counts.lowest])
    values, uses = np.unique(ends[np.isfinite(ends) & (ends > 0)], return_counts=True)
    worth = float(values[uses.argmax()]) if len(values) else 1.0
    fixes = [
        "Recode them if they are slips or omit codes.",
        "For partial credit, pass max_score=, the test's total (the items' highest marks add up "
        f"to {counts.highest[: counts.item_sums.shape[1]].sum():g}).",
    ]
    if (counts.highest > worth).sum() > 2:
        fixes.reverse()
    if _are_coded_from_one(counts):
        fixes.insert(0, "If 1 means wrong and 2 means right, subtract 1 from the items.")
    fixes.append("For answers, use df.mastery.score(key=...). For totals, pass score= or forms=.")
    fix = "\n".join(fixes)
    refuse(
        lambda marks: (marks != 0) & (np.abs(marks - worth) > 1e-6),
        f"Right/wrong items hold 0 or {worth:g}, but",
        fix,
    )
