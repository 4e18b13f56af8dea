"""Binds the public functions to their data, as the methods of `.mastery`."""

import functools
import inspect
from collections.abc import Callable
from typing import Any, Concatenate, ParamSpec, TypeVar

from pandas_mastery import confirmatory, decisions, plotting
from pandas_mastery.frames import description

P = ParamSpec("P")
R = TypeVar("R")


class Bound:
    """Holds the data for its methods. pandas may build one at any time, so it does no work."""

    def __init__(self, data: Any) -> None:
        self._data = data


def method(function: Callable[Concatenate[Any, P], R]) -> Callable[Concatenate[Bound, P], R]:
    """Make a public function a method, with the same signature and docstring."""

    @functools.wraps(function)
    def bound(self: Bound, /, *args: P.args, **kwargs: P.kwargs) -> R:
        return function(self._data, *args, **kwargs)

    bound.__signature__ = inspect.signature(function)  # type: ignore[attr-defined]
    return bound


class Plots(Bound):
    """Each plot takes `ax=` and returns the Axes."""

    cuts = method(plotting.cuts)
    groups = method(plotting.groups)
    students = method(plotting.students)
    crosstab = method(plotting.crosstab)
    fit = method(plotting.fit)
    methods = method(plotting.methods)
    permutation = method(plotting.permutation)
    configuration = method(plotting.configuration)


class TallyMethods(Bound):
    """The methods that need only the tally, and so run on Dask too."""

    consistency = method(decisions.consistency)
    kappa = method(decisions.kappa)
    accuracy = method(decisions.accuracy)
    summary = method(decisions.summary)
    crosstab = method(decisions.crosstab)
    classify = method(decisions.classify)
    reliability = method(decisions.reliability)
    model_fit = method(decisions.model_fit)
    fitted_scores = method(decisions.fitted_scores)
    items_needed = method(decisions.items_needed)


class MasteryAccessor(TallyMethods):
    """Would pass/fail decisions repeat, are they right, and does a grouping explain the data?"""

    compare_methods = method(decisions.compare_methods)
    score = method(decisions.score)
    permutation_test = method(confirmatory.permutation_test)
    null_distribution = method(confirmatory.null_distribution)
    contiguity_ratio = method(confirmatory.contiguity_ratio)
    scaling = method(confirmatory.scaling)

    @property
    def plot(self) -> Plots:
        """Plots of the public tables."""
        return Plots(self._data)

    def __repr__(self) -> str:
        return description.as_text(description.describe(self._data))

    def _repr_html_(self) -> str:
        return description.as_html(description.describe(self._data))
