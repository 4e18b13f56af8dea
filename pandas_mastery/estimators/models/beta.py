"""The model in which true scores follow a beta distribution. One sitting needs no quadrature."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import scipy
from numpy.lib.stride_tricks import sliding_window_view

from pandas_mastery.arrays import Floats
from pandas_mastery.estimators.binomial import (
    beta_binomial_masses,
    beta_tail,
    compound_length,
    compound_levels,
    compound_shift,
    compound_tail,
    hypergeometric,
    normalised,
    safe_log,
)
from pandas_mastery.estimators.levels import (
    Cuts,
    best_of,
    between_tails,
    cross,
    longer_boundaries,
    membership,
    weighted_tables,
    whole_edges,
)
from pandas_mastery.estimators.model import Figures, Model, Students
from pandas_mastery.estimators.models.grid import cells_needed, true_scores
from pandas_mastery.estimators.tally import Tally
from pandas_mastery.estimators.thinning import thinned


def footprint(tally: Tally, length: int) -> float:
    """The joint distribution of two forms."""
    return 2 * ((length or tally.top) + 1) ** 2


@dataclass(frozen=True, kw_only=True)
class BetaModel(Model):
    """True scores are `lower + (upper - lower) * B`, on a test of `length` items.

    B's shapes a and b are held as `centre` = a / (a + b) and `dispersion` = 1 / (a + b), so that
    a dispersion of 0 is the limit in which all share one true score.
    """

    length: int
    centre: Floats
    dispersion: Floats
    ends: tuple[Floats, Floats] | None = None  # lower and upper; 0 and 1 if None
    k: Floats | None = None
    moments: Floats | None = None  # how many were fitted, if not two

    def retest(self, cuts: Cuts) -> Floats:
        if self.retakes:
            return self._with_retakes(cuts, against_truth=False)
        # Given their sum, two forms' scores are hypergeometric whatever the true score is.
        n = self.length
        sums = sliding_window_view(self._stretch(self._masses(2 * n)), n + 1, axis=-1)
        joint = sums * hypergeometric(n)
        members = self._members(cuts)
        return normalised(
            cross(self._compound(members), compound_levels(joint, members, self.k)), axis=(-2, -1)
        )

    def truth(self, cuts: Cuts) -> Floats:
        if self.retakes:
            return self._with_retakes(cuts, against_truth=True)
        n = self.length
        centre, dispersion = self.centre[:, None, None, None], self.dispersion[:, None, None, None]
        lower, upper = self.ends or (np.zeros(1), np.ones(1))
        cut = (cuts.true - lower[:, None, None]) / (upper - lower)[:, None, None]
        cut = np.clip(cut, 0, 1)[..., None]
        # The chance of a true score below each cut, given B's own binomial count.
        spread = dispersion > 1e-9
        size, right = 1 / np.where(spread, dispersion, 1), np.arange(n + 1.0)
        below = scipy.special.betainc(centre * size + right, (1 - centre) * size + right[::-1], cut)
        below = np.where(spread, below, centre < cut - 1e-12)
        parts: Floats = np.diff(below.astype(np.float64), axis=2, prepend=0, append=1)
        parts *= self._masses(n)[:, None, None]
        parts = self._stretch(parts.reshape(len(parts), -1, n + 1)).reshape(parts.shape)
        members = self._compound(self._members(cuts))
        return normalised(cross(np.moveaxis(parts, -1, 1), members), axis=(-2, -1))

    def score_shares(self, edges: Floats) -> Floats:
        top, n = self.tally.top, self.length
        own_edges = np.concatenate([[-0.5], whole_edges(n)[1:-1] * top / n, [top + 0.5]])
        members = membership(own_edges, edges[None, 1:-1])
        masses = self._stretch(self._masses(n))[:, None]
        return normalised(compound_levels(masses, members, self.k)[:, 0, 0], axis=-1)

    def parameters(self) -> Floats:
        return super().parameters() if self.moments is None else self.moments

    @property
    def effective_length(self) -> Floats:
        return compound_length(self.length, self._k)

    @property
    def rounded_length(self) -> float:
        return np.nan if self.length == self.tally.top else self.length

    def description(self) -> Figures:
        lower, upper = self.ends or (np.zeros(1), np.ones(1))
        centre, size = self.centre, np.where(self.dispersion > 0, 1 / self.dispersion, np.nan)
        variance = centre * (1 - centre) * self.dispersion / (1 + self.dispersion)
        return {
            "true_mean": lower + (upper - lower) * centre,
            "true_sd": (upper - lower) * np.sqrt(variance),
            "a": centre * size,
            "b": (1 - centre) * size,
            "lower": lower,
            "upper": upper,
            "k": self._k,
        }

    def students(self, cuts: Cuts) -> Students:
        tally, n = self.tally, self.length
        edges = _cell_edges(n, cuts)
        weights, nodes = self._cells(edges)
        right, true = (tally.score * n / tally.top)[:, None], nodes[tally.group]
        logs = right * safe_log(true) + (n - right) * safe_log(1 - true)
        logs += safe_log(weights)[tally.group]
        if self.k is not None:
            # Lord's correction goes below 0 far from a true score, where it means "hardly ever".
            odds, wrong = np.clip(true / (1 - true), 1e-12, 1e12), n - right
            bend = wrong * (wrong - 1) * odds - 2 * right * wrong + right * (right - 1) / odds
            logs += np.log(np.maximum(1 - self.k[tally.group, None] * bend / (n * (n - 1)), 1e-9))
        belief = normalised(np.exp(logs - logs.max(axis=1, keepdims=True)), axis=1)
        retest = np.einsum("cq,cql->cl", belief, self._above(cuts, nodes)[tally.group, :, 0])
        return Students(
            (belief * true).sum(axis=1),
            belief @ membership(edges, cuts.true)[:, 0],
            normalised(between_tails(retest), axis=-1),
        )

    def lengthen(self, cuts: Cuts, factors: Floats, against_truth: bool) -> Floats:
        top, boundaries = longer_boundaries(self.tally, cuts, factors)
        n = np.maximum(np.rint(self.length * factors[:, None]), 1)
        passing = np.round(np.ceil(boundaries) * n / top)
        edges = _cell_edges(n.max(), cuts)
        weights, nodes = self._cells(edges)[0], (edges[:-1] + edges[1:])[:, None, None] / 2
        # The chances are polynomials in k, which grows with the test.
        second = [between_tails(beta_tail(passing, n + 1 - passing, nodes))]
        if self.k is not None:
            second.append(between_tails(compound_tail(n, passing, nodes) * factors[:, None], 0))
        first = [membership(edges, cuts.true)] if against_truth else second
        tables = [
            weighted_tables(weights * self._k[:, None] ** (i + j), rows, columns)
            for i, rows in enumerate(first)
            for j, columns in enumerate(second)
        ]
        return normalised(np.sum(tables, axis=0), axis=(-2, -1))

    def retaken(self, retakes: int) -> Self:
        return replace(self, retakes=retakes)

    def _with_retakes(self, cuts: Cuts, against_truth: bool) -> Floats:
        edges = _cell_edges(self.length, cuts)
        weights, nodes = self._cells(edges)
        best = best_of(normalised(between_tails(self._above(cuts, nodes)), axis=-1), self.retakes)
        first = membership(edges, cuts.true) if against_truth else best
        return cross(first * weights[..., None, None], best)

    def _above(self, cuts: Cuts, nodes: Floats) -> Floats:
        """The chance of passing: (group, node, classification, boundary)."""
        n, passing, true = self.length, self._passing(cuts), nodes[..., None, None]
        above = beta_tail(passing, n + 1 - passing, true)
        return above + self._k[:, None, None, None] * compound_tail(n, passing, true)

    def _cells(self, edges: Floats) -> tuple[Floats, Floats]:
        """Each group's share of true scores between the edges, and their mean there."""
        lower, upper = (end[:, None] for end in self.ends or (np.zeros(1), np.ones(1)))
        centre, dispersion = self.centre[:, None], self.dispersion[:, None]
        within = np.clip((edges - lower) / (upper - lower), 0, 1)
        spread = dispersion > 1e-9
        size = 1 / np.where(spread, dispersion, 1)
        a, b, point = centre * size, (1 - centre) * size, (centre < within - 1e-12) | (edges == 1)
        weights, sums = (
            np.diff(np.where(spread, scipy.special.betainc(a + power, b, within), point))
            for power in (0, 1)
        )
        means = lower + (upper - lower) * centre * sums / np.maximum(weights, 1e-300)
        return np.maximum(weights, 0), np.clip(means, edges[:-1], edges[1:])

    @property
    def _k(self) -> Floats:
        return np.zeros(self.tally.n_groups) if self.k is None else self.k

    def _passing(self, cuts: Cuts) -> Floats:
        return cuts.rounded(self.tally.top, self.length)

    def _members(self, cuts: Cuts) -> Floats:
        return membership(whole_edges(self.length), self._passing(cuts) - 0.5)

    def _compound(self, members: Floats) -> Floats:
        if self.k is None:
            return members
        return members + self.k[:, None, None, None] * compound_shift(members)

    def _masses(self, n: int) -> Floats:
        return beta_binomial_masses(n, self.centre, self.dispersion)

    def _stretch(self, masses: Floats) -> Floats:
        """Turn masses of B's count J into those of the score, Bin(J, upper) + Bin(n - J, lower)."""
        if self.ends is None:
            return masses
        lower, upper = self.ends
        rows = masses.reshape(len(masses), -1, masses.shape[-1])
        # Some wrong answers turn right, and then some right answers turn wrong.
        rows = thinned(rows[..., ::-1], 1 - lower / upper)[..., ::-1]
        return thinned(rows, upper).reshape(masses.shape)


def _cell_edges(length: float, cuts: Cuts) -> Floats:
    """Cells of true scores that are narrow beside the error, and that no true cut divides."""
    return np.union1d(true_scores(2 * cells_needed(length))[1], np.clip(cuts.true, 0, 1))
