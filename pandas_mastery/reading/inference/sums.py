"""Proof by arithmetic: a column that is the sum of others, or a multiple of it."""

import numpy as np

from pandas_mastery.arrays import Floats, Mask

_MOST_TOTALS = 12  # of the most varied columns are tried, which keeps the search linear
# With fewer students, some run of columns adds up by chance.
_ROWS_FOR_A_FAMILY, _ROWS_FOR_A_RUN = 5, 10


def off_quarters(values: Floats) -> Mask:
    return np.asarray(np.abs(values * 4 - np.rint(values * 4)) > 1e-6)


def decimals(values: Floats) -> int:
    """The number of decimals to which these were printed."""
    return next((d for d in range(9) if np.abs(values.round(d) - values).max() < 1e-9), 9)


def find_sums(values: Floats, totals: list[int], families: list[list[int]]) -> list[list[int]]:
    """Return the sets of rows of `values` that one of `totals` adds up. NaN is a blank."""
    variety = {t: len(set(values[t][np.isfinite(values[t])].tolist())) for t in totals}
    wholes = families + ([sorted(p for f in families for p in f)] if len(families) > 1 else [])
    marks, found = np.where(np.isnan(values), 0, values), []
    for t in sorted((t for t in totals if variety[t] > 2), key=variety.__getitem__)[-_MOST_TOTALS:]:
        rows = np.isfinite(values[t])
        parts, total = marks[:, rows], marks[t, rows]
        sums = [f for f in wholes if len(total) >= _ROWS_FOR_A_FAMILY and _adds_up(parts[f], total)]
        found += sums or [run for run in _runs(parts, total) if _adds_up(parts[run], total)]
    return found + [
        run for t in totals[:_MOST_TOTALS] if found for run in _beyond(values, t, found[0])
    ]


def _beyond(values: Floats, total: int, summed: list[int]) -> list[list[int]]:
    """A grand total may be a subtotal and a column or two more."""
    marks = np.nan_to_num(values[:, np.isfinite(values[total])])
    rest = marks[total] - marks[summed].sum(axis=0)
    if not len(rest) or rest.min() < 0 or np.ptp(rest) == 0:
        return []
    marks[[total, *summed]] = 0
    runs = [[p] for p in np.flatnonzero(np.abs(marks - rest).max(axis=1) < 1e-9).tolist()]
    runs = runs or [run for run in _runs(marks, rest) if np.allclose(marks[run].sum(0), rest)]
    return [sorted(summed + run) for run in runs[:1]]


def _adds_up(parts: Floats, total: Floats) -> bool:
    sums = parts.sum(axis=0)
    factor = (sums @ total) / max(sums @ sums, 1e-300)
    # Subtotals among the parts would count every mark twice.
    if len(parts) < 3 or factor <= 0 or abs(factor - 0.5) < 1e-9:
        return False
    gaps = np.abs(sums * factor - total)
    if gaps.max() < 1e-9 or gaps.max() > 0.06 * len(parts) * factor + 1:
        return bool(gaps.max() < 1e-9)
    # The total may be a rounded percentage, and the marks rounded shares or a row of means.
    rounded = off_quarters(parts).any(axis=0)
    marks_slack = rounded * len(parts) * factor * (0.005 if rounded.mean() > 0.25 else 0.05)
    return bool((gaps <= min(0.75 * 10.0 ** -decimals(total), 0.2 * factor) + marks_slack).all())


def _runs(marks: Floats, total: Floats) -> list[list[int]]:
    """Along a direction square to the total, the running sum comes back to where a run began."""
    odd = off_quarters(marks)
    columns = np.flatnonzero(odd.mean(axis=1) < 0.5)
    rows = ~odd[columns].any(axis=0)
    if rows.sum() < _ROWS_FOR_A_RUN or not total[rows].any():
        return []
    total, probe = total[rows], np.sin(np.arange(1.0, rows.sum() + 1) ** 2)
    steps = marks[columns][:, rows] @ (probe - total * (probe @ total) / (total @ total))
    moves = np.abs(steps) > 1e-7  # not so for the total, its multiples and columns of 0
    columns, running = columns[moves], np.append(0, steps[moves].cumsum())
    order = running.argsort()
    ends = [sorted(order[i : i + 2]) for i in np.flatnonzero(np.diff(running[order]) < 1e-7)]
    return [columns[start:stop].tolist() for start, stop in ends[:_MOST_TOTALS]]
