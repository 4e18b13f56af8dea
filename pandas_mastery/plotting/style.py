"""What all the plots share: their Axes, their colours and their handling of users' text."""

import math
import textwrap
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from pandas.api.typing import DataFrameGroupBy, SeriesGroupBy

from pandas_mastery.errors import MasteryError
from pandas_mastery.reading.record import Record

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis

# Okabe and Ito's palette, which stays distinct under every common colour blindness.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#F0E442")
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "*")
LINES = ("-", "--", "-.", ":")
BACKDROP = "#D9D9D9"
GUIDE = "#555555"
LONGEST_LABEL = 28
MOST_NAMED = 60  # rows of a plot
_BARS_HEIGHT = 0.35
_LETTERS_PER_INCH = 15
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


def entitle(ax: "Axes", title: str, record: Record | None = None) -> None:
    """Give a plot its title, under the name of its test or subtest if it has one."""
    labels = record.exams[0].labels.values() if record else ()
    name = ", ".join(plain(label, LONGEST_LABEL) for label in labels)
    ax.set_title(f"{name}\n{title}" if name else title, fontsize=11)


def explain_gap(ax: "Axes", notes: Iterable[str]) -> None:
    """Write a table's notes where its figures would have been."""
    reasons = dict.fromkeys(part for note in notes for part in note.split("; ") if part)
    text = textwrap.fill(plain("No estimate: " + "; ".join(list(reasons)[:3]), 240), 44)
    ax.text(0.5, 0.65, text, ha="center", va="center", color=GUIDE, transform=ax.transAxes)


def legend_below(ax: "Axes", *others: "Axes") -> None:
    """Put one legend under the axis's label, in as many columns as fit."""
    from matplotlib.transforms import ScaledTranslation

    entries = [each.get_legend_handles_labels() for each in (ax, *others)]
    handles = [handle for each, _ in entries for handle in each]
    labels = [label for _, each in entries for label in each]
    columns = 0.95 * width_in_letters(ax) // (max(map(len, labels), default=0) + 6)
    rows = math.ceil(len(labels) / max(columns, 1))
    ax.legend(
        handles,
        labels,
        loc="upper center",
        bbox_to_anchor=(0.5, 0),
        bbox_transform=ax.transAxes + ScaledTranslation(0, -0.45, ax.figure.dpi_scale_trans),
        ncols=math.ceil(len(labels) / max(rows, 1)) or 1,
        frameon=False,
        fontsize=9,
        columnspacing=1.2,
    )


def width_in_letters(ax: "Axes") -> float:
    """About how many letters of a label fit across the Axes with their margins."""
    return float(ax.bbox.width / ax.figure.dpi / 0.775 * _LETTERS_PER_INCH)


def name_columns(ax: "Axes", names: Sequence[object]) -> None:
    """Label the columns of a grid, and turn the labels if they would touch."""
    room = int(0.6 * width_in_letters(ax) / len(names))
    texts = [plain(name, LONGEST_LABEL) for name in names]
    if max(len(word) for text in texts for word in [*text.split(), ""]) <= room:
        wrapped = [textwrap.fill(text, max(room, 1), break_long_words=False) for text in texts]
        ax.set_xticks(range(len(names)), wrapped, fontsize=9)
    else:
        size = min(9, 2 * width_in_letters(ax) / len(names))
        angle = 40 if room > 2 else 90
        ax.set_xticks(
            range(len(names)),
            texts,
            fontsize=size,
            rotation=angle,
            ha="right",
            rotation_mode="anchor",
        )


def bars_behind(ax: "Axes", tallest: float, label: str) -> "Axes":
    """Return Axes for bars along the foot of a plot, with their own scale on the right."""
    from matplotlib.ticker import MaxNLocator

    bars = ax.twinx()
    ticks = MaxNLocator(3, integer=tallest > 1, steps=[1, 2, 5, 10]).tick_values(0, tallest)
    bars.set(ylim=(0, ticks[-1] / _BARS_HEIGHT), yticks=ticks)
    bars.set_ylabel(label, loc="bottom", color=GUIDE)
    bars.tick_params(colors=GUIDE)
    bars.spines[["top", "left", "bottom"]].set_visible(False)
    bars.spines["right"].set(bounds=(0, ticks[-1]), color=GUIDE)
    ax.set_zorder(bars.get_zorder() + 1)
    ax.patch.set_visible(False)
    return bars


def as_percent(axis: "Axis") -> None:
    axis.set_major_formatter(lambda share, _: f"{100 * share:.4g}%")


def whole_ticks(axis: "Axis") -> None:
    """Put ticks on whole scores, if the axis spans some."""
    from matplotlib.ticker import MaxNLocator

    axis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))


def plain(text: object, longest: int | None = None) -> str:
    """Keep matplotlib from reading a user's label as mathematics, and an SVG from breaking."""
    words = "".join(c if c.isprintable() else " " for c in str(text))
    if longest is not None and len(words) > longest:
        # Labels that differ often do so at the end, as "Room 1" and "Room 2" do.
        words = f"{words[: longest - 9]}\N{HORIZONTAL ELLIPSIS}{words[-8:]}"
    return words.replace("$", r"\$")
