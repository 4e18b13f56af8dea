"""The shape that every estimator has."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeAlias

import numpy as np

from pandas_mastery.arrays import Floats, Mask
from pandas_mastery.estimators.levels import Cuts
from pandas_mastery.estimators.tally import Tally

if TYPE_CHECKING:
    from pandas_mastery.estimators.models.grid import GridModel

Notes: TypeAlias = dict[str, Mask]  # each text with the groups, or cells, to which it applies
Figures: TypeAlias = dict[str, Floats]
Ability: TypeAlias = Literal["truth", "score_shares", "students", "lengthen"]
Extension: TypeAlias = Literal["retaken", "on_grid"]

NO_STUDENTS = "no students"
ONE_STUDENT = "one student is too few to estimate from"
ONE_ITEM = "one item has no reliability"
EQUAL_SCORES = "the scores do not vary, so they have no reliability"
NO_SPREAD = "the scores vary no more than error would, so all are given one true score"
FULL_SPREAD = "the reliability estimate is 1 or more, and is taken as 1"
MOSTLY_PRIOR = "these few scores say too little of a retest, so its figures would be mostly prior"


class Students(NamedTuple):
    """What is believed of a student in each cell of the tally, under one classification."""

    true_share: Floats  # the expected true score, as a share of the scale
    true_levels: Floats  # (cell, level)
    retest_levels: Floats  # (cell, level)


@dataclass(frozen=True, kw_only=True)
class Model(ABC):
    """What a method believes about a block of groups. Arrays have the group first.

    Every model gives `retest`. It has an `Ability` or `Extension` if it overrides that method.
    """

    tally: Tally
    reliability: Floats
    notes: Notes = field(default_factory=dict)
    retakes: int = 0  # further sittings, of which a student's best level stands

    @classmethod
    def can(cls, ability: Ability | Extension) -> bool:
        return getattr(cls, ability) is not getattr(Model, ability)

    @abstractmethod
    def retest(self, cuts: Cuts) -> Floats:
        """Shares by (group, classification, level on one form, level on another)."""

    def truth(self, cuts: Cuts) -> Floats:
        """Shares by (group, classification, true level, observed level)."""
        return np.full((self.tally.n_groups, cuts.count, cuts.n_levels, cuts.n_levels), np.nan)

    def reachable_truth(self, cuts: Cuts) -> Floats:
        return np.where(cuts.unreachable[:, None, None], np.nan, self.truth(cuts))

    @property
    def sem(self) -> Floats:
        """The standard error of measurement that goes with `reliability`, in steps."""
        tally = self.tally
        variance = tally.corrected(tally.variance) * np.maximum(1 - self.reliability, 0)
        return np.where(np.isnan(variance), tally.sem, np.sqrt(variance))

    @property
    def effective_length(self) -> Floats:
        """The number of binomial items whose error would equal the model's."""
        return self.tally.effective_length()

    @property
    def n_bytes(self) -> int:
        parts = [*vars(self).values(), *vars(self.tally).values()]
        return sum(part.nbytes for part in parts if isinstance(part, np.ndarray))

    def parameters(self) -> Floats:
        """The degrees of freedom that the fit took from the scores."""
        return np.full(self.tally.n_groups, 2.0)

    def score_shares(self, edges: Floats) -> Floats:
        """The fitted share of students in each score bin."""
        raise NotImplementedError

    def students(self, cuts: Cuts) -> Students:
        """Each score's true score and chances, under the first classification."""
        raise NotImplementedError

    def lengthen(self, cuts: Cuts, factors: Floats, against_truth: bool) -> Floats:
        """The `retest` or `truth` tables of one classification on tests so many times as long.

        The result is by (group, factor, level, level), and the true scores stay as they are.
        """
        raise NotImplementedError

    def retaken(self, retakes: int) -> "Model":
        """The same fit, with `retest` and `truth` tables of the best level over the sittings."""
        raise NotImplementedError

    def on_grid(self) -> "GridModel":
        """The fit as true scores on a grid, on which further evidence can be weighed."""
        raise NotImplementedError

    def reported(self, retest: Floats) -> Floats:
        """Blank what is said of a retest for the groups in which it would be mostly prior."""
        withheld = self.notes.get(MOSTLY_PRIOR)
        if withheld is None or not np.count_nonzero(withheld):
            return retest
        return np.where(withheld.reshape(-1, *[1] * (retest.ndim - 1)), np.nan, retest)

    def supports_kappa(self, cuts: Cuts) -> Mask:
        """Where kappa rests on the scores and not on a prior, by (group, classification)."""
        return np.ones((1, 1), dtype=np.bool_)

    def description(self) -> Figures:
        """The fitted parameters that an auditor would check. True scores are shares."""
        return {}

    @property
    def rounded_length(self) -> float:
        """The items of the test to which the cuts are moved, or NaN if they stay as they are."""
        return np.nan

    def cell_tables(self, cuts: Cuts, against_truth: bool) -> Floats | None:
        """What a student in each cell adds to `retest` or `truth` directly, with the fit held.

        The result is by (cell, classification, level, level). It is None where the tables depend
        on the scores only through the fit.
        """
        return None

    def cell_average(self, values: Floats) -> Floats:
        """Average (cell, ...) values over each group's students."""
        tally = self.tally
        sums = np.add.reduceat(values.T * tally.count, tally.starts[:-1], axis=-1)
        return np.asarray(sums / tally.size).T

    def true_score_variance(self, cuts: Cuts, slopes: Floats, against_truth: bool) -> Floats | None:
        """The doubt in a figure that comes of not knowing these very students' true scores.

        `slopes` is what each entry of the tables adds to the figure. The result is by (group,
        classification), or None where the figures describe a population.
        """
        return None


def _one_batch(tally: Tally) -> Floats:
    return np.zeros(tally.n_groups)


@dataclass(frozen=True)
class Method:
    """An estimator, and what it needs."""

    name: str
    model: type[Model]  # what `fit` returns
    fit: Callable[[Tally, int], Model]  # takes the groups of one batch, and its key
    footprint: Callable[[Tally, int], float]  # the numbers that one group's fit holds at once
    # Groups with one key share their error model, and are fitted together. NaN: cannot be fitted.
    batches: Callable[[Tally], Floats] = _one_batch
    needs_right_wrong: bool = True
    needs_two_forms: bool = False
    takes_reliability: bool = True
    fewest_students: int = 2
    moments: int | None = None  # how many of the scores' moments decide the fit, if only they do
    rough_fit: Callable[[Tally, int], Model] | None = None  # with less bias, for intervals

    @property
    def rough(self) -> "Method":
        return self if self.rough_fit is None else replace(self, fit=self.rough_fit)


def usable_reliability(reliability: Floats) -> tuple[Floats, Notes]:
    """Bring a reliability within 0 and 1, as the classical models need it."""
    flat, full = ~(reliability > 0), reliability >= 1
    return np.where(flat, 0.0, np.minimum(reliability, 1 - 1e-9)), {
        NO_SPREAD: flat,
        FULL_SPREAD: full,
    }


def given_two_items(tally: Tally) -> Floats:
    """The `batches` of a method that needs an internal reliability."""
    return np.full(tally.n_groups, 0.0 if tally.top >= 2 else np.nan)
