"""Timing, and tables that can be pasted into the manual."""

import time


def print_table(title, table):
    def cell(value):
        return f"{value:.3f}" if isinstance(value, float) else str(value)

    rows = [list(table.columns), ["---"] * table.shape[1], *table.astype(object).to_numpy()]
    print(f"\n### {title}\n")
    print("\n".join(f"| {' | '.join(map(cell, row))} |" for row in rows), flush=True)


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
    return f"{seconds:.3g} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"
