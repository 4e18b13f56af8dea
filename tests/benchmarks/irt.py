"""Rudner's and Lee's methods and the calibration, beside fast-mlsirm."""

import time
from dataclasses import replace
from functools import partial

import fast_mlsirm
import numpy as np
import pandas as pd

import pandas_mastery  # noqa: F401
from tests.benchmarks.report import best_times, duration, print_head, print_row
from tests.irt.simulated import log_likelihood, random_items, sit

STUDENTS = 100_000


def classification(rng):
    print_head("Rudner and Lee", "Work", "pandas-mastery", "fast-mlsirm", "Ratio")
    thetas, errors = rng.normal(size=STUDENTS), rng.uniform(0.2, 0.5, STUDENTS)
    frame, items = pd.DataFrame({"theta": thetas, "se": errors}), random_items(rng, [1] * 60)
    table = pd.DataFrame({"a": items.slopes, "b": -items.intercepts[:, 0] / items.slopes})
    # The peer takes each student's chances, and is not charged for computing them.
    chances = np.ascontiguousarray(items.chances(thetas)[:, 1].T)
    for name, cuts, raw_cuts in ("one cut", [0.3], [35]), ("four levels", [-1, 0, 1], [15, 30, 45]):
        for work, *calls in (
            (
                "Rudner, 100,000 students",
                lambda c=cuts: frame.mastery.summary(levels=c, score="theta", se="se"),
                partial(fast_mlsirm.rudner_classification, thetas, errors, cuts),
            ),
            (
                "Lee, 100,000 thetas, 60 items",
                lambda c=raw_cuts: frame.mastery.summary(levels=c, theta="theta", parameters=table),
                partial(fast_mlsirm.lee_classification, chances, raw_cuts),
            ),
        ):
            ours, theirs = best_times(*calls)
            print_row(f"{work}, {name}", duration(ours), duration(theirs), f"{theirs / ours:.1f}x")


def peer_calibration(responses, steps, nodes, tolerance):
    """Return the peer's slopes and intercepts, from its faster routine for each model."""
    options = {"max_iter": 1000, "tol": tolerance}
    if steps == 1:
        fit = fast_mlsirm.fit_2pl(responses, 1, nodes, xi_points=1, xi_seed=0, **options)
        return {"slopes": fit.loading[:, 0], "intercepts": fit.intercept[:, None]}
    fit = fast_mlsirm.fit_polytomous(responses, steps + 1, model="gpcm", q_theta=nodes, **options)
    return {"slopes": fit.slope, "intercepts": np.diff(fit.cat_params, prepend=0)}


def timed(call):
    """Return a call's result and its best time. A slow one is run once."""
    start = time.perf_counter()
    result = call()
    once = time.perf_counter() - start
    return result, once if once > 1 else best_times(call, seconds=1)[0]


def calibration(rng):
    peer = "fast-mlsirm", "Ratio", "Its log likelihood"
    print_head("Calibration", "Work", "pandas-mastery", *peer, "At 21 nodes", *peer[1:])
    for students, n_items in (500, 20), (5000, 30), (STUDENTS, 50):
        for model, steps in ("2PL", 1), ("Partial credit", 3):
            true = random_items(rng, [steps] * n_items)
            marks = sit(rng, true, rng.normal(size=students))
            frame = pd.DataFrame(marks.T.astype(int)).add_prefix("q")
            found, ours = timed(partial(frame.mastery.calibrate, max_score=steps * n_items))
            slopes, places = found["a"].to_numpy(), found.filter(regex="^b").to_numpy()
            items = replace(true, slopes=slopes, intercepts=-slopes[:, None] * places)
            responses = marks.T.astype(float, order="C")
            cells, best = [], log_likelihood(items, marks, nodes=121)
            for nodes in 41, 21:
                fit, theirs = timed(partial(peer_calibration, responses, steps, nodes, 1e-6))
                gap = log_likelihood(replace(items, **fit), marks, nodes=121) - best
                cells += duration(theirs), f"{theirs / ours:.1f}x", f"{gap:+.2f}"
            print_row(f"{model}, {students:,} x {n_items}", duration(ours), *cells)


def main():
    rng = np.random.default_rng(2010)
    classification(rng)
    calibration(rng)


if __name__ == "__main__":
    main()
