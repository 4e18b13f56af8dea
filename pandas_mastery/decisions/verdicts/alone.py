"""Verdicts from one score, by any method that speaks of single students."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass

import numpy as np

from pandas_mastery.arrays import Floats, Ints
from pandas_mastery.decisions.verdicts.columns import VALUES, verdict
from pandas_mastery.estimators.batching import watched_blocks
from pandas_mastery.estimators.levels import Cuts
from pandas_mastery.estimators.model import Method
from pandas_mastery.frames.source import Part
from pandas_mastery.reading.exam import Exam


@dataclass(frozen=True)
class ByCell:
    """The values for each cell of a tally, to be looked up by any rows."""

    test: tuple[int, Hashable] | None
    cells_of: Callable[[Part], Ints]
    values: Floats  # (value, cell), and last a blank for the rows that are in no cell

    @classmethod
    def of(cls, exam: Exam, cuts: Cuts, method: Method) -> "ByCell":
        tally, scale = exam.tally, exam.scale
        level = np.searchsorted(cuts.passing[0], tally.score, "right")
        values = np.full((len(VALUES), len(level) + 1), np.nan)
        points = exam.reported_scores
        values[:2, :-1] = points, level
        for groups, model in watched_blocks(method, tally, cuts.width):
            cells, found = tally.cells_of(groups), model.students(cuts)
            true_score = scale.true_points(found.true_share)
            values[:, cells] = verdict(
                points[cells], level[cells], true_score, found, not cuts.unreachable[0]
            )
        values[2:, :-1] = [exam.as_reported(column) for column in values[2:, :-1]]
        return cls(exam.layout.test, exam.cells_of, values)

    @property
    def is_fitted(self) -> bool:
        return not np.isnan(self.values[2]).all()

    def __call__(self, part: Part) -> Floats:
        return self.values[:, self.cells_of(part)[part.where(self.test).rows]]


def each_alone(subtests: list[ByCell], part: Part) -> Floats:
    return np.array([subtest(part) for subtest in subtests])
