"""Which passing score serves a fixed standard at the least cost?"""

from collections.abc import Mapping
from numbers import Real
from typing import Literal, Unpack

import numpy as np
import pandas as pd

from pandas_mastery.decisions.agreement import accuracy
from pandas_mastery.decisions.choosing import MethodNames
from pandas_mastery.decisions.public import public
from pandas_mastery.decisions.rows import row_keys
from pandas_mastery.errors import MasteryError, require_number, show
from pandas_mastery.reading.cuts import Cut, CutList
from pandas_mastery.reading.keywords import Numbers, Reading
from pandas_mastery.reading.record import Readable, record_of


@public
def best_cut(
    data: Readable,
    true_cut: Cut | Numbers,
    cost: tuple[float, float] = (1, 1),
    retakes: int = 0,
    *,
    among: CutList = None,
    rule: Literal["total"] | Numbers | None = None,
    method: MethodNames = None,
    pool: bool | None = None,
    **reading: Unpack[Reading],
) -> pd.DataFrame:
    """Find the passing score whose wrong decisions cost least, for a fixed standard of mastery.

    The standard is a judgement about the subject, and no statistic can set it. The cut that serves
    it best need not equal it: it rises with the cost of a false pass and with retakes, and falls
    when most students are masters. It suits students like these, so choose it on a large group.

    Parameters
    ----------
    data : DataFrame, Series, groupby or Assessment
        Responses or total scores, with a row per student.
    true_cut : number, str or dict
        The true score that counts as mastery, in points (``14``) or as a share (``"70%"``). A dict
        gives one for each test or subtest.
    cost : pair, default (1, 1)
        The costs of a false pass and of a false fail. Only their ratio moves the cut.
    retakes : int, default 0
        The further tries that a student who fails is allowed.
    among : list, optional
        The cuts to choose from. By default, every cut.
    rule : "total" or dict, optional
        Find one cut for the total of the subtests, or for their weighted mean share.
    method, pool : optional
        As in `summary`.
    **reading
        What the frame holds and how it is grouped, such as ``items=`` and ``by=``. See `read`.

    Returns
    -------
    DataFrame
        The row of `accuracy` at the best `cut` for each group and method, with the expected `cost`
        per student. Of cuts that tie it is the nearest to the standard, and `note` gives the rest.

    Examples
    --------
    >>> district = pm.datasets.simulated_district()
    >>> table = district.mastery.best_cut(true_cut=14, cost=(4, 1))
    >>> table[["cut", "pass_rate", "false_pass", "false_fail", "cost"]].round(2)
       cut  pass_rate  false_pass  false_fail  cost
    0   16       0.32        0.02        0.12  0.22

    Where a false pass is four times as bad as a false fail, ask for two points over the standard.
    """
    of_false_pass, of_false_fail = _costs(cost)
    if not isinstance(true_cut, Real | str | Mapping | pd.Series):
        raise MasteryError(
            f'best_cut takes one standard, such as true_cut="70%", not {show(true_cut)}. For '
            "several levels, call it for each boundary."
        )
    if not (rule is None or makes_one_score(rule)):
        raise MasteryError(
            f'best_cut finds the cut of one score, so rule= takes "total" or weights, not '
            f"{show(rule)}. Leave it out for each subtest's best cut."
        )
    record = record_of(data, reading)
    table = accuracy(
        record, among, true_cut=true_cut, rule=rule, retakes=retakes, method=method, pool=pool
    )
    costs = of_false_pass * table["false_pass"] + of_false_fail * table["false_fail"]
    table.insert(table.shape[1] - 1, "cost", costs.to_numpy())
    return _cheapest(table, of_false_pass + of_false_fail)


def makes_one_score(rule: object) -> bool:
    return isinstance(rule, Mapping | pd.Series) or (isinstance(rule, str) and rule == "total")


def _costs(cost: object) -> list[float]:
    pair = list(cost) if isinstance(cost, tuple | list | np.ndarray) else []
    costs = [require_number("cost", each) for each in pair]
    if len(costs) != 2 or min(costs) <= 0:
        raise MasteryError(
            "cost= takes two positive numbers, the costs of a false pass and of a false fail, "
            f"such as (4, 1), not {show(cost)}."
        )
    return costs


def _cheapest(table: pd.DataFrame, unit: float) -> pd.DataFrame:
    """Keep the best row of each group and method."""
    rows, keys = table.reset_index(drop=True), row_keys(table)
    by = [*(keys.iloc[:, place] for place in range(keys.shape[1])), rows["method"]]
    group = rows.groupby(by, sort=False, dropna=False, observed=True).ngroup()
    # Cuts with no student's score between them make the same decisions.
    is_best = rows["cost"] <= rows["cost"].groupby(group).transform("min") + 1e-12 * unit
    distance = (rows["cut"] - rows["true_cut"]).abs().where(is_best, np.inf)
    # Not idxmin, which on pandas 2 picks another group's row where all are infinite.
    order = np.lexsort((distance, group))
    chosen = order[np.unique(group.to_numpy()[order], return_index=True)[1]]
    ties = rows["cut"].where(is_best).groupby(group).agg(["min", "max"]).to_numpy()
    best = table.iloc[chosen].copy()
    best["note"] = [
        "; ".join(filter(None, [f"cuts from {low:g} to {high:g} tie" * bool(low < high), note]))
        for (low, high), note in zip(ties, best["note"], strict=True)
    ]
    if (unknown := best["cost"].isna().to_numpy()).any():
        for name in ("cut", "pass_rate"):
            best[name] = best[name].where(~unknown)
    is_numbered = isinstance(table.index, pd.RangeIndex) and table.index.name is None
    return best.reset_index(drop=True) if is_numbered else best
