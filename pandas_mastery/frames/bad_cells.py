"""The refusal that points at cells."""

import numpy as np
import pandas as pd

from pandas_mastery.arrays import Mask
from pandas_mastery.errors import MasteryError, listing, show

_COLUMNS_SHOWN = _CELLS_SHOWN = 3


class BadCellsError(MasteryError):
    """Cells that break a rule. `cells` has the first few: column, index and failure_case."""

    cells: pd.DataFrame


def bad_cells(
    frame: pd.DataFrame, positions: list[int], bad: Mask, problem: str, fix: str
) -> BadCellsError:
    """Name the first bad cells, given a (column, row) mask over these columns."""
    guilty = np.flatnonzero(bad.any(axis=1))
    lines, cases = [f"{problem}:"], []
    for column in guilty[:_COLUMNS_SHOWN]:
        name, rows = frame.columns[positions[column]], np.flatnonzero(bad[column])
        first = frame.iloc[rows[:_CELLS_SHOWN], positions[column]]
        cases += [(name, label, value) for label, value in first.items()]
        shown = [f"{_cell(value)} in row {show(label)}" for label, value in first.items()]
        more = f" and {len(rows) - len(shown):,} more" if len(rows) > len(shown) else ""
        lines.append(f"  column {show(name)} has {', '.join(shown)}{more}")
    if len(guilty) > _COLUMNS_SHOWN:
        others = [frame.columns[positions[column]] for column in guilty[_COLUMNS_SHOWN:]]
        lines.append(f"  and likewise {listing(others, most=2)}")
    error = BadCellsError("\n".join([*lines, fix]))
    error.cells = pd.DataFrame(cases, columns=["column", "index", "failure_case"], dtype=object)
    return error


def _cell(value: object) -> str:
    return "a blank" if pd.api.types.is_scalar(value) and pd.isna(value) else show(value)
