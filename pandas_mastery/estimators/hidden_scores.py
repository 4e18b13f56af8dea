"""Raw scores that a conversion table has hidden, by giving several of them one scale score."""

from dataclasses import replace

import numpy as np

from pandas_mastery.arrays import Floats, Ints
from pandas_mastery.estimators.batching import evaluate
from pandas_mastery.estimators.levels import whole_edges
from pandas_mastery.estimators.methods import ONE_TEST_DEFAULT
from pandas_mastery.estimators.tally import Tally

_ROUNDS = 10
# A fit to many more would follow the steps that equal shares make, and keep them round after round.
_MOST_STUDENTS = 100


def likelihoods_within(whole: Tally, reported: Floats, reliability: float | None) -> Floats:
    """How common each raw score is, against the average of those that share its scale score.

    The tally is of one group, shared out equally. EM with the default method does the rest.
    """
    _, run = np.unique(reported, return_inverse=True)
    score, edges = whole.score.astype(np.intp), whole_edges(round(whole.top))
    equal = shares = _within(np.ones(len(run)), run)
    count = whole.count * min(1, _MOST_STUDENTS / whole.size[0])
    for _ in range(_ROUNDS):
        tally = replace(whole, count=count * (shares / equal)[score])
        if reliability is not None:
            tally = tally.with_error(tally.variance * (1 - reliability))
        fitted = evaluate(
            ONE_TEST_DEFAULT,
            tally,
            lambda model: {"shares": model.score_shares(edges)},
            {"shares": (len(run),)},
            width=1,
        ).figures["shares"][0]
        if np.isnan(fitted).any():
            break
        shares = _within(np.maximum(fitted, 1e-12), run)
    return shares / equal


def _within(masses: Floats, run: Ints) -> Floats:
    return np.asarray(masses / np.bincount(run, masses)[run])
