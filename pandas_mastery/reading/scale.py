"""The score scale: its ends, its step, and whether its steps are right/wrong items."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NoReturn, TypeAlias

import numpy as np

from pandas_mastery.arrays import Array, Floats, Mask
from pandas_mastery.reading.decision_labels import Labels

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
        # Rounded marks can add up to a hair more than the maximum.
        steps = np.fmin((points - self.low) / self.step, self.top)
        return np.rint(steps) if self.discrete else steps

    def points(self, steps: Floats) -> Floats:
        if self.written is None:
            return np.round(self.low + steps * self.step, 9)
        return np.interp(steps, np.arange(len(self.written)), self.written)


def stepped_scale(low: float, high: float, totals: Floats) -> Scale:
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
