"""A progress bar for long runs. It needs tqdm and somebody to watch it."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from importlib.util import find_spec
from typing import Any, TypeAlias, TypeVar

T = TypeVar("T")
Progress: TypeAlias = Callable[[float], None]  # is told each further share of the work done

QUIET_SECONDS = 2.0


@contextmanager
def progress_bar(label: str = "Fitting") -> Iterator[Progress]:
    """Yield a function to call with each further share of the work that is done."""
    due = time.monotonic() + QUIET_SECONDS
    done = 0.0
    bar: Any = None

    def advance(share: float) -> None:
        nonlocal bar, done
        done = min(done + share, 1.0)
        if bar is not None:
            bar.update(done - bar.n)
        elif time.monotonic() >= due and _can_show():
            from tqdm import tqdm

            layout = "{desc}: {percentage:3.0f}%|{bar}| {remaining} left"
            bar = stack.enter_context(
                tqdm(desc=label, total=1, initial=done, bar_format=layout, leave=False)
            )

    with ExitStack() as stack:
        yield advance


def watched(steps: Iterable[T], share: Callable[[T], float]) -> Iterator[T]:
    """Yield the steps under a bar, which each moves on by its share."""
    with progress_bar() as advance:
        for step in steps:
            yield step
            advance(share(step))


def part_of(progress: Progress, part: float) -> Progress:
    return lambda share: progress(share * part)


def _can_show() -> bool:
    is_seen = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
    return is_seen and find_spec("tqdm") is not None
