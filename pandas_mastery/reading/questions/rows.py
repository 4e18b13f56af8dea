"""Questions about rows that may be no students."""

from pandas_mastery.errors import Question, listing, literal, show
from pandas_mastery.frames.cells import blank_cells, distinct_cells, holds_text
from pandas_mastery.frames.columns import items_argument
from pandas_mastery.reading.layout import Layout
from pandas_mastery.reading.oddities import Row
from pandas_mastery.reading.sample import Sample

EVERY_ROW = ("If every row is another student", 'rows="all"')


def column_code(sample: Sample, position: int) -> str:
    level = position - len(sample.headers)
    if level >= 0:
        is_only = len(sample.names) == len(sample.headers) + 1
        return "df.index" if is_only else f"df.index.get_level_values({level})"
    return f"df[{literal(sample.headers[position])}]"


def nameless(sample: Sample, position: int, rows: list[Row]) -> Question:
    column, cells = column_code(sample, position), sample.part.column(position)
    spelt = distinct_cells(cells[blank_cells(cells)])[1]
    others = f" & ~{column}.isin({spelt})" if spelt else ""
    name = "label" if sample.names[position] is None else show(sample.names[position])
    return Question(
        f"There are marks but no {name} in row {_named(rows)}.",
        [("If those are no students", f"df[~{column}.isna(){others}]"), EVERY_ROW],
    )


def doubtful_rows(sample: Sample, layout: Layout, rows: list[Row]) -> Question:
    return Question(
        f"The marks in row {_named(rows)} look like maxima, means or other statistics.",
        [("If those are no students", without(sample, layout, rows)), EVERY_ROW],
    )


def wrong_key(sample: Sample, layout: Layout, row: Row) -> Question:
    items = items_argument(sample.headers, layout.positions)
    return Question(
        f"The key in row {_named([row])} has a 0, so the cells may be answers and not marks.",
        [
            (
                "If they are answers",
                f"df.mastery.score(key=df.iloc[{row.place}, {layout.positions}].tolist(), "
                f"items={items})",
            ),
            ("If they are marks", 'rows="all"'),
        ],
    )


def misgraded(sample: Sample, layout: Layout, rows: list[Row]) -> Question:
    assert layout.total is not None
    assert layout.export is not None
    total, items = sample.headers[layout.total], items_argument(sample.headers, layout.positions)
    maximum = f", max_score={layout.export.max_score or layout.points.sum():g}"
    return Question(
        f"{show(total)} is not the sum of the marks in row {_named(rows)}, as when a grade has "
        "been changed by hand.",
        [
            ("To go by the marks", f"items={items}"),
            (
                "To go by the grade (put the test's own reliability)",
                f"score={literal(total)}{maximum}, reliability=0.8",
            ),
        ],
    )


def without(sample: Sample, layout: Layout, rows: list[Row]) -> str:
    """Write the frame without these rows: by their names if they have any, which Dask can do."""
    whole, labels = sample.source.in_hand, {row.label for row in rows}
    for position in layout.ids + layout.names:
        cells = whole.column(position).tolist() if holds_text(whole.column(position)) else []
        own = [cell for cell in cells if isinstance(cell, str) and cell.strip() in labels]
        if {cell.strip() for cell in own} == labels and len(labels) <= 10:
            return f"df[~{column_code(sample, position)}.isin({list(dict.fromkeys(own))})]"
    index = [row.index for row in rows]
    if not whole.is_whole:
        return f"df[~df.index.isin([{', '.join(map(literal, index))}])]"
    if whole.frame.index.is_unique and all(isinstance(label, int | str) for label in index):
        return f"df.drop(index={index})"
    return f"df.iloc[[row for row in range(len(df)) if row not in {[row.place for row in rows]}]]"


def _named(rows: list[Row]) -> str:
    labels = [row.label for row in rows if row.label]
    called = f" ({listing(dict.fromkeys(labels), 3)})" if labels else ""
    return listing([row.index for row in rows], 3) + called
