"""The chi-square of observed against fitted scores."""

import numpy as np
import scipy

from pandas_mastery.arrays import Floats
from pandas_mastery.estimators.model import Figures

_LEAST_EXPECTED = 5


def chi_square(observed: Floats, expected: Floats, parameters: Floats) -> Figures:
    """Compare (group, score bin) counts, after joining bins until each expects five students."""
    n_groups, n_bins = observed.shape
    still_to_come = expected[:, ::-1].cumsum(axis=1)[:, ::-1] - expected
    seen, due, statistic, classes = np.zeros((4, n_groups))
    for score in range(n_bins):
        seen += observed[:, score]
        due += expected[:, score]
        full = (due >= _LEAST_EXPECTED) & (still_to_come[:, score] >= _LEAST_EXPECTED)
        full |= score == n_bins - 1
        statistic += np.where(full, (seen - due) ** 2 / due, 0)
        classes += full
        seen[full] = due[full] = 0
    freedom = classes - 1 - parameters
    freedom = np.where(freedom >= 0.5, freedom, np.nan)
    # SciPy 1.13 gives 1 for a statistic of 0, even with NaN degrees of freedom.
    pvalue = np.where(np.isnan(freedom), np.nan, scipy.special.chdtrc(freedom, statistic))
    return {"chi2": statistic, "df": freedom, "pvalue": pvalue}
