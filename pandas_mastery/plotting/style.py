"""What all the plots share: their Axes, their colours and their handling of users' text."""

from typing import TYPE_CHECKING

from pandas.api.typing import DataFrameGroupBy, SeriesGroupBy

from pandas_mastery.errors import MasteryError

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis

# Okabe and Ito's palette, which stays distinct under every common colour blindness.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#F0E442")
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "*")
LINES = ("-", "--", "-.", ":")
BACKDROP = "#D9D9D9"
GUIDE = "#555555"
INDEX_LABELS = {
    "consistency": "Same decision twice (consistency)",
    "kappa": "Beyond chance (kappa)",
    "accuracy": "Right decision (accuracy)",
}


def axes(ax: "Axes | None", figsize: tuple[float, float] | None = None) -> "Axes":
    """Return the caller's Axes, or those of a new figure."""
    if ax is not None:
        return ax
    try:
        import matplotlib.pyplot as plt
    except ImportError as error:
        raise ImportError(
            "Plots need matplotlib, which is the `plot` extra of pandas-mastery. "
            "Install it with: pip install matplotlib"
        ) from error
    _, ax = plt.subplots(figsize=figsize or (7, 4.2), layout="constrained")
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def require_one(data: object) -> None:
    if isinstance(data, DataFrameGroupBy | SeriesGroupBy):
        raise MasteryError("The plot is of one group. Pick it with groupby(...).get_group(...).")


def legend_below(ax: "Axes") -> None:
    columns = 2 if len(ax.get_legend_handles_labels()[1]) <= 4 else 4
    ax.legend(loc="upper center", bbox_to_anchor=(0.5, -0.14), ncols=columns, frameon=False)


def whole_ticks(axis: "Axis") -> None:
    """Put ticks on whole scores, if the axis spans some."""
    from matplotlib.ticker import MaxNLocator

    axis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))


def plain(text: object) -> str:
    """Keep matplotlib from reading a user's label as mathematics."""
    return str(text).replace("$", r"\$")
