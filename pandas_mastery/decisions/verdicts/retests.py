"""Finds, checks and reads the columns of second scores that `retest=` names."""

from collections.abc import Hashable, Mapping
from functools import partial
from typing import NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from pandas_mastery.arrays import Floats
from pandas_mastery.errors import MasteryError, show
from pandas_mastery.frames.cells import read_numbers
from pandas_mastery.frames.columns import find_column
from pandas_mastery.frames.source import Part
from pandas_mastery.reading.exam import Exam
from pandas_mastery.reading.layout import Layout
from pandas_mastery.reading.rules import Rule, refusal
from pandas_mastery.reading.scale import Scale
from pandas_mastery.reading.sheet import ROUNDING, sheet_of

Retest: TypeAlias = Hashable | Mapping[Hashable, Hashable]

# So many students do not all score 0 or 1 on a test out of this many points.
_FLAGGED, _LONG_TEST = 10, 8


def retest_names(retest: Retest) -> list[Hashable]:
    names = list(retest.values()) if isinstance(retest, Mapping) else [retest]
    if strays := [name for name in names if not isinstance(name, Hashable)]:
        raise MasteryError(
            f"retest= takes a column, or a dict from subtest to column, not {show(strays[0])}."
        )
    return [name for name in names if name is not None]


def retest_column(exam: Exam, name: Hashable) -> int | None:
    """The position of an exam's second scores, which are found to be on its scale."""
    if name is None:
        return None
    if exam.keywords.has_table or exam.layout.is_taken_as_true:
        raise MasteryError(
            "retest= needs raw scores, so it cannot go with conversion=, se= or theta=."
        )
    source, scale = exam.source, exam.scale
    position = find_column(source.outline.names, name, "retest")
    if position in exam.layout.positions:
        raise MasteryError(
            f"retest={show(name)} was read as part of the first test. Leave it out of items=."
        )
    step, slack = (scale.step, ROUNDING * scale.step * scale.top) if scale.right_wrong else (0, 0)
    rule = Rule(scale.low, scale.high, step, 1e-6 + min(slack, step / 4))
    found = source.fold(partial(_screen, exam.layout, position, rule), _add_screens)
    if found.is_boolean or (
        found.highest == 1 and found.n_scores >= _FLAGGED and scale.high >= _LONG_TEST
    ):
        raise MasteryError(
            f"retest={show(name)} holds flags, and not scores out of {scale.high:g}. Name the "
            "column of second scores, which is blank for those who were not retested."
        )
    if abs(found.out_of - scale.high) > 1e-6:
        raise MasteryError(
            f"retest={show(name)} is out of {found.out_of:g}, and the test is out of "
            f"{scale.high:g}. Give the second scores in the points of the first."
        )
    if found.has_bad_cells:
        problem = f"retest= takes scores from {scale.low:g} to {scale.high:g}"
        problem += f", in steps of {step:g}" * scale.right_wrong
        fix = "Correct them. Leave the cell blank for a student who was not retested."
        refusal(source, exam.layout, [position])(np.ones(1, dtype=np.bool_), rule, problem, fix)
    return position


class _Screen(NamedTuple):
    has_bad_cells: bool
    is_boolean: bool
    out_of: float
    highest: float
    n_scores: int


def _screen(layout: Layout, position: int, rule: Rule, part: Part) -> _Screen:
    cells = part.where(layout.test).column(position)[sheet_of(part, layout).present]
    numbers = read_numbers(cells)
    scores = numbers.values[np.isfinite(numbers.values)]
    return _Screen(
        has_bad_cells=not rule.passes(cells).all(),
        is_boolean=len(scores) > 0 and pd.api.types.infer_dtype(cells) == "boolean",
        out_of=numbers.out_of,
        highest=scores.max(initial=-np.inf),
        n_scores=len(scores),
    )


def _add_screens(parts: list[_Screen]) -> _Screen:
    bad, boolean, out_of, highest, n_scores = zip(*parts, strict=True)
    return _Screen(any(bad), any(boolean), np.fmax.reduce(out_of), max(highest), sum(n_scores))


def second_scores(part: Part, position: int, scale: Scale) -> Floats:
    """In steps, and NaN for those who were not retested."""
    steps = (read_numbers(part.column(position)).values - scale.low) / scale.step
    return np.asarray(np.clip(np.rint(steps) if scale.right_wrong else steps, 0, scale.top))
