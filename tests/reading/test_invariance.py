"""Words, the rows' order and Dask's partitions may bring a question, but never other figures."""

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import pandas_mastery.dask  # noqa: F401
from pandas_mastery.errors import Question
from tests.reading.classes import SKILLS, figures, flag, marks, outcome, with_roster, with_row

WORDS = ["Key", "Max", "Mean", "Total", "Average", "Marks", "time", "count", "weight", "id"]
WORDS += ["score", "female", "name", "grade", "q99", "part1", "Summe", "题", "n", "item", "x y"]


def dressed(seed):
    """A class in one of several outfits, with the keywords and the figures of the bare class."""
    rng = np.random.default_rng(seed)
    top = int(rng.choice([1, 1, 3]))
    test = marks(seed, int(rng.integers(14, 40)), top=top)
    reading = {} if top == 1 else {"max_score": 8 * top}
    frame = with_roster(test.set_axis(SKILLS, axis=1) if seed % 3 == 0 else test)
    if seed % 3 != 1:
        frame = frame.assign(tutored=flag(seed, len(test)), total=test.sum(axis=1))
    items = frame.iloc[:, 1:9]
    added = {
        "Points possible": items.max(),
        "Promedio": items.mean().round(2),
        "Suma": items.sum(),
    }
    for label in rng.choice(list(added), rng.integers(3), replace=False):
        frame = with_row(frame, str(label), added[label])
    return frame, reading, figures(test, **reading), rng


def same_or_asked(frames, reading, wanted):
    results = [outcome(frame, **reading) for frame in frames]
    numbers = [result for result in results if not isinstance(result, Question)]
    for result in numbers:
        assert_allclose(result, wanted)
    return len(numbers)


def test_renaming_a_header():
    answered = 0
    for seed in range(24):
        frame, reading, wanted, rng = dressed(seed)
        # A last item under a known name, with no total, cannot be told from a roster's column.
        headers = [h for h in frame if h != "q8" or "total" in frame]
        # Nor can a row of maxima be found once nothing says who is who.
        pairs = zip(rng.choice(headers, 10), rng.choice(WORDS, 10), strict=True)
        frames = [frame.rename(columns={old: new}) for old, new in pairs if new not in frame]
        answered += same_or_asked(frames, reading, wanted)
    assert answered > 60


def test_renaming_a_student():
    answered = 0
    for seed in range(12):
        frame, reading, wanted, rng = dressed(seed)
        rows = [0, 1, int(wanted[0, 0]) - 1, *rng.integers(int(wanted[0, 0]), size=4)]
        frames = [
            frame.assign(name=frame["name"].mask(frame.index == row, rng.choice(WORDS)))
            for row in rows
        ]
        answered += same_or_asked(frames, reading, wanted)
    assert answered > 40


def test_shuffling_the_rows():
    answered = 0
    for seed in range(24):
        frame, reading, wanted, _ = dressed(seed)
        frames = [frame.sample(frac=1, random_state=state) for state in range(3)]
        answered += same_or_asked(frames, reading, wanted)
    assert answered > 40


def test_repartitioning():
    answered = 0
    for seed in range(10):
        frame, reading, wanted, _ = dressed(seed)
        frames = [dd.from_pandas(frame, npartitions=parts) for parts in (1, 3, 13)]
        answered += same_or_asked(frames, reading, wanted)
    assert answered > 15


def test_a_row_of_means_alone_in_its_partition_is_left_out():
    test = marks(0, top=3)
    frame = with_row(with_roster(test).drop(columns="id"), "Promedio", test.mean().round(2))
    apart = dd.from_map(lambda rows: frame.iloc[rows], [slice(26), slice(26, 27)])
    assert_allclose(figures(apart, max_score=24), figures(test, max_score=24))


def test_an_id_that_repeats_across_partitions_asks():
    twice = pd.concat([with_roster(marks(0))] * 2, ignore_index=True)
    assert "'id'" in str(outcome(dd.from_pandas(twice, npartitions=2)))


@pytest.mark.parametrize("as_totals", [False, True])
def test_a_class_alone_gets_its_row_with_marks_in_fives(as_totals):
    frame = 5 * marks(0, 120, top=2)
    reading = {"max_score": 80}
    if as_totals:
        frame = frame.sum(axis=1).to_frame("total")
        reading |= {"score": "total", "reliability": dict.fromkeys(range(10), 0.7)}
    frame["room"] = np.arange(120) % 10
    together = figures(frame, by="room", **reading)
    reading |= {"reliability": 0.7} if as_totals else {}
    for room, rows in frame.groupby("room"):
        assert_allclose(figures(rows.drop(columns="room"), **reading)[0], together[room])
