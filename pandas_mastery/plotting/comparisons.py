"""The plot that sets methods side by side."""

from collections.abc import Hashable, Iterable
from typing import TYPE_CHECKING, Unpack

import numpy as np
import pandas as pd

from pandas_mastery import decisions
from pandas_mastery.arrays import Seed
from pandas_mastery.decisions.choosing import MethodNames
from pandas_mastery.decisions.public import public
from pandas_mastery.errors import MasteryError
from pandas_mastery.plotting.decisions import one_test
from pandas_mastery.plotting.style import (
    COLOURS,
    GUIDE,
    MARKERS,
    axes,
    entitle,
    legend_below,
    plain,
)
from pandas_mastery.reading.cuts import CutList
from pandas_mastery.reading.keywords import UngroupedReading
from pandas_mastery.reading.record import Readable

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_EXPERIMENT = {"cut", "method", "size", "parameter", "mean", "rmse"}


@public
def methods(
    data: Readable,
    cut: CutList = ("50%", "60%", "70%", "80%"),
    sizes: int | Iterable[int] = (30, 300),
    replications: int = 50,
    *,
    method: MethodNames = "all",
    rng: Seed = None,
    only: Hashable = None,
    ax: "Axes | None" = None,
    **reading: Unpack[UngroupedReading],
) -> "Axes":
    """Draw each method's mean estimate and RMSE against the parameter, as Figures 1 to 4 do.

    Parameters
    ----------
    data, cut, sizes, replications, method, rng, **reading
        As in `compare_methods`. Given that method's own table as `data`, it draws that.
    only : label, optional
        The test or subtest to draw, where there are several.
    ax : Axes, optional
        Where to draw. By default, on a new figure.

    Returns
    -------
    Axes

    Examples
    --------
    The report's own results for its 10-item test:

    >>> report = pm.datasets.sat_experiment().query("n_items == 10")
    >>> report.assign(cut=report["percent"] // 10).mastery.plot.methods().get_xlabel()
    'Passing score'
    """
    record = None
    if isinstance(data, pd.DataFrame) and set(data.columns) >= _EXPERIMENT:
        table = data
    else:
        record = one_test(data, only, reading)
        table = decisions.compare_methods(record, cut, sizes, replications, method=method, rng=rng)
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
    entitle(ax, f"Mean estimate \N{PLUS-MINUS SIGN} RMSE in samples of {order}", record)
    legend_below(ax)
    return ax
