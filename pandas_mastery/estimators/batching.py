"""Fits a method to all the groups, a block at a time, and gathers the figures."""

from collections.abc import Callable, Collection, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from pandas_mastery.arrays import Ints, Mask
from pandas_mastery.estimators.kept import MOST_BYTES
from pandas_mastery.estimators.model import (
    NO_STUDENTS,
    ONE_ITEM,
    ONE_STUDENT,
    Figures,
    Method,
    Model,
    Notes,
)
from pandas_mastery.estimators.tally import Tally
from pandas_mastery.progress import Progress, part_of, progress_bar, watched

_BLOCK_CELLS = 1_500_000
_MOST_CELLS = 4 * _BLOCK_CELLS  # read from a kept block; a wider question refits in smaller ones


class Findings(NamedTuple):
    figures: Figures
    notes: Notes
    fitted: Mask


def blocks(method: Method, tally: Tally, width: float) -> Iterator[tuple[Ints, Model]]:
    """Fit the groups a block at a time, so that memory does not grow with their number.

    `width` is the count of classifications times their levels that will be read from each model.
    """
    reading = width * (min(tally.top if tally.top > 0 else 1, 2000) + width + 40)
    kept: list[tuple[Ints, Model]] | None = tally.kept.get(method)
    if kept is not None and all(len(g) == 1 or len(g) * reading <= _MOST_CELLS for g, _ in kept):
        yield from kept
        return
    kept, n_bytes = [], 0
    for batch, alike in batches_of(method, tally):
        step = max(1, int(_BLOCK_CELLS // (method.footprint(tally, batch) + reading)))
        for start in range(0, len(alike), step):
            groups = alike[start : start + step]
            kept.append((groups, method.fit(tally.take(groups), batch)))
            yield kept[-1]
            n_bytes += kept[-1][1].n_bytes
            if n_bytes > MOST_BYTES:
                kept.clear()
    if n_bytes <= MOST_BYTES:
        tally.kept.put(method, kept, n_bytes)


def watched_blocks(method: Method, tally: Tally, width: float) -> Iterator[tuple[Ints, Model]]:
    return watched(blocks(method, tally, width), lambda block: len(block[0]) / tally.n_groups)


def batches_of(method: Method, tally: Tally) -> list[tuple[int, Ints]]:
    """Each batch's key and groups. Groups that cannot be fitted are in none."""
    keys = np.where(_has_enough(method, tally), method.batches(tally), np.nan)
    return [
        (int(key), np.flatnonzero(keys == key)) for key in set(keys[np.isfinite(keys)].tolist())
    ]


def evaluate(
    method: Method,
    tally: Tally,
    measure: Callable[[Model], Figures],
    shapes: Mapping[str, tuple[int, ...]],
    width: float,
) -> Findings:
    """Read figures of these shapes from every group's model. Groups with none get NaN."""
    figures = {name: np.full((tally.n_groups, *shape), np.nan) for name, shape in shapes.items()}
    fitted = np.zeros(tally.n_groups, dtype=np.bool_)
    with progress_bar() as advance:
        notes = _fill(method, tally, measure, width, figures, fitted, advance)
    return Findings(figures, notes, fitted)


def evaluate_each(
    methods: list[Method],
    tally: Tally,
    measure: Callable[[Model], Figures],
    names: Collection[str],
    shape: tuple[int, ...],
    width: float,
) -> Findings:
    """Evaluate several methods, into arrays of (group, *shape, method)."""
    figures = np.full((len(names), tally.n_groups, *shape, len(methods)), np.nan)
    fitted = np.zeros((tally.n_groups, len(methods)), dtype=np.bool_)
    spread = (tally.n_groups, *[1] * len(shape), len(methods))
    notes: Notes = {}
    with progress_bar() as progress:
        advance = part_of(progress, 1 / len(methods))
        for place, method in enumerate(methods):
            own = dict(zip(names, figures[..., place], strict=True))
            found = _fill(method, tally, measure, width, own, fitted[:, place], advance)
            for text, applies in found.items():
                mask = notes.setdefault(text, np.zeros(spread, dtype=np.bool_))
                mask[..., place] = applies.reshape(spread[:-1])
    return Findings(dict(zip(names, figures, strict=True)), notes, fitted.reshape(spread))


def _fill(
    method: Method,
    tally: Tally,
    measure: Callable[[Model], Figures],
    width: float,
    figures: Figures,
    fitted: Mask,
    advance: Progress,
) -> Notes:
    """Write a method's figures, mark the groups that it fitted, and return the notes that apply."""
    notes: Notes = {}
    left = tally.n_groups
    for groups, model in blocks(method, tally, width):
        rows = slice(None) if len(groups) == tally.n_groups else groups
        fitted[rows], left = True, left - len(groups)
        for name, values in measure(model).items():
            figures[name][rows] = values
        for text, applies in model.notes.items():
            notes.setdefault(text, np.zeros(tally.n_groups, dtype=np.bool_))[rows] = applies
        advance(len(groups) / tally.n_groups)
    if left:
        notes |= _why_unfitted(method, tally, fitted)
    return {text: applies for text, applies in notes.items() if np.count_nonzero(applies)}


def _why_unfitted(method: Method, tally: Tally, fitted: Mask) -> Notes:
    enough = _has_enough(method, tally)
    left = ~fitted & enough
    return {
        NO_STUDENTS: tally.size == 0,
        ONE_STUDENT: ~enough & (tally.size > 0),
        ONE_ITEM: left & (tally.top < 2),
        "the scores show no error of measurement that can be modelled": left & (tally.top >= 2),
    }


def _has_enough(method: Method, tally: Tally) -> Mask:
    return tally.size > method.fewest_students - 1 + 1e-9
