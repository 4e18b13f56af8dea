"""Questions about frames whose rows may be attempts, responses, frequencies or items."""

import numpy as np
import pandas as pd

from pandas_mastery.arrays import Mask
from pandas_mastery.errors import Question, listing, literal, show
from pandas_mastery.frames.cells import distinct_cells, read_numbers
from pandas_mastery.frames.columns import items_argument
from pandas_mastery.reading.added_rows import attempt_order, student_codes
from pandas_mastery.reading.layout import Layout
from pandas_mastery.reading.questions.rows import EVERY_ROW, column_code
from pandas_mastery.reading.sample import Sample
from pandas_mastery.reading.sheet import sheet_of


def repeats(sample: Sample, layout: Layout, columns: list[int]) -> Question:
    whole = sample.source.in_hand
    part, names = whole.where(layout.test), [sample.names[p] for p in columns]
    present = sheet_of(whole, layout).present & (student_codes(part, columns) >= 0)

    def repeated(positions: list[int]) -> Mask:
        return pd.Series(student_codes(part, positions)[present]).duplicated().to_numpy()

    again = distinct_cells(part.column(columns[0])[present][repeated(columns)])[1]
    offers = []
    others = [p for p in range(len(sample.headers)) if p not in {*columns, *layout.positions}]
    for other in others[:20] if again else ():
        if len(distinct_cells(part.column(other))[1]) <= present.sum() / 2 and not (
            repeated([*columns, other]).any()
        ):
            offers += _told_apart(sample, layout, columns[0], other)
    if part.frame.astype(str).duplicated().any():
        offers.append(("If rows were pasted twice", "df.drop_duplicates()"))
    elif again and not pd.Series(part.column(columns[0])).dropna().duplicated().any():
        column = f"{column_code(sample, columns[0])}.str.strip().str.lower()"
        offers.append(("For each one's first row", f"df[~{column}.duplicated()]"))
    elif max(columns) < len(sample.headers):
        keys = [*part.groups.key_names, *([sample.names[layout.test[0]]] if layout.test else [])]
        offers.append(("For each one's first row", f"df.drop_duplicates({[*names, *keys]})"))
    example = f" ({listing(again, 3)})" if again else ""
    return Question(
        f"Several rows have the same {listing(names)}{example}, as with repeated attempts.",
        [*offers[-4:], EVERY_ROW],
    )


def long_data(
    sample: Sample, layout: Layout, student: int, item: int, marks: list[int], is_proved: bool
) -> Question:
    offers = [_long_offer(sample, student, item, mark) for mark in marks[:1]]
    if is_proved:
        offers = [*_told_apart(sample, layout, student, item), EVERY_ROW]
    return Question(
        f"Each {show(sample.names[student])} has a row for each {show(sample.names[item])}, so "
        f"the rows may not be students.{'' if is_proved else ' If they are, name the items.'}",
        offers,
    )


def _told_apart(sample: Sample, layout: Layout, student: int, other: int) -> list[tuple[str, str]]:
    """The readings of a column that tells one student's rows apart."""
    name, offers = literal(sample.names[other]), []
    if len(layout.positions) == 1:
        offers.append(_long_offer(sample, student, other, layout.positions[0]))
    if np.isfinite(attempt_order(sample.cells(other))).mean() > 0.9:
        who = "" if student in layout.identity else f", student={literal(sample.names[student])}"
        offers.append(("For each one's first attempt", f"attempt={name}{who}"))
    keys = [*sample.part.groups.key_names, sample.names[other]]
    return [*offers, ("For each sitting on its own", f"by={name if len(keys) == 1 else keys}")]


def _long_offer(sample: Sample, student: int, item: int, mark: int) -> tuple[str, str]:
    marks = pd.Series(read_numbers(sample.part.column(mark)).values)
    highest = marks.groupby(distinct_cells(sample.part.column(item))[0]).max().sum()
    is_partial = marks[marks > 0].nunique() > 1
    who, what, earned = (literal(sample.names[p]) for p in (student, item, mark))
    return (
        f"If a row is one response{' (check the maximum)' * is_partial}",
        f"df.mastery.read_long(student={who}, item={what}, mark={earned}"
        f"{f', max_score={highest:.10g}' * is_partial})",
    )


def frequencies(sample: Sample, layout: Layout, counts: list[int], is_proved: bool) -> Question:
    items = f", items={items_argument(sample.headers, layout.positions)}"
    items = "" if is_proved or not layout.itemised else items
    names = [sample.headers[p] for p in counts[:3]]
    offers = [
        (f"If {show(name)} counts students", f"counts={literal(name)}{items}") for name in names
    ]
    what = "pattern of marks" if layout.itemised else "score"
    offers.append((EVERY_ROW[0], EVERY_ROW[1] + items))
    return Question(f"No {what} comes twice, as in a frequency table.", offers)


def counted_series(sample: Sample) -> Question:
    return Question(
        f"A Series called {show(sample.names[0])} may hold how many students have each score of "
        "its index. A frame of the two takes score= and counts=.",
        [
            ("If so", "df.index.repeat(df).to_series(name='total').reset_index(drop=True)"),
            EVERY_ROW,
        ],
    )


def transposed(sample: Sample, position: int) -> Question:
    labels = sample.part.column(position)[:3].tolist()
    indexed = "" if position else f".set_index({literal(sample.names[0])})"
    indexed = ("" if sample.part.is_whole else ".compute()") + indexed
    return Question(
        f"The rows are labelled like items ({listing(labels)}), and not like students.",
        [("To transpose the frame", f"df{indexed}.T.add_prefix('item ')"), EVERY_ROW],
    )
