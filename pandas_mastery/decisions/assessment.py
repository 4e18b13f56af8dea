"""A frame that has been read once, and can be asked many questions."""

from collections.abc import Hashable
from typing import TYPE_CHECKING, Literal, Unpack

import numpy as np
import pandas as pd

from pandas_mastery.decisions import (
    agreement,
    calibration,
    coefficients,
    comparison,
    conditional_errors,
    costs,
    crosstabs,
    fit,
    item_tables,
    length,
    placements,
    reports,
    students,
)
from pandas_mastery.decisions.public import Bound, method, public
from pandas_mastery.errors import MasteryError
from pandas_mastery.frames.groups import By, Data
from pandas_mastery.frames.source import source_of
from pandas_mastery.reading import description
from pandas_mastery.reading.checking import item_points
from pandas_mastery.reading.exam import Exam
from pandas_mastery.reading.keywords import (
    Columns,
    Keywords,
    Missing,
    Numbers,
    ParameterTable,
    Reading,
    Table,
)
from pandas_mastery.reading.long import read_long_exams
from pandas_mastery.reading.record import Record, record_of

if TYPE_CHECKING:
    import pandera.pandas as pa

    from pandas_mastery.plotting.accessor import DecisionPlots


class DecisionMethods(Bound):
    """The methods that need only sums over the rows, and so run on Dask too."""

    consistency = method(agreement.consistency)
    kappa = method(agreement.kappa)
    accuracy = method(agreement.accuracy)
    summary = method(agreement.summary)
    crosstab = method(crosstabs.crosstab)
    classify = method(students.classify)
    reliability = method(coefficients.reliability)
    model_fit = method(fit.model_fit)
    fitted_scores = method(fit.fitted_scores)
    item_analysis = method(item_tables.item_analysis)
    by_level = method(placements.by_level)
    best_cut = method(costs.best_cut)
    calibrate = method(calibration.calibrate)
    conditional_sem = method(conditional_errors.conditional_sem)
    report = method(reports.report)
    items_needed = method(length.items_needed)


class Assessment(Record, DecisionMethods):
    """A frame that has been read and checked, by `read` or `read_long`.

    It has every decision method and plot, and keeps its fits, so further questions cost little.
    Print it to see what was recognised.
    """

    compare_methods = method(comparison.compare_methods)

    def __init__(self, exams: list[Exam]) -> None:
        Record.__init__(self, exams)
        DecisionMethods.__init__(self, Record(exams))

    @property
    def plot(self) -> "DecisionPlots":
        """Plots of the public tables."""
        from pandas_mastery.plotting.accessor import DecisionPlots

        return DecisionPlots(self._data)

    @property
    def items(self) -> pd.DataFrame:
        """A row per item: its `points`, where they are known, its `mean` and its `blanks`."""
        with np.errstate(all="ignore"):
            return self.stack(_item_table)

    @property
    def schema(self) -> "pa.DataFrameSchema":
        """A pandera schema for more frames like this one: a column per item or score."""
        from pandas_mastery.schemas.assessments import schema_for

        return schema_for(self.exams)

    def __repr__(self) -> str:
        return description.as_text(description.describe(self.exams))

    def _repr_html_(self) -> str:
        return description.as_html(description.describe(self.exams))


def _item_table(exam: Exam) -> pd.DataFrame:
    counts, names = exam.counts, exam.item_names
    points = item_points(exam) if names else None
    blanks = counts.blanks.sum(axis=0)[: len(names)] if counts.blanks.size else np.zeros(len(names))
    given = 1 - blanks / counts.heads.sum() if exam.layout.missing == "not-given" else 1
    return pd.DataFrame(
        {
            "points": np.nan if points is None else points,
            "mean": counts.item_sums.sum(axis=0) / counts.count.sum() / given,
            "blanks": np.rint(blanks).astype(np.int64),
        },
        index=pd.Index(names, name="item", tupleize_cols=False),
    )


@public
def read(data: Data, **reading: Unpack[Reading]) -> Assessment:
    """Read and check a frame once. Every other method takes these keywords too.

    What is left unsaid is settled by proof. Where the frame has several readings, a
    `MasteryError` names the columns or rows, and gives the call for each.

    Parameters
    ----------
    data : DataFrame, Series or groupby
        Responses, total scores or two forms, with a row per student.
    items : list or regex, optional
        The item columns, whose cells are the points earned.
    score : label, optional
        The column of total scores, in place of items. It needs `n_items`, or else `max_score`
        and `reliability`.
    forms : pair, optional
        Two sittings: two columns of scores or decisions, or two lists of items. One-test methods
        use the first.
    points : list, dict or Series, optional
        What each item is worth. An item worth 0 is left out.
    n_items : int, optional
        The number of right/wrong items behind the totals, up to 2,000.
    max_score, min_score : float, optional
        The ends of the score scale.
    reliability : float, dict or Series, optional
        Used in place of the one that the items or totals give. A number describes the whole
        frame, and a dict or Series has one for each group or test.
    conversion : Series or False, optional
        Scale scores, indexed by raw score; with `test`, a dict of such tables. The model is of raw
        scores, and cuts and results are on the scale. `score` may hold either kind. False says that
        unevenly spaced scores come from no table.
    se : label, optional
        The column of each `score`'s standard error, as from an adaptive test, for Rudner's method.
        Cuts are then in the scores' units.
    parameters : DataFrame, optional
        Item parameters for Lee's method, with a row per item: `a` and `b` (or `b1`, `b2`, ...), and
        optionally `c`, `D`, `points` and `graded`. `calibrate` gives such a table.
    theta : label, optional
        With `parameters`, a column of abilities to take as true, in place of responses. Cuts are
        in raw points.
    missing : {"wrong", "drop", "raise", "not-given"}, optional
        What a blank item means: a wrong answer, an absent student, a fault, or an item that the
        student did not draw from a pool. By default it is wrong, unless the blanks look like
        items that were never given.
    rows : {"all"}, optional
        Take each doubtful row for another student. Rows that are proved to be none, such as
        "Points Possible", are still left out.
    student, attempt : label, optional
        `attempt` is a column of numbers or dates; each student's first attempt is kept.
        `student` is needed only where no id is evident.
    test : label, optional
        A column whose values are different tests or versions. Each has its own items, maximum
        and rows in the result. `n_items` and `max_score` may then name a column, and a cut may be
        a dict by test.
    subtests : dict or Series, optional
        Standards or sections: a dict from name to list or regex, or a Series from item to name.
    counts : label, optional
        The column that says how many students each row stands for.
    sample_weight : label, optional
        The column of survey weights, whose scale changes nothing. `n` counts rows, and priors and
        intervals use Kish's effective size.
    ddof : {1, 0}, default 1
        The variance in `sd`, KR-21, the effective length and z is divided by N - ddof.
    by : label, list or Grouper, optional
        Give a result per group, as ``groupby(by, observed=True, dropna=False)`` would.

    Returns
    -------
    Assessment

    Examples
    --------
    >>> test = pm.datasets.simulated_district(classrooms=3).mastery.read(by="classroom")
    >>> test.summary("70%")["pass_rate"].tolist()
    [0.32, 0.68, 0.4]
    >>> int((test.classify("70%")["decision"] == "pass").sum())
    35

    The frame was read once for both questions: 35 of the 75 students pass.
    """
    # A shallow copy, so that columns which the caller adds or drops later do not shift ours.
    frame = data.copy(deep=False) if isinstance(data, pd.DataFrame) else data
    return Assessment(record_of(frame, reading).exams)


def read_long(
    data: pd.DataFrame,
    *,
    student: Hashable,
    item: Hashable,
    mark: Hashable,
    points: Hashable = None,
    test: Hashable = None,
    subtest: Hashable = None,
    attempt: Hashable = None,
    by: By = None,
    items: Columns | None = None,
    max_score: float | None = None,
    min_score: float = 0,
    reliability: float | Numbers | None = None,
    missing: Missing | None = None,
    rows: Literal["all"] | None = None,
    conversion: Table | None = None,
    parameters: ParameterTable | None = None,
    sample_weight: Hashable = None,
    ddof: int = 1,
) -> Assessment:
    """Read and check a frame that has a row per response.

    Parameters
    ----------
    data : DataFrame
        A row for each student and item. A response that has no row is a blank.
    student, item, mark : label
        The columns of who answered, what they answered, and the points that they earned.
    points, subtest : label, optional
        The columns of what each item is worth, and of its standard or section.
    test : label, optional
        The column of different tests, each with its own items.
    attempt : label, optional
        A column of numbers or dates; each student's first attempt at each test is kept.
    by : label or list, optional
        The columns of the students' groups.
    items : list or regex, optional
        The items to read, among the labels in `item`. By default, all of them.
    max_score, min_score, reliability, missing, rows, conversion, parameters, sample_weight, ddof
        As in `read`.

    Returns
    -------
    Assessment

    Examples
    --------
    >>> long = pm.datasets.simulated_district().filter(regex="student|^q").melt("student")
    >>> test = long.mastery.read_long(student="student", item="variable", mark="value")
    >>> test.summary("70%")[["n", "max_score", "pass_rate"]].round(2)
         n  max_score  pass_rate
    0  200       20.0       0.46

    These are the figures of the wide frame.
    """
    if isinstance(data, Record | pd.Series) or hasattr(type(data), "ngroups"):
        raise MasteryError("read_long takes a DataFrame. For groups, pass by=.")
    keywords = Keywords(
        items=items,
        rows=rows,
        conversion=conversion,
        parameters=parameters,
        max_score=max_score,
        min_score=min_score,
        reliability=reliability,
        missing=missing,
        sample_weight=sample_weight,
        ddof=ddof,
        by=by,
    )
    names = {"student": student, "item": item, "mark": mark, "points": points}
    names |= {"test": test, "subtest": subtest, "attempt": attempt}
    with np.errstate(all="ignore"):
        return Assessment(read_long_exams(source_of(data, None), names, keywords))
