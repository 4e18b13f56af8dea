"""The tables from which the indices are read."""

from collections.abc import Iterable, Mapping
from typing import Any, Literal, NamedTuple, Unpack

import numpy as np
import pandas as pd

from pandas_mastery.arrays import Array, Floats
from pandas_mastery.decisions.asking import Asked
from pandas_mastery.decisions.choosing import MethodNames
from pandas_mastery.decisions.public import public
from pandas_mastery.decisions.quotas.figures import by_subtest
from pandas_mastery.decisions.quotas.tables import QuotaTables
from pandas_mastery.decisions.rules import PassRule, Quota, level_names
from pandas_mastery.errors import require_choice
from pandas_mastery.estimators.batching import evaluate_each
from pandas_mastery.estimators.model import Figures, Model
from pandas_mastery.reading.cuts import CutList, Levels
from pandas_mastery.reading.exam import Exam
from pandas_mastery.reading.keywords import Reading
from pandas_mastery.reading.record import Readable, record_of


@public
def crosstab(
    data: Readable,
    cut: CutList = None,
    *,
    levels: Levels = None,
    against: Literal["retest", "truth"] = "retest",
    method: MethodNames = None,
    true_cut: CutList = None,
    rule: PassRule = None,
    retakes: int = 0,
    pool: bool | None = None,
    **reading: Unpack[Reading],
) -> pd.DataFrame:
    """Tabulate the shares of students by their level on two forms, or by true and observed level.

    Parameters
    ----------
    data : DataFrame, Series, groupby or Assessment
        Responses, total scores or two forms, with a row per student.
    cut : number, str or list, optional
        The passing score, in points (``7``) or as a share (``"70%"``). By default, every cut.
    against : {"retest", "truth"}, default "retest"
        Whether the rows are the first form and the columns a retest, or the rows are the truth
        and the columns the decision.
    levels, method, true_cut, rule, retakes, pool : optional
        As in `summary`.
    **reading
        What the frame holds and how it is grouped, such as ``items=`` and ``by=``. See `read`.

    Returns
    -------
    DataFrame
        Shares that sum to 1. Groups, several cuts and several methods add levels to the index.
        A table is NaN where `summary` has NaN, and that method's note says why.

    Examples
    --------
    >>> pm.datasets.simulated_district().mastery.crosstab("70%", against="truth").round(2)
    decision  fail  pass
    truth
    fail      0.49  0.10
    pass      0.05  0.37

    More students pass without mastery than fail with it.
    """
    require_choice("against", against, ("retest", "truth"))
    asked = Asked(cut, levels, true_cut, method, rule, retakes, pool)

    def table(exam: Exam | Quota) -> pd.DataFrame:
        if isinstance(exam, Quota):
            return _laid_out(exam.total, cut, against, _of_quota(exam, asked, against == "truth"))
        return _laid_out(exam, cut, against, _of_exam(exam, asked, against == "truth"))

    return asked.stack(record_of(data, reading), table)


class _Tables(NamedTuple):
    shares: Floats  # (group, classification, method, level, level)
    cuts: Array
    methods: list[str]
    levels: list[object]


def _of_exam(exam: Exam, asked: Asked, against_truth: bool) -> _Tables:
    cut_scores, methods = asked.cut_scores(exam), asked.methods(exam, needs_model=against_truth)
    cuts, names = cut_scores.cuts, cut_scores.names

    def measure(model: Model) -> Figures:
        if against_truth:
            return {"table": model.reachable_truth(cuts)}
        return {"table": model.reported(model.retest(cuts))}

    shape = (cuts.count, len(names), len(names))
    found = evaluate_each(methods, exam.tally, measure, ["table"], shape, cuts.width)
    shares = np.moveaxis(found.figures["table"], -1, 2)
    return _Tables(shares, cut_scores.shown[:, 0], [method.name for method in methods], names)


def _of_quota(quota: Quota, asked: Asked, against_truth: bool) -> _Tables:
    tables = QuotaTables.of(quota, asked, (against_truth,))
    shares = tables.shares[against_truth]
    shares[:, tables.policy.unreachable & against_truth] = np.nan
    cuts = by_subtest([own.shown[:, :1] for own in tables.cut_scores])
    return _Tables(shares[:, :, None], cuts, [], level_names(tables.cut_scores))


def _laid_out(exam: Exam, cut: CutList, against: str, found: _Tables) -> pd.DataFrame:
    tables, cuts, methods, names = found
    rows, columns = ("first", "retest") if against == "retest" else ("truth", "decision")
    group, which_cut, which_method, level = np.indices(tables.shape[:-1]).reshape(4, -1)
    keys = exam.groups.keys
    index: list[pd.Index[Any]] = []
    if keys is not None:
        index += [keys.get_level_values(key).take(group) for key in range(keys.nlevels)]
    is_by_name = isinstance(cut, Mapping | pd.Series) and bool(exam.labels or exam.subtests)
    if len(cuts) > 1 or (isinstance(cut, Iterable) and not isinstance(cut, str) and not is_by_name):
        index.append(pd.Index(cuts[which_cut], name="cut", tupleize_cols=False))
    if len(methods) > 1:
        index.append(pd.Index(methods, name="method").take(which_method))
    index.append(pd.Index(names, name=rows, tupleize_cols=False).take(level))
    table = pd.DataFrame(
        tables.reshape(-1, len(names)),
        index=pd.MultiIndex.from_arrays(index) if len(index) > 1 else index[0],
        columns=pd.Index(names, name=columns, tupleize_cols=False),
    )
    return table if exam.groups.as_index else table.reset_index(allow_duplicates=True)
