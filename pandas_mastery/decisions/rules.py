"""Reads `rule=`, which makes one decision of a test's subtests."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
import pandas as pd

from pandas_mastery.decisions.composite import Composite, total_of, weighted
from pandas_mastery.errors import MasteryError, listing, require_number, show, suggestion
from pandas_mastery.reading.cuts import CutList, CutScores, Levels
from pandas_mastery.reading.exam import Exam
from pandas_mastery.reading.keywords import Numbers
from pandas_mastery.reading.record import Record

PassRule: TypeAlias = Literal["all", "total"] | int | Numbers | None


@dataclass(frozen=True)
class Quota:
    """A student must pass so many of two or more subtests."""

    total: Composite
    subtests: dict[Hashable, Exam]
    needed: int

    def cut_scores(self, cut: CutList, levels: Levels, true_cut: CutList) -> list[CutScores]:
        """Each subtest's cuts. The nth cuts of all the subtests make one classification."""
        if cut is None and levels is None:
            raise MasteryError('This rule= needs a cut, such as "70%" or a dict by subtest.')
        asked = [exam.cut_scores(cut, levels, true_cut) for exam in self.subtests.values()]
        for name, own in zip(self.subtests, asked, strict=True):
            if own.cuts.passing.shape != asked[0].cuts.passing.shape:
                raise MasteryError(
                    f"Under this rule=, every subtest needs as many cuts as the others, but "
                    f"{show(next(iter(self.subtests)))} has {asked[0].cuts.passing.size} and "
                    f"{show(name)} has {own.cuts.passing.size}."
                )
        return asked


def level_names(asked: list[CutScores]) -> list[object]:
    """The subtests' own names for the levels, or numbers where their names differ."""
    if all(own.names == asked[0].names for own in asked):
        return asked[0].names
    return [f"level {level}" for level in range(len(asked[0].names))]


def decided(record: Record, exam: Exam, rule: PassRule) -> Exam | Quota:
    """What is decided on, in one of a record's exams."""
    if rule is None:
        return exam
    subtests = exam.subtests
    if not subtests:
        raise MasteryError("rule= makes one decision of several subtests, so it needs subtests=.")
    if isinstance(rule, Mapping | pd.Series):
        if isinstance(rule, pd.Series) and rule.index.has_duplicates:
            twice = listing(rule.index[rule.index.duplicated()].unique())
            raise MasteryError(f"rule= has several weights for {twice}. Give each subtest one.")
        weights = _weights(record, exam, dict(rule.items()))
        _require_items({name: subtests[name] for name in weights})
        return weighted(exam, weights)
    is_number = isinstance(rule, int | np.integer) and not isinstance(rule, bool)
    if not is_number and not (isinstance(rule, str) and rule in ("all", "total")):
        raise MasteryError(
            f'rule= takes "all", a whole number of subtests to pass, "total" or a dict of weights, '
            f"not {show(rule)}.{suggestion(rule, ['all', 'total'])}"
        )
    _require_items(subtests)
    if rule == "total":
        return total_of(exam)
    needed = len(subtests) if isinstance(rule, str) else int(rule)
    if not 1 <= needed <= len(subtests):
        where = "".join(f" in test {show(label)}" for label in exam.labels.values())
        raise MasteryError(
            f"rule={needed} must be from 1 to the number of subtests, which{where} is "
            f"{len(subtests)}: {listing(subtests)}."
        )
    if len(subtests) == 1:
        return next(iter(subtests.values()))
    return Quota(total_of(exam), subtests, needed)


def require_subtests(record: Record, names: list[Hashable], keyword: str) -> None:
    known = dict.fromkeys(name for exam in record.exams for name in exam.subtests)
    if strays := [name for name in names if name not in known]:
        raise MasteryError(
            f"{keyword}= names {show(strays[0])}, which is not among the subtests: "
            f"{listing(known)}.{suggestion(strays[0], known)}"
        )


def _weights(record: Record, exam: Exam, given: dict[Hashable, float]) -> dict[Hashable, float]:
    """The weights that are above 0."""
    require_subtests(record, list(given), "rule")
    if lacking := [name for name in exam.subtests if name not in given]:
        raise MasteryError(f"rule= has no weight for {listing(lacking)}. Give 0 to leave one out.")
    weights: dict[Hashable, float] = {}
    for name in exam.subtests:
        weight = require_number(f"The weight of {show(name)} in rule", given[name])
        if weight < 0:
            raise MasteryError(f"rule= gives {show(name)} a negative weight, {show(weight)}.")
        weights |= {name: weight} if weight else {}
    if not weights:
        raise MasteryError("rule= gives every subtest a weight of 0.")
    return weights


def _require_items(subtests: dict[Hashable, Exam]) -> None:
    lone = [name for name, exam in subtests.items() if exam.n_items < 2]
    if lone and len(subtests) > 1:
        raise MasteryError(
            f"rule= needs each subtest's error of measurement, and one item does not show it: "
            f"{listing(lone)}. Join such a subtest to another."
        )
