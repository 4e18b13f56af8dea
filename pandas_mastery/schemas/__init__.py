"""pandera schemas that accept exactly the frames that the methods accept."""

from pandas_mastery.schemas.decisions import frequencies, responses, scores, two_forms
from pandas_mastery.schemas.matrices import matrix

__all__ = ["frequencies", "matrix", "responses", "scores", "two_forms"]
