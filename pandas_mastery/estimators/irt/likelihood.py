"""The marginal likelihood of partial-credit items on a standard normal population.

A student's marks bear on ability only through their sum weighted by the slopes. So a pass needs
no table of marks by nodes, and costs about one exponential per student and node.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from pandas_mastery.arrays import Floats, Mask
from pandas_mastery.estimators.irt.ascent import Point
from pandas_mastery.estimators.irt.responses import Categories, Fold, MarkCounts, Responses

# A slope can rise without end, as when an item splits a small class perfectly. Past this one it
# is held back, so that the other items can settle, and is then reported as having no estimate.
STEEPEST = 12.0
_STIFFNESS = 0.01

# On a long test, a student with no marks at all may be placed further out.
_FURTHEST, _FURTHEST_IF_SHORT, _SHORT_TEST = 8.0, 6.5, 40
_SAME_CURVATURE = 0.2  # parameters that have moved less than this keep theirs
# Equally spaced nodes integrate a bell curve to 1e-5 or better at this spacing, in its standard
# deviations, and a logistic curve at this one, in logits.
_SPACING_IN_ERRORS, _SPACING_IN_LOGITS = 1.25, 1.5
_CLOSEST = 1 / 128
_NEVER = -1e6
_NEGLIGIBLE = -200.0  # a floor under logs, because subnormal numbers are very slow


class _Sums(NamedTuple):
    """Weighted sums over students."""

    log_integrals: float
    products: Floats  # (item,): of the category's number and the posterior mean ability
    students: Floats  # (item, node), or (node,) if all had every item: of the posteriors


class Likelihood:
    """The log likelihood per student, at parameters that have a row per item.

    A row holds the slope, then each category's intercept against the lowest category.
    """

    def __init__(
        self, fold: Fold, counted: MarkCounts, categories: Categories, common_slope: bool
    ) -> None:
        self._fold, self._counted, self._categories = fold, counted, categories
        self._common_slope = common_slope
        self._shares = categories.counts / counted.weight
        has = self._shares > 0
        self.varies: Mask = has[:, 1]
        self._numbers = np.arange(has.shape[1], dtype=np.float64)
        self._absent = np.where(has, 0.0, _NEVER)
        self._is_intercept = has * (self._numbers > 0) * 1.0
        self._free = self._is_intercept.copy()
        self._free[:, 0] = self.varies
        self._shifts = self._is_intercept * self._numbers
        # Keeps the curvature invertible, where a parameter is fixed or the data leave it flat.
        self._ridge = 1 - self._free + 1e-9 * self._shares.sum(axis=1, keepdims=True)
        self._stiffness = _STIFFNESS * self._shares.sum(axis=1)
        self._spacing = np.inf
        self._curved_at: Floats | float = np.inf

    def start(self) -> Floats:
        """Middling slopes, with intercepts that give about the right share of each mark."""
        shares = np.where(self._shares > 0, self._shares, 1)
        steps = self._shifts.max(axis=1)
        slopes = 1.2 / np.sqrt(max(steps.max(), 1) if self._common_slope else np.maximum(steps, 1))
        start = 1.25 * np.log(shares / shares[:, :1])
        start[:, 0] = slopes
        start[:, 1:] += (
            0.25 * start[:, :1] ** 2 * (self._shifts * (steps[:, None] - self._shifts))[:, 1:]
        )
        start *= self._free
        self._space_nodes(min(0.4, 2 / (np.sqrt(self._counted.most_given) + 1)))
        return start.ravel()

    def has_enough_nodes(self, place: Floats) -> bool:
        """Say whether the nodes suit the place last measured, and add more if they do not."""
        slopes = place[:: len(self._numbers)]
        variances = self._numbers**2 @ self._chances - (self._numbers @ self._chances) ** 2
        information = slopes[:, None] ** 2 * variances
        if self._counted.most_given < len(slopes):
            information = np.sort(information, axis=0)[-self._counted.most_given :]
        needed = min(
            _SPACING_IN_ERRORS / np.sqrt(1 + information.sum(axis=0).max()),
            _SPACING_IN_LOGITS / max(np.abs(slopes).max(), 1),
        )
        if self._spacing <= max(needed, _CLOSEST):
            return True
        self._space_nodes(max(0.8 * needed, _CLOSEST))
        return False

    def _space_nodes(self, spacing: float) -> None:
        is_short = self._counted.most_given * (len(self._numbers) - 1) <= _SHORT_TEST
        half = int(np.ceil((_FURTHEST_IF_SHORT if is_short else _FURTHEST) / spacing))
        self._spacing, self._nodes = spacing, np.arange(-half, half + 1) * spacing
        self._powers = np.array([np.ones(len(self._nodes)), self._nodes, self._nodes**2])
        self._log_prior = np.log(spacing / np.sqrt(2 * np.pi)) - self._powers[2] / 2
        self._by_number = self._numbers[:, None] * self._nodes

    def __call__(self, place: Floats) -> Point:
        parameters = place.reshape(self._shares.shape)
        slopes, intercepts = parameters[:, 0], parameters * self._is_intercept
        chances = np.multiply.outer(slopes, self._by_number)
        chances += (intercepts + self._absent)[:, :, None]
        peaks = chances.max(axis=1)
        chances -= peaks[:, None]
        np.exp(np.maximum(chances, _NEGLIGIBLE, out=chances), out=chances)
        totals = chances.sum(axis=1)
        chances /= totals[:, None]
        self._chances = chances
        measure = partial(
            _sums, self._categories, slopes, np.log(totals) + peaks, self._powers, self._log_prior
        )
        sums, weight = self._fold(measure, _add), self._counted.weight
        # Each parameter's statistic has these means at each node.
        means = chances.copy()
        means[:, 0] = self._numbers @ chances * self._nodes
        weighted = means * (sums.students / weight)[..., None, :]
        expected = weighted @ self._powers[0]
        gradient = self._shares - expected
        gradient[:, 0] = sums.products / weight - expected[:, 0]
        height = sums.log_integrals / weight + float(np.vdot(self._shares, intercepts))
        excess = None
        if np.abs(slopes).max() > STEEPEST:
            excess = slopes - np.clip(slopes, -STEEPEST, STEEPEST)
            height -= float(self._stiffness @ excess**2) / 2
            gradient[:, 0] -= self._stiffness * excess
        gradient *= self._free
        if excess is not None or np.abs(place - self._curved_at).max() > _SAME_CURVATURE:
            curvature, stretch = self._curvature(means, weighted), slopes
            if excess is not None:
                curvature[:, 0, 0] += self._stiffness * (excess != 0)
                stretch = slopes * (excess == 0)
            shift = (self._shifts * slopes[:, None]).ravel()
            inverse = np.linalg.inv(curvature).astype(np.float64, copy=False)
            self._solver = partial(self._solve, inverse, shift, stretch)
            self._curved_at = place
        return Point(place, height, gradient.ravel(), self._solver)

    def _curvature(self, means: Floats, weighted: Floats) -> Floats:
        """Each item's, as it would be if the abilities were known."""
        moments = weighted @ self._powers.T
        curvature = -weighted @ means.transpose(0, 2, 1)
        crossed = moments[:, :, 1] * self._numbers
        curvature[:, 0] += crossed
        curvature[:, :, 0] += crossed
        diagonal = moments[:, :, 0] + self._ridge
        diagonal[:, 0] = moments[:, :, 2] @ self._numbers**2 + self._ridge[:, 0]
        curvature.reshape(len(means), -1)[:, :: len(self._numbers) + 1] += diagonal
        return curvature

    def _solve(self, inverse: Floats, shift: Floats, stretch: Floats, flat: Floats) -> Floats:
        step = (inverse @ flat.reshape(len(inverse), -1, 1))[:, :, 0]
        if self._common_slope:
            precision = self.varies / inverse[:, 0, 0]
            common = precision @ step[:, 0] / precision.sum()
            step += inverse[:, 0] * (precision * (common - step[:, 0]))[:, None]
        step *= self._free
        # Abilities are not known, and all could shift or stretch together at little cost. Those
        # two directions are what makes EM crawl. Their variances are a mean's and an SD's.
        step[:, 0] += stretch * (stretch.dot(flat[:: len(self._numbers)]) / 2)
        return np.asarray(step.ravel() + shift * shift.dot(flat))


def _sums(
    categories: Categories,
    slopes: Floats,
    log_totals: Floats,
    powers: Floats,
    log_prior: Floats,
    responses: Responses,
) -> _Sums:
    parts = []
    for block in categories.numbered(responses).blocks(len(slopes) + len(log_prior)):
        numbers, given = block.marks.astype(np.float64), None
        if block.blank is None:
            terms = np.array([powers[1], log_prior - log_totals.sum(axis=0)])
            rows = np.ones((2, numbers.shape[1]))
        else:
            numbers[block.blank] = 0
            terms = np.vstack([powers[1], log_prior, -log_totals])
            rows = np.ones((len(terms), numbers.shape[1]))
            given = np.logical_not(block.blank, out=rows[2:])
        np.matmul(slopes, numbers, out=rows[0])
        posteriors = terms.T @ rows
        peaks = posteriors.max(axis=0)
        posteriors -= peaks
        np.exp(np.maximum(posteriors, _NEGLIGIBLE, out=posteriors), out=posteriors)
        integrals, abilities = powers[:2] @ posteriors
        weights = rows[1] if block.weights is None else block.weights
        scale = weights / integrals
        parts.append(
            _Sums(
                float(weights.dot(np.log(integrals) + peaks)),
                numbers @ (abilities * scale),
                posteriors @ scale if given is None else (given * scale) @ posteriors.T,
            )
        )
    return _add(parts)


def _add(parts: list[_Sums]) -> _Sums:
    total, products, students = parts[0]
    for part in parts[1:]:
        total += part.log_integrals
        products, students = products + part.products, students + part.students
    return _Sums(total, products, students)
