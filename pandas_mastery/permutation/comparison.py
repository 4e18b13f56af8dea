"""Two matrices side by side: their correlation, and the sum of products that it rests on."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import numpy as np

from pandas_mastery.arrays import Floats
from pandas_mastery.permutation.kernel import observed_product
from pandas_mastery.permutation.pairs import Pairs

Products = TypeVar("Products", float, Floats)


@dataclass(frozen=True)
class Comparison:
    proximity: Pairs
    structure: Pairs

    @cached_property
    def _observed(self) -> float:
        return observed_product(self.proximity, self.structure)

    @property
    def scale(self) -> float:
        """r times this is the sum over i != j of the products of centred entries."""
        return self.proximity.variation * self.structure.variation

    def correlation(self, products: Products) -> Products:
        """Turn the kernel's sums into values of r."""
        q, c = self.proximity, self.structure
        return (products - q.sums.total / q.sums.count * c.sums.total) * (
            q.sign * c.sign / self.scale
        )

    @property
    def r(self) -> float:
        return min(max(self.correlation(self._observed), -1.0), 1.0)

    @property
    def ordered_product(self) -> float:
        """The sum over i != j of the products of the true entries."""
        q, c = self.proximity, self.structure
        return (
            q.sign * c.sign * self._observed
            + q.offset * (c.offset * c.sums.count + c.sign * c.sums.total)
            + c.offset * q.sign * q.sums.total
        )

    @property
    def cross_product(self) -> float:
        symmetric = self.proximity.symmetric and self.structure.symmetric
        return self.ordered_product / (2 if symmetric else 1)

    @property
    def tolerance(self) -> float:
        """Values of r closer than this are tied: rounding, ours or the data's, can part them."""
        q, c = self.proximity, self.structure
        held_q, held_c = math.sqrt(q.sums.squares), math.sqrt(c.sums.squares)
        in_the_data = 2 * float(np.finfo(float).eps) * (q.norm * held_c + c.norm * held_q)
        return (1e-12 * held_q * held_c + in_the_data) / self.scale
