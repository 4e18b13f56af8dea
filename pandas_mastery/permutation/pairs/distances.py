"""Distances between the rows of a table of profiles."""

import math
from typing import Any

import numpy as np
import scipy

from pandas_mastery.arrays import Array, Floats, Ints
from pandas_mastery.permutation.pairs.base import WORTH_STORING, Dense, Pairs

METRICS = (
    "euclidean",
    "sqeuclidean",
    "cityblock",
    "chebyshev",
    "seuclidean",
    "mahalanobis",
    "cosine",
    "correlation",
    "hamming",
    "jaccard",
    "braycurtis",
    "canberra",
    "jensenshannon",
)


class Distances(Pairs):
    """Distances that are computed a tile at a time, unless the matrix is small enough to keep."""

    least_height = 48

    def __init__(self, profiles: Floats, metric: str, *, standardize: bool = False) -> None:
        self.profiles = np.ascontiguousarray(profiles)
        self.metric: Any = metric
        self.standardize = standardize
        self.keys = np.arange(len(profiles))
        self.tile_cost = 2 + 0.3 * profiles.shape[1]
        self.lookup_cost = 15 + profiles.shape[1] if metric == "euclidean" else math.inf
        if metric in ("euclidean", "cityblock", "chebyshev"):
            self.source_size = float(np.abs(profiles).max(initial=0))

    def subset(self, objects: Ints) -> "Distances":
        return Distances(self.profiles[objects], self.metric, standardize=self.standardize)

    def prepared(self) -> Pairs:
        profiles, metric = self.profiles, self.metric
        # SciPy would scale these two by the spread of whichever rows a tile shows it.
        if self.standardize or metric in ("seuclidean", "mahalanobis"):
            profiles = _standard_scores(profiles)
        if metric == "seuclidean":
            metric = "euclidean"
        if metric == "mahalanobis":
            axes, lengths, _ = np.linalg.svd(profiles, full_matrices=False)
            profiles = axes[:, lengths > 1e-9 * lengths[0]] * math.sqrt(self.n - 1)
            metric = "euclidean"
        plain = Distances(profiles, metric)
        if self.n > WORTH_STORING:
            return plain
        distance = scipy.spatial.distance
        stored = np.asarray(distance.squareform(distance.pdist(profiles, metric)), float)
        return Dense(stored, plain.source_size)

    def fill(self, left: Array, right: Array, out: Floats) -> None:
        for rows, columns, tile in zip(left[:, :, 0], right[:, 0], out, strict=True):
            ends = self.profiles.take(rows, axis=0), self.profiles.take(columns, axis=0)
            scipy.spatial.distance.cdist(*ends, self.metric, out=tile)

    def look_up(self, left: Array, right: Array, out: Floats) -> None:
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
