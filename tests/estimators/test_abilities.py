"""What the models say of single students and of longer tests, against their own tables."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import pandas_mastery as pm
from pandas_mastery.estimators.batching import blocks
from pandas_mastery.estimators.levels import Cuts, whole_edges
from pandas_mastery.estimators.methods import METHODS
from pandas_mastery.estimators.tally import Tally

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")
CUTS = Cuts(np.array([[9.0, 15.0]]), np.array([[0.45, 0.75]]))
SCORES = np.arange(21.0)


def fitted(name, stretch=1.0):
    counts = 500 * stats.betabinom.pmf(SCORES, 20, 5, 3)
    tally = Tally(np.zeros(21, dtype=np.intp), SCORES, counts, 1, 20.0, itemised=True)
    ((_, model),) = blocks(METHODS[name], tally.with_error(tally.room / (20 * stretch - 1)), 3)
    return model


def able(ability):
    return [name for name, method in METHODS.items() if method.model.can(ability)]


def test_huynh_s_students_have_the_conjugate_posterior():
    model = fitted("huynh")
    a, b = model.centre / model.dispersion, (1 - model.centre) / model.dispersion
    a, b = a + SCORES, b + 20 - SCORES
    students = model.students(CUTS)
    np.testing.assert_allclose(students.true_share, a / (a + b), atol=2e-4)
    np.testing.assert_allclose(students.true_levels[:, 2], stats.beta.sf(0.75, a, b), atol=1e-3)
    retest = stats.betabinom.cdf(8, 20, a, b)
    np.testing.assert_allclose(students.retest_levels[:, 0], retest, atol=1e-3)


@pytest.mark.parametrize("name", able("students"))
def test_students_add_up_to_the_tables(name):
    model = fitted(name, 1.0 if name == "livingston-lewis" else 1.15)
    students = model.students(CUTS)
    if name in ("subkoviak", "marshall-haertel"):
        shares = model.tally.count / 500
    else:
        shares = model.score_shares(whole_edges(20))[0]
    truth = model.truth(CUTS)[0, 0].sum(axis=1)
    np.testing.assert_allclose(shares @ students.true_levels, truth, atol=0.004)
    retest = model.retest(CUTS)[0, 0].sum(axis=0)
    np.testing.assert_allclose(shares @ students.retest_levels, retest, atol=0.004)


@pytest.mark.parametrize("name", able("lengthen"))
def test_a_test_as_long_has_the_same_tables(name):
    model, same = fitted(name, 1.15), np.ones(1)
    np.testing.assert_allclose(model.lengthen(CUTS, same, False), model.retest(CUTS), atol=3e-4)
    np.testing.assert_allclose(model.lengthen(CUTS, same, True), model.truth(CUTS), atol=3e-3)


@pytest.mark.parametrize("method", ["huynh-ml", "hanson-brennan", "peng-subkoviak"])
def test_items_needed_is_the_length_of_a_real_longer_test(method):
    def table(n):
        scores = np.arange(n + 1)
        students = 1e5 * stats.betabinom.pmf(scores, n, 9, 7)
        frame = pd.DataFrame({"total": scores, "students": students})
        return frame.mastery, {"score": "total", "counts": "students", "n_items": n}

    (short, reading), (long, long_reading) = table(20), table(60)
    kappa = long.kappa("60%", method=method, **long_reading)["kappa"].item()
    row = short.items_needed("60%", kappa - 5e-4, "kappa", method=method, **reading)
    assert row["items_needed"].item() == pytest.approx(60, abs=1)


def test_a_method_that_cannot_lengthen_is_refused_by_name(district):
    with pytest.raises(pm.MasteryError, match='"subkoviak" cannot say what a longer test'):
        district.mastery.items_needed(8, method="subkoviak")
    assert district.mastery.items_needed(8, method="all")["method"].tolist() == able("lengthen")
