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

SIZES = (30, 60, 100, 200, 500, 1000, 2000, 3000)
ENGINES = ("cython", "numba")
PATIENCE = 1.0  # seconds of repeats for each figure


def seconds(call):
    """The best of up to 20 runs; a run that is longer than PATIENCE is made once."""
    time.sleep(0.2)  # lets the last contender's threads stop spinning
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
    """Groups of unequal size, which is the slower case for MRPP."""
    labels = np.random.default_rng(3).choice([*"abcd"], len(frame), p=[0.1, 0.2, 0.3, 0.4])
    return pd.Series(labels, index=frame.index)


def prebuilt(frame):
    from skbio import DistanceMatrix

    return DistanceMatrix(np.ascontiguousarray(frame, dtype=float), list(frame.index))


def mantel_calls(first, second):
    from skbio.stats.distance import mantel

    call = partial(mantel, prebuilt(first), prebuilt(second))
    return {f"mantel, {engine}": partial(call, engine=engine) for engine in ENGINES}


def dense_contest(n):
    first, second = distances(n, 1), distances(n, 2)
    return partial(first.mastery.permutation_test, second), mantel_calls(first, second)


def groups_contest(n):
    from skbio.stats.distance import permanova

    frame = distances(n, 1)
    labels = four_groups(frame)
    codes = pd.factorize(labels)[0]
    peers = mantel_calls(frame, pd.DataFrame(codes[:, None] != codes, frame.index, frame.index))
    peers["permanova, numba"] = partial(permanova, prebuilt(frame), codes, engine="numba")
    return partial(frame.mastery.permutation_test, labels), peers


def race(title, contest, sizes, permutations, target):
    """Short heats warm the peers up and pick the fastest, which then runs the whole distance."""
    print_head(title, "Objects", "pandas-mastery", "scikit-bio", "Its best", "Ratio", "Target")
    for n in sizes:
        ours, peers = contest(n)
        heat = min(permutations, max(99, 10**9 // n**2))
        for peer in peers.values():
            peer(permutations=9)
        heats = {name: seconds(partial(peer, permutations=heat)) for name, peer in peers.items()}
        best = min(heats, key=heats.get)
        theirs = heats[best]
        if heat < permutations:
            theirs = seconds(partial(peers[best], permutations=permutations))
        mine = seconds(partial(ours, n_resamples=permutations))
        verdict = f"{target}x" if theirs / mine >= target else f"{target}x, missed"
        print_row(
            f"{n:,}", duration(mine), duration(theirs), best, f"{theirs / mine:.1f}x", verdict
        )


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
    for n in (50, 1000):
        both = partial(test, distances(n, 1), distances(n, 2))
        yield f"Spearman, {n:,} objects", partial(both, statistic="spearman")
        yield f"Strata of 10, {n:,} objects", partial(both, strata=np.arange(n) // 10)
        yield f"Three moments, {n:,} objects", partial(both, method="moments")
        lopsided = pd.DataFrame(generator.random((n, n)))
        yield f"Asymmetric, {n:,} objects", partial(test, lopsided, generator.random((n, n)))
    district = pm.datasets.simulated_district(800, 25)
    district["half"] = generator.choice(["front", "back"], len(district))
    yield "A test in each of 800 classrooms of 25", partial(test, district, "half", by="classroom")
    for name, label in (("classroom", "800 classrooms"), ("half", "2 groups")):
        call = partial(test, district, name, n_resamples=999)
        yield f"20,000 profiles of 20 items against {label}, 999 permutations", call
    for nodes, count in ((100_000, 500_000), (100_000, 2_000_000), (400_000, 2_000_000)):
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
    "dense": partial(race, "Two dense matrices, 9,999 permutations", dense_contest, SIZES, 9999, 8),
    "short": partial(
        race, "Two dense matrices, 999 permutations", dense_contest, SIZES[3:], 999, 3
    ),
    "groups": partial(race, "Four groups, 9,999 permutations", groups_contest, SIZES[3:], 9999, 2),
    "features": features,
}


def main(tables=TABLES):
    for name in tables:
        TABLES[name]()


if __name__ == "__main__":
    main(sys.argv[1:] or TABLES)
