"""Schemas for the frames that the decision methods read."""

from typing import Unpack

import pandera.pandas as pa

from pandas_mastery.errors import MasteryError
from pandas_mastery.reading.keywords import Keywords, Reading
from pandas_mastery.reading.reader import read
from pandas_mastery.schemas.checks import schema_of


def responses(**reading: Unpack[Reading]) -> pa.DataFrameSchema:
    """A schema for item responses. It takes the methods' keywords, such as `items=`.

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
    return schema_of(name, lambda frame: read(frame, None, reading))
