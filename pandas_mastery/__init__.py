"""Mastery-test statistics for pandas. Importing the package registers `.mastery`."""

import importlib
from typing import TYPE_CHECKING

from pandas_mastery.errors import MasteryError
from pandas_mastery.registration import register

__version__ = "0.2.0"

__all__ = [
    "Assessment",
    "MasteryAccessor",
    "MasteryError",
    "Report",
    "abs_diff",
    "accuracy",
    "adjacent",
    "best_cut",
    "by_level",
    "calibrate",
    "classify",
    "compare_methods",
    "conditional_sem",
    "consistency",
    "contiguity_ratio",
    "crosstab",
    "datasets",
    "different",
    "distance",
    "fitted_scores",
    "from_moments",
    "from_parameters",
    "item_analysis",
    "items_needed",
    "kappa",
    "links",
    "model_fit",
    "null_distribution",
    "permutation_test",
    "plot",
    "read",
    "read_long",
    "regress",
    "reliability",
    "report",
    "same",
    "scaling",
    "schemas",
    "score",
    "summary",
]

register()

if TYPE_CHECKING:
    from pandas_mastery import datasets, schemas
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
        regress,
        same,
        scaling,
    )
    from pandas_mastery.decisions import (
        Assessment,
        Report,
        accuracy,
        best_cut,
        by_level,
        calibrate,
        classify,
        compare_methods,
        conditional_sem,
        consistency,
        crosstab,
        fitted_scores,
        from_moments,
        from_parameters,
        item_analysis,
        items_needed,
        kappa,
        model_fit,
        read,
        read_long,
        reliability,
        report,
        score,
        summary,
    )

else:
    # Each part loads on first use, so that importing the package costs no more than pandas does.
    _MODULES = {"datasets": "datasets", "plot": "plotting", "schemas": "schemas"}

    def __getattr__(name: str) -> object:
        if name in _MODULES:
            return importlib.import_module(f"{__name__}.{_MODULES[name]}")
        for part in ("decisions", "confirmatory", "accessor") if name in __all__ else ():
            module = importlib.import_module(f"{__name__}.{part}")
            if hasattr(module, name):
                return globals().setdefault(name, getattr(module, name))
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
