"""The models in which each student's own ability is taken as true: Rudner's, and Lee's."""

from abc import abstractmethod
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from pandas_mastery.arrays import Floats
from pandas_mastery.estimators.irt import lee, placing, rudner
from pandas_mastery.estimators.irt.items import Items
from pandas_mastery.estimators.irt.placing import Placer, Placing, Tables
from pandas_mastery.estimators.irt.population import Population, normal_nodes
from pandas_mastery.estimators.levels import Cuts, best_of
from pandas_mastery.estimators.model import Model, Students


@dataclass(frozen=True, kw_only=True)
class KnownAbilityModel(Model):
    """Its tables are averages over the cells, each of which has a true score and an error."""

    _last: dict[bytes, Tables] = field(default_factory=dict, init=False)

    @abstractmethod
    def _one_sitting(self, cuts: Cuts) -> Placer: ...

    def placer(self, cuts: Cuts) -> Placer:
        return self._at_best(self._one_sitting(cuts))

    def _at_best(self, place: Placer) -> Placer:
        def best(rows: slice) -> Placing:
            true, observed = place(rows)
            return Placing(true, best_of(observed, self.retakes, axis=1))

        return best if self.retakes else place

    def retaken(self, retakes: int) -> Self:
        return replace(self, retakes=retakes)

    def _add_up(self, cuts: Cuts) -> Tables:
        tally = self.tally
        shares, shape = tally.count / tally.size[tally.group], (cuts.count, cuts.n_levels)
        return placing.tables(self.placer(cuts), tally.group, shares, (tally.n_groups, *shape))

    def _tables(self, cuts: Cuts) -> Tables:
        # One pass over the students gives both tables, and a summary asks for each in turn.
        key = np.concatenate([[cuts.count], cuts.passing.ravel(), cuts.true.ravel()]).tobytes()
        if (tables := self._last.get(key)) is None:
            self._last.clear()
            tables = self._last[key] = self._add_up(cuts)
        return tables

    def retest(self, cuts: Cuts) -> Floats:
        return self._tables(cuts).retest

    def truth(self, cuts: Cuts) -> Floats:
        return self._tables(cuts).truth

    @property
    def sem(self) -> Floats:
        assert self.tally.error_variance is not None
        return np.sqrt(self.tally.error_variance)

    def _chances(self, cuts: Cuts) -> Floats:
        return np.asarray(self.placer(cuts)(slice(None)).observed[0].T)


@dataclass(frozen=True, kw_only=True)
class RudnerModel(KnownAbilityModel):
    """The scale has no ends, so true cuts and true scores are scores, and not shares."""

    def _one_sitting(self, cuts: Cuts) -> Placer:
        assert self.tally.errors is not None
        return rudner.placer(self.tally.score, self.tally.errors, cuts)

    def students(self, cuts: Cuts) -> Students:
        true_levels = self._chances(Cuts(cuts.true, cuts.true))
        return Students(self.tally.score, true_levels, self._chances(cuts))


@dataclass(frozen=True, kw_only=True)
class LeeModel(KnownAbilityModel):
    """A cell's score is its expected total."""

    items: Items

    def _one_sitting(self, cuts: Cuts) -> Placer:
        assert self.tally.abilities is not None
        return lee.placer(self.items, self.tally.abilities, cuts)

    def students(self, cuts: Cuts) -> Students:
        # The level shown is the true one, so a sitting is right as often as it gives that level.
        chances = self._chances(cuts)
        return Students(self.tally.score / self.tally.top, chances, chances)


@dataclass(frozen=True, kw_only=True)
class PopulationModel(LeeModel):
    """One normal population. The cells only describe it: each set of cuts gets its own nodes."""

    population: Population

    def _add_up(self, cuts: Cuts) -> Tables:
        abilities, shares = normal_nodes(self.items, *self.population, cuts.true * self.tally.top)
        return placing.tables(
            self._at_best(lee.placer(self.items, abilities, cuts)),
            np.zeros(len(shares), dtype=np.intp),
            shares,
            (1, cuts.count, cuts.n_levels),
        )
