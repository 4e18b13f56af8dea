import sys

import matplotlib.pyplot as plt
import numpy as np
import pytest

import pandas_mastery as pm


def test_cuts_draws_the_summary_over_the_scores(district):
    ax, table = district.mastery.plot.cuts(), district.mastery.summary()
    for line, name in zip(ax.lines, ["consistency", "kappa", "accuracy"], strict=True):
        np.testing.assert_allclose(line.get_ydata(), table[name])
    heights = ax.patches[0].get_data().values
    np.testing.assert_allclose(
        heights / heights.sum(), np.bincount(district["total"]) / 120, atol=1e-12
    )


def test_groups_are_in_order_under_their_own_names(district):
    table = district.mastery.kappa(8, by="classroom").sort_values("kappa")
    ax = district.groupby("classroom", as_index=False).mastery.plot.groups(8, index="kappa")
    assert [label.get_text() for label in ax.get_yticklabels()] == table.index.tolist()
    np.testing.assert_allclose(ax.lines[0].get_xdata(), table["kappa"])


def test_many_groups_are_counted_rather_than_named():
    frame = pm.datasets.simulated_district(classrooms=70, students=5, n_items=8).iloc[:-4]
    ax = frame.mastery.plot.groups(5, "classroom", method="peng-subkoviak")
    assert (ax.get_ylabel(), ax.get_title()) == (
        "69 groups, in order",
        "1 of 70 groups have no estimate",
    )


def test_students_draws_classify(district):
    chances = district.mastery.classify(8).groupby("points")["p_correct"].first()
    failing = district.mastery.plot.students(8).lines[0]
    np.testing.assert_allclose(failing.get_ydata(), chances[chances.index < 8])


def test_crosstab_fit_and_methods_draw_their_tables_on_given_axes(district):
    _, (first, second, third) = plt.subplots(1, 3)
    assert district.mastery.plot.crosstab(8, ax=first) is first
    np.testing.assert_allclose(first.images[0].get_array(), district.mastery.crosstab(8))
    district.mastery.plot.fit(ax=second)
    np.testing.assert_allclose(
        second.lines[0].get_ydata(), district.mastery.fitted_scores()["fitted"]
    )
    asked = {"cut": "50%", "replications": 5, "method": "huynh", "rng": 0}
    district.mastery.plot.methods(ax=third, **asked)
    np.testing.assert_allclose(
        third.lines[0].get_ydata(), district.mastery.compare_methods(**asked)["mean"]
    )


def test_dollar_signs_stay_text(district):
    label = r"$\nonsense{$"  # which would fail to render as mathematics
    plot = district.assign(classroom=district["classroom"] + label).mastery.plot
    for ax in (
        plot.groups(8, "classroom"),
        plot.crosstab(levels={label: 8}),
        plot.students(levels={label: 8}),
    ):
        ax.figure.canvas.draw()
        assert any(
            r"\$\nonsense{\$" in text.get_text() for text in [*ax.texts, *ax.get_yticklabels()]
        )


def test_a_missing_extra_says_how_to_install_it(district, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib.pyplot", None)
    with pytest.raises(ImportError, match="pip install matplotlib"):
        district.mastery.plot.cuts()
