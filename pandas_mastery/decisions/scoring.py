"""Marks raw answers against a key."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from pandas_mastery.arrays import Array, Floats, Ints
from pandas_mastery.errors import MasteryError, Question, listing, require_flag, show
from pandas_mastery.frames.cells import (
    ABSENCES,
    Cells,
    cells_among,
    distinct_cells,
    holds_text,
    is_blank,
    read_numbers,
    tidy_text,
)
from pandas_mastery.frames.columns import find_column, find_columns
from pandas_mastery.frames.groups import Data, Series
from pandas_mastery.frames.loading import refuse_misloaded
from pandas_mastery.frames.source import FrameSource, Part
from pandas_mastery.reading.added_rows import STATES_POINTS
from pandas_mastery.reading.inference.answers import find_answers
from pandas_mastery.reading.keywords import Columns
from pandas_mastery.reading.sample import Sample

Key: TypeAlias = Mapping[Any, object] | Series | str | Sequence[object]

_ENOUGH_ANSWERS = 10


def score(
    data: Data, key: Key, *, items: Columns | None = None, strict: bool = True
) -> pd.DataFrame:
    """Turn the keyed columns of answers into 1 for right and 0 for wrong.

    Case and spaces are ignored, and blanks stay blank. So do remarks such as "absent". A row called
    "Points Possible" keeps its numbers, and a right answer then earns that many points.

    Parameters
    ----------
    data : DataFrame
        Answers, with a row per student.
    key : dict, Series, str or list
        The right answers: by column (``{"q1": "B", "q2": ["A", "C"]}``), or in the order of the
        items (``"BDAC"``, ``"B D A|C"``). A list, or ``|`` in text, allows several answers. So
        does ``/`` between letters, unless the students' answers have slashes too.
    items : list or regex, optional
        The columns that a key in order refers to, where they cannot be recognised.
    strict : bool, default True
        Refuse a keyed answer that nobody gave anywhere in the test, which is most likely a slip.

    Returns
    -------
    DataFrame
        The same rows and columns, with the keyed ones scored.

    Examples
    --------
    >>> answers = pd.DataFrame({"q1": ["B", " b", "C"], "q2": ["A", None, "D"]})
    >>> answers.mastery.score({"q1": "B", "q2": ["A", "D"]})
       q1   q2
    0   1  1.0
    1   1  NaN
    2   0  1.0
    """
    sample = Sample(FrameSource(data, None))
    frame = sample.part.frame
    try:
        right = _read_key(sample, key, items)
    except MasteryError:
        refuse_misloaded(frame)
        raise
    stating = _rows_of_points(sample.part, right)
    answers = frame.iloc[np.delete(np.arange(len(frame)), stating)] if len(stating) else frame
    marks = {p: _mark(answers.iloc[:, p], allowed) for p, allowed in right.items()}
    require_flag("strict", strict)
    if strict:
        _refuse_unused_answers(answers, right, marks)
    scored = frame.copy()
    for position, marked in marks.items():
        stated = read_numbers(sample.part.column(position)[stating]).values
        scored.isetitem(position, _with_points(marked, stating, stated))
    return scored


def _rows_of_points(part: Part, keyed: Collection[int]) -> Ints:
    """The rows, such as "Points Possible", that say what the items are worth."""
    others = [part.column(p) for p in range(len(part.names)) if p not in keyed]
    rows = np.zeros(len(part.frame), dtype=np.bool_)
    for column in filter(holds_text, others):
        rows[cells_among(column, STATES_POINTS)] = True
    return np.flatnonzero(rows)


def _with_points(marks: Array, rows: Ints, stated: Floats) -> Array:
    """Put those rows back, and make a right answer worth what they state."""
    if not len(rows):
        return marks
    worth = np.fmax.reduce(stated)
    return np.insert(marks * np.nan_to_num(worth, nan=1), rows - np.arange(len(rows)), stated)


def _refuse_unused_answers(
    frame: pd.DataFrame, right: dict[int, set[str]], marks: dict[int, Array]
) -> None:
    unmatched = [
        p for p, marked in marks.items() if (marked == 0).any() and not (marked == 1).any()
    ]
    n_wrong = {p: np.count_nonzero(marks[p] == 0) for p in unmatched}
    # A few students can all miss an item, but a key that nobody ever matches is the wrong key.
    if sum(n_wrong.values()) >= _ENOUGH_ANSWERS and 2 * len(unmatched) > len(marks):
        first = unmatched[0]
        raise MasteryError(
            f"Nobody gave the keyed answer in {listing(frame.columns[unmatched], 3)}: "
            f"the key has {listing(sorted(right[first]))} where the answers are "
            f"{listing(distinct_cells(frame.iloc[:, first])[1])}. Write the key as the answers are "
            "written, and check that the frame is not scored already."
        )
    given = {p: _given(frame.iloc[:, p]) for p in (marks if unmatched else ())}
    n_columns = Counter(answer for answers in given.values() for answer in answers)
    n_answers = sum(np.count_nonzero(~np.isnan(marks[p])) for p in given)
    for p in unmatched:
        # Where the items share their options, every item's answers show what those are.
        shares_options = all(n_columns[answer] > 1 for answer in given[p])
        evidence = n_answers if shares_options else n_wrong[p]
        if right[p].isdisjoint(n_columns) and evidence >= _ENOUGH_ANSWERS:
            raise Question(
                f"The key has {listing(sorted(right[p]))} for {show(frame.columns[p])}, which "
                "nobody gave anywhere in the test. That item's answers are "
                f"{listing(sorted(given[p]), 8)}. Correct the key.",
                [("If it is right, and everyone missed the item", "strict=False")],
            )


def _given(answers: Cells) -> set[str]:
    return {_plain(cell) for cell in distinct_cells(answers)[1] if not _is_unanswered(cell)}


def _is_unanswered(cell: object) -> bool:
    return is_blank(_plain(cell)) or tidy_text(cell) in ABSENCES


def _read_key(sample: Sample, key: object, items: Columns | None) -> dict[int, set[str]]:
    names = sample.headers
    in_order = isinstance(key, pd.Series) and isinstance(key.index, pd.RangeIndex)
    if isinstance(key, Mapping | pd.Series) and not (in_order and not set(key.index) <= set(names)):  # type: ignore[union-attr]
        if items is not None:
            raise MasteryError("A key by column names its own items. Leave items= out.")
        positions = [find_column(names, name, "key") for name, _ in key.items()]
        answers = [answer for _, answer in key.items()]
        if len(set(positions)) < len(positions):
            raise MasteryError("The key names a column twice. Put its answers in one list.")
    elif isinstance(key, str | list | tuple | np.ndarray | pd.Series):
        answers = (
            _split(key)
            if isinstance(key, str)
            else list(np.atleast_1d(key) if isinstance(key, np.ndarray) else key)
        )
        letters = re.findall(r"[^\s,;|/](?:[|/][^\s,;|/])*", key) if isinstance(key, str) else []
        positions = (
            find_answers(sample, {len(answers), len(letters)})
            if items is None
            else find_columns(names, items, "items")
        )
        if isinstance(key, str) and len(answers) != len(positions):
            answers = letters
        if len(answers) != len(positions):
            raise MasteryError(
                f"The key has {len(answers)} answers for {len(positions)} columns "
                f"({listing([names[p] for p in positions], 3)}). Name the columns with items=, or "
                "give the key as a dict."
            )
    else:
        raise MasteryError(
            f"key= takes a dict, a Series or a string, not {type(key).__name__}. From a table of "
            'items and answers, pass table.set_index("item")["answer"].'
        )
    if not positions:
        raise MasteryError("The key is empty.")
    return {p: _allowed(sample, p, answer) for p, answer in zip(positions, answers, strict=True)}


def _split(key: str) -> list[Any]:
    return [answer for answer in re.split(r"\s*[,;]\s*|\s+", key.strip()) if answer]


def _allowed(sample: Sample, position: int, answer: object) -> set[str]:
    several = isinstance(answer, Iterable) and not isinstance(answer, str | bytes)
    answers = list(answer) if several else [answer]  # type: ignore[call-overload]
    if isinstance(answer, str):
        answers += _alternatives(answer, sample.part.column(position))
    allowed = {_plain(one) for one in answers if not (pd.api.types.is_scalar(one) and pd.isna(one))}
    if not allowed - {""}:
        name = sample.headers[position]
        raise MasteryError(f"The key has no answer for {show(name)}. Add one, or leave it out.")
    return allowed - {""}


def _alternatives(answer: str, given: Cells) -> list[str]:
    """Split "A|C" and "A/C", but not "|x|", nor "m/s" where students write slashes."""
    if "|" in answer:
        parts = answer.split("|")
        return parts if all(map(str.strip, parts)) else []
    is_letters = re.fullmatch(r"\s*[^\W\d](\s*/\s*[^\W\d])+\s*", answer)
    return answer.split("/") if is_letters and "/" not in "".join(_given(given)) else []


def _plain(answer: object) -> str:
    """Reduce an answer to what counts, so that " b" is "B" and 2.0 is "2"."""
    text = re.sub(r"(?<!\d) | (?!\d)", "", tidy_text(answer))
    if re.fullmatch(r"[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?", text):
        text = text.replace(",", "")
    if re.fullmatch(r"[+-]?\d*[.,]?\d+", text):
        return repr(float(text.replace(",", "."))).removesuffix(".0")
    return text


def _mark(answers: "pd.Series[Any]", allowed: set[str]) -> Array:
    codes, cells = distinct_cells(answers)
    texts = [_plain(cell) for cell in cells]
    missed = [_is_unanswered(cell) for cell in cells]
    marks = np.where([text in allowed for text in texts], 1.0, np.where(missed, np.nan, 0.0))
    marked = np.array([*marks, np.nan])[codes]
    return marked if np.isnan(marked).any() else marked.astype(np.int64)
