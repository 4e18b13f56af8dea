"""Questions about which columns hold the marks."""

import math

import numpy as np
import pandas as pd

from pandas_mastery.errors import MasteryError, Question, listing, literal, show
from pandas_mastery.frames.cells import distinct_cells, read_numbers
from pandas_mastery.frames.columns import items_argument
from pandas_mastery.frames.headers import parse
from pandas_mastery.reading.decision_labels import are_decisions
from pandas_mastery.reading.exports import Export
from pandas_mastery.reading.keywords import Keywords
from pandas_mastery.reading.sample import Sample

Offer = tuple[str, str]


def items(
    sample: Sample,
    readings: list[list[int]],
    doubtful: list[int],
    open_: list[int],
    keywords: Keywords,
) -> MasteryError:
    headers = sample.headers
    if not len(sample.part.frame) or not open_:
        return MasteryError("The frame has no students, or no columns.")
    if (repeated := pd.Index([str(headers[p]) for p in doubtful], dtype=object)).has_duplicates:
        return _repeated(sample, repeated[repeated.duplicated()].unique().tolist(), readings[-1])
    most = keywords.maximum or math.inf
    readings = readings[:1] + [each for each in readings[1:] if _is_sensible(sample, each, most)]
    offers = [_items_offer(sample, reading, keywords) for reading in readings]
    numeric = [p for p in open_ if sample.holds_numbers(p)]
    if (
        len(readings) > 2
        and len(readings[0]) == len(readings[1])
        and not {*readings[0]} & {*readings[1]}
    ):
        forms = ", ".join(items_argument(headers, reading) for reading in readings[:2])
        maximum = _maximum(sample, readings[0], keywords)[1]
        offers.append(("If the first two are two sittings", f"forms=[{forms}]{maximum}"))
    if len(readings) == 1 and len(readings[0]) == 2 and keywords.n_items is None:
        top = max(_highest(sample, [p]) for p in readings[0])
        pair = f"forms={[headers[p] for p in readings[0]]}"
        pair += "" if keywords.max_score else f", max_score={math.ceil(top)}"
        offers += [("If they are two sittings' scores (check the maximum)", pair)] * (top > 1)
    likely = set(readings[0]) if readings else set()
    if outside := [headers[p] for p in doubtful if p not in likely]:
        finding = f"Cannot tell whether the items include {listing(outside)}."
    else:
        finding = f"Nothing shows whether {listing([headers[p] for p in doubtful])} are the items."
    answers = [p for p in open_ if p not in numeric and 1 < _variety(sample, p) <= 8]
    if len(answers) > 1 and (not readings or set(answers) & set(doubtful)):
        text = unscored(
            [headers[p] for p in answers], distinct_cells(sample.cells(answers[0]))[1][0]
        )
        finding = f"{finding} {text}" if readings else str(text)
        if len(answers) == 2 and are_decisions(sample.frame(answers)):
            offers += two_columns(sample, answers).offers[:1]
    elif not readings:
        finding = f"Found no items among {listing([headers[p] for p in open_])}."
    if len(likely) < 8:
        offers += _frequency_offers(sample, numeric, keywords)
        scores = [p for p in numeric if _could_be_score(sample, p, min(most, 200))]
        offers += [_score_offer(sample, p, keywords) for p in scores[-2:]]
    if not offers and len(answers) < 2:
        finding += " Name them with items=, a column of totals with score=, or two with forms=."
    return Question(finding, offers)


def unscored(names: list[object], example: object) -> MasteryError:
    """The refusal for columns that hold answers rather than marks."""
    return MasteryError(
        f"{listing(names, most=3)} hold text such as {show(example)}, not marks. If these are "
        "answers, score them first with df.mastery.score(key=...)."
    )


def two_columns(sample: Sample, pair: list[int]) -> Question:
    names = [sample.headers[p] for p in pair]
    offers = [("If they are two sittings or raters", f"forms={names}")]
    if all(map(sample.holds_numbers, pair)):
        offers.append(("If they are a test of two items", f"items={names}"))
    return Question(f"{listing(names)} may be two decisions about each student.", offers)


def assignments(sample: Sample, export: Export, keywords: Keywords) -> Question:
    positions = list(export.points)
    listed = listing([sample.headers[p] for p in positions])
    offers = [
        ("If all are items of one test", f"items={items_argument(sample.headers, positions)}")
    ]
    if sample.holds_numbers(positions[-1]):
        score = f"score={literal(sample.headers[positions[-1]])}"
        known = keywords.reliability is not None or keywords.n_items is not None
        offers.append(
            ("If the test is one of them", score)
            if known
            else (
                "If the test is one of them (put its own reliability)",
                f"{score}, reliability=0.8",
            )
        )
    return Question(
        f"The columns of a {export.product} gradebook are assignments: {listed}. Name those that "
        "make up the test.",
        offers,
    )


def _repeated(sample: Sample, names: list[str], everything: list[int]) -> Question:
    return Question(
        f"Several columns are headed {listing(names)}, as when two sittings are joined.",
        [
            ("If they are one test", f"items={items_argument(sample.headers, everything)}"),
            ("For the first of each", "df.loc[:, ~df.columns.duplicated()]"),
            ("For the last", 'df.loc[:, ~df.columns.duplicated(keep="last")]'),
        ],
    )


def _items_offer(sample: Sample, reading: list[int], keywords: Keywords) -> Offer:
    first, last = (show(sample.headers[p]) for p in (reading[0], reading[-1]))
    caution, maximum = _maximum(sample, reading, keywords)
    return (
        f"For the {len(reading)} from {first} to {last}{caution}",
        f"items={items_argument(sample.headers, reading)}{maximum}",
    )


def _maximum(sample: Sample, reading: list[int], keywords: Keywords) -> tuple[str, str]:
    """Partial credit needs the test's total too, of which the marks show only the least."""
    values = sample.values(reading)
    is_stated = not any(math.isnan(parse(sample.headers[p]).points) for p in reading)
    if keywords.max_score is not None or is_stated or len(np.unique(values[values > 0])) <= 1:
        return "", ""
    return " (check the maximum)", f", max_score={_highest(sample, reading):.10g}"


def _is_sensible(sample: Sample, reading: list[int], most: float) -> bool:
    """Marks vary, and stay within the test's total."""
    return bool(np.nanstd(sample.values(reading)) > 0 and _highest(sample, reading) <= most + 0.1)


def _highest(sample: Sample, reading: list[int]) -> float:
    return float(
        sum(np.fmax.reduce(read_numbers(sample.part.column(p)).values, initial=0) for p in reading)
    )


def _variety(sample: Sample, position: int) -> int:
    return len(distinct_cells(sample.cells(position))[1])


def _could_be_score(sample: Sample, position: int, most: float) -> bool:
    values = sample.values([position])[0]
    values = np.sort(values[np.isfinite(values)])
    counts_rows = len(values) > 5 and (np.diff(values) == 1).all()
    is_in_range = len(values) and values[0] >= 0 and 2 < values[-1] <= most
    return bool(
        is_in_range
        and not counts_rows
        and parse(sample.headers[position]).words not in ((), ("id",))
    )


def _frequency_offers(sample: Sample, numeric: list[int], keywords: Keywords) -> list[Offer]:
    """A column that runs from 0 up may number the rows, or list the scores that others count."""
    if len(numeric) < 2 or keywords.counts is not None or keywords.maximum is not None:
        return []
    scores, *others = sample.values(numeric[:3])
    name, top = sample.headers[numeric[0]], len(scores) - 1
    is_listed = top > 2 and np.array_equal(np.sort(scores), np.arange(top + 1))
    if not is_listed or parse(name).words in ((), ("id",), ("index",), ("unnamed",)):
        return []
    return [
        (
            f"If each row is a score, and {show(sample.headers[p])} counts its students",
            f"score={literal(name)}, counts={literal(sample.headers[p])}, n_items={top}",
        )
        for p, counts in zip(numeric[1:], others, strict=False)
        if (counts >= 0).all() and counts.any()
    ]


def _score_offer(sample: Sample, position: int, keywords: Keywords) -> Offer:
    name, numbers = sample.headers[position], read_numbers(sample.cells(position))
    highest, code = np.fmax(np.nanmax(numbers.values), numbers.out_of), f"score={literal(name)}"
    if keywords.n_items is not None or keywords.reliability is not None:
        return f"If {show(name)} is the test's score", code
    if (numbers.values % 1 > 0).any() or keywords.max_score is not None:
        maximum = "" if keywords.max_score else f", max_score={math.ceil(highest)}"
        return (
            f"If {show(name)} is the score (put the test's own figures)",
            f"{code}{maximum}, reliability=0.8",
        )
    return (
        f"If {show(name)} counts right answers (put the test's own length)",
        f"{code}, n_items={highest:g}",
    )
