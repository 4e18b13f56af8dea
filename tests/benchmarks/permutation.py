"""Times the confirmatory tests through the accessor, beside scikit-bio. All data are simulated.

Usage: python -m tests.benchmarks.permutation [dense short groups features]
"""

import sys
import time
from functools import partial

import numpy as np
import pandas as pd
from scipy.spatial.distance import pdist, squareform

import pandas_mastery as pm
from tests.benchmarks.report import duration, peak_memory, print_head, print_row

# 211, 503 and 2,003 are prime, and 1,234 is twice a prime: such sizes are the slowest to transform.
SIZES = (30, 100, 200, 211, 500, 503, 1000, 1234, 2003, 5000)
ENGINES = ("cython", "numba")
PATIENCE = 0.7  # seconds of repeats for each figure
PEER_WORK = 5e9  # permutations times objects squared; a peer's longer runs are scaled up from this


def seconds(call):
    """The best of up to 20 runs; a run that is longer than PATIENCE is made once."""
    time.sleep(0.15)  # lets the last contender's threads stop spinning
    times = []
    while len(times) < 20 and sum(times) < PATIENCE:
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return min(times)


def distances(n, seed):
    labels = [f"o{number}" for number in range(n)]
    points = np.random.default_rng(seed).normal(size=(n, 5))
    return pd.DataFrame(squareform(pdist(points)), index=labels, columns=labels)


def four_groups(frame):
    labels = np.random.default_rng(3).choice([*"abcd"], len(frame), p=[0.1, 0.2, 0.3, 0.4])
    return pd.Series(labels, index=frame.index)


def prebuilt(frame):
    from skbio import DistanceMatrix

    return DistanceMatrix(np.ascontiguousarray(frame, dtype=float), list(frame.index))


def dense_contest(n):
    from skbio.stats.distance import mantel

    first, second = distances(n, 1), distances(n, 2)
    peer = partial(mantel, prebuilt(first), prebuilt(second))
    peers = {engine: partial(peer, engine=engine) for engine in ENGINES}
    return partial(first.mastery.permutation_test, second), peers


def groups_contest(n):
    from skbio.stats.distance import permanova

    frame = distances(n, 1)
    labels = four_groups(frame)
    peer = partial(permanova, prebuilt(frame), pd.factorize(labels)[0], engine="numba")
    return partial(frame.mastery.permutation_test, labels, statistic="permanova"), {"numba": peer}


def peer_seconds(peer, n, permutations):
    """A peer's time is a fixed cost and a cost per permutation, so only the latter is scaled."""
    peer(permutations=1)
    run = min(permutations, int(PEER_WORK / n**2))
    timed = seconds(partial(peer, permutations=run))
    if run == permutations:
        return timed, ""
    fixed = seconds(partial(peer, permutations=1))
    return fixed + (timed - fixed) * (permutations - 1) / (run - 1), f", from {run:,}"


def race(title, contest, sizes, permutations):
    print_head(title, "Objects", "pandas-mastery", "Resamples", "scikit-bio", "Its engine", "Ratio")
    for n in sizes:
        ours, peers = contest(n)
        timed = {name: peer_seconds(peer, n, permutations) for name, peer in peers.items()}
        best = min(timed, key=timed.get)
        theirs, scaled = timed[best]
        used = ours(n_resamples=permutations)["n_resamples"].item()
        mine = seconds(partial(ours, n_resamples=permutations))
        times = duration(mine), f"{used:,}", duration(theirs) + scaled
        print_row(f"{n:,}", *times, best, f"{theirs / mine:.0f}x")


def feature_calls():
    generator = np.random.default_rng(0)
    test = pm.permutation_test
    sizes = pm.abs_diff(pm.datasets.glushko_class_sizes())
    exact = partial(test, method="exact")
    yield "Glushko's table, all 875,160 partitions", partial(exact, pm.datasets.glushko(), sizes)
    yield (
        "Two matrices of 10, all 3,628,800 orders",
        partial(exact, *map(distances, (10, 10), (1, 2))),
    )
    n = 1000
    first, second, *others = (distances(n, seed) for seed in range(4))
    both, grouped = partial(test, first, second), partial(test, first, four_groups(first))
    blanked = first.mask(squareform(generator.random(n * (n - 1) // 2) < 0.05))
    lopsided = pd.DataFrame(generator.random((n, n))), generator.random((n, n))
    for work, call in {
        "two matrices": both,
        "one control": partial(both, control=others[0]),
        "three predictors": partial(pm.regress, first, [second, *others]),
        "5% of pairs blank": partial(test, blanked, second, missing="omit"),
        "Spearman": partial(both, statistic="spearman"),
        "strata of 10": partial(both, strata=np.arange(n) // 10),
        "three moments": partial(both, method="moments"),
        "asymmetric": partial(test, *lopsided),
        "four groups, MRPP": grouped,
        "four groups, dispersion": partial(grouped, statistic="dispersion"),
    }.items():
        yield f"{n:,} objects: {work}", call
    district = pm.datasets.simulated_district(800, 25)
    district["half"] = generator.choice(["front", "back"], len(district))
    rooms = partial(test, district, "half", by="classroom")
    yield "A test in each of 800 classrooms of 25", rooms
    yield "Those classrooms combined", partial(rooms, combine=True)
    for name, label in (("classroom", "800 classrooms"), ("half", "2 groups")):
        call = partial(test, district, name, n_resamples=999)
        yield f"20,000 profiles of 20 items against {label}, 999 permutations", call
    for nodes, count in ((100_000, 500_000), (400_000, 2_000_000)):
        people = pd.DataFrame({"team": generator.integers(4, size=nodes)})
        edges = pd.DataFrame(generator.integers(nodes, size=(count, 2)), columns=["from", "to"])
        call = partial(test, people, pm.same("team"), proximity=pm.links(edges, "from", "to"))
        yield f"A network of {nodes:,} nodes and {count:,} edges against labels", call


def features():
    print_head("Other work, 9,999 permutations unless stated", "Work", "Time", "Peak memory")
    for work, call in feature_calls():
        memory = peak_memory(call) / 1e6
        print_row(work, duration(seconds(call)), f"{memory:,.0f} MB")


TABLES = {
    "dense": partial(race, "Two dense matrices, 9,999 permutations", dense_contest, SIZES, 9999),
    "short": partial(race, "Two dense matrices, 999 permutations", dense_contest, SIZES[4:9], 999),
    "groups": partial(
        race, "PERMANOVA of four groups, 9,999 permutations", groups_contest, SIZES[2:], 9999
    ),
    "features": features,
}


def main(tables=TABLES):
    for name in tables:
        TABLES[name]()


if __name__ == "__main__":
    main(sys.argv[1:] or TABLES)
