"""Reads cuts as users give them: in points, as percentages or fractions, or as levels."""

import math
import re
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import TypeAlias

import numpy as np
import pandas as pd

from pandas_mastery.arrays import Array, Floats
from pandas_mastery.errors import MasteryError, Question, listing, require_names, show
from pandas_mastery.estimators.irt.rudner import UnboundedCuts
from pandas_mastery.estimators.levels import Cuts
from pandas_mastery.estimators.tally import MOST_ITEMS
from pandas_mastery.reading.decision_labels import MOST_LEVELS
from pandas_mastery.reading.scale import Scale

Cut: TypeAlias = float | str
CutList: TypeAlias = Cut | Iterable[Cut] | None
Levels: TypeAlias = Iterable[Cut] | Mapping[Hashable, Cut] | None

_TEXT = re.compile(r"\s*([+-]?(?:\d{1,15}(?:[.,]\d{0,20})?|[.,]\d{1,20}))\s*(%?)\s*")


@dataclass(frozen=True)
class CutScores:
    """The classifications that the caller asked about."""

    cuts: Cuts
    shown: Array  # (classification, boundary): the lowest passing scores, in points
    shares: Floats  # of the scale, as the cuts were given
    true_points: Floats
    names: list[object]  # of the levels, from the lowest up
    is_levels: bool


def read_cuts(scale: Scale, cut: CutList, levels: Levels, true_cut: CutList = None) -> CutScores:
    if cut is not None and levels is not None:
        raise MasteryError("Pass cut= for pass/fail decisions or levels= for several, not both.")
    raw, scale = scale, scale.as_reported()
    labels, is_levels = scale.labels, levels is not None
    names: list[object] = ["fail", "pass"]
    if levels is not None:
        require_names("levels", named := _as_mapping(levels))
        points = _points(
            scale, list(named.values()) if named else _as_list(levels, "levels"), "levels"
        )
        order = np.argsort(points, kind="stable")
        points = points[order][None]
        if points.size >= MOST_LEVELS:
            raise MasteryError(
                f"levels= makes {points.size + 1} levels; the limit is {MOST_LEVELS}."
            )
    elif cut is not None:
        points = _points(scale, _as_list(cut, "cut"), "cut")[:, None]
    elif labels is not None:
        points, names = np.arange(1.0, len(labels.names))[None], labels.names
        is_levels = len(names) != 2 or not labels.ordered
    else:
        points = _every_cut(raw)[:, None]

    passing, shown = _passing(raw, points)
    if levels is not None:
        _require_apart(passing, levels)
        floors = [list(named)[i] for i in order] if named else [f"from {p:g}" for p in shown[0]]
        names = [f"below {floors[0] if named else format(shown[0, 0], 'g')}", *floors]
        if len(set(names)) < len(names):
            raise MasteryError(f"The levels' names clash: {listing(names)}.")
    true = points if true_cut is None else _true_points(scale, true_cut, points)
    if raw.is_unbounded:
        return CutScores(
            UnboundedCuts(passing, true), shown, points * np.nan, true, names, is_levels
        )
    if raw.reported is not None:
        given, steps = raw.unconverted(points), raw.unconverted(true)
        if true_cut is None:
            steps = np.where(steps >= raw.top, raw.top - 0.5, steps)
        cuts = Cuts(passing, steps / raw.top)
        return CutScores(cuts, shown, given / raw.top, raw.points(steps).round(9), names, is_levels)
    if true_cut is None:
        # No true score is perfect, so those that round to the top of the scale count as masters.
        true = np.where(points >= scale.high, np.round(scale.high - scale.step / 2, 9), points)
        true = points if labels is not None else true
    given, share = np.minimum((np.array([points, true]) - scale.low) / (scale.high - scale.low), 1)
    return CutScores(Cuts(passing, share), shown, given, true, names, is_levels)


def same_shares(cut_scores: CutScores, scale: Scale) -> CutScores:
    """Put the cuts at the same shares of another scale."""
    shares = cut_scores.shares
    points = np.round(scale.low + shares * (scale.high - scale.low), 9)
    passing, shown = _passing(scale, points)
    _require_apart(passing, cut_scores.true_points[0].tolist())
    return replace(cut_scores, cuts=Cuts(passing, shares), shown=shown, true_points=points)


def _require_apart(passing: Floats, levels: object) -> None:
    if (np.diff(passing) == 0).any():
        raise MasteryError(f"Two of levels={show(levels)} have the same lowest passing score.")


def _as_mapping(levels: object) -> dict[object, object]:
    is_named = isinstance(levels, pd.Series) and not isinstance(levels.index, pd.RangeIndex)
    return dict(levels.items()) if isinstance(levels, Mapping) or is_named else {}  # type: ignore[attr-defined]


def _as_list(given: object, keyword: str) -> list[object]:
    if isinstance(given, Mapping) and given:
        raise MasteryError(f"{keyword}= takes a cut or a list. For named levels, pass levels=.")
    several = isinstance(given, Iterable) and not isinstance(given, str | bytes)
    cuts = list(given) if several and getattr(given, "ndim", True) else [given]  # type: ignore[call-overload]
    if not 0 < len(cuts) <= MOST_ITEMS:
        raise MasteryError(f"{keyword}= takes 1 to {MOST_ITEMS:,} cuts, not {len(cuts):,}.")
    return cuts


def _points(scale: Scale, cuts: list[object], keyword: str) -> Floats:
    return np.array([_point(scale, cut, keyword) for cut in cuts])


def _point(scale: Scale, cut: object, keyword: str) -> float:
    if scale.labels is not None:
        if not scale.labels.ordered:
            raise MasteryError(
                f"The forms hold unordered labels, so {keyword}= has no meaning. Leave it out, or "
                "make both columns ordered categoricals."
            )
        level = scale.labels.code(cut)
        if level is None and (len(scale.labels.names) != 2 or str(cut) != "1"):
            raise MasteryError(
                f"The forms hold decisions ({listing(scale.labels.names)}), not scores. Leave "
                f"{keyword}= out, or name the lowest passing level."
            )
        return 1.0 if level is None else float(level)

    number, is_share = _number(cut, keyword)
    if scale.is_unbounded:
        if is_share:
            raise MasteryError(
                f"With se=, {keyword}= is in the scores' own units, not {show(cut)}."
            )
        return float(number)
    fractions_are_points = scale.high <= 1 or scale.low < 0
    is_float = isinstance(cut, float | np.floating) or (
        isinstance(cut, str) and not cut.strip().isdigit()
    )
    if not is_share and not fractions_are_points:
        if number == 1 and is_float:
            raise MasteryError(
                f'{keyword}={cut} is ambiguous. Pass 1 for one point, or "100%" for all of them.'
            )
        is_share = 0 < number < 1
        if is_share and scale.from_abilities:
            raise MasteryError(
                f"With parameters=, {keyword}= is in raw points, and {show(cut)} may be meant for "
                f'a theta. For a share, pass "{float(100 * number):g}%". For cuts on theta, pass '
                "score= and se=."
            )
    if is_share:
        if math.isnan(scale.high):
            raise MasteryError(
                f"{keyword}={show(cut)} is a share of the scale, whose top is not known. Pass "
                "n_items= or max_score=, or give the cut in points."
            )
        if scale.low:
            raise _which_share(scale, cut, float(number), keyword)
        number *= Fraction(str(scale.high))
    point = round(float(number), 9)
    if point > round(scale.high, 9) or point < round(scale.low, 9):
        may_be_percent = 0 < point <= 100 and not (is_share or scale.low)
        offer = f' For a percentage, pass "{point:g}%".' if may_be_percent else ""
        ends = (
            f"starts at {scale.low:g}"
            if math.isnan(scale.high)
            else f"runs from {scale.low:g} to {scale.high:g}"
        )
        raise MasteryError(f"{keyword}={show(cut)} is off the scale, which {ends}.{offer}")
    return point


def _which_share(scale: Scale, cut: object, share: float, keyword: str) -> Question:
    readings = {
        f"For {share:.0%} of the maximum": share * scale.high,
        f"For {share:.0%} of the way up the scale": scale.low + share * (scale.high - scale.low),
    }
    return Question(
        f"{keyword}={show(cut)} has two readings on a scale from {scale.low:g} to {scale.high:g}. "
        "Give it in points.",
        [
            (reading, f"{keyword}={f'[{point:.10g}]' if keyword == 'levels' else f'{point:.10g}'}")
            for reading, point in readings.items()
            if scale.low <= point <= scale.high
        ],
    )


def _number(cut: object, keyword: str) -> tuple[Fraction, bool]:
    """Return the number as it was typed, so that 55% of 100 is 55, and whether it has a % sign."""
    if isinstance(cut, int | float | np.integer | np.floating) and not isinstance(cut, bool):
        if -1e15 < cut < 1e15:
            return Fraction(str(cut)), False
    elif isinstance(cut, str) and (found := _TEXT.fullmatch(cut)):
        number = Fraction(found[1].replace(",", "."))
        return (number / 100, True) if found[2] else (number, False)
    raise MasteryError(
        f'{keyword}={show(cut)} is not a cut. Give points (7), a percentage ("70%") or a '
        "fraction (0.7)."
    )


def _every_cut(scale: Scale) -> Floats:
    span = scale.high - scale.low
    if scale.reported is not None:
        return np.unique(scale.reported)[1:].round(9)
    if scale.right_wrong or (scale.is_whole and scale.top <= MOST_ITEMS):
        return scale.points(np.arange(1.0, scale.top + 1))
    if 2 <= span <= MOST_ITEMS:
        return np.arange(math.floor(scale.low) + 1.0, math.floor(scale.high) + 1)
    return np.round(scale.low + span * np.arange(1, 101) / 100, 9)


def _passing(scale: Scale, points: Floats) -> tuple[Floats, Array]:
    """Return the lowest passing scores, in steps and in points."""
    if scale.reported is not None:
        lowest = scale.reported.round(9).searchsorted(points)
        is_whole = not (scale.reported % 1).any()
        return lowest.astype(np.float64), np.ceil(points).astype(np.int64) if is_whole else points
    if not scale.discrete:
        return scale.steps(points), points
    steps = (points - scale.low) / scale.step
    passing = np.ceil(steps - 1e-7)
    if scale.written is not None:
        # Where the frame rounds its scores, a student passes on the score as written.
        as_written = np.minimum(np.searchsorted(scale.written, points), scale.top)
        passing = np.where(passing - steps < 1e-7, passing, as_written)
    shown = scale.points(passing) if scale.right_wrong else points
    return passing, np.ceil(shown).astype(np.int64) if scale.is_whole else shown


def _true_points(scale: Scale, true_cut: CutList, points: Floats) -> Floats:
    named = _as_mapping(true_cut)
    true = _points(
        scale, list(named.values()) if named else _as_list(true_cut, "true_cut"), "true_cut"
    )
    if len(true) == points.size:
        return np.sort(true.reshape(points.shape), axis=1)
    if len(true) == 1 == points.shape[1]:
        return np.full(points.shape, true[0])
    raise MasteryError(f"true_cut= needs one value for each of the {points.size} cuts.")
