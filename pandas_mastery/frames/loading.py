"""Recognises a file that was loaded wrongly."""

import pandas as pd

from pandas_mastery.frames import mishaps
from pandas_mastery.frames.survey import Survey


def refuse_misloaded(frame: pd.DataFrame) -> None:
    mishaps.refuse_misloaded(Survey.of(frame))
