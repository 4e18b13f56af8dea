"""Questions about blanks that may be items never given."""

import numpy as np
import pandas as pd

from pandas_mastery.arrays import Mask
from pandas_mastery.errors import Question, listing, literal, show
from pandas_mastery.frames.cells import distinct_cells
from pandas_mastery.frames.columns import items_argument
from pandas_mastery.reading.counting import Counts, blank_marks
from pandas_mastery.reading.layout import Layout
from pandas_mastery.reading.sample import Sample
from pandas_mastery.reading.sheet import sheet_of

_MOST_TRIED = 12


def shorter_test(sample: Sample, layout: Layout, counts: Counts, lacks: Mask) -> Question:
    assert counts.keys is not None
    group = int(lacks.any(axis=1).argmax())
    lacked = [sample.headers[p] for p in np.array(layout.positions)[lacks[group]]]
    keys = [
        p for p, name in enumerate(sample.names) if name is not None and name in counts.keys.names
    ]
    offers = _test_offers(sample, layout) or [
        ("If the groups took different tests", f"test={literal(sample.names[p])}")
        for p in (keys[-1:] if layout.test is None else [])
    ]
    if len(shared := np.array(layout.positions)[~lacks.any(axis=0)]) > 1 and len(layout.forms) == 1:
        items = items_argument(sample.headers, shared.tolist())
        offers.append(("For the items that all were given", f"items={items}"))
    return Question(
        f"Nobody in group {show(counts.keys[group])} has a mark for {listing(lacked)}, so they "
        "may have taken another test, which a column of test= would name.",
        offers,
    )


def blanks(sample: Sample, layout: Layout, unseen: Mask, empty: Mask) -> Question:
    positions = np.array(layout.positions)
    sheet = sheet_of(sample.source.in_hand, layout)
    n_blank = blank_marks(sheet).sum(axis=0)[sheet.present]
    offers = _test_offers(sample, layout)
    if empty.any() and len(layout.forms) == 1:
        items = items_argument(sample.headers, positions[~empty].tolist())
        offers = [("To leave out those that nobody has", f"items={items}")]
    elif not offers:
        offers = [("If a blank is a wrong answer", 'missing="wrong"')]
        offers += [("To leave out students who have any", 'missing="drop"')] * (0 in n_blank)
    if len(n_blank) and np.ptp(n_blank) == 0 and not empty.any():
        offers.append(("If each student was given some of the items", 'missing="not-given"'))
    names = listing([sample.headers[p] for p in positions[unseen]])
    return Question(
        f"Many students have no mark for {names}, as when there are two versions of a test. "
        "Say what a blank means with missing=, or name a column of versions with test=.",
        offers,
    )


def ticks_only(sample: Sample, layout: Layout) -> Question:
    items = f"df.columns[{layout.positions}]"
    return Question(
        "No item holds a 0, so a row of blanks may be a student with no right answer.",
        [
            ("If they sat the test", f"df.fillna(dict.fromkeys({items}, 0))"),
            ("If they were absent", f'df.dropna(subset=list({items}), how="all")'),
        ],
    )


def _test_offers(sample: Sample, layout: Layout) -> list[tuple[str, str]]:
    """Find the column with the fewest labels whose groups lack just those items."""
    if layout.test is not None:
        return []
    part = sample.source.in_hand
    sheet = sheet_of(part, layout)
    rows = np.flatnonzero(sheet.present)[sample.rows]
    blank = pd.DataFrame(blank_marks(sheet)[:, rows].T)
    used, fitting = set(layout.positions), {}
    others = [p for p, name in enumerate(sample.names) if p not in used and name is not None]
    for position in others[:_MOST_TRIED]:
        codes, labels = distinct_cells(part.column(position)[rows])
        if 1 < len(labels) <= len(rows) / 3 and codes.min() >= 0:
            lacked = blank.groupby(codes).transform("all").to_numpy().sum()
            if lacked >= 0.7 * blank.to_numpy().sum() > 0:
                fitting[position] = len(labels)
    return [
        (f"If each {show(sample.names[p])} took its own test", f"test={literal(sample.names[p])}")
        for p in sorted(fitting, key=fitting.__getitem__)[:1]
    ]
