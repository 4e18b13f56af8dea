"""Finds the columns that the caller's keywords name."""

import math
from collections.abc import Collection, Hashable, Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from pandas_mastery.errors import MasteryError, listing, require_names, require_number, show
from pandas_mastery.frames.cells import blank_cells
from pandas_mastery.frames.columns import find_column, find_columns, matching
from pandas_mastery.frames.source import Part
from pandas_mastery.reading.keywords import Keywords

MOST_SUBTESTS = 200
_ROLES = ("counts", "sample_weight", "student", "attempt", "test")


def key_columns(outline: Part, keywords: Keywords) -> dict[Hashable, int]:
    """The columns that have a part in the call other than holding marks, by keyword."""
    given = {role: getattr(keywords, role) for role in _ROLES}
    given |= {r: v for r in ("n_items", "max_score") if isinstance(v := getattr(keywords, r), str)}
    found: dict[Hashable, int] = {
        role: find_column(outline.names, name, role)
        for role, name in given.items()
        if name is not None
    }
    keys = outline.groups.key_names
    return found | {
        ("by", p): p for p, name in enumerate(outline.headers if keys else ()) if name in keys
    }


def find_forms(names: list[Hashable], forms: object, taken: Collection[int]) -> list[list[int]]:
    is_list = isinstance(forms, Iterable) and not isinstance(forms, str | Mapping)
    pair = list(forms) if is_list else []  # type: ignore[call-overload]
    if len(pair) != 2:
        raise MasteryError(
            f'forms= takes two columns, or two lists of items, such as ["first", "second"], '
            f"not {show(forms)}."
        )
    first, second = (
        [find_column(names, form, "forms")]
        if matching(names, form) or _is_a_name(form)
        else find_columns(names, form, "forms", taken)
        for form in pair
    )
    if shared := [names[p] for p in sorted(set(first) & set(second))]:
        raise MasteryError(f"The two forms share {listing(shared)}. Each needs its own columns.")
    if len(first) != len(second):
        raise MasteryError(
            f"The forms have {len(first)} and {len(second)} columns. Parallel forms have as many "
            "items as each other; otherwise pass their two scores, on one scale."
        )
    return [first, second]


def _is_a_name(form: object) -> bool:
    """Whether a form is meant as one column, rather than as a list or a regex."""
    if isinstance(form, str):
        return not any(character in form for character in "^$\\[*")
    return isinstance(form, int | float)


def points_by_column(names: list[Hashable], points: object) -> dict[int, float] | None:
    """Read `points=` if it names its items. A list goes by their order, and gives None."""
    if isinstance(points, pd.Series) and isinstance(points.index, pd.RangeIndex):
        points = points if set(points.index) <= set(names) else None
    if not isinstance(points, Mapping | pd.Series):
        return None
    by_name = dict(points.items())
    positions = find_columns(names, list(by_name), "points")
    if len(positions) > len(by_name):
        raise MasteryError("points= names a header that several columns have. Pass a list.")
    return dict(zip(positions, map(_worth, by_name.values()), strict=True))


def item_points(names: list[Hashable], points: object, forms: list[list[int]]) -> dict[int, float]:
    """Read `points=` for these items. Two forms share one list."""
    by_column = points_by_column(names, points)
    if by_column is None:
        listed = (
            list(points) if isinstance(points, Iterable) and not isinstance(points, str) else []
        )
        if len(listed) != len(forms[0]):
            raise MasteryError(
                f"points= takes a dict, a Series or a list of the {len(forms[0])} items' points "
                f"({listing([names[p] for p in forms[0]], 3)}), not {show(points)}."
            )
        return {p: _worth(worth) for form in forms for p, worth in zip(form, listed, strict=True)}
    if lacking := [names[p] for form in forms for p in form if p not in by_column]:
        raise MasteryError(
            f"points= lacks {listing(lacking)}. Give each item its points, or 0 to leave it out."
        )
    return by_column


def _worth(given: Any) -> float:
    worth = require_number("points", given)
    if not 0 <= worth < math.inf:
        raise MasteryError(f"points= takes numbers from 0 up, not {show(given)}.")
    return worth


def subtest_of_columns(
    names: list[Hashable], subtests: object, exclude: Collection[int]
) -> dict[int, Hashable]:
    """Read `subtests=` into each item's subtest, in the order of the subtests."""
    members: dict[Hashable, Any] = {}
    if isinstance(subtests, pd.Series):
        for item, name in subtests[~blank_cells(subtests)].items():
            members.setdefault(name.strip() if isinstance(name, str) else name, []).append(item)
    elif isinstance(subtests, Mapping):
        members = dict(subtests)
        if members and all(matching(names, key) for key in list(members)[:3]):
            hint = " For a dict from item to subtest, pass pd.Series(subtests)."
            if all(np.isscalar(value) for value in members.values()) and len(
                set(members.values())
            ) < len(members):
                raise MasteryError(f"subtests= takes a dict from each subtest to its items.{hint}")
    if not 0 < len(members) <= MOST_SUBTESTS:
        raise MasteryError(
            f"subtests= takes 1 to {MOST_SUBTESTS} subtests, as a dict from name to items or a "
            f"Series from item to name, not {show(subtests)}."
        )
    require_names("subtests", members)
    found: dict[int, Hashable] = {}
    for name, items in members.items():
        for position in find_columns(names, items, "subtests", exclude):
            if found.setdefault(position, name) != name:
                raise MasteryError(
                    f"The item {show(names[position])} is in two subtests, "
                    f"{show(found[position])} and {show(name)}. Put it in one."
                )
    return found
