"""Marks as a calibration takes them, and the categories that they fall into."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol, TypeVar

import numpy as np
import scipy

from pandas_mastery.arrays import Array, Floats, Ints, Mask

T = TypeVar("T")

MOST_CATEGORIES = 101
_BLOCK_CELLS = 200_000


@dataclass(frozen=True)
class Responses:
    """Some students' marks."""

    marks: Array  # (item, row); what a blank cell holds is ignored
    blank: Mask | None = None  # (item, row): the item was not given
    weights: Floats | None = None

    def fold(self, measure: Callable[["Responses"], T], add: Callable[[list[T]], T]) -> T:
        return measure(self)

    def blocks(self, cells_per_row: int) -> list["Responses"]:
        """Split the rows, so that work on them stays in the processor's cache."""
        step = max(64, _BLOCK_CELLS // cells_per_row)
        if self.marks.shape[1] <= step:
            return [self]
        return [
            Responses(
                self.marks[:, rows],
                None if self.blank is None else self.blank[:, rows],
                None if self.weights is None else self.weights[rows],
            )
            for rows in (slice(at, at + step) for at in range(0, self.marks.shape[1], step))
        ]


class Fold(Protocol):
    """Measures each part of the responses, and adds up the results."""

    def __call__(self, measure: Callable[[Responses], T], add: Callable[[list[T]], T]) -> T: ...


class TooManyMarks(ValueError):
    """The item at this position has more distinct marks than can be taken as categories."""

    def __init__(self, item: int) -> None:
        super().__init__(item)
        self.item = item


class MarkCounts(NamedTuple):
    values: Floats  # every mark that any item may have, rising
    counts: Floats  # (item, value), weighted
    linked: Ints  # (item,): the first of the items that students link it to, directly or not
    most_given: int  # to one student
    rows: int
    weight: float

    @property
    def accompanied(self) -> Mask:
        """The items that were given to someone who had another item too."""
        return np.asarray(np.bincount(self.linked)[self.linked] > 1)


def count_marks(responses: Responses) -> MarkCounts:
    return add_counts([_count_block(block) for block in responses.blocks(len(responses.marks))])


def _count_block(block: Responses) -> MarkCounts:
    marks, weights = block.marks, block.weights
    n_items, rows = marks.shape
    linked, most_given = np.zeros(n_items, dtype=np.intp), n_items
    cell_weights: Array | None = None if weights is None else np.broadcast_to(weights, marks.shape)
    if block.blank is not None:
        given = ~block.blank if weights is None else ~block.blank & (weights > 0)
        item, row = given.nonzero()
        linked = _linked(item, given.argmax(axis=0)[row], n_items)
        most_given = int(given.sum(axis=0).max(initial=0))
        marks = np.where(given, marks, marks.dtype.type(0))
        cell_weights = given if weights is None else given * weights
    if marks.dtype == np.uint8:
        values, codes = np.arange(int(marks.max(initial=0)) + 1.0), marks
    else:
        values, codes = np.unique(marks, return_inverse=True)
        _refuse_many(np.count_nonzero(np.diff(np.sort(marks)), axis=1))
    cells = codes.reshape(marks.shape) + np.arange(n_items)[:, None] * len(values)
    counts = np.bincount(
        cells.ravel(), None if cell_weights is None else cell_weights.ravel(), n_items * len(values)
    )
    return MarkCounts(
        values.astype(np.float64),
        counts.reshape(n_items, len(values)).astype(np.float64),
        linked,
        most_given,
        rows,
        rows if weights is None else float(weights.sum()),
    )


def add_counts(parts: list[MarkCounts]) -> MarkCounts:
    if len(parts) == 1:
        return parts[0]
    values = np.unique(np.concatenate([part.values for part in parts]))
    counts = np.zeros((len(parts[0].counts), len(values)))
    for part in parts:
        counts[:, values.searchsorted(part.values)] += part.counts
    linked = parts[0].linked
    if linked.any():  # else the first part alone links all the items
        links = np.concatenate([part.linked for part in parts])
        linked = _linked(np.arange(len(links)) % len(counts), links, len(counts))
    return MarkCounts(
        values,
        counts,
        linked,
        max(part.most_given for part in parts),
        sum(part.rows for part in parts),
        sum(part.weight for part in parts),
    )


def _linked(items: Ints, others: Ints, n_items: int) -> Ints:
    """Each item's lowest among those that these pairs join it to."""
    graph = scipy.sparse.coo_array((np.ones(len(items)), (items, others)), (n_items, n_items))
    labels = scipy.sparse.csgraph.connected_components(graph, directed=False)[1]
    return np.asarray(np.unique(labels, return_index=True)[1][labels])


def _refuse_many(distinct: Ints) -> None:
    if distinct.max() > MOST_CATEGORIES:
        raise TooManyMarks(int(distinct.argmax()))


@dataclass(frozen=True)
class Categories:
    """Each item's distinct marks, in rising order."""

    marks: Floats  # (item, category); an item with fewer repeats its last
    counts: Floats  # (item, category); 0 for those repeats

    @classmethod
    def of(cls, counted: MarkCounts) -> "Categories":
        seen = counted.counts > 0
        distinct = seen.sum(axis=1)
        _refuse_many(distinct)
        item, value = seen.nonzero()
        place = item, seen.cumsum(axis=1)[seen] - 1
        counts = np.zeros((len(seen), max(2, int(distinct.max()))))
        marks = np.full(counts.shape, -np.inf)
        marks[distinct == 0] = 0
        counts[place], marks[place] = counted.counts[seen], counted.values[value]
        return cls(np.maximum.accumulate(marks, axis=1), counts)

    @cached_property
    def _renumbered(self) -> list[int]:
        """The items whose marks are not simply 0, 1, 2 and so on."""
        differs = (self.marks != np.arange(self.marks.shape[1])) & (self.counts > 0)
        return list(np.flatnonzero(differs.any(axis=1)))

    def numbered(self, responses: Responses) -> Responses:
        """Replace each mark by the number of its category."""
        if not self._renumbered:
            return responses
        numbers = responses.marks.copy()
        for item in self._renumbered:
            numbers[item] = self.marks[item].searchsorted(numbers[item])
        return Responses(numbers, responses.blank, responses.weights)
