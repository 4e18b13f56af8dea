"""Families: headers that differ only in a number, which none of them repeats."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from functools import lru_cache
from string import ascii_lowercase

from pandas_mastery.frames.headers import Header, parse
from pandas_mastery.reading.inference.names import is_total_or_id


def find_families(
    names: list[Hashable], members: Iterable[int], others: Iterable[int] = ()
) -> list[list[int]]:
    """Sort `members` into families. One of `others` joins if its number is not there yet."""
    members = tuple(members)
    found = _families(tuple(map(str, names)), members, tuple(others)) if members else []
    return [list(family) for family in found]


@lru_cache(maxsize=64)  # a term's frames have the same headers
def _families(
    names: tuple[str, ...], members: tuple[int, ...], others: tuple[int, ...]
) -> list[list[int]]:
    headers = [parse(name) for name in names]
    numbered = [p for p in members if headers[p].numbers and not is_total_or_id(names[p])]
    found: list[list[int]] = []
    for alike in _grouped(numbered, lambda p: headers[p].head):
        if _numbered_once([headers[p] for p in alike]):
            found.append(_without_strays(alike, headers))
            continue
        for same in _grouped(alike, lambda p: headers[p].tail):
            found += [same] if _numbered_once([headers[p] for p in same]) else _apart(same, headers)
    families = _run_on(sorted(family for family in found if len(family) > 1), headers)
    taken = {(headers[p].head, headers[p].numbers) for p in numbered}
    by_head = {headers[p].head: family for family in families[::-1] for p in family}
    for p in others:
        if headers[p].head in by_head and (headers[p].head, headers[p].numbers) not in taken:
            by_head[headers[p].head].append(p)
    return [sorted(family) for family in families]


def named_sittings(names: list[Hashable], positions: list[int]) -> list[list[int]]:
    """Split "add_pre, add_post, halve_pre, halve_post" by the word that all topics have."""
    words = {p: parse(names[p]).words for p in positions}
    for edge, rest in ((slice(-1, None), slice(-1)), (slice(1), slice(1, None))):
        sittings, topics = (_grouped(positions, lambda p, s=s: words[p][s]) for s in (edge, rest))  # type: ignore[misc]
        if min(len(sittings), len(topics)) > 1 and len(sittings) * len(topics) == len(positions):
            return min(sittings, topics, key=len)[:3]
    return []


def _grouped(positions: list[int], key: Callable[[int], Hashable]) -> list[list[int]]:
    groups = defaultdict(list)
    for position in positions:
        groups[key(position)].append(position)
    return list(groups.values())


def _numbered_once(headers: list[Header]) -> bool:
    """Whether one of the numbers tells them apart, but for some items' parts a, b, c."""
    for place in range(len(headers[0].numbers)):
        parts = defaultdict(list)
        for header in headers:
            parts[header.numbers[place]].append(header.tail.partition(" ")[0])
        split = [sorted(letters) for letters in parts.values() if len(letters) > 1]
        # Where every number has its a and b, the letters may be two forms.
        if len(split) < len(parts) and all(s == list(ascii_lowercase[: len(s)]) for s in split):
            return True
    return False


def _apart(crossed: list[int], headers: list[Header]) -> list[list[int]]:
    """Split "q1_t1, q1_t2, ..." by the number that takes the fewest values."""
    places = range(len(headers[crossed[0]].numbers))
    ways = [_grouped(crossed, lambda p, i=i: headers[p].numbers[i]) for i in places]  # type: ignore[misc]
    return min((way for way in ways if len(way) > 1), key=len, default=[])


def _without_strays(family: list[int], headers: list[Header]) -> list[int]:
    """Among headers that are bare numbers, "504" is not the item after "10"."""
    near = [p for p in family if headers[p].words or headers[p].numbers[0] <= 3 * len(family) + 10]
    return near if len(near) >= max(len(family) - 2, 3) else family


def _run_on(families: list[list[int]], headers: list[Header]) -> list[list[int]]:
    """Join neighbours such as MC1 to MC6 and TF7 to TF10."""
    joined: list[list[int]] = []
    for family in families:
        last = headers[joined[-1][-1]].numbers if joined else ()
        if len(last) == 1 and headers[family[0]].numbers == (last[0] + 1,):
            joined[-1] += family
        else:
            joined.append(family)
    return joined
