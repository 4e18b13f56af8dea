"""Each method's error against real two-form agreement.

Usage: python -m tests.benchmarks.real_tests RESPONSES.csv ...

Each file holds one test's right/wrong items. It is cut, again and again, into two forms matched
on difficulty, and `compare_methods` sets a sample's estimates beside all students' agreement.
"""

import sys

import numpy as np
import pandas as pd

import pandas_mastery as pm
from tests.benchmarks.report import print_table

CUTS = ["50%", "60%", "70%", "80%"]
SIZES = (30, 300, 10_000)
FORM_PAIRS = 100


def trials(path, rng):
    items = pd.read_csv(path).filter(regex=r"\d$").fillna(0)
    by_difficulty = items.mean().sort_values().index.to_numpy()
    for length in {10, min(len(by_difficulty) // 2, 50)}:
        for _ in range(FORM_PAIRS):
            spare = rng.integers(len(by_difficulty), size=len(by_difficulty) % 2)
            pairs = rng.permutation(np.delete(by_difficulty, spare).reshape(-1, 2))[:length]
            forms = rng.permuted(pairs, axis=1).T.tolist()
            asked = {"cut": CUTS, "sizes": SIZES, "replications": 1, "rng": rng.integers(2**32)}
            yield pm.compare_methods(items, forms=forms, **asked)
            totals = pd.DataFrame(
                {"x": items[forms[0]].sum(axis=1), "y": items[forms[1]].sum(axis=1)}
            )
            bare = pm.compare_methods(
                totals, forms=["x", "y"], n_items=length, method="empirical-bayes", **asked
            )
            yield bare.assign(method="empirical-bayes, from totals")
            yield from lee_trials(items[forms[0]], bare, asked["rng"])


def lee_trials(form, others, seed):
    """Lee's method calibrates each sample. These are the samples that the other methods saw."""
    rng = np.random.default_rng(seed)
    for size, rows in others.groupby("size"):
        sample = form.iloc[(rng.random(size) * len(form)).astype(int)].reset_index(drop=True)
        found = sample.mastery.consistency(CUTS, items=list(form), method="lee", rows="all")
        yield rows.assign(method="lee", bias=found["consistency"].to_numpy() - rows["parameter"])


def main(paths):
    rng = np.random.default_rng(1978)
    results = pd.concat(trial for path in paths for trial in trials(path, rng))
    errors = results.groupby(["method", "size"])["bias"]
    table = errors.agg(lambda error: np.sqrt(np.mean(error**2))).unstack().sort_values(300)
    table = table.map("{:.4f}".format).rename(columns="RMSE, N = {:,}".format)
    print_table(
        f"{len(paths)} real tests",
        table.assign(**{"Bias, N = 300": errors.mean()[:, 300]}).reset_index(),
    )


if __name__ == "__main__":
    main(sys.argv[1:])
