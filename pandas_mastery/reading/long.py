"""Reads a frame with a row per response, by giving each test a frame with a row per student."""

from collections.abc import Hashable
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from pandas_mastery.errors import MasteryError, Question, listing, literal
from pandas_mastery.frames.columns import find_column, find_columns
from pandas_mastery.frames.source import Part, Source
from pandas_mastery.reading import widening
from pandas_mastery.reading.exam import Exam
from pandas_mastery.reading.inference.columns import find_items
from pandas_mastery.reading.keywords import Keywords
from pandas_mastery.reading.reader import read_exams, say_which
from pandas_mastery.reading.sample import Sample
from pandas_mastery.reading.versions import in_order
from pandas_mastery.reading.widening import LongColumns

_WIDE_ONLY = ("df.drop(", "df.iloc", "df.fillna", "df.dropna", "df[~df.index", "test=")


def read_long_exams(source: Source, names: dict[str, Hashable], keywords: Keywords) -> list[Exam]:
    """`names` has the column that each of `read_long`'s own keywords names."""
    columns = _find_columns(source.outline, names, keywords)
    catalogues = source.fold(partial(widening.catalogues, columns), widening.add_catalogues)
    if not catalogues:
        raise MasteryError("The frame has no responses.")
    source, tests, exams = source.together(columns.keys[0]), list(catalogues), []
    for test in tests if columns.test is None else in_order(source.outline, columns.test, tests):
        try:
            exams.append(_read_test(source, columns, keywords, test, catalogues[test]))
        except MasteryError as error:
            if isinstance(error, Question):
                error.offers = _for_long_data(error.offers, source.outline, columns)
            if columns.test is not None:
                say_which(error, test)
            raise
    return exams


def _find_columns(outline: Part, names: dict[str, Hashable], keywords: Keywords) -> LongColumns:
    given = {role: name for role, name in names.items() if name is not None}
    found = {role: find_column(outline.names, name, role) for role, name in given.items()}
    if len(set(found.values())) < len(found):
        raise MasteryError(f"{listing([f'{r}=' for r in found], 7)} each need their own column.")
    by = keywords.by if isinstance(keywords.by, list) else [keywords.by]
    more = [("sample_weight", keywords.sample_weight), *(("by", key) for key in by)]
    keys = [found[role] for role in ("student", "attempt") if role in found]
    keys += [find_column(outline.names, name, role) for role, name in more if name is not None]
    keys += [found["test"]] if "test" in found else []
    facts: dict[str, int] = {role: found[role] for role in ("points", "subtest") if role in found}
    test, attempt = found.get("test"), found.get("attempt")
    return LongColumns(found["item"], found["mark"], [*dict.fromkeys(keys)], facts, test, attempt)


def _read_test(
    source: Source, columns: LongColumns, keywords: Keywords, test: Hashable, seen: pd.DataFrame
) -> Exam:
    names = source.outline.names
    items = widening.item_table(seen, names, columns)
    if keywords.items is not None:
        items = items.iloc[find_columns(items["item"].tolist(), keywords.items, "items")]
    labels = items["item"].tolist()
    wide = source.of(source.transform(partial(widening.widen, columns, test, labels)), keywords.by)
    if keywords.items is None and not columns.facts:
        _ask_about_totals(wide, len(columns.keys))
    own = replace(
        keywords,
        items=labels,
        points=items["points"].tolist() if "points" in items else None,
        subtests=items.set_index("item")["subtest"] if "subtest" in items else None,
        student=names[columns.keys[0]],
        attempt=None if columns.attempt is None else names[columns.attempt],
    )
    if isinstance(own.reliability, dict) and test in own.reliability:
        own = replace(own, reliability=own.reliability[test])
    [exam] = read_exams(wide, own)
    named = {} if columns.test is None else {names[columns.test]: test}
    subtests = {name: replace(e, labels=named | e.labels) for name, e in exam.subtests.items()}
    return replace(exam, labels=named, subtests=subtests)


def _ask_about_totals(wide: Source, n_keys: int) -> None:
    """`melt` makes items of a total or a verdict too."""
    finding = find_items(Sample(wide), range(n_keys), np.arange(0), highest=np.inf)
    labels = wide.outline.headers
    if finding.is_proved and len(items := finding.readings[0]) < len(labels) - n_keys:
        others = [labels[p] for p in range(n_keys, len(labels)) if p not in items]
        raise Question(
            f"Cannot tell whether the items include {listing(others)}.",
            [("If not", f"items={[labels[p] for p in items]}"), ("If so", 'items=".*"')],
        )


def _for_long_data(
    offers: list[tuple[str, str]], outline: Part, columns: LongColumns
) -> list[tuple[str, str]]:
    """Keep the offers that hold for the caller's frame, and not only for the wide one."""
    kept = []
    for condition, code in offers:
        if code.startswith("df.replace") and "points" in columns.facts:
            mark, points = (
                literal(outline.names[p]) for p in (columns.mark, columns.facts["points"])
            )
            kept.append((condition, f"df.assign(**{{{mark}: df[{mark}] * df[{points}]}})"))
        elif not code.startswith(_WIDE_ONLY) and "df.columns" not in code:
            kept.append((condition, code))
    return kept
