"""Spreads work over the cores."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

import numpy as np

T = TypeVar("T")
R = TypeVar("R")

WORTH_THREADS = 3e6  # nanoseconds of work
_MOST_THREADS = 8


def thread_count() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _MOST_THREADS)


def spread(work: Callable[[T], R], tasks: Iterable[T], nanoseconds: float) -> Iterator[R]:
    """Do the tasks, on threads if they are long. Results keep their order, so sums never vary."""

    def do(task: T) -> R:
        # With its usual buffer NumPy copies broadcast operands, which takes three times as long.
        usual = np.setbufsize(256)
        try:
            with np.errstate(all="ignore"):
                return work(task)
        finally:
            np.setbufsize(usual)

    if nanoseconds < WORTH_THREADS:
        yield from map(work, tasks)
        return
    threads = thread_count()
    # Few tasks wait at a time, so that results do not pile up and Ctrl-C acts at once.
    waiting: deque[Future[R]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        for task in tasks:
            waiting.append(pool.submit(do, task))
            if len(waiting) > 2 * threads:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
