"""The keywords that say what a frame holds, and their checks."""

import re
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias, TypedDict

from pandas_mastery.errors import MasteryError, require_choice, require_number, require_whole, show
from pandas_mastery.estimators.tally import MOST_ITEMS
from pandas_mastery.frames.groups import By

Columns: TypeAlias = Iterable[Hashable] | str | re.Pattern[str]
Missing: TypeAlias = Literal["wrong", "drop", "raise"]


class UngroupedReading(TypedDict, total=False):
    """What every method takes, as type checkers see it. `Keywords` holds the defaults."""

    items: Columns | None
    score: Hashable
    forms: Sequence[Hashable | Columns] | None
    counts: Hashable
    n_items: int | None
    max_score: float | None
    min_score: float
    reliability: float | None
    missing: Missing | None
    ddof: int


class Reading(UngroupedReading, total=False):
    by: By


@dataclass
class Keywords:
    items: Columns | None = None
    score: Hashable = None
    forms: Sequence[Hashable | Columns] | None = None
    counts: Hashable = None
    n_items: int | None = None
    max_score: float | None = None
    min_score: float = 0
    reliability: float | None = None
    missing: Missing | None = None
    ddof: int = 1
    by: By = None

    def __post_init__(self) -> None:
        named = [name for name in ("items", "score", "forms") if getattr(self, name) is not None]
        if len(named) > 1:
            raise MasteryError(f"Pass {named[0]}= or {named[1]}=, not both.")
        require_choice("missing", self.missing, ("wrong", "drop", "raise", None))
        self.ddof = require_whole("ddof", self.ddof, least=0)
        if self.ddof > 1:
            raise MasteryError("ddof= is 1 for a sample, or 0 for a whole population.")
        self.min_score = require_number("min_score", self.min_score)
        if self.n_items is not None:
            self.n_items = require_length(require_whole("n_items", self.n_items))
        if self.max_score is not None:
            self.max_score = require_number("max_score", self.max_score)
            if not 1e-6 <= self.max_score - self.min_score <= 1e9:
                raise MasteryError(
                    f"max_score={show(self.max_score)} must be above min_score="
                    f"{show(self.min_score)}, by no more than 10^9."
                )
        if self.reliability is not None:
            self.reliability = require_number("reliability", self.reliability)
            if not 0 <= self.reliability < 1:
                raise MasteryError(
                    f"reliability={show(self.reliability)} must be at least 0 and below 1, "
                    "such as 0.85."
                )


def require_length(n_items: int) -> int:
    if n_items > MOST_ITEMS:
        raise MasteryError(f"The test has {n_items:,} items, and the limit is {MOST_ITEMS:,}.")
    return n_items
