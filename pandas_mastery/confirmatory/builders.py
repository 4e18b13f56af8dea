"""The public builders, which say how a proximity or a hypothesis becomes a matrix."""

from collections.abc import Callable, Hashable, Sequence
from typing import get_args

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from pandas_mastery.arrays import Floats
from pandas_mastery.confirmatory import distances, networks, structures
from pandas_mastery.confirmatory.arguments import Metric
from pandas_mastery.confirmatory.objects import BY_POSITION, Variable, is_name
from pandas_mastery.confirmatory.structures import Structure
from pandas_mastery.errors import MasteryError, require_choice, require_flag, show
from pandas_mastery.frames.groups import Index

_OF_AMOUNTS = ("jaccard", "braycurtis", "jensenshannon")


def same(x: Variable) -> Structure:
    """1 where two objects have the same label, and 0 elsewhere: the paper's equation 2.

    Parameters
    ----------
    x : column name, Series or list
        Each object's label. A Series is matched by label, and a list by position.

    Examples
    --------
    Nations on one side of the Cold War were rated more alike, so r is positive:

    >>> bloc = pm.same(pm.datasets.nations_communist())
    >>> pm.datasets.nations().mastery.permutation_test(bloc)[["r", "pvalue"]].round(3)
           r  pvalue
    0  0.342    0.02
    """
    return structures.Matching(x, same=True)


def different(x: Variable) -> Structure:
    """1 where two objects have different labels, and 0 elsewhere: the paper's equation 5.

    Parameters
    ----------
    x : column name, Series or list
        Each object's label. A Series is matched by label, and a list by position.

    Examples
    --------
    Profiles from different subgroups lie further apart; the paper prints this r as .55:

    >>> pm.datasets.profiles().mastery.permutation_test(pm.different("subgroup"))["r"].round(3)
    0    0.55
    Name: r, dtype: float64
    """
    return structures.Matching(x, same=False)


def abs_diff(x: Variable, transform: Callable[[Floats], ArrayLike] | None = None) -> Structure:
    """The gap between two objects' values, or a function of it.

    Parameters
    ----------
    x : column name, Series or list
        Numbers, an ordered categorical (gaps count categories) or dates (gaps count days).
    transform : function, optional
        Takes an array of gaps and returns as many numbers. A falling function gives the
        paper's equation 3, and Carroll and Chang's weights.

    Examples
    --------
    The more two patterns' class sizes differ, the more their rated goodness does:

    >>> gaps = pm.abs_diff(pm.datasets.glushko_class_sizes())
    >>> pm.datasets.glushko().mastery.permutation_test(gaps)[["r", "z"]].round(2)
          r     z
    0  0.64  7.28
    """
    if transform is not None and not callable(transform):
        raise MasteryError(f"transform= takes a function such as np.sqrt, not {show(transform)}.")
    return structures.AbsDiff(x, transform)


def distance(
    columns: Sequence[Hashable] | Index | str | pd.DataFrame | np.ndarray | None = None,
    metric: Metric = "euclidean",
    standardize: bool = False,
) -> Structure:
    """The distance between two rows' profiles: the paper's equation 8.

    Parameters
    ----------
    columns : list, regular expression, DataFrame or array, optional
        Columns of the tested frame; by default its items or scores, and never the structure, the
        strata, the group keys or an id. Another frame gives all its columns, and is matched by
        label. A two-dimensional array is matched by position.
    metric : str
        As in `scipy.spatial.distance.pdist`: "euclidean", "sqeuclidean", "cityblock" (or
        "manhattan"), "chebyshev", "seuclidean", "mahalanobis", "cosine", "correlation", "hamming",
        "jaccard", "braycurtis", "canberra" or "jensenshannon". "jaccard" uses presence and absence:
        any value but 0 is a presence.
    standardize : bool
        Turn each column into z-scores first, for columns in different units.

    Examples
    --------
    On the first two tests alone, distances within subgroups are 56% below the average:

    >>> near = pm.distance(["y1", "y2"], metric="cityblock")
    >>> result = pm.datasets.profiles().mastery.permutation_test("subgroup", proximity=near)
    >>> result[["test", "statistic"]].round(2)
       test  statistic
    0  mrpp       0.56
    """
    require_choice("metric", metric, get_args(Metric))
    require_flag("standardize", standardize)
    if standardize and metric in _OF_AMOUNTS:
        raise MasteryError(
            f"metric={metric!r} is for amounts, not z-scores. Drop standardize=True."
        )
    if columns is None or isinstance(columns, str):
        return distances.Distance(columns, metric, standardize)
    if isinstance(columns, pd.DataFrame | np.ndarray) and columns.ndim == 2 and columns.size:
        return distances.DistanceIn(None, metric, standardize, table=columns)
    listed = isinstance(columns, (tuple, *BY_POSITION)) and getattr(columns, "ndim", 1) == 1
    if not (listed and len(columns) and all(map(is_name, columns))):
        raise MasteryError(
            f"columns= takes a list of names, a regex or a frame, not {show(columns)}."
        )
    return distances.Distance(list(columns), metric, standardize)


def adjacent(row: Variable, seat: Variable) -> Structure:
    """1 for neighbours within a row of seats, and 0 elsewhere: the paper's equation 1.

    Parameters
    ----------
    row : column name, Series or list
        The label of each person's row. With `by=`, each group has its own rows.
    seat : column name, Series or list
        The seat's number in its row. An empty seat parts the people on either side.

    Examples
    --------
    All 6 pairs of neighbours are team-mates, which 2 of the 70 seatings would give:

    >>> room = pd.DataFrame({"row": [*"AAAABBBB"], "seat": [1, 2, 3, 4] * 2, "team": [*"xxxxyyyy"]})
    >>> result = room.mastery.permutation_test(
    ...     pm.same("team"), proximity=pm.adjacent("row", "seat"), alternative="greater"
    ... )
    >>> result[["cross_product", "pvalue"]].round(3)
       cross_product  pvalue
    0            6.0   0.029
    """
    return networks.Adjacent(row, seat)


def links(
    edges: pd.DataFrame,
    source: Hashable,
    target: Hashable,
    weight: Hashable | None = None,
    *,
    directed: bool = False,
) -> Structure:
    """A network, from a list of its edges. Time and memory grow with the edges.

    Parameters
    ----------
    edges : DataFrame
        A row per link. A link that is listed twice counts once.
    source, target : column name
        The columns of `edges` that hold labels from the tested frame's index.
    weight : column name, optional
        The strength of each link; 1 by default.
    directed : bool
        Whether a link runs from source to target only.

    Examples
    --------
    Two of the three friendships are within a team:

    >>> people = pd.DataFrame({"team": [*"xxyy"]}, index=[*"abcd"])
    >>> friends = pm.links(pd.DataFrame({"from": [*"abc"], "to": [*"bcd"]}), "from", "to")
    >>> people.mastery.permutation_test(pm.same("team"), proximity=friends)["cross_product"].item()
    2.0
    """
    if not isinstance(edges, pd.DataFrame):
        raise MasteryError(f"edges takes a DataFrame of links, not {type(edges).__name__}.")
    require_flag("directed", directed)
    return networks.Links(edges, source, target, weight, directed)
