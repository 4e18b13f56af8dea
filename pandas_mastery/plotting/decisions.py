"""Plots of one test's decisions. Where it was read in groups, they show all the students."""

from collections.abc import Hashable
from itertools import cycle
from typing import TYPE_CHECKING, Any, Literal, Unpack, cast

import numpy as np
import pandas as pd

from pandas_mastery import decisions
from pandas_mastery.arrays import Floats
from pandas_mastery.decisions import views
from pandas_mastery.decisions.choosing import MethodName, MethodNames
from pandas_mastery.decisions.public import public
from pandas_mastery.errors import MasteryError
from pandas_mastery.plotting.style import (
    BACKDROP,
    COLOURS,
    INDEX_LABELS,
    LINES,
    LONGEST_LABEL,
    as_percent,
    axes,
    bars_behind,
    entitle,
    explain_gap,
    legend_below,
    name_columns,
    plain,
    require_one,
    whole_ticks,
)
from pandas_mastery.reading.cuts import Cut, CutList, Levels
from pandas_mastery.reading.keywords import Reading, UngroupedReading
from pandas_mastery.reading.record import Readable, Record, record_of
from pandas_mastery.reading.scale import Scale

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_WRITTEN = 12  # levels, past which a table's shares would not fit its cells


def one_test(data: Readable, only: Hashable, reading: UngroupedReading) -> Record:
    """Read the data, unless that has been done, and take all the students of one test."""
    require_one(data)
    keywords: dict[str, Any] = {**reading}
    if keywords.pop("by", None) is not None:
        raise MasteryError("This plot is of all the students. Leave by= out, or use plot.groups.")
    return views.only(views.overall(record_of(data, cast("Reading", keywords))), only)


@public
def cuts(
    data: Readable,
    cut: CutList = None,
    *,
    levels: Levels = None,
    method: MethodName | None = None,
    only: Hashable = None,
    ax: "Axes | None" = None,
    **reading: Unpack[UngroupedReading],
) -> "Axes":
    """Draw consistency, kappa and accuracy at every cut, over the histogram of the scores.

    Consistency is highest where few students score, and kappa where many do. Neither is a
    reason to move a cut, which should follow from what mastery means.

    Parameters
    ----------
    data : DataFrame, Series or Assessment
        Responses, total scores or two forms, with a row per student.
    cut, levels : optional
        The cuts in use, as in `summary`, to be marked.
    method : str, optional
        One of the methods of `summary`.
    only : label, optional
        The test or subtest to draw, where there are several.
    ax : Axes, optional
        Where to draw. By default, on a new figure.
    **reading
        What the frame holds, such as ``items=``. See `read`.

    Returns
    -------
    Axes
        Those of the lines. The histogram has its own, with the scale on the right.

    Examples
    --------
    >>> ax = pm.datasets.simulated_district().mastery.plot.cuts("70%")
    >>> ax.get_legend().get_texts()[3].get_text()
    'Cut in use: 14'

    That cut is near the commonest scores, where the most decisions would change.
    """
    record = one_test(data, only, reading)
    table, exam = decisions.summary(record, method=method), record.exams[0]
    if "cut" not in table or table["method"].nunique() > 1:
        raise MasteryError("The plot of cuts needs scores, and one method.")
    is_marked = cut is not None or levels is not None
    marked = exam.cut_scores(cut, levels).shown.ravel() if is_marked else np.zeros(0)
    ax = axes(ax)
    every = table["cut"].to_numpy(dtype=float)
    for name, colour, line in zip(INDEX_LABELS, COLOURS, LINES, strict=False):
        if table[name].notna().any():
            ax.plot(every, table[name], line, color=colour, linewidth=2, label=INDEX_LABELS[name])
    if table[list(INDEX_LABELS)].isna().to_numpy().all():
        explain_gap(ax, table["note"])
    if len(marked):
        label = f"Cut in use: {marked[0]:g}" if len(marked) == 1 else "Cuts in use"
        ax.vlines(
            marked, 0, 1, "black", linewidth=1, label=label, transform=ax.get_xaxis_transform()
        )
    shares, edges = _histogram(table, exam.scale)
    bars = bars_behind(ax, shares.max(), "Share of students")
    bars.stairs(shares, edges, fill=True, color=BACKDROP, label="Scores")
    as_percent(bars.yaxis)
    ax.set(xlabel="Passing score", ylabel="Share of decisions, or kappa")
    ax.set_ylim(np.fmin(0, table["kappa"].min()), 1.02)
    whole_ticks(ax.xaxis)
    entitle(ax, "Decisions at each possible passing score", record)
    legend_below(ax, bars)
    return ax


def _histogram(table: pd.DataFrame, scale: Scale) -> tuple[Floats, Floats]:
    """The shares and edges of the bars. Who passes one cut and fails the next scored in between."""
    every = table["cut"].to_numpy(dtype=float)
    shares = -np.diff(table["pass_rate"], prepend=1, append=0)
    first, last = np.diff(every)[[0, -1]] if len(every) > 1 else (1.0, 1.0)
    edges = np.concatenate([[every[0] - first], every, [every[-1] + last]])
    if (scale.right_wrong or scale.is_whole) and not scale.is_unbounded:
        return shares, edges - np.diff(edges, prepend=edges[0] - first) / 2
    if every[-1] == scale.reported_high:  # full marks join the bar below, as none lie beyond them
        return np.append(shares[:-2], shares[-2:].sum()), edges[:-1]
    return shares, edges


@public
def crosstab(
    data: Readable,
    cut: Cut | None = None,
    *,
    levels: Levels = None,
    against: Literal["retest", "truth"] = "retest",
    method: MethodName | None = None,
    true_cut: CutList = None,
    only: Hashable = None,
    ax: "Axes | None" = None,
    **reading: Unpack[UngroupedReading],
) -> "Axes":
    """Draw the shares of students by level on two forms, or by true and observed level.

    Parameters
    ----------
    data, cut, levels, against, method, true_cut, **reading
        As in `crosstab`, with one cut and one method.
    only : label, optional
        The test or subtest to draw, where there are several.
    ax : Axes, optional
        Where to draw. By default, on a new figure.

    Returns
    -------
    Axes

    Examples
    --------
    >>> pm.datasets.simulated_district().mastery.plot.crosstab(14).get_title()
    '80% of students get the same decision twice'

    They are the students on the diagonal.
    """
    record = one_test(data, only, reading)
    table = decisions.crosstab(
        record, cut, levels=levels, against=against, method=method, true_cut=true_cut
    )
    if len(table) > table.shape[1]:
        raise MasteryError('The plot is of one table. Pass one cut, such as cut="70%", or levels=.')
    shares, names = table.to_numpy(), list(table.columns)
    side = 0.45 * np.clip(len(names) - 4, 0, _MOST_WRITTEN - 4)
    ax = axes(ax, figsize=(5.6 + side, 4.4 + side))
    ax.imshow(shares, cmap="Blues", vmin=0, aspect="auto")
    name_columns(ax, names)
    texts = [plain(name, LONGEST_LABEL) for name in names]
    ax.set_yticks(range(len(names)), texts, fontsize=min(9, 350 / len(names)))
    rows, columns = ("This test", "A retest") if against == "retest" else ("True level", "Decision")
    ax.set(xlabel=columns, ylabel=rows)
    if np.isnan(shares).any():
        note = decisions.summary(record, cut, levels=levels, method=method, true_cut=true_cut)
        explain_gap(ax, note["note"])
        entitle(ax, "The decisions cannot be tabulated", record)
        return ax
    for (row, column), share in np.ndenumerate(shares) if len(names) <= _MOST_WRITTEN else ():
        colour = "white" if share > 0.6 * shares.max() else "black"
        ax.text(column, row, f"{share:.1%}", ha="center", va="center", color=colour, fontsize=9)
    agree = "get the same decision twice" if against == "retest" else "get the right decision"
    entitle(ax, f"{np.trace(shares):.0%} of students {agree}", record)
    return ax


@public
def fit(
    data: Readable,
    *,
    method: MethodNames = None,
    only: Hashable = None,
    ax: "Axes | None" = None,
    **reading: Unpack[UngroupedReading],
) -> "Axes":
    """Draw the observed scores, and the scores that each method's model expects.

    Parameters
    ----------
    data, method, **reading
        As in `fitted_scores`. ``method="all"`` draws every method that applies.
    only : label, optional
        The test or subtest to draw, where there are several.
    ax : Axes, optional
        Where to draw. By default, on a new figure.

    Returns
    -------
    Axes

    Examples
    --------
    >>> district = pm.datasets.simulated_district()
    >>> len(district.mastery.plot.fit(method=["empirical-bayes", "huynh"]).lines)
    2

    A line that strays far from the bars belongs to a model that does not suit the test.
    """
    record = one_test(data, only, reading)
    table = decisions.fitted_scores(record, method=method)
    ax = axes(ax)
    observed: pd.DataFrame = table[table["method"] == table["method"].iloc[0]]
    width = 0.9 * observed["score"].diff().min()
    ax.bar(observed["score"], observed["observed"], width, color=BACKDROP, label="Observed")
    # Seven colours and four lines make 28 styles before one repeats. Yellow is too faint.
    styles = zip(cycle(COLOURS[:-1]), cycle(LINES))
    for (name, rows), (colour, line) in zip(
        table.groupby("method", sort=False), styles, strict=False
    ):
        label = f"{name}{'' if rows['fitted'].notna().any() else ' (no fit)'}"
        ax.plot(rows["score"], rows["fitted"], line, color=colour, linewidth=2, label=label)
    if table["fitted"].isna().all():
        explain_gap(ax, table["note"])
    ax.set(xlabel="Score", ylabel="Students")
    whole_ticks(ax.xaxis)
    entitle(ax, "Observed and fitted scores", record)
    legend_below(ax)
    return ax
