"""The one way in which labels are compared."""

import re
from collections.abc import Iterable
from typing import Any

import pandas as pd

from pandas_mastery.frames.headers import is_unnamed

_NUMERAL = re.compile(r"([+-]?)0*(\d+)(?:\.0*|(\.\d*?[1-9])0*)?")


def label_texts(labels: Iterable[object]) -> list[str]:
    """Spell labels so that 7, 7.0, "07" and " 7" match, as `read_csv` mixes them. Blank is ""."""
    return [_label_text(label) for label in labels]


def _label_text(label: Any) -> str:
    if label is None or label is pd.NA or label != label or is_unnamed(label):
        return ""
    text = " ".join(str(label).split()).removesuffix(" 00:00:00")
    numeral = _NUMERAL.fullmatch(text)
    return "".join(numeral.groups("")) if numeral else text
