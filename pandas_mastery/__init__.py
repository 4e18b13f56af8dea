"""Mastery-test statistics for pandas. Importing the package registers `.mastery`."""

import importlib
from typing import TYPE_CHECKING

from pandas_mastery import datasets
from pandas_mastery import plotting as plot
from pandas_mastery.accessor import MasteryAccessor
from pandas_mastery.confirmatory import (
    abs_diff,
    adjacent,
    contiguity_ratio,
    different,
    distance,
    links,
    null_distribution,
    permutation_test,
    same,
    scaling,
)
from pandas_mastery.decisions import (
    accuracy,
    classify,
    compare_methods,
    consistency,
    crosstab,
    fitted_scores,
    from_moments,
    items_needed,
    kappa,
    model_fit,
    reliability,
    score,
    summary,
)
from pandas_mastery.errors import MasteryError

__all__ = [
    "MasteryAccessor",
    "MasteryError",
    "abs_diff",
    "accuracy",
    "adjacent",
    "classify",
    "compare_methods",
    "consistency",
    "contiguity_ratio",
    "crosstab",
    "datasets",
    "different",
    "distance",
    "fitted_scores",
    "from_moments",
    "items_needed",
    "kappa",
    "links",
    "model_fit",
    "null_distribution",
    "permutation_test",
    "plot",
    "reliability",
    "same",
    "scaling",
    "schemas",
    "score",
    "summary",
]

if TYPE_CHECKING:
    from pandas_mastery import schemas
else:

    def __getattr__(name: str) -> object:
        # pandera takes as long to import as pandas does, so the schemas wait until they are used.
        if name == "schemas":
            return importlib.import_module("pandas_mastery.schemas")
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
