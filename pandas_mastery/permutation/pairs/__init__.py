"""Matrices of a value for each pair of objects, most of which are never stored in full."""

from pandas_mastery.permutation.pairs.base import Pairs
from pandas_mastery.permutation.pairs.dense import Dense
from pandas_mastery.permutation.pairs.derived import Derived
from pandas_mastery.permutation.pairs.distances import Distances
from pandas_mastery.permutation.pairs.labels import LabelMatches, WeightedMatches
from pandas_mastery.permutation.pairs.network import Network
from pandas_mastery.permutation.pairs.ranks import ranked
from pandas_mastery.permutation.pairs.variable import Gaps, TransformedGaps

__all__ = [
    "Dense",
    "Derived",
    "Distances",
    "Gaps",
    "LabelMatches",
    "Network",
    "Pairs",
    "TransformedGaps",
    "WeightedMatches",
    "ranked",
]
