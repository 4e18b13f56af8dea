"""One test or subtest, read and checked: all that the tables are made from."""

import math
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd

from pandas_mastery.arrays import Floats, Ints
from pandas_mastery.errors import MasteryError, Question, listing, show
from pandas_mastery.estimators.hidden_scores import likelihoods_within
from pandas_mastery.estimators.irt import lee
from pandas_mastery.estimators.irt.items import Items
from pandas_mastery.estimators.irt.population import Population
from pandas_mastery.estimators.items import ItemMoments
from pandas_mastery.estimators.tally import Tally
from pandas_mastery.frames.groups import Groups
from pandas_mastery.frames.source import Part, Source
from pandas_mastery.reading import abilities
from pandas_mastery.reading.conversion import Conversion
from pandas_mastery.reading.counting import Counts
from pandas_mastery.reading.cuts import CutList, CutScores, Levels, read_cuts
from pandas_mastery.reading.keywords import Keywords
from pandas_mastery.reading.layout import Layout
from pandas_mastery.reading.lookups import find_cells, own_sheet, with_raw_scores
from pandas_mastery.reading.scale import Scale
from pandas_mastery.reading.sheet import Sheet
from pandas_mastery.reading.tallying import item_moments, to_tally, true_tally


@dataclass(frozen=True, eq=False)
class Exam:
    source: Source
    keywords: Keywords
    layout: Layout  # of the whole test
    counts: Counts
    scale: Scale
    frame_note: str = ""
    labels: dict[Hashable, Hashable] = field(default_factory=dict)  # its test and its subtest
    places: list[int] | None = None  # of a subtest's items, among the test's
    subtests: dict[Hashable, "Exam"] = field(default_factory=dict)
    parameters: Items | None = None  # as given, in points
    population: Population | None = None  # where the rows are no students, and only outline it
    conversion_undone: Conversion | None = None  # where the frame holds scale scores
    hides_raw_scores: bool = False  # `counts` shares a scale score equally among its raw ones
    ignores_groups: bool = False  # the rows have groups, which `counts` has merged

    @cached_property
    def tally(self) -> Tally:
        least, most = self.counts.offers
        if least < most:
            raise Question(
                f"The students were given unequal tests, of {least:g} to {most:g} points, so one "
                "cut does not fit them all. If a column names their versions, pass it as test=.",
                [("If the blanks are wrong answers", 'missing="wrong"')],
            )
        return self._tally_of(self.counts, self._reliability())

    @cached_property
    def whole(self) -> Tally:
        """The tally of the frame as one group."""
        if self.counts.keys is None:
            return self.tally
        reliability = self._reliability()
        shared = reliability if isinstance(reliability, float) else None
        return self._tally_of(self.counts.as_one_group(), shared)

    def _tally_of(self, counts: Counts, reliability: float | Floats | None) -> Tally:
        scale, ddof = self.scale, self.keywords.ddof
        if self.layout.is_taken_as_true:
            return true_tally(counts, scale, self.item_steps, ddof)
        if self.hides_raw_scores:
            shares = self._hidden_shares[scale.steps(counts.totals[0]).astype(np.intp)]
            counts = replace(counts, count=counts.count * shares)
        return to_tally(counts, scale, reliability, ddof)

    @cached_property
    def _hidden_shares(self) -> Floats:
        given, reported = self._reliability(), self.scale.reported
        assert reported is not None
        reliability = None if given is None else float(np.nanmean(given))
        whole = to_tally(self.counts.as_one_group(), self.scale, reliability, self.keywords.ddof)
        return likelihoods_within(whole, reported, reliability)

    @cached_property
    def item_steps(self) -> Items | None:
        """The given items, with their marks in steps of the scale."""
        if self.parameters is None:
            return None
        abilities.require_steps(self.scale)
        return self.parameters.in_steps(self.scale.low, self.scale.step, self.scale.top)

    @cached_property
    def reported_moments(self) -> Floats:
        """Two rows: each cell's reported score, and its variance if it is only expected."""
        tally, scale = self.tally, self.scale
        if tally.abilities is None:
            is_counted = scale.reported is not None or (self.layout.itemised and scale.right_wrong)
            scores = scale.points(tally.score) if is_counted else self.counts.totals[0]
            return np.array([scores, np.zeros(len(scores))])
        assert self.item_steps is not None
        assert tally.errors is not None
        if scale.reported is None:
            return np.array([scale.points(tally.score), (tally.errors * scale.step) ** 2])
        return lee.moments(self.item_steps, tally.abilities, scale.reported)

    @property
    def reported_scores(self) -> Floats:
        return np.asarray(self.reported_moments[0])

    def as_reported(self, values: Floats) -> Floats:
        """Average a value of each cell over the raw scores that its scale score hides."""
        if not self.hides_raw_scores:
            return values
        _, score = np.unique(self.reported_scores, return_inverse=True)
        _, run = np.unique(self.tally.group * (score.max() + 1) + score, return_inverse=True)
        count = self.tally.count
        return np.asarray((np.bincount(run, count * values) / np.bincount(run, count))[run])

    @cached_property
    def items(self) -> ItemMoments | None:
        return item_moments(self.counts, self.scale)

    @property
    def item_names(self) -> list[Hashable]:
        """The names of the first form's items; none for totals."""
        form = self.layout.forms[0] if self.layout.itemised else []
        positions = form if self.places is None else [form[place] for place in self.places]
        return self.layout.titles(self.source.outline.headers, positions)

    @property
    def n_items(self) -> int:
        """The number of items that a student's marks come from; 0 for totals."""
        return self.counts.n_given

    @property
    def absent(self) -> Floats:
        return self.counts.absent

    @property
    def head_count(self) -> Floats:
        """Each group's students. With survey weights, the tally's size is the effective one."""
        return self.counts.heads if self.population is None else np.full(1, np.nan)

    @property
    def has_two_forms(self) -> bool:
        return len(self.layout.forms) == 2

    @property
    def groups(self) -> Groups:
        as_index = self.ignores_groups or self.source.outline.groups.as_index
        return Groups(self.counts.group, self.counts.keys, as_index)

    def cut_scores(
        self, cut: CutList, levels: Levels = None, true_cut: CutList = None
    ) -> CutScores:
        """Read the cuts, which a dict may give test by test or subtest by subtest."""
        if cut is None and levels is None and self.scale.is_unbounded:
            cut = abilities.round_cuts(self.tally.score).tolist()
        if cut is None and levels is None and math.isnan(self.scale.high):
            raise self._which_cut()
        cut = self.own(cut, "cut")
        if isinstance(levels, Mapping) and not any(map(np.isscalar, levels.values())):
            levels = self.own(levels, "levels")
        if levels is None or any(label in _as_dict(true_cut) for label in self.labels.values()):
            true_cut = self.own(true_cut, "true_cut")
        return read_cuts(self.scale, cut, levels, true_cut)

    def _which_cut(self) -> Question:
        floors = [float(f"{s:g}") for s in np.unique(np.concatenate(self.counts.totals))[1:]]
        offers = [("If each score is a level", f"levels={floors}")] * (0 < len(floors) < 12)
        return Question("Pass cut= or levels=, or n_items= or max_score= to get every cut.", offers)

    def own(self, given: Any, keyword: str) -> Any:
        """Pick this exam's entry, if a keyword's value is a dict by test or by subtest."""
        is_picked = False
        for label in self.labels.values():
            if label in _as_dict(given):
                given, is_picked = _as_dict(given)[label], True
        if self.labels and _as_dict(given) and not (is_picked and keyword != "cut"):
            kind, label = list(self.labels.items())[-1]
            raise MasteryError(
                f"{keyword}= has nothing for the {kind} {show(label)}. It names "
                f"{listing(_as_dict(given))}."
            )
        return given

    def notes(self) -> dict[int, str]:
        """What was left out of each group that lost rows."""
        named: dict[int, list[str]] = {int(g): [] for g in np.flatnonzero(self.counts.left_out)}
        for group, label in self.counts.named:
            named[group].append(label)
        return {g: left_out(labels, self.counts.left_out[g]) for g, labels in named.items()}

    # These two go to Dask's workers, so they hold no reference to the frame.

    @property
    def sheet_of(self) -> Callable[[Part], Sheet]:
        """Gives the marks of a part's rows that took this test, with groups numbered as here."""
        return partial(own_sheet, self.layout, self.places, self.counts.keys)

    @property
    def cells_of(self) -> Callable[[Part], Ints]:
        """Gives each of a part's rows its cell of the tally, or -1 if it is no student here."""
        totals = self.counts.totals
        if self.layout.is_taken_as_true:
            return abilities.cell_finder(self.layout, totals)
        read = self.sheet_of
        if self.conversion_undone is not None:
            read = partial(with_raw_scores, read, self.conversion_undone)
        return partial(find_cells, self.layout, read, self.counts.group, totals)

    def _reliability(self) -> float | Floats | None:
        given, keys = self.keywords.reliability, self.counts.keys
        if not isinstance(given, Mapping):
            return given  # type: ignore[return-value]
        test = tuple(self.labels.values())
        if keys is None or (test and test[0] in given):
            if not test:
                raise MasteryError("A dict or Series as reliability= needs by= or test=.")
            return float(self.own(given, "reliability"))
        wanted = [
            (*test, *(key if isinstance(key, tuple) else [key])) if test else key for key in keys
        ]
        found = np.array([given.get(key, np.nan) for key in wanted])
        if len(lacking := np.flatnonzero(np.isnan(found) & (self.counts.heads > 0))):
            raise MasteryError(
                f"reliability= lacks the group {listing([wanted[g] for g in lacking])}."
            )
        return found


def left_out(labels: list[str], n_rows: float) -> str:
    rows = "1 row" if n_rows == 1 else f"{n_rows:,.0f} rows"
    return f"left out {rows}" + (f": {listing(dict.fromkeys(labels))}" if labels else "")


def _as_dict(given: object) -> dict[Hashable, Any]:
    is_named = isinstance(given, pd.Series) and not isinstance(given.index, pd.RangeIndex)
    return dict(given.items()) if isinstance(given, Mapping) or is_named else {}  # type: ignore[attr-defined]
