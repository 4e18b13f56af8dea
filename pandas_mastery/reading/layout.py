"""Which columns hold what, and which rows are no students. The strict read needs nothing more."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace

import numpy as np

from pandas_mastery.arrays import Floats
from pandas_mastery.reading.decision_labels import DecisionLabels
from pandas_mastery.reading.exports import Export
from pandas_mastery.reading.keywords import Missing


@dataclass(frozen=True, eq=False)
class Layout:
    """Columns are given by position. A form is its items, or its one score."""

    forms: list[list[int]]
    itemised: bool
    points: Floats  # what each of those columns is out of; NaN where nothing states it
    labels: DecisionLabels | None = None  # where the forms hold decisions
    subtest_of: dict[int, Hashable] = field(default_factory=dict)  # by item, subtest by subtest
    export: Export | None = None
    total: int | None = None  # an export's own total of these very items
    missing: Missing | None = None
    errors: int | None = None  # the column of the score's standard errors
    is_ability: bool = False  # the score is a theta, and the test is its items' parameters
    counts: int | None = None
    weights: int | None = None
    test: tuple[int, Hashable] | None = None  # the column of tests, and this one's label
    ids: list[int] = field(default_factory=list)  # each tells the students apart
    names: list[int] = field(default_factory=list)  # together, these nearly do
    attempt: int | None = None
    summaries: list[Floats] = field(default_factory=list)  # the marks of rows of means or sums

    @property
    def positions(self) -> list[int]:
        return [position for form in self.forms for position in form]

    @property
    def is_taken_as_true(self) -> bool:
        return self.is_ability or self.errors is not None

    @property
    def identity(self) -> list[int]:
        """The columns that say who a row is about."""
        return self.ids[:1] or self.names

    @property
    def subtests(self) -> dict[Hashable, list[int]]:
        """Each subtest's items, by their places in the form."""
        place_of = {p: place for place, p in enumerate(self.forms[0] if self.subtest_of else ())}
        subtests: dict[Hashable, list[int]] = {}
        for position, name in self.subtest_of.items():
            if position in place_of:
                subtests.setdefault(name, []).append(place_of[position])
        return subtests

    def titles(self, headers: list[Hashable], positions: list[int]) -> list[Hashable]:
        """What these items are called: by their headers, unless an export names them elsewhere."""
        titles = {} if self.export is None else self.export.titles
        return [titles.get(position, headers[position]) for position in positions]

    def without_worthless(self) -> "Layout":
        """An item that is worth 0 is no item."""
        if not self.itemised or self.points.all():
            return self
        points = self.points.reshape(len(self.forms), -1)
        kept = np.flatnonzero(points.any(axis=0))
        forms = [[form[place] for place in kept] for form in self.forms]
        return replace(self, forms=forms, points=points[:, kept].ravel())
