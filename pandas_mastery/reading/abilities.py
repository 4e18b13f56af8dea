"""Scores that are taken as true: those with `se=`, and the abilities of `theta=`.

Few students share such a score, so a row in memory is a cell of its own, and is not sorted.
"""

import math
from collections.abc import Callable, Hashable
from dataclasses import replace
from itertools import compress

import numpy as np

from pandas_mastery.arrays import Floats, Ints
from pandas_mastery.errors import MasteryError, Question, show
from pandas_mastery.estimators.irt.items import Items
from pandas_mastery.frames.cells import blank_cells, read_numbers
from pandas_mastery.frames.source import Part, Source
from pandas_mastery.reading import counting
from pandas_mastery.reading.counting import Counts
from pandas_mastery.reading.keywords import Keywords
from pandas_mastery.reading.layout import Layout
from pandas_mastery.reading.parameters import Parameters
from pandas_mastery.reading.rules import Rule, refusal
from pandas_mastery.reading.scale import Scale, stepped_scale
from pandas_mastery.reading.sheet import Sheet, sheet_of
from pandas_mastery.reading.total_scale import check_range

ERROR_RULE = Rule(low=1e-100, slack=0, allows_blanks=False, allows_thousands=True)
MOST_STEPS = 5000
_FARTHEST, _FEWEST, _SAMPLED = 15, 8, 1000  # interquartile ranges, and students to find them from
_LARGEST_ERROR = 5  # interquartile ranges of the scores
_AT_AN_END = 0.005  # of the range of true scores
_IF_REAL = [("If they are real", 'rows="all"')]


def count(part: Part, layout: Layout) -> Counts:
    """As `counting.count`. With `se=`, the errors are a second array of totals."""
    sheet = sheet_of(part, layout)
    nothing = replace(sheet.forms[0], points=np.zeros(sheet.forms[0].points.shape, np.uint8))
    counts = counting.count(replace(sheet, forms=[nothing]), itemised=False)
    mass = np.ones(len(sheet.present)) if sheet.mass is None else sheet.mass
    counted = sheet.present & (mass > 0)
    rows: Ints | slice = slice(None)
    if sheet.groups.keys is not None or not counted.all():
        rows = np.flatnonzero(counted)
        rows = rows[np.argsort(sheet.groups.codes[rows], kind="stable")]
    totals = [values[rows] for values in _values(part, layout, sheet)]
    return replace(
        counts,
        group=sheet.groups.codes[rows],
        totals=totals,
        count=mass[rows],
        highest=totals[0].max(initial=0, keepdims=True),
    )


def _values(part: Part, layout: Layout, sheet: Sheet) -> list[Floats]:
    scores = np.asarray(sheet.forms[0].points[0], dtype=np.float64)
    if layout.errors is None:
        return [scores]
    errors = read_numbers(part.where(layout.test).column(layout.errors), thousands=False).values
    return [scores, np.fmax(errors, 0)]  # a blank is refused as a 0 is


def cell_finder(layout: Layout, totals: list[Floats]) -> Callable[[Part], Ints]:
    """Gives each row a cell with its score and error. Its group has no bearing on its chances."""

    def joined(values: list[Floats]) -> np.ndarray:
        return values[0] if len(values) == 1 else values[0] + 1j * values[1]

    keys, cells = np.unique(joined(totals), return_index=True)

    def find(part: Part) -> Ints:
        sheet = sheet_of(part, layout)
        wanted = joined(_values(part, layout, sheet))
        found = np.minimum(keys.searchsorted(wanted), len(keys) - 1)
        everyone = np.full(len(part.frame), -1)
        is_known = sheet.present & (keys[found] == wanted)
        everyone[part.where(layout.test).rows] = np.where(is_known, cells[found], -1)
        return everyone

    return find


def ask_about_codes(source: Source, layout: Layout, counts: Counts) -> None:
    """A scale with no ends cannot refuse a 999 that means absent, so far scores are asked about."""
    scores = counts.totals[0]
    if len(scores) < _FEWEST:
        return
    some = np.sort(scores[:: max(len(scores) // _SAMPLED, 1)])
    lower, upper = some[len(some) // 4], some[-1 - len(some) // 4]
    low, high = lower - _FARTHEST * (upper - lower), upper + _FARTHEST * (upper - lower)
    if low < high and (scores.min() < low or scores.max() > high):
        refusal(source, layout, layout.positions)(
            np.ones(1, dtype=np.bool_),
            Rule(low, high, slack=0),
            "Some scores are very far from the rest",
            "Blank them if they are codes.",
            _IF_REAL,
        )
    most = _LARGEST_ERROR * (upper - lower)
    if layout.errors is not None and 0 < most < counts.totals[1].max():
        refusal(source, layout, [layout.errors])(
            np.ones(1, dtype=np.bool_),
            Rule(high=most, slack=0, allows_thousands=True),
            "Some standard errors are far wider than the scores",
            "Blank those students' scores if these are codes.",
            _IF_REAL,
        )


def scale_with_errors(source: Source, keywords: Keywords, layout: Layout, counts: Counts) -> Scale:
    assert layout.errors is not None
    if counts.totals[1].min() < ERROR_RULE.low:
        refusal(source, layout, [layout.errors])(
            np.ones(1, dtype=np.bool_),
            ERROR_RULE,
            "Each score needs a standard error above 0, but",
            "Correct them, or blank those students' scores.",
        )
    if keywords.maximum is not None or keywords.min_score:
        low, high = keywords.min_score or -math.inf, keywords.maximum or math.nan
        refuse = refusal(source, layout, layout.positions)
        check_range(low, high, 1e-9, replace(counts, totals=counts.totals[:1]), refuse)
    return Scale(0, math.nan, discrete=False, is_unbounded=True)


def items_of_test(source: Source, keywords: Keywords, layout: Layout) -> Items:
    """The table's rows that have a column of marks beside the score; with none, all its rows."""
    table = Parameters.of(keywords.parameters, layout.test, source.outline.names)
    rows = dict(enumerate(table.rows_of(source.outline.headers)))
    named = [p for p, row in rows.items() if row is not None and p not in layout.positions]
    if not named or keywords.length == len(table.names):
        return table.whole_test()
    has_marks = source.fold(
        lambda part: [not blank_cells(part.where(layout.test).column(p)).all() for p in named],
        lambda parts: np.any(parts, axis=0).tolist(),
    )
    given = np.unique([rows[p] for p in compress(named, has_marks)])
    return table.items.take(given) if len(given) else table.whole_test()


def ask_about_their_scale(thetas: Floats, items: Items, name: Hashable) -> None:
    """Abilities on another scale than the items' put most students at an end of the test."""
    middle, *ends = items.true_scores(np.array([np.median(thetas), -1e9, 1e9]))
    if len(thetas) >= _FEWEST and np.abs(middle - ends).min() < _AT_AN_END * np.ptp(ends):
        raise Question(
            f"By parameters=, half of the abilities in {show(name)} would get every item right, or "
            "every item wrong. Put them on the parameters' scale, or pass totals as score=.",
            [("If they are on that scale", 'rows="all"')],
        )


def scale_without_items(
    source: Source, keywords: Keywords, layout: Layout, counts: Counts, items: Items
) -> Scale:
    """The raw scale of a parameter table, for a frame that has only totals or thetas."""
    scale, n_items = _scale_of(items), len(items.slopes)
    is_other = keywords.maximum is not None and not math.isclose(keywords.maximum, scale.high)
    if is_other or keywords.length not in (None, n_items):
        raise MasteryError(
            f"parameters= has {n_items} items, worth {scale.high:g} in all, which n_items=, "
            "max_score= or conversion= contradicts. Without item columns, every row is in the test."
        )
    rule = Rule(scale.low, scale.high, scale.step)
    bad = np.array([not layout.is_ability and not rule.passes(x).all() for x in counts.totals])
    if bad.any():
        refusal(source, layout, layout.positions)(
            bad,
            rule,
            f"Raw scores on these items go from {scale.low:g} to {scale.high:g} in steps of "
            f"{scale.step:g}, but",
            "For abilities pass theta= in place of score=, and for scale scores add conversion=.",
        )
    return replace(scale, from_abilities=layout.is_ability)


def _scale_of(items: Items) -> Scale:
    marks = items.marks[items.steps > 0]
    worth = float(items.marks.max())
    if not items.marks[:, 0].any() and (marks[:, 1] == worth).all():
        return Scale(0, round(items.top, 9), worth, right_wrong=True)
    low = min(float(items.marks[:, 0].sum()), 0)
    scale = scale_of_marks(low, round(items.top, 9), items.marks.ravel())
    require_steps(scale)
    return scale


def scale_of_marks(low: float, high: float, marks: Floats) -> Scale:
    """The scale whose step divides all these marks."""
    return stepped_scale(low, high, low + marks, marks)


def require_steps(scale: Scale) -> None:
    if not scale.discrete or scale.top > MOST_STEPS:
        raise MasteryError(
            "Lee's method adds up marks that go in whole, half, quarter or tenth points, with up "
            f"to {MOST_STEPS:,} steps in all. Round the items' points."
        )


def round_cuts(scores: Floats) -> Floats:
    """Some dozens of round scores that span all but the furthest students."""
    low, high = np.quantile(scores, [0.002, 0.998])
    least = max(high - low, 1e-6 * max(abs(high), 1)) / 60
    steps = 10 ** np.floor(np.log10(least)) * np.array([1, 2, 5, 10])
    step = steps[steps >= least][0]
    return np.asarray((np.arange(np.floor(low / step), np.ceil(high / step) + 1) * step).round(12))
