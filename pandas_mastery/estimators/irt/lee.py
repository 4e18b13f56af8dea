"""Lee (2010): each ability is true, and a sitting's total is the sum of the items' marks."""

from collections.abc import Callable

import numpy as np

from pandas_mastery.arrays import Floats
from pandas_mastery.estimators.irt.items import Items
from pandas_mastery.estimators.irt.placing import Placer, Placing, between
from pandas_mastery.estimators.levels import Cuts, by_level, membership, whole_edges

# A true score this near a cut, as a share of the scale, is on it, and so in the level above.
TIE = 1e-9
# Quintics through nodes this close are within about 1e-9 of the chances themselves.
_NODES_PER_ERROR = 20
_NEIGHBOURS = np.arange(-2, 4)
_TO_POWERS = np.linalg.inv(np.vander(_NEIGHBOURS)).T


def placer(items: Items, abilities: Floats, cuts: Cuts) -> Placer:
    """Place students by their abilities. A true level is that of the expected total."""
    members = membership(whole_edges(round(items.top)), cuts.boundaries(discrete=True))

    def exactly(at: Floats) -> Floats:
        chances = items.score_chances(at)
        true = chances @ np.linspace(0, 1, len(members))
        return np.vstack([true, by_level(chances, members).reshape(len(at), -1).T])

    look_up = smooth(exactly, abilities, items)

    def place(rows: slice) -> Placing:
        found = np.clip(look_up(rows), 0, 1)
        reaches = found[0] >= cuts.true[..., None] - TIE
        return Placing(between(reaches, floor=1), found[1:].reshape(cuts.count, cuts.n_levels, -1))

    return place


def moments(items: Items, abilities: Floats, values: Floats | None = None) -> Floats:
    """Two rows: at each ability, the mean and variance of the total, or of each total's value."""

    def exactly(at: Floats) -> Floats:
        if values is None:
            return items.moments(at)
        return mean_and_variance(items.score_chances(at), values)

    means, variances = smooth(exactly, abilities, items)(slice(None))
    return np.array([means, np.maximum(variances, 0)])


def mean_and_variance(chances: Floats, values: Floats) -> Floats:
    """Two rows, for chances by (true score, total)."""
    means = chances @ values
    return np.array([means, (chances * (values - means[:, None]) ** 2).sum(axis=1)])


def smooth(
    function: Callable[[Floats], Floats], abilities: Floats, items: Items
) -> Callable[[slice], Floats]:
    """Evaluate curves of ability, (curve, ability), at far fewer points than there are students."""
    spacing = items.finest_error / _NODES_PER_ERROR
    places = abilities / spacing
    # Only the nodes next to somebody are computed, so a far outlier costs six more.
    floors, cell = np.unique(np.floor(places), return_inverse=True)
    nodes = np.unique(floors[:, None] + _NEIGHBOURS)
    if len(nodes) >= len(abilities) or np.abs(nodes).max() > 1e15:
        return lambda rows: function(abilities[rows])
    near = function(nodes * spacing)[:, nodes.searchsorted(floors)[:, None] + _NEIGHBOURS]
    highest, *lower = np.moveaxis(near @ _TO_POWERS, -1, 0).copy()

    def look_up(rows: slice) -> Floats:
        cells = cell[rows]
        past = places[rows] - floors[cells]
        found: Floats = highest.take(cells, axis=1)
        for coefficients in lower:
            found *= past
            found += coefficients.take(cells, axis=1)
        return found

    return look_up
