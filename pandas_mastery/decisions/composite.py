"""One score made of several subtests, whose error is that of stratified alpha."""

import math
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, fields, replace
from fractions import Fraction
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd

from pandas_mastery.errors import MasteryError
from pandas_mastery.estimators.tally import MOST_ITEMS, Tally
from pandas_mastery.frames.source import Part
from pandas_mastery.reading import counting
from pandas_mastery.reading.exam import Exam
from pandas_mastery.reading.marks import Marks
from pandas_mastery.reading.scale import CONTINUOUS_STEPS, Scale
from pandas_mastery.reading.sheet import Sheet


@dataclass(frozen=True, eq=False, kw_only=True)
class Composite(Exam):
    step_worths: dict[Hashable, float]  # what a step of each subtest adds to the score
    is_weighted: bool

    @cached_property
    def tally(self) -> Tally:
        return self._stratified(super().tally, lambda subtest: subtest.tally)

    @cached_property
    def whole(self) -> Tally:
        return self._stratified(super().whole, lambda subtest: subtest.whole)

    def _stratified(self, tally: Tally, of: Callable[[Exam], Tally]) -> Tally:
        """The subtests' errors are independent, so their variances add."""
        errors = [
            np.multiply(of(self.subtests[name]).error_variance, (worth / self.scale.step) ** 2)  # type: ignore[arg-type]
            for name, worth in self.step_worths.items()
        ]
        return tally.with_error(np.sum(errors, axis=0))

    @property
    def sheet_of(self) -> Callable[[Part], Sheet]:
        read = super().sheet_of
        if not self.is_weighted:
            return read
        subtests = [(self.subtests[name], worth) for name, worth in self.step_worths.items()]
        return partial(_weighted_sheet, read, [(e.places, e.scale, w) for e, w in subtests])

    def own(self, given: Any, keyword: str) -> Any:
        is_named = isinstance(given, Mapping) or (
            isinstance(given, pd.Series) and not isinstance(given.index, pd.RangeIndex)
        )
        if keyword != "levels" and is_named and self.subtests.keys() & set(given.keys()):
            raise MasteryError(
                f"This rule= makes one score, so it takes one {keyword}=. For one per subtest, "
                'pass rule="all".'
            )
        return super().own(given, keyword)


def total_of(exam: Exam) -> Composite:
    """The sum of the points."""
    worths = {name: subtest.scale.step for name, subtest in exam.subtests.items()}
    return exam.tally.kept.once("total", lambda: _composite(exam, worths, is_weighted=False))


def weighted(exam: Exam, weights: dict[Hashable, float]) -> Composite:
    """The weighted mean of the subtests' shares, from 0 to 1."""
    return exam.tally.kept.once(tuple(weights.items()), lambda: _weighted(exam, weights))


def _composite(exam: Exam, worths: dict[Hashable, float], *, is_weighted: bool) -> Composite:
    same = {field.name: getattr(exam, field.name) for field in fields(exam) if field.init}
    return Composite(**same, step_worths=worths, is_weighted=is_weighted)


def _weighted(exam: Exam, weights: dict[Hashable, float]) -> Composite:
    scales, most = [exam.subtests[name].scale for name in weights], max(weights.values())
    ratios = [Fraction(weight / most).limit_denominator(10**9) for weight in weights.values()]
    whole = sum(ratios)
    worths = [ratio / whole / int(scale.top) for ratio, scale in zip(ratios, scales, strict=True)]
    # The score moves in steps where the weights and lengths are simple, and a tie then passes.
    top = math.lcm(*(worth.denominator for worth in worths))
    scale = Scale(0, 1, 1 / CONTINUOUS_STEPS, discrete=False)
    if top <= MOST_ITEMS and all(own.discrete for own in scales):
        counts_items = len(set(worths)) == 1 and all(own.right_wrong for own in scales)
        scale = Scale(0, 1, 1 / top, right_wrong=counts_items)
    made = _composite(exam, dict(zip(weights, map(float, worths), strict=True)), is_weighted=True)
    read = made.sheet_of
    found = exam.source.fold(lambda part: counting.count(read(part), itemised=False), counting.add)
    counts = replace(exam.counts, group=found.group, totals=found.totals, count=found.count)
    return replace(made, counts=counts, scale=scale)


def _weighted_sheet(
    read: Callable[[Part], Sheet], subtests: list[tuple[list[int] | None, Scale, float]], part: Part
) -> Sheet:
    sheet = read(part)
    score = np.zeros((1, len(sheet.present)))
    for places, scale, worth in subtests:
        score += worth * scale.steps(sheet.of_items(places).totals[0].astype(np.float64))
    return replace(sheet, forms=[Marks(score, None, None, np.ones(1))], graded=None, is_pool=False)
