"""Would the decisions repeat, and are they right?"""

from dataclasses import replace
from typing import Literal, Unpack

import pandas as pd

from pandas_mastery.arrays import Seed
from pandas_mastery.decisions.asking import Asked
from pandas_mastery.decisions.brevity import noting_brevity
from pandas_mastery.decisions.choosing import MethodNames
from pandas_mastery.decisions.estimates import Request, tabulate
from pandas_mastery.decisions.near_levels import require_ordered_levels
from pandas_mastery.decisions.public import public
from pandas_mastery.decisions.quotas.figures import tabulate_quota
from pandas_mastery.decisions.rules import PassRule, Quota
from pandas_mastery.errors import require_choice, require_whole
from pandas_mastery.estimators.indices import Credit
from pandas_mastery.reading.cuts import CutList, Levels
from pandas_mastery.reading.exam import Exam
from pandas_mastery.reading.keywords import Reading
from pandas_mastery.reading.record import Readable, Record, record_of


@public
def consistency(
    data: Readable,
    cut: CutList = None,
    *,
    levels: Levels = None,
    method: MethodNames = None,
    within: int = 0,
    rule: PassRule = None,
    retakes: int = 0,
    pool: bool | None = None,
    confidence: float | None = None,
    rng: Seed = None,
    **reading: Unpack[Reading],
) -> pd.DataFrame:
    """Estimate the share of students who would get the same decision on a parallel test.

    Parameters
    ----------
    data : DataFrame, Series, groupby or Assessment
        Responses, total scores or two forms, with a row per student.
    cut : number, str or list, optional
        The passing score, in points (``7``) or as a share (``"70%"``). By default, every cut.
    within : int, default 0
        Also count as agreement a decision that is this many levels away.
    levels, method, rule, retakes, pool, confidence, rng : optional
        As in `summary`.
    **reading
        What the frame holds and how it is grouped, such as ``items=`` and ``by=``. See `read`.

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
    credit = Credit(within=require_whole("within", within, least=0))
    request = Request(
        ("reliability", "consistency", "kappa"), ("consistency",), confidence, credit, rng
    )
    asked = Asked(cut, levels, None, method, rule, retakes, pool)
    return _tables(record_of(data, reading), asked, request)


@public
def kappa(
    data: Readable,
    cut: CutList = None,
    *,
    levels: Levels = None,
    method: MethodNames = None,
    chance: Literal["margins", "uniform"] = "margins",
    weights: Literal["linear", "quadratic"] | None = None,
    rule: PassRule = None,
    retakes: int = 0,
    pool: bool | None = None,
    confidence: float | None = None,
    rng: Seed = None,
    **reading: Unpack[Reading],
) -> pd.DataFrame:
    """Estimate how much of the agreement that chance leaves open the test achieves.

    Parameters
    ----------
    data : DataFrame, Series, groupby or Assessment
        Responses, total scores or two forms, with a row per student.
    cut : number, str or list, optional
        The passing score, in points (``7``) or as a share (``"70%"``). By default, every cut.
    chance : {"margins", "uniform"}, default "margins"
        Whether chance follows the group's own pass rate (Cohen's kappa) or is a fair coin
        (the report's 2P - 1).
    weights : {"linear", "quadratic"}, optional
        Give near levels part credit, in `consistency` and `chance` as well as in `kappa`.
    levels, method, rule, retakes, pool, confidence, rng : optional
        As in `summary`.
    **reading
        What the frame holds and how it is grouped, such as ``items=`` and ``by=``. See `read`.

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
    credit = Credit(weights=weights, uniform=chance == "uniform")
    request = Request(("consistency", "chance", "kappa"), ("kappa",), confidence, credit, rng)
    asked = Asked(cut, levels, None, method, rule, retakes, pool)
    return _tables(record_of(data, reading), asked, request)


@public
def accuracy(
    data: Readable,
    cut: CutList = None,
    *,
    levels: Levels = None,
    method: MethodNames = None,
    true_cut: CutList = None,
    rule: PassRule = None,
    retakes: int = 0,
    pool: bool | None = None,
    confidence: float | None = None,
    rng: Seed = None,
    **reading: Unpack[Reading],
) -> pd.DataFrame:
    """Estimate the share of students whose decision agrees with their true score.

    Parameters
    ----------
    data : DataFrame, Series, groupby or Assessment
        Responses, total scores or two forms, with a row per student.
    cut : number, str or list, optional
        The passing score, in points (``7``) or as a share (``"70%"``). By default, every cut.
    levels, method, true_cut, rule, retakes, pool, confidence, rng : optional
        As in `summary`.
    **reading
        What the frame holds and how it is grouped, such as ``items=`` and ``by=``. See `read`.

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
    columns = ("true_cut", "accuracy", "false_pass", "false_fail", "sensitivity", "specificity")
    request = Request(columns, ("accuracy",), confidence, rng=rng)
    asked = Asked(cut, levels, true_cut, method, rule, retakes, pool)
    return _tables(record_of(data, reading), asked, request)


@public
def summary(
    data: Readable,
    cut: CutList = None,
    *,
    levels: Levels = None,
    method: MethodNames = None,
    true_cut: CutList = None,
    rule: PassRule = None,
    retakes: int = 0,
    pool: bool | None = None,
    confidence: float | None = None,
    rng: Seed = None,
    **reading: Unpack[Reading],
) -> pd.DataFrame:
    """Describe the scores, and say how consistent and how accurate the decisions are.

    Parameters
    ----------
    data : DataFrame, Series, groupby or Assessment
        Responses, total scores or two forms, with a row per student.
    cut : number, str or list, optional
        The passing score: points (``7``) or a share of the scale (``"70%"``, ``0.7``). A student
        passes with ``score >= cut``. A list gives a row per cut, and no cut gives every cut.
    levels : list or dict, optional
        The cuts of one classification into several levels, in place of `cut`: ``[5, 8]`` or
        ``{"proficient": 5, "advanced": 8}``.
    method : str or list, optional
        "empirical-bayes" (the default for one test), "swaminathan" (the default for two forms),
        "huynh", "subkoviak", "marshall-haertel", "huynh-ml", "peng-subkoviak",
        "hanson-brennan", "livingston-lewis", "rudner" (the default with ``se=``), "lee" (the
        default with ``parameters=``), or "all" for those that apply.
    true_cut : number, str or list, optional
        The true score that counts as mastery, in the units of `cut`. By default it is the cut as
        given, before rounding up, or half a step lower at the top of the scale.
    rule : "all", int, "total" or dict, optional
        With ``subtests=``, make one decision of them: a pass in all, in at least so many, on the
        total, or on the mean of their shares with these weights, whose cut is a share. Under the
        first two, `cut` may be a dict by subtest, a subtest once passed stays passed through
        `retakes`, and `mean` to `sem` describe the total. `reliability` is stratified alpha.
    retakes : int, default 0
        Describe a policy that allows this many more tries after a fail, up to 100, with no
        learning between. `pass_rate` is then the share expected to pass in the end. With `levels`,
        a student's best level stands.
    pool : bool, optional
        Whether groups that took one test share what the whole frame says about it (default
        method only). By default groups of under 10 students do, and `note` says so. A pooled
        group's figures are those expected for these very students.
    confidence : float, optional
        Add standard errors and intervals at this level, such as 0.95.
    rng : int or Generator, optional
        Seeds the intervals under ``rule="all"`` or a number. No others resample.
    **reading
        What the frame holds and how it is grouped, such as ``items=`` and ``by=``. See `read`.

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
    judged = ("consistency", "kappa", "true_cut", "accuracy", "false_pass", "false_fail")
    uncertain = tuple(name for name in judged if name != "true_cut")
    request = Request(("mean", "sd", "reliability", "sem", *judged), uncertain, confidence, rng=rng)
    asked = Asked(cut, levels, true_cut, method, rule, retakes, pool)
    return _tables(record_of(data, reading), asked, request)


def _tables(record: Record, asked: Asked, request: Request) -> pd.DataFrame:
    if asked.retakes and asked.levels is None:
        request = replace(request, columns=(*request.columns, "pass_rate"))

    def table(exam: Exam | Quota) -> pd.DataFrame:
        if isinstance(exam, Quota):
            return tabulate_quota(exam, asked, request)
        if request.credit.within or request.credit.weights:
            require_ordered_levels(exam, has_cuts=asked.cut is not None or asked.levels is not None)
        methods = asked.methods(exam, needs_model="kappa" not in request.columns)
        cut_scores = asked.cut_scores(exam)
        found = tabulate(exam, cut_scores, methods, request)
        is_subtest = exam.places is not None and asked.rule is None
        return noting_brevity(found, exam, cut_scores.cuts) if is_subtest else found

    return asked.stack(record, table)
