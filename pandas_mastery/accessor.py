"""Binds the public functions to their data, as the methods of `.mastery`."""

from pandas_mastery import confirmatory, decisions, plotting
from pandas_mastery.decisions.public import Bound, method
from pandas_mastery.reading import description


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
        return description.as_text(description.describe(self._data))  # type: ignore[arg-type]

    def _repr_html_(self) -> str:
        return description.as_html(description.describe(self._data))  # type: ignore[arg-type]
