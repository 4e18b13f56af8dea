"""Checks that survive a trip through pickle or YAML."""

import functools
import inspect
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
import pandas as pd
import pandera.pandas as pa
from pandera.api.base.checks import CheckResult
from pandera.api.extensions import register_check_method

F = TypeVar("F", bound=Callable[..., Any])


def registered(*statistics: str) -> Callable[[F], F]:
    """Tell pandera of a check and its arguments, so that it can write and read them as YAML."""

    def register(function: F) -> F:
        @functools.wraps(function)
        def declared(*args: Any, **kwargs: Any) -> Any:
            return function(*args, **kwargs)

        keywords = [inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY) for name in statistics]
        declared.__signature__ = inspect.Signature(keywords)  # type: ignore[attr-defined]
        register_check_method(declared, statistics=list(statistics))
        return function

    return register


class _CellByCell(pa.Check):
    """A check of a whole frame that lists a failure per cell, as the checks of columns do."""

    def __call__(self, check_obj: Any, column: str | None = None) -> CheckResult:
        good = self._check_fn(check_obj)
        columns, rows = np.nonzero(~good.to_numpy().T)
        cases = {
            "column": good.columns.to_flat_index()[columns],
            "index": good.index.to_flat_index()[rows],
            "failure_case": [check_obj.iat[place] for place in zip(rows, columns, strict=True)],
        }
        return CheckResult(good, not len(rows), check_obj, pd.DataFrame(cases, dtype=object))


def check(function: Callable[..., Any], /, *, by_cell: bool = False, **statistics: Any) -> pa.Check:
    """Make the check from the function itself, since pandera's wrapper cannot be pickled."""
    made: pa.Check = (_CellByCell if by_cell else pa.Check)(
        functools.partial(function, **statistics),
        name=function.__name__,
        error=function.__name__,
        statistics=statistics,
        ignore_na=False,
    )
    return made
