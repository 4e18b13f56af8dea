"""The few headers that are known by name. The manual prints them."""

from collections.abc import Hashable
from functools import lru_cache

from pandas_mastery.frames.headers import parse

IDS = {"id", "student", "pupil", "candidate", "examinee", "person", "object", "username", "email"}
NAMES = {"name", "surname"}
SCORES = {"total", "score", "percent"}
BACKGROUND = {
    *[
        "class",
        "classroom",
        "section",
        "group",
        "teacher",
        "school",
        "district",
        "country",
        "booklet",
    ],
    *["grade", "age", "sex", "gender", "female", "male", "attempt", "passed", *SCORES],
}
_QUALIFIERS = {"sis", "user", "login", "number", "address", "first", "last", "full"}


def _is_made_of(header: Hashable, needed: set[str]) -> bool:
    words = set(parse(header).words)
    return (
        not parse(header).numbers and bool(words & needed) and words <= needed | IDS | _QUALIFIERS
    )


@lru_cache(maxsize=8192)
def is_id(header: Hashable) -> bool:
    """Whether the header is "id", "student", "SIS User ID" or the like."""
    return _is_made_of(header, IDS)


@lru_cache(maxsize=8192)
def is_name(header: Hashable) -> bool:
    return _is_made_of(header, NAMES)


def is_total_or_id(header: Hashable) -> bool:
    return parse(header).words[-1:] in (("id",), ("total",))


@lru_cache(maxsize=8192)
def is_known(header: Hashable) -> bool:
    is_background = not parse(header).numbers and " ".join(parse(header).words) in BACKGROUND
    return is_background or is_total_or_id(header) or is_id(header) or is_name(header)
