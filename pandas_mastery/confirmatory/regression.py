"""Regression of the proximities on several structures."""

import pandas as pd

from pandas_mastery.arrays import Seed
from pandas_mastery.confirmatory.arguments import (
    Alternative,
    CorrelationName,
    Missing,
    Proximities,
    PValueMethod,
    Relation,
    Relations,
    Triangle,
)
from pandas_mastery.confirmatory.inputs import ProximityArguments
from pandas_mastery.confirmatory.matrices import BlankRules
from pandas_mastery.confirmatory.objects import Variable
from pandas_mastery.confirmatory.runs import StatisticArguments, make_plan, run_predictors
from pandas_mastery.frames.groups import By


def regress(
    data: Proximities,
    structures: Relations,
    *,
    proximity: Relation | None = None,
    control: Relation | Relations | None = None,
    statistic: CorrelationName = "pearson",
    alternative: Alternative = "two-sided",
    method: PValueMethod = "auto",
    n_resamples: int = 9999,
    strata: Variable | None = None,
    by: By = None,
    combine: bool = False,
    missing: Missing | None = None,
    triangle: Triangle | None = None,
    rng: Seed = None,
) -> pd.DataFrame:
    """Regress the proximities on several structures, and test each with the others held constant.

    This is multiple regression QAP, by Dekker's double semi-partialling: a predictor's residuals on
    the others are reordered, and its t is compared with theirs. The other keywords are those of
    `permutation_test`.

    Parameters
    ----------
    data : DataFrame, Series, groupby, array or DistanceMatrix
        A square matrix of proximities, or a table with a row per object.
    structures : dict or list
        The predictors by name. Each is anything that `permutation_test` takes as a structure. In a
        list, a predictor is named for its column.
    control : the same kinds, optional
        Further predictors, which get no rows.
    statistic : {"pearson", "spearman"}
        "spearman" first turns each matrix but labels into ranks, as shares from 0 to 1.

    Returns
    -------
    DataFrame
        A row per `predictor`: `n` objects; the least-squares `coefficient` and its `t`; the
        `pvalue` of that t under reordering; the whole model's `r2`; and the `method`,
        `n_resamples`, `direction` and `note`, as from `permutation_test`.

    Notes
    -----
    The figures match `netlm(nullhyp="qapspp")` in the R package sna. Pairs are not independent,
    so do not look t up in a table. The test is not valid if the matrices are spatially
    autocorrelated.

    Examples
    --------
    Profiles differ with subgroup. Once that is held constant, a made-up age adds nothing:

    >>> people = pm.datasets.profiles().assign(age=np.arange(21) % 5 + 7.5)
    >>> result = people.mastery.regress(["subgroup", "age"], rng=0)
    >>> result[["coefficient", "t", "pvalue", "r2"]].round(4)
               coefficient       t  pvalue      r2
    predictor
    subgroup        5.9845  9.3637  0.0002  0.3024
    age            -0.0816 -0.3598  0.7647  0.3024
    """
    given = ProximityArguments(data, proximity, BlankRules(missing, triangle), strata, by)
    choices = StatisticArguments(statistic, alternative, control, combine=combine)
    plan = make_plan(method, n_resamples, rng)
    return run_predictors(given, structures, choices, plan).coefficients()
