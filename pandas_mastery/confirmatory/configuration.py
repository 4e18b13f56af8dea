"""A map of the objects, to look at beside a test."""

from typing import Any

import numpy as np
import pandas as pd

from pandas_mastery.arrays import Floats
from pandas_mastery.confirmatory.inference import Relation, Triangle
from pandas_mastery.confirmatory.matrices import Blanks
from pandas_mastery.confirmatory.structures import OfVariable, interpret
from pandas_mastery.confirmatory.study import Study, read_study
from pandas_mastery.confirmatory.variables import as_numbers
from pandas_mastery.errors import MasteryError, require_flag
from pandas_mastery.frames.groups import Data
from pandas_mastery.permutation import pairs
from pandas_mastery.permutation.pairs.base import WORTH_STORING
from pandas_mastery.permutation.scaling import coordinates, nearness_evidence

_CLEAR_EVIDENCE = 0.2


@np.errstate(all="ignore")
def scaling(
    data: Data,
    structure: Relation,
    *,
    proximity: Relation = None,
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
        A row per object: `x`, `y`, how the proximities were read (`read_as`) and, if the
        structure is one variable, its value (`hypothesis`), which is categorical for labels.

    Examples
    --------
    The ratings are recognised as similarities, and put Russia beside Yugoslavia:

    >>> places = pm.scaling(pm.datasets.nations(), pm.datasets.nations_communist())
    >>> places.loc[["Russia", "Yugoslavia", "Brazil"]].round(1)
                  x    y       read_as hypothesis
    nation
    Russia     -0.3 -0.8  similarities       True
    Yugoslavia -0.4 -0.7  similarities       True
    Brazil      0.4  0.9  similarities      False
    """
    if similarity is not None:
        require_flag("similarity", similarity)
    recipe = interpret(structure, "structure")
    study = read_study(data, recipe, proximity, blanks=Blanks(triangle=triangle))
    if study.groups.keys is not None:
        raise MasteryError("A scaling is of one group. Pick it with groupby(...).get_group(...).")
    if not 3 <= (n := len(study.objects)) <= WORTH_STORING:
        raise MasteryError(
            f"A scaling takes 3 to {WORTH_STORING:,} objects, not {n:,}. "
            + ("" if n < 3 else "Take a sample.")
        )
    near = study.proximity.prepared()
    if not 0 < near.variation < np.inf:
        raise MasteryError("The proximities are all equal, or some are undefined: there is no map.")
    matrix = near.matrix()
    matrix = (matrix + matrix.T) / 2
    if similarity is None:
        similarity = _large_means_near(study.proximity, matrix)
    places = coordinates(matrix, similarity=similarity)
    table = pd.DataFrame(places, index=study.objects.labels, columns=["x", "y"])
    table["read_as"] = "similarities" if similarity else "distances"
    if isinstance(recipe, OfVariable):
        table["hypothesis"] = _hypothesis(study, recipe)
    return table


def _large_means_near(given: pairs.Pairs, matrix: Floats) -> bool:
    if isinstance(given, pairs.Distances | pairs.Gaps):
        return False
    if isinstance(given, pairs.Network):
        return True
    if isinstance(given, pairs.Dense) and given.values.diagonal().min() >= matrix.max() > 0:
        return True
    evidence = nearness_evidence(matrix)
    if not abs(evidence) > _CLEAR_EVIDENCE:
        raise MasteryError(
            "The proximities could be read either way. Pass similarity=True if large values "
            "mean near, or similarity=False if they mean far."
        )
    return evidence > 0


def _hypothesis(study: Study, recipe: OfVariable) -> "Floats | pd.Categorical[Any]":
    column = study.objects.column(recipe.x, "structure")
    if isinstance(study.structure, pairs.Labels):
        _, firsts, codes = np.unique(study.structure.keys, return_index=True, return_inverse=True)
        return pd.Categorical(column.iloc[firsts[codes]]).remove_unused_categories()
    if isinstance(column.dtype, pd.CategoricalDtype):
        return pd.Categorical(column).remove_unused_categories()
    return as_numbers(column, "structure")
