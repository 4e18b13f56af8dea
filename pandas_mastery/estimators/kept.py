"""A small store, so that a second question to the same scores needs no second fit."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

T = TypeVar("T")

MOST_BYTES = 64_000_000
_MOST_ENTRIES = 24


class Kept:
    """Holds what was used last, within a bounded memory. A copy or a pickle starts empty."""

    def __init__(self) -> None:
        self._entries: dict[Hashable, tuple[Any, int]] = {}

    def __reduce__(self) -> tuple[type["Kept"], tuple[()]]:
        return Kept, ()

    def get(self, key: Hashable) -> Any:
        entry = self._entries.pop(key, None)
        if entry is None:
            return None
        self._entries[key] = entry
        return entry[0]

    def once(self, key: Hashable, make: Callable[[], T]) -> T:
        """Return what is kept under a key, making it first if need be."""
        found: T | None = self.get(key)
        if found is None:
            self.put(key, found := make())
        return found

    def put(self, key: Hashable, value: object, n_bytes: int = 0) -> None:
        self._entries[key] = value, n_bytes
        entries = list(self._entries.items())
        held = sum(size for _, (_, size) in entries)
        for place, (oldest, (_, size)) in enumerate(entries):
            if held <= MOST_BYTES and len(entries) - place <= _MOST_ENTRIES:
                break
            self._entries.pop(oldest, None)
            held -= size
