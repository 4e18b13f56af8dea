"""The ways in which a sample's scores can differ from its population's.

They differ along each orthogonal polynomial of the scores, by uncorrelated amounts that have a
variance of 1 / N. So a figure's sampling variance is the sum of its squared responses to a step
along each.
"""

from dataclasses import dataclass, replace

import numpy as np

from pandas_mastery.arrays import Floats
from pandas_mastery.estimators.tally import Tally


@dataclass(frozen=True)
class Perturbation:
    """Each group's population, as it is and moved along the first few polynomials."""

    shares: Floats  # (group, 1, score bin)
    polynomials: Floats  # (group, degree, score bin), over the root of the group's size
    size: Floats  # (group, 1)
    centred: Tally
    moved: Tally  # each group's variants follow each other

    @classmethod
    def of(
        cls, tally: Tally, edges: Floats, shares: Floats, degree: int, both_ways: int
    ) -> "Perturbation":
        """Step a standard error along each polynomial, and back along the first `both_ways`."""
        size = tally.size[:, None]
        polynomials, shares = (
            _polynomials(shares, degree) / np.sqrt(size)[..., None],
            shares[:, None],
        )
        moves = np.concatenate([polynomials, -polynomials[:, :both_ways]], axis=1)
        moved = _recounted(tally, edges, shares * np.maximum(1 + moves, 0))
        return cls(shares, polynomials, size, _recounted(tally, edges, shares), moved)

    def responses(self, centred: Floats, moved: Floats) -> tuple[Floats, Floats]:
        """A figure's slope along each polynomial, and the variance that its bending adds."""
        degree = self.polynomials.shape[1]
        changes = moved.reshape(len(centred), -1, centred.shape[1]) - centred[:, None]
        slopes, behind = changes[:, :degree], changes[:, degree:]
        bends = slopes[:, : behind.shape[1]] + behind
        slopes[:, : behind.shape[1]] -= bends / 2
        return slopes, (bends**2).sum(axis=1) / 2

    def split(self, effects: Floats) -> tuple[Floats, Floats]:
        """The slopes of a mean of (group, bin, classification) effects, and its other variance."""
        effects = effects - self.shares @ effects
        slopes = (self.polynomials * self.shares) @ effects
        variance = (self.shares @ effects**2)[:, 0] / self.size
        return slopes, np.maximum(variance - (slopes**2).sum(axis=1), 0)


def _polynomials(shares: Floats, degree: int) -> Floats:
    """Those from degree 1 up that are orthonormal under the shares: (group, degree, bin)."""
    score = np.linspace(-1, 1, shares.shape[1])
    found = [np.zeros_like(shares), np.ones_like(shares)]
    for _ in range(degree):
        following = score * found[-1]
        for earlier in found[-2:]:
            following -= earlier * np.einsum("gx,gx,gx->g", shares, following, earlier)[:, None]
        norm = np.sqrt(np.einsum("gx,gx,gx->g", shares, following, following))
        found.append(following / np.maximum(norm, 1e-6)[:, None])
    return np.stack(found[2:], axis=1)


def _recounted(tally: Tally, edges: Floats, shares: Floats) -> Tally:
    """Groups of the same sizes with these (group, variant, bin) shares, and a cell per bin."""
    n_groups, variants, n_bins = shares.shape
    counts = shares * (tally.size[:, None] / shares.sum(axis=-1))[..., None]
    recounted = replace(
        tally,
        group=np.repeat(np.arange(n_groups * variants), n_bins),
        score=np.tile(np.floor((edges[:-1] + edges[1:]) / 2), n_groups * variants),
        count=counts.ravel(),
        n_groups=n_groups * variants,
        second=None,
    )
    return recounted.with_lengths_of(tally, np.arange(n_groups).repeat(variants))
