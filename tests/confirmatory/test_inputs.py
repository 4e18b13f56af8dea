"""Matrices as other libraries hand them over, and the public signatures."""

import inspect
import typing
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from scipy import sparse
from scipy.spatial.distance import pdist, squareform

import pandas_mastery as pm
from pandas_mastery import confirmatory
from pandas_mastery.errors import Question
from pandas_mastery.plotting import confirmatory as plots
from tests.reading.offers import pasted

NAMES = [*"abcdefg"]
SPECIES, SOIL = (
    pd.DataFrame(values, NAMES, [*"uvw"])
    for values in np.random.default_rng(0).poisson(2, (2, 7, 3))
)
FIRST, SECOND = pdist(SPECIES), pdist(SOIL)


def labelled(condensed):
    return pd.DataFrame(squareform(condensed), NAMES, NAMES)


def like_scikit_bios(data, ids=NAMES):
    return SimpleNamespace(ids=tuple(ids), data=data)


@pytest.mark.parametrize(
    ("data", "structure"),
    [
        (FIRST, SECOND),
        (squareform(FIRST), SECOND.tolist()),
        (FIRST, squareform(SECOND)),
        (np.asfortranarray(squareform(FIRST)), sparse.csr_array(squareform(SECOND))),
        (sparse.csr_array(squareform(FIRST)), SECOND),
        (SPECIES.to_numpy(), pm.distance(SOIL.to_numpy())),
        (labelled(FIRST), pm.distance(SOIL.iloc[::-1])),
        (labelled(FIRST), SECOND),
        (like_scikit_bios(FIRST), like_scikit_bios(squareform(SECOND)[::-1, ::-1], NAMES[::-1])),
        (like_scikit_bios(squareform(FIRST)), labelled(SECOND)),
    ],
)
def test_every_form_of_two_matrices_gives_one_result(data, structure):
    wanted = labelled(FIRST).mastery.permutation_test(labelled(SECOND))
    assert wanted["r"][0] == pytest.approx(np.corrcoef(FIRST, SECOND)[0, 1])
    found = pm.permutation_test(data, structure)
    assert_frame_equal(found.drop(columns="note"), wanted.drop(columns="note"))


@pytest.mark.parametrize(
    ("data", "structure", "message"),
    [
        (FIRST[1:], SECOND[1:], "condensed distances, which are"),
        (FIRST, pd.Series(SECOND), r"one for each pair.*\.to_numpy\(\)"),
        (labelled(FIRST), pm.distance(SOIL.iloc[1:]), "lacks 'a'"),
        (labelled(FIRST), pm.distance(SOIL.assign(site=NAMES)), "no numbers in 'site'"),
        (labelled(FIRST), pm.distance(SOIL.rename(columns={"u": "Unnamed: 0"})), "index_col=0"),
        (labelled(FIRST), SOIL, r"pm.distance\(frame\)"),
        (SOIL, ["u", "v"], "list of columns"),
        (labelled(FIRST), {"soil": SECOND}, "not dict. For several structures, use regress"),
    ],
)
def test_inputs_that_do_not_fit_are_refused(data, structure, message):
    with pytest.raises(pm.MasteryError, match=message):
        pm.permutation_test(data, structure)


def test_a_builder_shows_its_matrix():
    manhattan = labelled(pdist(SOIL, "cityblock"))
    assert_frame_equal(pm.distance(SOIL, "manhattan").matrix(), manhattan)
    assert_frame_equal(pm.distance([*"uvw"], "manhattan").matrix(SOIL), manhattan)
    assert_frame_equal(pm.abs_diff(SOIL["u"]).matrix(), labelled(pdist(SOIL[["u"]])))
    with pytest.raises(pm.MasteryError, match=r"\.matrix\(df\)"):
        pm.same("u").matrix()


def test_jaccard_uses_presence_and_absence_and_says_so():
    near = pm.distance([*"uvw"], "jaccard")
    amounts, presences = (
        frame.mastery.permutation_test(SECOND, proximity=near) for frame in (SPECIES, SPECIES > 0)
    )
    assert_frame_equal(amounts.drop(columns="note"), presences.drop(columns="note"))
    assert ("presence" in amounts["note"][0], presences["note"][0]) == (True, "")


def test_the_columns_offered_keep_the_metric():
    frame = SPECIES.assign(site=NAMES, kind=[*"xxxyyyy"], q1=1, q2=0, z1=2, z2=3)
    with pytest.raises(Question) as question:
        frame.mastery.permutation_test("kind", proximity=pm.distance(metric="braycurtis"))
    for _, code in question.value.offers:
        assert pasted(frame, code)[1]["proximity"].metric == "braycurtis"
    assert question.value.offers


PUBLIC = [getattr(confirmatory, name) for name in confirmatory.__all__]


@pytest.mark.parametrize("function", [*PUBLIC, plots.permutation, plots.configuration])
def test_signatures_can_be_evaluated_and_hold_no_any(function):
    hints = typing.get_type_hints(function)
    assert hints.keys() == {*inspect.signature(function).parameters, "return"}
    assert not any(typing.Any in (hint, *typing.get_args(hint)) for hint in hints.values())


def test_masked_distances_are_blank():
    first, second = (pdist(each) for each in np.random.default_rng(0).normal(size=(2, 9, 2)))
    masked = np.ma.masked_greater(first, 2)
    found, expected = (
        pm.permutation_test(second, each, missing="omit", rng=0)
        for each in (masked, masked.filled(np.nan))
    )
    assert_frame_equal(found, expected)
