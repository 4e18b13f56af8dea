import pytest
from pandera.errors import SchemaError

import pandas_mastery as pm


@pytest.mark.parametrize(
    ("name", "reading", "column"),
    [
        ("responses", {}, "q04"),
        ("scores", {"score": "total", "n_items": 12}, "total"),
        ("two_forms", {"forms": ["total", "retest_total"]}, "retest_total"),
        ("frequencies", {"counts": "student"}, "student"),
    ],
)
def test_a_schema_passes_clean_frames_and_lists_bad_cells(district, name, reading, column):
    schema = getattr(pm.schemas, name)(**reading)
    assert schema.validate(district).equals(district)
    district.loc[7, column] = -3
    with pytest.raises(SchemaError, match=f"'{column}' has -3 in row 7") as failure:
        schema.validate(district)
    assert failure.value.failure_cases.iloc[-1].tolist() == [column, 7, -3]
