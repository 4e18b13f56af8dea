"""The matrices of one set of objects side by side, and their observed sums of products."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np

from pandas_mastery.arrays import Floats, Ints
from pandas_mastery.permutation.kernel import observed_products
from pandas_mastery.permutation.pairs import Derived, LabelMatches, Pairs
from pandas_mastery.permutation.pairs.ties import LAST_BITS


@dataclass(frozen=True)
class Comparison:
    """The proximity, the structure and any further predictors. Sums are over the complete pairs."""

    matrices: Sequence[Pairs]
    strata: Ints | None = None

    @classmethod
    def within(cls, matrices: Sequence[Pairs], strata: Ints | None) -> "Comparison":
        """One stratum is the same as none."""
        return cls(matrices, None if strata is None or (strata == strata[:1]).all() else strata)

    @property
    def n(self) -> int:
        return self.matrices[0].n

    @property
    def proximity(self) -> Pairs:
        return self.matrices[0]

    @property
    def structure(self) -> Pairs:
        return self.matrices[1]

    @property
    def labels(self) -> LabelMatches:
        if not isinstance(self.structure, LabelMatches):
            raise TypeError("The structure is not labels.")
        return self.structure

    @cached_property
    def has_blanks(self) -> bool:
        return any(pairs.has_blanks for pairs in self.matrices)

    @property
    def symmetric(self) -> bool:
        return all(pairs.symmetric for pairs in self.matrices)

    def subset(self, objects: Ints) -> "Comparison":
        strata = None if self.strata is None else self.strata[objects]
        return self.within([pairs.subset(objects) for pairs in self.matrices], strata)

    def prepared(self) -> "Comparison":
        return Comparison([pairs.prepared() for pairs in self.matrices], self.strata)

    @cached_property
    def _raw(self) -> Floats:
        """Sums of products over i != j, among 1 and each matrix less its offset."""
        size = len(self.matrices) + 1
        if self.has_blanks:
            layers = [complete_product(self.matrices, k) for k in range(size)]
            return observed_products(layers, layers)
        crossed = observed_products(self.matrices[:-1], self.matrices[1:])
        raw = np.empty((size, size))
        raw[0, 0] = self.proximity.sums.count
        for k, pairs in enumerate(self.matrices, 1):
            raw[0, k] = raw[k, 0] = pairs.sign * pairs.sums.total
            raw[k, k] = pairs.sums.squares
            for j, other in enumerate(self.matrices[: k - 1], 1):
                raw[j, k] = raw[k, j] = other.sign * pairs.sign * crossed.item(j - 1, k - 2)
        return raw

    @property
    def count(self) -> int:
        """The number of complete ordered pairs."""
        return int(self._raw[0, 0])

    @property
    def means(self) -> Floats:
        return self._raw[0, 1:] / max(self.count, 1) + [pairs.offset for pairs in self.matrices]

    @cached_property
    def scatter(self) -> Floats:
        """Sums of products of deviations. Those of a matrix that does not vary are exactly 0."""
        totals, products = self._raw[0, 1:], self._raw[1:, 1:]
        scatter: Floats = products - totals[:, None] * (totals / max(self.count, 1))
        for k, pairs in enumerate(self.matrices):
            if self.has_blanks:
                noise = LAST_BITS * products[k, k] + self.count * (LAST_BITS * pairs.offset) ** 2
                varies = scatter[k, k] > noise
            else:
                varies = pairs.variation > 0
            if not varies:
                scatter[k] = scatter[:, k] = 0
        return scatter

    @property
    def covariation(self) -> float:
        """The scatter of the proximity with the structure, for complete matrices."""
        if not (self.proximity.variation and self.structure.variation):
            return 0.0
        (count, first, second), (_, _, product) = self._raw[:2, :3].tolist()
        return float(product - first * (second / count))

    @property
    def ordered_product(self) -> float:
        """The sum over i != j of the proximity times the structure."""
        raw, q, c = self._raw, self.proximity.offset, self.structure.offset
        return float(raw[1, 2] + q * (c * raw[0, 0] + raw[0, 2]) + c * raw[0, 1])


def overall_r(groups: Sequence[Comparison]) -> float:
    """The correlation of proximity and structure over all the groups' pairs, as one sample."""
    scatter = groups[0].scatter
    if len(groups) > 1:
        counts, means = np.array([g.count for g in groups]), np.array([g.means for g in groups])
        apart = means - counts @ means / counts.sum()
        apart[np.abs(apart) <= LAST_BITS * np.abs(means)] = 0
        scatter = sum((group.scatter for group in groups), (apart.T * counts) @ apart)
    r = float(scatter[0, 1] / math.sqrt(scatter[0, 0]) / math.sqrt(scatter[1, 1]))
    return min(max(r, -1.0), 1.0)


def cross_product(groups: Sequence[Comparison]) -> float:
    symmetric = all(group.proximity.symmetric and group.structure.symmetric for group in groups)
    return sum(group.ordered_product for group in groups) / (2 if symmetric else 1)


def where_complete(
    matrices: Sequence[Pairs],
    used: Sequence[int],
    formula: Callable[[list[Floats]], Floats | float],
) -> Derived:
    """0 where any matrix is blank, and elsewhere a formula of those used, less their offsets."""
    gappy = [k for k, pairs in enumerate(matrices) if pairs.has_blanks]
    read = sorted({*used, *gappy}) or [0]

    def entries(*values: Floats) -> Floats:
        own = dict(zip(read, values, strict=True))
        blank = np.isnan(reduce(np.add, [own[k] for k in gappy or read[:1]]))
        return np.where(blank, 0.0, formula([own[k] - matrices[k].offset for k in used]))

    return Derived([matrices[k] for k in read], entries)


def complete_product(matrices: Sequence[Pairs], *factors: int) -> Derived:
    """`where_complete` for a product. Factor 0 is the constant 1, and the matrices follow it."""
    return where_complete(matrices, [k - 1 for k in factors if k], math.prod)
