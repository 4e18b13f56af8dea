"""Hubert and Subkoviak's confirmatory test, and its reference distribution."""

import pandas as pd

from pandas_mastery.arrays import Seed
from pandas_mastery.confirmatory.arguments import (
    Alternative,
    Missing,
    Proximities,
    PValueMethod,
    Relation,
    Relations,
    StatisticName,
    Triangle,
)
from pandas_mastery.confirmatory.inputs import ProximityArguments
from pandas_mastery.confirmatory.matrices import BlankRules
from pandas_mastery.confirmatory.objects import Variable
from pandas_mastery.confirmatory.runs import StatisticArguments, make_plan, run_structure
from pandas_mastery.frames.groups import By


def permutation_test(
    data: Proximities,
    structure: Relation,
    *,
    proximity: Relation | None = None,
    control: Relation | Relations | None = None,
    statistic: StatisticName | None = None,
    alternative: Alternative | None = None,
    method: PValueMethod = "auto",
    n_resamples: int = 9999,
    strata: Variable | None = None,
    pairwise: bool = False,
    by: By = None,
    combine: bool = False,
    missing: Missing | None = None,
    triangle: Triangle | None = None,
    rng: Seed = None,
) -> pd.DataFrame:
    """Test whether a hypothesised structure explains the proximities among objects.

    This is Hubert and Subkoviak's confirmatory test, also known as the Mantel test and QAP. It
    compares two matrices, and asks how often reordering the objects of one gives as close a match.

    Parameters
    ----------
    data : DataFrame, Series, groupby, array or DistanceMatrix
        A square matrix of proximities, or a table with a row per object. A one-dimensional array
        is a condensed matrix, as from `scipy.spatial.distance.pdist`.
    structure : column name, Series, square or condensed matrix, or builder
        The hypothesis. Labels stand for `pm.different(x)`, and fractional numbers or ordered
        categories for `pm.abs_diff(x)`. Frames, Series and scikit-bio's matrices are matched by
        label, and arrays and sparse matrices by position.
    proximity : the same kinds, optional
        By default `data` itself if its row and column labels match, else `pm.distance()`.
    control : the same kinds, or a list or dict of them, optional
        Matrices to hold constant. The statistic is then the partial r.
    statistic : {"pearson", "spearman", "mrpp", "permanova", "dispersion"}, optional
        By default "mrpp" (Mielke's A) for a bare column of labels, since r misleads when groups
        differ in size, and "pearson" otherwise or with `control` or `missing`. "permanova" is the
        pseudo-F for groups' centres, and "dispersion" the F for their spreads.
    alternative : {"two-sided", "greater", "less"}, optional
        By default "greater" for an F, and otherwise "two-sided", which is twice the smaller tail.
        The observed arrangement and its ties count.
    method : {"auto", "exact", "monte-carlo", "moments"}
        "auto" is exact when there are at most `n_resamples` distinct arrangements, else Monte
        Carlo. "moments" fits a curve to three exact moments, and is rough below p = .01.
    n_resamples : int
        The least number of random reorderings. More are used when they come free.
    strata : column name, Series or list, optional
        Objects are reordered only within these blocks.
    pairwise : bool
        Test each pair of labels on its own objects, and adjust the p-values by Holm's method.
    by : optional
        As in `DataFrame.groupby`: a separate test for each group.
    combine : bool
        Make one test of all the groups, from the pairs within them.
    missing : {"omit"}, optional
        Leave blank pairs out of each arrangement. Without it they are refused.
    triangle : {"mirror", "directed"}, optional
        Whether a matrix's triangle of zeros is padding, or data. Without it you are asked.
    rng : int or Generator, optional
        Seeds the reorderings.

    Returns
    -------
    DataFrame
        A row per group: `n` objects; the correlation `r` and the `cross_product` over the pairs
        i < j, or over all i != j if a matrix is asymmetric; the `test` and its `statistic`; the
        statistic's `null_sd` under reordering; `z`; `pvalue`; the `method` and `n_resamples`
        used; the `direction` of the result in words; and a `note`, which gives the reason for
        any NaN. `pairwise` adds the index levels `first` and `second`, and `pvalue_unadjusted`.

    Notes
    -----
    The statistics match `mantel`, `mantel.partial`, `mrpp`, `adonis2` and `betadisper` (with
    centroids) in the R package vegan.

    Examples
    --------
    Nations with different political systems were rated less alike. Only 5 of the 495 ways to
    pick four nations of the twelve give so low an r:

    >>> communist = pm.different(pm.datasets.nations_communist())
    >>> result = pm.datasets.nations().mastery.permutation_test(communist, alternative="less")
    >>> result[["r", "z", "pvalue", "method", "n_resamples", "direction"]].round(3)
           r      z  pvalue method  n_resamples             direction
    0 -0.342 -2.797    0.01  exact          495  higher within groups
    """
    given = ProximityArguments(data, proximity, BlankRules(missing, triangle), strata, by)
    choices = StatisticArguments(statistic, alternative, control, pairwise, combine)
    return run_structure(given, structure, choices, make_plan(method, n_resamples, rng)).tests()


def null_distribution(
    data: Proximities,
    structure: Relation,
    *,
    proximity: Relation | None = None,
    control: Relation | Relations | None = None,
    statistic: StatisticName | None = None,
    alternative: Alternative | None = None,
    method: PValueMethod = "auto",
    n_resamples: int = 9999,
    strata: Variable | None = None,
    pairwise: bool = False,
    by: By = None,
    combine: bool = False,
    missing: Missing | None = None,
    triangle: Triangle | None = None,
    rng: Seed = None,
) -> pd.DataFrame:
    """Return the reference distribution that `permutation_test` uses with the same arguments.

    Returns
    -------
    DataFrame
        The column `statistic`, with a row for each arrangement if the method is exact. Monte
        Carlo gives the observed value and then the resamples, and "moments" gives `n_resamples`
        evenly spaced quantiles of its curve. Values tied with the observed one equal it exactly.
        A group that cannot be tested has no rows.

    Examples
    --------
    By chance alone, r passes .16 one time in twenty, as in the paper's Table 3:

    >>> gaps = pm.abs_diff(pm.datasets.glushko_class_sizes())
    >>> null = pm.datasets.glushko().mastery.null_distribution(gaps, method="exact")
    >>> len(null), round(float(null["statistic"].quantile(0.95)), 2)
    (875160, 0.16)
    """
    given = ProximityArguments(data, proximity, BlankRules(missing, triangle), strata, by)
    choices = StatisticArguments(statistic, alternative, control, pairwise, combine)
    plan = make_plan(method, n_resamples, rng, keep_values=True)
    return run_structure(given, structure, choices, plan).distribution()
