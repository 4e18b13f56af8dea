"""The exception that the package raises, and the wording that keeps its messages short."""

from collections.abc import Collection, Iterable
from difflib import get_close_matches
from itertools import islice

import numpy as np
import pandas as pd

from pandas_mastery.arrays import Seed

_LONGEST_VALUE = 60


class MasteryError(ValueError):
    """Input that cannot be read. The message names the cause and the call that mends it."""


class Question(MasteryError):
    """A frame with several readings. `offers` has each one's condition and the code to paste.

    The code is either keywords to add to the call, or an expression in `df`.
    """

    def __init__(self, finding: str, offers: Iterable[tuple[str, str]] = ()) -> None:
        super().__init__(finding)
        self.finding, self.offers = finding, list(offers)

    def __str__(self) -> str:
        lines = [
            f"  {condition}, {'use' if code.startswith('df') else 'pass'} {code}"
            for condition, code in self.offers
        ]
        return "\n".join([self.finding, *lines])


def show(value: object) -> str:
    """Write a label or a cell as the user would type it, cut short if it is long."""
    if isinstance(value, np.number | np.bool_ | np.str_):
        value = value.item()
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        value = int(value)
    text = repr(value)
    return text if len(text) <= _LONGEST_VALUE else f"{text[: _LONGEST_VALUE - 4]}...{text[-1]}"


def literal(value: object) -> str:
    """Write a label in full, as code."""
    return repr(value.item() if isinstance(value, np.generic) else value)


def listing(values: Collection[object], most: int = 5) -> str:
    """Name the first few values and count the rest."""
    named = ", ".join(show(value) for value in islice(values, most))
    return named if len(values) <= most else f"{named} and {len(values) - most:,} more"


def suggestion(given: object, known: Iterable[object]) -> str:
    """Offer the known name that is nearest to a misspelt one, if any is near."""
    names = {str(name).strip().lower(): name for name in known}
    close = get_close_matches(str(given).strip().lower(), names, n=1)
    return f" Did you mean {show(names[close[0]])}?" if close else ""


def require_choice(keyword: str, given: object, allowed: Collection[str | None]) -> None:
    """Refuse a keyword's value unless it is one of a fixed set."""
    if not (given is None or isinstance(given, str)) or given not in allowed:
        raise MasteryError(
            f"{keyword}={show(given)} is not one of {listing(allowed, most=12)}."
            f"{suggestion(given, allowed)}"
        )


def require_names(keyword: str, names: Iterable[object]) -> None:
    if any(pd.api.types.is_scalar(name) and pd.isna(name) for name in names):
        raise MasteryError(f"One of {keyword}= has a blank for its name. Give it one.")


def require_number(keyword: str, given: object) -> float:
    """Return a keyword's value as a finite float, or refuse it."""
    if isinstance(given, bool) or not isinstance(given, int | float | np.integer | np.floating):
        raise MasteryError(f"{keyword}= takes a number, not {show(given)}.")
    if not -1e300 < given < 1e300:
        raise MasteryError(f"{keyword}= takes a finite number, not {show(given)}.")
    return float(given)


def require_generator(rng: Seed) -> "np.random.Generator":
    try:
        return np.random.default_rng(rng)
    except (TypeError, ValueError):
        raise MasteryError(
            f"rng= takes a seed from 0 up or a Generator, not {show(rng)}."
        ) from None


def require_flag(keyword: str, given: object) -> None:
    if not isinstance(given, bool | np.bool_):
        raise MasteryError(f"{keyword}= takes True or False, not {show(given)}.")


def require_whole(keyword: str, given: object, least: int = 1) -> int:
    """Return a keyword's value as an int of at least `least`, or refuse it."""
    number = require_number(keyword, given)
    if not number.is_integer() or number < least:
        raise MasteryError(f"{keyword}= takes a whole number from {least} up, not {show(given)}.")
    return int(number)
