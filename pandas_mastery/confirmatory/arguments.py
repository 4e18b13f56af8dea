"""The types of the public functions' arguments."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Literal, Protocol, TypeAlias

import numpy as np
import pandas as pd

from pandas_mastery.confirmatory.objects import Variable
from pandas_mastery.confirmatory.structures import DistanceMatrix, Structure
from pandas_mastery.frames.groups import Data


class SparseMatrix(Protocol):
    """A SciPy sparse array or matrix."""

    def tocoo(self) -> object: ...


BareMatrix: TypeAlias = np.ndarray | SparseMatrix | DistanceMatrix
Proximities: TypeAlias = Data | BareMatrix
Relation: TypeAlias = Variable | pd.DataFrame | BareMatrix | Structure
Relations: TypeAlias = Mapping[Hashable, Relation] | Mapping[str, Relation] | Sequence[Relation]

CorrelationName: TypeAlias = Literal["pearson", "spearman"]
StatisticName: TypeAlias = Literal["pearson", "spearman", "mrpp", "permanova", "dispersion"]
Alternative: TypeAlias = Literal["two-sided", "greater", "less"]
PValueMethod: TypeAlias = Literal["auto", "exact", "monte-carlo", "moments"]
Missing: TypeAlias = Literal["omit"]
Triangle: TypeAlias = Literal["mirror", "directed"]
Metric: TypeAlias = Literal[
    "euclidean",
    "sqeuclidean",
    "cityblock",
    "manhattan",
    "chebyshev",
    "seuclidean",
    "mahalanobis",
    "cosine",
    "correlation",
    "hamming",
    "jaccard",
    "braycurtis",
    "canberra",
    "jensenshannon",
]
