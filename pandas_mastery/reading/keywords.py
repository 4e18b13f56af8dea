"""The keywords that say what a frame holds, and their checks. `read` documents them."""

import re
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias, TypedDict

import pandas as pd

from pandas_mastery.errors import (
    MasteryError,
    listing,
    require_choice,
    require_number,
    require_whole,
    show,
)
from pandas_mastery.estimators.tally import MOST_ITEMS
from pandas_mastery.frames.groups import By, Series

Columns: TypeAlias = Iterable[Hashable] | str | re.Pattern[str]
Missing: TypeAlias = Literal["wrong", "drop", "raise", "not-given"]
Numbers: TypeAlias = Mapping[Any, float] | Series
Table: TypeAlias = Series | Mapping[Any, Any] | Sequence[float]
ParameterTable: TypeAlias = pd.DataFrame | Mapping[Any, Any]
Subtests: TypeAlias = Mapping[Any, Columns] | Series


class UngroupedReading(TypedDict, total=False):
    """The reading keywords as type checkers see them. `Keywords` holds the defaults."""

    items: Columns | None
    score: Hashable
    forms: Sequence[Hashable | Columns] | None
    points: Iterable[float] | Numbers | None
    n_items: int | str | None
    max_score: float | str | None
    min_score: float
    reliability: float | Numbers | None
    conversion: Table | Literal[False] | None
    se: Hashable
    parameters: ParameterTable | None
    theta: Hashable
    missing: Missing | None
    rows: Literal["all"] | None
    student: Hashable
    attempt: Hashable
    test: Hashable
    subtests: Subtests | None
    counts: Hashable
    sample_weight: Hashable
    ddof: int


class Reading(UngroupedReading, total=False):
    by: By


@dataclass
class Keywords:
    items: Columns | None = None
    score: Hashable = None
    forms: Sequence[Hashable | Columns] | None = None
    points: Iterable[float] | Numbers | None = None
    n_items: int | str | None = None
    max_score: float | str | None = None
    min_score: float = 0
    reliability: float | Numbers | None = None
    conversion: Table | Literal[False] | None = None
    se: Hashable = None
    parameters: ParameterTable | None = None
    theta: Hashable = None
    missing: Missing | None = None
    rows: Literal["all"] | None = None
    student: Hashable = None
    attempt: Hashable = None
    test: Hashable = None
    subtests: Subtests | None = None
    counts: Hashable = None
    sample_weight: Hashable = None
    ddof: int = 1
    by: By = None

    def __post_init__(self) -> None:
        for first, second in _EXCLUSIVE:
            if getattr(self, first) is not None and getattr(self, second) is not None:
                raise MasteryError(f"Pass {first}= or {second}=, not both.")
        for other in ("se", "subtests") if self.has_table else ():
            if getattr(self, other) is not None:
                raise MasteryError(f"Pass conversion= or {other}=, not both.")
        if self.theta is not None and self.parameters is None:
            raise MasteryError(
                "theta= needs the items' parameters=. For abilities that have standard errors, "
                "pass score= and se=."
            )
        require_choice("missing", self.missing, ("wrong", "drop", "raise", "not-given", None))
        require_choice("rows", self.rows, ("all", None))
        self.ddof = require_whole("ddof", self.ddof, least=0)
        if self.ddof > 1:
            raise MasteryError("ddof= is 1 for a sample, or 0 for a whole population.")
        self.min_score = require_number("min_score", self.min_score)
        if self.subtests is not None and self.min_score:
            raise MasteryError("With subtests=, scores start at 0. Leave min_score= out.")
        if self.n_items is not None and not self._names_a_column(self.n_items):
            self.n_items = require_length(require_whole("n_items", self.n_items))
        if self.max_score is not None and not self._names_a_column(self.max_score):
            self.max_score = require_number("max_score", self.max_score)
            if not 1e-6 <= self.max_score - self.min_score <= 1e9:
                raise MasteryError(
                    f"max_score={show(self.max_score)} must be above min_score="
                    f"{show(self.min_score)}, by no more than 10^9."
                )
        if isinstance(self.reliability, Mapping | pd.Series):
            self.reliability = {key: _share(value) for key, value in self.reliability.items()}
        elif self.reliability is not None:
            self.reliability = _share(self.reliability)

    def _names_a_column(self, given: object) -> bool:
        return self.test is not None and isinstance(given, str)

    @property
    def has_table(self) -> bool:
        return self.conversion is not None and self.conversion is not False

    @property
    def length(self) -> int | None:
        """`n_items`, once each test has its own."""
        return None if isinstance(self.n_items, str) else self.n_items

    @property
    def maximum(self) -> float | None:
        """`max_score`, once each test has its own."""
        return None if isinstance(self.max_score, str) else self.max_score


_EXCLUSIVE = [
    *[("items", "score"), ("items", "forms"), ("score", "forms"), ("score", "points")],
    *[("score", "subtests"), ("forms", "subtests"), ("attempt", "counts")],
    *[("se", other) for other in ("items", "forms", "subtests", "points", "n_items", "theta")],
    *[("se", "reliability"), ("se", "parameters"), ("parameters", "reliability")],
    *[("theta", other) for other in ("items", "score", "forms", "subtests", "points")],
]


def table_for(given: object, test: tuple[int, Hashable] | None, keyword: str) -> object:
    """Pick a test's table, if a keyword's value is a dict of them."""
    if not isinstance(given, Mapping) or all(map(pd.api.types.is_scalar, given.values())):
        return given
    if test is None:
        raise MasteryError(f"A dict of tables as {keyword}= needs test=.")
    if test[1] not in given:
        raise MasteryError(f"{keyword}= has no table for this test. It has {listing(given)}.")
    return given[test[1]]


def _share(given: object) -> float:
    reliability = require_number("reliability", given)
    if not 0 <= reliability < 1:
        raise MasteryError(
            f"reliability={show(reliability)} must be at least 0 and below 1, such as 0.85."
        )
    return reliability


def require_length(n_items: int) -> int:
    if n_items > MOST_ITEMS:
        raise MasteryError(f"The test has {n_items:,} items, and the limit is {MOST_ITEMS:,}.")
    return n_items
