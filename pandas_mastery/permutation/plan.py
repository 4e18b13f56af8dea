"""Chooses the reorderings, and refuses what is out of reach before any work is done."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from pandas_mastery.arrays import Ints, Seed
from pandas_mastery.errors import MasteryError
from pandas_mastery.permutation import enumeration, sampling
from pandas_mastery.permutation.comparison import Comparison
from pandas_mastery.permutation.kernel import cost_ratio
from pandas_mastery.permutation.pairs.base import require_storable

METHODS = ("auto", "exact", "monte-carlo", "moments")
MOST_ARRANGEMENTS = 10**8
_MOST_KEPT = 10**7
_MOST_ORDER_ENTRIES = 5 * 10**8  # the random orders are held in memory


@dataclass(frozen=True)
class Plan:
    """What the caller asked for."""

    method: str = "auto"
    n_resamples: int = 9999
    rng: Seed = None
    keep_values: bool = False
    progress: Callable[[float], None] = lambda share: None  # is told each further share done

    @property
    def most(self) -> int:
        return _MOST_KEPT if self.keep_values else MOST_ARRANGEMENTS


@dataclass(frozen=True)
class Schedule:
    """What will be done for one pair of matrices."""

    comparison: Comparison
    plan: Plan
    method: str
    count: int  # of the arrangements to visit; for "moments", of those that exist
    stratified: bool
    blocks: sampling.Blocks


def schedule(comparison: Comparison, strata: Ints, plan: Plan) -> Schedule:
    """Plan to reorder the objects within their strata."""
    q, c = comparison.proximity, comparison.structure
    strata = np.unique(strata, return_inverse=True)[1]
    classes = c.classes(), q.classes()
    logs = [enumeration.log_arrangements(side, strata) for side in classes]
    count, method = round(math.exp(min(*logs, 700))), plan.method
    if method == "auto":
        method = "exact" if count <= plan.n_resamples else "monte-carlo"
    blocks: sampling.Blocks = iter(())
    if method == "moments":
        if strata.any():
            raise MasteryError("method='moments' has no formula for strata. Use method='auto'.")
        require_storable(q.n, "method='moments'", "Use method='monte-carlo'.")
    elif method == "exact":
        _require_countable(count, min(logs), plan.most)
        simpler = logs.index(min(logs))
        blocks = enumeration.enumerate_all(classes[simpler], strata)
        if simpler:
            blocks = ((right, left) for left, right in blocks)
    else:
        shape = sampling.grid_shape(plan.n_resamples, cost_ratio(q, c))
        _require_drawable(shape, q.n)
        blocks = sampling.draw(shape, strata, np.random.default_rng(plan.rng))
        count = math.prod(shape)
    return Schedule(comparison, plan, method, count, bool(strata.any()), blocks)


def _require_countable(count: int, log_count: float, most: int) -> None:
    if count > most:
        amount = f"{count:,}" if count < 10**10 else f"about 10^{log_count / math.log(10):.0f}"
        raise MasteryError(
            f"There are {amount} arrangements, and method='exact' stops at {most:,}. "
            "Use method='monte-carlo', which is also a valid test."
        )


def _require_drawable(shape: tuple[int, int], n: int) -> None:
    if sum(shape) * n > _MOST_ORDER_ENTRIES:
        raise MasteryError(
            f"The random orders of {n:,} objects would take {sum(shape) * n * 4 / 1e9:,.0f} GB. "
            "Lower n_resamples: a quarter as many take half the memory."
        )
