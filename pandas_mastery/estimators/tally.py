"""All that the estimators know about a frame."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from pandas_mastery.arrays import Floats, Ints
from pandas_mastery.estimators.kept import Kept

MOST_ITEMS = 2000
_MANY_CELLS = 5000


@dataclass(frozen=True)
class Tally:
    """How many students of each group have each score.

    Scores run from 0 to `top` in steps of the scale, so on a right/wrong test they count items.
    A cell is a group and a score that occurs in it, and cells are sorted by group.
    """

    group: Ints
    score: Floats
    count: Floats
    n_groups: int
    top: float  # NaN for two forms of unknown length
    discrete: bool = True
    right_wrong: bool = True
    second: Floats | None = None  # each cell's score on a second form
    errors: Floats | None = None  # each cell's standard error, where its score is taken as true
    abilities: Floats | None = None  # each cell's theta, whose expected total is its score
    error_variance: Floats | None = None  # per group, divided by N; None for bare totals
    stated_for: Literal["frame", "group"] | None = None  # what the caller's reliability describes
    shared_length: float | None = None  # the effective length, where the frame's serves all groups
    itemised: bool = False
    ddof: int = 1

    @cached_property
    def kept(self) -> Kept:
        """The fits to these scores."""
        return Kept()

    def per_group(self, values: Floats) -> Floats:
        """Average a value of each cell over each group's students."""
        return self._sums(self.count * values) / self.size

    def _sums(self, values: Floats) -> Floats:
        if self.n_groups == 1 and len(values) > _MANY_CELLS:  # bincount is slow into one bin
            return np.array([values.sum()])
        return np.bincount(self.group, values, self.n_groups).astype(np.float64, copy=False)

    @cached_property
    def size(self) -> Floats:
        return self._sums(self.count)

    @cached_property
    def mean(self) -> Floats:
        return self.per_group(self.score)

    @cached_property
    def variance(self) -> Floats:
        """The variance of the scores, divided by N."""
        variance = self.per_group((self.score - self.mean[self.group]) ** 2)
        return np.where(variance < 1e-20, 0.0, variance)

    @cached_property
    def room(self) -> Floats:
        """The mean of x (top - x), which sets the size of binomial error."""
        return self.per_group(self.score * (self.top - self.score))

    def corrected(self, variance: Floats, ddof: int | None = None) -> Floats:
        """Turn a variance divided by N into one divided by N - ddof."""
        freedom = self.size - (self.ddof if ddof is None else ddof)
        return np.where(freedom > 0, variance * self.size / freedom, np.nan)

    @cached_property
    def kr21(self) -> Floats:
        n, variance = self.top, self.corrected(self.variance)
        if not self.right_wrong or n < 2:
            return np.full(self.n_groups, np.nan)
        kr21 = n / (n - 1) * (1 - self.mean * (n - self.mean) / (n * variance))
        return np.where(variance > 0, kr21, np.nan)

    @cached_property
    def reliability(self) -> Floats:
        """What the caller's reliability implies, else alpha from items, else KR-21 from totals."""
        if self.error_variance is None:
            return self.kr21
        reliability = np.where(self.variance > 0, 1 - self.error_variance / self.variance, np.nan)
        return reliability.round(12) if self.stated_for else reliability

    @property
    def sem(self) -> Floats:
        """The standard error of measurement."""
        if self.error_variance is None:
            return np.sqrt(self.corrected(self.variance) * np.maximum(1 - self.kr21, 0))
        return np.sqrt(self.corrected(self.error_variance))

    def effective_length(self, ddof: int | None = None) -> Floats:
        """The number of binomial items that would be as reliable (Livingston and Lewis)."""
        unknown = np.full(self.n_groups, self.top if self.right_wrong else np.nan)
        if self.error_variance is None:
            return unknown
        error = self.corrected(self.error_variance, ddof)
        excess = self.corrected(self.variance, ddof) - self.variance
        return np.where(error > 0, 1 + (self.room - excess) / error, unknown)

    def with_error(self, error_variance: Floats) -> "Tally":
        tally = replace(self, error_variance=error_variance)
        # The moments do not depend on the error, so those already computed carry over.
        for name in ("size", "mean", "variance"):
            tally.__dict__[name] = getattr(self, name)
        return tally

    def with_length(self, length: Floats | float) -> "Tally":
        """Give the groups the errors of binomial tests of this length."""
        return self.with_error(self.room / (length - 1) * np.maximum(1 - 1 / self.size, 0))

    def with_lengths_of(self, original: "Tally", groups: Ints) -> "Tally":
        """Give each group the effective length of one of the original's.

        The length is a property of the items, so it stays when the scores are recounted.
        """
        if original.error_variance is None:
            return self
        per_room = np.where(original.room > 0, original.error_variance / original.room, 0)
        return self.with_error(self.room * per_room[groups])

    def as_one_group(self) -> "Tally":
        """The scores alone, without their groups or errors."""
        return replace(self, group=np.zeros_like(self.group), n_groups=1, error_variance=None)

    def histogram(self, bins: Ints, n_bins: int) -> Floats:
        """Count each group's students by the bin that each cell is in."""
        counts = np.bincount(self.group * n_bins + bins, self.count, self.n_groups * n_bins)
        return counts.reshape(self.n_groups, n_bins).astype(np.float64, copy=False)

    @cached_property
    def starts(self) -> Ints:
        """Where each group's cells start, and where the last one's end."""
        return np.searchsorted(self.group, np.arange(self.n_groups + 1))

    def cells_of(self, groups: Ints) -> Ints:
        first, lengths = self.starts[groups], self.starts[groups + 1] - self.starts[groups]
        return np.asarray(
            np.repeat(first - (np.cumsum(lengths) - lengths), lengths) + np.arange(lengths.sum())
        )

    def take(self, groups: Ints) -> "Tally":
        """Return the tally of some of the groups, given in rising order."""
        if len(groups) == self.n_groups:
            # A copy, since a kept fit that held this very tally would delay freeing both.
            same = object.__new__(Tally)
            same.__dict__.update(self.__dict__)
            same.__dict__.pop("kept", None)
            return same
        cells = self.cells_of(groups)
        lengths = self.starts[groups + 1] - self.starts[groups]
        return replace(
            self,
            group=np.repeat(np.arange(len(groups)), lengths),
            score=self.score[cells],
            count=self.count[cells],
            n_groups=len(groups),
            second=None if self.second is None else self.second[cells],
            errors=None if self.errors is None else self.errors[cells],
            abilities=None if self.abilities is None else self.abilities[cells],
            error_variance=None if self.error_variance is None else self.error_variance[groups],
        )


def longest_length(tally: Tally) -> float:
    """The limit on effective items. Unequal difficulty may stretch a right/wrong test past it."""
    return max(MOST_ITEMS, 1.5 * tally.top) if tally.right_wrong else MOST_ITEMS
