"""The correlation that a test rests on, as a function of the kernel's sums of products."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pandas_mastery.arrays import Floats, Ints
from pandas_mastery.permutation import moments
from pandas_mastery.permutation.comparison import Comparison
from pandas_mastery.permutation.pairs import Pairs

_EPSILON = float(np.finfo(float).eps)


@dataclass(frozen=True)
class Crossing:
    """What the kernel is given for one group: the second side is reordered against the first."""

    first: Sequence[Pairs]
    second: Sequence[Pairs]
    strata: Ints | None

    @property
    def n(self) -> int:
        return self.first[0].n

    def terms(self, products: Floats) -> Floats:
        """Turn the kernel's sums into ones that add up over groups: here, those of deviations."""
        for q, row in zip(self.first, products, strict=True):
            for c, sums in zip(self.second, row, strict=True):
                sums -= q.sums.total / q.sums.count * c.sums.total
                if (sign := q.sign * c.sign if q.variation and c.variation else 0) != 1:
                    sums *= sign
        return products


class Correlation(ABC):
    """One or several values of r for each arrangement, over one or several groups of objects."""

    crossings: list[Crossing]

    @property
    @abstractmethod
    def observed(self) -> list[float]: ...

    @property
    @abstractmethod
    def tolerances(self) -> list[float]:
        """Values of r closer than this are tied: rounding, ours or the data's, can part them."""

    @abstractmethod
    def from_terms(self, terms: Floats) -> list[Floats]:
        """Each r in each arrangement, from the crossings' terms summed over the groups."""


class SimpleCorrelation(Correlation):
    """The r of two complete matrices. Each group's entries are taken about their own means."""

    def __init__(self, groups: Sequence[Comparison]) -> None:
        self.groups = groups
        self.crossings = [Crossing([g.proximity], [g.structure], g.strata) for g in groups]

    @cached_property
    def scale(self) -> float:
        """r times this is the sum over i != j of the products of deviations."""
        q, c = ([g.matrices[side].variation for g in self.groups] for side in (0, 1))
        return math.hypot(*q) * math.hypot(*c)

    @cached_property
    def observed(self) -> list[float]:
        r = sum(group.covariation for group in self.groups) / self.scale
        return [min(max(r, -1.0), 1.0)]

    @property
    def tolerances(self) -> list[float]:
        total = 0.0
        for group in self.groups:
            q, c = group.proximity, group.structure
            held_q, held_c = math.sqrt(q.sums.squares), math.sqrt(c.sums.squares)
            total += 1e-12 * held_q * held_c + 2 * _EPSILON * (q.norm * held_c + c.norm * held_q)
        return [total / self.scale]

    def from_terms(self, terms: Floats) -> list[Floats]:
        return [terms[0, 0] / self.scale]

    def moment(self, power: int) -> float:
        """The exact second or third moment of r, without strata. Both add up over groups."""
        of_group = moments.variance if power == 2 else moments.third_moment
        return sum(
            of_group(g.proximity, g.structure) * (scale / self.scale) ** power
            for g in self.groups
            if (scale := g.proximity.variation * g.structure.variation)
        )
