"""Schemas for the frames that the decision methods read."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, Unpack

import numpy as np
import pandas as pd
import pandera.pandas as pa

from pandas_mastery.errors import MasteryError
from pandas_mastery.frames.source import FrameSource
from pandas_mastery.reading.keywords import Keywords, Reading
from pandas_mastery.reading.reader import read_exams
from pandas_mastery.reading.rules import BadCellsError
from pandas_mastery.schemas.registry import check, registered

_MOST_FAULTS = 12  # kinds of fault, each of which takes another read


def responses(**reading: Unpack[Reading]) -> pa.DataFrameSchema:
    """A schema for item responses. It takes the keywords of `read`, such as `items=`.

    Examples
    --------
    >>> district = pm.datasets.simulated_district()
    >>> pm.schemas.responses(items="^q").validate(district).shape
    (200, 25)
    """
    return _schema("responses", reading)


def scores(**reading: Unpack[Reading]) -> pa.DataFrameSchema:
    """A schema for total scores: `score=` with `n_items=`, or `max_score=` and `reliability=`."""
    return _schema("scores", reading, needs="score")


def two_forms(**reading: Unpack[Reading]) -> pa.DataFrameSchema:
    """A schema for two sittings' scores, items or decisions, named by `forms=`."""
    return _schema("two_forms", reading, needs="forms")


def frequencies(**reading: Unpack[Reading]) -> pa.DataFrameSchema:
    """A schema for a frequency table of any of the others, with `counts=`."""
    return _schema("frequencies", reading, needs="counts")


def _schema(name: str, reading: Reading, needs: str | None = None) -> pa.DataFrameSchema:
    Keywords(**reading)  # a bad keyword is the caller's fault, and not a frame's
    if needs is not None and reading.get(needs) is None:
        raise MasteryError(f"pm.schemas.{name} needs {needs}=.")
    stored: dict[str, Any] = dict(reading)
    if isinstance(subtests := stored.get("subtests"), pd.Series):
        stored["subtests"] = {
            label: list(rows) for label, rows in subtests.groupby(subtests).groups.items()
        }
    for keyword in ("conversion", "parameters"):
        if isinstance(table := stored.get(keyword), pd.Series | pd.DataFrame):
            stored[keyword] = table.to_dict()
    return pa.DataFrameSchema(
        checks=[check(mastery_reads, by_cell=True, kind=name, reading=_plain(stored))], name=name
    )


def _plain(value: Any) -> Any:
    """Write a keyword's value in the types that YAML has."""
    if isinstance(value, re.Pattern):
        return ("(?i)" if value.flags & re.IGNORECASE else "") + value.pattern
    if isinstance(value, Mapping) or (isinstance(value, pd.Series) and value.index.dtype != int):
        return {_plain(key): _plain(each) for key, each in value.items()}
    if isinstance(value, Iterable) and not isinstance(value, str | tuple):
        return [_plain(each) for each in value]
    return value.item() if isinstance(value, np.generic) else value


# Older pandera unpacks a check's only argument if it is a dict, so the kind goes with it.
@registered("kind", "reading")
def mastery_reads(frame: pd.DataFrame, kind: str, reading: dict[str, Any]) -> pd.DataFrame:
    """Which cells pass. A frame that cannot be read at all raises, and pandera reports that."""
    good = np.ones(frame.shape, dtype=np.bool_)
    keywords, mended = Keywords(**reading), frame
    for _ in range(_MOST_FAULTS if len(frame) else 0):
        source = FrameSource(mended, keywords.by)
        try:
            with np.errstate(all="ignore"):
                read_exams(source, keywords)
            break
        except BadCellsError as error:
            # One fault hides the next, so put a mark that passes in each bad cell, and read again.
            masks = {p: bad for p, bad in error.find(source.in_hand).items() if p < frame.shape[1]}
            if not any((bad & good[:, p]).any() for p, bad in masks.items()):
                raise
            mended = mended.copy()
            for position, bad in masks.items():
                good[:, position] &= ~bad
                cells = mended.iloc[:, position].astype(object)
                mended.isetitem(position, np.where(bad, max(keywords.min_score, 0), cells))
        except MasteryError:
            if good.all():
                raise
            break
    return pd.DataFrame(good, frame.index, frame.columns)
