"""How the page writes numbers, labels and notes."""

import math
from collections.abc import Callable, Iterable
from typing import Any

from pandas_mastery.decisions.rows import label_text

_UNKNOWN = "\N{EN DASH}"


def is_known(figure: float) -> bool:
    return math.isfinite(figure)


def percent(share: float) -> str:
    """A whole percentage that claims none or all only where that is so."""
    if not is_known(share):
        return _UNKNOWN
    if 0 < share < 0.005:
        return "<1%"
    return ">99%" if 0.995 <= share < 1 else f"{share:.0%}"


def chance(share: float) -> str:
    """An estimate is never a certainty."""
    return percent(min(max(share, 1e-9), 1 - 1e-9) if is_known(share) else share)


def decimal(figure: float, places: int = 2) -> str:
    return _signed(f"{figure:z,.{places}f}") if is_known(figure) else _UNKNOWN


def score(points: float) -> str:
    return decimal(points).rstrip("0").rstrip(".")


def counted(number: float, noun: str) -> str:
    return f"{number:,.0f} {noun}{'' if round(number) == 1 else 's'}"


def sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:]}{'' if text.endswith('.') else '.'}"


def remarks(notes: Iterable[str]) -> list[str]:
    """The distinct parts of some notes. The rows left out are told elsewhere on the page."""
    parts = (part for note in notes for part in note.partition("left out ")[0].split("; "))
    return list(dict.fromkeys(filter(None, parts)))


def _signed(number: str) -> str:
    return number.replace("-", "\N{MINUS SIGN}")


FILTERS: dict[str, Callable[..., Any]] = {
    "percent": percent,
    "chance": chance,
    "decimal": decimal,
    "score": score,
    "counted": counted,
    "sentence": sentence,
    "remarks": remarks,
    "label": label_text,
}
