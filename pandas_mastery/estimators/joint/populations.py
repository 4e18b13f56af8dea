"""A pass rule's tables for groups that stand alone, each with its own true scores and loadings."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from pandas_mastery.arrays import Floats, Ints, Mask
from pandas_mastery.estimators.batching import Findings, evaluate
from pandas_mastery.estimators.joint.factor import FACTOR_SHARES, N_RANKS, Ranks, given_factor
from pandas_mastery.estimators.joint.loadings import N_MOMENTS, Moments, fit_loadings, moments_of
from pandas_mastery.estimators.joint.quota import Pair, at_least, n_states, pack, quota_tables
from pandas_mastery.estimators.levels import Cuts, membership
from pandas_mastery.estimators.model import Figures, Method, Model, Notes
from pandas_mastery.estimators.models.grid import GridModel
from pandas_mastery.estimators.tally import Tally
from pandas_mastery.progress import watched

_HELD_AT_ONCE = 16_000_000
_IN_THE_CACHE = 400_000


@dataclass(frozen=True)
class Policy:
    """What is asked of a student, and which tables are wanted: False for retest, True for truth."""

    cuts: list[Cuts]  # by subtest
    needed: int
    retakes: int
    against_truth: tuple[bool, ...]

    @property
    def shape(self) -> tuple[int, int]:
        """The numbers of classifications, and of boundaries in each."""
        return self.cuts[0].count, self.cuts[0].n_levels - 1

    @property
    def unreachable(self) -> Mask:
        """The classifications in which too few subtests have a true cut that can be reached."""
        return np.asarray(np.sum([~cuts.unreachable for cuts in self.cuts], axis=0) < self.needed)

    @property
    def n_values(self) -> int:
        """That `pack` makes for one table."""
        count, side = self.shape
        return count * side * (side + 2)

    @property
    def row_size(self) -> int:
        """The numbers that one row's table holds at once."""
        states = n_states(self.needed, len(self.cuts)) ** 2
        return self.n_values * len(FACTOR_SHARES) * (len(self.cuts) + states)

    def pairs(self, values: list[Floats], table: int) -> list[Pair]:
        """One table's share of each subtest's (row, value, factor) array."""
        own = slice(table * self.n_values, (table + 1) * self.n_values)
        return [Pair.unpack(each[:, own], self.shape) for each in values]

    def blank_tables(self, n_groups: int) -> Floats:
        count, side = self.shape
        return np.full((len(self.against_truth), n_groups, count, side + 1, side + 1), np.nan)


class Sample(NamedTuple):
    """All that the joint model knows of the groups."""

    tallies: list[Tally]  # by subtest
    units: Floats  # what each subtest's top counts for in the covariances
    covariances: Floats  # (subtest, group): with the sum of the other subtests, divided by N
    observed: Floats  # (group, classification, level): the shares that the rule places there

    def take(self, groups: Ints) -> "Sample":
        if len(groups) == len(self.observed):
            return self
        tallies = [tally.take(groups) for tally in self.tallies]
        return Sample(tallies, self.units, self.covariances[:, groups], self.observed[groups])


def chances_by_node(model: GridModel, cuts: Cuts, retakes: int) -> tuple[Floats, Floats]:
    """Of a true score at each boundary, and of reaching it in 1 + `retakes` sittings."""
    true = at_least(membership(model.grid.node_edges, cuts.true))
    return true, 1 - (1 - at_least(model.node_levels(cuts))) ** (retakes + 1)


def runs(n_rows: int, row_size: int, most: int) -> Iterator[Ints]:
    """Divide rows into runs that hold about `most` numbers."""
    step = max(most // row_size, 1)
    each = (np.arange(start, min(start + step, n_rows)) for start in range(0, n_rows, step))
    return watched(each, lambda run: len(run) / n_rows)


class Tables(NamedTuple):
    shares: Floats  # (table, group, classification, level, level)
    notes: Notes
    unfitted: Mask  # (subtest, group)


def population_tables(
    sample: Sample, methods: list[Method], policy: Policy, looseness: float = 1
) -> Tables:
    """Fit each group's subtests, and join them."""
    n_groups = len(sample.observed)
    found = Tables(policy.blank_tables(n_groups), {}, np.zeros_like(sample.covariances, np.bool_))
    # Under retakes, the first sitting's truth table ties the figures to the observed decisions.
    asked = [(against, policy.retakes) for against in policy.against_truth]
    if policy.retakes and policy.shape[1] == 1 and any(policy.against_truth):
        asked.append((True, 0))
    size = len(asked) * policy.n_values * N_RANKS * len(policy.cuts)
    for groups in runs(n_groups, size, _HELD_AT_ONCE):
        own = sample.take(groups)
        fits = list(map(partial(_fit, asked=asked), own.tallies, methods, policy.cuts))
        tables = _join(own, fits, policy, len(asked), looseness)
        for place, against_truth in enumerate(policy.against_truth):
            table = tables[place]
            if against_truth and (not policy.retakes or policy.shape[1] == 1):
                table = _as_observed(table, tables[asked.index((True, 0))], own.observed)
            found.shares[place, groups] = table
        found.unfitted[:, groups] = [~fit.fitted for fit in fits]
        for text, applies in (note for fit in fits for note in fit.notes.items()):
            found.notes.setdefault(text, np.zeros(n_groups, np.bool_))[groups] |= applies
    return found


def _fit(tally: Tally, method: Method, cuts: Cuts, asked: list[tuple[bool, int]]) -> Findings:
    def measure(model: Model) -> Figures:
        fit, values = model.on_grid(), []
        for against_truth, retakes in asked:
            true, reached = chances_by_node(fit, cuts, retakes)
            values.append(pack(true if against_truth else reached, reached))
        ranks = Ranks.of(fit.prior)
        means = ranks.means(fit.prior, np.concatenate(values))
        return {"ranks": means, "moments": moments_of(fit, ranks)}

    n_values = len(asked) * cuts.count * (cuts.n_levels**2 - 1)
    shapes = {"ranks": (n_values, N_RANKS), "moments": (N_MOMENTS,)}
    return evaluate(method, tally, measure, shapes, cuts.width)


def _join(
    sample: Sample, fits: list[Findings], policy: Policy, n_tables: int, looseness: float
) -> Floats:
    moments = Moments.of(np.array([fit.figures["moments"] for fit in fits]), sample.units)
    tally = sample.tallies[0]
    loadings = fit_loadings(moments, tally.corrected(sample.covariances, 1), tally.size, looseness)
    chances = [
        given_factor(fit.figures["ranks"], own) for fit, own in zip(fits, loadings, strict=True)
    ]
    tables = replace(policy, against_truth=(False,) * n_tables).blank_tables(tally.n_groups)
    for groups in runs(tally.n_groups, policy.row_size, _IN_THE_CACHE):
        rows = slice(groups[0], groups[-1] + 1)
        for place, table in enumerate(tables):
            pairs = policy.pairs([each[rows] for each in chances], place)
            table[rows] = quota_tables(pairs, policy.needed, FACTOR_SHARES)
    return tables


def _as_observed(final: Floats, first: Floats, observed: Floats) -> Floats:
    """Weigh a truth table's students so that their first decisions have the observed shares."""
    expected = first.sum(axis=-2, keepdims=True)
    # A trace of right decisions stands in where the model expects nobody.
    trace = 1e-12 * np.eye(first.shape[-1])
    weights = observed[..., None, :] / (expected + 1e-12)
    # Those whom a retake moved up were first in the lowest level.
    return np.asarray((first + trace) * weights + (final - first) * weights[..., :1])
