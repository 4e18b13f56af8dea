"""The test characteristic curve read backwards: from a true score to its ability."""

from dataclasses import dataclass

import numpy as np

from pandas_mastery.arrays import Floats
from pandas_mastery.estimators.irt.items import Items

_FURTHEST = 12.0  # as an inverse sinh, which is 80,000 logits of a typical item
_SECANT_STEPS = 8


def landmarks(items: Items, per_error: float) -> Floats:
    """Abilities close together where the items are, and ever further apart beyond them.

    They follow the parameters, so ability may be on any scale.
    """
    is_real = np.isfinite(items.intercepts) & (items.slopes != 0)[:, None]
    if not is_real.any():
        return np.array([-1.0, 1.0])
    slopes = np.broadcast_to(items.slopes[:, None], is_real.shape)[is_real]
    logits = items.intercepts[is_real]
    centre = -slopes.dot(logits) / slopes.dot(slopes)
    unit = np.sqrt((1 + np.mean((slopes * centre + logits) ** 2)) / np.mean(slopes**2))
    half = int(np.ceil(_FURTHEST * per_error * max(unit / items.finest_error, 2)))
    return np.asarray(centre + unit * np.sinh(np.linspace(-_FURTHEST, _FURTHEST, 2 * half + 1)))


def crossings(items: Items, abilities: Floats, true_scores: Floats) -> Floats:
    """Every ability within the range of these at which the curve passes one of the true scores.

    A cut below the guessing floor has none, and with negative slopes a cut may have several.
    """
    reaches = items.true_scores(abilities)[:, None] >= true_scores
    before, which = np.nonzero(reaches[1:] != reaches[:-1])
    return _solve(items, abilities[before], abilities[before + 1], true_scores[which])


def _solve(items: Items, low: Floats, high: Floats, targets: Floats) -> Floats:
    """Close in on the ability of each target between two others, by the Illinois method."""
    at_low, at_high = items.true_scores(low) - targets, items.true_scores(high) - targets
    for _ in range(_SECANT_STEPS):
        gap = np.where(at_high == at_low, 1, at_high - at_low)
        middle = high - np.clip(at_high / gap, 0, 1) * (high - low)
        at_middle = items.true_scores(middle) - targets
        crossed = at_middle * at_high < 0
        low, at_low = np.where(crossed, high, low), np.where(crossed, at_high, at_low / 2)
        high, at_high = middle, at_middle
    return high


@dataclass(frozen=True)
class Curve:
    """The stretch of ability over which the true score goes from its lowest to its highest."""

    items: Items
    abilities: Floats
    true_scores: Floats  # never falling

    @classmethod
    def of(cls, items: Items) -> "Curve":
        abilities = landmarks(items, per_error=1)
        if items.slopes.dot(items.marks[:, -1] - items.marks[:, 0]) < 0:
            abilities = abilities[::-1]
        scores = items.true_scores(abilities)
        # An item of negative slope turns the curve back at its ends.
        steepest = int((np.diff(scores) / np.abs(np.diff(abilities))).argmax())
        first = steepest - int(scores[steepest::-1].argmin())
        last = steepest + 1 + int(scores[steepest + 1 :].argmax())
        rising = slice(first, last + 1)
        return cls(items, abilities[rising], np.maximum.accumulate(scores[rising]))

    @property
    def lowest(self) -> float:
        return float(self.true_scores[0])

    @property
    def highest(self) -> float:
        return float(self.true_scores[-1])

    def ability(self, true_scores: Floats) -> Floats:
        """The ability that has each true score, or NaN if none has."""
        within = np.clip(true_scores, self.lowest, self.highest)
        after = np.maximum(self.true_scores.searchsorted(within), 1)
        found = _solve(self.items, self.abilities[after - 1], self.abilities[after], within)
        return np.where(np.abs(within - true_scores) <= 1e-9 * self.items.top, found, np.nan)

    def errors(self, true_scores: Floats) -> Floats:
        """The chance of each total at each true score: (true score, total). NaN if unreachable."""
        abilities = self.ability(true_scores)
        chances = self.items.score_chances(np.nan_to_num(abilities))
        return np.where(np.isnan(abilities)[:, None], np.nan, chances)
