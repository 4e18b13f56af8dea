import sys
from itertools import pairwise

import dask.dataframe as dd
import matplotlib.pyplot as plt
import numpy as np
import pytest

import pandas_mastery as pm
import pandas_mastery.dask

SUBTESTS = {"first": "q0[1-6]", "second": "q0[7-9]|q1"}


def test_cuts_draws_the_summary_over_the_scores(district):
    ax, table = district.mastery.plot.cuts(), district.mastery.summary()
    for line, name in zip(ax.lines, ["consistency", "kappa", "accuracy"], strict=True):
        np.testing.assert_allclose(line.get_ydata(), table[name])
    shares, edges, _ = ax.figure.axes[1].patches[0].get_data()
    np.testing.assert_allclose(shares, np.bincount(district["total"]) / 120, atol=1e-12)
    np.testing.assert_allclose(edges, np.arange(14) - 0.5)


def test_cuts_marks_the_lowest_passing_scores(district):
    marks = district.mastery.plot.cuts(levels=["45%", "70%"]).collections[0]
    assert [segment[0, 0] for segment in marks.get_segments()] == [6, 9]


def test_groups_keep_their_order_beside_the_overall_figure(district):
    table = district.mastery.kappa(8, by="classroom")
    plot = district.groupby("classroom", as_index=False).mastery.plot
    for sort, rows in ((False, table), (True, table.sort_values("kappa", ascending=False))):
        ax = plot.groups(8, index="kappa", sort=sort)
        assert [t.get_text() for t in ax.get_yticklabels()] == [f"{r} (n = 30)" for r in rows.index]
        np.testing.assert_allclose(ax.lines[0].get_xdata(), rows["kappa"])
    overall = ax.collections[1].get_segments()[0][0, 0]
    assert overall == pytest.approx(district.mastery.kappa(8)["kappa"].item())


def test_each_subtests_groups_stand_beside_its_own_overall_figure(district):
    ax = district.mastery.plot.groups(4, "classroom", subtests=SUBTESTS)
    overall = district.mastery.consistency(4, subtests=SUBTESTS)["consistency"].repeat(4)
    np.testing.assert_allclose([line[0, 0] for line in ax.collections[1].get_segments()], overall)


def test_many_groups_are_drawn_against_their_size():
    frame = pm.datasets.simulated_district(classrooms=70, students=5, n_items=8).iloc[:-4]
    ax = frame.mastery.plot.groups(5, "classroom", method="peng-subkoviak")
    assert ax.get_title() == "Consistency in 70 groups (1 with no estimate)"
    assert ax.lines[0].get_xdata().tolist() == [5] * 69 + [1]


def test_an_assessment_is_neither_read_nor_fitted_again(district, monkeypatch):
    test = district.mastery.read(by="classroom")
    table = district.mastery.summary()
    test.plot.cuts()
    monkeypatch.setattr("pandas_mastery.reading.record.read_exams", None)
    monkeypatch.setattr("pandas_mastery.estimators.batching.batches_of", None)
    np.testing.assert_allclose(test.plot.cuts(8).lines[0].get_ydata(), table["consistency"])
    assert pm.plot.crosstab(test, 8).get_title().startswith(f"{table['consistency'][7]:.0%}")


def test_one_of_several_subtests_is_picked_by_name(district):
    test = district.mastery.read(subtests=SUBTESTS)
    with pytest.raises(pm.MasteryError, match="only='first'"):
        test.plot.fit()
    ax = test.plot.fit(only="second")
    assert ax.get_title().startswith("second")
    np.testing.assert_allclose(
        ax.lines[0].get_ydata(), test.fitted_scores().loc["second", "fitted"]
    )


def test_students_counts_them_in_frequency_tables_and_on_dask(district):
    expected = district["total"].value_counts().sort_index()
    frequencies = expected.reset_index().mastery.read(score="total", counts="count", n_items=12)
    for test in (frequencies, dd.from_pandas(district, 3).mastery.read(by="classroom")):
        bars = test.plot.students(8).figure.axes[1].patches
        assert [bar.get_height() for bar in bars] == expected.tolist()


def test_fit_tells_every_method_apart(district):
    lines = district.mastery.plot.fit(method="all").lines
    assert len({(line.get_color(), line.get_linestyle()) for line in lines}) == len(lines) >= 8


@pytest.mark.parametrize("n_levels", [3, 6, 12])
def test_the_labels_of_a_crosstab_do_not_overlap(district, n_levels):
    ax = district.mastery.plot.crosstab(levels={f"Approaching {i}": i for i in range(1, n_levels)})
    ax.figure.canvas.draw()
    labels = ax.get_xticklabels()
    boxes = [label.get_window_extent() for label in labels]
    assert labels[0].get_rotation() or all(a.x1 < b.x0 for a, b in pairwise(boxes))


def test_a_missing_figure_is_explained(district):
    ax = district.head(3).mastery.plot.crosstab(8, items="^q")
    assert "too little" in ax.texts[0].get_text()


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


def test_the_grid_draws_each_students_chances_of_mastery(district):
    test = district.head(20).mastery.read(subtests=SUBTESTS)
    ax, table = test.plot.grid(4), test.classify(4)
    chances = table.pivot(index="student", columns="subtest", values="p_master")
    np.testing.assert_allclose(ax.images[0].get_array(), chances)
    assert [label.get_text() for label in ax.get_yticklabels()] == [str(n) for n in range(1, 21)]
    many = district.mastery.plot.grid(4, subtests=SUBTESTS).images[0].get_array()
    assert (np.diff(many.sum(axis=1)) <= 1e-12).all()


def test_groups_under_a_rule_with_retakes(district):
    asked = {"by": "classroom", "subtests": SUBTESTS, "rule": "all", "retakes": 1}
    ax = district.mastery.plot.groups(4, index="accuracy", **asked)
    expected = district.mastery.accuracy(4, **asked)["accuracy"]
    np.testing.assert_allclose(ax.lines[0].get_xdata(), expected)


def test_a_plot_of_all_the_students_refuses_groups(district):
    with pytest.raises(pm.MasteryError, match="Leave by= out"):
        district.mastery.plot.cuts(8, by="classroom")
