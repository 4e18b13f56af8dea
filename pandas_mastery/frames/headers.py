"""What a header says about its column."""

import math
import re
from collections.abc import Hashable
from functools import lru_cache


def _vocabulary(text: str) -> frozenset[str]:
    return frozenset(text.split())


_IDENTIFIERS = _vocabulary("""
    id uid sid pid studentid userid no nr num number index row roll name names surname firstname
    lastname username login email student students pupil candidate examinee learner person
    participant respondent subject object user schüler vorname nachname nom élève alumno nombre
""")
_GROUPINGS = _vocabulary("""
    classroom class school section group id room homeroom subgroup period teacher district cohort
    team site campus country region course cluster block code version booklet klasse gruppe schule
    classe groupe école grupo escuela
""")
_TOTALS = _vocabulary("""
    total totals sum score scores grade points mark marks percent percentage pct correct incorrect
    average mean result rank percentile summe gesamt punkte prozent note nota
""")
_BACKGROUND = _vocabulary("""
    female male gender sex boy girl woman man age year race ethnicity minority ell esl lep iep sped
    frl frpl lunch gifted disability ses pass passed passing fail failed mastery mastered proficient
    decision attempt attempts retake repeater absent present late excused complete completed
    submitted finished flag flagged treatment treated control condition consent accommodation
    accommodations weight weights count time rt duration seconds minutes timestamp date confidence
    possible max maximum feedback comment comments seat level state status bestanden geschlecht
""")
_FILLERS = _vocabulary("is has was n of the first last full raw final current sis taken type")
_NEVER_MARKS = _vocabulary("id time rt duration seconds possible max maximum feedback comment")
_ITEMS = _vocabulary("""
    q qu question item task problem exercise essay part bonus aufgabe frage pregunta exercice
""")
_SITTINGS = _vocabulary("""
    pre post pretest posttest retest before after form t wave sitting attempt try day rater fall
    spring winter
""")

_WORD = re.compile(r"\d+(?:\.\d+)*|[^\W\d_]+")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z][a-z]|ID\b)")
_STATED_POINTS = re.compile(
    r"(?:/\s*(\d+[.,]\d+)|[(\[]\s*(\d+(?:[.,]\d+)?)\s*(?:pts?|points?|marks?)\.?\s*[)\]])\s*$",
    re.IGNORECASE,
)


@lru_cache(maxsize=8192)
def _tokens(header: str) -> tuple[str, ...]:
    text = _CAMEL_HUMP.sub(" ", _STATED_POINTS.sub("", header))
    return tuple(_WORD.findall(text.casefold()))


@lru_cache(maxsize=8192)
def _words(header: str) -> tuple[str, ...]:
    return tuple(token for token in _tokens(header) if not token[0].isdigit())


def words(name: Hashable) -> tuple[str, ...]:
    """Split a header into lower-case words, without its numbers."""
    return _words(str(name))


def stem(name: Hashable) -> str | None:
    """Return a header with `#` for each number, or None if it has no number."""
    return _stem(str(name))


@lru_cache(maxsize=8192)
def _stem(header: str) -> str | None:
    tokens = list(_tokens(header))
    numbers = [place for place, token in enumerate(tokens) if token[0].isdigit()]
    for place in numbers:
        # In "t2_q7" the 2 names a sitting, which is another test.
        if place == numbers[-1] or place == 0 or tokens[place - 1] not in _SITTINGS:
            tokens[place] = "#"
    return " ".join(tokens) if numbers else None


def stated_points(name: Hashable) -> float:
    """Return the points in a header such as "Q. 1 /2.00" or "Q1 (2 pts)", else NaN."""
    return _stated_points(str(name))


@lru_cache(maxsize=8192)
def _stated_points(header: str) -> float:
    found = _STATED_POINTS.search(header)
    return float((found[1] or found[2]).replace(",", ".")) if found else math.nan


def is_unnamed(name: Hashable) -> bool:
    """Whether pandas made this header up for an empty one."""
    return str(name).startswith("Unnamed: ") or not str(name).strip()


def is_identifier(name: Hashable) -> bool:
    """Whether the header names an id, a name or a row number."""
    found = words(name)
    return is_unnamed(name) or "id" in found or (bool(found) and found[-1] in _IDENTIFIERS)


def names_a_grouping(name: Hashable) -> bool:
    """Whether the header ends in a word such as classroom, school or group."""
    return not _GROUPINGS.isdisjoint(words(name)[-1:])


def names_a_total(name: Hashable) -> bool:
    """Whether the header has a word such as total, score or percent."""
    return not _TOTALS.isdisjoint(words(name))


def names_an_item(name: Hashable) -> bool:
    """Whether the header has a word such as question, item or essay."""
    return not _ITEMS.isdisjoint(words(name))


def names_a_sitting(name: Hashable) -> bool:
    """Whether the header has a word such as pre, post or form."""
    return not _SITTINGS.isdisjoint(words(name))


def starts_with_number(name: Hashable) -> bool:
    return re.match(r"\s*\d{1,3}\s*[.:)]\s+\S", str(name)) is not None


def names_a_count(name: Hashable) -> bool:
    """Whether the header says that its column counts students."""
    found = "".join(words(name))
    counted = found.endswith(("count", "counts", "freq", "frequency", "students"))
    return stem(name) is None and (counted or found in ("n", "f", "anzahl"))


def hints_at_background(name: Hashable) -> bool:
    """Whether any of the header's words is usual for something that is not an item."""
    return any(
        word in _IDENTIFIERS or word in _GROUPINGS or word in _BACKGROUND for word in words(name)
    )


def is_background(name: Hashable) -> bool:
    """Whether the header rules out an item: `female`, `student_id`, `q1_time`, `total`."""
    return _is_background(str(name))


@lru_cache(maxsize=8192)
def _is_background(header: str) -> bool:
    if starts_with_number(header):  # as in "4. Time"
        return False
    found = set(_words(header))
    rest = found - _IDENTIFIERS - _GROUPINGS - _BACKGROUND - _TOTALS - _FILLERS
    if _stem(header) is None:
        return bool(found) and not rest
    if found & _NEVER_MARKS and rest <= _ITEMS:
        return True
    # "Score 3" and "No. 3" are items, and "Total 3" and "Period 3" are not.
    numbering = (_TOTALS - {"total", "sum"}) | _FILLERS | {"no", "nr", "num", "number"}
    return not rest and not found <= numbering
