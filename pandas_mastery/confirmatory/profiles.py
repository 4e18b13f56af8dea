"""Chooses and reads the columns that make up each row's profile."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from pandas_mastery.arrays import Floats
from pandas_mastery.confirmatory.objects import Objects
from pandas_mastery.confirmatory.variables import as_numbers
from pandas_mastery.errors import MasteryError, Question, listing, show
from pandas_mastery.frames.columns import find_columns, items_argument
from pandas_mastery.frames.source import FrameSource
from pandas_mastery.reading.inference.layouts import find_marks
from pandas_mastery.reading.inference.rows import check_rows, find_summaries
from pandas_mastery.reading.inference.students import naming_columns
from pandas_mastery.reading.layout import Layout
from pandas_mastery.reading.questions.rows import EVERY_ROW
from pandas_mastery.reading.reader import count_all
from pandas_mastery.reading.sample import Sample


def named_columns(frame: pd.DataFrame, columns: Sequence[Hashable] | str) -> list[Hashable]:
    """Expand a name, or a regular expression, into a list of names."""
    if not isinstance(columns, str):
        return list(columns)
    names = frame.columns.tolist()
    try:
        return (
            [columns]
            if columns in names
            else [names[p] for p in find_columns(names, columns, "distance")]
        )
    except MasteryError:
        return [columns]  # a name, which will be looked for as one


def read_profiles(objects: Objects, columns: Sequence[Hashable] | str | None) -> Floats:
    frame = objects.frame
    if columns is None:
        places = _infer_columns(objects)
    else:
        places = find_columns(frame.columns.tolist(), named_columns(frame, columns), "distance")
    kept = frame.iloc[objects.rows, places].set_axis(objects.labels)
    profiles = np.column_stack([as_numbers(column, "profile column") for _, column in kept.items()])
    if columns is None:
        _check_for_codes(kept, profiles, frame, places)
    return profiles


def _infer_columns(objects: Objects) -> list[int]:
    frame = objects.frame
    sample = Sample(
        FrameSource(frame if len(objects) == len(frame) else frame.take(objects.rows), None)
    )
    # Categories and dates are labels, whatever they hold.
    taken = {
        place
        for place, name in enumerate(sample.headers)
        if name in objects.taken or sample.cells(place).dtype == "category"
    }
    ids, names = naming_columns(sample, taken)
    layout = Layout([], True, np.empty(0), ids=ids, names=names)
    finding = find_marks(sample, layout, taken, highest=math.inf)
    if not finding.readings:
        raise MasteryError(
            "The frame is not a matrix, as its row and column labels differ, and none of "
            f"{listing(frame.columns) or 'its columns'} is a score to measure distance on. "
            "Say what is near what, as in proximity=pm.distance(columns)."
        )
    if not finding.is_proved:
        doubtful = listing([sample.headers[p] for p in finding.doubtful])
        raise Question(
            f"Cannot tell whether the profile includes {doubtful}.",
            [
                _offer(f"For the {len(each)} from {show(sample.headers[each[0]])}", frame, each)
                for each in finding.readings
            ],
        )
    places = finding.readings[0]
    _check_rows(sample, replace(layout, forms=[places], points=np.full(len(places), np.nan)))
    return places


def _check_rows(sample: Sample, layout: Layout) -> None:
    """The objects are settled by now, so even a row that is proved to be none asks."""
    [found] = count_all(sample.source, [layout])
    counts, frame = found.whole, sample.part.frame
    keep = _offer(EVERY_ROW[0].replace("student", "object"), frame, layout.forms[0])
    if counts.named or find_summaries(layout, counts, found.odd):
        labels = listing(dict.fromkeys(label for _, label in counts.named)) or "means or sums"
        raise Question(f"The frame has a row of {labels}, which is no profile. Drop it.", [keep])
    try:
        if counts.n_rows:
            check_rows(sample, layout, counts, replace(found.odd, nameless={}))
    except Question as question:
        raise Question(question.finding, [*question.offers[:-1], keep]) from None


def _check_for_codes(
    kept: pd.DataFrame, profiles: Floats, frame: pd.DataFrame, places: list[int]
) -> None:
    """One 99 among right/wrong marks would swamp every distance."""
    odd = (profiles != 0) & (profiles != 1)
    if 0 < odd.mean() <= 0.05 and odd.any(axis=0).mean() <= 0.5 and np.abs(profiles[odd]).min() > 4:
        row, column = np.argwhere(odd)[0]
        raise Question(
            f"The profiles hold 0 and 1, but {show(kept.columns[column])} has "
            f"{show(profiles[row, column])} in row {show(kept.index[row])}. Recode any codes.",
            [_offer("If it is a measurement", frame, places)],
        )


def _offer(condition: str, frame: pd.DataFrame, places: list[int]) -> tuple[str, str]:
    return condition, f"proximity=pm.distance({items_argument(frame.columns.tolist(), places)})"
