import _thread
from itertools import product
from typing import get_args

import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform
from scipy.stats import rankdata

from pandas_mastery.confirmatory.arguments import Metric
from pandas_mastery.permutation import diagonals, edges, kernel, pairs, threads
from pandas_mastery.permutation.pairs import base, distances, ties
from pandas_mastery.permutation.plan import Plan
from tests.permutation.brute_force import KINDS, example, reference_of

N = 23


def held(made, plain):
    return (plain - made.offset) * made.sign * (1 - np.eye(made.n))


def sums_of_products(first, second, left, right):
    laid = [
        np.array([m[np.ix_(o, o)] for o in orders])
        for m, orders in ((first, left), (second, right))
    ]
    return np.einsum("aij,bij->ab", *laid)


def some_orders(n):
    orders = np.random.default_rng(0).permuted(np.tile(np.arange(n), (5, 1)), axis=1)
    return orders[:2], orders[2:]


def rolled(orders):
    return [np.roll(order, -shift) for order in orders for shift in range(len(order))]


@pytest.mark.parametrize("kinds", list(product(KINDS, repeat=2)), ids="-".join)
def test_every_route_gives_the_sums_of_the_plain_matrices(kinds, monkeypatch):
    (first, q), (second, c) = (example(kind, N, seed) for seed, kind in enumerate(kinds))
    q, c, (left, right) = held(first, q), held(second, c), some_orders(N)
    monkeypatch.setattr(diagonals, "BLOCK_ENTRIES", 400)
    routes = [diagonals.products([first], [second], left, right, False, bool).reshape(2, 3)]
    if np.isfinite(edges.cost(first, second, 1, 1)):
        routes.append(edges.products(first, second, left, right, bool))
    for grid in [*routes, kernel.products([first], [second], left, right).reshape(2, 3)]:
        np.testing.assert_allclose(grid, sums_of_products(q, c, left, right), atol=1e-9)
    shifts = (
        kernel.products([first], [second], left, right, shifted=True)
        .reshape(N, -1)
        .T.reshape(2, -1)
    )
    np.testing.assert_allclose(shifts, sums_of_products(q, c, left, rolled(right)), atol=1e-9)


@pytest.mark.parametrize("n", [2, 3, 4, 9, 16, 53, 58, 135], ids="{} objects".format)
@pytest.mark.parametrize("kind", ["symmetric", "asymmetric"])
def test_stacks_of_matrices_are_shifted_rightly_at_odd_even_and_prime_sizes(kind, n, monkeypatch):
    first = [example(name, n, 1) for name in (kind, "distances")]
    second = [example(name, n, 2) for name in ("gaps", "symmetric", "different")]
    left, right = (orders[:2] for orders in some_orders(n))
    monkeypatch.setattr(diagonals, "_MOST_ENTRIES", 100 * n)
    monkeypatch.setattr(base, "IN_CACHE", 1)
    sides = [[made for made, _ in side] for side in (first, second)]
    found = kernel.products(*sides, left, right[:1], shifted=True)
    observed = kernel.observed_products(*sides)
    for (u, q), (v, c) in product(enumerate(first), enumerate(second)):
        wanted = sums_of_products(held(*q), held(*c), left, rolled(right[:1]))
        np.testing.assert_allclose(found[u, v], wanted.T.ravel(), atol=1e-8)
        assert observed[u, v] == pytest.approx((held(*q) * held(*c)).sum())


@pytest.mark.parametrize("kind", KINDS)
def test_sums_subsets_and_ranks_are_those_of_the_plain_matrix(kind, monkeypatch):
    monkeypatch.setattr(base, "IN_CACHE", 1)
    monkeypatch.setattr(ties, "_AT_A_TIME", 50)
    made, plain = example(kind, 70)
    off = ~np.eye(70, dtype=bool)
    np.testing.assert_allclose(made.matrix(), plain)
    np.testing.assert_allclose(
        [made.mean, made.variation**2], [plain[off].mean(), plain[off].var() * off.sum()]
    )
    centred = (plain - plain[off].mean()) * off
    np.testing.assert_allclose(
        made.sign * (made.sums.rows - made.sums.total / 70), centred.sum(axis=1), atol=1e-9
    )
    np.testing.assert_allclose(
        made.sign * (made.sums.columns - made.sums.total / 70), centred.sum(0), atol=1e-9
    )
    assert made.sums.mutual - made.sums.excess == pytest.approx((centred * centred.T).sum())
    some = np.array([9, 2, 14, 5])
    np.testing.assert_allclose(made.subset(some).matrix(), plain[np.ix_(some, some)])
    assert np.corrcoef(pairs.ranked(made).matrix()[off], rankdata(plain[off]))[
        0, 1
    ] == pytest.approx(1)


@pytest.mark.parametrize("metric", get_args(Metric))
@pytest.mark.parametrize("stored", [0, 100])
def test_distances_match_scipy_whether_stored_or_tiled(metric, stored, monkeypatch):
    monkeypatch.setattr(distances, "WORTH_STORING", stored)
    points = np.random.default_rng(1).poisson(3, (60, 6)).astype(float)
    made = pairs.Distances(points, metric).prepared()
    points = points > 0 if metric == "jaccard" else points
    plain = squareform(pdist(points, metric.replace("manhattan", "cityblock")))
    np.testing.assert_allclose(made.matrix(), plain, atol=1e-12)
    assert made.mean == pytest.approx(squareform(plain).mean())


def test_products_of_any_shape_match_one_multiplication():
    generator = np.random.default_rng(2)
    for a, b, depth in [(1, 1, 9000), (130, 301, 700), (3, 512, 5), (100, 100, 48)]:
        left, right = generator.random((a, depth)), generator.random((b, depth))
        np.testing.assert_allclose(diagonals._serial_product(left, right), left @ right.T)


@pytest.mark.parametrize("strata", [None, np.arange(70) % 3], ids=["shifted", "stratified"])
@pytest.mark.parametrize(
    "kinds", [("symmetric", "different"), ("distances", "asymmetric"), ("network", "same")]
)
def test_a_seed_gives_one_answer_on_any_number_of_cores(kinds, strata, monkeypatch):
    first, second = example(kinds[0], 70)[0], example(kinds[1], 70, 1)[0]
    monkeypatch.setattr(threads, "WORTH_THREADS", 0)
    monkeypatch.setattr(diagonals, "BLOCK_ENTRIES", 9000)
    monkeypatch.setattr(diagonals, "_MOST_ENTRIES", 9000)
    answers = []
    for cores in (1, 2, 5):
        monkeypatch.setattr(threads, "thread_count", lambda cores=cores: cores)
        plan = Plan(n_resamples=999, rng=5, keep_values=True)
        answers.append(reference_of(first, second, plan, strata).values)
    np.testing.assert_array_equal(answers[0], answers[1])
    np.testing.assert_array_equal(answers[0], answers[2])


def test_ctrl_c_drops_the_tasks_that_have_not_begun():
    begun = []

    def work(task):
        begun.append(task)
        np.sort(np.random.default_rng(task).random(100_000))

    def run():
        for _ in threads.spread(work, range(5000), nanoseconds=1e12):
            _thread.interrupt_main()

    with pytest.raises(KeyboardInterrupt):
        run()
    assert len(begun) < 2500


def test_numpy_settings_are_left_as_they_were():
    before = np.getbufsize(), np.geterr()
    list(threads.spread(abs, [1, 2], nanoseconds=1e12))
    assert (np.getbufsize(), np.geterr()) == before
