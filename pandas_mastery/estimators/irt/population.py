"""A normal population as weighted abilities, for integrals that jump at the true cuts."""

from typing import NamedTuple

import numpy as np

from pandas_mastery.arrays import Floats
from pandas_mastery.estimators.irt.curve import crossings, landmarks
from pandas_mastery.estimators.irt.items import Items

_FURTHEST = 8  # standard deviations
_NODES_PER_PANEL = 6


class Population(NamedTuple):
    mean: float
    sd: float


def normal_nodes(items: Items, mean: float, sd: float, true_cuts: Floats) -> tuple[Floats, Floats]:
    """Return abilities and their shares, by Gauss-Legendre on panels that end at the cuts.

    `true_cuts` are true scores. No panel is wider than the population's standard deviation, or
    than about a standard error where the items are.
    """
    edges, finer = mean + sd * np.arange(-_FURTHEST, _FURTHEST + 1), landmarks(items, per_error=1)
    edges = np.union1d(edges, finer[(finer > edges[0]) & (finer < edges[-1])])
    edges = np.union1d(edges, crossings(items, edges, np.unique(true_cuts)))
    places, weights = np.polynomial.legendre.leggauss(_NODES_PER_PANEL)
    widths = np.diff(edges)[:, None]
    abilities = (edges[:-1, None] + widths * (places + 1) / 2).ravel()
    shares = (widths * weights).ravel() * np.exp(-(((abilities - mean) / sd) ** 2) / 2)
    return abilities, shares / shares.sum()
