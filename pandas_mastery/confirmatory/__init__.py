"""Confirmatory tests: does a hypothesised structure explain the proximities?"""

from pandas_mastery.confirmatory.builders import (
    abs_diff,
    adjacent,
    different,
    distance,
    links,
    same,
)
from pandas_mastery.confirmatory.configuration import scaling
from pandas_mastery.confirmatory.inference import (
    contiguity_ratio,
    null_distribution,
    permutation_test,
)

__all__ = [
    "abs_diff",
    "adjacent",
    "contiguity_ratio",
    "different",
    "distance",
    "links",
    "null_distribution",
    "permutation_test",
    "same",
    "scaling",
]
