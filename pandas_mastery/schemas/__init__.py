"""pandera schemas that accept exactly the frames that the methods accept."""

from pandas_mastery.schemas.decisions import frequencies, responses, scores, two_forms

__all__ = ["frequencies", "responses", "scores", "two_forms"]
