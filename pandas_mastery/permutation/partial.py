"""Regression on matrices, and its tests by Dekker's double semi-partialling.

A predictor's residuals on the others are reordered, and r is their partial correlation with the
proximity. The residuals are a weighted sum of the predictors, so they are never stored.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations_with_replacement

import numpy as np

from pandas_mastery.arrays import Floats
from pandas_mastery.permutation.comparison import Comparison, complete_product, where_complete
from pandas_mastery.permutation.correlation import Correlation, Crossing
from pandas_mastery.permutation.pairs import Pairs

_NOTHING_LEFT = 1e-10  # of a variance, after regression; less is rounding


class LeastSquares:
    """Variable 0 regressed on the others, with an intercept for each group."""

    def __init__(self, groups: Sequence[Comparison]) -> None:
        scatter = np.sum([group.scatter for group in groups], axis=0)
        self.varies = scatter.diagonal() > 0
        self.spreads = np.sqrt(np.where(self.varies, scatter.diagonal(), 1))
        self.correlations: Floats = scatter / np.outer(self.spreads, self.spreads)
        self.predictors = list(range(1, len(scatter)))
        pairs = sum(g.count for g in groups) // (2 if all(g.symmetric for g in groups) else 1)
        rank = np.linalg.matrix_rank(self.correlations[1:, 1:], _NOTHING_LEFT)
        self.intercepts = sum(group.count > 0 for group in groups)
        self.freedom = int(pairs - rank - self.intercepts)

    def others(self, variable: int) -> list[int]:
        return [other for other in self.predictors if other != variable]

    def residual(self, variable: int, on: list[int]) -> Floats:
        """The weights that make a variable's residual out of all the standardised variables."""
        weights: Floats = np.eye(len(self.spreads))[variable]
        among, wanted = self.correlations[np.ix_(on, on)], self.correlations[on, variable]
        weights[on] = -np.linalg.lstsq(among, wanted, _NOTHING_LEFT)[0] if on else 0
        return weights

    def unexplained(self, variable: int, on: list[int]) -> float:
        """The share of a variable's variance that is left; exactly 0 if that is rounding."""
        share = float(self.residual(variable, on) @ self.correlations[variable])
        return share if share > _NOTHING_LEFT else 0.0

    def shares_left(self, predictor: int) -> tuple[float, float]:
        """What the other predictors leave of the response, and of this one."""
        others = self.others(predictor)
        return self.unexplained(0, others), self.unexplained(predictor, others)

    def partial_r(self, predictor: int) -> float:
        shared = self.residual(predictor, self.others(predictor)) @ self.correlations[0]
        left = math.prod(self.shares_left(predictor))
        return min(max(float(shared) / math.sqrt(left), -1.0), 1.0) if left else math.nan

    def coefficient(self, predictor: int) -> float:
        weight = -self.residual(0, self.predictors)[predictor]
        return float(weight * self.spreads[0] / self.spreads[predictor])

    def t(self, predictor: int) -> float:
        r = self.partial_r(predictor)
        if not self.unexplained(0, self.predictors):
            return math.copysign(math.inf, r)
        return r * math.sqrt(self.freedom / (1 - r * r))


class PartialCorrelations(Correlation):
    """The partial r of each tested predictor, on complete matrices."""

    def __init__(self, groups: Sequence[Comparison], fit: LeastSquares, tested: list[int]) -> None:
        self.groups, self.fit, self.tested = groups, fit, tested
        self.crossings = self._crossings()

    def _crossings(self) -> list[Crossing]:
        return [Crossing(g.matrices, g.matrices[1:], g.strata) for g in self.groups]

    @cached_property
    def observed(self) -> list[float]:
        return [self.fit.partial_r(predictor) for predictor in self.tested]

    @property
    def tolerances(self) -> list[float]:
        # Taking out the other predictors magnifies the rounding of what is left.
        sizes = [[abs(m.offset) + m.source_size for m in g.matrices] for g in self.groups]
        norms = np.sqrt([group.count for group in self.groups] @ np.square(sizes))
        rounding = 1e-11 + 1e-15 * float((norms / self.fit.spreads)[self.fit.varies].sum())
        return [rounding / math.sqrt(math.prod(self.fit.shares_left(p))) for p in self.tested]

    def from_terms(self, terms: Floats) -> list[Floats]:
        fit, found = self.fit, []
        for predictor in self.tested:
            held = [*fit.others(predictor), 0]
            weights = fit.residual(predictor, held[:-1])
            crossed = np.einsum("uvn,v->un", terms, (weights / fit.spreads)[1:])
            found.append(
                _partial_r(
                    fit.correlations[np.ix_(held, held)][..., None],
                    (crossed / fit.spreads[:, None])[held],
                    (weights @ fit.correlations[predictor])[None],
                )
            )
        return found


class IncompleteCorrelation(PartialCorrelations):
    """The partial r of one predictor, over the pairs that are complete in each arrangement."""

    def _crossings(self) -> list[Crossing]:
        [predictor] = self.tested
        held = [*self.fit.others(predictor), 0]
        # The residuals are of every pair that has them, whether or not it has a proximity.
        among = LeastSquares([Comparison([g.matrices[1], *g.matrices[1:]]) for g in self.groups])
        weights = (among.residual(predictor, held[:-1]) / among.spreads)[1:]
        return [
            _MaskedCrossing.of(group, [group.matrices[k] for k in held], weights)
            for group in self.groups
        ]

    def from_terms(self, terms: Floats) -> list[Floats]:
        spreads = np.append(self.fit.spreads[[*self.fit.others(self.tested[0]), 0]], 1)
        scatter = terms / np.outer(spreads, spreads)[..., None]
        return [_partial_r(scatter[:-1, :-1], scatter[:-1, -1], scatter[-1, -1])]


@dataclass(frozen=True)
class _MaskedCrossing(Crossing):
    """Blanks are zeros, and products with masks count and sum what both sides have."""

    size: int  # 1 and the variables that are held still

    @classmethod
    def of(cls, group: Comparison, held: list[Pairs], weights: Floats) -> "_MaskedCrossing":
        size = len(held) + 1
        first = [
            complete_product(held, a, b) for a, b in combinations_with_replacement(range(size), 2)
        ]

        predictors = group.matrices[1:]
        every = range(len(predictors))

        def residuals(values: list[Floats]) -> Floats:
            return np.asarray(sum(w * x for w, x in zip(weights, values, strict=True)))

        second = [
            complete_product(predictors),
            where_complete(predictors, every, residuals),
            where_complete(predictors, every, lambda values: residuals(values) ** 2),
        ]
        return cls(first, second, group.strata, size)

    def terms(self, products: Floats) -> Floats:
        """The sums of products of deviations, among the held variables and then the residuals."""
        size = self.size
        raw = np.empty((size + 1, size + 1, products.shape[-1]))
        a, b = np.triu_indices(size)
        raw[a, b] = raw[b, a] = products[:, 0]
        raw[:size, size] = raw[size, :size] = products[:size, 1]
        raw[size, size] = products[0, 2]
        totals, count = raw[0, 1:], np.maximum(np.rint(raw[0, 0]), 1)
        return np.asarray(raw[1:, 1:] - totals[:, None] * (totals / count))


def _partial_r(held: Floats, crossed: Floats, own: Floats) -> Floats:
    """Correlate one more variable with the last of those held, given the rest of them.

    The arguments are sums of products: among the held variables, of those with the one more, and
    of that with itself. Their last axis is the arrangements. An r that is undefined counts as 0.
    """
    while len(held) > 1:
        inverse = 1 / np.where(held[0, 0] > _NOTHING_LEFT, held[0, 0], np.inf)
        slopes = held[0, 1:] * inverse
        own = own - crossed[0] ** 2 * inverse
        crossed = crossed[1:] - slopes * crossed[0]
        held = held[1:, 1:] - slopes[:, None] * held[0, 1:]
    defined = np.minimum(held[0, 0], own) > _NOTHING_LEFT
    return np.asarray(crossed[0] / np.sqrt(np.where(defined, held[0, 0] * own, np.inf)))
