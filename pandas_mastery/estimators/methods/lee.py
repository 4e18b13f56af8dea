"""Lee (2010): the items' parameters give the errors of the total, at given or estimated abilities.

From totals, each group's abilities are estimated as the default method estimates true scores. An
ability is known by its true score, so the parameters may be on any scale.
"""

from dataclasses import replace
from functools import partial

import numpy as np

from pandas_mastery.arrays import Floats
from pandas_mastery.estimators.irt.curve import Curve
from pandas_mastery.estimators.irt.items import Items
from pandas_mastery.estimators.irt.lee import mean_and_variance
from pandas_mastery.estimators.irt.population import Population
from pandas_mastery.estimators.levels import bin_of, score_edges
from pandas_mastery.estimators.methods import empirical_bayes, rudner
from pandas_mastery.estimators.model import Method, Model
from pandas_mastery.estimators.models.grid import Grid, cells_needed, true_scores
from pandas_mastery.estimators.models.irt import LeeModel, PopulationModel
from pandas_mastery.estimators.tally import Tally

NAME = "lee"
_LEAST_REACH = 1e-3


def at_abilities(items: Items, population: Population | None = None) -> Method:
    """The method for a tally of thetas."""

    def fit(tally: Tally, _batch: int) -> Model:
        error = tally.error_variance
        assert error is not None
        reliability = tally.variance / (tally.variance + error)
        if population is None:
            return LeeModel(tally=tally, reliability=reliability, items=items)
        return PopulationModel(
            tally=tally, reliability=reliability, items=items, population=population
        )

    return replace(rudner.METHOD, name=NAME, model=LeeModel, fit=fit)


def from_totals(curve: Curve, note: str = "") -> Method:
    """The method for a tally of totals. `note` is said of every group."""
    grid, unit, variances = _grids(curve)
    top, reach = curve.items.top, grid.nodes[-1] - grid.nodes[0]
    by_score = (grid.widths * variances) @ grid.errors / (grid.widths @ grid.errors)

    def fit(
        tally: Tally, _batch: int, smoothing: empirical_bayes.Smoothing = empirical_bayes.ESTIMATES
    ) -> Model:
        # The length of a binomial test with these errors, over the true scores that can be had.
        error = tally.per_group(by_score[bin_of(tally, grid.score_edges)])
        above = np.clip(tally.mean - grid.nodes[0] * top, 0, reach * top)
        length = np.maximum(1 + (above * (reach * top - above) - tally.variance) / error, 2)
        model = empirical_bayes.smoothed(tally.with_error(error), grid, length, smoothing, unit)
        tally = tally.with_error(model.weights @ variances * (1 - 1 / tally.size))
        notes = model.notes | {note: np.full(tally.n_groups, bool(note))}
        return replace(model, tally=tally, reliability=tally.reliability, notes=notes)

    return replace(
        empirical_bayes.METHOD,
        name=NAME,
        fit=fit,
        rough_fit=partial(fit, smoothing=empirical_bayes.INTERVALS),
        footprint=lambda tally, _batch: 40 * len(grid.nodes),
        batches=lambda tally: np.full(tally.n_groups, 0 if reach > _LEAST_REACH else np.nan),
        takes_reliability=False,
    )


def _grids(curve: Curve) -> tuple[Grid, Grid, Floats]:
    """The true scores that some ability has; the same spread from 0 to 1; and their variances."""
    top = curve.items.top
    low, reach = curve.lowest / top, max((curve.highest - curve.lowest) / top, 1e-12)
    middle = curve.errors(np.array([low + reach / 2]) * top)
    length = (reach * top) ** 2 / 4 / max(mean_and_variance(middle, np.arange(top + 1))[1, 0], 0.1)
    unit_nodes, unit_edges = true_scores(cells_needed(min(length, 3 * top)))
    nodes, edges = low + reach * unit_nodes, score_edges(top)
    errors = curve.errors(nodes * top)
    variances = mean_and_variance(errors, np.arange(top + 1))[1]
    lengths = np.maximum(top**2 * nodes * (1 - nodes) / np.maximum(variances, 1e-12), 1)
    lengths = np.pad(np.minimum(lengths, 10 * top)[1:-1], 1, mode="edge")
    binned = np.add.reduceat(errors, (edges[:-1] + 0.5).astype(np.intp), axis=1)
    grid = Grid(lengths, nodes, low + reach * unit_edges, edges, np.maximum(binned, 1e-200))
    return grid, replace(grid, nodes=unit_nodes, node_edges=unit_edges), variances
