"""A progress bar for long runs. It needs tqdm and somebody to watch it."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from importlib.util import find_spec
from typing import Any

QUIET_SECONDS = 2.0


@contextmanager
def progress_bar(label: str = "Reordering") -> Iterator[Callable[[float], None]]:
    """Yield a function to call with each further share of the work that is done."""
    watched = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
    due = time.monotonic() + QUIET_SECONDS
    done = 0.0
    bar: Any = None

    def advance(share: float) -> None:
        nonlocal bar, done
        done = min(done + share, 1.0)
        if bar is not None:
            bar.update(done - bar.n)
        elif watched and time.monotonic() >= due and find_spec("tqdm"):
            from tqdm import tqdm

            layout = "{desc}: {percentage:3.0f}%|{bar}| {remaining} left"
            bar = stack.enter_context(
                tqdm(desc=label, total=1, initial=done, bar_format=layout, leave=False)
            )

    with ExitStack() as stack:
        yield advance
