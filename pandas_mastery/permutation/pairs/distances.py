"""Distances between the rows of a table of profiles."""

import math
from typing import Any

import numpy as np
import scipy
from numpy.lib.stride_tricks import as_strided

from pandas_mastery.arrays import Array, Floats, Ints
from pandas_mastery.permutation.pairs.base import TINY, WORTH_STORING, Pairs
from pandas_mastery.permutation.pairs.dense import Dense


class Distances(Pairs):
    """Distances that are computed a block at a time, unless the matrix is small enough to keep."""

    least_side = 32

    def __init__(self, profiles: Floats, metric: str, *, standardize: bool = False) -> None:
        self.profiles = np.ascontiguousarray(profiles)
        self.metric: Any = "cityblock" if metric == "manhattan" else metric
        self.standardize = standardize
        self.keys = np.arange(len(profiles))
        self.entry_cost = 2 + 0.3 * profiles.shape[1]
        self.lookup_cost = 15 + profiles.shape[1] if metric == "euclidean" else math.inf
        if self.metric in ("euclidean", "cityblock", "chebyshev"):
            self.source_size = float(np.abs(profiles).max(initial=0))

    @property
    def large_means_near(self) -> bool:
        return False

    def subset(self, objects: Ints) -> "Distances":
        return Distances(self.profiles[objects], self.metric, standardize=self.standardize)

    def prepared(self) -> Pairs:
        profiles, metric = self.profiles, self.metric
        # SciPy would scale these two by the spread of whichever rows a block shows it.
        if self.standardize or metric in ("seuclidean", "mahalanobis"):
            profiles = _standard_scores(profiles)
        if metric == "seuclidean":
            metric = "euclidean"
        if metric == "mahalanobis":
            axes, lengths, _ = np.linalg.svd(profiles, full_matrices=False)
            profiles = axes[:, lengths > 1e-9 * lengths[0]] * math.sqrt(self.n - 1)
            metric = "euclidean"
        if metric == "jaccard":  # before 1.15, SciPy compared the amounts
            profiles = (profiles != 0).astype(np.float64)
        plain = self if profiles is self.profiles else Distances(profiles, metric)
        if self.n > WORTH_STORING:
            return plain
        if self.n <= TINY:
            return Dense(plain.block(slice(None), slice(None)), plain.source_size, mirrored=True)
        distance = scipy.spatial.distance
        stored = np.asarray(distance.squareform(distance.pdist(profiles, metric)), float)
        return Dense(stored, plain.source_size, mirrored=True)

    def lay_out(self, rows: Array, columns: Array, out: Floats) -> None:
        """SciPy gives rectangles, so the diagonals are cut from low ones that enclose them."""
        width, height = out.shape[2], self.least_side
        for left, right, laid in zip(rows, columns, out, strict=True):
            ends = self.profiles.take(left, axis=0), self.profiles.take(right, axis=0)
            for top in range(0, len(left), height):
                part = laid[top : top + height]
                tile = scipy.spatial.distance.cdist(
                    ends[0][top : top + height],
                    ends[1][top : top + height + width - 1],
                    self.metric,
                )
                part[...] = as_strided(tile, part.shape, (sum(tile.strides), tile.strides[1]))

    def block(self, rows: slice, columns: slice) -> Floats:
        ends = self.profiles[rows], self.profiles[columns]
        return np.asarray(scipy.spatial.distance.cdist(*ends, self.metric), dtype=np.float64)

    def look_up(self, left: Array, right: Array, out: Floats) -> None:
        """Euclidean distances only, and for keys of one shape."""
        step = max(1, 2**16 // (out.shape[1] * max(self.profiles.shape[1], 1)))
        for start in range(0, len(out), step):
            part = slice(start, start + step)
            gaps = self.profiles.take(left[part], axis=0)
            gaps -= self.profiles.take(right[part], axis=0)
            np.einsum("ijk,ijk->ij", gaps, gaps, out=out[part])
        np.sqrt(out, out=out)


def _standard_scores(profiles: Floats) -> Floats:
    """A column that never varies becomes zeros."""
    varies = np.ptp(profiles, axis=0) > 0
    deviations = np.where(varies, profiles - profiles.mean(axis=0), 0.0)
    return deviations / np.where(varies, deviations.std(axis=0, ddof=1), 1.0)
