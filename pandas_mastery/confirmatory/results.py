"""Lays the outcomes out as the public tables."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np
import pandas as pd

from pandas_mastery.arrays import Array, Floats, Ints
from pandas_mastery.confirmatory.inputs import Inputs
from pandas_mastery.errors import MasteryError, listing, show
from pandas_mastery.permutation.comparison import Comparison
from pandas_mastery.permutation.outcome import Outcome, Procedure
from pandas_mastery.permutation.pairs import LabelMatches
from pandas_mastery.permutation.plan import Plan
from pandas_mastery.permutation.statistics import Geary

_CLEAR_Z = 2  # past this, a one-sided test that looks the other way gets a note


@dataclass(frozen=True)
class Row:
    outcome: Outcome
    keys: tuple[Hashable, ...] = ()  # beyond the group's
    matrix: int = 1  # the one that was tested


Job: TypeAlias = Callable[[Sequence[Comparison], Plan], list[Row]]  # on groups taken together


@dataclass(frozen=True)
class Results:
    inputs: Inputs
    procedure: Procedure
    groups: Sequence[Sequence[Row]]
    combined: bool = False
    key_names: tuple[str, ...] = ()

    @cached_property
    def _rows(self) -> list[Row]:
        return [row for rows in self.groups for row in rows]

    def tests(self) -> pd.DataFrame:
        columns, name = self._figures("n", "r", "cross_product"), self.procedure.statistic.name
        if self.procedure.statistic is Geary:
            columns[name] = self._figures("statistic")["statistic"]
            columns |= self._figures("carroll_chang")
        else:
            name = f"partial {name}" if len(self.procedure.names) > 2 else name
            columns["test"] = np.full(len(self._rows), name)
            columns |= self._figures("statistic")
        columns |= self._figures("null_sd", "z", "pvalue")
        if self.key_names:
            columns["pvalue_unadjusted"] = columns["pvalue"]
            columns["pvalue"] = np.concatenate(
                [holm(np.array([row.outcome.pvalue for row in rows])) for rows in self.groups]
            )
        return self._finish(columns)

    def coefficients(self) -> pd.DataFrame:
        return self._finish(self._figures("n", "coefficient", "t", "pvalue", "r2"))

    def distribution(self) -> pd.DataFrame:
        values = [row.outcome.null_values for row in self._rows]
        table = pd.DataFrame({"statistic": np.concatenate(values)}, copy=False)
        return self._label(table, np.repeat(np.arange(len(values)), list(map(len, values))))

    def _figures(self, *names: str) -> dict[str, Array]:
        return {name: np.array([getattr(r.outcome, name) for r in self._rows]) for name in names}

    def _finish(self, columns: dict[str, Array]) -> pd.DataFrame:
        columns |= self._figures("method", "n_resamples")
        columns["direction"] = np.array([self._direction(row) for row in self._rows])
        columns["note"] = np.array([self._note(row) for row in self._rows])
        return self._label(pd.DataFrame(columns, copy=False), np.arange(len(self._rows)))

    def _label(self, table: pd.DataFrame, rows: Ints) -> pd.DataFrame:
        """Give row i of a table the keys of test `rows[i]`."""
        groups, names = self.inputs.groups, list(self.key_names)
        for place, name in enumerate(names):
            keys = pd.Index([row.keys[place] for row in self._rows], tupleize_cols=False)
            table.insert(place, name, keys.take(rows))
        grouped = groups.keys is not None and not self.combined
        if grouped:
            if clash := [name for name in names if name in groups.key_names]:
                raise MasteryError(f"The result has its own {listing(clash)}. Rename that key.")
            sizes = list(map(len, self.groups))
            table = groups.label(table, np.repeat(np.arange(len(sizes)), sizes)[rows])
        return table.set_index(names, append=grouped) if names and groups.as_index else table

    def _direction(self, row: Row) -> str:
        """Which way the proximities lean, in words that no sign convention affects."""
        outcome, whole, statistic = row.outcome, self.inputs.whole, self.procedure.statistic
        structure = whole.matrices[row.matrix]
        if not outcome.lean:
            return ""
        if outcome.widest is not None:
            return f"widest in {show(self.inputs.label_names[outcome.widest])}"
        if statistic is Geary:
            return "neighbours alike" if outcome.lean < 0 else "neighbours unlike"
        if not isinstance(structure, LabelMatches):
            return "rises with structure" if outcome.lean > 0 else "falls with structure"
        higher = (outcome.lean > 0) == (structure.same and not statistic.compares_groups)
        return "higher within groups" if higher else "lower within groups"

    def _note(self, row: Row) -> str:
        outcome, notes = row.outcome, [row.outcome.note]
        alternative = self.procedure.alternative
        against = {"greater": -outcome.z, "less": outcome.z}.get(alternative, 0)
        if against > _CLEAR_Z and self.procedure.statistic.usual_alternative != alternative:
            other = "less" if alternative == "greater" else "greater"
            notes.append(
                f"The result points the other way ({self._direction(row)}), which is the "
                f"hypothesis of alternative={other!r}."
            )
        return " ".join([*notes, *dict.fromkeys(self.inputs.objects.notes)]).strip()


def holm(pvalues: Floats) -> Floats:
    """Holm's step-down adjustment, over the p-values that are not NaN."""
    order = np.argsort(pvalues)[: np.count_nonzero(~np.isnan(pvalues))]
    adjusted = pvalues.copy()
    raised = pvalues[order] * np.arange(len(order), 0, -1)
    adjusted[order] = np.minimum(np.maximum.accumulate(raised), 1)
    return adjusted
