"""A test for each pair of labels."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd

from pandas_mastery.arrays import Ints
from pandas_mastery.confirmatory.inputs import Inputs
from pandas_mastery.confirmatory.results import Job, Row
from pandas_mastery.errors import MasteryError
from pandas_mastery.permutation.comparison import Comparison
from pandas_mastery.permutation.outcome import Outcome, Procedure, run_test
from pandas_mastery.permutation.plan import Plan
from pandas_mastery.progress import part_of

_MOST_LABELS = 100  # in a group


def pairwise_job(inputs: Inputs, procedure: Procedure) -> Job:
    names = inputs.label_names
    rank = pd.Categorical(names).codes

    def job(groups: Sequence[Comparison], plan: Plan) -> list[Row]:
        # Distances are standardised over the whole group, as in its overall test.
        ready = [(group.prepared(), group.labels.codes) for group in groups if group.n]
        present = sorted({c for _, codes in ready for c in codes.tolist()}, key=rank.__getitem__)
        if len(present) > _MOST_LABELS:
            raise MasteryError(
                f"pairwise=True takes up to {_MOST_LABELS} labels in a group, not "
                f"{len(present):,}. Keep the rows of those that you want to compare."
            )
        if not (couples := list(combinations(present, 2))):
            lone = Outcome(sum(group.n for group in groups), note="There are no two labels.")
            return [Row(lone, (None, None))]
        plan.require_room(len(couples) * inputs.groups.count)
        plan = replace(plan, progress=part_of(plan.progress, 1 / len(couples)))
        return [
            Row(run_test(list(_of_labels(ready, a, b)), procedure, plan), (names[a], names[b]))
            for a, b in couples
        ]

    return job


def _of_labels(
    groups: Sequence[tuple[Comparison, Ints]], first: int, second: int
) -> Iterator[Comparison]:
    """The objects of two labels, in each group that has both."""
    for group, codes in groups:
        if first in codes and second in codes:
            yield group.subset(np.flatnonzero((codes == first) | (codes == second)))
