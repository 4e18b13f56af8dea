"""Recipes for sparse matrices: neighbours in rows of seats, and lists of links."""

from collections.abc import Hashable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from pandas_mastery.confirmatory.objects import Objects, Variable, column_of
from pandas_mastery.confirmatory.structures import Structure, names_of
from pandas_mastery.confirmatory.variables import as_labels, as_numbers
from pandas_mastery.errors import MasteryError, listing
from pandas_mastery.frames.groups import Index
from pandas_mastery.permutation import pairs


@dataclass(frozen=True, eq=False)
class Adjacent(Structure):
    row: Variable
    seat: Variable

    def build(self, objects: Objects, what: str) -> pairs.Pairs:
        rows = as_labels(objects.column(self.row, "row"), "row")
        seats = as_numbers(objects.column(self.seat, "seat"), "seat")
        if (seats % 1).any():
            raise MasteryError(
                f"Seats are numbered in whole steps, not {listing(seats[seats % 1 > 0])}."
            )
        rows = objects.groups * len(objects) + rows
        order = np.lexsort((seats, rows))
        steps = np.where(np.diff(rows[order]) == 0, np.diff(seats[order]), np.inf)
        if (shared := np.flatnonzero(steps == 0)).size:
            raise MasteryError(
                f"{listing(objects.labels[order[np.union1d(shared, shared + 1)]])} share seats. "
                "For several rooms, group with by= or give each room's rows their own labels."
            )
        left, right = order[:-1][steps == 1], order[1:][steps == 1]
        ends = np.append(left, right), np.append(right, left)
        return pairs.Network(len(objects), *ends, np.ones(2 * len(left)))

    def names(self, frame: pd.DataFrame) -> list[Hashable]:
        return names_of(self.row, self.seat)


@dataclass(frozen=True, eq=False)
class Links(Structure):
    edges: pd.DataFrame = field(repr=False)
    source: Hashable
    target: Hashable
    weight: Hashable | None
    directed: bool

    def build(self, objects: Objects, what: str) -> pairs.Pairs:
        n, edges = len(objects), self.edges
        sources, targets = (
            objects.locate(column_of(edges, end, "edge list"), "edge list")
            for end in (self.source, self.target)
        )
        weights = np.ones(len(edges))
        if self.weight is not None:
            weights = as_numbers(column_of(edges, self.weight, "weight"), "weight")
        if not self.directed:
            sources, targets = np.append(sources, targets), np.append(targets, sources)
            weights = np.tile(weights, 2)
        _, once, which = np.unique(sources * n + targets, return_index=True, return_inverse=True)
        if (clash := (weights != weights[once][which]) & (sources != targets)).any():
            link = objects.labels[[sources[clash][0], targets[clash][0]]]
            raise MasteryError(
                f"The edge list gives the link of {listing(link)} two weights. Combine them"
                + ("." if self.directed else ", or pass directed=True if each way has its own.")
            )
        return pairs.Network(n, sources[once], targets[once], weights[once])

    def own_labels(self) -> Index:
        ends = [column_of(self.edges, end, "edge list") for end in (self.source, self.target)]
        return pd.Series(0, pd.concat(ends).unique()).index
