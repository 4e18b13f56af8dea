"""Says what the reader makes of a frame, for the accessor's repr."""

from html import escape

import numpy as np

from pandas_mastery.errors import MasteryError, listing
from pandas_mastery.frames.groups import Data
from pandas_mastery.reading.reader import Exam, read


def describe(data: Data) -> dict[str, str]:
    """Return what is recognised with no keywords, and what is left out."""
    try:
        with np.errstate(all="ignore"):
            return _describe(read(data, None, {}))
    except MasteryError as error:
        return {"Not recognised": str(error)}


def as_text(facts: dict[str, str]) -> str:
    width = max(map(len, facts)) + 2
    lines = [
        f"  {title + ':':<{width}}" + text.replace("\n", "\n" + " " * (width + 2))
        for title, text in facts.items()
    ]
    return "\n".join([".mastery", *lines])


def as_html(facts: dict[str, str]) -> str:
    style = 'style="text-align: left; vertical-align: top; white-space: pre-wrap"'
    rows = "".join(
        f"<tr><th {style}>{title}</th><td {style}>{escape(text)}</td></tr>"
        for title, text in facts.items()
    )
    # The classes keep notebooks from typesetting a label between dollar signs.
    return f'<table class="tex2jax_ignore mathjax_ignore"><caption>.mastery</caption>{rows}</table>'


def _describe(exam: Exam) -> dict[str, str]:
    names, layout, scale, counts = (
        exam.source.survey.names,
        exam.layout,
        exam.scale,
        exam.counts,
    )
    used = layout.positions
    facts = {"Students": f"{counts.n_rows:,}"}
    if counts.absent.any():
        facts["Students"] += f", and {counts.absent.sum():,.0f} absent"
    if counts.keys is not None:
        facts["Groups"] = f"{counts.n_groups:,}"
    if layout.itemised:
        kind = "right/wrong" if scale.right_wrong else "partial-credit"
        facts["Items"] = f"{len(used)} {kind}: {listing([names[p] for p in used], most=8)}"
        facts["Scores"] = f"{scale.low:g} to {scale.high:g}"
    else:
        facts["Two forms"] = listing([names[p] for p in used])
    if layout.itemised and counts.blanks.any():
        facts["Blank cells"] = f"{counts.blanks.sum():,.0f}, counted as wrong"
    unused = [n for p, n in enumerate(names) if p not in used and n not in exam.source.key_names]
    if unused:
        facts["Other columns"] = listing(unused, most=12)
    if counts.named:
        facts["Rows left out"] = listing(dict.fromkeys(label for _, label in counts.named))
    return facts
