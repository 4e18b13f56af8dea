"""Binomial errors, and Lord's two-term correction for items of unequal difficulty."""

from functools import lru_cache

import numpy as np
import scipy
from numpy.lib.stride_tricks import sliding_window_view

from pandas_mastery.arrays import Floats
from pandas_mastery.estimators.levels import by_level
from pandas_mastery.estimators.tally import Tally

# Stands in for log(0), so that 0 * log(0) is 0.
_LOG_ZERO = -1e4
_MOST_POWERS = 250  # with more items, small masses would underflow before their coefficients
_NEGLIGIBLE = 8.0  # standard errors from the boundary, beyond which a tail is 0 or 1


@lru_cache(maxsize=64)
def log_factorials(n: int) -> Floats:
    return np.append(0.0, np.cumsum(np.log(np.arange(1, n + 1, dtype=np.longdouble)))).astype(float)


def log_choose(n: int) -> Floats:
    """log C(n, x) for x from 0 to n."""
    logs = log_factorials(n)
    return np.asarray(logs[n] - logs - logs[::-1])


def safe_log(values: Floats) -> Floats:
    return np.maximum(np.log(values), _LOG_ZERO)


def binomial_sums(n: int, chance: Floats, values: Floats) -> Floats:
    """The mean of each column of (count, column) values under each binomial: (column, chance)."""
    if n > _MOST_POWERS:
        right = np.arange(n + 1.0)
        terms = np.stack([safe_log(chance), safe_log(1 - chance), np.ones_like(chance)])
        logs: Floats = np.stack([right, n - right, log_choose(n)], axis=1) @ terms
        return values.T @ np.exp(logs, out=logs)
    # Products are several times faster than exponentials. Odds of up to 1 cannot overflow, so a
    # chance over a half is turned round.
    larger = np.maximum(chance, 1 - chance)
    powers = np.empty((n + 1, len(chance)))
    powers[0], odds, done = larger**n, np.minimum(chance, 1 - chance) / larger, 1
    while done <= n:
        np.multiply(powers[: min(done, n + 1 - done)], odds, out=powers[done : 2 * done])
        odds, done = odds * odds, 2 * done
    weighted = values.T * np.exp(log_choose(n))
    if len(weighted) > n:
        return weighted @ np.where(chance > 0.5, powers[::-1], powers)
    straight, turned = np.split(np.concatenate([weighted, weighted[:, ::-1]]) @ powers, 2)
    return np.where(chance > 0.5, turned, straight)


def beta_binomial_masses(n: int, centre: Floats, dispersion: Floats) -> Floats:
    """The masses for a beta with mean `centre` and a + b = 1 / `dispersion`, a row for each."""
    rise = dispersion[:, None] * np.arange(n)
    right, wrong = np.zeros((2, len(rise), n + 1))
    np.cumsum(safe_log(centre[:, None] + rise), axis=1, out=right[:, 1:])
    np.cumsum(safe_log(1 - centre[:, None] + rise), axis=1, out=wrong[:, 1:])
    logs = log_choose(n) + right + wrong[:, ::-1]
    return normalised(np.exp(logs - logs.max(axis=1, keepdims=True)), axis=-1)


@lru_cache(maxsize=1)
def hypergeometric(n: int) -> Floats:
    """The chance of each pair of scores on two tests of n items, given their sum."""
    ways = log_choose(n)
    logs: Floats = ways + ways[:, None]
    logs -= sliding_window_view(log_choose(2 * n), n + 1)
    return np.exp(logs, out=logs)


def beta_tail(a: Floats, b: Floats, true: Floats) -> Floats:
    """I(true; a, b), the binomial's chance of a or more right out of a + b - 1."""
    a, b, true = np.broadcast_arrays(a, b, true)
    z = (np.arcsin(np.sqrt(true)) - np.arcsin(np.sqrt(a / (a + b)))) * 2 * np.sqrt(a + b)
    above = ((z > 0) | (a <= 0)).astype(np.float64)
    near = (np.abs(z) < _NEGLIGIBLE) & (a > 0)
    above[near] = scipy.special.betainc(a[near], b[near], true[near])
    return np.asarray(above)


def compound_tail(n: Floats | int, passing: Floats, true: Floats) -> Floats:
    """What each unit of k adds to the chance of `passing` or more right out of n."""

    def moved(right: Floats) -> Floats:
        inner = np.clip(right, 1, np.maximum(n - 1, 1))
        logs = inner * safe_log(true) + (n - inner) * safe_log(1 - true)
        ways = scipy.special.betaln(inner, np.maximum(n - inner, 1)) + np.log(np.maximum(n - 1, 1))
        return np.where((right > 0) & (right < n), np.exp(logs - ways), 0.0)

    return moved(passing) - moved(passing - 1)


def lords_k(tally: Tally) -> Floats:
    """Lord's k from the reliability, with the variance divided by N as Hanson has it."""
    n = tally.top
    k = n / 2 * (1 - n / tally.effective_length(ddof=0))
    return np.where(k > 0, k, 0.0)


def compound_length(n: float, k: Floats) -> Floats:
    """The effective length of n items with this k."""
    return n**2 / (n - 2 * k)


def compound_shift(members: Floats) -> Floats:
    """What each unit of k adds to the levels' membership of the scores 0 to n.

    The correction moves 2 w f(y) to y from its neighbours. That is linear in the masses f, so
    it can be applied once to the levels rather than to each true score's masses.
    """
    n = len(members) - 1
    score = np.arange(n + 1.0)[1:-1, None, None]
    shift = np.zeros_like(members)
    shift[1:-1] = (2 * members[1:-1] - members[:-2] - members[2:]) * score * (n - score)
    return shift / max(n * (n - 1), 1)


def compound_levels(masses: Floats, members: Floats, k: Floats | None) -> Floats:
    """Sum binomial masses into levels, corrected by the k of each entry on the first axis."""
    levels = by_level(masses, members)
    if k is not None and k.any():
        levels += k.reshape(-1, *[1] * (levels.ndim - 1)) * by_level(
            masses, compound_shift(members)
        )
    return levels


def normalised(shares: Floats, axis: int | tuple[int, ...]) -> Floats:
    """Clip the shares that the correction pushed below 0, and make the rest sum to 1."""
    shares = np.maximum(shares, 0)
    return np.asarray(shares / shares.sum(axis=axis, keepdims=True))
