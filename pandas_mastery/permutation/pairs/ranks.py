"""The ranks of a matrix's entries."""

import numpy as np
import scipy

from pandas_mastery.permutation.pairs.base import Pairs, require_storable
from pandas_mastery.permutation.pairs.dense import Dense
from pandas_mastery.permutation.pairs.labels import LabelMatches
from pandas_mastery.permutation.pairs.network import Network
from pandas_mastery.permutation.pairs.ties import rank_in_place


def ranked(pairs: Pairs, among: int = 2) -> Pairs:
    """Each entry's rank as a share of the entries, up to a constant. Labels stay 0 and 1.

    Shares put groups of different sizes on one scale. `among` matrices are ranked in all.
    """
    if isinstance(pairs, LabelMatches):
        return pairs
    if isinstance(pairs, Network):
        return _ranked_network(pairs)
    require_storable(pairs.n, "Ranking", "Use statistic='pearson', or test a sample.", among)
    entries = pairs.matrix()
    size = max(pairs.source_size, np.fmax.reduce(entries, None), -np.fmin.reduce(entries, None))
    if not pairs.symmetric:
        np.fill_diagonal(entries, np.inf)  # above every pair, so that it moves no rank
        entries /= rank_in_place(entries.reshape(-1), size) - pairs.n
        return Dense(entries)
    squareform = scipy.spatial.distance.squareform
    entries = np.asarray(squareform(entries, checks=False), dtype=np.float64)
    entries /= rank_in_place(entries, size)
    return Dense(np.asarray(squareform(entries), dtype=np.float64), mirrored=True)


def _ranked_network(network: Network) -> Network:
    """One 0 is ranked for them all, and the rest are counted in afterwards."""
    listed, count = network.weights.tocoo(), network.sums.count
    ranks = np.append(listed.data, 0.0)
    rank_in_place(ranks, np.abs(ranks).max())
    beyond = ranks[:-1] - ranks[-1]
    beyond += np.sign(beyond) * (count - listed.nnz - 1) / 2
    return Network(network.n, listed.row, listed.col, beyond / count)
