"""How often `item_analysis` doubts a sound key, and how often it finds a wrong one.

Usage: python -m tests.benchmarks.item_flags ANSWERS.csv KEY.csv RESPONSES.csv ...

Samples are drawn from each file of marks, as they are and with one item's marks reversed. From the
raw answers and their key, one item is also keyed to a wrong option.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

import pandas_mastery as pm
from tests.benchmarks.report import print_head, print_row

SIZES = (25, 100, 500)
SAMPLES = 200


def doubted(marks, points=None):
    table = pm.item_analysis(marks, items=list(marks), points=points, rows="all")
    return table.index[table["note"].str.contains("key")].tolist()


def samples(frame, size, rng):
    for _ in range(SAMPLES):
        yield frame.sample(min(size, len(frame)), random_state=rng), rng.choice(frame.columns)


def rates(marks, size, rng):
    points, alarms, hits = marks.max().tolist(), [], []
    for sample, item in samples(marks, size, rng):
        alarms.append(bool(doubted(sample, points)))
        reversed_marks = sample.assign(**{item: marks[item].max() - sample[item]})
        hits.append(item in doubted(reversed_marks, points))
    return np.mean(alarms), np.mean(hits)


def wrong_option(answers, key, size, rng):
    options, hits = set(answers.stack().dropna()), []
    for sample, item in samples(answers, size, rng):
        slip = key.mask(key.index == item, rng.choice(sorted(options - {key[item]})))
        hits.append(item in doubted(sample.eq(slip.to_numpy()).astype(int)))
    return np.mean(hits)


def main(answers, key, *paths):
    rng = np.random.default_rng(1977)
    columns = [f"{kind}, N = {size}" for kind in ("Alarms", "Found") for size in SIZES]
    print_head("Doubts about the key", "Test", *columns, "Doubted with all students")
    table = []
    for path in map(Path, paths):
        marks = pd.read_csv(path).filter(regex=r"\d$").fillna(0)
        table.append(np.transpose([rates(marks, size, rng) for size in SIZES]).ravel())
        print_row(path.stem, *table[-1], ", ".join(doubted(marks, marks.max().tolist())))
    print_row("Mean", *np.mean(table, axis=0), "")
    raw, right = pd.read_csv(answers), pd.read_csv(key, index_col=0).iloc[:, 0]
    print_row("A wrong option", *[""] * 3, *(wrong_option(raw, right, n, rng) for n in SIZES), "")


if __name__ == "__main__":
    main(*sys.argv[1:])
