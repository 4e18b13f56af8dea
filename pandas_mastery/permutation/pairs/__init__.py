"""Matrices of a value for each pair of objects, most of which are never stored in full."""

from pandas_mastery.permutation.pairs.base import Dense, Pairs
from pandas_mastery.permutation.pairs.distances import Distances
from pandas_mastery.permutation.pairs.labels import Labels
from pandas_mastery.permutation.pairs.network import Network
from pandas_mastery.permutation.pairs.variable import Gaps, TransformedGaps

__all__ = ["Dense", "Distances", "Gaps", "Labels", "Network", "Pairs", "TransformedGaps"]
