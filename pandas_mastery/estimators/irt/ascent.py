"""Climb to a maximum by limited-memory BFGS, from a good guess at the curvature.

SciPy's L-BFGS takes no such guess, and without one needs several times as many passes.
"""

import math
from collections import deque
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from pandas_mastery.arrays import Floats
from pandas_mastery.progress import Progress

_MEMORY = 12
_LONGEST_STEP = 3.0
_ROUNDING = 1e-13
# A slow climb is along a ridge, where the guess understates what is left. So it must go further.
_QUICK_PASSES, _RIDGE_CAUTION = 12, 1e-4
_SHORT_STEP = 0.03
_DIGITS = 10.0  # from a usual start down to the tolerance


class Point(NamedTuple):
    place: Floats
    height: float
    gradient: Floats
    solve: Callable[[Floats], Floats]  # divides a gradient by the guessed curvature


class Climb(NamedTuple):
    place: Floats
    height: float
    passes: int
    converged: bool


def climb(
    measure: Callable[[Floats], Point],
    start: Floats,
    tolerance: float,
    most_passes: int,
    still_valid: Callable[[Floats], bool],
    advance: Progress,
) -> Climb:
    """Go up until less than `tolerance` is left to gain.

    `still_valid` is asked after each long step. A no means that `measure` has been made more
    exact, so that heights from before can no longer be compared with it.
    """
    here, passes, left = measure(start), 1, _DIGITS
    memory: deque[tuple[Floats, Floats, float]] = deque(maxlen=_MEMORY)
    while passes < most_passes:
        step = _direction(here, memory)
        rise = float(step.dot(here.gradient))
        if rise / 2 < tolerance * (1 if passes <= _QUICK_PASSES else _RIDGE_CAUTION):
            return Climb(here.place + step, here.height + rise / 2, passes, converged=True)
        # What is left to gain falls by about the same factor in each pass.
        gained = max(left - max(math.log10(rise / tolerance), 0), 0)
        advance(gained / _DIGITS)
        left -= gained
        length = float(np.abs(step).max())
        share = min(1.0, _LONGEST_STEP / length)
        while passes < most_passes:
            there, passes = measure(here.place + share * step), passes + 1
            if there.height - here.height > 1e-4 * share * rise - _ROUNDING * abs(here.height):
                break
            share /= 3
        else:
            break
        moved, turned = there.place - here.place, here.gradient - there.gradient
        if (bend := float(moved.dot(turned))) > 0:
            memory.append((moved, turned, bend))
        else:
            memory.clear()
        here = there
        if length > _SHORT_STEP and not still_valid(here.place):
            here, passes = measure(here.place), passes + 1
    return Climb(here.place, here.height, passes, converged=False)


def _direction(here: Point, memory: deque[tuple[Floats, Floats, float]]) -> Floats:
    left, shares = here.gradient, []
    for moved, turned, bend in reversed(memory):
        shares.append(moved.dot(left) / bend)
        left = left - shares[-1] * turned
    step = here.solve(left)
    for moved, turned, bend in memory:
        step += (shares.pop() - turned.dot(step) / bend) * moved
    return step
