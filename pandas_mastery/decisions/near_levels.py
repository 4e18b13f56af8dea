"""Credit for near levels needs levels, in a known order."""

import numpy as np

from pandas_mastery.errors import MasteryError, show
from pandas_mastery.reading.exam import Exam

_MOST_OFFERED = 12


def require_ordered_levels(exam: Exam, *, has_cuts: bool) -> None:
    scale = exam.scale
    if scale.is_nominal and scale.top > 1:
        raise MasteryError(
            "weights= and within= need the levels' order. Give both forms the dtype "
            "pd.CategoricalDtype([lowest, ..., highest], ordered=True)."
        )
    if scale.labels is None and not has_cuts:
        floors, reading = _offer(exam)
        raise MasteryError(
            "weights= and within= give credit to near levels, and these scores have none yet. "
            f"Pass the lowest score of each level above the first: levels=[{floors}] {reading}."
        )


def _offer(exam: Exam) -> tuple[str, str]:
    """Levels that would run, and what they mean."""
    tally, scale = exam.tally, exam.scale
    scores = tally.score if tally.second is None else np.append(tally.score, tally.second)
    lowest, highest = scores.min(), scores.max()
    if scale.discrete and 0 < highest - lowest <= _MOST_OFFERED:
        steps, reading = np.arange(lowest + 1, highest + 1), "makes each score a level"
    else:
        steps = np.ceil(lowest + (highest - lowest) * np.arange(1, 4) / 4)
        reading = "divides their range evenly"
    points = scale.points(steps)
    # Between 0 and 1 a number would be read as a share of the scale.
    points = np.unique(
        np.where((points > 0) & (not scale.high <= 1), np.maximum(points, 1), points)
    )
    return ", ".join(map(show, points.tolist())), reading
