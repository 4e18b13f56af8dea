"""A matrix that is worked out, entry by entry, from others."""

from collections.abc import Callable, Sequence

import numpy as np

from pandas_mastery.arrays import Array, Floats, Ints
from pandas_mastery.permutation.pairs.base import Pairs, joint_classes


class Derived(Pairs):
    """`formula` takes the true entries of each part. Nothing is stored."""

    def __init__(
        self, parts: Sequence[Pairs], formula: Callable[..., Array], source_size: float = 0.0
    ) -> None:
        self.parts, self.formula, self.source_size = parts, formula, source_size
        self.keys = np.arange(parts[0].n)
        self.least_side = max(part.least_side for part in parts)
        self.entry_cost = sum(part.entry_cost + 0.5 for part in parts)
        self.lookup_cost = sum(part.lookup_cost + 2 for part in parts)

    @property
    def symmetric(self) -> bool:
        return all(part.symmetric for part in self.parts)

    def subset(self, objects: Ints) -> "Derived":
        parts = [part.subset(objects) for part in self.parts]
        return Derived(parts, self.formula, self.source_size)

    def classes(self) -> Array:
        return joint_classes(self.parts)

    def look_up(self, left: Array, right: Array, out: Floats) -> None:
        held = [np.empty(out.shape) for _ in self.parts]
        for part, entries in zip(self.parts, held, strict=True):
            part.look_up(part.keys[left], part.keys[right], entries)
        out[...] = self._work_out(held)

    def lay_out(self, rows: Array, columns: Array, out: Floats) -> None:
        held = [np.empty(out.shape) for _ in self.parts]
        for part, entries in zip(self.parts, held, strict=True):
            part.lay_out(part.keys[rows], part.keys[columns], entries)
        out[...] = self._work_out(held)

    def block(self, rows: slice, columns: slice) -> Floats:
        return self._work_out([part.block(rows, columns) for part in self.parts])

    def _work_out(self, held: list[Floats]) -> Floats:
        for part, entries in zip(self.parts, held, strict=True):
            (np.add if part.sign > 0 else np.subtract)(part.offset, entries, out=entries)
        return self.formula(*held).astype(np.float64, copy=False)
