"""A Parquet data set several times the memory of the Dask workers that summarise it."""

import tempfile
import threading
import time

import dask.dataframe as dd
import numpy as np
import pandas as pd
import psutil
from distributed import Client, LocalCluster

import pandas_mastery as pm
import pandas_mastery.dask
from tests.benchmarks.report import duration, print_table

FILES, ROWS, ITEMS, SCHOOLS = 160, 100_000, 50, 2000
WORKERS, LIMIT = 2, 800e6


def write(folder):
    students = pm.datasets.simulated_district(1, ROWS, ITEMS).filter(regex=r"^q\d")
    rng = np.random.default_rng(0)
    for number in range(FILES):
        rows = students.sample(frac=1, replace=True, random_state=rng, ignore_index=True)
        rows.assign(school=rng.integers(SCHOOLS, size=ROWS)).to_parquet(
            f"{folder}/{number}.parquet"
        )


def timed(call, workers):
    """Return the time of a call, and the most memory that any worker held during it."""
    peak, done = 0, threading.Event()

    def watch():
        nonlocal peak
        while not done.wait(0.05):
            peak = max(peak, *(worker.memory_info().rss for worker in workers))

    threading.Thread(target=watch, daemon=True).start()
    start = time.perf_counter()
    call()
    done.set()
    return {
        "Time": duration(time.perf_counter() - start),
        "Peak per worker": f"{peak / 1e6:.0f} MB",
    }


def main():
    options = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with tempfile.TemporaryDirectory() as folder:
        write(folder)
        with (
            LocalCluster(n_workers=WORKERS, memory_limit=LIMIT, **options) as cluster,
            Client(cluster),
        ):
            workers = [psutil.Process(worker.pid) for worker in cluster.workers.values()]
            frame = dd.read_parquet(folder)
            calls = {
                "Dask's own `sum()`, for scale": lambda: frame.sum().compute(),
                "`summary`": lambda: frame.mastery.summary("70%"),
                f"`summary` by {SCHOOLS:,} schools": lambda: frame.mastery.summary(
                    "70%", by="school"
                ),
                "`classify`, then the mean of `p_correct`": lambda: (
                    frame.mastery.classify("70%")["p_correct"].mean().compute()
                ),
            }
            rows = [{"Work": work, **timed(call, workers)} for work, call in calls.items()]
    size = FILES * ROWS * (ITEMS + 1) * 8
    times = size / LIMIT / WORKERS
    title = f"{FILES * ROWS:,} students: {size / 1e9:.1f} GB, {times:.1f} times the limit"
    print_table(title, pd.DataFrame(rows))


if __name__ == "__main__":
    main()
