"""What a block of cells says about being a matrix, whatever its labels say."""

import numpy as np
import pandas as pd

from pandas_mastery.arrays import Floats, Mask
from pandas_mastery.frames.cells import read_numbers

_MOST_OTHER_COLUMNS = 50


def read_cells(block: pd.DataFrame) -> tuple[Floats, Mask | None]:
    """Return the numbers and, if there is text, where it is unreadable."""
    if all(dtype.kind in "biuf" for dtype in set(block.dtypes.tolist())):
        cells = block.to_numpy()
        if cells.dtype.kind in "biuf":
            return cells.astype(np.float64, copy=False), None
        return block.to_numpy(dtype=np.float64, na_value=np.nan), None
    numbers = read_numbers(pd.Series(block.to_numpy(dtype=object).ravel(), dtype=object))
    return numbers.values.reshape(block.shape), numbers.unreadable.reshape(block.shape)


def is_mirrored(values: Floats) -> bool:
    """Whether a square is symmetric or a triangle, in too many cells for that to be chance."""
    values = np.nan_to_num(values)
    across, down = values[0, 1:], values[1:, 0]
    if across.any() and down.any() and not np.allclose(across, down):
        return False
    above, below = _triangles(values)
    if not (above.any() and below.any()):
        return len(np.unique(above + below)) >= 5 and np.mean(above != below) > 0.9
    counts = np.unique(above, return_counts=True)[1]
    varied = len(counts) >= 5 or len(above) - counts.max() >= max(len(values), 10)
    return varied and np.allclose(above, below)


def find_square(values: Floats) -> int | None:
    """Return where a run of columns starts that looks like a matrix of the rows."""
    n, spare = len(values), values.shape[1] - len(values)
    if n < 3 or not 0 <= spare <= _MOST_OTHER_COLUMNS:
        return None
    looks_square = _has_matrix_shape if spare <= 1 else is_mirrored
    return next((s for s in range(spare + 1) if looks_square(values[:, s : s + n])), None)


def lacks_a_column(values: Floats) -> bool:
    """Whether the cells look like a matrix with one row too many."""
    n = values.shape[1]
    return 3 <= n == len(values) - 1 and any(map(_has_matrix_shape, (values[:n], values[1:])))


def _has_matrix_shape(values: Floats) -> bool:
    """Triangular, symmetric about an even diagonal, or with a long diagonal of zeros or blanks."""
    above, below = _triangles(values)
    if np.isnan(above).all() != np.isnan(below).all() or is_mirrored(values):
        return True
    even = len(np.unique(values.diagonal())) == 1
    hollow = len(values) > 7 and not np.nan_to_num(values.diagonal()).any()
    return bool(np.ptp(above) > 0 and (hollow or (even and np.allclose(above, below))))


def _triangles(values: Floats) -> tuple[Floats, Floats]:
    below = np.tri(len(values), k=-1, dtype=bool)
    return values.T[below], values[below]
