"""Plots of the public tables. Each takes `ax=` and returns the Axes."""

from pandas_mastery.plotting.comparisons import methods
from pandas_mastery.plotting.confirmatory import configuration, permutation
from pandas_mastery.plotting.decisions import crosstab, cuts, fit
from pandas_mastery.plotting.errors import conditional_sem
from pandas_mastery.plotting.grouped import groups
from pandas_mastery.plotting.individuals import students
from pandas_mastery.plotting.mastery_grid import grid

__all__ = [
    "conditional_sem",
    "configuration",
    "crosstab",
    "cuts",
    "fit",
    "grid",
    "groups",
    "methods",
    "permutation",
    "students",
]
