"""What a column's cells may hold. The counts only screen; pandera finds the cells."""

import math
from collections.abc import Callable, Iterable
from typing import NamedTuple, NoReturn, Protocol

import numpy as np
import pandas as pd

from pandas_mastery.arrays import Mask
from pandas_mastery.errors import Question, listing, show
from pandas_mastery.frames.cells import Cells, read_numbers
from pandas_mastery.frames.source import Part, Source
from pandas_mastery.reading.layout import Layout
from pandas_mastery.reading.sheet import sheet_of

_SHOWN = 3  # columns, and cells in each


class Rule(NamedTuple):
    """Every cell is a number from `low` to `high` or, if that is allowed, a blank."""

    low: float = -math.inf
    high: float = math.inf
    step: float = 0  # from `low`, if the numbers go in steps
    slack: float = 1e-6
    allows_blanks: bool = True
    allows_thousands: bool = False  # "1,200" is 1.2, since no item is worth 1200

    def passes(self, cells: Cells) -> Mask:
        numbers = read_numbers(cells, thousands=not self.allows_thousands)
        values = numbers.values
        good = (values >= self.low - self.slack) & (values <= self.high + self.slack)
        if self.step:
            steps = (values - self.low) / self.step
            good &= np.abs(steps - np.rint(steps)) * self.step <= self.slack
        return np.asarray(good | (np.isnan(values) & ~numbers.unreadable & self.allows_blanks))


class Refuse(Protocol):
    def __call__(
        self, columns: Mask, rule: Rule | list[Rule], problem: str, fix: str,
        offers: Iterable[tuple[str, str]] = (),
    ) -> NoReturn:  # fmt: skip
        """Name the cells of the screened columns that break their rule."""


class BadCellsError(Question):
    """`find` gives a part's bad cells in full, as a mask for each column's position."""

    find: Callable[[Part], dict[int, Mask]]

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return Question, (self.finding, self.offers)


def refusal(source: Source, layout: Layout, positions: list[int]) -> Refuse:
    """Return the way to refuse cells of these columns."""

    def refuse(
        columns: Mask, rule: Rule | list[Rule], problem: str, fix: str,
        offers: Iterable[tuple[str, str]] = (),
    ) -> NoReturn:  # fmt: skip
        each = rule if isinstance(rule, list) else [rule] * len(positions)
        rules = {positions[i]: each[i] for i in np.flatnonzero(columns)}
        names, first = source.outline.names, dict(list(rules.items())[:_SHOWN])
        found = source.fold(lambda part: _first_cases(part, layout, first), _add_cases)
        lines = [
            f"  column {show(names[position])} has {', '.join(cases[:_SHOWN])}"
            + (f" and {count - _SHOWN:,} more" if count > _SHOWN else "")
            for position, (count, cases) in found.items()
            if count
        ]
        if others := [names[p] for p in rules if p not in first]:
            lines.append(f"  and likewise {listing(others, most=2)}")
        error = BadCellsError("\n".join([f"{problem}:", *lines, fix]), offers)
        error.find = lambda part: _failures(part, layout, rules)
        raise error

    return refuse


def _failures(part: Part, layout: Layout, rules: dict[int, Rule]) -> dict[int, Mask]:
    from pandas_mastery.schemas.cells import failing  # clean input never pays for pandera

    own = part.where(layout.test)
    rows = np.arange(len(part.frame))[own.rows][sheet_of(part, layout).present]
    columns = {position: part.column(position)[rows] for position in rules}
    masks = {position: np.zeros(len(part.frame), dtype=np.bool_) for position in rules}
    for position, failed in failing(columns, rules).items():
        masks[position][rows[failed]] = True
    return masks


def _first_cases(
    part: Part, layout: Layout, rules: dict[int, Rule]
) -> dict[int, tuple[int, list[str]]]:
    found = {}
    for position, mask in _failures(part, layout, rules).items():
        rows, cells = np.flatnonzero(mask), part.column(position)
        cases = [f"{_cell(cells[r])} in row {show(part.frame.index[r])}" for r in rows[:_SHOWN]]
        found[position] = len(rows), cases
    return found


def _add_cases(parts: list[dict[int, tuple[int, list[str]]]]) -> dict[int, tuple[int, list[str]]]:
    return {
        p: (sum(part[p][0] for part in parts), [c for part in parts for c in part[p][1]][:_SHOWN])
        for p in parts[0]
    }


def _cell(value: object) -> str:
    return "a blank" if pd.api.types.is_scalar(value) and pd.isna(value) else show(value)
