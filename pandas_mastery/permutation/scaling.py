"""Torgerson's classical scaling: a map whose distances follow the proximities."""

import numpy as np
import scipy

from pandas_mastery.arrays import Floats

_ENOUGH_OBJECTS = 300


def nearness_evidence(matrix: Floats) -> float:
    """Correlate each entry with how alike its two objects' other entries are.

    Near objects have like rows, so similarities give a positive value and distances a negative.
    """
    step = -(-len(matrix) // _ENOUGH_OBJECTS)
    part = matrix[::step, ::step]
    pairs = np.triu_indices(len(part), 1)
    entries = part[pairs]
    part = part - entries.mean()
    np.fill_diagonal(part, 0)
    unlike = scipy.spatial.distance.pdist(part, "sqeuclidean") - 2 * part[pairs] ** 2
    return -float(np.corrcoef(entries, unlike)[0, 1])


def coordinates(matrix: Floats, *, similarity: bool) -> tuple[Floats, Floats]:
    """Place the objects of a symmetric matrix in two dimensions, and give each one's share.

    The shares are of the positive eigenvalues' sum: the variance that any map could show.
    """
    n = len(matrix)
    entries = matrix[~np.eye(n, dtype=bool)]
    # Similarities are taken as inner products, in which an object is as like itself as any pair.
    squares = entries.max() - matrix if similarity else (matrix - min(entries.min(), 0)) ** 2
    np.fill_diagonal(squares, 0)
    squares -= squares.mean(axis=0)
    squares -= squares.mean(axis=1, keepdims=True)
    spreads, axes = scipy.linalg.eigh(squares / 2, subset_by_index=(0, 1))
    axes *= np.sign(axes[np.abs(axes).argmax(axis=0), [0, 1]])  # LAPACK's signs are arbitrary
    shown = np.maximum(-spreads, 0)
    total = np.maximum(-scipy.linalg.eigvalsh(squares / 2), 0).sum()
    return np.asarray(axes * np.sqrt(shown), dtype=float), np.asarray(shown / total, dtype=float)
