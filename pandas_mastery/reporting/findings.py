"""What the page says of one test, taken from the public tables."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias, TypeVar, cast

import numpy as np
import pandas as pd

from pandas_mastery import decisions
from pandas_mastery.decisions import item_tables, outcomes, views
from pandas_mastery.decisions.choosing import MethodName
from pandas_mastery.decisions.costs import makes_one_score
from pandas_mastery.decisions.rows import key_text, label_text
from pandas_mastery.decisions.rules import PassRule
from pandas_mastery.errors import MasteryError
from pandas_mastery.frames.columns import find_column
from pandas_mastery.reading import description
from pandas_mastery.reading.cuts import Levels
from pandas_mastery.reading.exam import Exam
from pandas_mastery.reading.record import Record
from pandas_mastery.reporting.wording import counted

T = TypeVar("T")
Row: TypeAlias = dict[str, Any]

TARGET = 0.9  # the consistency for which a longer test is worked out
MOST_LISTED = 2000  # rows of students or groups
SEED = 0  # so that the same data give the same page
_RETITLED = {"Other columns": "Not scored", "Export": "Exported from"}


@dataclass(frozen=True)
class Brief:
    """What the caller asked for."""

    cut: Any
    levels: Levels
    true_cut: Any
    method: MethodName | None
    rule: PassRule
    pool: bool | None
    retakes: int
    confidence: float
    students: object

    @property
    def decision(self) -> dict[str, Any]:
        """The keywords that every table of decisions takes."""
        return self.keywords("cut", "levels", "true_cut", "method", "rule")

    @property
    def each_subtest(self) -> dict[str, Any]:
        return self.decision | {"rule": None}

    def keywords(self, *names: str) -> dict[str, Any]:
        return {name: getattr(self, name) for name in names}

    @property
    def adds_subtests(self) -> bool:
        """Whether the rule makes one score of the subtests, which then have no cuts."""
        return makes_one_score(self.rule)

    @property
    def lists_students(self) -> bool:
        if isinstance(self.students, bool | np.bool_ | list):
            return bool(self.students)
        return self.students is not None


def rows_of(table: pd.DataFrame) -> list[Row]:
    return cast("list[Row]", table.to_dict("records"))


class Findings:
    """The figures of all the test's students together, and its students and items."""

    def __init__(self, exam: Exam, brief: Brief) -> None:
        if brief.cut is None and brief.levels is None and exam.scale.labels is None:
            raise MasteryError('report needs one cut, such as cut="70%", or levels=[...].')
        self.exam, self.brief, self.record = exam, brief, Record([exam])
        self.everyone = views.overall(self.record)
        self.name = key_text(tuple(exam.labels.values()))
        self.is_sample = exam.population is None
        self.is_weighted = exam.layout.weights is not None
        # Otherwise a share is no count of students.
        self.counts_heads = self.is_sample and not (self.is_weighted or exam.layout.is_ability)
        confidence = brief.confidence if self.is_sample else None
        self.gaps: dict[str, str] = {}  # the parts that could not be made, and why
        is_one_decision = not exam.subtests or brief.rule is not None
        self.rows = self._summary(confidence=confidence)
        if len(self.rows) > (1 if is_one_decision else len(exam.subtests)):
            raise MasteryError("report takes one cut and one method. For levels, pass levels=.")
        self.main = self.rows[0] if is_one_decision else None
        self.subtests = [] if is_one_decision else self.rows
        if brief.rule is not None and not brief.adds_subtests:
            self.subtests = self._summary(rule=None, confidence=confidence)
        self.has_levels = "levels" in self.rows[0]
        self.retaken = self._summary(retakes=brief.retakes) if brief.retakes != 0 else []

    def _summary(self, **asked: Any) -> list[Row]:
        table = decisions.summary(self.everyone, rng=SEED, **self.brief.decision | asked)
        return rows_of(table.assign(name=self._subtest_names(table)))

    def _subtest_names(self, table: pd.DataFrame) -> list[str]:
        if "subtest" not in table.index.names:
            return [""] * len(table)
        return [label_text(name) for name in table.index.get_level_values("subtest")]

    def attempt(self, part: str, make: Callable[[], T]) -> T | None:
        """Make a part of the page that some tests and methods cannot have."""
        try:
            return make()
        except MasteryError as error:
            self.gaps[part] = str(error)
            return None

    @cached_property
    def facts(self) -> dict[str, str]:
        facts = description.describe([self.exam])
        facts.pop("Tests", None)
        if n_rows := self.exam.counts.left_out.sum():
            facts["Rows left out"] = f"{facts.get('Rows left out', '')} ({counted(n_rows, 'row')})"
        return {_RETITLED.get(title, title): text for title, text in facts.items()}

    @cached_property
    def levels(self) -> list[Row]:
        if not self.has_levels:
            return []
        table = decisions.by_level(self.everyone, **self.brief.decision)
        names = table.index.get_level_values("level")
        return rows_of(table.assign(level=names, name=self._subtest_names(table)))

    @cached_property
    def longer(self) -> Row | None:
        """The test that would reach the target, where this one falls short of it."""
        is_short = self.rows[0]["consistency"] < TARGET - 0.005
        if self.exam.subtests or not (self.exam.n_items and is_short):
            return None
        asked = self.brief.keywords("cut", "levels", "method")
        table = self.attempt(
            "The length of a surer test",
            lambda: decisions.items_needed(self.everyone, target=TARGET, **asked),
        )
        return None if table is None or table["items_needed"].isna().all() else rows_of(table)[0]

    @cached_property
    def scores(self) -> pd.DataFrame | None:
        """Students are judged without their groups, so that equal scores are treated alike."""
        if not self.is_sample:
            return None
        return self.attempt(
            "The students to retest",
            lambda: outcomes.by_score(self.everyone, **self.brief.decision),
        )

    @cached_property
    def doubtful(self) -> list[Row]:
        """The runs of scores at which decisions are in doubt."""
        assert self.scores is not None
        table = self.scores[self.scores["in_doubt"] > 0]
        # Within a level, the doubtful scores lie at either end.
        breaks = (table.index.to_series().diff() != 1).cumsum() * (
            self.has_levels and not self.subtests
        )
        runs = table.groupby(["decision", breaks.rename("run")], observed=True, sort=False).agg(
            low=("points", "min"), high=("points", "max"), students=("in_doubt", "sum")
        )
        return rows_of(runs.reset_index())

    @cached_property
    def doubtful_by_subtest(self) -> pd.DataFrame:
        assert self.scores is not None
        counts = self.scores.groupby(["subtest", "decision"], observed=False)["in_doubt"].sum()
        return counts.unstack()

    @cached_property
    def _naming(self) -> outcomes.Naming:
        if not self.brief.lists_students:
            return {}
        given, outline = self.brief.students, self.exam.source.outline
        names: list[Hashable] = outcomes.naming_columns(self.record)
        if not isinstance(given, bool | np.bool_):
            asked = given if isinstance(given, list) else [given]
            names = [outline.names[find_column(outline.names, name, "students")] for name in asked]
        return {"name": names, "group": list(outline.groups.key_names)}

    @cached_property
    def by_subtest(self) -> pd.DataFrame | None:
        """A row per student and subtest, with names if they were asked for."""
        is_in_hand = self.exam.source.outline.is_whole or self.brief.lists_students
        if not (self.subtests and is_in_hand) or self.scores is None:
            return None
        return outcomes.by_student(self.everyone, self._naming, **self.brief.each_subtest)

    @cached_property
    def to_retest(self) -> list[Row]:
        students = outcomes.by_student(self.everyone, self._naming, **self.brief.decision)
        doubtful = students[students["p_correct"] < outcomes.DOUBT]
        return rows_of(doubtful.sort_values("p_correct", kind="stable").head(MOST_LISTED))

    @cached_property
    def grid(self) -> list[list[Row]]:
        """Each student's row for each subtest."""
        assert self.by_subtest is not None
        listed = self.by_subtest[self.by_subtest["student"] < MOST_LISTED]
        rows: dict[int, list[Row]] = {}
        for row in rows_of(listed):
            rows.setdefault(row["student"], []).append(row)
        return list(rows.values())

    @cached_property
    def items(self) -> list[Row]:
        if not (self.exam.item_names and self.is_sample):
            return []
        cut = None if self.has_levels or self.brief.adds_subtests else self.brief.cut
        table = decisions.item_analysis(self.everyone, cut)
        flags = [
            [flag for flag in item_tables.FLAGS if flag in note] for note in table["note"].tolist()
        ]
        if self.exam.counts.n_groups > 1:
            self._add_groups_keys(flags)
        return rows_of(
            table.assign(
                item=table.index.get_level_values("item"),
                name=self._subtest_names(table),
                flags=pd.Series(flags, table.index, object).to_numpy(),
                is_miskeyed=[any("key" in flag for flag in own) for own in flags],
            )
        )

    @cached_property
    def flagged(self) -> dict[str, list[Hashable]]:
        """The items under each flag, with doubts about the key first."""
        items: dict[str, list[Hashable]] = {}
        for row in self.items:
            for flag in row["flags"]:
                items.setdefault(flag, []).append(row["item"])
        return dict(sorted(items.items(), key=lambda pair: "key" not in pair[0]))

    def _add_groups_keys(self, flags: list[list[str]]) -> None:
        keys, first = self.exam.counts.keys, 0
        assert keys is not None
        notes = decisions.item_analysis(self.record)["note"].to_numpy()
        for exam in self.exam.subtests.values() or [self.exam]:
            n_items = len(exam.item_names)
            own = notes[first * len(keys) : (first + n_items) * len(keys)]
            for row in np.flatnonzero([item_tables.MISKEYED_HERE in note for note in own]):
                name = key_text(keys[int(row) // n_items])
                flags[first + row % n_items].append(
                    f"check the key in {name}, whose marks on it look wrong"
                )
            first += n_items
