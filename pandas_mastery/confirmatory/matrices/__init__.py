"""Reads square matrices as people save them.

`layout` finds the labels and each one's column, `evidence` tells a matrix by its cells, `condensed`
knows a triangle that is written as one column, and `reading` checks the cells.
"""

from pandas_mastery.confirmatory.matrices.layout import Names, holds_matrix, require_distinct
from pandas_mastery.confirmatory.matrices.reading import (
    LARGEST,
    BlankRules,
    Matrix,
    read_matrix,
    read_sparse,
)

__all__ = [
    "LARGEST",
    "BlankRules",
    "Matrix",
    "Names",
    "holds_matrix",
    "read_matrix",
    "read_sparse",
    "require_distinct",
]
