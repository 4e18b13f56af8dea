"""Finds an exam's students again among a part's rows. These run on Dask's workers."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pandas_mastery.arrays import Floats, Ints
from pandas_mastery.frames.source import Part
from pandas_mastery.reading.conversion import Conversion
from pandas_mastery.reading.layout import Layout
from pandas_mastery.reading.sheet import Sheet, sheet_of


def own_sheet(
    layout: Layout, places: list[int] | None, keys: "pd.Index[Any] | None", part: Part
) -> Sheet:
    sheet = sheet_of(part, layout).of_items(places)
    return sheet if sheet.groups.keys is keys else replace(sheet, groups=sheet.groups.among(keys))


def with_raw_scores(read: Callable[[Part], Sheet], table: Conversion, part: Part) -> Sheet:
    sheet = read(part)
    forms = [replace(form, points=table.lowest_raw(form.points)) for form in sheet.forms]
    return replace(sheet, forms=forms)


def find_cells(
    layout: Layout, read: Callable[[Part], Sheet], group: Ints, totals: list[Floats], part: Part
) -> Ints:
    sheet = read(part)
    cells, rows, known = group, sheet.groups.codes, sheet.present
    for of_cells, of_rows in zip(totals, sheet.totals, strict=True):
        position, distinct = pd.factorize(of_cells, sort=True)
        place = pd.Index(distinct).get_indexer(of_rows.astype(np.float64))  # type: ignore[arg-type]
        cells, rows = cells * len(distinct) + position, rows * len(distinct) + place
        known = known & (place >= 0)
    found = np.minimum(np.searchsorted(cells, rows), len(cells) - 1)
    everyone = np.full(len(part.frame), -1)
    everyone[part.where(layout.test).rows] = np.where(known & (cells[found] == rows), found, -1)
    return everyone
