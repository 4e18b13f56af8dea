"""Moodle's Grades report of a quiz."""

import re

from pandas_mastery.frames.cells import blank_cells
from pandas_mastery.reading.exports.export import Export
from pandas_mastery.reading.sample import Sample

_OUT_OF = r"\s*/\s*(\d+(?:[.,]\d+)?)"
_GRADE = re.compile(rf"[^\d/]+{_OUT_OF}")
_QUESTION = re.compile(rf"[^\d/]{{0,12}}\d+[^\d/]{{0,3}}{_OUT_OF}")


def grades(sample: Sample, headers: list[str]) -> Export | None:
    """Who and when, "Grade/10.00", then "Q. 1 /1.00" and so on to the end."""
    points = {p: _points(found) for p, h in enumerate(headers) if (found := _QUESTION.fullmatch(h))}
    totals = {p: _points(found) for p, h in enumerate(headers) if (found := _GRADE.fullmatch(h))}
    if len(totals) != 1 or not points or max(totals) > min(points):
        return None
    [(total, max_score)] = totals.items()
    # Each question's share of the grade is rounded on its own.
    if abs(sum(points.values()) - max_score) > 0.005 * len(points) + 1e-9:
        return None
    # The rows of averages have a label in the first column, and nothing more before the grade.
    roster = [p for p in range(1, total) if blank_cells(sample.cells(p)).mean() < 0.5]
    roster = roster if len(roster) > 2 else []
    # The state and the attempt's three times follow the columns that say who it is.
    names = [0, *roster[:-4]] if len(roster) > 4 else []
    return Export("Moodle", points, total, max_score, roster, names=names)


def _points(found: "re.Match[str]") -> float:
    return float(found[1].replace(",", "."))
