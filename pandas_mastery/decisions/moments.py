"""A frequency table from a published mean and standard deviation."""

import numpy as np
import pandas as pd

from pandas_mastery.errors import MasteryError, require_number, require_whole
from pandas_mastery.estimators.binomial import beta_binomial_masses
from pandas_mastery.reading.keywords import require_length


def from_moments(mean: float, sd: float, n_items: int, n: int, *, ddof: int = 1) -> pd.DataFrame:
    """Make a frequency table of totals that has exactly this mean and standard deviation.

    The counts are fractional. Their shape is beta-binomial where the spread allows, so the table
    suits the methods that use only two moments: "huynh" and "peng-subkoviak".

    Parameters
    ----------
    mean, sd : float
        The mean and standard deviation of the number-correct totals.
    n_items, n : int
        The numbers of items and of students.
    ddof : {1, 0}, default 1
        The variance was divided by n - ddof.

    Returns
    -------
    DataFrame
        `total` and `students`, to be read with ``score="total", counts="students", n_items=``.

    Examples
    --------
    The report's 30-item test, for which its Table 5b gives .79 at a cut of 50%:

    >>> table = pm.from_moments(mean=14.49, sd=5.45, n_items=30, n=1586)
    >>> table.mastery.consistency(
    ...     "50%", score="total", counts="students", n_items=30, method="huynh"
    ... )["consistency"].round(2).item()
    0.79
    """
    mean, sd = require_number("mean", mean), require_number("sd", sd)
    n_items = require_length(require_whole("n_items", n_items))
    n, ddof = require_whole("n", n, least=2), require_whole("ddof", ddof, least=0)
    if not 0 <= mean <= n_items or ddof > 1:
        raise MasteryError(f"mean={mean:g} must be from 0 to n_items={n_items}, and ddof 0 or 1.")
    correction = (n - ddof) / n
    variance = min(abs(sd), n_items + 1) ** 2 * correction
    least, most = mean % 1 * (1 - mean % 1), mean * (n_items - mean)
    if sd < 0 or not least - 1e-12 <= variance <= most + 1e-12:
        raise MasteryError(
            f"Totals on {n_items} items with mean={mean:g} have an sd from "
            f"{(least / correction) ** 0.5:.3g} to {(most / correction) ** 0.5:.3g}, not {sd:g}."
        )
    totals, binomial = np.arange(n_items + 1), most / n_items
    excess = variance > binomial + 1e-12
    dispersion = (variance - binomial) / max(most - variance, 1e-12) if excess else 0.0
    with np.errstate(all="ignore"):
        shares = beta_binomial_masses(n_items, np.array([mean / n_items]), np.array([dispersion]))[
            0
        ]
    if variance < binomial - 1e-12:
        # Narrower than a binomial: blend in the two totals on either side of the mean.
        narrowest = np.maximum(1 - np.abs(totals - mean), 0)
        shares += (narrowest - shares) * (binomial - variance) / (binomial - least)
    return pd.DataFrame({"total": totals, "students": np.maximum(shares, 0) * n})
