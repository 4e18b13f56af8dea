"""Moodle's Grades report of a quiz."""

import re

from pandas_mastery.frames.cells import blank_cells
from pandas_mastery.frames.headers import parse
from pandas_mastery.reading.exports.export import Export
from pandas_mastery.reading.sample import Sample

_OUT_OF = r"\s*/\s*(\d+(?:[.,]\d+)?)"
_GRADE = re.compile(rf"[^\d/]+{_OUT_OF}")
_QUESTION = re.compile(rf"[^\d/]{{0,12}}\d+[^\d/]{{0,3}}{_OUT_OF}")


def grades(sample: Sample, headers: list[str]) -> Export | None:
    """Who and when, "Grade/10.00", then "Q. 1 /1.00" and so on."""
    questions, totals = (_stated(pattern, headers) for pattern in (_QUESTION, _GRADE))
    if not questions or not totals or min(totals) > min(questions):
        return None
    word, before = parse(headers[min(questions)]).words, range(1, min(totals))
    points = {
        p: worth
        for p, worth in questions.items()
        if p not in sample.unused and parse(headers[p]).words == word
    }
    # The rows of averages have a label in the first column, and nothing more before the grade.
    roster = [p for p in before if blank_cells(sample.cells(p)).mean() < 0.5]
    roster = roster if len(roster) > 2 else []
    # The state and the attempt's three times follow the columns that say who it is.
    names = [0, *roster[:-4]] if len(roster) > 4 else []
    # Each question's share of the grade is rounded on its own.
    gaps = {
        p: abs(sum(points.values()) - top) for p, top in totals.items() if p not in sample.unused
    }
    total = min(gaps, key=gaps.__getitem__, default=None)
    if total is None or not points:
        return None
    if gaps[total] <= 0.005 * len(points) + 1e-9:
        return Export("Moodle", points, total, totals[total], roster, names=names)
    return Export("Moodle", points, min(gaps), None, roster, names=names) if roster else None


def _stated(pattern: "re.Pattern[str]", headers: list[str]) -> dict[int, float]:
    found = {p: pattern.fullmatch(header) for p, header in enumerate(headers)}
    return {p: float(match[1].replace(",", ".")) for p, match in found.items() if match}
