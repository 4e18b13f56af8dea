"""Complete enumeration: every distinct arrangement once, as grids for the crossed kernel.

The places are cut into a head and a tail. Once it is settled how many objects of each class go
to the head, any arrangement of the head goes with any of the tail. Rearranging the head of one
matrix is undoing that rearrangement on the other, so the two halves make a grid.
"""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import TypeAlias

import numpy as np

from pandas_mastery.arrays import Array, Ints

Blocks: TypeAlias = Iterator[tuple[Array, Array]]  # orders of the first side, and of the second
Counts: TypeAlias = tuple[int, ...]  # how many objects of each class a run of places holds

BLOCK = 512  # arrangements of a half that are written out at a time


def log_arrangements(classes: Array, strata: Ints | None) -> float:
    """The natural logarithm of the number of distinct arrangements within strata."""
    if strata is None:
        return math.lgamma(len(classes) + 1) - _log_factorials(np.bincount(classes))
    cells = np.unique(strata * len(classes) + classes, return_counts=True)[1]
    return _log_factorials(np.bincount(strata)) - _log_factorials(cells)


def _log_factorials(sizes: Ints) -> float:
    return math.fsum(math.lgamma(size + 1) for size in sizes.tolist() if size > 1)


def enumerate_all(classes: Array, strata: Ints | None) -> Blocks:
    """Arrange the second matrix, whose objects fall into `classes`, in every distinct way."""
    strata = np.zeros(len(classes), np.intp) if strata is None else strata
    strata = np.unique(strata, return_inverse=True)[1]
    places = np.lexsort((classes, strata))
    members = np.split(places, np.cumsum(np.bincount(strata))[:-1])
    runs = [tuple(np.unique(classes[run], return_counts=True)[1].tolist()) for run in members]
    cut, taken = _middle(runs)
    divided, start = runs[cut], sum(map(sum, runs[:cut]))
    head, tail = places[: start + taken], places[start + taken :]
    class_in_run = np.repeat(np.arange(len(divided)), divided)
    seat_in_class = np.concatenate([np.arange(size) for size in divided])
    for share in _shares(divided, taken):
        to_tail = seat_in_class >= np.array(share)[class_in_run]
        settled = np.arange(len(places))
        settled[members[cut]] = members[cut][np.argsort(to_tail, kind="stable")]
        rest = tuple(size - part for size, part in zip(divided, share, strict=True))
        for head_moves in _moves((*runs[:cut], share)):
            left = np.tile(np.arange(len(places)), (len(head_moves), 1))
            left[:, head] = head[np.argsort(head_moves, axis=1)]
            for tail_moves in _moves((rest, *runs[cut + 1 :])):
                right = np.tile(settled, (len(tail_moves), 1))
                right[:, tail] = settled[tail[tail_moves]]
                yield left, right


def _count(run: Counts) -> int:
    count, placed = 1, 0
    for size in run:
        placed += size
        count *= math.comb(placed, size)
    return count


def _middle(runs: Sequence[Counts]) -> tuple[int, int]:
    """The stratum to cut, and how many of its places go to the head, for halves of like variety."""
    logs = np.log([float(_count(run)) for run in runs])
    cut = int(np.searchsorted(np.cumsum(logs), logs.sum() / 2))
    share = (logs.sum() / 2 - logs[:cut].sum()) / logs[cut] if logs[cut] else 0
    return cut, round(share * sum(runs[cut]))


def _shares(run: Counts, taken: int) -> Iterator[Counts]:
    """Every way to take that many objects from the classes of a run."""
    if not run:
        yield ()
        return
    for first in range(max(0, taken - sum(run[1:])), min(run[0], taken) + 1):
        for others in _shares(run[1:], taken - first):
            yield (first, *others)


def _moves(runs: Sequence[Counts]) -> Iterator[Array]:
    """All arrangements of consecutive runs, each sorted by class, as the source of each place."""
    occupied = tuple(tuple(size for size in run if size) for run in runs if any(run))
    total = math.prod(map(_count, occupied))
    for start in range(0, total, BLOCK):
        yield _numbered_moves(occupied, start, min(start + BLOCK, total))


@lru_cache(maxsize=16)
def _numbered_moves(runs: tuple[Counts, ...], start: int, stop: int) -> Array:
    numbers, each = np.arange(start, stop), np.arange(stop - start)
    moves = np.tile(np.arange(sum(map(sum, runs))), (len(each), 1))
    place = 0
    for run in runs:
        ends = place + np.cumsum(run)
        numbers, rank = np.divmod(numbers, _count(run))
        unplaced, ways = np.tile(run, (len(each), 1)), np.full(len(each), _count(run))
        for remaining in range(sum(run) if len(run) > 1 else 0, 0, -1):
            # In dictionary order, each class leads a share of the ways equal to its own share.
            led = ways[:, None] * unplaced // remaining
            passed = np.cumsum(led, axis=1)
            leader = (rank[:, None] >= passed).sum(axis=1)
            ways = led[each, leader]
            rank -= passed[each, leader] - ways
            moves[:, ends[-1] - remaining] = ends[leader] - unplaced[each, leader]
            unplaced[each, leader] -= 1
        place += sum(run)
    return moves.astype(np.min_scalar_type(place))
