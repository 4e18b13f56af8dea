"""The one reader that every decision method uses: frame in, checked tally out."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NoReturn

import numpy as np

from pandas_mastery.arrays import Array, Floats, Mask
from pandas_mastery.errors import MasteryError, listing
from pandas_mastery.estimators.items import ItemMoments, with_errors
from pandas_mastery.estimators.tally import MOST_ITEMS, Tally, longest_length
from pandas_mastery.frames.bad_cells import bad_cells
from pandas_mastery.frames.groups import By, Data, Groups
from pandas_mastery.frames.layout import find_layout
from pandas_mastery.frames.mishaps import refuse_misloaded, unscored
from pandas_mastery.frames.source import Part, Source, source_of
from pandas_mastery.reading import counting
from pandas_mastery.reading.blanks import check_blanks
from pandas_mastery.reading.counting import Counts
from pandas_mastery.reading.cuts import CutList, CutScores, Levels, read_cuts
from pandas_mastery.reading.item_scale import scale_of_items
from pandas_mastery.reading.keywords import Keywords, UngroupedReading
from pandas_mastery.reading.scale import Refuse, Scale
from pandas_mastery.reading.sheet import Layout
from pandas_mastery.reading.total_scale import scale_of_totals


@dataclass(frozen=True)
class Exam:
    """A frame, read and checked."""

    source: Source
    keywords: Keywords
    layout: Layout
    counts: Counts
    scale: Scale
    frame_note: str = ""

    @cached_property
    def tally(self) -> Tally:
        return to_tally(self.counts, self.scale, self.keywords)

    @cached_property
    def whole(self) -> Tally:
        """The tally of the frame as one group."""
        if self.counts.keys is None:
            return self.tally
        return to_tally(self.counts.as_one_group(), self.scale, self.keywords)

    @cached_property
    def items(self) -> ItemMoments | None:
        return item_moments(self.counts, self.scale)

    @property
    def n_items(self) -> int:
        """The number of items that a student's marks come from; 0 for totals."""
        return int(self.counts.item_sums.shape[1])

    @property
    def absent(self) -> Floats:
        return self.counts.absent

    @property
    def head_count(self) -> Floats:
        """Each group's students. With survey weights, the tally's size is the effective one."""
        return self.tally.size

    @property
    def has_two_forms(self) -> bool:
        return len(self.layout.forms) == 2

    def cut_scores(
        self, cut: CutList, levels: Levels = None, true_cut: CutList = None
    ) -> CutScores:
        return read_cuts(self.scale, cut, levels, true_cut)

    @property
    def groups(self) -> Groups:
        return Groups(self.counts.group, self.counts.keys, self.source.as_index)

    def notes(self) -> dict[int, str]:
        """What was left out of each group that lost rows."""
        named: dict[int, list[str]] = {int(g): [] for g in np.flatnonzero(self.counts.left_out)}
        for group, label in self.counts.named:
            named[group].append(label)
        return {g: _left_out(labels, self.counts.left_out[g]) for g, labels in named.items()}


def read(data: Data, by: By, reading: UngroupedReading) -> Exam:
    keywords = Keywords(**reading)
    source = source_of(data, by)
    try:
        exam = _read(source, keywords)
    except MasteryError:
        # A file that was loaded wrongly fails in many ways, and the loading is the cause.
        refuse_misloaded(source.survey)
        raise
    if keywords.reliability is not None and exam.scale.top >= 2:
        length = exam.whole.effective_length()[0]
        if length > longest_length(exam.whole):
            raise MasteryError(
                f"reliability={keywords.reliability} with these scores implies {length:,.0f} "
                f"effective items, and the limit is {MOST_ITEMS:,}. Check the reliability, and "
                "that min_score= and max_score= are the ends of the scale."
            )
    return exam


def _read(source: Source, keywords: Keywords) -> Exam:
    layout = replace(find_layout(source, keywords), missing=keywords.missing)
    counts = source.fold(
        lambda part: counting.count(part.sheet(layout), part.groups, itemised=layout.itemised),
        counting.add,
    )
    names = [source.survey.names[p] for p in layout.forms[0]]
    if counts.n_unreadable > counts.n_rows:
        raise unscored(names, counts.named[0][1] if counts.named else "A")
    if not counts.count.sum():
        dropped = ' and no blank (missing="drop")' if keywords.missing == "drop" else ""
        raise MasteryError(f"The frame has no student with marks{dropped} in {listing(names, 3)}.")

    def refuse(is_bad: Callable[[Array], Mask], problem: str, fix: str) -> NoReturn:
        def look(part: Part) -> MasteryError | None:
            sheet = part.sheet(layout)
            bad = np.vstack([is_bad(form.points) & sheet.present for form in sheet.forms])
            return bad_cells(part.frame, layout.positions, bad, problem, fix) if bad.any() else None

        error: MasteryError | None = source.fold(look, _first)
        raise error or MasteryError(f"{problem} in {listing(names, 3)}. {fix}")

    if counts.mixed_units.any():
        mixed = [
            source.survey.names[layout.positions[i]] for i in np.flatnonzero(counts.mixed_units)
        ]
        raise MasteryError(
            f"The cells of {listing(mixed)} are out of different maxima in different partitions. "
            "Write them in one style, on one scale."
        )
    check_blanks(source, layout, counts)
    scale = _find_scale(layout, keywords, counts, refuse)
    counts, orphans = _without_blank_group(counts)
    notes = [layout.note, orphans]
    if layout.labels is not None and not layout.labels.ordered:
        notes.append(f"unordered levels: {listing(layout.labels.names, most=10)}")
    if keywords.missing == "drop" and counts.absent.any():
        notes.append("students with a blank are counted as absent")
    return Exam(source, keywords, layout, counts, scale, "; ".join(filter(None, notes)))


def _find_scale(layout: Layout, keywords: Keywords, counts: Counts, refuse: Refuse) -> Scale:
    if layout.labels is not None:
        return Scale(0, len(layout.labels.names) - 1, labels=layout.labels)
    if layout.itemised:
        return scale_of_items(len(layout.forms[0]), keywords, counts, refuse)
    return scale_of_totals(keywords, counts, refuse)


def _first(errors: list[MasteryError | None]) -> MasteryError | None:
    return next((error for error in errors if error is not None), None)


def _left_out(labels: list[str], n_rows: float) -> str:
    rows = "1 row" if n_rows == 1 else f"{n_rows:,.0f} rows"
    return f"left out {rows}" + (f": {listing(dict.fromkeys(labels))}" if labels else "")


def _without_blank_group(counts: Counts) -> tuple[Counts, str]:
    """Drop a group with no key and no student: rows such as "Points Possible" make one."""
    if counts.keys is None:
        return counts, ""
    nobody = (np.bincount(counts.group, minlength=counts.n_groups) == 0) & (counts.absent == 0)
    if not nobody.any():
        return counts, ""
    keys = [counts.keys.get_level_values(level) for level in range(counts.keys.nlevels)]
    gone = nobody & np.all([key.isna() for key in keys], axis=0)
    n_rows = counts.left_out[gone].sum()
    note = _left_out([label for g, label in counts.named if gone[g]], n_rows) if n_rows else ""
    named = [(group, label) for group, label in counts.named if not gone[group]]
    kept = replace(counts, named=named, left_out=np.where(gone, 0, counts.left_out))
    return kept.regroup(np.maximum(np.cumsum(~gone) - 1, 0), counts.keys[~gone]), note


def to_tally(counts: Counts, scale: Scale, keywords: Keywords) -> Tally:
    """Put the counts on the scale, and give them their error variance."""
    first, *second = (scale.steps(total) for total in counts.totals)
    tally = Tally(
        group=counts.group,
        score=first,
        count=counts.count,
        n_groups=counts.n_groups,
        top=scale.top,
        discrete=scale.discrete,
        right_wrong=scale.right_wrong,
        second=second[0] if second else None,
        ddof=keywords.ddof,
    )
    return with_errors(tally, item_moments(counts, scale), keywords.reliability)


def item_moments(counts: Counts, scale: Scale) -> ItemMoments | None:
    n_items = counts.item_sums.shape[1]
    if not n_items:
        return None
    marks = counts.lowest[np.isfinite(counts.lowest)]
    unit = float(marks.mean()) if scale.right_wrong and len(marks) else scale.step
    points = np.fmax(counts.out_of, counts.highest)[:n_items] / unit
    points = np.ones(n_items) if scale.right_wrong else points
    return ItemMoments(counts.item_sums / unit, counts.square_sum / unit**2, points)
