"""Drives the reading: infer each test's layout, count its rows, settle the odd ones, and check."""

from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

import numpy as np

from pandas_mastery.errors import MasteryError, Question, show
from pandas_mastery.frames.columns import find_column
from pandas_mastery.frames.loading import refuse_headless, refuse_misloaded
from pandas_mastery.frames.source import Part, Source
from pandas_mastery.reading import abilities, counting, oddities, questions
from pandas_mastery.reading.checking import checked_exam
from pandas_mastery.reading.counting import Counts
from pandas_mastery.reading.exam import Exam
from pandas_mastery.reading.inference import infer
from pandas_mastery.reading.inference.blanks import check_blanks
from pandas_mastery.reading.inference.rows import check_repeats, check_rows, find_summaries
from pandas_mastery.reading.keywords import Keywords
from pandas_mastery.reading.layout import Layout
from pandas_mastery.reading.named import key_columns
from pandas_mastery.reading.oddities import Oddities
from pandas_mastery.reading.sheet import sheet_of
from pandas_mastery.reading.versions import Version, find_versions


@dataclass(frozen=True)
class Count:
    """What one pass over the rows finds out about one test."""

    whole: Counts
    subtests: list[Counts]
    odd: Oddities


def read_exams(source: Source, keywords: Keywords, aside: Sequence[Hashable] = ()) -> list[Exam]:
    try:
        return _read_exams(source, keywords, aside)
    except MasteryError:
        # A file that was loaded wrongly fails in many ways, and the loading is the cause.
        refuse_misloaded(source.in_hand.frame)
        if keywords.items is None:
            refuse_headless(source.outline.frame)
        raise


def _read_exams(source: Source, keywords: Keywords, aside: Sequence[Hashable]) -> list[Exam]:
    keys = key_columns(source.outline, keywords)
    keys |= {("retest", name): find_column(source.outline.names, name, "retest") for name in aside}
    versions, layouts = find_versions(source, keywords, keys), []
    for version in versions:
        with _naming(version):
            layouts.append(infer(version.sample, version.keywords, keys, version.test))
    if attempts := [layout for layout in layouts if layout.attempt is not None]:
        source = source.together(attempts[0].identity[0])
    exams = []
    for version, layout, found in zip(versions, layouts, count_all(source, layouts), strict=True):
        version.sample.source = source
        with _naming(version):
            if (settled := _settled(layout, found)) is not layout:
                layout, [found] = settled, count_all(source, [settled])
            _ask_what_is_open(version, layout, found)
            exams.append(
                checked_exam(source, version.keywords, layout, found.whole, found.subtests)
            )
    return exams


def count_all(source: Source, layouts: list[Layout]) -> list[Count]:
    return source.fold(
        lambda part: [_count(part, layout) for layout in layouts],
        lambda parts: [_add(list(each)) for each in zip(*parts, strict=True)],
    )


def _count(part: Part, layout: Layout) -> Count:
    sheet = sheet_of(part, layout)
    return Count(
        abilities.count(part, layout)
        if layout.is_taken_as_true
        else counting.count(sheet, itemised=layout.itemised),
        [
            counting.count(sheet.of_items(items), itemised=True)
            for items in layout.subtests.values()
        ],
        oddities.gather(part, layout),
    )


def _add(parts: list[Count]) -> Count:
    return Count(
        counting.add([part.whole for part in parts]),
        [counting.add(list(each)) for each in zip(*(part.subtests for part in parts), strict=True)],
        oddities.add([part.odd for part in parts]),
    )


def _settled(layout: Layout, found: Count) -> Layout:
    """Add what only the rows could show: summaries among them, and points that they state."""
    counts = found.whole
    if layout.counts is None and (summaries := find_summaries(layout, counts, found.odd)):
        layout = replace(layout, summaries=summaries)
    news = np.isnan(layout.points) & np.isfinite(counts.out_of)
    if layout.itemised and news.any() and (layout.missing == "not-given" or 0 in counts.out_of):
        is_worth_any = counts.out_of.any()
        layout = (
            replace(layout, points=counts.out_of).without_worthless() if is_worth_any else layout
        )
    return layout


def _ask_what_is_open(version: Version, layout: Layout, found: Count) -> None:
    sample, keywords, counts, odd = version.sample, version.keywords, found.whole, found.odd
    if not counts.n_rows or counts.unreadable.any():
        return  # which the strict checks will say
    if odd.misgraded and keywords.items is None and keywords.subtests is None:
        raise questions.misgraded(sample, layout, odd.misgraded)
    if keywords.rows is None and layout.counts is None:
        if layout.labels is None and not (layout.export and layout.export.roster):
            check_rows(sample, layout, counts, odd)
        check_repeats(sample, layout, odd)
    if keywords.rows is None and layout.is_taken_as_true:
        abilities.ask_about_codes(sample.source, layout, counts)
    if layout.itemised:
        check_blanks(sample, layout, counts)


@contextmanager
def _naming(version: Version) -> Iterator[None]:
    """Say which test a refusal is about."""
    try:
        yield
    except MasteryError as error:
        if version.test is not None:
            say_which(error, version.test[1])
        raise


def say_which(error: MasteryError, test: object) -> None:
    if isinstance(error, Question):
        error.finding = f"In test {show(test)}: {error.finding}"
        if any("max_score=" in code for _, code in error.offers):  # it would hold for every test
            error.offers = [offer for offer in error.offers if "max_score=" not in offer[1]]
            error.finding += "\nFor partial credit, pass points=, or a column as max_score=."
    error.args = (f"In test {show(test)}: {error.args[0]}",)
