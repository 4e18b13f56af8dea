"""Settles a test's scale from its cells, or from the tables that the caller gave."""

from dataclasses import replace

import numpy as np

from pandas_mastery.estimators.irt.items import Items
from pandas_mastery.frames.source import Source
from pandas_mastery.reading import abilities
from pandas_mastery.reading.conversion import Conversion, ask_if_converted, spread_out
from pandas_mastery.reading.counting import Counts
from pandas_mastery.reading.item_scale import refuse_ticks, scale_of_items
from pandas_mastery.reading.keywords import Keywords
from pandas_mastery.reading.layout import Layout
from pandas_mastery.reading.parameters import Parameters
from pandas_mastery.reading.rules import refusal
from pandas_mastery.reading.scale import Scale
from pandas_mastery.reading.total_scale import scale_of_totals


def on_its_scale(
    source: Source, keywords: Keywords, layout: Layout, counts: Counts
) -> tuple[Counts, Scale, Items | None, Conversion | None]:
    """Return raw counts, their scale, any given items, and the table if it had been applied."""
    if layout.errors is not None:
        return counts, abilities.scale_with_errors(source, keywords, layout, counts), None, None
    table, headers = Conversion.of(keywords, layout), source.outline.headers
    name, is_applied = headers[layout.positions[0]], False
    if table is not None and not layout.itemised and not layout.is_ability:
        is_applied = table.is_applied(np.concatenate(counts.totals), keywords, name)
        counts = table.undone(counts) if is_applied else counts
        keywords = table.with_ends(keywords)
    elif table is not None and keywords.max_score is None and _lacks_a_maximum(counts):
        keywords = replace(keywords, max_score=float(table.raw[-1]))
    items = None
    if keywords.parameters is None or layout.labels is not None:
        scale = _find_scale(source, keywords, layout, counts)
    elif layout.itemised:
        names = layout.titles(headers, layout.forms[0])
        given = Parameters.of(keywords.parameters, layout.test, source.outline.names)
        items = given.of_items(names, layout.points[: len(names)])
        scale = with_steps_for(_find_scale(source, keywords, layout, counts), items)
    else:
        items = abilities.items_of_test(source, keywords, layout)
        scale = abilities.scale_without_items(source, keywords, layout, counts, items)
        if layout.is_ability and keywords.rows is None:
            abilities.ask_about_their_scale(counts.totals[0], items, name)
    if table is None:
        is_bare = not (layout.itemised or scale.right_wrong or keywords.reliability is None)
        if is_bare and keywords.conversion is None:
            ask_if_converted(counts, scale, name)
        return counts, scale, items, None
    scale = table.onto(scale)
    if is_applied:
        return spread_out(counts, scale), scale, items, table
    return counts, scale, items, None


def _lacks_a_maximum(counts: Counts) -> bool:
    """Whether the items have partial credit, and nothing says what they are worth."""
    is_mixed = counts.highest.max() > counts.lowest.min() + 0.02
    return bool(is_mixed and np.isnan(counts.out_of).any())


def with_steps_for(scale: Scale, items: Items) -> Scale:
    """Make a scale's steps fine enough for marks that its items have, but nobody earned."""
    if not scale.discrete or (scale.right_wrong and items.steps.max() <= 1):
        return scale
    return abilities.scale_of_marks(scale.low, scale.high, np.append(items.marks, scale.step))


def _find_scale(source: Source, keywords: Keywords, layout: Layout, counts: Counts) -> Scale:
    if layout.labels is not None:
        return Scale(0, len(layout.labels.names) - 1, labels=layout.labels)
    refuse, export = refusal(source, layout, layout.positions), layout.export
    if not layout.itemised:
        return scale_of_totals(keywords, counts, refuse)
    if keywords.max_score is None and export is None:
        refuse_ticks([source.outline.headers[p] for p in layout.positions], layout.points, counts)
    if keywords.max_score is None and export is not None and layout.total is not None:
        keywords = replace(keywords, max_score=export.max_score)
    return scale_of_items(keywords, counts, refuse)
