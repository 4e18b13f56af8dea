import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist, squareform

import pandas_mastery as pm


def test_points_in_a_plane_are_recovered():
    points = np.random.default_rng(0).normal(size=(15, 2))
    table = pm.scaling(pd.DataFrame(squareform(pdist(points))), points[:, 0])
    np.testing.assert_allclose(pdist(table[["x", "y"]]), pdist(points))
    np.testing.assert_array_equal(table["hypothesis"], points[:, 0])


@pytest.mark.parametrize(
    ("matrix", "read_as", "sign"),
    [(pm.datasets.nations(), "similarities", -1), (pm.datasets.glushko(), "distances", 1)],
)
def test_the_papers_tables_are_read_the_right_way_round(matrix, read_as, sign):
    table = pm.scaling(matrix, matrix)
    assert set(table["read_as"]) == {read_as}
    assert sign * np.corrcoef(pdist(table[["x", "y"]]), squareform(matrix))[0, 1] > 0.7


def test_a_matrix_that_could_be_either_needs_the_keyword():
    noise = pd.DataFrame(squareform(np.random.default_rng(1).random(40 * 39 // 2)))
    with pytest.raises(pm.MasteryError, match="similarity=True"):
        pm.scaling(noise, noise)
    assert set(pm.scaling(noise, noise, similarity=True)["read_as"]) == {"similarities"}


def test_the_shares_of_variance_are_those_of_the_principal_components():
    points = np.random.default_rng(2).normal(size=(20, 4)) * [3, 2, 1, 1]
    variances = np.linalg.eigvalsh(np.cov(points.T))[::-1]
    shares = pm.scaling(points, points[:, 0])[["x_share", "y_share"]].iloc[0]
    np.testing.assert_allclose(shares, variances[:2] / variances.sum())
