import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from scipy import sparse
from scipy.spatial.distance import pdist

import pandas_mastery as pm

PROFILES = pm.datasets.profiles()
YEAR = PROFILES["subgroup"].str[1].astype(int).rename(None)
SCORES = PROFILES[["y1", "y2", "y3"]]


def run(frame, structure, **keywords):
    return frame.mastery.permutation_test(structure, n_resamples=99, rng=0, **keywords)


@pytest.mark.parametrize(
    ("variable", "test"),
    [
        (YEAR.astype(str), "mrpp"),
        (YEAR.astype("category"), "mrpp"),
        (PROFILES["subgroup"] + np.resize(["", " "], 21), "mrpp"),
        (YEAR / 2, "pearson"),
        (PROFILES["subgroup"].astype(pd.CategoricalDtype(ordered=True)), "pearson"),
        (pd.to_datetime(YEAR, unit="D"), "pearson"),
    ],
)
def test_a_bare_variable_is_labels_or_amounts(variable, test):
    row = run(SCORES, variable).iloc[0]
    gaps = pdist(YEAR.to_numpy()[:, None])
    assert row["test"] == test
    assert row["r"] == pytest.approx(
        np.corrcoef(pdist(SCORES), gaps > 0 if test == "mrpp" else gaps)[0, 1]
    )


@pytest.mark.parametrize(
    "variable",
    [YEAR, YEAR.astype(float), YEAR.astype("Int64"), YEAR.astype(object), YEAR.map("{},5".format)],
)
@pytest.mark.parametrize("name", ["year", "age"])
def test_numbers_that_may_be_either_are_refused_with_both_calls(name, variable):
    with pytest.raises(pm.MasteryError, match=rf"different\('{name}'\).*abs_diff\('{name}'\)"):
        run(SCORES.assign(**{name: variable}), name)


@pytest.mark.parametrize("blank", ["NA", "N/A", " n/a ", "null", "-"])
def test_every_way_to_write_nothing_is_a_blank_label(blank):
    with pytest.raises(pm.MasteryError, match="blank in row 3"):
        run(SCORES, PROFILES["subgroup"].mask(PROFILES.index == 3, blank))


def test_a_name_finds_its_column_or_index_level_whatever_its_case():
    wanted = run(PROFILES, "subgroup")
    assert_frame_equal(run(PROFILES, " Subgroup"), wanted)
    assert_frame_equal(run(PROFILES.set_index("subgroup", append=True), "SUBGROUP"), wanted)


def test_labels_that_are_one_number_in_two_spellings_are_a_question():
    sections = YEAR.map({1: "1.1", 2: "1.10", 3: "2.1", 4: "2.2"})
    with pytest.raises(pm.MasteryError, match=r"both '1.1' and '1.10'"):
        run(SCORES, pm.different(sections))
    assert run(SCORES, sections.astype("category"))["r"][0] == pytest.approx(0.5495573357)


def test_labels_that_differ_in_case_alone_are_refused():
    with pytest.raises(pm.MasteryError, match="both 'g1' and 'G1'"):
        run(SCORES, PROFILES["subgroup"].mask(PROFILES.index == 1, "g1"))


def test_profiles_leave_out_the_hypothesis_strata_keys_and_ids():
    frame = PROFILES.assign(
        student_id=range(21), year=YEAR, block=np.arange(21) % 2, wave=1, remark="fine"
    )
    row = run(frame, pm.different(frame["year"]), strata="block", by="wave").iloc[0]
    assert row["r"] == pytest.approx(0.5495573357)


def test_profiles_are_read_from_text_and_past_empty_rows():
    text = PROFILES.assign(y2=PROFILES["y2"].map(" {},0".format)).reindex([*PROFILES.index, 99])
    row = run(text, "subgroup").iloc[0]
    assert (row["n"], row["r"]) == (21, pytest.approx(0.5495573357))


@pytest.mark.parametrize(("cell", "message"), [(None, "blank in row 4"), ("3l", "'3l' in row 4")])
@pytest.mark.parametrize("names", [["y1", "y2", "y3"], ["reading", "maths", "science"]])
def test_a_bad_profile_cell_is_named_and_never_drops_its_column(names, cell, message):
    scores = SCORES.set_axis(names, axis=1).astype(object)
    scores.iloc[3, 1] = cell
    with pytest.raises(pm.MasteryError, match=f"'{names[1]}'.*{message}"):
        run(scores, PROFILES["subgroup"])


def test_columns_take_a_list_or_a_regex_and_can_be_standardized():
    near = pm.distance("[12]$", standardize=True)
    standard = (SCORES / SCORES.std()).assign(subgroup=PROFILES["subgroup"])
    wanted = run(standard, "subgroup", proximity=pm.distance(["y1", "y2"]))
    assert_frame_equal(run(PROFILES, "subgroup", proximity=near), wanted)


def test_an_undefined_distance_gives_a_note():
    row = run(
        SCORES.mul(SCORES.index > 1, axis=0), YEAR / 2, proximity=pm.distance(metric="cosine")
    )
    assert np.isnan(row["pvalue"][0])
    assert "undefined" in row["note"][0]


def test_equation_3_counts_neighbours_of_like_age_and_empty_seats_part_them():
    room = pd.DataFrame({"row": [*"BAAAB"], "seat": [2, 1, 2, 4, 3], "age": [9, 7, 8, 10, 12]})
    alike, seats = pm.abs_diff("age", lambda gaps: 12 - gaps), pm.adjacent("row", "seat")
    assert run(room, alike, proximity=seats)["cross_product"][0] == 11 + 9
    rooms = pd.concat([room.assign(room=1), room.assign(room=2)])
    assert run(rooms, alike, proximity=seats, by="room")["cross_product"].tolist() == [20, 20]
    with pytest.raises(pm.MasteryError, match="share seats"):
        run(rooms, alike, proximity=seats)


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("n", [12, 400])
@pytest.mark.parametrize("statistic", ["pearson", "spearman", "mrpp"])
def test_links_equal_their_matrix(statistic, n, directed):
    generator = np.random.default_rng(n)
    matrix = np.triu(generator.integers(1, 4, (n, n)) * (generator.random((n, n)) < 4 / n))
    people = pd.DataFrame({"team": generator.choice([*"xyz"], n)}, np.arange(n) + 100)
    i, j = np.nonzero(matrix)
    edges = pd.DataFrame({"a": (i + 100).astype(str), "b": j + 100, "w": matrix[i, j]})
    network = pm.links(pd.concat([edges, edges[:3]]), "a", "b", "w", directed=directed)
    matrix = matrix if directed else matrix + matrix.T
    linked, listed, stored = (
        run(people, "team", proximity=near, statistic=statistic, triangle="directed").loc[:, :"z"]
        for near in (network, sparse.csr_array(matrix), matrix)
    )
    assert_frame_equal(linked, stored)
    assert_frame_equal(listed, stored)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([(1, 77, 1)], "names 77"),
        ([(1, None, 1)], "names None"),
        ([(1, 2, 1), (2, 1, 5)], "directed=True"),
    ],
)
def test_faulty_links_are_named(rows, message):
    edges = pd.DataFrame(rows, columns=[*"abw"], dtype=object)
    with pytest.raises(pm.MasteryError, match=message.replace("None", "(None|nan)")):
        run(PROFILES, "subgroup", proximity=pm.links(edges, *"abw"))


JUNK = [
    object(), "nonsense", -1, 2.5, np.nan, [], {"a": 1}, {1}, b"x", [[1, 2], [3]], 1j, len,
    np.ones((21, 2)), np.ones((2, 2, 2)), np.array(3), pd.DataFrame(), pd.Series([], dtype=float),
    pd.NA, (["a"],), np.full((21, 21), "x"), sparse.eye_array(3),
]  # fmt: skip


@pytest.mark.parametrize("junk", JUNK, ids=lambda junk: type(junk).__name__)
def test_junk_arguments_are_refused(junk):
    edges = pd.DataFrame({"a": [1], "b": [2]})
    keywords = [
        "proximity",
        "statistic",
        "alternative",
        "method",
        "n_resamples",
        "strata",
        "control",
        "pairwise",
        "combine",
        "missing",
        "triangle",
    ]
    calls = [
        *(
            lambda name=name: pm.permutation_test(PROFILES, "subgroup", **{name: junk})
            for name in keywords
        ),
        lambda: run(PROFILES, junk),
        lambda: run(PROFILES, pm.same(junk)),
        lambda: run(PROFILES, pm.abs_diff(junk)),
        lambda: run(PROFILES, pm.abs_diff("y1", junk)),
        lambda: run(PROFILES.iloc[1:], pm.distance(junk)),
        lambda: run(PROFILES, pm.distance(metric=junk)),
        lambda: run(PROFILES, pm.distance(standardize=junk)),
        lambda: run(PROFILES, pm.adjacent("subgroup", junk)),
        lambda: run(PROFILES, pm.links(junk, "a", "b")),
        lambda: run(PROFILES, pm.links(edges, "a", junk)),
        lambda: pm.permutation_test(junk, "subgroup"),
        lambda: pm.contiguity_ratio(PROFILES, junk, proximity=pm.same("subgroup")),
        lambda: pm.scaling(PROFILES, "subgroup", similarity=junk),
    ]
    for call in calls:
        with pytest.raises(pm.MasteryError) as failure:
            call()
        assert len(str(failure.value)) < 400


@pytest.mark.parametrize("rng", ["seed", -1, 2.5, object()])
def test_a_junk_seed_is_refused_even_when_the_test_is_exact(rng):
    with pytest.raises(pm.MasteryError, match="rng="):
        pm.permutation_test(pm.datasets.nations(), pm.datasets.nations_communist(), rng=rng)


def test_whole_numbers_under_a_grouping_s_name_are_labels():
    coded = PROFILES.assign(classroom=101 + pd.factorize(PROFILES["subgroup"])[0])
    found = run(coded.drop(columns="subgroup"), "classroom")[["test", "statistic"]]
    assert found.equals(run(PROFILES, "subgroup")[["test", "statistic"]])
