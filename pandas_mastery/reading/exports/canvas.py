"""Canvas's gradebook, and the student analysis of a classic quiz."""

import math
import re
from collections import Counter

import numpy as np

from pandas_mastery.frames.cells import factorized
from pandas_mastery.reading.exports.export import Export
from pandas_mastery.reading.sample import Sample

_ASSIGNMENT = re.compile(r".* \(\d+\)", re.DOTALL)
_QUESTION = re.compile(r"\d+: ")
_POINTS = re.compile(r"\d+(?:[.,]\d+)?(?:\.\d+)?")


def gradebook(headers: list[str]) -> Export | None:
    """The student, their ID and the section, then a column for each assignment and its number."""
    assignments = [p for p, header in enumerate(headers) if _ASSIGNMENT.fullmatch(header)]
    fixed = headers[: assignments[0]] if assignments else []
    if len(fixed) < 3 or not any(name == "ID" or "SIS" in name for name in fixed):
        return None
    student = fixed.index("ID") if "ID" in fixed else 1
    points = dict.fromkeys(assignments, math.nan)
    return Export("Canvas", points, roster=[student], ids=[student], names=[0], is_gradebook=True)


def student_analysis(sample: Sample, headers: list[str]) -> Export | None:
    """Each question's answers, then its marks under its points; then right, wrong and score."""
    first = next((p for p, header in enumerate(headers[:-1]) if _QUESTION.match(header)), None)
    if first is None or not _POINTS.fullmatch(headers[first + 1]):
        return None
    marks = [p for p in range(first, len(headers)) if _POINTS.fullmatch(headers[p])]
    points = dict(zip(marks, _unrenamed([headers[p] for p in marks]), strict=True))
    rest = [p for p in range(first, len(headers)) if p not in points and p not in sample.unused]
    rest = [p for p in rest if not _QUESTION.match(headers[p]) and sample.holds_numbers(p)]
    attempt = first - 1
    is_attempt = (
        attempt > 0 and sample.holds_numbers(attempt) and np.nanmin(sample.values([attempt])) == 1
    )
    return Export(
        "Canvas",
        {p: worth for p, worth in points.items() if p not in sample.unused},
        total=_score_column(sample, marks, rest[:3]),
        roster=list(range(1, first)) if first > 2 else [],
        ids=[1] if first > 1 and _are_name_and_id(sample, headers) else [],
        titles={p: headers[p - 1] for p in marks if _is_own_question(sample, headers, p - 1)},
        attempt=attempt if is_attempt else None,
        is_pool=True,
    )


def _is_own_question(sample: Sample, headers: list[str], position: int) -> bool:
    return bool(_QUESTION.match(headers[position])) and position not in sample.unused


def _are_name_and_id(sample: Sample, headers: list[str]) -> bool:
    """An anonymous quiz starts with the section's name and id in their place."""
    names, ids = (len(factorized(sample.cells(p))[1]) for p in (0, 1))
    is_shaped = not sample.holds_numbers(0) and sample.holds_numbers(1)
    return is_shaped and headers[0] not in headers[1] and ids >= names - 1


def _score_column(sample: Sample, marks: list[int], closing: list[int]) -> int | None:
    """The third of the closing columns or, if some were dropped, the last that the marks make."""
    if len(closing) == 3 and closing[2] == closing[0] + 2:
        return closing[2]
    sums = np.nansum(sample.values(marks), axis=0)
    agreeing = [p for p in closing if np.isclose(sample.values([p])[0], sums).mean() > 0.5]
    return agreeing[-1] if agreeing else None


def _unrenamed(headers: list[str]) -> list[float]:
    """Read points that pandas has told apart as "1.0", "1.0.1" and "1.0.2"."""
    seen: Counter[str] = Counter()
    points = []
    for header in headers:
        first, _, copy = header.rpartition(".")
        is_copy = str(seen[first] or "") == copy or header.replace(",", ".").count(".") > 1
        original = first if is_copy else header
        seen[original] += 1
        points.append(float(original.replace(",", ".")))
    return points
