"""Recognises a file that was loaded with the wrong separator or header row, once a read fails."""

import numpy as np
import pandas as pd

from pandas_mastery.errors import MasteryError, listing, show
from pandas_mastery.frames.cells import read_numbers
from pandas_mastery.frames.headers import is_unnamed, parse

_SEPARATORS = {";": '";"', "\t": r'"\t"', "|": '"|"', ",": '","'}
_ROWS_SEEN = 200


def refuse_misloaded(frame: pd.DataFrame) -> None:
    top = frame.head(_ROWS_SEEN)
    # With index_col=0, a header that was not split is the name of the index.
    names = [str(name) for name in top.columns.tolist() or top.index.names]
    if names[0].casefold().startswith("sep="):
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
    spilled = len(names) <= 2 and top.index.nlevels > 1 and not any(top.index.names)
    if spilled or _has_header_below(top):
        filled = top.notna().sum(axis=1).to_numpy()
        header = int(np.argmax(filled >= 0.9 * filled.max())) + 1 if len(filled) else 1
        raise MasteryError(
            f"The header row reads {listing(names, most=3)}, which looks like a title. Read the "
            f"file with pd.read_csv(path, header={header}), counting from 0 and leaving out empty "
            "lines."
        )
    if top.shape[1] == 1 and (top.iloc[:, 0].map(str).map(_is_unsplit).sum() > len(top) / 2):
        raise MasteryError(
            f"The cells of {show(names[0])} have not been split into columns. Read the file "
            'with its separator, such as sep=";", and with header= if it starts with a title.'
        )


def refuse_headless(frame: pd.DataFrame) -> None:
    """Refuse a header of repeated numbers, which pandas has renamed "1", "1.1", "1.2"."""
    names = [str(name) for name in frame.columns.tolist()]
    bare = {name for name in names if parse(name).numbers and not parse(name).words}
    if len(bare) > 2 and 2 * sum(name.rpartition(".")[0] in bare for name in bare) >= len(names):
        raise MasteryError(
            f"The header row reads {listing(names)}, which looks like a student's marks. "
            "Read the file with pd.read_csv(path, header=None), or name the items with items=."
        )


def _is_unsplit(cell: str) -> bool:
    return sum(map(cell.count, ";\t|")) >= 2


def _has_header_below(top: pd.DataFrame) -> bool:
    """Whether columns without a header hold text above their numbers, or are most of the frame."""
    unnamed = [p for p, name in enumerate(top.columns) if is_unnamed(name)]
    filled = [p for p in unnamed if top.iloc[:, p].notna().any()]
    if not filled or (len(filled) > 1 and 2 * len(unnamed) >= top.shape[1]):
        return bool(filled)
    columns = [read_numbers(column, thousands=False) for _, column in top.items()]
    numeric = [c for c in columns if np.isfinite(c.values).sum() > c.unreadable.sum()]
    return bool(numeric) and all(column.unreadable[0] for column in numeric)
