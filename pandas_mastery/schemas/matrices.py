"""The schema for the square matrices that the confirmatory tests read."""

import pandera.pandas as pa

from pandas_mastery.confirmatory.matrices import read_matrix
from pandas_mastery.schemas.checks import schema_of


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
    return schema_of("matrix", read_matrix)
