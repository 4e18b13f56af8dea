"""Takes a header apart: its words, its numbers and the points that it states."""

import math
import re
from collections.abc import Hashable
from functools import lru_cache
from typing import NamedTuple

_TOKEN = re.compile(r"(\d{1,18})|([^\W\d_]+)")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z][a-z]|ID\b)")
_POINTS = r"(\d+(?:[.,]\d+)?)"
_STATED_POINTS = re.compile(
    rf"(?:\s/\s*{_POINTS}|/\s*(\d+[.,]\d+)|[(\[]\s*{_POINTS}\s*(?:pts?|points?|marks?)\.?\s*[)\]])\s*$",
    re.IGNORECASE,
)


class Header(NamedTuple):
    words: tuple[str, ...]  # in lower case
    numbers: tuple[int, ...]
    head: str  # up to the last number, with `#` for each number
    tail: str  # what follows: a lettered part or a topic
    points: float  # as in "Q. 1 /2.00" or "Q1 (2 pts)", else NaN


def parse(name: Hashable) -> Header:
    return _parse(str(name))


@lru_cache(maxsize=8192)
def _parse(header: str) -> Header:
    stated = _STATED_POINTS.search(header)
    points = float(stated[stated.lastindex or 0].replace(",", ".")) if stated else math.nan
    text = "" if is_unnamed(header) else header[: stated.start() if stated else None]
    tokens = _TOKEN.findall(_CAMEL_HUMP.sub(" ", text).casefold())
    head, sign, tail = " ".join(word or "#" for _, word in tokens).rpartition("#")
    words = tuple(word for _, word in tokens if word)
    return Header(words, tuple(int(n) for n, _ in tokens if n), head + sign, tail.strip(), points)


def stem(name: Hashable) -> tuple[str, str] | None:
    """What headers that differ only in their numbers share, or None if there is no number."""
    header = parse(name)
    return (header.head, header.tail) if header.numbers else None


def is_unnamed(name: Hashable) -> bool:
    """Whether pandas made this header up for an empty one."""
    return name is None or str(name).startswith("Unnamed: ") or not str(name).strip()
