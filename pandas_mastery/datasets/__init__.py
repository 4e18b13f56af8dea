"""The report's small tables, and a simulated district to try things on."""

from pandas_mastery.datasets.district import simulated_district
from pandas_mastery.datasets.report import (
    four_item_test,
    glushko,
    glushko_class_sizes,
    nations,
    nations_communist,
    profiles,
    sat_experiment,
    sat_statistics,
)

__all__ = [
    "four_item_test",
    "glushko",
    "glushko_class_sizes",
    "nations",
    "nations_communist",
    "profiles",
    "sat_experiment",
    "sat_statistics",
    "simulated_district",
]
