"""The score scale: its ends, its step, and whether its steps are right/wrong items."""

import math
from dataclasses import dataclass

import numpy as np

from pandas_mastery.arrays import Floats
from pandas_mastery.reading.decision_labels import DecisionLabels

CONTINUOUS_STEPS = 200
_UNITS = (1.0, 0.5, 0.25, 0.1)
_FEWEST_STEPS = 9  # a few bare scores share a larger factor by chance


@dataclass(frozen=True)
class Scale:
    low: float
    high: float  # NaN for two forms of unknown length
    step: float = 1.0
    discrete: bool = True
    right_wrong: bool = False
    written: Floats | None = None  # each step's score, where the frame rounds them
    labels: DecisionLabels | None = None
    reported: Floats | None = None  # each step's scale score. The fields above stay raw.
    is_unbounded: bool = False  # a step is a point, and scores may fall on either side of `low`
    from_abilities: bool = False  # so a fraction as a cut may be meant for a theta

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
        # Rounded marks can add up to a hair more than the maximum.
        steps = np.fmin((points - self.low) / self.step, self.top)
        return np.rint(steps) if self.discrete else steps

    def points(self, steps: Floats) -> Floats:
        """Scores as they are reported."""
        table = self.written if self.reported is None else self.reported
        if table is None:
            return np.round(self.low + steps * self.step, 9)
        return np.interp(steps, np.arange(len(table)), table)

    def true_points(self, shares: Floats) -> Floats:
        """True scores as they are reported, from the models' shares of the scale."""
        if self.reported is not None:
            return self.points(shares * self.top)
        return shares if self.is_unbounded else self.low + shares * (self.high - self.low)

    def unconverted(self, points: Floats) -> Floats:
        """Where the conversion first reaches each scale score, in steps that need not be whole."""
        assert self.reported is not None
        after = np.maximum(self.reported.round(9).searchsorted(points), 1)
        below = self.reported[after - 1]
        rise = np.maximum(self.reported[after] - below, 1e-300)
        return np.asarray(after - 1 + np.clip((points - below) / rise, 0, 1)).round(9)

    def as_reported(self) -> "Scale":
        """The scale on which cuts are given."""
        if self.reported is None:
            return self
        return Scale(float(self.reported[0]), self.reported_high, discrete=False)

    @property
    def reported_high(self) -> float:
        return self.high if self.reported is None else float(self.reported[-1])


def stepped_scale(low: float, high: float, totals: Floats, marks: Floats | None = None) -> Scale:
    """Find the step in which scores move, or else treat them as continuous.

    It is the largest that divides every score and mark, however few students there are.
    """
    above = np.concatenate([np.unique(totals) - low, [] if math.isnan(high) else [high - low]])
    for unit in _UNITS:
        if (factor := _common_factor(above / unit)) is None:
            continue
        if math.isnan(high):
            return Scale(low, high, unit)
        if marks is not None:
            return Scale(low, high, unit * math.gcd(factor, _common_factor(marks / unit) or 1))
        most = max(int(above[-1] / unit / _FEWEST_STEPS), 1)
        size = next(size for size in range(min(factor, most, 1000), 0, -1) if factor % size == 0)
        return Scale(low, high, unit * size)
    step = 1.0 if math.isnan(high) else (high - low) / CONTINUOUS_STEPS
    return Scale(low, high, step, discrete=False)


def _common_factor(values: Floats) -> int | None:
    whole = np.rint(values)
    if np.abs(values - whole).max(initial=0) > 1e-6 or whole.max(initial=0) > 1e12:
        return None
    return int(np.gcd.reduce(whole.astype(np.int64)))
