"""The schema for the square matrices that the confirmatory tests read."""

import pandas as pd
import pandera.pandas as pa

from pandas_mastery.confirmatory.matrices import read_matrix
from pandas_mastery.schemas.registry import check, registered


def matrix() -> pa.DataFrameSchema:
    """A schema for a proximity or structure matrix.

    The rows and columns must carry the same distinct labels, and every pair must have a finite
    number. One triangle may be blank, and the diagonal may hold anything.

    Examples
    --------
    The 12 nations' similarities pass as they are:

    >>> pm.schemas.matrix().validate(pm.datasets.nations()).shape
    (12, 12)
    """
    return pa.DataFrameSchema(checks=[check(mastery_matrix)], name="matrix")


@registered()
def mastery_matrix(frame: pd.DataFrame) -> bool:
    """A matrix stands or falls whole. If it cannot be read, pandera reports the reason."""
    read_matrix(frame)
    return True
