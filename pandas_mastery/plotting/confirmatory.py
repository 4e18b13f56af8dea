"""Plots for the confirmatory tests."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from pandas_mastery.arrays import Floats, Seed
from pandas_mastery.confirmatory.arguments import (
    Alternative,
    Missing,
    Proximities,
    PValueMethod,
    Relation,
    Relations,
    StatisticName,
    Triangle,
)
from pandas_mastery.confirmatory.configuration import scaling
from pandas_mastery.confirmatory.inputs import ProximityArguments
from pandas_mastery.confirmatory.matrices import BlankRules
from pandas_mastery.confirmatory.objects import Variable
from pandas_mastery.confirmatory.runs import StatisticArguments, make_plan, run_structure
from pandas_mastery.confirmatory.structures import names_of
from pandas_mastery.errors import MasteryError
from pandas_mastery.frames.groups import By
from pandas_mastery.plotting.style import (
    BACKDROP,
    COLOURS,
    GUIDE,
    MARKERS,
    axes,
    plain,
    require_one,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes
else:  # matplotlib is optional, and type hints must evaluate without it
    Axes = object

_AXIS_LABELS = {
    "pearson": "Correlation of the proximities with the hypothesis (r)",
    "spearman": "Rank correlation of the proximities with the hypothesis",
    "partial pearson": "Correlation with the hypothesis, the controls held constant (partial r)",
    "partial spearman": "Rank correlation with the hypothesis, the controls held constant",
    "permanova": "How far apart the groups' centres are (pseudo-F)",
    "dispersion": "How much the groups differ in spread (F)",
    "mrpp": "How far values within groups fall below the average (Mielke's A)",
}
_SOURCES = {
    "exact": "All {:,} arrangements",
    "monte-carlo": "{:,} random arrangements",
    "moments": "Three-moment curve",
}
_MOST_BINS = 50
_MOST_NAMED = 40  # points
_MOST_IN_LEGEND = 16
_LARGEST_POINT = 55


def permutation(
    data: Proximities,
    structure: Relation,
    *,
    proximity: Relation | None = None,
    control: Relation | Relations | None = None,
    statistic: StatisticName | None = None,
    alternative: Alternative | None = None,
    method: PValueMethod = "auto",
    n_resamples: int = 9999,
    strata: Variable | None = None,
    by: By = None,
    combine: bool = False,
    missing: Missing | None = None,
    triangle: Triangle | None = None,
    rng: Seed = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw the reference distribution of a permutation test, with the observed value.

    The arguments are those of `permutation_test`. One run gives both its table and that of
    `null_distribution`, so the p-value shown is that of the bars.

    Examples
    --------
    The subgroups hang together better than in any of the random arrangements:

    >>> ax = pm.datasets.profiles().mastery.plot.permutation("subgroup", rng=0)
    >>> print(ax.get_title())
    Permutation test: lower within groups
    Observed 0.575, p = 0.0002 (two-sided)
    """
    if not combine:
        require_one(data)
        if by is not None:
            raise MasteryError("The plot is of one test. Add combine=True, or pick one group.")
    given = ProximityArguments(data, proximity, BlankRules(missing, triangle), strata, by)
    choices = StatisticArguments(statistic, alternative, control, combine=combine)
    run = run_structure(
        given, structure, choices, make_plan(method, n_resamples, rng, keep_values=True)
    )
    result, null = run.tests().iloc[0], run.distribution()["statistic"].to_numpy()
    if np.isnan(result["statistic"]) or not np.isfinite(null).all():
        raise MasteryError(f"There is no distribution to draw. {result['note']}")
    ax = axes(ax)
    counts, edges = np.histogram(null, _bin_edges(null))
    label = _SOURCES[result["method"]].format(result["n_resamples"])
    ax.stairs(counts / len(null), edges, fill=True, color=COLOURS[5], label=label)
    ax.axvline(result["statistic"], ymax=0.88, color=COLOURS[1], linewidth=2, label="Observed")
    ax.set_title(
        f"Permutation test: {plain(result['direction']) or 'no direction'}\n"
        f"Observed {result['statistic']:.3g}, p = {result['pvalue']:.2g} "
        f"({run.procedure.alternative})"
    )
    ax.set(xlabel=_AXIS_LABELS[result["test"]], ylabel="Share of arrangements")
    ax.margins(y=0.2)
    ax.legend(loc="upper center", ncols=2, frameon=False)
    return ax


def _bin_edges(values: Floats) -> Floats:
    """Counts and the like fall on a lattice; bins that ignored it would show a false comb."""
    distinct = np.unique(values.round(10))
    if len(distinct) == 1:
        return np.asarray(distinct + np.array([-0.01, 0.01]))
    span = distinct[-1] - distinct[0]
    width = span / min(_MOST_BINS, np.sqrt(len(values)))
    step = np.diff(distinct).min()
    width = step * np.ceil(width / step)
    start = distinct[0] - step / 2
    return np.asarray(start + width * np.arange((span + step / 2) // width + 2), dtype=float)


def configuration(
    data: Proximities,
    structure: Relation,
    *,
    proximity: Relation | None = None,
    similarity: bool | None = None,
    triangle: Triangle | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw a two-dimensional scaling of the objects, coloured by the hypothesis.

    The arguments are those of `scaling`, whose table is drawn. A pattern that is first seen
    here should be tested on other data.

    Examples
    --------
    The communist nations lie together on a map made from the ratings alone:

    >>> ax = pm.datasets.nations().mastery.plot.configuration(pm.datasets.nations_communist())
    >>> ax.get_title()
    'Map of the similarities, with 53% of their variance'
    """
    table = scaling(data, structure, proximity=proximity, similarity=similarity, triangle=triangle)
    ax = axes(ax, figsize=(7, 5.5))
    size = float(np.clip(3000 / len(table), 6, _LARGEST_POINT))
    name = plain("".join(map(str, names_of(getattr(structure, "x", structure)))))
    if "hypothesis" not in table:
        ax.scatter(table["x"], table["y"], size, color=COLOURS[0])
    elif isinstance(table["hypothesis"].dtype, pd.CategoricalDtype):
        _scatter_groups(ax, table, size, name)
    else:
        points = ax.scatter(table["x"], table["y"], size, table["hypothesis"], cmap="viridis")
        ax.figure.colorbar(points, ax=ax, label=name)
    if len(table) <= _MOST_NAMED:
        _name_points(ax, table)
    across, up = table[["x_share", "y_share"]].iloc[0]
    ax.set_xlabel(f"First dimension ({across:.0%} of the variance)")
    ax.set_ylabel(f"Second dimension ({up:.0%})")
    ax.set_title(f"Map of the {table['read_as'].iloc[0]}, with {across + up:.0%} of their variance")
    ax.margins(0.12)
    ax.set_aspect("equal", adjustable="datalim")
    return ax


def _name_points(ax: Axes, table: pd.DataFrame) -> None:
    """A name goes on the side away from the nearest point; objects at one place share it."""
    places = (table["x"] + 1j * table["y"]).to_numpy()
    _, firsts, spot_of = np.unique(
        (places / np.ptp(places.real)).round(3), return_index=True, return_inverse=True
    )
    spots = places[firsts]
    for number, spot in enumerate(spots):
        away = min(spot - np.delete(spots, number), key=abs)
        ax.annotate(
            ", ".join(map(plain, table.index[spot_of == number])),
            (spot.real, spot.imag),
            (np.copysign(4, away.real), np.copysign(3, away.imag)),
            textcoords="offset points",
            ha="right" if np.signbit(away.real) else "left",
            va="top" if np.signbit(away.imag) else "bottom",
            color=GUIDE,
            fontsize=9,
        )


def _scatter_groups(ax: Axes, table: pd.DataFrame, size: float, name: str) -> None:
    """Past what a legend can hold, the smallest groups are drawn together in grey."""
    labels = table["hypothesis"]
    largest = labels.value_counts().index[:_MOST_IN_LEGEND]
    shown = [label for label in labels.cat.categories if label in largest]
    handles, texts = [], [plain(label) for label in shown]
    for number, label in enumerate(shown):
        lap, colour = divmod(number, len(COLOURS))
        members, marker = table[labels == label], MARKERS[(number + lap) % len(MARKERS)]
        handles.append(ax.scatter(members["x"], members["y"], size, COLOURS[colour], marker=marker))
    if len(rest := table[~labels.isin(shown)]):
        handles.append(ax.scatter(rest["x"], rest["y"], size, BACKDROP, zorder=0))
        texts.append(f"{len(labels.cat.categories) - len(shown):,} others")
    # Before 3.10, matplotlib drops a label that is passed with a leading underscore.
    legend = ax.legend(
        handles,
        [""] * len(texts),
        title=name,
        frameon=False,
        loc="upper left",
        bbox_to_anchor=(1, 1),
        markerscale=np.sqrt(_LARGEST_POINT / size),
    )
    for entry, text in zip(legend.get_texts(), texts, strict=True):
        entry.set_text(text)
