"""Finds the items, or a profile's measurements, when the caller does not name them."""

import math
from collections import Counter
from collections.abc import Collection, Iterable
from typing import NamedTuple

import numpy as np

from pandas_mastery.arrays import Floats, Ints, Mask
from pandas_mastery.frames.cells import distinct_cells
from pandas_mastery.frames.headers import is_unnamed, parse, stem
from pandas_mastery.reading.inference import names
from pandas_mastery.reading.inference.families import find_families, named_sittings
from pandas_mastery.reading.inference.sums import find_sums, off_quarters
from pandas_mastery.reading.sample import Sample


class Finding(NamedTuple):
    readings: list[list[int]]  # the sensible sets of items, the likeliest first
    doubtful: list[int]  # the columns that keep the first from being proved
    is_proved: bool = False


def find_items(sample: Sample, keys: Collection[int], added: Ints, highest: float) -> Finding:
    """`added` rows are no students. No item has marks above `highest`, which a profile lacks."""
    headers = sample.headers
    used = [p for p in range(len(headers)) if p not in sample.unused]
    stems = Counter(stem(headers[p]) for p in used if p not in keys) if keys else Counter()
    open_ = [p for p in used if p not in keys or (stem(headers[p]) and stems[stem(headers[p])] > 1)]
    numeric = [p for p in open_ if sample.holds_numbers(p)]
    text = sorted(set(open_) - set(numeric))
    families = find_families(headers, numeric, text)
    if families == [open_]:
        return Finding(families, [], is_proved=True)
    loose = sorted(set(numeric).difference(*families))
    values = np.full((len(headers), len(sample.cells(0)) if headers else 0), np.nan)
    if numeric:
        values[numeric] = sample.values(numeric)
    values = np.delete(values, added, axis=1) if len(added) else values
    families = [
        family for family in families if not _mostly(values[family] > highest, values[family])
    ]

    def could_be_marks(columns: list[int], like: list[int]) -> bool:
        own = values[columns]
        if math.isinf(highest) or not like or _mostly(off_quarters(values[like]), values[like]):
            return not _mostly(own > highest, own) and not _counts_rows(own)
        return not _mostly((own > highest) | off_quarters(own), own) and not _counts_rows(own)

    # The likeliest family is the longest of those that are in quarter points and vary.
    if len(families) > 1:
        families.sort(
            key=lambda f: (_unlike_marks(values[f]), -len(f), np.nanmax(values[f], initial=0))
        )
    sums = find_sums(values, [p for p in loose if not names.is_id(headers[p])], families)
    sums = _distinct(_with_zeros(summed, values, families) for summed in sums)
    likely = max(sums, key=len) if sums else families[0] if families else []
    inside = set(likely)
    rivals = [f for f in families if not inside.issuperset(f) and could_be_marks(f, likely)]
    rivals += [other for other in sums if other != likely]
    rest = [p for p in loose if p not in inside and not _is_named(sample, p, values[p], likely)]
    if sums:
        # A total cannot show whether it counts a column of zeros, or is a subtotal of named items.
        alike = [p for p in rest if _is_binary(values[p])] if inside <= set(loose) else []
        rest = [p for p in rest if likely[0] - 2 < p < likely[-1] + 2 and not _any(values[p])]
        rest += alike if len(alike) > 1 else []
    elif likely:  # flags are no test, if the frame's own score has little to do with them
        rest += [p for p in loose if _is_another_score(sample, p, values[p], values[likely])]
    rest = [p for p in rest if could_be_marks([p], likely)]
    if not likely:
        return _without_family(sample, open_, rest, values, math.isinf(highest))
    unscored = [f for f in find_families(headers, set(text) - inside) if len(f) != len(likely)]
    doubtful = {
        *rest,
        *(p for rival in rivals for p in inside.symmetric_difference(rival)),
    } - inside
    doubtful |= {p for rival in rivals if inside.issuperset(rival) for p in inside - set(rival)}
    doubtful |= {p for f in unscored if not sums and holds_answers(sample, f) for p in f}
    # Under a title, pandas leaves the columns unnamed and takes their headers for a student.
    doubtful |= {p for p in likely if is_unnamed(headers[p])}
    everything = sorted(inside.union(rest, *rivals))
    readings = _distinct([likely, *rivals[:3], everything])
    return Finding(readings, sorted(doubtful), is_proved=not doubtful)


def _without_family(
    sample: Sample, open_: list[int], marks: list[int], values: Floats, is_profile: bool
) -> Finding:
    """With no family and no total, only a frame of nothing but items is proved."""
    right_wrong = [p for p in marks if len(set(values[p][values[p] > 0].tolist())) <= 1]
    filled = [p for p in open_ if len(distinct_cells(sample.cells(p))[1])]
    known = [p for p in filled if names.is_known(sample.headers[p]) and _is_binary(values[p])]
    sittings = named_sittings(sample.headers, marks)
    is_proved = filled == (marks if is_profile else right_wrong) and not sittings
    is_proved &= len(marks) > (len(sample.names) > len(sample.headers) + 1)  # or a title spilled
    if is_proved and (is_profile or not _has_a_verdict(values[marks])):
        return Finding([marks], [], is_proved=True)
    readings = [*sittings, marks if is_profile else right_wrong, marks, sorted({*marks, *known})]
    return Finding([r for r in _distinct(readings) if len(r) > 1 - is_profile], marks)


def _distinct(readings: Iterable[list[int]]) -> list[list[int]]:
    return [list(reading) for reading in dict.fromkeys(map(tuple, readings))]


def holds_answers(sample: Sample, positions: list[int]) -> bool:
    """Whether columns of text vary among a few options."""
    return bool(1 < np.median([len(distinct_cells(sample.cells(p))[1]) for p in positions]) <= 8)


def _is_named(sample: Sample, position: int, values: Floats, family: list[int]) -> bool:
    """Whether a known name accounts for a column. It cannot where the family lacks an item."""
    header = sample.headers[position]
    if not names.is_known(header) or (family and family[0] < position < family[-1]):
        return False
    if family and position == family[0] - 1 and parse(sample.headers[family[0]]).numbers == (2,):
        return False
    return not (names.is_total_or_id(header) and _is_binary(values))


def _is_another_score(sample: Sample, position: int, score: Floats, marks: Floats) -> bool:
    rows = np.isfinite(score)
    if " ".join(parse(sample.headers[position]).words) not in names.SCORES or rows.sum() < 3:
        return False
    return bool(np.corrcoef(score[rows], np.nansum(marks, axis=0)[rows])[0, 1] < 0.5)


def _has_a_verdict(marks: Floats) -> bool:
    """Whether a column only says that the others reach some cut, as "cleared" does."""
    others, right, wrong = np.nansum(marks, axis=0) - marks, marks > 0, marks == 0
    is_apart = others.min(1, where=right, initial=np.inf) > others.max(1, where=wrong, initial=0)
    return bool((is_apart & (np.minimum(right.sum(axis=1), wrong.sum(axis=1)) >= 8)).any())


def _with_zeros(summed: list[int], values: Floats, families: list[list[int]]) -> list[int]:
    """Add the items that nobody earned: those among the others, or in their families."""
    members = set(summed)
    kin = [p for family in families if not members.isdisjoint(family) for p in family]
    among = [p for p in range(summed[0], summed[-1]) if np.isfinite(values[p]).any()]
    is_run = not members <= set(kin)
    return sorted(
        members | {p for p in kin + among * is_run if p not in members and not _any(values[p])}
    )


def _any(values: Floats) -> bool:
    return bool((np.abs(values) > 0).any())


def _is_binary(values: Floats) -> bool:
    return set(values[np.isfinite(values)].tolist()) == {0, 1}


def _mostly(marked: Mask, values: Floats) -> bool:
    """A few odd cells are slips or codes, and say nothing about their column."""
    return bool(np.count_nonzero(marked) > np.count_nonzero(np.abs(values) > 0) / 2)


def _unlike_marks(values: Floats) -> bool:
    return _mostly(off_quarters(values), values) or not np.nanstd(values) > 0


def _counts_rows(values: Floats) -> bool:
    numbers = values[0][np.isfinite(values[0])]
    in_order = np.sort(numbers) if len(numbers) >= 12 else numbers  # which a shuffle would undo
    return (
        len(values) == 1
        and len(numbers) > 5
        and in_order[0] <= 1
        and (np.diff(in_order) == 1).all()
    )
