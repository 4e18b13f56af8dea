"""Refuses to count blanks as wrong where they look like items that were never given."""

import numpy as np

from pandas_mastery.arrays import Floats, Ints
from pandas_mastery.errors import MasteryError, listing
from pandas_mastery.frames.source import Source
from pandas_mastery.reading.counting import Counts
from pandas_mastery.reading.sheet import Layout, Sheet

# Many students are a third of a small frame, or a class's worth of a large one.
_FEWEST, _LARGE_SHARE, _A_CLASS = 5, 0.33, 12
# A version's blanks coincide. So, nearly, do those of a question in two parts that some skip.
_COINCIDE_IN_THREE, _COINCIDE_IN_TWO = 0.9, 0.97


def check_blanks(source: Source, layout: Layout, counts: Counts) -> None:
    if layout.missing is not None or not counts.blanks.any():
        return
    names = [source.survey.names[p] for p in layout.positions]
    share = counts.blanks / counts.n_rows
    if share.mean() > 1 / 3:
        raise _must_choose(f"{share.mean():.0%} of the item cells are blank")
    unseen = (share >= 0.5) & (counts.blanks >= _FEWEST) | (share == 1) & (counts.blanks > 2)
    common = (share >= _LARGE_SHARE) & (counts.blanks >= _FEWEST)
    often = np.flatnonzero(common | (counts.blanks >= _A_CLASS))
    if len(often) > 1:
        both: Floats = source.fold(
            lambda part: _blank_together(part.sheet(layout), often),
            lambda parts: np.add.reduce(parts),
        )
        either = np.add.outer(np.diag(both), np.diag(both)) - both
        unseen[often] |= (both >= _COINCIDE_IN_THREE * either).sum(axis=1) >= 3
        is_pair = (both >= _COINCIDE_IN_TWO * either).sum(axis=1) >= 2
        unseen[often] |= is_pair & (common | (counts.blanks >= 2 * _A_CLASS))[often]
    if unseen.any():
        items = listing([names[item] for item in np.flatnonzero(unseen)])
        raise _must_choose(f"Many students left the same items blank ({items})")


def _blank_together(sheet: Sheet, items: Ints) -> Floats:
    """Count the students who left both of each pair of items blank."""
    masks = [
        np.zeros(form.points.shape, dtype=np.bool_) if form.blank is None else form.blank
        for form in sheet.forms
    ]
    blank = (masks[0] if len(masks) == 1 else np.vstack(masks))[items] & sheet.present
    both = np.zeros((len(items), len(items)))
    for start in range(0, blank.shape[1], 16_384):
        run = blank[:, start : start + 16_384].astype(np.float32)
        both += run @ run.T
    return both


def _must_choose(finding: str) -> MasteryError:
    return MasteryError(
        f"{finding}, so they may never have been given, as with two versions of a test. Pass "
        'missing="wrong" to count blanks as wrong, or missing="drop" to leave out students who '
        "have any; or analyse each version with its own items."
    )
