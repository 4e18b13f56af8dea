"""Makes a pandera check of one of the package's readers."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
import pandera.pandas as pa
from pandera.api.base.checks import CheckResult

from pandas_mastery.errors import MasteryError
from pandas_mastery.frames.bad_cells import BadCellsError


class ReadsCleanly(pa.Check):
    """Passes the frames that a reader accepts, so a schema and a method cannot disagree.

    The failure cases are the reader's message, and then the first bad cells.
    """

    def __call__(self, check_obj: Any, column: str | None = None) -> CheckResult:
        try:
            with np.errstate(all="ignore"):
                self._check_fn(check_obj)
        except MasteryError as error:
            cases = pd.DataFrame({"column": [None], "index": [None], "failure_case": [str(error)]})
            if isinstance(error, BadCellsError):
                cases = pd.concat([cases.astype(object), error.cells], ignore_index=True)
            return CheckResult(False, False, check_obj, cases)
        return CheckResult(True, True, check_obj, None)


def schema_of(name: str, reader: Callable[[pd.DataFrame], object]) -> pa.DataFrameSchema:
    check = ReadsCleanly(reader, name=name, ignore_na=False)
    return pa.DataFrameSchema(checks=[check], name=name)
