import pickle
import subprocess
import sys

import dask.dataframe as dd
import pandas as pd
import pandera.pandas as pa
import pytest
from pandera.errors import SchemaError, SchemaErrors

import pandas_mastery as pm

SCHEMAS = {
    "inferred": lambda frame: pm.schemas.responses(),
    "named": lambda frame: pm.schemas.responses(items="^q"),
    "of an assessment": lambda frame: frame.mastery.read().schema,
}
TRIPS = {
    "pickle": lambda schema: pickle.loads(pickle.dumps(schema)),
    "yaml": lambda schema: pa.DataFrameSchema.from_yaml(schema.to_yaml()),
}
BAD_CELLS = {("q02", 3): "l", ("q05", 3): 9, ("q05", 7): -1} | {
    ("q07", r): 5 for r in range(20, 26)
}


@pytest.fixture
def spoilt(district):
    frame = district.astype({"q02": object})
    for (column, row), cell in BAD_CELLS.items():
        frame.loc[row, column] = cell
    return frame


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
    with pytest.raises(SchemaError) as failure:
        schema.validate(district)
    assert failure.value.failure_cases.to_numpy().tolist() == [[column, 7, -3]]


@pytest.mark.parametrize("kind", SCHEMAS)
def test_lazy_lists_every_bad_cell_and_rows_can_be_dropped(district, spoilt, kind):
    schema = SCHEMAS[kind](district)
    with pytest.raises(SchemaErrors) as failure:
        schema.validate(spoilt, lazy=True)
    cases = failure.value.failure_cases.set_index(["column", "index"])["failure_case"]
    assert cases.to_dict() == BAD_CELLS
    schema.drop_invalid_rows = True
    dropped = spoilt.index.difference(schema.validate(spoilt, lazy=True).index)
    assert set(dropped) == {row for _, row in BAD_CELLS}


@pytest.mark.parametrize("trip", TRIPS)
@pytest.mark.parametrize("kind", SCHEMAS)
def test_a_stored_schema_rejects_what_it_rejected(district, spoilt, kind, trip):
    schema = TRIPS[trip](SCHEMAS[kind](district))
    assert len(schema.validate(district)) == len(district)
    with pytest.raises(SchemaError):
        schema.validate(spoilt)


@pytest.mark.parametrize("trip", TRIPS)
def test_a_stored_matrix_schema(trip):
    schema, nations = TRIPS[trip](pm.schemas.matrix()), pm.datasets.nations()
    assert schema.validate(nations).equals(nations)
    with pytest.raises(SchemaError, match="square"):
        schema.validate(nations.iloc[1:])


@pytest.mark.parametrize("kind", SCHEMAS)
def test_empty_partitions_pass(district, kind):
    later = dd.from_pandas(district, npartitions=3).query("student > 80")
    assert len(SCHEMAS[kind](district).validate(later).compute()) == 40


def test_an_assessment_s_schema_has_each_item_s_range_and_passes_its_own_frame():
    frame = pd.read_csv("tests/data/exports/canvas_gradebook.csv")
    schema = frame.mastery.read(items="^Check ").schema
    assert [c.checks[0].statistics["high"] for c in schema.columns.values()] == [1] * 6
    assert len(schema.validate(frame)) == len(frame)
    with pytest.raises(SchemaError, match="Check 2"):
        schema.validate(frame.replace({"Check 2 (5502)": {"0.00": "2.00"}}))


def test_only_bad_cells_import_pandera():
    script = """
import sys, pandas_mastery as pm
frame = pm.datasets.simulated_district()
frame.mastery.summary(14)
print("pandera" in sys.modules)
frame.loc[0, "q01"] = 9
repr(frame.mastery)
print("pandera" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == [
        "False",
        "True",
    ]
