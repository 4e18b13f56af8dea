"""A map of the objects, to look at beside a test."""

from typing import Any

import numpy as np
import pandas as pd

from pandas_mastery.arrays import Floats
from pandas_mastery.confirmatory.arguments import Proximities, Relation, Triangle
from pandas_mastery.confirmatory.inputs import Inputs, ProximityArguments, read_inputs
from pandas_mastery.confirmatory.matrices import BlankRules
from pandas_mastery.confirmatory.structures import OfVariable
from pandas_mastery.confirmatory.variables import as_numbers
from pandas_mastery.errors import MasteryError, require_flag
from pandas_mastery.permutation import pairs
from pandas_mastery.permutation.pairs.base import WORTH_STORING
from pandas_mastery.permutation.scaling import coordinates, nearness_evidence

_CLEAR_EVIDENCE = 0.2


@np.errstate(all="ignore")
def scaling(
    data: Proximities,
    structure: Relation,
    *,
    proximity: Relation | None = None,
    similarity: bool | None = None,
    triangle: Triangle | None = None,
) -> pd.DataFrame:
    """Place the objects in two dimensions by classical scaling, beside their hypothesised values.

    Parameters
    ----------
    data, structure, proximity, triangle
        As in `permutation_test`. The structure has no influence on the places.
    similarity : bool, optional
        Whether large proximities mean near. By default the builder says so or, for a matrix, its
        diagonal or the fact that near objects have like rows. A doubtful matrix is refused.

    Returns
    -------
    DataFrame
        A row per object: `x` and `y`; the shares of the variance that they show (`x_share`,
        `y_share`); how the proximities were read (`read_as`); and, if the structure is one
        variable, its value (`hypothesis`), which is categorical for labels.

    Examples
    --------
    The ratings are recognised as similarities, and put Russia beside Yugoslavia:

    >>> places = pm.scaling(pm.datasets.nations(), pm.datasets.nations_communist())
    >>> places.loc[["Russia", "Yugoslavia", "Brazil"], ["x", "y", "read_as", "hypothesis"]].round(1)
                  x    y       read_as hypothesis
    nation
    Russia     -0.3 -0.8  similarities       True
    Yugoslavia -0.4 -0.7  similarities       True
    Brazil      0.4  0.9  similarities      False
    """
    if similarity is not None:
        require_flag("similarity", similarity)
    given = ProximityArguments(data, proximity, BlankRules(triangle=triangle))
    inputs = read_inputs(given, [("structure", structure)])
    if inputs.groups.keys is not None:
        raise MasteryError("A scaling is of one group. Pick it with groupby(...).get_group(...).")
    if not 3 <= (n := len(inputs.objects)) <= WORTH_STORING:
        raise MasteryError(
            f"A scaling takes 3 to {WORTH_STORING:,} objects, not {n:,}. "
            + ("" if n < 3 else "Take a sample.")
        )
    near = inputs.whole.proximity.prepared()
    if not 0 < near.variation < np.inf:
        raise MasteryError("The proximities are all equal, or some are undefined: there is no map.")
    matrix = near.matrix()
    matrix = (matrix + matrix.T) / 2
    if similarity is None:
        similarity = _large_means_near(inputs.whole.proximity, matrix)
    places, shares = coordinates(matrix, similarity=similarity)
    table = pd.DataFrame(places, index=inputs.objects.labels, columns=["x", "y"])
    table["x_share"], table["y_share"] = shares
    table["read_as"] = "similarities" if similarity else "distances"
    if isinstance(recipe := inputs.recipes[0], OfVariable):
        table["hypothesis"] = _hypothesis(inputs, recipe)
    return table


def _large_means_near(given: pairs.Pairs, matrix: Floats) -> bool:
    if given.large_means_near is not None:
        return given.large_means_near
    evidence = nearness_evidence(matrix)
    if not abs(evidence) > _CLEAR_EVIDENCE:
        raise MasteryError(
            "The proximities could be read either way. Pass similarity=True if large values "
            "mean near, or similarity=False if they mean far."
        )
    return evidence > 0


def _hypothesis(inputs: Inputs, recipe: OfVariable) -> "Floats | pd.Categorical[Any]":
    if isinstance(inputs.whole.structure, pairs.LabelMatches):
        labels = inputs.label_names.take(inputs.whole.labels.codes)
        return pd.Categorical(labels).remove_unused_categories()
    column = inputs.objects.column(recipe.x, "structure")
    if isinstance(column.dtype, pd.CategoricalDtype):
        return pd.Categorical(column).remove_unused_categories()
    return as_numbers(column, "structure")
