"""Fits the methods under a progress bar, which shows only if they take seconds."""

from collections.abc import Callable, Collection

from pandas_mastery.estimators.model import Figures, Findings, Method, Model, evaluate_each
from pandas_mastery.estimators.tally import Tally
from pandas_mastery.progress import progress_bar


def evaluate_watched(
    methods: list[Method],
    tally: Tally,
    measure: Callable[[Model], Figures],
    names: Collection[str],
    shape: tuple[int, ...],
    width: float,
) -> Findings:
    with progress_bar("Fitting") as advance:
        return evaluate_each(methods, tally, measure, names, shape, width, advance)
