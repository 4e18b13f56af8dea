"""Would the decisions repeat, and are they right?"""

from typing import Literal, Unpack

import pandas as pd

from pandas_mastery.arrays import Seed
from pandas_mastery.decisions.choosing import MethodNames, choose_methods
from pandas_mastery.decisions.estimates import Request, tabulate
from pandas_mastery.decisions.public import public
from pandas_mastery.errors import MasteryError, require_choice, require_whole
from pandas_mastery.estimators.indices import Agreement
from pandas_mastery.reading.cuts import CutList, Levels
from pandas_mastery.reading.exam import Exam
from pandas_mastery.reading.keywords import Reading
from pandas_mastery.reading.record import Readable, record_of


@public
def consistency(
    data: Readable,
    cut: CutList = None,
    *,
    levels: Levels = None,
    method: MethodNames = None,
    within: int = 0,
    pool: bool = False,
    confidence: float | None = None,
    rng: Seed = None,
    **reading: Unpack[Reading],
) -> pd.DataFrame:
    """Estimate the share of students who would get the same decision on a parallel test.

    Parameters
    ----------
    %(data)s
    %(cut)s
    %(levels)s
    %(method)s
    within : int, default 0
        Also count as agreement a decision that is this many levels away.
    %(pool)s
    %(confidence)s
    %(rng)s
    %(by)s
    %(reading)s

    Returns
    -------
    DataFrame
        A row per group, cut and method, with the `reliability` that was used, the
        `consistency`, and `kappa`, which is the consistency beyond chance.

    Examples
    --------
    >>> district = pm.datasets.simulated_district()
    >>> district.mastery.consistency(cut="70%")[["cut", "pass_rate", "consistency"]].round(2)
       cut  pass_rate  consistency
    0   14       0.46          0.8

    About one student in five would get the other decision on a second form.
    """

    def table_of(exam: Exam) -> pd.DataFrame:
        rule = _rule(exam, Agreement(within=require_whole("within", within, least=0)))
        request = Request(
            ("reliability", "consistency", "kappa"), ("consistency",), confidence, rule, rng
        )
        methods = choose_methods(exam, method, pool=pool)
        return tabulate(exam, exam.cut_scores(cut, levels), methods, request)

    return record_of(data, reading).stack(table_of)


@public
def kappa(
    data: Readable,
    cut: CutList = None,
    *,
    levels: Levels = None,
    method: MethodNames = None,
    chance: Literal["margins", "uniform"] = "margins",
    weights: Literal["linear", "quadratic"] | None = None,
    pool: bool = False,
    confidence: float | None = None,
    rng: Seed = None,
    **reading: Unpack[Reading],
) -> pd.DataFrame:
    """Estimate how much of the agreement that chance leaves open the test achieves.

    Parameters
    ----------
    %(data)s
    %(cut)s
    %(levels)s
    %(method)s
    chance : {"margins", "uniform"}, default "margins"
        Whether chance follows the group's own pass rate (Cohen's kappa) or is a fair coin
        (the report's 2P - 1).
    weights : {"linear", "quadratic"}, optional
        Give near levels part credit, in `consistency` and `chance` as well as in `kappa`.
    %(pool)s
    %(confidence)s
    %(rng)s
    %(by)s
    %(reading)s

    Returns
    -------
    DataFrame
        A row per group, cut and method, with `consistency`, `chance` and `kappa`.

    Examples
    --------
    Table 1 of the report's "Further Comments": consistency is lowest where kappa is highest.

    >>> test = pm.datasets.four_item_test()
    >>> table = test.mastery.kappa(
    ...     score="total", counts="students", n_items=4, method="huynh", ddof=0
    ... )
    >>> table[["cut", "consistency", "kappa"]].round(2)
       cut  consistency  kappa
    0    1         0.86   0.06
    1    2         0.61   0.11
    2    3         0.61   0.11
    3    4         0.86   0.06
    """
    require_choice("chance", chance, ("margins", "uniform"))
    require_choice("weights", weights, ("linear", "quadratic", None))

    def table_of(exam: Exam) -> pd.DataFrame:
        rule = _rule(exam, Agreement(weights=weights, uniform=chance == "uniform"))
        request = Request(("consistency", "chance", "kappa"), ("kappa",), confidence, rule, rng)
        methods = choose_methods(exam, method, pool=pool)
        return tabulate(exam, exam.cut_scores(cut, levels), methods, request)

    return record_of(data, reading).stack(table_of)


@public
def accuracy(
    data: Readable,
    cut: CutList = None,
    *,
    levels: Levels = None,
    method: MethodNames = None,
    true_cut: CutList = None,
    pool: bool = False,
    confidence: float | None = None,
    rng: Seed = None,
    **reading: Unpack[Reading],
) -> pd.DataFrame:
    """Estimate the share of students whose decision agrees with their true score.

    Parameters
    ----------
    %(data)s
    %(cut)s
    %(levels)s
    %(method)s
    %(true_cut)s
    %(pool)s
    %(confidence)s
    %(rng)s
    %(by)s
    %(reading)s

    Returns
    -------
    DataFrame
        A row per group, cut and method. `accuracy`, `false_pass` and `false_fail` are shares
        of all students; with levels the errors are placements too high and too low.
        `sensitivity` is the share of true masters who pass, and `specificity` the share of
        the others who fail.

    Examples
    --------
    Subkoviak and Wilcox's example: 92 of the 100 students are classified correctly.

    >>> test = pm.datasets.four_item_test()
    >>> table = test.mastery.accuracy(
    ...     "85%", score="total", counts="students", n_items=4, method="huynh"
    ... )
    >>> table[["cut", "true_cut", "accuracy", "false_pass"]].round(3)
       cut  true_cut  accuracy  false_pass
    0    4       3.4     0.918       0.082
    """

    def table_of(exam: Exam) -> pd.DataFrame:
        columns = ("true_cut", "accuracy", "false_pass", "false_fail", "sensitivity", "specificity")
        request = Request(columns, ("accuracy",), confidence, rng=rng)
        methods = choose_methods(exam, method, pool=pool, needs_model=True)
        return tabulate(exam, exam.cut_scores(cut, levels, true_cut), methods, request)

    return record_of(data, reading).stack(table_of)


@public
def summary(
    data: Readable,
    cut: CutList = None,
    *,
    levels: Levels = None,
    method: MethodNames = None,
    true_cut: CutList = None,
    pool: bool = False,
    confidence: float | None = None,
    rng: Seed = None,
    **reading: Unpack[Reading],
) -> pd.DataFrame:
    """Describe the scores, and say how consistent and how accurate the decisions are.

    Parameters
    ----------
    %(data)s
    %(cut)s
    %(levels)s
    %(method)s
    %(true_cut)s
    %(pool)s
    %(confidence)s
    %(rng)s
    %(by)s
    %(reading)s

    Returns
    -------
    DataFrame
        A row per group, cut and method: `mean`, `sd`, `reliability` and the standard error of
        measurement `sem`, then the main columns of `consistency` and `accuracy`.

    Examples
    --------
    >>> district = pm.datasets.simulated_district(classrooms=3)
    >>> table = district.groupby("classroom").mastery.summary(cut="70%")
    >>> table[["n", "pass_rate", "consistency", "accuracy"]].round(2)
                n  pass_rate  consistency  accuracy
    classroom
    Room 1     25       0.32         0.76      0.78
    Room 2     25       0.68         0.83      0.88
    Room 3     25       0.40         0.80      0.81

    Accuracy is the higher, as it compares one fallible test with the truth and not with another.
    """

    def table_of(exam: Exam) -> pd.DataFrame:
        judged = ("consistency", "kappa", "true_cut", "accuracy", "false_pass", "false_fail")
        uncertain = tuple(name for name in judged if name != "true_cut")
        request = Request(
            ("mean", "sd", "reliability", "sem", *judged), uncertain, confidence, rng=rng
        )
        methods = choose_methods(exam, method, pool=pool)
        return tabulate(exam, exam.cut_scores(cut, levels, true_cut), methods, request)

    return record_of(data, reading).stack(table_of)


def _rule(exam: Exam, rule: Agreement) -> Agreement:
    if exam.scale.is_nominal and exam.scale.top > 1 and (rule.within or rule.weights):
        raise MasteryError(
            "weights= and within= need the levels' order. Give both forms the dtype "
            "pd.CategoricalDtype([lowest, ..., highest], ordered=True)."
        )
    return rule
