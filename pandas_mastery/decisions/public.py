"""What makes a function public: the shared keywords, their documentation and quiet NumPy."""

import dataclasses
import functools
import inspect
import textwrap
from collections.abc import Callable
from typing import ParamSpec, TypeVar

import numpy as np

from pandas_mastery.errors import suggestion
from pandas_mastery.frames.keywords import Keywords

P = ParamSpec("P")
R = TypeVar("R")

_PARAMETERS = {
    "data": """
        data : DataFrame, Series or groupby
            Responses, total scores or two forms, with a row per student.
    """,
    "cut": """
        cut : number, str or list, optional
            The passing score: points (``7``) or a share of the scale (``"70%"``, ``0.7``). A
            student passes with ``score >= cut``. A list gives a row per cut, and no cut gives
            every cut.
    """,
    "levels": """
        levels : list or dict, optional
            The cuts of one classification into several levels, in place of `cut`: ``[5, 8]`` or
            ``{"proficient": 5, "advanced": 8}``.
    """,
    "method": """
        method : str or list, optional
            "empirical-bayes" (the default for one test), "swaminathan" (the default for two
            forms), "huynh", "subkoviak", "marshall-haertel", "huynh-ml", "peng-subkoviak",
            "hanson-brennan", "livingston-lewis", or "all" for those that apply.
    """,
    "true_cut": """
        true_cut : number, str or list, optional
            The true score that counts as mastery, in the units of `cut`. By default it is the
            cut as given, before rounding up.
    """,
    "pool": """
        pool : bool, default False
            Let groups that took one test share what the whole frame says about it (default
            method only). The figures are then those expected for these very students.
    """,
    "confidence": """
        confidence : float, optional
            Add a standard error and an interval at this level, such as 0.95.
    """,
    "rng": """
        rng : int or Generator, optional
            Seeds the resampling, through `numpy.random.default_rng`.
    """,
    "ax": """
        ax : matplotlib Axes, optional
            Where to draw. By default, a new figure.
    """,
    "by": """
        by : label, list or Grouper, optional
            Give a result per group, as ``groupby(by, observed=True, dropna=False)`` would.
    """,
    "reading": """
        items : list or regex, optional
            The item columns. By default they are recognised, or the call is refused.
        score : label, optional
            The column of total scores, in place of items. It needs `n_items`, or else
            `max_score` and `reliability`.
        forms : pair, optional
            Two sittings: two columns of scores or decisions, or two lists of items. One-test
            methods use the first.
        counts : label, optional
            The column that says how many students each row stands for.
        n_items : int, optional
            The number of right/wrong items behind the totals, up to 2,000.
        max_score, min_score : float, optional
            The ends of the score scale.
        reliability : float, optional
            Used in place of alpha (from items) or KR-21 (from totals).
        missing : {"wrong", "drop", "raise"}, optional
            What a blank item means. By default it is wrong, unless the blanks look like items
            that were never given.
        ddof : {1, 0}, default 1
            The variance in `sd`, KR-21, the effective length and z is divided by N - ddof.
    """,
}


def public(function: Callable[P, R]) -> Callable[P, R]:
    """Show a function's `**reading` as the keywords it stands for, and fill in its docstring."""
    signature = inspect.signature(function)
    own = [p for p in signature.parameters.values() if p.kind is not p.VAR_KEYWORD]
    shared = [
        inspect.Parameter(
            f.name, inspect.Parameter.KEYWORD_ONLY, default=f.default, annotation=f.type
        )
        for f in dataclasses.fields(Keywords)
    ]
    known = {parameter.name for parameter in own + shared}

    @functools.wraps(function)
    def wrapper(*args: P.args, **kwargs: P.kwargs) -> R:
        for name in kwargs.keys() - known:
            raise TypeError(
                f"{function.__name__}() got an unexpected keyword argument {name!r}."
                f"{suggestion(name, known)}"
            )
        # Undefined figures become NaN on the way, and are explained in the note.
        with np.errstate(all="ignore"):
            return function(*args, **kwargs)

    wrapper.__signature__ = signature.replace(parameters=own + shared)  # type: ignore[attr-defined]
    wrapper.__doc__ = inspect.cleandoc(function.__doc__ or "")
    for name, text in _DEDENTED.items():
        wrapper.__doc__ = wrapper.__doc__.replace(f"%({name})s", text)
    return wrapper


_DEDENTED = {name: textwrap.dedent(text).strip() for name, text in _PARAMETERS.items()}
