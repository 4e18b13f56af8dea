"""Simulated tests of several subtests, with each student's true scores."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import special


@dataclass
class Battery:
    chances: list[np.ndarray]  # by subtest: (student, item)
    points: int  # of each item
    group: np.ndarray

    @classmethod
    def of(cls, lengths, students, rng, correlation=0.7, *, groups=1, icc=0.0, points=1, ease=1.0):
        """`correlation` is between the abilities: one number, or a matrix."""
        matrix = np.ones((len(lengths), len(lengths))) * correlation
        np.fill_diagonal(matrix, 1)
        group = np.repeat(np.arange(groups), students)
        abilities = rng.multivariate_normal(np.zeros(len(lengths)), matrix, len(group))
        abilities = (
            np.sqrt(1 - icc) * abilities + np.sqrt(icc) * rng.normal(size=(groups, 1))[group]
        )
        chances = [
            special.expit(1.1 * ability[:, None] + ease - np.linspace(-1.2, 1.2, length))
            for ability, length in zip(abilities.T, lengths, strict=True)
        ]
        return cls(chances, points, group)

    @property
    def subtests(self):
        return {f"s{place}": f"^s{place}_" for place in range(len(self.chances))}

    @property
    def tops(self):
        return np.array([chance.shape[1] * self.points for chance in self.chances])

    @property
    def true_scores(self):
        return np.column_stack([chance.sum(axis=1) for chance in self.chances]) * self.points

    def frame(self, rng):
        parts = [
            pd.DataFrame(rng.binomial(self.points, chance)).add_prefix(f"s{place}_")
            for place, chance in enumerate(self.chances)
        ]
        return pd.concat([*parts, pd.Series(self.group, name="group")], axis=1)

    def scores(self, rng, retakes=0):
        """Each student's best score on each subtest, over fresh sittings."""
        sittings = [
            [rng.binomial(self.points, chance).sum(axis=1) for chance in self.chances]
            for _ in range(retakes + 1)
        ]
        return np.max(sittings, axis=0).T

    def levels(self, scores, shares, needed):
        """The highest level reached in `needed` subtests, with cuts at these shares."""
        reached = [(scores >= share * self.tops - 1e-9).sum(axis=1) >= needed for share in shares]
        return np.sum(reached, axis=0)


FIGURES = ["pass_rate", "consistency", "accuracy", "false_pass", "false_fail"]


def figures(first, second, true):
    """Each student's part in `FIGURES`, from their decisions."""
    return np.array([first, first == second, first == true, first > true, first < true], float)
