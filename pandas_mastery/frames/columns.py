"""Finds the columns that a keyword names, and writes the keyword that would name given ones."""

import re
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from itertools import takewhile

from pandas_mastery.errors import MasteryError, listing, literal, show, suggestion
from pandas_mastery.frames import headers
from pandas_mastery.frames.cells import tidy_text

_LONGEST_OFFER = 400


def matching(names: Sequence[Hashable], wanted: object) -> list[int]:
    """Return the positions of a name, ignoring case and spaces if nothing matches exactly."""
    if not isinstance(wanted, Hashable):
        return []
    exact = [p for p, name in enumerate(names) if type(name) is type(wanted) and name == wanted]
    return exact or [p for p, name in enumerate(names) if tidy_text(name) == tidy_text(wanted)]


def find_column(names: Sequence[Hashable], wanted: object, keyword: str) -> int:
    """Return the position of the one column that a keyword names."""
    found = matching(names, wanted)
    if not found:
        raise _not_found(names, wanted, keyword)
    if len(found) > 1:
        raise MasteryError(f"{keyword}={show(wanted)} names {len(found)} columns. Rename them.")
    return found[0]


def find_columns(
    names: Sequence[Hashable], wanted: object, keyword: str, exclude: Collection[int] = ()
) -> list[int]:
    """Return the positions of a list of names, or of those that match a regex."""
    if isinstance(wanted, str | re.Pattern):
        return _by_pattern(names, wanted, keyword, exclude)
    if not isinstance(wanted, Iterable) or isinstance(wanted, bytes | Mapping):
        hint = " For standards, pass subtests=." if isinstance(wanted, Mapping) else ""
        raise MasteryError(
            f"{keyword}= takes a list of columns or a regex, not {show(wanted)}.{hint}"
        )
    places: dict[str, list[int]] = {}
    for position, name in enumerate(names):
        places.setdefault(str(name), []).append(position)
    positions: dict[int, None] = {}
    for name in wanted:
        found = places.get(str(name)) or matching(names, name)
        if not found:
            raise _not_found(names, name, keyword)
        if len(found) == 1 and found[0] in positions:
            raise MasteryError(f"{keyword}= names {show(name)} twice.")
        positions.update(dict.fromkeys(found))
    if not positions:
        raise MasteryError(f"{keyword}= is empty. Name at least one column.")
    return list(positions)


def items_argument(names: Sequence[Hashable], positions: list[int]) -> str:
    """Write a regex or a list that selects just these columns."""
    texts = [str(names[p]) for p in positions]
    shapes = dict.fromkeys(re.sub(r"\d+", r"\\d+", _escape(text)) for text in texts)
    start, end = _shared_start(texts), _shared_start([text[::-1] for text in texts])[::-1]
    listed = repr([names[p] for p in positions])
    patterns = [f"^(?:{'|'.join(shapes)})$" if len(shapes) > 1 else f"^{next(iter(shapes))}$"]
    patterns += [f"^{_escape(start)}", f"{_escape(end)}$"]
    offers = [
        f'r"{pattern}"'
        for pattern in patterns
        if [p for p, name in enumerate(names) if re.search(pattern, str(name))] == positions
        and len(pattern) > 1
        and pattern.isprintable()
        and '"' not in pattern
    ]
    offer = listed if len(listed) <= 60 else min([*offers[:1], listed], key=len)
    offer = offer if len(offer) <= 70 else min([*offers, listed], key=len)
    if len(offer) <= _LONGEST_OFFER:
        return offer
    first, last = positions[0], positions[-1] + 1
    between = sorted(set(range(first, last)) - set(positions))
    dropped = f".drop([{', '.join(literal(names[p]) for p in between)}])" if between else ""
    return min(offer, f"df.columns[{first}:{last}]{dropped}", key=len)


def _shared_start(texts: list[str]) -> str:
    same = takewhile(lambda letters: len(set(letters)) == 1, zip(*texts, strict=False))
    return "".join(letters[0] for letters in same)


def _escape(text: str) -> str:
    return re.escape(text).replace("\\ ", " ")


def _by_pattern(
    names: Sequence[Hashable],
    pattern: "str | re.Pattern[str]",
    keyword: str,
    exclude: Collection[int],
) -> list[int]:
    try:
        exact = re.compile(pattern)
    except re.error as error:
        raise MasteryError(
            f"{keyword}={show(pattern)} is not a regex ({error}). To name columns, use a list."
        ) from None
    open_ = [p for p in range(len(names)) if p not in exclude]
    found = {p for p in open_ if exact.search(str(names[p]))}
    if len(found) < len(open_):
        # A stray capital or space in one header must not cost the test an item.
        loose = re.compile(exact.pattern, exact.flags | re.IGNORECASE)
        near = [p for p in open_ if p not in found and loose.search(tidy_text(names[p]))]
        stems = {headers.stem(names[p]) for p in found} - {None}
        taken = {tidy_text(names[p]) for p in found} if near else set()
        found |= {
            p
            for p in near
            if not found or (headers.stem(names[p]) in stems and tidy_text(names[p]) not in taken)
        }
    # A key is no item, unless it is one of the numbered items, as in by="q3".
    if keys := [p for p in exclude if p < len(names) and exact.search(str(names[p]))]:
        stems = {headers.stem(names[p]) for p in found} - {None}
        found |= {p for p in keys if headers.stem(names[p]) in stems}
    if not found:
        raise MasteryError(f"{keyword}={show(pattern)} matches none of {listing(names)}.")
    return sorted(found)


def _not_found(names: Sequence[Hashable], wanted: object, keyword: str) -> MasteryError:
    names = [name for name in names if name is not None]
    return MasteryError(
        f"{keyword}= names {show(wanted)}, which is not among the columns {listing(names)}."
        f"{suggestion(wanted, names)}"
    )
