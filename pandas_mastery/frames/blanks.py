"""Refuses to count blanks as wrong where they look like items that were never given."""

import numpy as np

from pandas_mastery.arrays import Floats, Ints
from pandas_mastery.errors import MasteryError, listing
from pandas_mastery.frames.counting import Counts
from pandas_mastery.frames.sheet import Layout, Sheet
from pandas_mastery.frames.source import Source

_MANY_STUDENTS, _MANY_SHARE = 5, 0.1
# Students who run out of time stop at different items; a version's blanks coincide.
_COINCIDE = 0.9


def check_blanks(source: Source, layout: Layout, counts: Counts) -> None:
    if layout.missing is not None or not counts.blanks.any():
        return
    names = [source.survey.names[p] for form in layout.forms for p in form]
    share = counts.blanks / counts.n_rows
    if share.mean() > 1 / 3:
        raise _must_choose(f"{share.mean():.0%} of the item cells are blank")
    unseen = (share >= 0.5) & (counts.blanks >= 3)
    often = np.flatnonzero((share >= _MANY_SHARE) & (counts.blanks >= _MANY_STUDENTS))
    if len(often) > 1:
        both: Floats = source.fold(
            lambda part: _blank_together(part.sheet(layout), often),
            lambda parts: np.add.reduce(parts),
        )
        either = np.add.outer(np.diag(both), np.diag(both)) - both
        unseen[often] |= (both >= _COINCIDE * either).sum(axis=1) > 1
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
