"""The score scale: its ends, its step, and whether its steps are right/wrong items."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NoReturn, TypeAlias

import numpy as np

from pandas_mastery.arrays import Array, Floats, Mask
from pandas_mastery.errors import MasteryError, show
from pandas_mastery.frames.counting import Counts
from pandas_mastery.frames.keywords import Keywords
from pandas_mastery.frames.labels import Labels
from pandas_mastery.frames.sheet import Layout

# Takes a test of a form's (column, row) marks, the problem and the fix; names the failing cells.
Refuse: TypeAlias = Callable[[Callable[[Array], Mask], str, str], NoReturn]

_CONTINUOUS_STEPS = 200
_UNITS = (1.0, 0.5, 0.25, 0.1)
_SCORES_THAT_SHOW_A_STEP = 10


@dataclass(frozen=True)
class Scale:
    low: float
    high: float  # NaN for two forms of unknown length
    step: float = 1.0
    discrete: bool = True
    right_wrong: bool = False
    written: Floats | None = None  # each step's score, where the frame rounds them
    labels: Labels | None = None

    @property
    def top(self) -> float:
        return float(np.rint((self.high - self.low) / self.step))

    @property
    def is_whole(self) -> bool:
        """Whether all scores are whole numbers."""
        return self.discrete and self.step.is_integer() and float(self.low).is_integer()

    @property
    def is_nominal(self) -> bool:
        return self.labels is not None and not self.labels.ordered

    def steps(self, points: Floats) -> Floats:
        steps = (points - self.low) / self.step
        return np.rint(steps) if self.discrete else steps

    def points(self, steps: Floats) -> Floats:
        if self.written is None:
            return np.round(self.low + steps * self.step, 9)
        return np.interp(steps, np.arange(len(self.written)), self.written)


def find_scale(layout: Layout, keywords: Keywords, counts: Counts, refuse: Refuse) -> Scale:
    if layout.labels is not None:
        return Scale(0, len(layout.labels.names) - 1, labels=layout.labels)
    if layout.itemised:
        return _from_items(len(layout.forms[0]), keywords, counts, refuse)
    return _from_totals(keywords, counts, refuse)


def _from_items(n: int, keywords: Keywords, counts: Counts, refuse: Refuse) -> Scale:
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
    return _stepped(low, high, np.concatenate(counts.totals))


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
    fix = (
        "Recode them if they are slips or omit codes. For partial credit, pass max_score= (the "
        "test's total). For answers, use df.mastery.score(key=...). For totals, pass score= or "
        "forms=."
    )
    if _are_coded_from_one(counts):
        fix = f"If 1 means wrong and 2 means right, subtract 1 from the items. {fix}"
    refuse(
        lambda marks: (marks != 0) & (np.abs(marks - worth) > 1e-6),
        f"Right/wrong items hold 0 or {worth:g}, but",
        fix,
    )


def _from_totals(keywords: Keywords, counts: Counts, refuse: Refuse) -> Scale:
    low, high, n = keywords.min_score, keywords.max_score, keywords.n_items
    totals = np.concatenate(counts.totals)
    for stated in counts.out_of[counts.out_of > low].tolist():
        if high is not None and not math.isclose(high, stated, rel_tol=0.01):
            raise MasteryError(
                f"The scores are written as out of {stated:g}, but the maximum is {high:g}. "
                "Leave max_score= out, and put both forms on one scale."
            )
        high = stated if high is None else high
    if n is not None:
        return _number_correct(low, low + n if high is None else high, n, totals, refuse)
    if len(counts.totals) == 1 and (high is None or keywords.reliability is None):
        raise MasteryError(
            "Totals alone do not show how long or how reliable the test is. Pass n_items= if they "
            "count right answers (with max_score= if they are percentages or weighted), or "
            "max_score= and reliability= for any other scores."
        )
    if high is None and low == 0 and np.isin(totals, (0, 1)).all():
        return Scale(0, 1, labels=Labels(["fail", "pass"], {"false": 0, "true": 1}, ordered=True))
    high = math.nan if high is None else high
    _check_range(low, high, 1e-9, totals, refuse)
    return _stepped(low, high, totals)


def _check_range(low: float, high: float, slack: float, totals: Floats, refuse: Refuse) -> None:
    def outside(scores: Array) -> Mask:
        return np.asarray((scores < low - slack) | (scores > high + slack))

    if outside(totals).any():
        ends = f"below {low:g}" if math.isnan(high) else f"outside {low:g} to {high:g}"
        fix = "Blank codes for absence, or state the scale with n_items=, max_score= or min_score=."
        refuse(outside, f"Some scores are {ends}", fix)


def _number_correct(low: float, high: float, n: int, totals: Floats, refuse: Refuse) -> Scale:
    step = (high - low) / n

    def gap(scores: Array) -> Floats:
        return np.asarray(np.abs(scores - low - step * np.rint((scores - low) / step)))

    written, slack = None, 0.02 * step
    if gap(totals).max() > 1e-6 * step:
        # Percentages are usually rounded: 20 of 30 is written 66.7, or 67.
        decimals = next((d for d in range(9) if (np.round(totals, d) == totals).all()), 9)
        written = np.linspace(low, high, n + 1).round(decimals)
        if 10.0**-decimals <= step:
            slack = max(slack, 0.5 * 10.0**-decimals + 1e-9)
    _check_range(low, high, min(slack, 0.1 * step), totals, refuse)
    if gap(totals).max() > slack:
        refuse(
            lambda scores: gap(scores) > slack,
            f"Scores on {n} items from {low:g} to {high:g} go in steps of {step:.4g}, but",
            "Check n_items= and max_score=. For partial credit or scale scores, leave n_items= "
            "out and pass max_score= and reliability=.",
        )
    if written is not None:
        written[np.rint((totals - low) / step).astype(np.intp)] = totals
    return Scale(low, high, step, right_wrong=True, written=written)


def _stepped(low: float, high: float, totals: Floats) -> Scale:
    """Find the step in which scores move, or else treat them as continuous."""
    distinct = np.unique(totals)
    above = (distinct if math.isnan(high) else np.append(distinct, high)) - low
    for unit in _UNITS:
        multiples = np.rint(above / unit)
        if np.abs(above / unit - multiples).max() < 1e-6 and multiples.max() < 1e12:
            if len(distinct) >= _SCORES_THAT_SHOW_A_STEP and not math.isnan(high):
                return Scale(low, high, unit * int(np.gcd.reduce(multiples.astype(np.int64))))
            return Scale(low, high, unit)
    step = 1.0 if math.isnan(high) else (high - low) / _CONTINUOUS_STEPS
    return Scale(low, high, step, discrete=False)
