"""The plot of the error of measurement."""

from typing import TYPE_CHECKING, Unpack

from pandas_mastery.decisions import conditional_errors
from pandas_mastery.decisions.conditional_errors import ErrorMethod
from pandas_mastery.decisions.public import public
from pandas_mastery.decisions.rows import row_keys
from pandas_mastery.errors import MasteryError
from pandas_mastery.plotting.style import (
    COLOURS,
    LINES,
    LONGEST_LABEL,
    axes,
    entitle,
    legend_below,
    plain,
)
from pandas_mastery.reading.keywords import Reading
from pandas_mastery.reading.record import Readable

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@public
def conditional_sem(
    data: Readable,
    *,
    method: ErrorMethod | None = None,
    pool: bool | None = None,
    ax: "Axes | None" = None,
    **reading: Unpack[Reading],
) -> "Axes":
    """Draw the standard error of measurement at each true score, with a line for each group.

    Parameters
    ----------
    data, method, pool, **reading
        As in `conditional_sem`.
    ax : Axes, optional
        Where to draw. By default, on a new figure.

    Examples
    --------
    >>> pm.datasets.simulated_district().mastery.plot.conditional_sem().get_xlabel()
    'True score'
    """
    table = conditional_errors.conditional_sem(data, method=method, pool=pool, **reading)
    keys = row_keys(table.rename(columns={"score": "cut"}))
    names = [", ".join(str(key) for key in row) for row in keys.to_numpy()]
    lines = table.reset_index(drop=True).assign(line=names).groupby("line", sort=False)
    if lines.ngroups > len(COLOURS):
        raise MasteryError(
            f"The plot has room for {len(COLOURS)} lines, and there are {lines.ngroups:,}. Pick "
            "some groups, tests or subtests."
        )
    ax = axes(ax)
    for place, (name, rows) in enumerate(lines):
        line, known = LINES[place % len(LINES)], rows.dropna(subset="sem")
        ax.plot(
            known["score"],
            known["sem"],
            line,
            color=COLOURS[place],
            linewidth=2,
            label=plain(name, LONGEST_LABEL),
        )
    ax.set(xlabel="True score", ylabel="Standard error of measurement", ylim=(0, None))
    entitle(ax, "Error of measurement at each true score")
    if lines.ngroups > 1:
        legend_below(ax)
    return ax
