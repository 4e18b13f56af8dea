"""The public tests of Hubert and Subkoviak's confirmatory method."""

from typing import Any, Literal, TypeAlias

import pandas as pd

from pandas_mastery.arrays import Seed
from pandas_mastery.confirmatory.matrices import Blanks
from pandas_mastery.confirmatory.objects import Variable
from pandas_mastery.confirmatory.runs import make_plan, run_groups, run_structure
from pandas_mastery.confirmatory.structures import SquaredDiff
from pandas_mastery.confirmatory.study import read_study
from pandas_mastery.frames.groups import By, Data
from pandas_mastery.permutation.statistics import Geary

Relation: TypeAlias = Any  # a column's name, a Series, a square matrix or a builder's result
StatisticName: TypeAlias = Literal["pearson", "spearman", "mrpp"]
Alternative: TypeAlias = Literal["two-sided", "greater", "less"]
Triangle: TypeAlias = Literal["mirror", "directed"]
Method: TypeAlias = Literal["auto", "exact", "monte-carlo", "moments"]


def permutation_test(
    data: Data,
    structure: Relation,
    *,
    proximity: Relation = None,
    statistic: StatisticName | None = None,
    alternative: Alternative = "two-sided",
    method: Method = "auto",
    n_resamples: int = 9999,
    strata: "Variable | None" = None,
    by: By = None,
    triangle: Triangle | None = None,
    rng: Seed = None,
) -> pd.DataFrame:
    """Test whether a hypothesised structure explains the proximities among objects.

    This is Hubert and Subkoviak's confirmatory test, also known as the Mantel test and QAP. It
    compares two matrices, and asks how often reordering the objects of one gives as close a match.

    Parameters
    ----------
    data : DataFrame, Series or groupby
        A square matrix of proximities, or a table with a row per object.
    structure : column name, Series, square matrix or builder
        The hypothesis. Labels stand for `pm.different(x)`, and fractional numbers or ordered
        categories for `pm.abs_diff(x)`. Frames and Series are matched by label, and arrays and
        sparse matrices by position.
    proximity : the same kinds, optional
        By default `data` itself if its row and column labels match, else `pm.distance()`.
    statistic : {"pearson", "spearman", "mrpp"}, optional
        By default "mrpp" (Mielke's A) for a bare column of labels, since r misleads when groups
        differ in size, and "pearson" otherwise.
    alternative : {"two-sided", "greater", "less"}
        "two-sided" is twice the smaller tail. The observed arrangement and its ties count.
    method : {"auto", "exact", "monte-carlo", "moments"}
        "auto" is exact when there are at most `n_resamples` distinct arrangements, else Monte
        Carlo. "moments" fits a curve to three exact moments, and is rough below p = .01.
    n_resamples : int
        The number of random reorderings. It may be rounded up a little.
    strata : column name, Series or list, optional
        Objects are reordered only within these blocks.
    by : optional
        As in `DataFrame.groupby`: a separate test for each group.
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
        used; and a `note`, which gives the reason for any NaN.

    Notes
    -----
    The statistics match `mantel` and `mrpp` in the R package vegan.

    Examples
    --------
    Nations with different political systems were rated less alike. Only 5 of the 495 ways to
    pick four nations of the twelve give so low an r:

    >>> communist = pm.different(pm.datasets.nations_communist())
    >>> result = pm.datasets.nations().mastery.permutation_test(communist, alternative="less")
    >>> result[["r", "z", "pvalue", "method", "n_resamples"]].round(3)
           r      z  pvalue method  n_resamples
    0 -0.342 -2.797    0.01  exact          495
    """
    plan = make_plan(method, n_resamples, rng)
    run = run_structure(
        data,
        structure,
        proximity,
        statistic,
        alternative,
        strata,
        by,
        plan,
        Blanks(triangle=triangle),
    )
    return run.results()


def null_distribution(
    data: Data,
    structure: Relation,
    *,
    proximity: Relation = None,
    statistic: StatisticName | None = None,
    alternative: Alternative = "two-sided",
    method: Method = "auto",
    n_resamples: int = 9999,
    strata: "Variable | None" = None,
    by: By = None,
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
    plan = make_plan(method, n_resamples, rng, keep_values=True)
    run = run_structure(
        data,
        structure,
        proximity,
        statistic,
        alternative,
        strata,
        by,
        plan,
        Blanks(triangle=triangle),
    )
    return run.distribution()


def contiguity_ratio(
    data: Data,
    value: Variable,
    *,
    proximity: Relation = None,
    alternative: Alternative = "two-sided",
    method: Method = "auto",
    n_resamples: int = 9999,
    strata: "Variable | None" = None,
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
    plan = make_plan(method, n_resamples, rng)
    study = read_study(
        data,
        SquaredDiff(value),
        proximity,
        strata,
        by,
        blanks=Blanks(triangle=triangle),
        profiles=False,
    )
    return run_groups(study, Geary, alternative, plan).results()
