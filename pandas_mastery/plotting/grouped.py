"""The plot that sets groups side by side."""

from typing import TYPE_CHECKING, Literal, Unpack

import numpy as np
import pandas as pd

from pandas_mastery import decisions
from pandas_mastery.arrays import Seed
from pandas_mastery.decisions import views
from pandas_mastery.decisions.choosing import MethodName
from pandas_mastery.decisions.public import public
from pandas_mastery.decisions.rows import row_keys, row_names, without_keys
from pandas_mastery.decisions.rules import PassRule
from pandas_mastery.errors import MasteryError, require_choice, require_flag
from pandas_mastery.frames.groups import By
from pandas_mastery.plotting.style import (
    COLOURS,
    INDEX_LABELS,
    LONGEST_LABEL,
    MOST_NAMED,
    as_percent,
    axes,
    entitle,
    explain_gap,
    legend_below,
    plain,
)
from pandas_mastery.reading.cuts import Cut, Levels
from pandas_mastery.reading.keywords import Reading, UngroupedReading
from pandas_mastery.reading.record import Readable, record_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@public
def groups(
    data: Readable,
    cut: Cut | None = None,
    by: By = None,
    *,
    levels: Levels = None,
    index: Literal["consistency", "kappa", "accuracy"] = "consistency",
    sort: bool = False,
    method: MethodName | None = None,
    rule: PassRule = None,
    retakes: int = 0,
    pool: bool | None = None,
    confidence: float = 0.95,
    rng: Seed = None,
    ax: "Axes | None" = None,
    **reading: Unpack[UngroupedReading],
) -> "Axes":
    """Draw each group's index with its interval and size, beside that of all the students.

    Tests and subtests count as groups. Past 60 groups the names would not fit, and the index is
    drawn against the group's size, which shows that small groups scatter the most.

    Parameters
    ----------
    data, cut, by, levels, method, rule, retakes, pool, confidence, rng, **reading
        As in `summary`, with one cut and one method.
    index : {"consistency", "kappa", "accuracy"}, default "consistency"
        The figure to draw.
    sort : bool, default False
        Rank the groups. Among classes, most of such a ranking is chance.
    ax : Axes, optional
        Where to draw. By default, on a new figure.

    Returns
    -------
    Axes

    Examples
    --------
    >>> district = pm.datasets.simulated_district(classrooms=3)
    >>> ax = district.mastery.plot.groups("70%", by="classroom")
    >>> [label.get_text() for label in ax.get_yticklabels()]
    ['Room 1 (n = 25)', 'Room 2 (n = 25)', 'Room 3 (n = 25)']

    A class whose interval crosses the overall line may not differ from the rest.
    """
    require_choice("index", index, INDEX_LABELS)
    require_flag("sort", sort)
    record, tabulate = record_of(data, Reading(by=by, **reading)), getattr(decisions, index)
    asked = {"levels": levels, "method": method, "rule": rule, "retakes": retakes}
    table = tabulate(record, cut, pool=pool, confidence=confidence, rng=rng, **asked)
    keys = row_keys(table)
    if not keys.shape[1] or keys.duplicated().any():
        raise MasteryError('The plot needs groups, one method and one cut: groups("70%", by=...).')
    rows = without_keys(table).assign(name=row_names(table), overall=np.nan)
    if record.exams[0].counts.keys is not None:
        rows["overall"] = _overall(keys, tabulate(views.overall(record), cut, **asked), index)
    return draw_groups(rows, index, confidence, ax, sort=sort)


def _overall(keys: pd.DataFrame, table: pd.DataFrame, index: str) -> "pd.Series[float] | float":
    """The figure of all who took each row's test."""
    tests = row_keys(table)
    if not tests.shape[1]:
        return float(table[index].iloc[0])
    shared = list(tests.columns)
    return keys[shared].merge(tests.assign(all=table[index].to_numpy()), how="left")["all"]


def draw_groups(
    rows: pd.DataFrame,
    index: str,
    confidence: float,
    ax: "Axes | None",
    *,
    sort: bool = False,
    most_named: int = MOST_NAMED,
) -> "Axes":
    """Draw a table that has an index, `ci_low`, `ci_high`, `name`, `n`, `overall` and `note`."""
    rows = rows.sort_values(index, ascending=False) if sort else rows
    is_named, n_unknown = len(rows) <= most_named, rows[index].isna().sum()
    ax = axes(ax, figsize=(7, 2 + 0.2 * len(rows) if is_named else 4.6))
    if is_named or sort:
        _in_rows(ax, rows if is_named else rows.dropna(subset=index), index, confidence, is_named)
    else:
        _by_size(ax, rows, index)
    if index != "kappa":
        as_percent(ax.xaxis if is_named or sort else ax.yaxis)
    if n_unknown == len(rows):
        explain_gap(ax, rows["note"])
    title = index.capitalize() + (" side by side" if is_named else f" in {len(rows):,} groups")
    entitle(ax, title + f" ({n_unknown:,} with no estimate)" * bool(n_unknown))
    legend_below(ax)
    return ax


def _in_rows(ax: "Axes", rows: pd.DataFrame, index: str, confidence: float, is_named: bool) -> None:
    places, label = np.arange(len(rows)), f"{100 * confidence:g}% interval"
    width = 2.5 if is_named else 0.6
    ax.hlines(places, rows["ci_low"], rows["ci_high"], COLOURS[5], linewidth=width, label=label)
    ax.plot(rows[index], places, "o", color=COLOURS[0], markersize=2 * width)
    if rows["overall"].notna().any():
        label = _of_all(rows, index)
        ax.vlines(rows["overall"], places - 0.5, places + 0.5, COLOURS[1], label=label)
    if is_named:
        sizes = zip(rows["name"], rows["n"], strict=True)
        names = [f"{plain(name, LONGEST_LABEL)} (n = {n:,.0f})" for name, n in sizes]
        ax.set_yticks(places, names, fontsize=9)
    else:
        ax.set(yticks=[], ylabel="Groups, in order")
    ax.set(ylim=(len(rows) - 0.3, -0.7), xlabel=INDEX_LABELS[index])


def _by_size(ax: "Axes", rows: pd.DataFrame, index: str) -> None:
    from matplotlib.ticker import LogLocator

    ax.plot(rows["n"], rows[index], "o", color=COLOURS[0], markersize=3, alpha=0.5, label="A group")
    for place, overall in enumerate(rows["overall"].dropna().unique()):
        ax.axhline(overall, color=COLOURS[1], label=None if place else _of_all(rows, index))
    ax.set(xlabel="Students in the group", ylabel=INDEX_LABELS[index])
    if rows["n"].max() > 20 * max(rows["n"].min(), 1):
        ax.set_xscale("log")
        ax.xaxis.set_major_locator(LogLocator(subs=(1, 3)))
        ax.xaxis.set_major_formatter("{x:,.0f}")
        ax.xaxis.set_minor_formatter("")


def _of_all(rows: pd.DataFrame, index: str) -> str:
    figures = rows["overall"].dropna().unique()
    if len(figures) > 1:
        return "All students"
    return f"All students: {figures[0]:{'.2f' if index == 'kappa' else '.0%'}}"
