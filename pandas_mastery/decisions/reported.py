"""Describes the scores as they are reported, which may not be as they are modelled."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from pandas_mastery.arrays import Floats
from pandas_mastery.decisions.choosing import choose_methods
from pandas_mastery.decisions.item_models import lee_method
from pandas_mastery.estimators.batching import evaluate
from pandas_mastery.estimators.irt.lee import mean_and_variance
from pandas_mastery.estimators.levels import Cuts, observed_shares
from pandas_mastery.estimators.model import Figures, Model
from pandas_mastery.estimators.models.grid import Grid
from pandas_mastery.reading.exam import Exam


def mean_and_sd(exam: Exam) -> dict[str, Floats]:
    """Each group's. For thetas, they are those expected of a sitting."""
    tally, scale = exam.tally, exam.scale
    if scale.reported is None and tally.abilities is None:
        return {
            "mean": scale.low + tally.mean * scale.step,
            "sd": np.sqrt(tally.corrected(tally.variance)) * scale.step,
        }
    scores, variances = exam.reported_moments
    shown = replace(tally, score=scores)
    if tally.abilities is None:
        return {"mean": shown.mean, "sd": np.sqrt(shown.corrected(shown.variance))}
    return {"mean": shown.mean, "sd": np.sqrt(shown.variance + shown.per_group(variances))}


def level_shares(exam: Exam, cuts: Cuts) -> Floats:
    """The students in each (group, classification, level). For thetas, those expected there."""
    if not exam.layout.is_ability:
        return observed_shares(exam.tally, cuts)
    return evaluate(
        lee_method(exam),
        exam.tally,
        lambda model: {"shares": model.retest(cuts).sum(axis=-1)},
        {"shares": (cuts.count, cuts.n_levels)},
        cuts.width,
    ).figures["shares"]


def error_unit(exam: Exam) -> Floats:
    """What a step of error is worth in each group, in reported points."""
    tally, scale = exam.tally, exam.scale
    if scale.reported is None:
        return np.full(tally.n_groups, scale.step)
    if tally.abilities is not None and tally.error_variance is not None:
        return np.sqrt(tally.per_group(exam.reported_moments[1]) / tally.error_variance)

    def measure(model: Model) -> Figures:
        fit = model.on_grid()
        reported, raw = (node_variances(fit.grid, unit) for unit in (scale.points, np.asarray))
        return {"unit": np.sqrt(fit.weights @ reported / (fit.weights @ raw))}

    [method] = choose_methods(exam, None, pool=None, needs_model=True)
    return evaluate(method, tally, measure, {"unit": ()}, width=1).figures["unit"]


def node_variances(grid: Grid, points: Callable[[Floats], Floats]) -> Floats:
    """The variance of the score at each true score. `points` converts from steps."""
    return np.asarray(mean_and_variance(grid.errors, points(grid.score_centres))[1])
