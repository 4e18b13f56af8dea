import io

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from pandera.errors import SchemaError
from scipy import sparse

import pandas_mastery as pm
from pandas_mastery.schemas.matrices import matrix as matrix_schema

NATIONS, BLOC = pm.datasets.nations(), pm.datasets.nations_communist()
BELOW, DIAGONAL = np.tri(12, k=-1, dtype=bool), np.eye(12, dtype=bool)
WANTED = NATIONS.mastery.permutation_test(BLOC)


def saved(frame, before="", after="", read=None, **write):
    text = before + frame.to_csv(lineterminator="\n", **write) + after
    return pd.read_csv(io.StringIO(text), **({"index_col": 0} if read is None else read))


def with_cell(value):
    frame = NATIONS.astype(object)
    frame.loc["Cuba", "Egypt"] = value
    return frame.infer_objects()


READABLE = {
    "lower triangle": NATIONS.where(BELOW),
    "upper triangle, reordered": NATIONS.where(BELOW.T).iloc[::-1],
    "X on the diagonal": saved(NATIONS.astype(object).mask(DIAGONAL, "X")),
    "dashes for a triangle": saved(NATIONS.where(BELOW), na_rep="-"),
    "infinite diagonal": NATIONS.mask(DIAGONAL, np.inf),
    "columns in another order": NATIONS.iloc[:, ::-1],
    "labels in a column": saved(NATIONS, read={}),
    "labels in the last column": NATIONS.reset_index().iloc[:, ::-1],
    "row numbers and labels": saved(NATIONS.reset_index(), read={}),
    "stray spaces": NATIONS.rename(columns=" {}".format, index="{} ".format),
    "empty rows and columns": saved(NATIONS.assign(**{"": np.nan}), after=",,\n,,\n"),
    "empty rows, labels in a column": saved(NATIONS, after=",,\n", read={}),
    "decimal commas": saved(NATIONS, sep=";", decimal=",", read={"sep": ";", "index_col": 0}),
    "nullable": NATIONS.where(BELOW).astype("Float64"),
    "asymmetry in the last bits": NATIONS * (1 + 4e-16 * BELOW),
}
REFUSED = {
    "Only in the rows: 'Cuba'. Only in the columns: 'Kuba'": NATIONS.rename(
        columns={"Cuba": "Kuba"}
    ),
    "Only in the rows: 'Brazil'": NATIONS.iloc[:, 1:],
    "Only in the columns: 'Total'": NATIONS.assign(Total=NATIONS.sum()),
    "duplicates: 'Cuba'": saved(NATIONS.rename(index={"Congo": "Cuba"}, columns={"Congo": "Cuba"})),
    "row labels are blank at position 2": NATIONS.rename(index={"Cuba": np.nan}),
    r"blank at \('Cuba', 'Egypt'\)": with_cell(np.nan),
    r"blank at \('Brazil', 'Congo'\)": NATIONS.where(BELOW & (NATIONS != 4.83)),
    r"'5.l7' at \('Cuba', 'Egypt'\)": with_cell("5.l7"),
    r"finite.*\('Cuba', 'Egypt'\)": with_cell(np.inf),
    'sep=";"': saved(NATIONS, sep=";"),
    r'sep="\\t"': saved(NATIONS, sep="\t", read={}),
    "like a title": saved(NATIONS, before="Mean ratings" + "," * 12 + "\n"),
    "in one order": saved(NATIONS * (1 + BELOW), index=False, read={}),
    "set_axis": saved(NATIONS, index=False, read={}),
}


@pytest.mark.parametrize("frame", READABLE.values(), ids=READABLE)
def test_matrices_as_people_save_them_give_the_clean_result(frame):
    before = frame.copy()
    assert_frame_equal(frame.mastery.permutation_test(BLOC), WANTED)
    assert_frame_equal(
        BLOC.to_frame().mastery.permutation_test("communist", proximity=frame), WANTED
    )
    matrix_schema().validate(frame)
    assert_frame_equal(frame, before)


@pytest.mark.parametrize(("message", "frame"), REFUSED.items(), ids=REFUSED)
def test_faulty_matrices_are_refused_by_the_test_and_the_schema_alike(message, frame):
    with pytest.raises(pm.MasteryError, match=message):
        frame.mastery.permutation_test(BLOC)
    with pytest.raises(SchemaError) as failure:
        matrix_schema().validate(frame)
    assert failure.value.failure_cases["failure_case"].str.contains(message).any()


@pytest.mark.parametrize("read", [{"index_col": 0}, {}])
@pytest.mark.parametrize("spelling", ["{}", "{:03}", "{}.0"])
def test_numbered_objects_match_their_text_headers(read, spelling):
    matrix, gaps = pm.datasets.glushko(), pm.abs_diff(pm.datasets.glushko_class_sizes())
    frame = saved(matrix.rename(columns=spelling.format), after=",\n", read=read)
    assert frame.mastery.permutation_test(gaps)["cross_product"][0] == 1675


def test_a_numbered_matrix_with_a_wrong_label_is_not_taken_for_profiles():
    matrix = pm.datasets.glushko().rename(columns={17: 18})
    with pytest.raises(pm.MasteryError, match="Only in the rows: 17"):
        matrix.mastery.permutation_test(pm.abs_diff(pm.datasets.glushko_class_sizes()))


def test_a_matrix_may_carry_its_hypothesis_as_a_column():
    assert_frame_equal(NATIONS.assign(bloc=BLOC).mastery.permutation_test("bloc"), WANTED)


@pytest.mark.parametrize("form", [np.array, np.ndarray.tolist, sparse.csr_array, sparse.coo_matrix])
def test_arrays_are_matched_by_position(form):
    result = BLOC.mastery.permutation_test("communist", proximity=form(NATIONS.to_numpy()))
    assert_frame_equal(result, WANTED)


def test_asymmetry_in_the_last_bits_of_single_precision_is_symmetry():
    single = NATIONS.to_numpy(np.float32)
    result = pd.DataFrame(
        np.where(BELOW, np.nextafter(single, 9), single)
    ).mastery.permutation_test(BLOC.to_numpy())
    assert result["cross_product"][0] == pytest.approx(WANTED["cross_product"][0])


def test_a_triangle_of_zeros_is_data_and_the_note_says_so():
    row = NATIONS.where(BELOW, 0).mastery.permutation_test(BLOC).iloc[0]
    assert "triangle" in row["note"]
    assert row["r"] != pytest.approx(WANTED["r"][0])


def test_a_larger_matrix_is_cut_down_with_a_note():
    fewer = BLOC.drop("Congo").to_frame()
    row = fewer.mastery.permutation_test("communist", proximity=NATIONS).iloc[0]
    assert (row["n"], row["note"]) == (11, "The proximity also has 'Congo', left out.")


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        (BLOC.rename({"Cuba": "Kuba"}), "lacks 'Cuba'. It has 'Kuba'"),
        (BLOC.reset_index(drop=True), "matched by label"),
        (BLOC.rename({"Cuba": "China"}), "duplicates: 'China'"),
        (BLOC.astype(object).mask(BLOC.index == "Cuba"), "blank in row 'Cuba'"),
        (
            BLOC.map({True: "yes", False: "no"}).mask(BLOC.index == "Cuba", " "),
            "blank in row 'Cuba'",
        ),
        (BLOC.to_numpy()[1:], "for 11 objects"),
    ],
)
def test_labels_that_do_not_line_up_are_named(labels, message):
    with pytest.raises(pm.MasteryError, match=message):
        NATIONS.mastery.permutation_test(labels)
