"""Finds a frame's items when the caller does not name them.

Headers that differ only in their digits are a family, and a family of marks is taken for the
items. Columns whose headers say that they are something else are set aside. If any other
column could be an item, or a family could be something else, the reader refuses. With no
family it takes every right/wrong column, and says which.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pandas_mastery.errors import MasteryError, listing
from pandas_mastery.frames import headers
from pandas_mastery.frames.columns import items_argument
from pandas_mastery.frames.mishaps import explain_no_items, refuse_misshapen
from pandas_mastery.frames.survey import Survey


@dataclass(frozen=True)
class Items:
    """The positions of the items, and what the user should know about how they were found."""

    positions: list[int]
    note: str = ""


def recognise_items(survey: Survey, exclude: Collection[int], max_score: float | None) -> Items:
    """Return the one sensible reading of the frame's items, or refuse."""
    names = survey.names
    open_ = _open_columns(names, [p for p in range(len(names)) if p not in exclude])
    families = _families(names, open_)
    if families == [open_] and headers.names_an_item(names[open_[0]]):
        return Items(open_)  # the headers alone settle it

    marked = [family for family in families if survey.holds_numbers(family)]
    in_family = {p for family in marked for p in family}
    loose = [p for p in open_ if p not in in_family and survey.holds_numbers([p])]
    refuse_misshapen(survey, marked)
    worth = survey.usual_worth(sorted(in_family) or loose)
    loose = [p for p in loose if _could_be_item(survey, p, in_family, worth, max_score)]
    candidates = sorted([*in_family, *loose])
    if len(candidates) < 2 and len(candidates) < len(names) - len(exclude):
        raise explain_no_items(survey, [p for p in range(len(names)) if p not in exclude])
    if not candidates:
        raise MasteryError("The frame has no column that could hold items or scores.")

    likely, doubtful = _sort_out(survey, marked, loose, worth, max_score)
    for family in families:
        if len(family) != len(likely) and survey.holds_answers(family):
            doubtful += family  # unscored questions that have no marks beside them
    if doubtful:
        raise _doubt(names, likely, doubtful)
    if len(marked) == 1 and not loose:
        return Items(likely)
    return Items(likely, f"items taken: {listing([names[p] for p in likely], most=40)}")


def find_profile_items(frame: pd.DataFrame, exclude: Collection[Hashable]) -> list[int]:
    """Return the positions of a frame's numbered items, or [] if it has none."""
    survey = Survey.of(frame)
    names = survey.names
    open_ = _open_columns(names, [p for p, name in enumerate(names) if name not in exclude])
    families = _families(names, open_)
    return sorted(p for family in families if survey.holds_numbers(family) for p in family)


def find_answers(survey: Survey) -> list[int]:
    """Return the positions of the columns that a key most likely refers to."""
    names = survey.names
    open_ = _open_columns(
        names, [p for p, name in enumerate(names) if not headers.is_unnamed(name)]
    )
    families = [
        f for f in _families(names, open_) if survey.sample.iloc[:, f].notna().any(axis=None)
    ]
    # Exports put each answer beside its mark, and the answers are the ones in text.
    families = [family for family in families if not survey.holds_numbers(family)] or families
    return sorted(p for family in families for p in family) or open_


def _open_columns(names: list[Hashable], positions: list[int]) -> list[int]:
    """Leave out the columns whose headers say that they are something else."""
    aside = {p for p in positions if headers.is_background(names[p])}
    # A family of "q1_time" columns holds times, but a lone "Q9 Time" may be a question on time.
    stems = Counter(headers.stem(names[p]) for p in aside)
    return [
        p
        for p in positions
        if p not in aside
        or (
            headers.names_an_item(names[p])
            and (stem := headers.stem(names[p]))
            and stems[stem] == 1
        )
    ]


def _families(names: list[Hashable], positions: list[int]) -> list[list[int]]:
    texts = {str(name) for name in names}
    members: dict[tuple[str, str], list[int]] = defaultdict(list)
    for position in positions:
        name = names[position]
        stem = headers.stem(name)
        if stem is None or headers.is_unnamed(name):
            continue
        # pandas renames a second "q1" to "q1.1", and a second set of items is another test.
        original, _, copy = str(name).rpartition(".")
        repeated = original in texts and headers.words(original)
        members[stem, copy if repeated else ""].append(position)
    families = (_in_sequence(names, family) for family in members.values())
    return [family for family in families if len(family) > 1]


def _in_sequence(names: list[Hashable], family: list[int]) -> list[int]:
    """Among headers that are bare numbers, "504" is not the item after "10"."""
    texts = [str(names[p]).strip() for p in family]
    if not all(text.isdecimal() for text in texts):
        return family
    near = [p for p, text in zip(family, texts, strict=True) if int(text) <= 3 * len(family) + 10]
    return near if len(near) >= max(len(family) - 2, 3) else family


def _could_be_item(
    survey: Survey, position: int, in_family: set[int], worth: float, max_score: float | None
) -> bool:
    name = survey.names[position]
    if survey.is_right_wrong([position], worth):
        return True
    is_asked = headers.names_an_item(name) or headers.starts_with_number(name)
    if headers.names_a_total(name) and not is_asked:
        return not in_family and survey.states_maximum(position, below=max_score)
    if headers.is_identifier(name) or survey.is_sum(position, sorted(in_family)):
        return False
    if is_asked:
        return True
    totals = [p for p, other in enumerate(survey.names) if headers.names_a_total(other)]
    parts = sorted(in_family)
    if any(
        survey.is_sum(p, [*parts, position]) and not survey.is_sum(p, parts)
        for p in totals
        if p != position and parts
    ):
        return True  # the frame's own total counts it
    if max_score is not None:
        return survey.highest([position]) <= max_score and not headers.hints_at_background(name)
    return not in_family and survey.looks_like_marks(position)


def _sort_out(
    survey: Survey,
    families: list[list[int]],
    loose: list[int],
    worth: float,
    max_score: float | None,
) -> tuple[list[int], list[int]]:
    """Split the candidates into likely items and those that leave room for doubt."""
    names = survey.names
    candidates = sorted([*loose, *(p for family in families for p in family)])
    # The marks adding up to the test's total is as good as being told.
    adds_up = max_score is not None and np.isclose(survey.highest(candidates), max_score)

    def is_suspect(columns: list[int]) -> bool:
        return survey.is_one_hot(columns) or not (adds_up or survey.is_right_wrong(columns, worth))

    likely: list[int] = []
    doubtful: list[int] = []
    # Right/wrong families first and, among them, those called items and the larger.
    ranked = sorted(
        families,
        key=lambda f: (is_suspect(f), not headers.names_an_item(names[f[0]]), -len(f)),
    )
    for family in ranked:
        if not likely and not survey.is_one_hot(family):
            likely += family
        elif not likely or is_suspect(family) or _is_rival(names, family, likely):
            doubtful += family
        else:
            likely += family

    stands_alone = not families or _are_headed_alike([names[p] for p in candidates])
    one_hot = _one_hot_columns(survey, loose)
    for position in loose:
        name = names[position]
        others = [p for p in candidates if p != position]
        odd = (
            position in one_hot
            or headers.is_unnamed(name)
            or _may_be_background(name)
            or (not adds_up and not survey.is_right_wrong([position], worth))
            or survey.is_verdict(position, others)
        )
        (likely if stands_alone and not odd else doubtful).append(position)
    return sorted(likely), sorted(doubtful)


def _may_be_background(name: Hashable) -> bool:
    is_a_question = len(headers.words(name)) > 3 or headers.starts_with_number(name)
    return headers.hints_at_background(name) and not is_a_question


def _is_rival(names: list[Hashable], family: list[int], taken: list[int]) -> bool:
    """Whether a family is another record of the same questions, rather than another strand."""
    name, first = names[family[0]], names[taken[0]]
    interleaved = any(family[0] < position < family[-1] for position in taken)
    twins = interleaved and len(family) == len(taken) and np.ptp(np.subtract(family, taken)) == 0
    return bool(
        twins
        or (headers.names_an_item(first) and not headers.names_an_item(name))
        or not set(headers.words(name)).isdisjoint(headers.words(first))
        or headers.names_a_sitting(name)
        or headers.names_a_sitting(first)
        or headers.hints_at_background(name)
    )


def _are_headed_alike(names: list[Hashable]) -> bool:
    """Whether all the headers are numbered, or start or end with one word, as "Points - ..."."""
    if all(map(headers.starts_with_number, names)):
        return True
    found = [headers.words(name) for name in names]
    return all(found) and any(len({words[end] for words in found}) == 1 for end in (0, -1))


def _one_hot_columns(survey: Survey, positions: list[int]) -> set[int]:
    prefixes = {p: str(survey.names[p]).rpartition("_")[0] for p in positions}
    shared = [prefix for prefix, uses in Counter(prefixes.values()).items() if prefix and uses > 1]
    sets = [[p for p in positions if prefixes[p] == prefix] for prefix in shared]
    return {p for columns in sets if survey.is_one_hot(columns) for p in columns}


def _doubt(names: list[Hashable], likely: list[int], doubtful: list[int]) -> MasteryError:
    unsure = listing([names[p] for p in doubtful])
    if not likely:
        return MasteryError(
            f"Cannot tell whether {unsure} are items. If they are, pass "
            f"items={items_argument(names, doubtful)}. For total scores, pass score= and n_items=."
        )
    return MasteryError(
        f"Cannot tell whether the items include {unsure}.\n"
        f"To leave them out, pass items={items_argument(names, likely)}\n"
        f"To take them too, pass items={items_argument(names, sorted(likely + doubtful))}"
    )
