"""Each student's scores on several subtests, read for the joint model."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from pandas_mastery.arrays import Floats
from pandas_mastery.estimators.joint.populations import Sample
from pandas_mastery.estimators.joint.sums import Rows, Sums, bootstrap_masses, cell_keys, redrawn
from pandas_mastery.estimators.levels import Cuts
from pandas_mastery.frames.source import Part
from pandas_mastery.reading.exam import Exam
from pandas_mastery.reading.scale import Scale
from pandas_mastery.reading.sheet import Sheet


def row_reader(exams: list[Exam]) -> Callable[[Part], Rows]:
    return partial(_read, [(exam.sheet_of, exam.scale) for exam in exams])


def _read(subtests: list[tuple[Callable[[Part], Sheet], Scale]], part: Part) -> Rows:
    scores = []
    for read, scale in subtests:
        sheet = read(part)
        scores.append(scale.steps(sheet.totals[0].astype(np.float64)))
    ones = np.ones(len(sheet.present))
    heads, mass = (ones if each is None else each for each in (sheet.counts, sheet.mass))
    rows = Rows(np.arange(len(ones)), sheet.groups.codes, np.array(scores), heads, mass)
    return rows if sheet.present.all() else rows.take(np.flatnonzero(sheet.present))


def add_up(parts: list[list[Floats]]) -> list[Floats]:
    return [np.sum(each, axis=0) for each in zip(*parts, strict=True)]


@dataclass(frozen=True)
class Sampler:
    """Takes the `Sample` of some subtests, as it is or with its students reweighed."""

    exams: list[Exam]
    cuts: list[Cuts] = field(default_factory=list)  # without them, all are in one level
    needed: int = 1

    def observed(self) -> Sample:
        tallies, sums = [exam.tally for exam in self.exams], self._sums
        read = row_reader(self.exams)
        found = self.exams[0].source.fold(
            lambda part: sums(rows := read(part), [rows.mass]), add_up
        )
        return sums.sample(tallies, *found)

    def reweighed(self, n_draws: int, seed: int) -> Sample:
        """Draws of Rubin's Bayesian bootstrap, with all the groups of a draw together."""
        tallies = [exam.tally for exam in self.exams]
        sums = replace(self._sums, cells=[cell_keys(t.group, t.score, t.top) for t in tallies])
        read = row_reader(self.exams)
        found = self.exams[0].source.fold(
            lambda part: sums(rows := read(part), bootstrap_masses(rows, n_draws, seed)), add_up
        )
        return sums.sample(list(map(redrawn, tallies, found[2:])), *found[:2])

    @property
    def _sums(self) -> Sums:
        tops = np.array([exam.scale.top for exam in self.exams])
        units = np.array([float(exam.n_items) for exam in self.exams])
        return Sums(self.exams[0].counts.n_groups, tops, units, self.cuts, self.needed, [])
