"""Binds the plots to their data, as the methods of `.plot`."""

from pandas_mastery import plotting
from pandas_mastery.decisions.public import Bound, method


class DecisionPlots(Bound):
    """Each plot takes `ax=` and returns the Axes."""

    cuts = method(plotting.cuts)
    groups = method(plotting.groups)
    students = method(plotting.students)
    grid = method(plotting.grid)
    crosstab = method(plotting.crosstab)
    fit = method(plotting.fit)
    conditional_sem = method(plotting.conditional_sem)
    methods = method(plotting.methods)


class Plots(DecisionPlots):
    """Each plot takes `ax=` and returns the Axes."""

    permutation = method(plotting.permutation)
    configuration = method(plotting.configuration)
