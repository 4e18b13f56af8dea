"""Completes a layout with what the keywords, the headers and an export state outright."""

from collections.abc import Hashable
from dataclasses import replace

import numpy as np

from pandas_mastery.errors import MasteryError, listing, show
from pandas_mastery.frames.headers import parse
from pandas_mastery.reading import named
from pandas_mastery.reading.keywords import Keywords, require_length
from pandas_mastery.reading.layout import Layout
from pandas_mastery.reading.parameters import Parameters
from pandas_mastery.reading.sample import Sample


def completed(
    layout: Layout, sample: Sample, keywords: Keywords, keys: dict[Hashable, int]
) -> Layout:
    """`layout` has its forms, and `keys` the columns that the call has another use for."""
    positions = layout.positions
    for role in ("counts", "sample_weight"):
        if keys.get(role) in positions:
            raise MasteryError(f"{role}= names {show(sample.names[keys[role]])}, which has marks.")
    if keywords.missing == "not-given" and not layout.itemised:
        raise MasteryError('missing="not-given" needs the items, and not their total.')
    points = {p: parse(sample.headers[p]).points for p in positions}
    layout = replace(layout, missing=keywords.missing, attempt=keys.get("attempt"))
    if layout.export is not None:
        points |= layout.export.points
        layout = _as_exported(layout, sample, keywords)
    if keywords.points is not None:
        points |= named.item_points(sample.headers, keywords.points, layout.forms)
    if keywords.parameters is not None and layout.itemised:
        points |= _points_of_parameters(layout, sample, keywords, points)
    if layout.attempt is not None and not layout.identity:
        raise MasteryError("attempt= needs to know who is who. Name that column with student=.")
    subtest_of = {}
    if keywords.subtests is not None:
        subtest_of = named.subtest_of_columns(sample.headers, keywords.subtests, keys.values())
        if lacking := [sample.headers[p] for p in positions if p not in subtest_of and points[p]]:
            raise MasteryError(
                f"No subtest has {listing(lacking)}. Put each of items= in one, or leave it out."
            )
    layout = replace(
        layout,
        points=np.array([points[p] for p in positions]),
        weights=keys.get("sample_weight"),
        subtest_of=subtest_of,
    ).without_worthless()
    if not layout.forms[0]:
        raise MasteryError("None of the items has any marks, or is worth any points.")
    require_length(len(layout.forms[0]))
    return layout


def _points_of_parameters(
    layout: Layout, sample: Sample, keywords: Keywords, points: dict[int, float]
) -> dict[int, float]:
    """What the table makes each item worth, where nothing else says. Two forms share one table."""
    places = [place for place, p in enumerate(layout.forms[0]) if points[p] != 0]
    first = [layout.forms[0][place] for place in places]
    stated = np.array([points[p] for p in first])
    table = Parameters.of(keywords.parameters, layout.test, sample.names)
    tops = table.of_items(layout.titles(sample.headers, first), stated).marks[:, -1]
    worths = np.where(np.isnan(stated), tops, stated).tolist()
    return {f[place]: w for f in layout.forms for place, w in zip(places, worths, strict=True)}


def _as_exported(layout: Layout, sample: Sample, keywords: Keywords) -> Layout:
    export, chosen = layout.export, set(layout.forms[0])
    assert export is not None
    if layout.attempt is None and keywords.rows is None and layout.identity:
        layout = replace(layout, attempt=export.attempt)
    if not layout.itemised or len(layout.forms) > 1 or not chosen <= export.points.keys():
        return layout
    if export.is_pool and layout.missing is None:
        layout = replace(layout, missing="not-given")
    counted = {p for p, worth in export.points.items() if worth and p not in sample.unused}
    is_whole_quiz = chosen >= counted and keywords.points is None
    return replace(layout, total=export.total) if is_whole_quiz else layout
