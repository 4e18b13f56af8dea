"""Fills in what the caller left unsaid, from the strongest proof down."""

from collections.abc import Collection, Hashable
from dataclasses import replace

import numpy as np

from pandas_mastery.errors import MasteryError
from pandas_mastery.frames.cells import cells_among, holds_text
from pandas_mastery.frames.columns import find_column, find_columns
from pandas_mastery.reading import named, questions
from pandas_mastery.reading.added_rows import PHRASES
from pandas_mastery.reading.decision_labels import are_decisions, find_labels
from pandas_mastery.reading.exports import Export, find_export
from pandas_mastery.reading.inference.columns import Finding, find_items
from pandas_mastery.reading.inference.students import check_shape, naming_columns
from pandas_mastery.reading.keywords import Keywords
from pandas_mastery.reading.layout import Layout
from pandas_mastery.reading.parameters import Parameters
from pandas_mastery.reading.sample import Sample
from pandas_mastery.reading.stated import completed

_HIGHEST_MARK = 100


def infer(
    sample: Sample,
    keywords: Keywords,
    keys: dict[Hashable, int],
    test: tuple[int, Hashable] | None = None,
) -> Layout:
    """Return the frame's layout, or ask. `keys` has the columns that the call has a use for."""
    taken, export = set(keys.values()), find_export(sample)
    errors = None if keywords.se is None else find_column(sample.headers, keywords.se, "se")
    taken |= {errors} if errors is not None else set()
    forms, itemised = _named_forms(sample, keywords, taken)
    if errors is not None and (not forms or forms == [[errors]]):
        raise MasteryError("se= needs score=, the column of scores whose standard errors it holds.")
    marks = {p for form in forms for p in form}
    ids, names = naming_columns(sample, taken | marks)
    if "student" in keys:
        ids, names = [keys["student"]], names + ids
    elif export is not None and export.ids + export.names:
        ids, names = export.ids, [p for p in export.names + names + ids if p not in export.ids]
        names = list(dict.fromkeys(names))
    layout = Layout(
        forms,
        itemised,
        np.empty(0),
        export=export,
        ids=ids,
        names=names,
        test=test,
        counts=keys.get("counts"),
        errors=errors,
        is_ability=keywords.theta is not None,
    )
    question = None
    if not forms:
        layout, question = _unnamed_forms(sample, keywords, layout, taken, export)
    if keywords.rows is None and export is None:
        check_shape(sample, layout, taken, is_proved=question is None)
    if question is not None:
        raise question
    if len(layout.forms) == 2 and not layout.itemised:
        pair = layout.positions
        layout = replace(layout, labels=find_labels(sample.source, sample.frame(pair), pair))
    return completed(layout, sample, keywords, keys)


def _named_forms(
    sample: Sample, keywords: Keywords, taken: set[int]
) -> tuple[list[list[int]], bool]:
    headers, unused = sample.headers, sample.unused
    if keywords.forms is not None:
        forms = named.find_forms(headers, keywords.forms, taken)
        return forms, len(forms[0]) > 1
    if keywords.score is not None:
        return [[find_column(headers, keywords.score, "score")]], False
    if keywords.theta is not None:
        return [[find_column(headers, keywords.theta, "theta")]], False
    if keywords.items is not None:
        items = find_columns(headers, keywords.items, "items", taken)
    elif keywords.subtests is not None:
        items = sorted(named.subtest_of_columns(headers, keywords.subtests, taken))
    else:
        rest = [p for p in range(len(headers)) if p not in taken]
        says_totals = any(
            x is not None for x in (keywords.n_items, keywords.reliability, keywords.se)
        )
        is_score = sample.source.is_series or (len(rest) == 1 and says_totals)
        return ([rest or [0]], False) if is_score else ([], True)
    return [[p for p in items if p not in unused]], True


def _unnamed_forms(
    sample: Sample, keywords: Keywords, layout: Layout, taken: set[int], export: Export | None
) -> tuple[Layout, MasteryError | None]:
    if export is not None and not export.is_gradebook:
        return replace(layout, forms=[[p for p in export.points if p not in sample.unused]]), None
    rest = [p for p in range(len(sample.headers)) if p not in taken and p not in sample.unused]
    people = layout.ids + layout.names * (len(rest) > 2)
    beside_ids = [p for p in rest if p not in people]
    says_items = keywords.n_items == 2 or keywords.points is not None
    if len(beside_ids) == 2 and not says_items and are_decisions(sample.frame(beside_ids)):
        names = [p for p in layout.names if p not in beside_ids]
        layout = replace(layout, forms=[[p] for p in beside_ids], itemised=False, names=names)
        return layout, None if rest == beside_ids else questions.two_columns(sample, beside_ids)
    finding = find_marks(sample, layout, taken, keywords.maximum or _HIGHEST_MARK)
    likely = finding.readings[0] if finding.readings else []
    priced = named.points_by_column(sample.headers, keywords.points)
    if priced is None and keywords.parameters is not None:
        rows = Parameters.of(keywords.parameters, layout.test, sample.names).rows_of(sample.headers)
        priced = {p: 0 for p in rest if rows[p] is not None} or None
    if priced is not None:  # which names the items, and will be refused if it lacks one
        return replace(layout, forms=[sorted({*likely, *priced} - sample.unused)]), None
    layout = replace(layout, forms=[likely])
    if export is not None:
        return layout, questions.assignments(sample, export, keywords)
    if not finding.is_proved:
        return layout, questions.items(sample, finding.readings, finding.doubtful, rest, keywords)
    if len(likely) == 2 and not says_items and are_decisions(sample.frame(likely)):
        return layout, questions.two_columns(sample, likely)
    return layout, None


def find_marks(sample: Sample, layout: Layout, taken: Collection[int], highest: float) -> Finding:
    """Find the items, once the rows with an unmistakable label are set aside."""
    labels = [cells for p in layout.ids + layout.names if holds_text(cells := sample.cells(p))]
    added = np.concatenate([np.arange(0), *(cells_among(cells, PHRASES) for cells in labels)])
    finding = find_items(sample, taken, added, highest)
    texts = [str(sample.headers[p]) for p in finding.readings[-1]] if finding.readings else []
    seen = set(texts)
    # pandas calls a second "q1" "q1.1".
    if len(seen) < len(texts) or any(t.endswith(".1") and t[:-2] in seen for t in texts):
        return Finding(finding.readings, finding.doubtful or finding.readings[-1])
    return finding
