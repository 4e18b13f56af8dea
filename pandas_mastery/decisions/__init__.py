"""The public functions on pass/fail decisions: frame in, tidy frame out."""

from pandas_mastery.decisions.agreement import accuracy, consistency, kappa, summary
from pandas_mastery.decisions.assessment import Assessment, read, read_long
from pandas_mastery.decisions.calibration import calibrate
from pandas_mastery.decisions.coefficients import reliability
from pandas_mastery.decisions.comparison import compare_methods
from pandas_mastery.decisions.conditional_errors import conditional_sem
from pandas_mastery.decisions.costs import best_cut
from pandas_mastery.decisions.crosstabs import crosstab
from pandas_mastery.decisions.fit import fitted_scores, model_fit
from pandas_mastery.decisions.item_tables import item_analysis
from pandas_mastery.decisions.length import items_needed
from pandas_mastery.decisions.moments import from_moments
from pandas_mastery.decisions.placements import by_level
from pandas_mastery.decisions.planning import from_parameters
from pandas_mastery.decisions.reports import report
from pandas_mastery.decisions.scoring import score
from pandas_mastery.decisions.students import classify
from pandas_mastery.reporting import Report

__all__ = [
    "Assessment",
    "Report",
    "accuracy",
    "best_cut",
    "by_level",
    "calibrate",
    "classify",
    "compare_methods",
    "conditional_sem",
    "consistency",
    "crosstab",
    "fitted_scores",
    "from_moments",
    "from_parameters",
    "item_analysis",
    "items_needed",
    "kappa",
    "model_fit",
    "read",
    "read_long",
    "reliability",
    "report",
    "score",
    "summary",
]
