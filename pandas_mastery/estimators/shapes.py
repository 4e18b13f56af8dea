"""Candidate shapes for a distribution of true scores with a known mean and variance.

One beta cannot describe a class split into those who have mastered the topic and those who have
not, which is what mastery tests are for. So beside it stand mixtures of two betas, and the
scores decide among them.
"""

import numpy as np

from pandas_mastery.arrays import Floats
from pandas_mastery.estimators.models.grid import Grid


class Splits:
    """The shapes, as two parts each. With no variance between the parts, one is the plain beta.

    A row has the lower part's share of the students, the share of the variance that lies between
    the parts, and the shape's prior probability.
    """

    def __init__(self, *rows: tuple[float, float, float]) -> None:
        lower, self.between, probability = np.array(rows).T[..., None]
        self.log_probability = np.log(probability[:, 0])
        self.shares = np.hstack([lower, 1 - lower])
        self.offsets = np.sqrt(self.shares[:, ::-1] / self.shares) * [-1, 1]


def candidates(grid: Grid, centre: Floats, spread: Floats, splits: Splits) -> Floats:
    """The shapes' weights on the grid: (group, shape, node)."""
    shares, offsets, between = splits.shares, splits.offsets, splits.between
    mean = centre[:, None, None]
    variance = (spread * centre * (1 - centre))[:, None, None]
    # The parts stand as far apart as asked, or as the ends of the scale allow.
    room = 0.9 * np.minimum(mean / -offsets[:, :1], (1 - mean) / offsets[:, 1:])
    apart = np.minimum(np.sqrt(between * variance), room)
    means = mean + apart * offsets
    spreads = (variance - apart**2) / (mean * (1 - mean) - apart**2)
    # A beta narrower than the grid would collapse to a point, and make every decision certain.
    narrowest = (0.6 * np.pi / len(grid.nodes)) ** 2
    size = 1 / np.maximum(spreads, narrowest) - 1
    parts = _betas(grid, means * size, (1 - means) * size)
    weights = (shares / parts.sum(axis=-1))[..., None, :]
    return np.asarray(weights @ parts)[..., 0, :]


def _betas(grid: Grid, a: Floats, b: Floats) -> Floats:
    """Each beta's mass in the grid's cells, up to a factor."""
    peak = a * np.log(a / (a + b)) + b * np.log(b / (a + b))
    logs = np.array([a, b, a**0, -peak]).reshape(4, -1).T @ grid.beta_terms
    # The floor keeps the tails clear of subnormal numbers, which are very slow.
    masses: Floats = np.exp(np.maximum(logs, -60, out=logs), out=logs).reshape(*a.shape, -1)
    # The density can be infinite at 0 and 1, so the end cells are integrated.
    masses[..., 0] /= a
    masses[..., -1] /= b
    return masses
