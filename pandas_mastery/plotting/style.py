"""What all the plots share: their Axes, their colours and their handling of users' text."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Okabe and Ito's palette, which stays distinct under every common colour blindness.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#F0E442")
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "*")
BACKDROP = "#D9D9D9"
GUIDE = "#555555"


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


def plain(text: object) -> str:
    """Keep matplotlib from reading a user's label as mathematics."""
    return str(text).replace("$", r"\$")
