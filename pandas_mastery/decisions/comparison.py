"""The report's experiment, on the user's own data."""

from collections.abc import Iterable
from typing import Unpack

import numpy as np
import pandas as pd

from pandas_mastery.arrays import Floats, Seed
from pandas_mastery.decisions.choosing import MethodNames, choose_methods
from pandas_mastery.decisions.estimates import measure
from pandas_mastery.decisions.public import public
from pandas_mastery.decisions.results import cut_column, tidy
from pandas_mastery.decisions.sampling import as_two_forms, draw_samples
from pandas_mastery.errors import MasteryError, require_generator, require_whole
from pandas_mastery.estimators.batching import evaluate_each
from pandas_mastery.estimators.indices import Credit
from pandas_mastery.estimators.methods import TWO_FORMS_DEFAULT
from pandas_mastery.estimators.model import Figures, Method, Model, Notes
from pandas_mastery.estimators.tally import Tally
from pandas_mastery.reading.cuts import CutList, CutScores, Levels, same_shares
from pandas_mastery.reading.exam import Exam
from pandas_mastery.reading.keywords import Reading
from pandas_mastery.reading.record import Readable, record_of

_MOST_MARKS = 10**9


@public
def compare_methods(
    data: Readable,
    cut: CutList = None,
    sizes: int | Iterable[int] = (30, 300),
    replications: int = 50,
    *,
    levels: Levels = None,
    method: MethodNames = "all",
    rng: Seed = None,
    **reading: Unpack[Reading],
) -> pd.DataFrame:
    """See how far each method's estimates fall from the agreement between two real forms.

    The frame is the population, and its two forms' agreement is the parameter. Each method
    estimates that from repeated samples, drawn with replacement; one-test methods see only the
    first form. A single set of items is first cut into halves matched on points and
    difficulty, and the cuts become the same shares of a half.

    Parameters
    ----------
    data : DataFrame, Series, groupby or Assessment
        Two forms, or one set of items.
    cut, levels
        As in `summary`.
    sizes : int or list, default (30, 300)
        The numbers of students in a sample.
    replications : int, default 50
        The number of samples of each size.
    method : str or list, default "all"
        Any of the methods of `consistency`.
    rng : int or Generator, optional
        Seeds the sampling.
    **reading
        What the frame holds, and `by`. See `read`.

    Returns
    -------
    DataFrame
        A row per group, cut, method and size: the `parameter`, and the estimates' `mean`,
        `bias` and `rmse`. The report calls the last the standard error.

    Examples
    --------
    >>> district = pm.datasets.simulated_district(classrooms=60)
    >>> table = district.mastery.compare_methods(
    ...     "70%", sizes=30, method=["swaminathan", "huynh"], rng=0,
    ...     forms=["total", "retest_total"], n_items=20,
    ... )
    >>> table[["method", "parameter", "mean", "rmse"]].round(2)
            method  parameter  mean  rmse
    0  swaminathan       0.82  0.84  0.07
    1        huynh       0.82  0.81  0.03

    As the report found, one test gives a class a steadier estimate than two do.
    """
    each = [
        require_whole("sizes", n, 2) for n in (sizes if isinstance(sizes, Iterable) else [sizes])
    ]
    replications = require_whole("replications", replications)
    random = require_generator(rng)
    return record_of(data, reading).stack(
        lambda exam: _experiment(exam, cut, levels, method, each, replications, random)
    )


def _experiment(
    original: Exam,
    cut: CutList,
    levels: Levels,
    method: MethodNames,
    sizes: list[int],
    replications: int,
    random: np.random.Generator,
) -> pd.DataFrame:
    exam, sheet = as_two_forms(original)
    marks = exam.tally.n_groups * replications * sum(sizes) * (len(sheet.forms[0].points) + 20)
    if not 0 < marks <= _MOST_MARKS:
        raise MasteryError(
            "compare_methods needs at least one size, and its samples may hold up to 10^9 marks. "
            "Pass fewer groups, sizes or replications."
        )
    if exam is original or (cut is None and levels is None):
        cut_scores = exam.cut_scores(cut, levels)
    else:
        cut_scores = same_shares(original.cut_scores(cut, levels), exam.scale)
    methods = choose_methods(exam, method)
    if any(chosen.name == "lee" for chosen in methods):
        raise MasteryError(
            'compare_methods cannot use "lee": each sample would need a calibration.'
        )

    shape = (exam.tally.n_groups, cut_scores.cuts.count, len(methods), len(sizes))
    parameter = _consistency([TWO_FORMS_DEFAULT], exam.tally, cut_scores)
    mean, rmse, lost = np.empty(shape), np.empty(shape), np.empty(shape, dtype=np.bool_)
    for place, size in enumerate(sizes):
        samples = draw_samples(exam, sheet, size, replications, random)
        estimates = _consistency(methods, samples, cut_scores).reshape(shape[0], -1, *shape[1:3])
        defined = np.isfinite(estimates).sum(axis=1)
        mean[..., place] = np.nansum(estimates, axis=1) / defined
        rmse[..., place] = np.sqrt(np.nansum((estimates - parameter[:, None]) ** 2, 1) / defined)
        lost[..., place] = defined < replications
    columns = {
        name: np.asarray(values)[..., None] for name, values in cut_column(cut_scores).items()
    }
    columns |= {
        "method": np.array([chosen.name for chosen in methods], dtype=object)[:, None],
        "size": np.array(sizes),
        "parameter": parameter[..., None],
        "mean": mean,
        "bias": mean - parameter[..., None],
        "rmse": rmse,
    }
    notes: Notes = {"samples that could not be fitted are left out": lost}
    return tidy(exam, shape, columns, notes)


def _consistency(methods: list[Method], tally: Tally, cut_scores: CutScores) -> Floats:
    cuts = cut_scores.cuts

    def read_model(model: Model) -> Figures:
        return measure(model, cuts, {"consistency"}, Credit())

    found = evaluate_each(methods, tally, read_model, ["consistency"], (cuts.count,), cuts.width)
    return found.figures["consistency"]
