"""Asks what blanks mean where they look like items that were never given."""

import numpy as np

from pandas_mastery.arrays import Floats, Ints, Mask
from pandas_mastery.reading import questions
from pandas_mastery.reading.counting import Counts, blank_marks
from pandas_mastery.reading.layout import Layout
from pandas_mastery.reading.sample import Sample
from pandas_mastery.reading.sheet import sheet_of

# Many students are a third of a small frame, or a class's worth of a large one.
_FEWEST, _LARGE_SHARE, _A_CLASS = 5, 0.33, 12
# A version's blanks coincide. So, nearly, do those of a question in two parts that some skip.
_COINCIDE_IN_THREE, _COINCIDE_IN_TWO = 0.9, 0.97


def check_blanks(sample: Sample, layout: Layout, counts: Counts) -> None:
    if not counts.blanks.any():
        return
    # Where every wrong answer is a blank, so is the row of a student who got none right.
    marked = counts.item_sums.sum() / max(counts.highest.max(), 1e-9) + counts.blanks.sum()
    is_ticks = np.isclose(marked, counts.heads.sum() * len(layout.positions))
    if layout.missing in (None, "wrong") and is_ticks and counts.absent.any():
        raise questions.ticks_only(sample, layout)
    if layout.missing is not None:
        return
    if (lacks := _lacked_by_groups(counts)).any():
        raise questions.shorter_test(sample, layout, counts, lacks)
    blanks = counts.blanks.sum(axis=0)
    share = blanks / counts.heads.sum()
    unseen = (share >= 0.5) & (blanks >= _FEWEST) | (share == 1) & (blanks > 2)
    unseen |= (share > 0) & (share.mean() > 1 / 3)
    common = (share >= _LARGE_SHARE) & (blanks >= _FEWEST)
    if not unseen.any() and len(often := np.flatnonzero(common | (blanks >= _A_CLASS))) > 1:
        both: Floats = sample.source.fold(
            lambda part: _together(blank_marks(sheet_of(part, layout)), often), np.add.reduce
        )
        either = np.add.outer(np.diag(both), np.diag(both)) - both
        is_pair = (both >= _COINCIDE_IN_TWO * either).sum(axis=1) >= 2
        unseen[often] = (both >= _COINCIDE_IN_THREE * either).sum(axis=1) >= 3
        unseen[often] |= is_pair & (common | (blanks >= 2 * _A_CLASS))[often]
    if unseen.any():
        raise questions.blanks(sample, layout, unseen, share == 1)


def _lacked_by_groups(counts: Counts) -> Mask:
    """Find the items that a whole group left blank, where omitting is too rare to explain it."""
    size = counts.heads[:, None]
    lacks = (counts.blanks == size) & (size > 1)
    others = (size * ~lacks).sum(axis=0)
    rate = ((counts.blanks * ~lacks).sum(axis=0) + 0.5) / (others + 1)
    return np.asarray(lacks & (others > 0) & (rate**size * lacks.size < 0.01))


def _together(blank: Mask, items: Ints) -> Floats:
    """Count the students who left both of each pair of items blank."""
    both = np.zeros((len(items), len(items)))
    for start in range(0, blank.shape[1], 16_384):
        run = blank[items, start : start + 16_384].astype(np.float32)
        both += run @ run.T
    return both
