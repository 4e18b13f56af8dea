"""Files that are known by their shape, whatever language their product was set to."""

from pandas_mastery.reading.exports import canvas, moodle
from pandas_mastery.reading.exports.export import Export
from pandas_mastery.reading.sample import Sample

__all__ = ["Export", "find_export"]


def find_export(sample: Sample) -> Export | None:
    headers = [str(header).strip() for header in sample.headers]
    every = "\n".join(headers)  # one search rules a product out
    return (
        (moodle.grades(sample, headers) if "/" in every else None)
        or (canvas.student_analysis(sample, headers) if ": " in every else None)
        or (canvas.gradebook(headers) if "(" in every else None)
    )
