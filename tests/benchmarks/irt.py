"""Rudner's and Lee's methods and the calibration, beside fast-mlsirm."""

import time
from dataclasses import replace
from functools import partial

import fast_mlsirm
import numpy as np

from pandas_mastery.estimators.irt import lee, rudner
from pandas_mastery.estimators.irt.calibration import calibrate
from pandas_mastery.estimators.irt.placing import tables
from pandas_mastery.estimators.irt.responses import Responses
from pandas_mastery.estimators.levels import Cuts
from tests.benchmarks.report import best_times, duration, print_head, print_row
from tests.irt.simulated import log_likelihood, random_items, sit

STUDENTS = 100_000


def classification(rng):
    print_head("Classification", "Work", "pandas-mastery", "fast-mlsirm", "Ratio", "Target")
    thetas, errors = rng.normal(size=STUDENTS), rng.uniform(0.2, 0.5, STUDENTS)
    items, cut = random_items(rng, [1] * 60), np.array([[35.0]])
    chances = np.ascontiguousarray(items.chances(thetas)[:, 1].T)
    everyone = np.zeros(STUDENTS, int), np.full(STUDENTS, 1 / STUDENTS), (1, 1, 2)
    for work, target, *calls in (
        (
            "Rudner, 100,000 students",
            "2x",
            lambda: tables(rudner.placer(thetas, errors, np.array([[0.3]])), *everyone),
            lambda: fast_mlsirm.rudner_classification(thetas, errors, [0.3]),
        ),
        (
            "Lee, 100,000 thetas, 60 items",
            "4x",
            lambda: tables(lee.placer(items, thetas, Cuts(cut, cut / 60)), *everyone),
            lambda: fast_mlsirm.lee_classification(chances, [35]),
        ),
    ):
        ours, theirs = best_times(*calls)
        print_row(work, duration(ours), duration(theirs), f"{theirs / ours:.1f}x", target)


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
    print_head(
        "Calibration (target 10x)", "Work", "pandas-mastery", *peer, "At 21 nodes", *peer[1:]
    )
    for students, n_items in (500, 20), (5000, 30), (STUDENTS, 50):
        for model, steps in ("2PL", 1), ("Partial credit", 3):
            marks = sit(rng, random_items(rng, [steps] * n_items), rng.normal(size=students))
            found, ours = timed(partial(calibrate, Responses(marks).fold, False))
            items, responses = found.items, marks.T.astype(float, order="C")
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
