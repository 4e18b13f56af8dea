"""Does a method's model describe the scores?"""

from dataclasses import replace
from typing import Unpack

import numpy as np
import pandas as pd

from pandas_mastery.arrays import Floats
from pandas_mastery.decisions.choosing import MethodNames, choose_methods
from pandas_mastery.decisions.public import public
from pandas_mastery.decisions.results import head_count, tidy
from pandas_mastery.estimators.batching import evaluate_each
from pandas_mastery.estimators.goodness import chi_square
from pandas_mastery.estimators.levels import bin_of, binned, membership, score_edges
from pandas_mastery.estimators.model import MOSTLY_PRIOR, Figures, Model
from pandas_mastery.reading.exam import Exam
from pandas_mastery.reading.keywords import Reading
from pandas_mastery.reading.record import Readable, record_of

_FIT_COLUMNS = (
    *("chi2", "df", "pvalue", "effective_length", "true_mean", "true_sd"),
    *("a", "b", "lower", "upper", "k"),
)


@public
def model_fit(
    data: Readable, *, method: MethodNames = "all", **reading: Unpack[Reading]
) -> pd.DataFrame:
    """Test each method's fitted score distribution against the observed one.

    Neighbouring scores are joined until each class expects five students, and scores that
    nobody can get are not counted. With thousands of
    students almost any model is rejected, so compare `chi2 / df` across methods.

    Parameters
    ----------
    data : DataFrame, Series, groupby or Assessment
        Responses, total scores or two forms, with a row per student.
    method : str or list, default "all"
        Any of the one-test methods of `summary`.
    **reading
        What the frame holds and how it is grouped, such as ``items=`` and ``by=``. See `read`.

    Returns
    -------
    DataFrame
        A row per group and method, with Pearson's `chi2`, its `df` and `pvalue`. The default
        method's `df` is fractional, as its fit is smoothed. Then come the fitted values: the
        `effective_length` in binomial items, and `true_mean` and `true_sd` in raw points. A beta
        model also has its shapes `a` and `b`, and its ends `lower` and `upper` as shares of the
        scale; `k` is Lord's correction. A value that a method does not have is NaN.

    Examples
    --------
    >>> district = pm.datasets.simulated_district(classrooms=40)
    >>> fit = district.mastery.model_fit(method=["empirical-bayes", "peng-subkoviak"])
    >>> fit[["method", "chi2", "df", "pvalue"]].round(2)
                method    chi2     df  pvalue
    0  empirical-bayes    7.55  10.66    0.73
    1   peng-subkoviak  121.78  14.00    0.00

    The scores are skewed, so the normal model does not fit.
    """
    return record_of(data, reading).stack(lambda exam: _fit_table(exam, method))


@public
def fitted_scores(
    data: Readable, *, method: MethodNames = None, **reading: Unpack[Reading]
) -> pd.DataFrame:
    """Count the students at each score, as observed and as a method's model expects.

    Parameters
    ----------
    data : DataFrame, Series, groupby or Assessment
        Responses, total scores or two forms, with a row per student.
    method : str or list, optional
        Any of the one-test methods of `summary`.
    **reading
        What the frame holds and how it is grouped, such as ``items=`` and ``by=``. See `read`.

    Returns
    -------
    DataFrame
        A row per group, score and method, with the `observed` and `fitted` numbers of students.
        Scales that are continuous or longer than 300 steps are binned, and `score` is the
        middle of the bin.

    Examples
    --------
    >>> test = pm.datasets.four_item_test()
    >>> table = test.mastery.fitted_scores(
    ...     score="total", counts="students", n_items=4, method="huynh", ddof=0
    ... )
    >>> table["fitted"].round(1).tolist()
    [8.0, 24.9, 34.2, 24.9, 8.0]

    The report's example is almost exactly a beta-binomial: its counts are 8, 25, 34, 25 and 8.
    """
    return record_of(data, reading).stack(lambda exam: _scores_table(exam, method))


def _fit_table(exam: Exam, method: MethodNames) -> pd.DataFrame:
    methods, tally = (
        choose_methods(exam, method, needs_model=True, needs="score_shares"),
        exam.tally,
    )
    edges = score_edges(tally.top)
    classes = _classes(exam, edges)

    def measure(model: Model) -> Figures:
        observed, expected = binned(model.tally, edges), _expected(model, edges)
        if classes is not None:
            observed, expected = observed @ classes, expected @ classes
        fit = chi_square(observed, expected, model.parameters())
        return fit | model.description() | {"effective_length": model.effective_length}

    shape, scale = (tally.n_groups, len(methods)), exam.scale
    figures, notes, _ = evaluate_each(methods, tally, measure, _FIT_COLUMNS, (), len(edges) / 8)
    figures["true_mean"] = replace(scale, reported=None).points(figures["true_mean"] * tally.top)
    figures["true_sd"] *= tally.top * scale.step
    notes.pop(MOSTLY_PRIOR, None)
    notes["too few students or scores to test the fit"] = np.isnan(figures["df"]) & np.isfinite(
        figures["chi2"]
    )
    names = np.array([chosen.name for chosen in methods], dtype=object)
    columns = {"method": names, "n": head_count(exam.head_count)[:, None], **figures}
    return tidy(exam, shape, columns, notes)


def _classes(exam: Exam, edges: Floats) -> Floats | None:
    """Share out the score bins among the scores that the frame can show: (bin, class)."""
    tally, scale = exam.tally, exam.scale
    centres = (edges[:-1] + edges[1:]) / 2
    if exam.hides_raw_scores:
        shown = scale.points(np.floor(centres))
        return np.equal.outer(shown, np.unique(shown)) * 1.0
    if scale.right_wrong:
        return None
    # Weighted items and converted scores leave gaps, which a model of the whole range fills.
    held = centres[np.unique(bin_of(tally, edges))]
    return membership(edges, (held[None, :-1] + held[None, 1:]) / 2)[:, 0]


def _scores_table(exam: Exam, method: MethodNames) -> pd.DataFrame:
    methods, tally = (
        choose_methods(exam, method, needs_model=True, needs="score_shares"),
        exam.tally,
    )
    edges = score_edges(tally.top)
    figures, notes, _ = evaluate_each(
        methods,
        tally,
        lambda model: {"fitted": _expected(model, edges)},
        ("fitted",),
        (len(edges) - 1,),
        len(edges) / 8,
    )
    notes.pop(MOSTLY_PRIOR, None)
    scores, observed = exam.scale.points((edges[:-1] + edges[1:]) / 2), binned(tally, edges)
    if exam.scale.reported is not None:  # a row for each scale score
        scores, starts = np.unique(scores, return_index=True)
        observed = np.add.reduceat(observed, starts, axis=1)
        figures["fitted"] = np.add.reduceat(figures["fitted"], starts, axis=1)
    columns = {
        "score": scores[:, None],
        "method": np.array([chosen.name for chosen in methods], dtype=object),
        "observed": head_count(observed)[..., None],
        **figures,
    }
    return tidy(exam, figures["fitted"].shape, columns, notes)


def _expected(model: Model, edges: Floats) -> Floats:
    return model.score_shares(edges) * model.tally.size[:, None]
