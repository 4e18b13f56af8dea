"""What makes a function public: the reading keywords in its signature, and quiet NumPy."""

import dataclasses
import functools
import inspect
from collections.abc import Callable
from typing import Concatenate, ParamSpec, TypeVar

import numpy as np

from pandas_mastery.errors import MasteryError, suggestion
from pandas_mastery.reading.keywords import Keywords

P = ParamSpec("P")
R = TypeVar("R")
D = TypeVar("D")

_READING = [
    inspect.Parameter(f.name, inspect.Parameter.KEYWORD_ONLY, default=f.default, annotation=f.type)
    for f in dataclasses.fields(Keywords)
]


def public(function: Callable[P, R]) -> Callable[P, R]:
    """Show a function's `**reading` as the keywords that it stands for."""
    signature = inspect.signature(function)
    own = {p.name: p for p in signature.parameters.values() if p.kind is not p.VAR_KEYWORD}
    parameters = [*own.values(), *(p for p in _READING if p.name not in own)]
    known = {parameter.name for parameter in parameters}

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

    wrapper.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    return wrapper


class Bound:
    """Holds the data for its methods. pandas may build one at any time, so it does no work."""

    def __init__(self, data: object) -> None:
        self._data = data


def method(function: Callable[Concatenate[D, P], R]) -> Callable[Concatenate[Bound, P], R]:
    """Make a public function a method, with the same signature and docstring."""

    @functools.wraps(function)
    def bound(self: Bound, /, *args: P.args, **kwargs: P.kwargs) -> R:
        try:
            return function(self._data, *args, **kwargs)  # type: ignore[arg-type]
        except MasteryError as error:
            # The fault is in the input, and a notebook would bury the message under our frames.
            raise error.with_traceback(None) from error.__cause__

    bound.__signature__ = inspect.signature(function)  # type: ignore[attr-defined]
    return bound
