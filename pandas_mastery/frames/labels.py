"""The one way in which labels are compared."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from pandas_mastery.arrays import Ints
from pandas_mastery.frames.cells import Cells, factorized, holds_text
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


def label_codes(column: Cells) -> Ints:
    """Number a column's labels, so that "Ann" and "ann " are one. Missing cells get -1."""
    codes, labels = factorized(column)
    if not holds_text(column):
        return codes
    texts = [text.casefold() for text in label_texts(labels.tolist())]
    return np.append(pd.factorize(np.array(texts, dtype=object))[0], -1)[codes]
