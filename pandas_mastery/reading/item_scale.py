"""Settles the scale of a set of items: right/wrong, or partial credit."""

import math
from collections.abc import Hashable
from typing import NoReturn

import numpy as np

from pandas_mastery.arrays import Floats
from pandas_mastery.errors import MasteryError, Question, listing, literal, show
from pandas_mastery.reading.counting import Counts
from pandas_mastery.reading.keywords import Keywords
from pandas_mastery.reading.rules import Refuse, Rule
from pandas_mastery.reading.scale import Scale, stepped_scale
from pandas_mastery.reading.sheet import ROUNDING

_ABOVE_POINTS = 0.011  # a mark and its item's points may be rounded apart


def scale_of_items(keywords: Keywords, counts: Counts, refuse: Refuse) -> Scale:
    n, given = counts.item_sums.shape[1], counts.n_given
    if keywords.length not in (None, n, given):
        raise MasteryError(
            f"n_items={keywords.length}, but the frame has {n} items. Leave n_items= out, name "
            "the items with items=, or name a column of totals with score=."
        )
    low, high = keywords.min_score, keywords.maximum
    _check_marks(low, counts, refuse)
    stated = round(float(counts.out_of[:n].sum()), 9)  # NaN unless every item states its points
    stated = counts.offers[1] if given < n and not math.isnan(stated) else stated
    seen = np.concatenate([counts.highest, counts.lowest, counts.out_of])
    seen = seen[np.isfinite(seen) & (seen != 0)]
    worth = float(seen.min()) if len(seen) else (high or given) / given
    # Ten points shared among three items may be written 3.33, 3.33 and 3.34.
    alike = not len(seen) or seen.max() - worth < (_ABOVE_POINTS if _is_rounded(worth) else 1e-6)
    if alike and low == 0:
        return _right_wrong(given, worth, high)
    if high is None and not stated > low:
        _refuse_mixed_marks(counts, refuse)
    high = stated if high is None else high
    if abs(high - stated) > ROUNDING * n + 1e-9:
        raise MasteryError(
            f"max_score={show(high)}, but the items' stated points add up to {stated:g}. Leave "
            "max_score= out, and give the cut in points or as a percentage."
        )
    if low == 0 and _are_coded_from_one(counts):
        _refuse_mixed_marks(counts, refuse)
    _check_reach(low, high, not math.isnan(stated), counts, refuse)
    return stepped_scale(low, high, np.concatenate(counts.totals), seen)


def refuse_ticks(names: list[Hashable], points: Floats, counts: Counts) -> None:
    """Where no cell is above 1, a 1 on an item that is worth more may only say "right"."""
    ticked = np.flatnonzero((counts.highest == 1) & (points > 1))
    if len(ticked) and counts.highest.max() <= 1:
        heavy = {names[i]: float(points[i]) for i in np.flatnonzero(np.abs(points - 1) > 0)}
        worths = ", ".join(f"{literal(name)}: {{1: {worth:g}}}" for name, worth in heavy.items())
        total = np.nansum(points[: counts.item_sums.shape[1]])
        raise Question(
            f"No cell is above 1, though {listing([names[i] for i in ticked], 3)} are worth more.",
            [
                ("If the cells are the points earned", f"max_score={total:.10g}"),
                ("If a 1 means right", f"df.replace({{{worths}}})"),
            ],
        )


def _check_marks(low: float, counts: Counts, refuse: Refuse) -> None:
    if low >= 0 and (negative := counts.lowest < 0).any():
        fix = "Recode them, or pass min_score= and max_score= if wrong answers lose points."
        refuse(negative, Rule(low=0, allows_thousands=True), "Some marks are negative", fix)
    if (above := counts.highest > counts.out_of + _ABOVE_POINTS).any():
        rules = [
            Rule(high=most, slack=_ABOVE_POINTS, allows_thousands=True) for most in counts.out_of
        ]
        fix = "Correct them, or blank them if they are codes."
        refuse(above, rules, "Some marks are above their item's stated points", fix)


def _check_reach(low: float, high: float, is_stated: bool, counts: Counts, refuse: Refuse) -> None:
    """Refuse a maximum that the marks pass, or come nowhere near."""
    n = counts.item_sums.shape[1]
    best = max(counts.highest[:n].sum(), counts.highest[-n:].sum())
    best = best if counts.n_given == n else max(total.max() for total in counts.totals)
    if best > high + ROUNDING * n + 1e-9:
        usual = float(np.quantile(counts.highest, 0.75, method="lower"))
        usual = usual if usual < counts.highest.max() else usual - 1e-5
        refuse(
            counts.highest > usual,
            Rule(high=usual, allows_thousands=True),
            f"The items' highest marks add up to {best:g}, above max_score={show(high)}. The "
            "highest are",
            "Recode omit codes, leave totals and ids out of items=, or correct max_score=.",
        )
    if not is_stated and counts.n_rows >= 10 and best - low <= 0.55 * (high - low):
        raise MasteryError(
            f"The items' highest marks add up to only {best:g}, far below max_score={show(high)}. "
            "max_score= is the sum of the items' points. If it is right and the test was that "
            "hard, say what each is worth with points=."
        )
    if min(total.min() for total in counts.totals) < low - 1e-9:
        raise MasteryError(f"Some students' marks add up to less than min_score={show(low)}.")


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
            f"makes {total:g}. Leave max_score= out or, if some are worth more, pass points=."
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
    fix = "Recode slips and omit codes. For answers, use df.mastery.score(key=...)."
    n = counts.item_sums.shape[1]
    best = np.sort(np.fmax(counts.highest[:n], counts.highest[-n:]))[-counts.n_given :].sum()
    offers = [("For partial credit (check the maximum, or give points=)", f"max_score={best:.10g}")]
    if _are_coded_from_one(counts):
        fix, offers = "If 1 means wrong and 2 means right, subtract 1 from the items.", []
        fix += " If they are points, say what each is worth with points=."
    off = (np.abs(counts.highest - worth) > 1e-6) | (np.abs(counts.lowest - worth) > 1e-6)
    refuse(
        off & np.isfinite(counts.lowest),
        Rule(0, worth, worth, allows_thousands=True),
        f"Right/wrong items hold 0 or {worth:g}, but",
        fix,
        offers,
    )
