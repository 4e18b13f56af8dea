"""Plots of single students' decisions."""

import textwrap
from collections.abc import Hashable
from typing import TYPE_CHECKING, Unpack

import numpy as np
import pandas as pd

from pandas_mastery.decisions import outcomes, views
from pandas_mastery.decisions.choosing import MethodName
from pandas_mastery.decisions.public import public
from pandas_mastery.frames.groups import By
from pandas_mastery.plotting.style import (
    BACKDROP,
    COLOURS,
    GUIDE,
    LINES,
    LONGEST_LABEL,
    as_percent,
    axes,
    bars_behind,
    entitle,
    legend_below,
    plain,
    whole_ticks,
    width_in_letters,
)
from pandas_mastery.reading.cuts import Cut, CutList, Levels
from pandas_mastery.reading.keywords import Reading, UngroupedReading
from pandas_mastery.reading.record import Readable, Record, record_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_CHANCES = {"p_correct": "The decision is right", "p_repeat": "A retest would repeat it"}
_MOST_MARKED = 40
_MOST_BARS = 250  # scores that lie closer than this would allow are put in `_MOST_MARKED` bins


@public
def students(
    data: Readable,
    cut: Cut | None = None,
    *,
    levels: Levels = None,
    method: MethodName | None = None,
    true_cut: CutList = None,
    by: By = None,
    only: Hashable = None,
    ax: "Axes | None" = None,
    **reading: Unpack[UngroupedReading],
) -> "Axes":
    """Draw the students at each score, and the chances that their decision is right and repeats.

    Parameters
    ----------
    data, cut, levels, method, true_cut, by, **reading
        As in `classify`. With groups, the chances are averaged over the students at each score.
    only : label, optional
        The test or subtest to draw, where there are several.
    ax : Axes, optional
        Where to draw. By default, on a new figure.

    Returns
    -------
    Axes
        Those of the chances. The bars have their own, with the scale on the right.

    Examples
    --------
    >>> ax = pm.datasets.simulated_district().mastery.plot.students(14)
    >>> ax.lines[2].get_ydata()[:3].round(2).tolist()
    [0.44, 0.63, 0.81]

    A pass is more likely wrong than right at 14 points, and fairly sure by 16.
    """
    record = views.only(record_of(data, Reading(by=by, **reading)), only)
    table = outcomes.by_score(record, cut=cut, levels=levels, method=method, true_cut=true_cut)
    return draw_students(table, ax, record)


def draw_students(table: pd.DataFrame, ax: "Axes | None", record: Record | None = None) -> "Axes":
    """Draw a table of `outcomes.by_score`."""
    table, width = _binned(table)
    ax = axes(ax)
    marker = "o" if len(table) <= _MOST_MARKED else ""
    levels = list(table.groupby("decision", observed=True))
    n_lines = 1
    span = np.ptp(table["points"].to_numpy()) + width
    for place, (level, rows) in enumerate(levels):
        scores = rows["points"].to_numpy()
        for (name, label), colour, line in zip(_CHANCES.items(), COLOURS, LINES, strict=False):
            (drawn,) = ax.plot(scores, rows[name].to_numpy(), line, color=colour, marker=marker)
            drawn.set(markersize=4, label="" if place else label)
        room = int(0.66 * width_in_letters(ax) * (np.ptp(scores) + width) / span)
        lines = textwrap.wrap(plain(level, 2 * LONGEST_LABEL), max(room, 1), break_long_words=False)
        text = ax.text(scores[[0, -1]].mean(), 1.03, "\n".join(lines), color=GUIDE, fontsize=9)
        text.set(ha="center", va="bottom")
        if len(lines) > 3 or max(map(len, lines), default=0) > max(room, 4):
            text.set(text=plain(level, 20), rotation=90, va="top", y=1.08)
        else:
            n_lines = max(n_lines, len(lines))
        if place:
            between = (levels[place - 1][1]["points"].max() + scores[0]) / 2
            ax.axvline(between, color="black", linewidth=1, zorder=1)
    bars = bars_behind(ax, table["students"].max(), "Students")
    bars.bar(table["points"], table["students"], 0.9 * width, color=BACKDROP, label="Students")
    ax.set(
        xlabel="Score", ylabel="Chance", ylim=(0, 1.04 + 0.08 * n_lines), yticks=np.arange(6) / 5
    )
    as_percent(ax.yaxis)
    whole_ticks(ax.xaxis)
    entitle(ax, "How sure is the decision at each score?", record)
    legend_below(ax, bars)
    return ax


def _binned(table: pd.DataFrame) -> tuple[pd.DataFrame, float]:
    """Join scores that are too close to draw apart. Return them with the width of a bar."""
    scores = np.unique(table["points"])
    gap = float(np.diff(scores).min()) if len(scores) > 1 else 1.0
    if np.ptp(scores) <= _MOST_BARS * gap:
        return table, gap
    width = float(np.ptp(scores)) / _MOST_MARKED
    # Each level's bins start at its lowest score, so that none lies across a cut.
    start = table.groupby("decision", observed=True)["points"].transform("min")
    middle = start + ((table["points"] - start) // width + 0.5) * width
    weighted = table[list(_CHANCES)].mul(table["students"], axis=0)
    sums = weighted.assign(students=table["students"])
    sums = sums.groupby([table["decision"], middle], observed=True).sum(min_count=1)
    sums[list(_CHANCES)] = sums[list(_CHANCES)].div(sums["students"], axis=0)
    return sums.reset_index(), width
