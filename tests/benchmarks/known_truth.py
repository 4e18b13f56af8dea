"""The default method against known truth, on simulated tests."""

import numpy as np
import pandas as pd

import pandas_mastery  # noqa: F401
from tests.benchmarks.report import print_table
from tests.populations import KINDS, Population

LENGTHS = (10, 30, 90)
PERCENTS = (60, 80)
SAMPLES = 400


def settings(kind, rng):
    for n_items in LENGTHS:
        population = Population.of(kind, n_items, rng)
        cuts = [population.max_score * percent // 100 for percent in PERCENTS]
        yield population, cuts, {"items": "^q", "max_score": population.max_score}


def rmse(errors):
    return np.sqrt(np.mean(np.square(np.concatenate(errors))))


def rival_for(kind, method):
    return "livingston-lewis" if kind == "partial credit" else method


def coverage(kind, size, rng):
    covered = {"consistency": [], "kappa": [], "accuracy": []}
    for population, cuts, reading in settings(kind, rng):
        frame, _ = population.sample(SAMPLES, size, rng)
        table = frame.mastery.summary(cuts, by="group", confidence=0.95, **reading)
        for cut, rows in table.groupby("cut"):
            for name, truth in population.truth(cut).items():
                inside = (rows[f"{name}_low"] <= truth) & (truth <= rows[f"{name}_high"])
                covered[name].append(inside.mean())
    return {
        name: f"{np.mean(shares):.1%} ({min(shares):.0%} to {max(shares):.0%})"
        for name, shares in covered.items()
    }


def calibration(kind, rng):
    """The largest gap between a stated chance and what happens, over tenths of the students."""
    gaps = {}
    for label, groups, size in (("300 alone", 1, 300), ("40 classes of 25", 40, 25)):
        stated = {"p_correct": [], "p_repeat": []}
        for population, cuts, reading in settings(kind, rng):
            for cut in cuts:
                passes = population.pass_chance(cut)
                for _ in range(30_000 // (groups * size)):
                    frame, ability = population.sample(groups, size, rng, icc=0.2 * (groups > 1))
                    by = "group" if groups > 1 else None
                    students = frame.mastery.classify(cut, by=by, **reading)
                    passed = (students["decision"] == "pass").to_numpy()
                    is_right = passed == (population.true_scores[ability] >= cut)
                    repeats = np.where(passed, passes[ability], 1 - passes[ability])
                    stated["p_correct"].append([students["p_correct"], is_right])
                    stated["p_repeat"].append([students["p_repeat"], repeats])
        for name, pairs in stated.items():
            said, happened = np.concatenate(pairs, axis=1)
            tenths = np.array_split(np.argsort(said), 10)
            gaps[f"{name}, {label}"] = max(abs(np.mean(said[t] - happened[t])) for t in tenths)
    return gaps


def accuracy_error(kind, rng):
    row = {}
    for size in (30, 300):
        errors = {"default": [], "Hanson-Brennan": []}
        for population, cuts, reading in settings(kind, rng):
            frame, _ = population.sample(SAMPLES, size, rng)
            for label, method in zip(
                errors, [None, rival_for(kind, "hanson-brennan")], strict=True
            ):
                table = frame.mastery.accuracy(cuts, by="group", method=method, **reading)
                truth = table["cut"].map({cut: population.truth(cut)["accuracy"] for cut in cuts})
                errors[label].append(table["accuracy"] - truth)
        row |= {f"{label}, N = {size}": rmse(found) for label, found in errors.items()}
    return row


def pooling_error(kind, size, rng):
    calls = {
        "pooled": {"pool": True},
        "unpooled": {"pool": False},
        "Huynh": {"method": rival_for(kind, "huynh")},
    }
    errors = {label: [] for label in [*calls, "limit"]}
    for population, cuts, reading in settings(kind, rng):
        for cut in cuts:
            passes = population.pass_chance(cut)
            agrees = passes**2 + (1 - passes) ** 2
            for _ in range(10):
                frame, ability = population.sample(40, size, rng, icc=0.2)
                expected = agrees[ability].reshape(40, size).mean(axis=1)
                totals = frame.filter(like="q").sum(axis=1).to_numpy().reshape(40, size)
                errors["limit"].append(population.best_guess(agrees, totals, icc=0.2) - expected)
                for label, call in calls.items():
                    table = frame.mastery.consistency(cut, by="group", **call, **reading)
                    errors[label].append(table["consistency"].to_numpy() - expected)
    row = {label: rmse(found) for label, found in errors.items()}
    row |= {f"of {label}": row["pooled"] / row[label] for label in ("unpooled", "Huynh")}
    return row


def pooled_coverage(kind, rng):
    """How often a pooled interval holds the consistency expected for those very students."""
    row = {}
    for size in (1, 2, 5, 9, 25):
        covered = []
        for population, cuts, reading in settings(kind, rng):
            for cut in cuts * 4:
                frame, ability = population.sample(40, size, rng, icc=0.2)
                passes = population.pass_chance(cut)[ability].reshape(40, size)
                expected = (passes**2 + (1 - passes) ** 2).mean(axis=1)
                table = frame.mastery.consistency(
                    cut, by="group", pool=True, confidence=0.95, **reading
                )
                covered += list((table["ci_low"] <= expected) & (expected <= table["ci_high"]))
        row[f"N = {size}"] = f"{np.mean(covered):.0%}"
    return row


def main():
    rng = np.random.default_rng(1977)
    for title, keys, measure in [
        ("Coverage of 95% intervals", [(k, n) for k in KINDS for n in (30, 300)], coverage),
        ("Calibration", [(k,) for k in KINDS], calibration),
        ("RMSE of accuracy", [(k,) for k in KINDS], accuracy_error),
        ("RMSE of pooled consistency", [(k, n) for k in KINDS for n in (12, 25)], pooling_error),
        ("Coverage of pooled 95% intervals", [(k,) for k in KINDS], pooled_coverage),
    ]:
        rows = [
            dict(zip(("population", "N"), key, strict=False)) | measure(*key, rng) for key in keys
        ]
        print_table(title, pd.DataFrame(rows))


if __name__ == "__main__":
    main()
