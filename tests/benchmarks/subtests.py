"""Subtests and pass rules: their cost beside one test's, and their error against known truth."""

from functools import partial

import numpy as np

import pandas_mastery as pm
from tests.benchmarks.report import best_times, duration, print_head, print_row
from tests.subtests.simulated import FIGURES, Battery, figures

CUT = 0.6
CLUSTERS = np.kron([[0.9, 0.3], [0.3, 0.9]], np.ones((2, 2)))
# Name: the subtests' lengths, the correlation between abilities, and each item's points.
BATTERIES = {
    "5 x 5 items, r = 0.7": ((5,) * 5, 0.7, 1),
    "5 x 5 items, r = 0.3": ((5,) * 5, 0.3, 1),
    "8, 12 and 20 items, r = 0.7": ((8, 12, 20), 0.7, 1),
    "3 x 6 items of 3 points, r = 0.8": ((6,) * 3, 0.8, 3),
    "4 x 40 items, r = 0.9": ((40,) * 4, 0.9, 1),
    "4 x 10 items, one ability": ((10,) * 4, 1.0, 1),
    "4 x 10 items, two clusters": ((10,) * 4, CLUSTERS, 1),
}


def speed(rng):
    battery = Battery.of((5,) * 5, 25, rng, groups=10_000, icc=0.15)
    frame, weights = battery.frame(rng), dict(zip(battery.subtests, (1, 2, 1, 1, 3), strict=True))
    print_head(
        "Five standards of five items, in 10,000 classes of 25", "Call", "Time", "One test", "Ratio"
    )
    for name, function, asked in [
        ("`summary`", pm.summary, {}),
        ('`summary(rule="all")`', pm.summary, {"rule": "all"}),
        ("`summary(rule=3)`", pm.summary, {"rule": 3}),
        ('`summary(rule="total")`', pm.summary, {"rule": "total"}),
        ("`summary(rule=weights)`", pm.summary, {"rule": weights}),
        ('`summary(rule="all", retakes=2)`', partial(pm.summary, retakes=2), {"rule": "all"}),
        ('`summary(rule="all", pool=True)`', partial(pm.summary, pool=True), {"rule": "all"}),
        ("`classify`", pm.classify, {}),
        ('`classify(rule="all")`', pm.classify, {"rule": "all"}),
    ]:
        call = partial(function, frame, CUT, by="group")
        several, one = best_times(
            partial(call, subtests=battery.subtests, **asked), partial(call, items="^s")
        )
        print_row(name, duration(several), duration(one), f"{several / one:.1f}")


def truth_of(battery, needed, retakes, rng):
    scores = battery.scores(rng, retakes), battery.scores(rng, retakes), battery.true_scores
    return figures(*(battery.levels(each, [CUT], needed) for each in scores)).mean(axis=1)


def read(battery, rng, **reading):
    points = [battery.points] * (battery.tops.sum() // battery.points)
    return battery.frame(rng).mastery.read(subtests=battery.subtests, points=points, **reading)


def errors(rng):
    print_head(
        "The largest error of five figures, with 100,000 students",
        *("Subtests", "All", "All but one", "All, two retakes", "Equal weights"),
    )
    for name, (lengths, correlation, points) in BATTERIES.items():
        battery = Battery.of(lengths, 100_000, rng, correlation, points=points)
        test, n = read(battery, rng), len(lengths)
        found = [
            test.summary(CUT, rule=k, retakes=r)[FIGURES].iloc[0] - truth_of(battery, k, r, rng)
            for k, r in ((n, 0), (n - 1, 0), (n, 2))
        ]
        scores = battery.scores(rng), battery.scores(rng), battery.true_scores
        truth = figures(*((each / battery.tops).mean(axis=1) >= CUT - 1e-9 for each in scores))
        weighted = test.summary(CUT, rule=dict.fromkeys(battery.subtests, 1))
        found.append(weighted[FIGURES].iloc[0] - truth.mean(axis=1))
        print_row(name, *(float(each.abs().max()) for each in found))


def samples(rng):
    names = ("consistency", "accuracy")
    print_head(
        'Samples under rule="all": RMSE, and the coverage of 95% intervals',
        *("Subtests", "Students", *(f"{n} {part}" for n in names for part in ("RMSE", "coverage"))),
    )
    for name in list(BATTERIES)[:5:2]:
        lengths, correlation, points = BATTERIES[name]
        for size in (25, 300):
            battery = Battery.of(lengths, size, rng, correlation, points=points, groups=300)
            population = Battery.of(lengths, 200_000, rng, correlation, points=points)
            truth = dict(zip(FIGURES, truth_of(population, len(lengths), 0, rng), strict=True))
            test = read(battery, rng, by="group")
            found, cells = test.summary(CUT, rule="all", confidence=0.95, rng=rng), []
            for n in names:
                covered = (found[f"{n}_low"] <= truth[n]) & (truth[n] <= found[f"{n}_high"])
                cells += [np.sqrt(((found[n] - truth[n]) ** 2).mean()), f"{covered.mean():.0%}"]
            print_row(name, size, *cells)


def borrowing(rng):
    print_head(
        "The Brier score of p_master, in 400 classes of 25",
        *("Subtests", "Each alone", "With the others"),
    )
    for name, (lengths, correlation, points) in BATTERIES.items():
        battery = Battery.of(lengths, 25, rng, correlation, points=points, groups=400, icc=0.15)
        frame, is_master = battery.frame(rng), battery.true_scores >= CUT * battery.tops
        ask = partial(pm.classify, frame, CUT, by="group")
        together = ask(subtests=battery.subtests, points=[points] * sum(lengths))["p_master"]
        alone = [
            ask(items=items, points=[points] * length)["p_master"]
            for items, length in zip(battery.subtests.values(), lengths, strict=True)
        ]
        chances = np.ravel(alone, order="F"), together.to_numpy()
        print_row(name, *(((each - is_master.ravel()) ** 2).mean() for each in chances))


def main():
    for part in (speed, errors, samples, borrowing):
        part(np.random.default_rng(0))


if __name__ == "__main__":
    main()
