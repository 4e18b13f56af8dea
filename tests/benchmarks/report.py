"""Timing, and tables that can be pasted into the manual."""

import time
import tracemalloc

import numpy as np

import pandas_mastery as pm


def district(classrooms, students, n_items):
    frame = pm.datasets.simulated_district(classrooms, students, n_items, rng=6)
    room = np.repeat(np.arange(classrooms), students)
    return frame.filter(regex=r"^q\d").assign(classroom=room)


def print_row(*cells):
    texts = (f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in cells)
    print("|", " | ".join(texts), "|", flush=True)


def print_head(title, *columns):
    print(f"\n### {title}\n")
    print_row(*columns)
    print_row(*["---"] * len(columns))


def print_table(title, table):
    print_head(title, *table.columns)
    for row in table.astype(object).to_numpy():
        print_row(*row)


def peak_memory(call):
    tracemalloc.start()
    call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def best_times(*calls, seconds=2.0):
    """Time the calls in turn, after one warm-up each, and return each one's best."""
    for call in calls:
        call()
    best, rounds, end = [float("inf")] * len(calls), 0, time.perf_counter() + seconds
    while rounds < 3 or time.perf_counter() < end:
        for place, call in enumerate(calls):
            start = time.perf_counter()
            call()
            best[place] = min(best[place], time.perf_counter() - start)
        rounds += 1
    return best


def duration(seconds):
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{seconds * 1000:.3g} ms"
