"""A test that nobody has sat yet."""

from dataclasses import replace

import numpy as np
import pandas as pd

from pandas_mastery.decisions.assessment import Assessment
from pandas_mastery.errors import MasteryError, require_number, show
from pandas_mastery.estimators.irt.population import Population, normal_nodes
from pandas_mastery.reading.keywords import ParameterTable, Reading, Table
from pandas_mastery.reading.parameters import Parameters
from pandas_mastery.reading.record import record_of


def from_parameters(
    parameters: ParameterTable, mean: float = 0, sd: float = 1, *, conversion: Table | None = None
) -> Assessment:
    """Judge a test before it is given, from its items' parameters and a normal population.

    Parameters
    ----------
    parameters : DataFrame
        A row per item of the test, as in `read`.
    mean, sd : float, default 0 and 1
        The population's abilities, on the parameters' scale.
    conversion : Series, optional
        Scale scores, indexed by raw score. Without it, cuts are in raw points.

    Returns
    -------
    Assessment
        Its figures are Lee's. It has no students, so `n` is NaN, and there is nobody to `classify`.

    Examples
    --------
    >>> items = pd.DataFrame({"a": 1.2, "b": np.linspace(-2, 2, 30)})
    >>> planned = pm.from_parameters(items, mean=0.5)
    >>> planned.summary(18)[["pass_rate", "consistency", "accuracy"]].round(2)
       pass_rate  consistency  accuracy
    0       0.53         0.84      0.88

    About half would pass, and one decision in eight would be wrong.
    """
    population = Population(require_number("mean", mean), require_number("sd", sd))
    if not (1e-6 * max(abs(mean), 1e-3) <= sd <= 1e6 and abs(mean) <= 1e6):
        raise MasteryError(
            f"mean={show(mean)} and sd={show(sd)} are no population. Give them on the parameters' "
            "scale, with an sd above 0."
        )
    with np.errstate(all="ignore"):
        items = Parameters.of(parameters).whole_test()
        abilities, shares = normal_nodes(items, *population, np.zeros(0))
        reading = Reading(
            theta="theta",
            counts="share",
            parameters=parameters,
            conversion=conversion,
            ddof=0,
            rows="all",
        )
        [exam] = record_of(pd.DataFrame({"theta": abilities, "share": shares}), reading).exams
    return Assessment([replace(exam, population=population, frame_note="")])
