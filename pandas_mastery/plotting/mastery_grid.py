"""The grid of students by subtests."""

from collections.abc import Hashable
from typing import TYPE_CHECKING, Unpack

import numpy as np
import pandas as pd

from pandas_mastery.decisions import outcomes, views
from pandas_mastery.decisions.choosing import MethodName
from pandas_mastery.decisions.public import public
from pandas_mastery.errors import MasteryError
from pandas_mastery.plotting.style import (
    BACKDROP,
    COLOURS,
    LONGEST_LABEL,
    MOST_NAMED,
    as_percent,
    axes,
    entitle,
    name_columns,
    plain,
)
from pandas_mastery.reading.cuts import Cut, CutList, Levels
from pandas_mastery.reading.keywords import Numbers, Reading
from pandas_mastery.reading.record import Readable, Record, record_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_ROWS = 300  # more would be thinner than a pixel


@public
def grid(
    data: Readable,
    cut: Cut | Numbers | None = None,
    *,
    levels: Levels = None,
    method: MethodName | None = None,
    true_cut: CutList = None,
    only: Hashable = None,
    ax: "Axes | None" = None,
    **reading: Unpack[Reading],
) -> "Axes":
    """Draw each student's chance of having mastered each subtest, or their level in it.

    Up to 60 students are named, in the frame's order. More are sorted from the strongest down,
    and past 300 an even selection is drawn.

    Parameters
    ----------
    data, cut, levels, method, true_cut, **reading
        As in `classify`, with ``subtests=``.
    only : label, optional
        The test to draw, where there are several.
    ax : Axes, optional
        Where to draw. By default, on a new figure.

    Returns
    -------
    Axes

    Examples
    --------
    >>> room = pm.datasets.simulated_district(classrooms=1)
    >>> ax = room.mastery.plot.grid("70%", subtests={"fractions": "^q0", "decimals": "^q[12]"})
    >>> ax.images[0].get_array().shape
    (25, 2)

    An orange row is a student to help, and an orange column is a topic to teach again.
    """
    record = views.only(record_of(data, reading), only, whole=True)
    if not record.exams[0].subtests:
        raise MasteryError("The grid is of students by subtests, so it needs subtests=.")
    naming = {"name": outcomes.naming_columns(record)}
    asked = {"cut": cut, "levels": levels, "method": method, "true_cut": true_cut}
    return draw_grid(outcomes.by_student(record, naming, **asked), ax, record)


def draw_grid(table: pd.DataFrame, ax: "Axes | None", record: Record | None = None) -> "Axes":
    """Draw a table of `outcomes.by_student`."""
    from matplotlib import colormaps
    from matplotlib.colors import LinearSegmentedColormap

    subtests, levels = list(table["subtest"].unique()), table["decision"].cat.categories
    has_chances = "p_master" in table
    values = table["p_master"] if has_chances else table["decision"].cat.codes
    cells = values.to_numpy(dtype=float).reshape(-1, len(subtests))
    n_students, is_named = len(cells), "name" in table and len(cells) <= MOST_NAMED
    if not is_named:
        order = np.argsort(-np.nansum(cells, axis=1), kind="stable")
        cells = cells[order[np.linspace(0, n_students - 1, min(n_students, _MOST_ROWS), dtype=int)]]
    width = min(4.5 + 0.5 * len(subtests), 14)
    ax = axes(ax, figsize=(width, 1.8 + 0.2 * n_students if is_named else 5.5))
    if has_chances:
        colours = LinearSegmentedColormap.from_list("", [COLOURS[1], "#F7F7F7", COLOURS[0]])
        image = ax.imshow(cells, colours.with_extremes(bad=BACKDROP), vmin=0, vmax=1)
        bar = ax.figure.colorbar(image, ax=ax, label="Chance of mastery", shrink=0.7)
        as_percent(bar.ax.yaxis)
    else:
        shades = colormaps["Blues"].resampled(len(levels))
        image = ax.imshow(cells, shades, vmin=-0.5, vmax=len(levels) - 0.5)
        bar = ax.figure.colorbar(image, ax=ax, shrink=0.7)
        bar.set_ticks(range(len(levels)), labels=[plain(name, 18) for name in levels])
    image.set_interpolation("nearest")
    ax.set_aspect("auto")
    name_columns(ax, subtests)
    ax.vlines(np.arange(1, len(subtests)) - 0.5, -0.5, len(cells) - 0.5, "white", linewidth=2)
    if is_named:
        names = [plain(name, LONGEST_LABEL) for name in table["name"][:: len(subtests)]]
        ax.set_yticks(range(n_students), names, fontsize=9)
        ax.hlines(np.arange(1, n_students) - 0.5, -0.5, len(subtests) - 0.5, "white", linewidth=1)
    else:
        ax.set(yticks=[], ylabel=f"{n_students:,} students, strongest at the top")
    ax.spines[:].set_visible(False)
    ax.tick_params(length=0)
    entitle(ax, "Who has mastered what?" if has_chances else "Each student's levels", record)
    return ax
