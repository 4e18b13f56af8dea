"""A pandera `Column` for each rule about cells."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd
import pandera.pandas as pa
from pandera.config import ValidationDepth, config_context
from pandera.errors import SchemaErrors

from pandas_mastery.arrays import Mask
from pandas_mastery.frames.cells import Cells
from pandas_mastery.reading.rules import Rule
from pandas_mastery.schemas.registry import check, registered


@registered(*Rule._fields, "besides")
def mastery_marks(cells: "pd.Series[Any]", besides: list[str], **rule: Any) -> "pd.Series[bool]":
    with np.errstate(all="ignore"):
        good = Rule(**rule).passes(cells)
    if besides:
        good[~good] = [str(cell) in besides for cell in cells[~good].tolist()]
    return pd.Series(good, cells.index)


def schema_of(
    rules: Mapping[Any, Rule], besides: Mapping[Hashable, Iterable[str]] | None = None
) -> pa.DataFrameSchema:
    """A schema by header. `besides` has the cells of rows that are no students, which may stay."""
    columns = {}
    for name, rule in rules.items():
        plain = {key: np.asarray(value).item() for key, value in rule._asdict().items()}
        marks = check(mastery_marks, **plain, besides=sorted((besides or {}).get(name, ())))
        columns[name] = pa.Column(checks=marks, nullable=True)
    return pa.DataFrameSchema(columns)


def failing(columns: dict[int, Cells], rules: dict[int, Rule]) -> dict[int, Mask]:
    """Return the cells that fail, whatever pandera's switches say."""
    frame = pd.DataFrame({str(position): _plain(cells) for position, cells in columns.items()})
    schema = schema_of({str(position): rule for position, rule in rules.items()})
    for column in schema.columns.values():
        column.checks[0].n_failure_cases = 1  # the mask has them all
    try:
        with config_context(
            validation_enabled=True, validation_depth=ValidationDepth.SCHEMA_AND_DATA
        ):
            schema.validate(frame, lazy=True, inplace=True)
    except SchemaErrors as errors:
        return {int(e.schema.name): ~e.check_output.to_numpy() for e in errors.schema_errors}
    return {}


def _plain(cells: Cells) -> "pd.Series[Any]":
    """pandera cannot report lists and the like, and their text fails just as they do."""
    column = pd.Series(cells)
    return column.map(str, na_action="ignore") if column.dtype == object else column
