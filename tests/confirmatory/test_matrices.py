import io
import re
from functools import partial

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from pandera.errors import SchemaError
from scipy import sparse
from scipy.spatial.distance import squareform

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
    with pytest.raises(SchemaError, match=message):
        matrix_schema().validate(frame)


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


SHUFFLE = np.random.default_rng(0).permutation(12)


@pytest.mark.parametrize("order", [np.arange(12), SHUFFLE], ids=["in order", "shuffled"])
@pytest.mark.parametrize("form", [pd.DataFrame, np.array, sparse.csr_array])
def test_a_triangle_of_zeros_is_a_question_with_two_answers(form, order):
    padded, bloc = NATIONS.where(BELOW, 0).iloc[order, order], BLOC[NATIONS.index[order]]
    test = partial(bloc.mastery.permutation_test, "communist", proximity=form(padded))
    with pytest.raises(pm.MasteryError, match=r"triangle='mirror'\n.*triangle='directed'"):
        test()
    assert_frame_equal(test(triangle="mirror"), WANTED)
    apart = bloc.to_numpy()[:, None] != bloc.to_numpy()
    one_way = np.corrcoef(padded.to_numpy()[~DIAGONAL], apart[~DIAGONAL])[0, 1]
    assert test(triangle="directed")["r"][0] == pytest.approx(one_way)


def offered(frame, structure, pattern=r"use (df\..*)"):
    """Run the rewriting of `df` that the question offers."""
    with pytest.raises(pm.MasteryError) as question:
        frame.mastery.permutation_test(structure)
    call = re.search(pattern, str(question.value))[1]
    return eval(call, {"df": frame, "pd": pd, "squareform": squareform})


@pytest.mark.parametrize("read", [{"index_col": 0}, {}])
@pytest.mark.parametrize("lopsided", [0, 1])
@pytest.mark.parametrize(
    "rewrite", ["r.{}".format, "{} (km)".format, str.upper, lambda name: name.replace(".", "_")]
)
def test_rewritten_headers_give_the_clean_result(rewrite, lopsided, read):
    clean = NATIONS + lopsided * BELOW
    frame = saved(clean.iloc[:, SHUFFLE].rename(columns=rewrite).assign(bloc=BLOC), read=read)
    assert_frame_equal(frame.mastery.permutation_test("bloc"), clean.mastery.permutation_test(BLOC))


def test_columns_without_the_prefix_are_left_out_with_a_note():
    row = NATIONS.add_prefix("cov.").assign(n_obs=18).mastery.permutation_test(BLOC).iloc[0]
    assert (row["r"], row["note"]) == (WANTED["r"][0], "Not part of the matrix: 'n_obs'.")


def test_numbered_rows_match_prefixed_headers_only_if_the_cells_prove_it():
    matrix, gaps = pm.datasets.glushko(), pm.abs_diff(pm.datasets.glushko_class_sizes())
    assert matrix.add_prefix("X").mastery.permutation_test(gaps)["cross_product"][0] == 1675
    marks = pd.DataFrame(np.random.default_rng(0).integers(0, 2, (17, 17)), matrix.index)
    marks.columns = [f"q{number}" for number in matrix.index]
    assert_frame_equal(
        marks.mastery.permutation_test(gaps, rng=0).loc[:, :"pvalue"],
        marks.mastery.permutation_test(gaps, proximity=pm.distance("q"), rng=0).loc[:, :"pvalue"],
    )


UNRELATED = NATIONS.set_axis([f"V{number}" for number in range(1, 13)], axis=1)


@pytest.mark.parametrize(
    "frame",
    [
        UNRELATED,
        UNRELATED.assign(size=3, weight=np.arange(12) / 2),
        UNRELATED.where(BELOW).reset_index().assign(size=3),
        saved(UNRELATED.rename_axis(None), read={}),
        saved(UNRELATED, after=",,\n"),
        saved(NATIONS, index=False, read={}),
        NATIONS.assign(Total=NATIONS.sum()),
    ],
)
def test_the_call_offered_for_unmatched_headers_gives_the_clean_result(frame):
    assert_frame_equal(offered(frame, BLOC).mastery.permutation_test(BLOC), WANTED)


@pytest.mark.parametrize("beside", [{}, {"row": range(1, 67)}, {"a": np.triu_indices(12, 1)[0]}])
def test_a_column_of_condensed_distances_is_a_question(beside):
    column = pd.DataFrame({**beside, "d": squareform(NATIONS, checks=False)})
    labels = BLOC[NATIONS.index].to_numpy()
    for structure in (labels, column, column["d"].rename("other") ** 2, NATIONS):
        square = offered(column, structure, r"(pd.DataFrame\(.*?\)\))")
        assert_frame_equal(square.mastery.permutation_test(labels), WANTED)
    with pytest.raises(pm.MasteryError, match="squareform"):
        NATIONS.mastery.permutation_test(column)


def test_a_score_and_labels_for_a_triangular_number_of_students_are_no_question():
    frame = pm.datasets.profiles()[["subgroup", "y1"]]
    assert frame.mastery.permutation_test("subgroup")["n"][0] == 21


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
