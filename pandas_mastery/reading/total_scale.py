"""Settles the scale of a column of totals: number-correct, or any other score."""

import math

import numpy as np

from pandas_mastery.arrays import Array, Floats
from pandas_mastery.errors import MasteryError
from pandas_mastery.reading.counting import Counts
from pandas_mastery.reading.decision_labels import DecisionLabels
from pandas_mastery.reading.keywords import Keywords
from pandas_mastery.reading.rules import Refuse, Rule
from pandas_mastery.reading.scale import Scale, stepped_scale


def scale_of_totals(keywords: Keywords, counts: Counts, refuse: Refuse) -> Scale:
    low, high, n = keywords.min_score, keywords.maximum, keywords.length
    totals = np.concatenate(counts.totals)
    if stated := counts.out_of[counts.out_of > low].tolist():
        high = _stated_maximum(stated, high)
    if n is not None:
        return _number_correct(low, low + n if high is None else high, n, counts, refuse)
    if len(counts.totals) == 1 and keywords.reliability is None and keywords.has_table:
        raise MasteryError(
            f"The table does not show how reliable the raw scores are. Pass n_items={high:g} if "
            "they count right answers, and otherwise their reliability=."
        )
    if len(counts.totals) == 1 and (high is None or keywords.reliability is None):
        raise MasteryError(
            "Totals alone do not show how long or how reliable the test is. Pass n_items= if they "
            "count right answers (with max_score= if they are percentages or weighted), or "
            "max_score= and reliability= for any other scores. Scale scores also need their "
            "conversion= table, or else their standard errors as se=."
        )
    if high is None and low == 0 and np.isin(totals, (0, 1)).all():
        return Scale(
            0, 1, labels=DecisionLabels(["fail", "pass"], {"false": 0, "true": 1}, ordered=True)
        )
    high = math.nan if high is None else high
    check_range(low, high, 1e-9, counts, refuse)
    return stepped_scale(low, high, totals)


def _stated_maximum(stated: list[float], given: float | None) -> float:
    """What the cells or an export say that each form is out of."""
    if not math.isclose(stated[0], stated[-1], rel_tol=0.01):
        raise MasteryError(
            f"The forms are out of {stated[0]:g} and {stated[-1]:g} points, so one cut does not "
            "fit both. Put them on one scale, such as percentages."
        )
    if given is not None and not math.isclose(given, stated[0], rel_tol=0.01):
        raise MasteryError(
            f"The scores are written as out of {stated[0]:g}, but the maximum is {given:g}. "
            "Leave max_score= out."
        )
    return stated[0] if given is None else given


def check_range(low: float, high: float, slack: float, counts: Counts, refuse: Refuse) -> None:
    outside = np.array([((s < low - slack) | (s > high + slack)).any() for s in counts.totals])
    if outside.any():
        ends = f"below {low:g}" if math.isnan(high) else f"outside {low:g} to {high:g}"
        ends = f"above {high:g}" if math.isinf(low) else ends
        fix = "Blank codes for absence, or state the scale with n_items=, max_score= or min_score=."
        rule = Rule(low, math.inf if math.isnan(high) else high, slack=slack)
        refuse(outside, rule, f"Some scores are {ends}", fix)


def _number_correct(low: float, high: float, n: int, counts: Counts, refuse: Refuse) -> Scale:
    step, totals = (high - low) / n, np.concatenate(counts.totals)

    def gap(scores: Array) -> Floats:
        return np.asarray(np.abs(scores - low - step * np.rint((scores - low) / step)))

    written, slack = None, 0.02 * step
    if gap(totals).max() > 1e-6 * step:
        # Percentages are usually rounded: 20 of 30 is written 66.7, or 67.
        decimals = next((d for d in range(9) if (np.round(totals, d) == totals).all()), 9)
        written = np.linspace(low, high, n + 1).round(decimals)
        if 10.0**-decimals <= step:
            slack = max(slack, 0.5 * 10.0**-decimals + 1e-9)
    check_range(low, high, min(slack, 0.1 * step), counts, refuse)
    if gap(totals).max() > slack:
        refuse(
            np.array([gap(scores).max() > slack for scores in counts.totals]),
            Rule(low, high, step, slack),
            f"Scores on {n} items from {low:g} to {high:g} go in steps of {step:.4g}, but",
            "Check n_items= and max_score=. For partial credit or scale scores, leave n_items= "
            "out and pass max_score= and reliability=.",
        )
    if written is not None:
        written[np.rint((totals - low) / step).astype(np.intp)] = totals
    return Scale(low, high, step, right_wrong=True, written=written)
