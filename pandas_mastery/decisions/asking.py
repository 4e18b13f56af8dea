"""The keywords that say which decision a table is about, and how it is to be estimated."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

import pandas as pd

from pandas_mastery.decisions.choosing import MethodNames
from pandas_mastery.decisions.composite import Composite
from pandas_mastery.decisions.retakes import require_retakes, retaken_methods
from pandas_mastery.decisions.rules import PassRule, Quota, decided
from pandas_mastery.errors import MasteryError
from pandas_mastery.estimators.methods import lee
from pandas_mastery.estimators.model import Method
from pandas_mastery.reading.cuts import CutList, CutScores, Levels
from pandas_mastery.reading.exam import Exam
from pandas_mastery.reading.record import Record


@dataclass
class Asked:
    cut: CutList
    levels: Levels
    true_cut: CutList
    method: MethodNames
    rule: PassRule
    retakes: int = 0
    pool: bool | None = None

    def __post_init__(self) -> None:
        self.retakes = require_retakes(self.retakes)

    def cut_scores(self, exam: Exam) -> CutScores:
        return exam.cut_scores(self.cut, self.levels, self.true_cut)

    def methods(self, exam: Exam, *, needs_model: bool) -> list[Method]:
        return retaken_methods(
            exam, self.method, self.retakes, pool=self.pool, needs_model=needs_model
        )

    def decided(self, record: Record, exam: Exam) -> Exam | Quota:
        decision = decided(record, exam, self.rule)
        is_weighted = isinstance(decision, Composite) and decision.is_weighted
        names = self.method if isinstance(self.method, Collection) else ()
        if is_weighted and (exam.parameters is not None or lee.NAME in names):
            raise MasteryError(
                'Lee\'s method models raw totals, so weights in rule= cannot go with method="lee" '
                "or parameters=."
            )
        return decision

    def stack(self, record: Record, table: Callable[[Exam | Quota], pd.DataFrame]) -> pd.DataFrame:
        """Make a table of each decision: one for each subtest, or under a rule, for each test."""
        return record.stack(
            lambda exam: table(self.decided(record, exam)), whole=self.rule is not None
        )
