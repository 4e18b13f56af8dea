"""Verdicts that weigh several scores: a student's other subtests, and any retests."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass

import numpy as np

from pandas_mastery.arrays import Floats, Ints
from pandas_mastery.decisions.quotas.pooled import SharedFit, shared_loadings
from pandas_mastery.decisions.quotas.rows import Sampler, row_reader
from pandas_mastery.decisions.verdicts.columns import VALUES, verdict
from pandas_mastery.decisions.verdicts.retests import second_scores
from pandas_mastery.estimators.joint.factor import N_FACTORS
from pandas_mastery.estimators.joint.populations import chances_by_node
from pandas_mastery.estimators.joint.quota import n_states, reach
from pandas_mastery.estimators.joint.students import Belief, Weighed, weigh_students
from pandas_mastery.estimators.joint.sums import Rows
from pandas_mastery.estimators.levels import Cuts, between_tails
from pandas_mastery.estimators.model import Students
from pandas_mastery.frames.source import Part
from pandas_mastery.reading.cuts import CutScores
from pandas_mastery.reading.exam import Exam
from pandas_mastery.reading.scale import Scale


@dataclass(frozen=True)
class _Subtest:
    scale: Scale
    cut_scores: CutScores
    retest: int | None  # the column of second scores

    def sittings(self, part: Part, rows: Rows, first: Floats) -> Floats:
        if self.retest is None:
            return first[None]
        return np.array([first, second_scores(part, self.retest, self.scale)[rows.places]])

    def outcome(self, sittings: Floats) -> tuple[Floats, Ints]:
        """Points and level. Two sittings count as one test twice as long, at the cut as given."""
        passing, points = self.cut_scores.cuts.passing[0], self.scale.points(sittings)
        level = passing.searchsorted(sittings[0], "right")
        if self.retest is None:
            return points[0], level
        unrounded = np.minimum(self.cut_scores.shares[0] * self.scale.top - 1e-7, passing)
        again = np.isfinite(sittings[1])
        level[again] = unrounded.searchsorted(sittings[:, again].mean(axis=0), "right")
        return np.where(again, points.mean(axis=0), points[0]), level


@dataclass(frozen=True)
class Evidence:
    test: tuple[int, Hashable] | None
    read: Callable[[Part], Rows]
    subtests: list[_Subtest]
    beliefs: dict[int, Belief]  # of the subtests that could be fitted

    @classmethod
    def of(
        cls,
        exams: list[Exam],
        cut_scores: list[CutScores],
        fits: list[SharedFit | None],
        retests: list[int | None],
    ) -> "Evidence":
        fitted = {place: fit for place, fit in enumerate(fits) if fit is not None}
        cuts = [cut_scores[place].cuts for place in fitted]
        loadings = [0.0] * len(fitted)
        if len(fitted) > 1:
            sample = Sampler([exams[place] for place in fitted]).observed()
            loadings = shared_loadings(list(fitted.values()), sample)
        beliefs = {
            place: fit.belief(loading, _by_node(fit, own))
            for (place, fit), loading, own in zip(fitted.items(), loadings, cuts, strict=True)
        }
        subtests = list(map(_Subtest, [exam.scale for exam in exams], cut_scores, retests))
        return cls(exams[0].layout.test, row_reader(exams), subtests, beliefs)

    def by_subtest(self, part: Part) -> Floats:
        """Each subtest's verdicts: (subtest, value, row)."""
        values, rows, outcomes, runs = self._weigh(part, len(self.subtests), 0)
        for own, outcome in zip(values, outcomes, strict=True):
            own[:2, rows.places] = outcome
        for run in runs:
            for place, each in zip(self.beliefs, run.values, strict=True):
                subtest, (points, level) = self.subtests[place], outcomes[place]
                found = _students(run.averaged(each))
                values[place][:, rows.places[run.students]] = verdict(
                    points[run.students],
                    level[run.students],
                    subtest.scale.true_points(found.true_share),
                    found,
                    not subtest.cut_scores.cuts.unreachable[0],
                )
        return values

    def by_quota(self, needed: int, part: Part) -> Floats:
        """The one verdict on passing so many subtests, beside the total's points."""
        n_levels, n_subtests = self.subtests[0].cut_scores.cuts.n_levels, len(self.subtests)
        size = 4 * n_levels * N_FACTORS * n_states(needed, n_subtests)
        values, rows, outcomes, runs = self._weigh(part, 1, size)
        points = np.round(np.sum([points for points, _ in outcomes], axis=0), 9)
        level = np.sort([level for _, level in outcomes], axis=0)[-needed]
        reachable = sum(not each.cut_scores.cuts.unreachable[0] for each in self.subtests)
        for run in runs:
            true_score = np.sum(
                [
                    subtest.scale.true_points(run.averaged(each[:, :1])[:, 0])
                    for subtest, each in zip(self.subtests, run.values, strict=True)
                ],
                axis=0,
            )
            chances = run.averaged(reach([each[:, 1:] for each in run.values], needed))
            found = _students(np.column_stack([true_score, chances]))
            values[0][:, rows.places[run.students]] = verdict(
                points[run.students], level[run.students], true_score, found, reachable >= needed
            )
        return values

    def _weigh(
        self, part: Part, n_decisions: int, row_size: int
    ) -> tuple[Floats, Rows, list[tuple[Floats, Ints]], Iterator[Weighed]]:
        """Blank values, the students, each subtest's outcome, and the students' posteriors."""
        rows, own = self.read(part), part.where(self.test)
        sittings = [
            subtest.sittings(own, rows, first)
            for subtest, first in zip(self.subtests, rows.scores, strict=True)
        ]
        scores = [sittings[place] for place in self.beliefs]
        return (
            # Stored as the rows will be laid out: student by student.
            np.full((len(VALUES), len(own.frame), n_decisions), np.nan).transpose(2, 0, 1),
            rows,
            list(map(_Subtest.outcome, self.subtests, sittings)),
            weigh_students(list(self.beliefs.values()), rows.group, scores, row_size)
            if scores
            else iter(()),
        )


def _by_node(fit: SharedFit, cuts: Cuts) -> Floats:
    """The true score, then its place at each boundary, then a retest's chance at each."""
    true, reached = chances_by_node(fit.model, cuts, 0)
    return np.column_stack([fit.model.grid.nodes, true[:, 0], reached[:, 0]]).T


def _students(means: Floats) -> Students:
    true, retest = np.split(means[:, 1:], 2, axis=1)
    return Students(means[:, 0], between_tails(true), between_tails(retest))
