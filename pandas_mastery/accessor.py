"""Binds the public functions to their data, as the methods of `.mastery`."""

from pandas_mastery import confirmatory, decisions
from pandas_mastery.decisions.assessment import DecisionMethods
from pandas_mastery.decisions.public import method
from pandas_mastery.errors import MasteryError
from pandas_mastery.plotting.accessor import Plots
from pandas_mastery.reading import description


class ReadingMethods(DecisionMethods):
    """What `.mastery` has on pandas and on Dask alike."""

    read = method(decisions.read)
    read_long = method(decisions.read_long)


class MasteryAccessor(ReadingMethods):
    """Would pass/fail decisions repeat, are they right, and does a grouping explain the data?"""

    compare_methods = method(decisions.compare_methods)
    score = method(decisions.score)
    permutation_test = method(confirmatory.permutation_test)
    regress = method(confirmatory.regress)
    null_distribution = method(confirmatory.null_distribution)
    contiguity_ratio = method(confirmatory.contiguity_ratio)
    scaling = method(confirmatory.scaling)

    @property
    def plot(self) -> Plots:
        """Plots of the public tables."""
        return Plots(self._data)

    def __repr__(self) -> str:
        return description.as_text(self._facts())

    def _repr_html_(self) -> str:
        return description.as_html(self._facts())

    def _facts(self) -> dict[str, str]:
        try:
            return description.describe(self.read().exams)
        except MasteryError as error:
            return {"Not recognised": str(error)}
