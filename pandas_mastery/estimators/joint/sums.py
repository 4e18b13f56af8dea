"""The sums that the joint model takes of students' scores, as they are or reweighed."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from pandas_mastery.arrays import Floats, Ints
from pandas_mastery.estimators.joint.loadings import with_the_rest
from pandas_mastery.estimators.joint.populations import Sample
from pandas_mastery.estimators.levels import Cuts
from pandas_mastery.estimators.tally import Tally


class Rows(NamedTuple):
    """A part's students."""

    places: Ints  # among the rows that took the test
    group: Ints
    scores: Floats  # (subtest, student), in steps
    heads: Floats  # how many students each stands for
    mass: Floats  # and with what weight in all

    def take(self, chosen: Ints) -> "Rows":
        places, group, scores, heads, mass = self
        return Rows(places[chosen], group[chosen], scores[:, chosen], heads[chosen], mass[chosen])


@dataclass(frozen=True)
class Sums:
    """It goes to Dask's workers, so it holds no exam."""

    n_groups: int
    tops: Floats
    units: Floats
    cuts: list[Cuts]
    needed: int
    cells: list[Floats]  # each subtest's, if they are to be counted afresh

    def __call__(self, rows: Rows, masses: list[Floats] | Iterator[Floats]) -> list[Floats]:
        """For each weighing of the rows: products by group, and counts by level and by cell."""
        n_groups, n_levels = self.n_groups, self.cuts[0].n_levels if self.cuts else 1
        products = with_the_rest(rows.scores * (self.units / self.tops)[:, None])
        places = rows.group * n_levels + levels_reached(rows.scores, self.cuts, self.needed)
        cells = [
            known.searchsorted(cell_keys(rows.group, scores, top))
            for known, scores, top in zip(self.cells, rows.scores, self.tops, strict=False)
        ]
        found = []
        for mass in masses:
            placed = np.array([np.bincount(own, mass, n_groups * n_levels) for own in places])
            found.append(
                [
                    np.array([np.bincount(rows.group, own * mass, n_groups) for own in products]),
                    placed.reshape(-1, n_groups, n_levels).swapaxes(0, 1),
                    *(
                        np.bincount(own, mass, len(known) + 1)[:-1]
                        for own, known in zip(cells, self.cells, strict=True)
                    ),
                ]
            )
        return [np.array(each, dtype=np.float64) for each in zip(*found, strict=True)]

    def sample(self, tallies: list[Tally], products: Floats, placed: Floats) -> Sample:
        """Make a sample of the first two sums, once they are added over all the parts."""
        placed = placed.reshape(-1, *placed.shape[2:])
        mass = placed[:, 0].sum(axis=-1)
        means = np.array([t.mean / t.top for t in tallies]) * self.units[:, None]
        covariances = np.concatenate(list(products), axis=1) / mass - with_the_rest(means)
        return Sample(tallies, self.units, covariances, placed / mass[:, None, None])


def cell_keys(group: Ints, score: Floats, top: float) -> Floats:
    return group * (top + 1) + score


def bootstrap_masses(rows: Rows, n_draws: int, seed: int) -> Iterator[Floats]:
    # Partitions know nothing of each other, so their scores set their streams apart.
    rng = np.random.default_rng([seed, zlib.crc32(rows.scores.tobytes())])
    each = np.where(rows.heads > 0, rows.mass / rows.heads, 0)
    return (rng.standard_gamma(rows.heads) * each for _ in range(n_draws))


def redrawn(tally: Tally, counts: Floats) -> Tally:
    """A copy of each group for each row of counts, of the same size and effective length."""
    n_draws = len(counts)
    group = (np.arange(n_draws)[:, None] * tally.n_groups + tally.group).ravel()
    n_groups = n_draws * tally.n_groups
    scales = np.tile(tally.size, n_draws) / np.bincount(group, counts.ravel(), n_groups)
    drawn = replace(
        tally,
        group=group,
        score=np.tile(tally.score, n_draws),
        count=counts.ravel() * scales[group],
        n_groups=n_groups,
    )
    return drawn.with_lengths_of(tally, np.tile(np.arange(tally.n_groups), n_draws))


def levels_reached(scores: Floats, cuts: list[Cuts], needed: int) -> Ints:
    """The highest level that each student reaches in enough subtests: (classification, student)."""
    if not cuts:
        return np.zeros((1, scores.shape[1]), dtype=np.intp)
    passed = np.zeros((*cuts[0].passing.shape, scores.shape[1]), dtype=np.uint8)
    for own, each in zip(scores, cuts, strict=True):
        passed += own >= each.passing[..., None]
    return np.asarray((passed >= needed).sum(axis=1))
