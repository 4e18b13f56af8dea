"""Small matrices of every kind, each beside the plain array that it stands for."""

from itertools import permutations

import numpy as np
from scipy.spatial.distance import pdist, squareform

from pandas_mastery.permutation import pairs
from pandas_mastery.permutation.comparison import Comparison
from pandas_mastery.permutation.correlation import SimpleCorrelation
from pandas_mastery.permutation.plan import schedule
from pandas_mastery.permutation.reference import reference_distributions

KINDS = [
    "symmetric",
    "asymmetric",
    "same",
    "different",
    "gaps",
    "squared",
    "transformed",
    "distances",
    "network",
    "directed",
    "derived",
]


def example(kind, n, seed=0):
    generator = np.random.default_rng(seed)
    x = generator.permutation(np.arange(n) ** 2 % 5).astype(float)
    gaps = np.abs(x[:, None] - x)
    values = generator.integers(1, 6, (n, n)).astype(float)
    if kind in ("network", "directed"):
        values *= generator.random((n, n)) < 3 / n
    if kind in ("symmetric", "network"):
        values += values.T
    points = generator.normal(size=(n, 3))
    places = np.nonzero(values)
    network = pairs.Network(n, *places, values[places]), values
    made, plain = {
        "symmetric": (pairs.Dense(values), values),
        "asymmetric": (pairs.Dense(values), values),
        "same": (pairs.LabelMatches(x.astype(int), same=True), gaps == 0),
        "different": (pairs.LabelMatches(x.astype(int), same=False), gaps > 0),
        "gaps": (pairs.Gaps(x), gaps),
        "squared": (pairs.Gaps(x, squared=True), gaps**2),
        "transformed": (pairs.TransformedGaps(x, np.sqrt), np.sqrt(gaps)),
        "distances": (pairs.Distances(points, "euclidean"), squareform(pdist(points))),
        "network": network,
        "directed": network,
        "derived": (
            pairs.Derived(
                [
                    pairs.Distances(points, "cityblock"),
                    pairs.LabelMatches(x.astype(int), same=False),
                    pairs.Dense(values.T),
                ],
                lambda a, b, c: a * b + c,
            ),
            squareform(pdist(points, "cityblock")) * (gaps > 0) + values.T,
        ),
    }[kind]
    return made, plain * (1 - np.eye(n))


def correlations(first, second, orders):
    """r over i != j, with the second matrix put in each of the orders."""
    i, j = np.nonzero(1 - np.eye(len(first)))
    a, b = first[i, j] - first[i, j].mean(), second[orders[:, i], orders[:, j]]
    b = b - b.mean(axis=1, keepdims=True)
    return b @ a / np.sqrt((a @ a) * (b**2).sum(axis=1))


def reference_of(first, second, plan, strata=None):
    correlation = SimpleCorrelation([Comparison.within([first, second], strata)])
    return reference_distributions(correlation, schedule(correlation.crossings, plan))[0]


def all_orders(strata):
    orders = np.array(list(permutations(range(len(strata)))))
    return orders[(strata[orders] == strata).all(axis=1)]
