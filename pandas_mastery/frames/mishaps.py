"""Recognises frames that were loaded or laid out wrongly, and says how to mend them."""

from collections.abc import Hashable

import numpy as np
import pandas as pd

from pandas_mastery.errors import MasteryError, listing, show
from pandas_mastery.frames import headers
from pandas_mastery.frames.survey import Survey

_SEPARATORS = {";": '";"', "\t": r'"\t"', "|": '"|"', ",": '","'}
_QUESTION_COLUMNS = {"item", "question", "variable", "problem", "task", "q", "aufgabe", "frage"}
_NUMBERING = {"id", "no", "nr", "num", "number", "name", "code", "text"}


def refuse_misloaded(survey: Survey) -> None:
    """Refuse a frame that was read with the wrong separator or the wrong header row."""
    # With index_col=0, a header that was not split is the name of the index.
    names = [str(name) for name in survey.names or survey.sample.index.names]
    if names and names[0].casefold().startswith("sep="):
        raise MasteryError(
            f"The header row reads {show(names[0])}, which is a spreadsheet's hint. Read the file "
            "with pd.read_csv(path, skiprows=1), and with that sep= unless it is a comma."
        )
    for separator, argument in _SEPARATORS.items():
        least = 1 if len(names) == 1 else 3
        if (separator != "," or len(names) == 1) and any(
            name.count(separator) >= least and name.count(" ") <= 6 * name.count(separator)
            for name in names[:3]
        ):
            raise MasteryError(
                f"The header {show(names[0])} has not been split into columns. "
                f"Read the file with pd.read_csv(path, sep={argument})."
            )
    unnamed = [p for p, name in enumerate(names) if headers.is_unnamed(name)]
    spilled = len(names) <= 2 and survey.sample.index.nlevels > 1
    spilled = spilled and not any(survey.sample.index.names)
    if spilled or (unnamed and _has_header_below(survey, unnamed)):
        raise MasteryError(
            f"The header row reads {listing(names, most=3)}, which looks like a title. "
            f"Read the file with pd.read_csv(path, header={_header_row(survey.sample)}), "
            "counting from 0 and leaving out empty lines."
        )
    if len(names) == 1 and len(survey.sample):
        cells = survey.sample.iloc[:, 0].astype(str)
        if (cells.str.count(r"[;\t|]") >= 2).mean() > 0.5:
            raise MasteryError(
                f"The cells of {show(names[0])} have not been split into columns. Read the file "
                'with its separator, such as sep=";", and with header= if it starts with a title.'
            )


def refuse_misshapen(survey: Survey, families: list[list[int]]) -> None:
    """Refuse a frame whose rows are not students, or whose header is a student's row."""
    refuse_misloaded(survey)
    names = survey.names
    for family in families:
        texts = [str(names[p]) for p in family]
        copies = sum(text.rpartition(".")[0] in texts for text in texts)
        side_by_side = family[-1] - family[0] < len(family)
        if side_by_side and not headers.words(texts[0]) and 2 * copies >= len(texts):
            raise MasteryError(
                f"The header row reads {listing(texts)}, which looks like a student's marks. "
                "Read the file with pd.read_csv(path, header=None), or name the items with items=."
            )
    if not any(len(family) > 2 and headers.names_an_item(names[family[0]]) for family in families):
        _refuse_items_in_rows(survey)


def refuse_long(survey: Survey) -> None:
    """Refuse a frame with a row per response."""
    asks = [p for p, name in enumerate(survey.names) if _lists_questions(name)]
    if not asks:
        return
    questions = survey.sample.iloc[:, asks[0]].astype(str)
    is_an_item = survey.holds_numbers(asks[:1]) and survey.is_right_wrong(asks[:1], 1)
    if 1 < questions.nunique() < len(questions) and not is_an_item:
        others = [name for p, name in enumerate(survey.names) if p != asks[0]] or ["correct"]
        who = next(filter(headers.is_identifier, others), "student")
        mark = next(filter(headers.names_a_total, others), others[-1])
        raise MasteryError(
            "The frame has a row per response, and needs a row per student. Reshape it with "
            f"df.pivot(index={show(who)}, columns={show(survey.names[asks[0]])}, "
            f"values={show(mark)})."
        )


def refuse_uncounted(survey: Survey, taken: set[int]) -> None:
    """Refuse a frequency table whose counts were not named: its rows are not students."""
    names = survey.names
    counting = [p for p, name in enumerate(names) if p not in taken and headers.names_a_count(name)]
    if not counting:
        return
    rest = [p for p in range(len(names)) if p not in counting and not headers.is_unnamed(names[p])]
    if any(headers.is_identifier(names[p]) for p in rest):
        return
    rows = list(survey.sample.iloc[:, rest].astype(str).itertuples(index=False, name=None))
    if len(set(rows)) == len(rows) > 2 and survey.highest(counting[:1]) > 1:
        name = show(names[counting[0]])
        raise MasteryError(
            f"The frame looks like a frequency table. Pass counts={name}, with score= and "
            f"n_items= if it holds totals. If each row is one student, drop the column {name}."
        )


def unscored(names: list[Hashable], example: object) -> MasteryError:
    """The refusal for columns that hold answers rather than marks."""
    return MasteryError(
        f"{listing(names, most=3)} hold text such as {show(example)}, not marks. If these are "
        "answers, score them first with df.mastery.score(key=...); otherwise name the marks with "
        "items=."
    )


def explain_no_items(survey: Survey, positions: list[int]) -> MasteryError:
    """Say what a frame with no items seems to hold instead."""
    names = survey.names
    if survey.sample.empty:
        return MasteryError("The frame has no students, or no columns.")
    texts = [p for p in positions if not headers.is_background(names[p])]
    answers = [p for p in texts if survey.holds_answers([p])]
    if len(answers) > 1:
        return unscored(
            [names[p] for p in answers], survey.sample.iloc[:, answers[0]].dropna().iloc[0]
        )
    numeric = [p for p in positions if survey.holds_numbers([p])]
    numeric.sort(
        key=lambda p: (not headers.names_a_total(names[p]), headers.is_background(names[p]))
    )
    total = show(names[numeric[0]]) if numeric else '"total"'
    return MasteryError(
        f"Found no right/wrong items among {listing([names[p] for p in positions])}. Pass\n"
        f"  score={total}, n_items=... for number-correct totals,\n"
        "  items=[...], max_score=... for partial credit, or\n"
        "  forms=[first, second] for two sittings."
    )


def _lists_questions(name: Hashable) -> bool:
    found = set(headers.words(name))
    return (
        headers.stem(name) is None
        and bool(found - _NUMBERING)
        and (found - _NUMBERING <= _QUESTION_COLUMNS)
    )


def _refuse_items_in_rows(survey: Survey) -> None:
    refuse_long(survey)
    sample = survey.sample
    if len(sample) < 3 or sample.shape[1] < 3:
        return
    for labels in (sample.index[:20].tolist(), sample.iloc[:20, 0].tolist()):
        texts = [label for label in labels if isinstance(label, str)]
        numbered = [text for text in texts if headers.stem(text) and headers.names_an_item(text)]
        if len(set(numbered)) > 0.7 * len(labels):
            raise MasteryError(
                f"The rows are labelled {listing(numbered, most=3)}, so they look like items, not "
                "students. Make those labels the index and transpose the frame with df.T, or name "
                "the items with items=."
            )


def _has_header_below(survey: Survey, unnamed: list[int]) -> bool:
    """Whether columns without a header hold text above their numbers, or are most of the frame."""
    filled = [p for p in unnamed if survey.sample.iloc[:, p].notna().any()]
    if len(filled) > 1 and 2 * len(unnamed) >= len(survey.names):
        return True
    numeric = [p for p in range(len(survey.names)) if survey.holds_numbers([p])]
    return bool(filled and numeric) and all(survey.numbers(p).unreadable[0] for p in numeric)


def _header_row(sample: pd.DataFrame) -> int:
    """Guess the real header: the first row that is about as full as any."""
    filled = sample.notna().sum(axis=1).to_numpy()
    return int(np.argmax(filled >= 0.9 * filled.max())) + 1 if len(filled) else 1
