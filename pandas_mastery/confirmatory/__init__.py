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
from pandas_mastery.confirmatory.contiguity import contiguity_ratio
from pandas_mastery.confirmatory.inference import (
    null_distribution,
    permutation_test,
)
from pandas_mastery.confirmatory.regression import regress

__all__ = [
    "abs_diff",
    "adjacent",
    "contiguity_ratio",
    "different",
    "distance",
    "links",
    "null_distribution",
    "permutation_test",
    "regress",
    "same",
    "scaling",
]
