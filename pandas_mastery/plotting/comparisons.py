"""Plots that set groups, or methods, side by side."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Literal, Unpack

import numpy as np
import pandas as pd

from pandas_mastery import decisions
from pandas_mastery.arrays import Seed
from pandas_mastery.decisions.choosing import MethodName, MethodNames
from pandas_mastery.decisions.public import public
from pandas_mastery.errors import MasteryError, require_choice
from pandas_mastery.frames.groups import By
from pandas_mastery.plotting.style import (
    COLOURS,
    GUIDE,
    INDEX_LABELS,
    MARKERS,
    axes,
    legend_below,
    plain,
    require_one,
)
from pandas_mastery.reading.cuts import Cut, CutList, Levels
from pandas_mastery.reading.keywords import UngroupedReading
from pandas_mastery.reading.record import Readable

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_NAMED = 60
_EXPERIMENT = {"cut", "method", "size", "parameter", "mean", "rmse"}


@public
def groups(
    data: Readable,
    cut: Cut | None = None,
    by: By = None,
    *,
    levels: Levels = None,
    index: Literal["consistency", "kappa", "accuracy"] = "consistency",
    method: MethodName | None = None,
    pool: bool | None = None,
    confidence: float = 0.95,
    rng: Seed = None,
    ax: "Axes | None" = None,
    **reading: Unpack[UngroupedReading],
) -> "Axes":
    """Draw each group's index with its interval, in order. Up to 60 groups are named.

    Parameters
    ----------
    index : {"consistency", "kappa", "accuracy"}, default "consistency"
        The method whose table is drawn. The other arguments are its own.
    %(ax)s

    Examples
    --------
    >>> district = pm.datasets.simulated_district(classrooms=5)
    >>> len(district.mastery.plot.groups("70%", by="classroom").get_yticklabels())
    5
    """
    require_choice("index", index, INDEX_LABELS)
    table = getattr(decisions, index)(
        data,
        cut,
        levels=levels,
        method=method,
        pool=pool,
        confidence=confidence,
        rng=rng,
        by=by,
        **reading,
    )
    first = table.columns.get_loc("levels" if "levels" in table else "cut")
    if first:  # grouped with as_index=False
        table = table.set_index(list(table.columns[:first]))
    if table.index.has_duplicates or (
        isinstance(table.index, pd.RangeIndex) and not table.index.name
    ):
        raise MasteryError('The plot needs groups, one method and one cut: groups("70%", by=...).')
    shown = table.dropna(subset=index).sort_values(index)
    is_named = len(shown) <= _MOST_NAMED
    ax = axes(ax, figsize=(7, 1.8 + 0.19 * len(shown) if is_named else 6))
    places = np.arange(len(shown))
    ax.hlines(
        places, shown["ci_low"], shown["ci_high"], COLOURS[5], linewidth=2 if is_named else 0.6
    )
    ax.plot(shown[index], places, "o", color=COLOURS[0], markersize=5 if is_named else 1.5)
    if is_named:
        keys = [key if isinstance(key, tuple) else (key,) for key in shown.index]
        ax.set_yticks(places, [", ".join(map(plain, key)) for key in keys], fontsize=9)
    else:
        ax.set(yticks=[], ylabel=f"{len(shown):,} groups, in order")
    ax.set_ylim(-1, len(shown))
    ax.set_xlabel(f"{INDEX_LABELS[index]}, with {100 * confidence:g}% interval")
    if len(shown) < len(table):
        title = f"{len(table) - len(shown):,} of {len(table):,} groups have no estimate"
        ax.set_title(title, color=GUIDE, fontsize=10)
    return ax


@public
def methods(
    data: Readable,
    cut: CutList = ("50%", "60%", "70%", "80%"),
    sizes: int | Iterable[int] = (30, 300),
    replications: int = 50,
    *,
    method: MethodNames = "all",
    rng: Seed = None,
    ax: "Axes | None" = None,
    **reading: Unpack[UngroupedReading],
) -> "Axes":
    """Draw each method's mean estimate and RMSE against the parameter, as Figures 1 to 4 do.

    The arguments are those of `compare_methods`. Given that method's own table, it draws that.

    Parameters
    ----------
    %(ax)s

    Examples
    --------
    The report's own results for its 10-item test:

    >>> report = pm.datasets.sat_experiment().query("n_items == 10")
    >>> report.assign(cut=report["percent"] // 10).mastery.plot.methods().get_xlabel()
    'Passing score'
    """
    require_one(data)
    if isinstance(data, pd.DataFrame) and set(data.columns) >= _EXPERIMENT:
        table = data
    else:
        table = decisions.compare_methods(
            data, cut, sizes, replications, method=method, rng=rng, **reading
        )
    if "cut" not in table:
        raise MasteryError("The plot of methods needs scores and cuts.")
    table = table.drop_duplicates(["cut", "method", "size"])
    place, cuts = pd.factorize(table["cut"], sort=True)
    which, names = pd.factorize(table["method"])
    rank, samples = pd.factorize(table["size"], sort=True)
    x = place + 0.86 * (
        (which + 0.5 + 0.7 * ((rank + 0.5) / len(samples) - 0.5)) / len(names) - 0.5
    )
    ax = axes(ax, figsize=(9, 5))
    parameter = table.groupby("cut")["parameter"].first()
    middles = np.arange(len(cuts))
    ax.hlines(parameter, middles - 0.46, middles + 0.46, GUIDE, label="Two forms' real agreement")
    for number, name in enumerate(names):
        rows, colour = which == number, (*COLOURS[:-1], GUIDE, "#999999")[number % 9]
        mean, rmse = table["mean"][rows], table["rmse"][rows]
        ax.vlines(x[rows], mean - rmse, mean + rmse, colour, linewidth=1.2)
        marker = MARKERS[number % len(MARKERS)]
        ax.plot(x[rows], mean, marker, color=colour, markersize=4.5, label=plain(name))
    ax.set_xticks(middles, [f"{cut:g}" for cut in cuts])
    ax.set(xlabel="Passing score", ylabel="Consistency")
    order = ", then ".join(f"{size:,}" for size in samples)
    ax.set_title(f"Mean estimate \N{PLUS-MINUS SIGN} RMSE in samples of {order}", fontsize=10)
    legend_below(ax)
    return ax
