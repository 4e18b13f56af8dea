"""Plots of one test's decisions."""

from typing import TYPE_CHECKING, Literal, Unpack

import numpy as np
import pandas as pd

from pandas_mastery import decisions
from pandas_mastery.decisions.choosing import MethodName, MethodNames
from pandas_mastery.decisions.public import public
from pandas_mastery.errors import MasteryError
from pandas_mastery.frames.groups import By
from pandas_mastery.plotting.style import (
    BACKDROP,
    COLOURS,
    GUIDE,
    INDEX_LABELS,
    LINES,
    axes,
    legend_below,
    plain,
    require_one,
    whole_ticks,
)
from pandas_mastery.reading.cuts import Cut, CutList, Levels
from pandas_mastery.reading.keywords import UngroupedReading
from pandas_mastery.reading.record import Readable

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_HISTOGRAM_HEIGHT = 0.3
_MOST_MARKED = 40


@public
def cuts(
    data: Readable,
    *,
    method: MethodName | None = None,
    ax: "Axes | None" = None,
    **reading: Unpack[UngroupedReading],
) -> "Axes":
    """Draw consistency, kappa and accuracy at every cut, over the histogram of the scores.

    Consistency is highest where few students score, and kappa where many do. Neither is a
    reason to move a cut, which should follow from what mastery means.

    Parameters
    ----------
    %(data)s
    method : str, optional
        One of the methods of `summary`.
    %(ax)s
    %(reading)s

    Examples
    --------
    >>> pm.datasets.simulated_district().mastery.plot.cuts().get_xlabel()
    'Passing score'
    """
    require_one(data)
    table = decisions.summary(data, method=method, **reading)
    if "cut" not in table or table["method"].nunique() > 1:
        raise MasteryError("The plot of cuts needs scores, and one method.")
    ax = axes(ax)
    cut = table["cut"].to_numpy(dtype=float)
    step = np.diff(cut).min() if len(cut) > 1 else 1.0
    # Those who pass one cut and fail the next have the score in between.
    shares = -np.diff(table["pass_rate"], prepend=1, append=0)
    scores, heights = np.append(cut[0] - step, cut), shares * _HISTOGRAM_HEIGHT / shares.max()
    edges = np.append(scores, scores[-1] + step) - step / 2
    ax.stairs(heights, edges, fill=True, color=BACKDROP, label="Students' scores")
    for name, colour, line in zip(INDEX_LABELS, COLOURS, LINES, strict=False):
        if table[name].notna().any():
            ax.plot(cut, table[name], line, color=colour, linewidth=2, label=INDEX_LABELS[name])
    ax.set(xlabel="Passing score", ylabel="Share of decisions, or kappa")
    ax.set_ylim(np.fmin(0, table["kappa"].min()), 1.02)
    whole_ticks(ax.xaxis)
    legend_below(ax)
    return ax


@public
def students(
    data: Readable,
    cut: Cut | None = None,
    *,
    levels: Levels = None,
    true_cut: CutList = None,
    by: By = None,
    ax: "Axes | None" = None,
    **reading: Unpack[UngroupedReading],
) -> "Axes":
    """Draw the chances that a decision is right and that it would repeat, at each score.

    The arguments are those of `classify`. With groups, the chances are averaged over students.

    Parameters
    ----------
    %(ax)s

    Examples
    --------
    >>> pm.datasets.simulated_district().mastery.plot.students(14).get_ylabel()
    'Chance'
    """
    table = decisions.classify(
        data, cut, levels=levels, true_cut=true_cut, prefix="plotted ", by=by, **reading
    )
    names = ["points", "decision", "true_score", "p_correct", "p_repeat"]
    table = table.iloc[:, -len(names) :].set_axis(names, axis=1).reset_index(drop=True)
    ax = axes(ax)
    labels = {"p_correct": "The decision is right", "p_repeat": "A retest would repeat it"}
    marker = "o" if table["points"].nunique() <= _MOST_MARKED else ""
    for place, (level, rows) in enumerate(table.groupby("decision", observed=True)):
        chances = rows.groupby("points")[list(labels)].mean()
        for (name, label), colour, line in zip(labels.items(), COLOURS, LINES, strict=False):
            ax.plot(
                chances[name], line, marker=marker, color=colour, label=None if place else label
            )
        middle = (chances.index[0] + chances.index[-1]) / 2
        ax.text(middle, 0.04, plain(level), ha="center", color=GUIDE)
        if place:
            below = table["points"][table["points"] < chances.index[0]].max()
            ax.axvline((below + chances.index[0]) / 2, color=GUIDE, linewidth=1)
    ax.set(xlabel="Score", ylabel="Chance", ylim=(0, 1.03))
    whole_ticks(ax.xaxis)
    legend_below(ax)
    return ax


@public
def crosstab(
    data: Readable,
    cut: Cut | None = None,
    *,
    levels: Levels = None,
    against: Literal["retest", "truth"] = "retest",
    method: MethodName | None = None,
    true_cut: CutList = None,
    ax: "Axes | None" = None,
    **reading: Unpack[UngroupedReading],
) -> "Axes":
    """Draw the shares of students by level on two forms, or by true and observed level.

    The arguments are those of `crosstab`.

    Parameters
    ----------
    %(ax)s

    Examples
    --------
    >>> pm.datasets.simulated_district().mastery.plot.crosstab(14).get_ylabel()
    'This test'
    """
    require_one(data)
    table = decisions.crosstab(
        data, cut, levels=levels, against=against, method=method, true_cut=true_cut, **reading
    )
    if table.index.nlevels > 1:
        raise MasteryError('The plot is of one table. Pass one cut, such as cut="70%", or levels=.')
    shares = table.to_numpy()
    if np.isnan(shares).any():
        raise MasteryError("There is no table to draw. The note of summary() says why.")
    ax = axes(ax, figsize=(5.2, 4.2))
    ax.imshow(shares, cmap="Blues", vmin=0, aspect="auto")
    for (row, column), share in np.ndenumerate(shares):
        colour = "white" if share > 0.6 * shares.max() else "black"
        ax.text(column, row, f"{share:.1%}", ha="center", va="center", color=colour)
    names = [plain(name) for name in table.columns]
    ax.set_xticks(range(len(names)), names)
    ax.set_yticks(range(len(names)), names)
    rows, columns = ("This test", "A retest") if against == "retest" else ("True level", "Decision")
    agree = "get the same decision twice" if against == "retest" else "get the right decision"
    ax.set(xlabel=columns, ylabel=rows, title=f"{np.trace(shares):.0%} of students {agree}")
    return ax


@public
def fit(
    data: Readable,
    *,
    method: MethodNames = None,
    ax: "Axes | None" = None,
    **reading: Unpack[UngroupedReading],
) -> "Axes":
    """Draw the observed scores, and the scores that each method's model expects.

    The arguments are those of `fitted_scores`.

    Parameters
    ----------
    %(ax)s

    Examples
    --------
    >>> district = pm.datasets.simulated_district()
    >>> len(district.mastery.plot.fit(method=["empirical-bayes", "huynh"]).lines)
    2
    """
    require_one(data)
    table = decisions.fitted_scores(data, method=method, **reading)
    ax = axes(ax)
    observed: pd.DataFrame = table.drop_duplicates("score")
    width = 0.9 * observed["score"].diff().max()
    ax.bar(observed["score"], observed["observed"], width, color=BACKDROP, label="Observed")
    for place, (name, rows) in enumerate(table.groupby("method", sort=False)):
        line, colour = LINES[place % len(LINES)], COLOURS[place]
        ax.plot(rows["score"], rows["fitted"], line, color=colour, linewidth=2, label=name)
    ax.set(xlabel="Score", ylabel="Students")
    whole_ticks(ax.xaxis)
    legend_below(ax)
    return ax
