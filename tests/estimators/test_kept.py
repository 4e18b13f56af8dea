import copy
import weakref

import numpy as np

from pandas_mastery.estimators import batching, kept
from pandas_mastery.estimators.methods import METHODS
from pandas_mastery.estimators.tally import Tally

HUYNH = METHODS["huynh"]


def classes(n):
    scores = np.tile([2.0, 5, 9], n)
    return Tally(np.repeat(np.arange(n), 3), scores, np.full(3 * n, 8.0), n, 10.0)


def first_model(tally, width=2):
    return [fitted for _, fitted in batching.blocks(HUYNH, tally, width)][0]  # noqa: RUF015


def test_a_second_question_finds_the_fit_unless_it_is_too_wide_for_its_blocks():
    tally = classes(1000)
    first = first_model(tally)
    assert first_model(tally, width=20) is first
    assert first_model(tally, width=400).tally.n_groups < first.tally.n_groups
    assert first_model(copy.deepcopy(tally)) is not first_model(tally)


def test_fits_go_with_their_tally():
    tally = classes(1)
    fitted = weakref.ref(first_model(tally))
    assert fitted() is not None
    del tally
    assert fitted() is None


def test_memory_is_bounded(monkeypatch):
    store = kept.Kept()
    for key in "abc":
        store.get("a")
        store.put(key, key, kept.MOST_BYTES // 2)
    assert [store.get(key) for key in "abc"] == ["a", None, "c"]
    monkeypatch.setattr(batching, "MOST_BYTES", 1000)
    tally = classes(100)
    assert first_model(tally) is not first_model(tally)
