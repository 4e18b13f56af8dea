"""Whether neighbours have like values."""

import pandas as pd

from pandas_mastery.arrays import Seed
from pandas_mastery.confirmatory.arguments import (
    Alternative,
    Proximities,
    PValueMethod,
    Relation,
    Triangle,
)
from pandas_mastery.confirmatory.inputs import ProximityArguments, read_inputs
from pandas_mastery.confirmatory.matrices import BlankRules
from pandas_mastery.confirmatory.objects import Variable
from pandas_mastery.confirmatory.runs import make_plan, run_procedure
from pandas_mastery.confirmatory.structures import SquaredDiff
from pandas_mastery.errors import require_choice
from pandas_mastery.frames.groups import By
from pandas_mastery.permutation.outcome import ALTERNATIVES, Procedure
from pandas_mastery.permutation.statistics import Geary


def contiguity_ratio(
    data: Proximities,
    value: Variable,
    *,
    proximity: Relation | None = None,
    alternative: Alternative = "two-sided",
    method: PValueMethod = "auto",
    n_resamples: int = 9999,
    strata: Variable | None = None,
    by: By = None,
    triangle: Triangle | None = None,
    rng: Seed = None,
) -> pd.DataFrame:
    """Test whether neighbours have like values: Geary's c, and Carroll and Chang's K.

    Both are multiples of the sum of w[i, j] * (y[i] - y[j]) ** 2. The other keywords are those
    of `permutation_test`.

    Parameters
    ----------
    data : DataFrame, Series or groupby
        A table with a row per object, or the square matrix of weights itself.
    value : column name, Series or list
        The numbers y.
    proximity : square matrix or builder
        The weights w, larger for nearer objects: `pm.links`, `pm.adjacent`, `pm.same`, or
        `pm.abs_diff` with a falling transform.
    alternative : {"two-sided", "greater", "less"}
        "less" is the hypothesis that neighbours are alike.

    Returns
    -------
    DataFrame
        As from `permutation_test`, with `contiguity_ratio` (c, which averages 1 by chance) and
        `carroll_chang` (K) in place of `test` and `statistic`. `null_sd` is that of c.

    Examples
    --------
    Neighbours' squared differences in age are a fifth of those of any two people:

    >>> bench = pd.DataFrame({"row": 1, "seat": range(6), "age": [7, 8, 8, 10, 11, 12]})
    >>> result = bench.mastery.contiguity_ratio(
    ...     "age", proximity=pm.adjacent("row", "seat"), alternative="less"
    ... )
    >>> result[["contiguity_ratio", "pvalue"]].round(3)
       contiguity_ratio  pvalue
    0             0.181   0.006
    """
    require_choice("alternative", alternative, ALTERNATIVES)
    plan = make_plan(method, n_resamples, rng)
    given = ProximityArguments(data, proximity, BlankRules(triangle=triangle), strata, by)
    inputs = read_inputs(given, [("value", SquaredDiff(value))], profiles=False)
    return run_procedure(
        inputs, Procedure(Geary, alternative, ("proximity", "value")), plan
    ).tests()
