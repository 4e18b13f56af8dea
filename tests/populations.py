"""Simulated tests whose true consistency and accuracy are known exactly."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import special, stats

ABILITIES = np.linspace(-5, 5, 401)
DENSITIES = {
    "normal": stats.norm.pdf(ABILITIES),
    "skewed": stats.skewnorm.pdf(ABILITIES, -6, 1.3, 1.6),
    "bimodal": 0.4 * stats.norm.pdf(ABILITIES, -1.2, 0.45)
    + 0.6 * stats.norm.pdf(ABILITIES, 0.8, 0.45),
}
# Name: the abilities' density, mean item difficulty, chance of guessing, and steps in an item.
KINDS = {
    "normal": ("normal", -0.5, 0.0, 1),
    "skewed": ("skewed", -0.5, 0.0, 1),
    "bimodal": ("bimodal", -0.5, 0.0, 1),
    "ceiling": ("normal", -1.9, 0.0, 1),
    "guessing": ("normal", 0.0, 0.22, 1),
    "partial credit": ("normal", -0.5, 0.0, 3),
}


@dataclass
class Population:
    weights: np.ndarray  # of each ability
    marks: np.ndarray  # (ability, item, mark): the chance of each mark

    @classmethod
    def of(cls, kind, n_items, rng, difficulty_sd=0.8):
        density, difficulty, guessing, steps = KINDS[kind]
        slope = rng.lognormal(0.1, 0.25, (n_items, 1))
        thresholds = (
            rng.normal(difficulty, difficulty_sd, (n_items, 1)) + np.arange(steps) - (steps - 1) / 2
        )
        at_least = special.expit(slope * (ABILITIES[:, None, None] - thresholds))
        marks = -np.diff(guessing + (1 - guessing) * at_least, prepend=1, append=0)
        return cls(DENSITIES[density] / DENSITIES[density].sum(), marks)

    @property
    def max_score(self):
        return self.marks.shape[1] * (self.marks.shape[2] - 1)

    @property
    def true_scores(self):
        return self.marks.sum(axis=1) @ np.arange(self.marks.shape[2])

    @cached_property
    def totals(self):
        """The chance of each total at each ability, by convolving the items."""
        totals = np.zeros((len(ABILITIES), self.max_score + 1))
        totals[:, 0] = 1
        for item in self.marks.transpose(1, 2, 0):
            totals = sum(np.roll(totals, mark, axis=1) * p[:, None] for mark, p in enumerate(item))
        return totals

    def pass_chance(self, cut):
        return self.totals[:, cut:].sum(axis=1)

    def truth(self, cut):
        passes, is_master = self.pass_chance(cut), self.true_scores >= cut
        consistency = self.weights @ (passes**2 + (1 - passes) ** 2)
        rate = self.weights @ passes
        return {
            "consistency": consistency,
            "kappa": 1 - (1 - consistency) / (2 * rate * (1 - rate)),
            "accuracy": self.weights @ np.where(is_master, passes, 1 - passes),
        }

    def best_guess(self, values, totals, icc):
        """Each group's mean of a function of ability, as estimated by one who knows the model."""
        effects = np.linspace(-4, 4, 41)
        edges = special.ndtri(np.clip(np.append(0, np.cumsum(self.weights)), 0, 1))
        given = np.diff(special.ndtr((edges - np.sqrt(icc) * effects[:, None]) / np.sqrt(1 - icc)))
        chances = given @ self.totals
        belief = special.softmax(np.log(chances[:, totals]).sum(axis=2).T - effects**2 / 2, axis=1)
        means = ((given * values) @ self.totals / chances)[:, totals].mean(axis=2).T
        return (belief * means).sum(axis=1)

    def sample(self, groups, size, rng, icc=0.0):
        """Draw groups of students, with this share of ability's variance between groups."""
        z = np.sqrt(icc) * rng.normal(size=(groups, 1))
        z = z + np.sqrt(1 - icc) * rng.normal(size=(groups, size))
        ability = np.searchsorted(np.cumsum(self.weights)[:-1], special.ndtr(z.ravel()))
        below = self.marks.cumsum(axis=2)[ability, :, :-1]
        marks = (rng.random((*below.shape[:2], 1)) > below).sum(axis=2)
        frame = pd.DataFrame(marks).add_prefix("q")
        return frame.assign(group=np.repeat(np.arange(groups), size)), ability
