import _thread
from itertools import product

import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform
from scipy.stats import rankdata

from pandas_mastery.permutation import kernel, pairs, tiles
from pandas_mastery.permutation.comparison import Comparison
from pandas_mastery.permutation.pairs import distances
from pandas_mastery.permutation.plan import Plan
from tests.permutation.brute_force import KINDS, correlations, example, reference_of

N = 23


@pytest.mark.parametrize("kinds", list(product(KINDS, repeat=2)), ids="-".join)
def test_every_route_gives_the_correlations_of_the_plain_matrices(kinds, monkeypatch):
    (first, q), (second, c) = (example(kind, N, seed) for seed, kind in enumerate(kinds))
    orders = np.random.default_rng(0).permuted(np.tile(np.arange(N), (7, 1)), axis=1)
    left, right = orders[:3], orders[3:]
    wanted = [correlations(q[np.ix_(order, order)], c, right) for order in left]
    monkeypatch.setattr(kernel, "TILE_ENTRIES", 100)
    for route, count in enumerate([0, first.edge_count, second.edge_count]):
        if np.isfinite(count):
            costs = 2.0 - np.eye(3)[route]
            monkeypatch.setattr(kernel, "_route_costs", lambda *_, costs=costs: costs)
            grid = kernel.products(first, second, left, right)
            np.testing.assert_allclose(
                Comparison(first, second).correlation(grid), wanted, atol=1e-13
            )


@pytest.mark.parametrize("kind", KINDS)
def test_sums_subsets_and_ranks_are_those_of_the_plain_matrix(kind):
    made, plain = example(kind, N)
    off = ~np.eye(N, dtype=bool)
    np.testing.assert_allclose(made.matrix(), plain)
    np.testing.assert_allclose(
        [made.mean, made.variation**2], [plain[off].mean(), plain[off].var() * off.sum()]
    )
    centred = (plain - plain[off].mean()) * off
    np.testing.assert_allclose(made.sign * made.sums.centred().rows, centred.sum(axis=1), atol=1e-9)
    some = np.array([9, 2, 14, 5])
    np.testing.assert_allclose(made.subset(some).matrix(), plain[np.ix_(some, some)])
    assert np.corrcoef(made.ranked().matrix()[off], rankdata(plain[off]))[0, 1] == pytest.approx(1)


@pytest.mark.parametrize("metric", distances.METRICS)
@pytest.mark.parametrize("stored", [0, 100])
def test_distances_match_scipy_whether_stored_or_tiled(metric, stored, monkeypatch):
    monkeypatch.setattr(distances, "WORTH_STORING", stored)
    points = np.random.default_rng(1).poisson(3, (60, 6)).astype(float)
    made, plain = pairs.Distances(points, metric).prepared(), squareform(pdist(points, metric))
    np.testing.assert_allclose(made.matrix(), plain, atol=1e-12)
    assert made.mean == pytest.approx(squareform(plain).mean())


def test_products_of_any_shape_match_one_multiplication():
    generator = np.random.default_rng(2)
    for a, b, depth in [(1, 1, 9000), (130, 301, 700), (3, 512, 5), (100, 100, 48)]:
        left, right, grid = (
            generator.random((a, depth)),
            generator.random((b, depth)),
            np.ones((a, b)),
        )
        kernel._add_product(grid, left, right)
        np.testing.assert_allclose(grid, 1 + left @ right.T)


@pytest.mark.parametrize(
    "kinds", [("symmetric", "different"), ("distances", "asymmetric"), ("network", "same")]
)
def test_a_seed_gives_one_answer_whatever_the_tiles_and_threads(kinds, monkeypatch):
    comparison = Comparison(example(kinds[0], 70)[0], example(kinds[1], 70, 1)[0])
    monkeypatch.setattr(tiles, "_WORTH_THREADS", 0)
    answers = []
    for entries, threads in [(2**20, 1), (2**20, 3), (5000, 2), (900, 1)]:
        monkeypatch.setattr(kernel, "TILE_ENTRIES", entries)
        monkeypatch.setattr(tiles, "thread_count", lambda threads=threads: threads)
        plan = Plan(n_resamples=999, rng=5, keep_values=True)
        answers.append(reference_of(comparison, np.zeros(70, int), plan))
    assert len({(answer.lower_tail, answer.upper_tail) for answer in answers}) == 1
    np.testing.assert_array_equal(answers[0].values, answers[1].values)
    np.testing.assert_allclose(answers[0].values, answers[3].values, atol=1e-14)


def test_ctrl_c_drops_the_tasks_that_have_not_begun():
    begun = []

    def work(task):
        begun.append(task)
        np.sort(np.random.default_rng(task).random(100_000))

    def run():
        for _ in tiles.spread(work, range(5000), nanoseconds=1e12):
            _thread.interrupt_main()

    with pytest.raises(KeyboardInterrupt):
        run()
    assert len(begun) < 2500


def test_numpy_settings_are_left_as_they_were():
    before = np.getbufsize(), np.geterr()
    kernel.observed_product(example("gaps", N)[0], example("same", N)[0])
    assert (np.getbufsize(), np.geterr()) == before
