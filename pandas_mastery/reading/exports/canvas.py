"""Canvas's gradebook, and the student analysis of a classic quiz."""

import math
import re
from collections import Counter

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
    answers = [p for p, header in enumerate(headers[:-1]) if _QUESTION.match(header)]
    marks = [p + 1 for p in answers]
    if not answers or not all(_POINTS.fullmatch(headers[p]) for p in marks):
        return None
    total, attempt = marks[-1] + 3, answers[0] - 1
    # An anonymous quiz has no name and id, and starts with the section's name and id.
    is_named = answers[0] > 1 and headers[0] not in headers[1]
    return Export(
        "Canvas",
        dict(zip(marks, _unrenamed([headers[p] for p in marks]), strict=True)),
        total=total if total < len(headers) and sample.holds_numbers(total) else None,
        ids=[1] if is_named else [],
        attempt=attempt if attempt > 2 and is_named and sample.holds_numbers(attempt) else None,
        is_pool=True,
    )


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
