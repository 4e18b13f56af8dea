"""Item parameters, and the chance of each mark that they give an ability."""

from dataclasses import dataclass, fields, replace
from functools import cached_property

import numpy as np

from pandas_mastery.arrays import Floats, Ints, Mask

# A logit whose chance is exactly 0 or 1, but which can still be added to others.
_CERTAIN = 1e4
_BLOCK_CELLS = 100_000
_MOST_OPPOSED = 0.25


@dataclass(frozen=True)
class Items:
    """A test's items. Each step from one category to the next has a logit linear in ability.

    The logit sets a category against the one below it (generalised partial credit), or, for a
    graded item, all the higher categories against all the lower. With one step both are the 2PL.
    """

    slopes: Floats  # (item,), with any D multiplied in
    intercepts: Floats  # (item, step); -inf for the steps that an item does not have
    marks: Floats  # (item, category), rising; an item with fewer categories repeats its last
    guessing: Floats  # (item,); above 0 only for items of one step
    graded: Mask  # (item,)

    @classmethod
    def of(cls, slopes: Floats, intercepts: Floats, marks: Floats) -> "Items":
        """Partial-credit items on which nobody guesses."""
        return cls(slopes, intercepts, marks, np.zeros(len(slopes)), np.zeros(len(slopes), bool))

    def take(self, rows: Ints) -> "Items":
        return Items(*(getattr(self, field.name)[rows] for field in fields(self)))

    def in_steps(self, low: float, step: float, top: float) -> "Items":
        """Put the marks on a scale of whole steps from 0 to `top`.

        The marks that all earn, and those that nobody does, become one more item.
        """
        lowest = self.marks[:, :1]
        marks = np.rint((self.marks - lowest) / step)
        floor = np.rint((lowest.sum() - low) / step)
        ceiling = top - marks[:, -1].sum()
        if not floor and not ceiling:
            return replace(self, marks=marks)
        fixed = np.append(floor, np.full(marks.shape[1] - 1, ceiling))
        return Items(
            np.append(self.slopes, 0),
            np.vstack([self.intercepts, np.full(marks.shape[1] - 1, -np.inf)]),
            np.vstack([marks, fixed]),
            np.append(self.guessing, 0),
            np.append(self.graded, False),
        )

    @property
    def top(self) -> float:
        return float(self.marks[:, -1].sum())

    @cached_property
    def steps(self) -> Ints:
        return np.asarray((np.diff(self.marks) > 0).sum(axis=1))

    @cached_property
    def finest_error(self) -> float:
        """A floor under the standard error of ability, and so under the width of any curve."""
        most_information = float(((self.slopes * self.steps) ** 2).sum()) / 4
        return most_information**-0.5 if most_information > 0 else 1.0

    @property
    def pulls_both_ways(self) -> bool:
        """Whether so many slopes oppose the rest that a total no longer stands for an ability."""
        pulls = self.slopes * (self.marks[:, -1] - self.marks[:, 0])
        return bool(abs(pulls.sum()) < (1 - 2 * _MOST_OPPOSED) * np.abs(pulls).sum())

    def chances(self, abilities: Floats) -> Floats:
        """The chance of each mark: (item, category, ability)."""
        logits = self.slopes[:, None, None] * abilities + self.intercepts[:, :, None]
        np.clip(logits, -_CERTAIN, _CERTAIN, out=logits)
        chances = _partial_credit(logits)
        if self.graded.any():
            chances[self.graded] = _graded(logits[self.graded])
        if self.guessing.any():
            guessed = self.guessing[:, None] * chances[:, 0]
            chances[:, 0] -= guessed
            chances[:, 1] += guessed
        return chances

    def moments(self, abilities: Floats) -> Floats:
        """Two rows: each ability's expected score, which is its true score, and error variance."""
        moments = np.empty((2, len(abilities)))
        step = max(1, _BLOCK_CELLS // self.marks.size)
        for start in range(0, len(abilities), step):
            chances = self.chances(abilities[start : start + step])
            means = self.marks[:, None, :] @ chances
            spread = chances * (self.marks[:, :, None] - means) ** 2
            moments[:, start : start + step] = means.sum(axis=(0, 1)), spread.sum(axis=(0, 1))
        return moments

    def true_scores(self, abilities: Floats) -> Floats:
        return np.asarray(self.moments(abilities)[0])

    def score_chances(self, abilities: Floats) -> Floats:
        """The chance of each total, by Lord and Wingersky's (1984) recursion: (ability, score).

        The marks must be whole numbers from 0 up.
        """
        found = np.empty((len(abilities), round(self.top) + 1))
        step = max(16, _BLOCK_CELLS // found.shape[1])
        for start in range(0, len(abilities), step):
            found[start : start + step] = self._convolved(abilities[start : start + step]).T
        return found

    def _convolved(self, abilities: Floats) -> Floats:
        totals = np.ones((1, len(abilities)))
        each = zip(self.chances(abilities), np.rint(self.marks).astype(int).tolist(), strict=True)
        for steps, (chances, marks) in zip(self.steps, each, strict=True):
            before, totals = totals, np.zeros((len(totals) + marks[-1], len(abilities)))
            for chance, mark in zip(chances[: steps + 1], marks, strict=False):
                totals[mark : mark + len(before)] += before * chance
        return totals


def _partial_credit(logits: Floats) -> Floats:
    logs = np.zeros((len(logits), logits.shape[1] + 1, logits.shape[2]))
    for step in range(logits.shape[1]):  # many times faster than cumsum over a short axis
        np.add(logs[:, step], logits[:, step], out=logs[:, step + 1])
    logs -= logs.max(axis=1, keepdims=True)
    np.exp(logs, out=logs)
    logs /= logs.sum(axis=1, keepdims=True)
    return logs


def _graded(logits: Floats) -> Floats:
    ends = np.pad(logits, [(0, 0), (1, 1), (0, 0)], constant_values=(2 * _CERTAIN, -2 * _CERTAIN))
    floor, ceiling = ends[:, :-1], ends[:, 1:]
    # The difference of two logistic curves as a product, so that small chances stay precise.
    outside = np.logaddexp(0, -floor) + np.logaddexp(0, ceiling)
    return np.asarray(np.exp(-outside) * -np.expm1(ceiling - floor))
