"""Runs a test on each group, and lays the outcomes out as the public tables."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from pandas_mastery.arrays import Seed
from pandas_mastery.confirmatory.matrices import Blanks
from pandas_mastery.confirmatory.progress import progress_bar
from pandas_mastery.confirmatory.structures import OfVariable, interpret
from pandas_mastery.confirmatory.study import Study, read_study
from pandas_mastery.errors import (
    MasteryError,
    require_choice,
    require_generator,
    require_whole,
    show,
)
from pandas_mastery.frames.groups import By, Data
from pandas_mastery.permutation.outcome import ALTERNATIVES, Outcome, run_test
from pandas_mastery.permutation.pairs import Labels
from pandas_mastery.permutation.plan import METHODS, MOST_ARRANGEMENTS, Plan
from pandas_mastery.permutation.statistics import Geary, Mrpp, Pearson, Spearman, Statistic

_STATISTICS = {kind.name: kind for kind in (Pearson, Spearman, Mrpp)}
_FIGURES = ("null_sd", "z", "pvalue", "method", "n_resamples", "note")


@dataclass(frozen=True)
class Run:
    study: Study
    test: str
    outcomes: list[Outcome]

    def results(self) -> pd.DataFrame:
        columns = self._columns("n", "r", "cross_product")
        if self.test == Geary.name:
            columns[self.test] = self._columns("statistic")["statistic"]
            columns |= self._columns("carroll_chang")
        else:
            columns["test"] = np.full(len(self.outcomes), self.test)
            columns |= self._columns("statistic")
        table = pd.DataFrame(columns | self._columns(*_FIGURES), copy=False)
        return self.study.groups.label(table, np.arange(len(table)))

    def distribution(self) -> pd.DataFrame:
        values = [outcome.null_values for outcome in self.outcomes]
        table = pd.DataFrame({"statistic": np.concatenate(values)}, copy=False)
        return self.study.groups.label(table, np.repeat(range(len(values)), list(map(len, values))))

    def _columns(self, *names: str) -> dict[str, Any]:
        return {name: np.array([getattr(each, name) for each in self.outcomes]) for name in names}


def make_plan(method: str, n_resamples: int, rng: Seed, *, keep_values: bool = False) -> Plan:
    require_choice("method", method, METHODS)
    # Every group starts from this seed, so that its row is that of the group alone.
    seed = int(require_generator(rng).integers(2**63))
    plan = Plan(method, require_whole("n_resamples", n_resamples), seed, keep_values)
    if plan.n_resamples > plan.most:
        raise MasteryError(
            f"n_resamples={show(n_resamples)} is past the limit of {plan.most:,}. Ask for fewer: "
            "99,999 put a p-value of .05 within .002."
        )
    return plan


def run_structure(
    data: Data,
    structure: Any,
    proximity: Any,
    statistic: str | None,
    alternative: str,
    strata: Any,
    by: By,
    plan: Plan,
    blanks: Blanks,
) -> Run:
    require_choice("statistic", statistic, [*_STATISTICS, None])
    recipe = interpret(structure, "structure")
    study = read_study(data, recipe, proximity, strata, by, blanks=blanks)
    labelled = isinstance(study.structure, Labels)
    if statistic is None:
        statistic = "mrpp" if labelled and type(recipe) is OfVariable else "pearson"
    if statistic == "mrpp" and not labelled:
        raise MasteryError(
            "statistic='mrpp' compares groups, so the structure must be labels: a column of "
            "them, or pm.different(x). Otherwise use statistic='pearson'."
        )
    return run_groups(study, _STATISTICS[statistic], alternative, plan)


def run_groups(study: Study, kind: type[Statistic], alternative: str, plan: Plan) -> Run:
    require_choice("alternative", alternative, ALTERNATIVES)
    if plan.keep_values and study.groups.count * plan.n_resamples > MOST_ARRANGEMENTS:
        raise MasteryError(
            f"{study.groups.count:,} groups' distributions would have over "
            f"{MOST_ARRANGEMENTS:,} rows. Lower n_resamples, or take a few groups at a time."
        )
    outcomes = []
    with progress_bar() as advance:
        plan = replace(plan, progress=lambda share: advance(share / study.groups.count))
        for proximity, structure, strata in study.by_group():
            outcome = run_test(proximity, structure, strata, kind, alternative, plan)
            note = " ".join([outcome.note, *study.objects.notes]).strip()
            outcomes.append(replace(outcome, note=note))
    return Run(study, kind.name, outcomes)
