"""Chooses the reorderings, and refuses what is out of reach before any work is done."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from pandas_mastery.arrays import Floats, Seed
from pandas_mastery.errors import MasteryError
from pandas_mastery.permutation import diagonals, enumeration, kernel, sampling
from pandas_mastery.permutation.correlation import Crossing
from pandas_mastery.permutation.pairs.base import TINY, joint_classes, require_storable
from pandas_mastery.progress import Progress, part_of

METHODS = ("auto", "exact", "monte-carlo", "moments")
MOST_ARRANGEMENTS = 10**8
MOST_KEPT = 10**7
_MOST_ORDER_ENTRIES = 5 * 10**8  # the random orders are held in memory


@dataclass(frozen=True)
class Plan:
    """What the caller asked for."""

    method: str = "auto"
    n_resamples: int = 9999
    rng: Seed = None
    keep_values: bool = False
    progress: Progress = lambda share: None

    @property
    def most(self) -> int:
        return MOST_KEPT if self.keep_values else MOST_ARRANGEMENTS

    def require_room(self, tests: int) -> None:
        if self.keep_values and tests * self.n_resamples > MOST_ARRANGEMENTS:
            raise MasteryError(
                f"{tests:,} tests' distributions would have over {MOST_ARRANGEMENTS:,} rows. "
                "Lower n_resamples, or take a few groups at a time."
            )


@dataclass(frozen=True)
class Arrangements:
    """The arrangements of one group: all of them, or a grid that begins with the observed one."""

    crossing: Crossing
    count: int
    blocks: enumeration.Blocks
    shifted: bool = False

    def terms(self, progress: Progress) -> Iterator[Floats]:
        first, second = self.crossing.first, self.crossing.second
        side = diagonals.most_orders(first, second, self.shifted)
        per_cell = (self.crossing.n if self.shifted else 1) / self.count
        for all_left, all_right in self.blocks:
            for top in range(0, len(all_left), side):
                for start in range(0, len(all_right), side):
                    left, right = all_left[top : top + side], all_right[start : start + side]
                    advance = part_of(progress, len(left) * len(right) * per_cell)
                    yield self.crossing.terms(
                        kernel.products(
                            first, second, left, right, shifted=self.shifted, progress=advance
                        )
                    )


@dataclass(frozen=True)
class Schedule:
    """What will be done for one test."""

    plan: Plan
    method: str
    count: int  # of the arrangements to visit; for "moments", of those that exist
    grids: Sequence[Arrangements] = ()
    generator: np.random.Generator | None = None

    def terms(self) -> Iterator[Floats]:
        """The terms of all the arrangements, a block at a time."""
        if len(self.grids) == 1:
            return self.grids[0].terms(self.plan.progress)
        return iter([self._summed_over_groups()])

    def _summed_over_groups(self) -> Floats:
        advance, total = part_of(self.plan.progress, 1 / len(self.grids)), np.zeros(1)
        for grid in self.grids:
            terms = np.concatenate(list(grid.terms(advance)), axis=-1)
            if self.generator is None:
                total = (total[..., None] + terms[..., None, :]).reshape(*terms.shape[:-1], -1)
            else:
                # Grids of different shapes pair off exchangeably only in a random order.
                others = self.generator.permutation(grid.count - 1)[: self.count - 1]
                total = total + terms[..., np.append(0, 1 + others)]
        return total


def schedule(crossings: Sequence[Crossing], plan: Plan) -> Schedule:
    """Plan to reorder each group's objects within their strata."""
    most = plan.most
    if len(crossings) > 1:  # every arrangement's terms are held until the last group is done
        most = MOST_KEPT // len(crossings[0].first) // len(crossings[0].second)
    if plan.method != "monte-carlo" and not (plan.method == "auto" and _too_many(crossings, plan)):
        everything = [_enumerated(crossing) for crossing in crossings]
        log_count = math.fsum(log for log, _ in everything)
        count = round(math.exp(min(log_count, 700)))
        if plan.method == "moments":
            _require_moments(crossings)
            return Schedule(plan, "moments", count)
        if plan.method == "exact" or count <= plan.n_resamples:
            _require_countable(count, log_count, most)
            return Schedule(plan, "exact", count, [grid for _, grid in everything])
    if plan.n_resamples > most:
        raise MasteryError(f"combine=True takes at most {most:,} resamples here. Ask for fewer.")
    generator = np.random.default_rng(plan.rng)
    grids = [_sampled(crossing, plan.n_resamples + 1, generator) for crossing in crossings]
    count = grids[0].count if len(grids) == 1 else plan.n_resamples + 1
    return Schedule(plan, "monte-carlo", count, grids, generator)


def _too_many(crossings: Sequence[Crossing], plan: Plan) -> bool:
    """Whether even a low count of the arrangements is past `n_resamples`."""
    log_count = 0.0
    for crossing in crossings:
        log_count += min(
            enumeration.log_arrangements(side[0].rough_classes(), crossing.strata)
            for side in (crossing.first, crossing.second)
        )
        if log_count > math.log(plan.n_resamples + 1):
            return True
    return False


def _enumerated(crossing: Crossing) -> tuple[float, Arrangements]:
    """Arrange whichever side has fewer distinct arrangements. Their logarithm comes first."""
    classes = joint_classes(crossing.second), joint_classes(crossing.first)
    logs = [enumeration.log_arrangements(side, crossing.strata) for side in classes]
    simpler = logs.index(min(logs))
    blocks = enumeration.enumerate_all(classes[simpler], crossing.strata)
    if simpler:
        blocks = ((right, left) for left, right in blocks)
    return min(logs), Arrangements(crossing, round(math.exp(min(*logs, 700))), blocks)


def _sampled(crossing: Crossing, count: int, generator: np.random.Generator) -> Arrangements:
    """Use shifts unless they would cross strata, or a sparse matrix is quicker without them."""
    first, second, n = crossing.first, crossing.second, crossing.n
    plain = sampling.grid_shape(count, (1.0, 1.0, 2.0))
    sparse = n > TINY and kernel.by_edges(first, second, *plain)
    shape = sampling.grid_shape(-(-count // n), diagonals.unit_costs(first, second, True))
    shifted = crossing.strata is None
    if shifted and sparse:
        by_shifts = diagonals.cost(first, second, *shape, True)
        shifted = by_shifts < kernel.unshifted_cost(first, second, *plain)
    if not shifted:
        row, column, _ = diagonals.unit_costs(first, second, False)
        shape = plain if sparse else sampling.grid_shape(count, (row, column, row + column))
    if sum(shape) * n > _MOST_ORDER_ENTRIES:
        raise MasteryError(
            f"The random orders of {n:,} objects would take {sum(shape) * n * 4 / 1e9:,.0f} GB. "
            "Lower n_resamples: a quarter as many take half the memory."
        )
    blocks = (sampling.draw(shape, n, crossing.strata, generator) for _ in range(1))
    return Arrangements(crossing, math.prod(shape) * (n if shifted else 1), blocks, shifted)


def _require_moments(crossings: Sequence[Crossing]) -> None:
    if any(crossing.strata is not None for crossing in crossings):
        raise MasteryError("method='moments' has no formula for strata. Use method='auto'.")
    largest = max(crossing.n for crossing in crossings)
    require_storable(largest, "method='moments'", "Use method='monte-carlo'.")


def _require_countable(count: int, log_count: float, most: int) -> None:
    if count > most:
        amount = f"{count:,}" if count < 10**10 else f"about 10^{log_count / math.log(10):.0f}"
        raise MasteryError(
            f"There are {amount} arrangements, and method='exact' stops at {most:,}. "
            "Use method='monte-carlo', which is also a valid test."
        )
