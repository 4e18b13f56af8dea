"""Credit for near levels needs levels, in a known order."""

import numpy as np

from pandas_mastery.errors import MasteryError, Question, show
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
        raise Question(
            "weights= and within= give credit to near levels, and these scores have none yet. "
            "Give the lowest score of each level above the first.",
            [_offer(exam)],
        )


def _offer(exam: Exam) -> tuple[str, str]:
    """What some levels would mean, and the keyword that makes them."""
    tally, scale = exam.tally, exam.scale
    scores = tally.score if tally.second is None else np.append(tally.score, tally.second)
    lowest, highest = scores.min(), scores.max()
    if scale.discrete and 0 < highest - lowest <= _MOST_OFFERED:
        steps, reading = np.arange(lowest + 1, highest + 1), "If each score is a level"
    else:
        steps = np.ceil(lowest + (highest - lowest) * np.arange(1, 4) / 4)
        reading = "For levels of equal width"
    points = scale.points(steps)
    # Between 0 and 1 a number would be read as a share of the scale.
    points = np.unique(
        np.where((points > 0) & (not scale.high <= 1), np.maximum(points, 1), points)
    )
    return reading, f"levels=[{', '.join(map(show, points.tolist()))}]"
