"""The schema of a frame that has been read."""

import math
from collections.abc import Hashable

import numpy as np
import pandera.pandas as pa

from pandas_mastery.frames.source import Part
from pandas_mastery.reading.abilities import ERROR_RULE
from pandas_mastery.reading.checking import item_points
from pandas_mastery.reading.exam import Exam
from pandas_mastery.reading.layout import Layout
from pandas_mastery.reading.rules import Rule
from pandas_mastery.reading.sheet import ROUNDING, sheet_of
from pandas_mastery.schemas.cells import schema_of


def schema_for(exams: list[Exam]) -> pa.DataFrameSchema:
    rules: dict[Hashable, Rule] = {}
    besides: dict[Hashable, set[str]] = {}
    for exam in exams:
        headers, layout = exam.source.outline.headers, exam.layout
        if layout.labels is not None:
            return _decisions(exam)
        spare = exam.source.fold(
            lambda part, layout=layout: _other_cells(part, layout),  # type: ignore[misc]
            lambda parts: [set().union(*column) for column in zip(*parts, strict=True)],
        )
        for position, rule, cells in zip(layout.positions, _rules(exam), spare, strict=True):
            name = headers[position]
            if (known := rules.setdefault(name, rule)) != rule:  # tests may share a column
                rules[name] = Rule(min(known.low, rule.low), max(known.high, rule.high))
            odd = np.array(sorted(cells), dtype=object)
            besides.setdefault(name, set()).update(odd[~rules[name].passes(odd)])
        if layout.errors is not None:  # which an absent student lacks
            rules[headers[layout.errors]] = ERROR_RULE._replace(allows_blanks=True)
    return schema_of(rules, besides)


def _rules(exam: Exam) -> list[Rule]:
    scale, n_forms = exam.scale, len(exam.layout.forms)
    high = math.inf if math.isnan(scale.high) else scale.high
    if exam.layout.is_taken_as_true:
        return [Rule()]
    if exam.conversion_undone is not None:
        return [Rule(float(exam.conversion_undone.scaled[0]), scale.reported_high)] * n_forms
    if not exam.layout.itemised:
        is_exact = scale.right_wrong and scale.written is None
        return [
            Rule(scale.low, high, scale.step * is_exact, 0.02 * scale.step * scale.right_wrong)
        ] * n_forms
    points = item_points(exam)
    tops = (
        np.fmin(exam.counts.out_of, high).tolist() if points is None else points.tolist() * n_forms
    )
    allows_blanks = exam.layout.missing != "raise"
    return [
        Rule(min(scale.low, 0), top, top * scale.right_wrong, 2.2 * ROUNDING, allows_blanks, True)
        for top in tops
    ]


def _other_cells(part: Part, layout: Layout) -> list[set[str]]:
    """What each column holds in the rows that are no students."""
    others, part = ~sheet_of(part, layout).present, part.where(layout.test)
    return [set(map(str, part.column(p)[others].tolist())) for p in layout.positions]


def _decisions(exam: Exam) -> pa.DataFrameSchema:
    """Two columns of labels may hold those that they hold now."""
    positions, headers = exam.layout.positions, exam.source.outline.headers
    labels: set[Hashable] = exam.source.fold(
        lambda part: {cell for p in positions for cell in part.frame.iloc[:, p].dropna().tolist()},
        lambda parts: set().union(*parts),
    )
    allowed = pa.Check.isin(sorted(labels, key=str))
    return pa.DataFrameSchema(
        {headers[p]: pa.Column(checks=allowed, nullable=True) for p in positions}
    )
