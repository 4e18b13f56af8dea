import numpy as np
import pytest

import pandas_mastery as pm
from pandas_mastery.plotting.confirmatory import configuration, permutation

NATIONS, BLOC = pm.datasets.nations(), pm.datasets.nations_communist()


@pytest.fixture
def ax():
    figure = pytest.importorskip("matplotlib.figure").Figure(layout="constrained")
    yield figure.subplots()
    figure.draw_without_rendering()


@pytest.mark.parametrize("method", ["exact", "monte-carlo", "moments"])
def test_the_bars_and_the_line_are_the_public_tables(ax, method):
    assert permutation(NATIONS, BLOC, method=method, rng=2, ax=ax) is ax
    row = pm.permutation_test(NATIONS, BLOC, method=method, rng=2).iloc[0]
    null = pm.null_distribution(NATIONS, BLOC, method=method, rng=2)["statistic"]
    shares, edges, _ = ax.patches[0].get_data()
    np.testing.assert_allclose(shares, np.histogram(null, edges)[0] / len(null))
    assert shares.sum() == pytest.approx(1)
    assert ax.lines[0].get_xdata()[0] == row["statistic"]
    assert f"p = {row['pvalue']:.2g}" in ax.get_title()


def test_an_undefined_test_and_a_grouped_frame_are_refused(ax):
    with pytest.raises(pm.MasteryError, match="same for every pair"):
        permutation(NATIONS * 0, BLOC, ax=ax)
    for plot in (permutation, configuration):
        with pytest.raises(pm.MasteryError, match="one group"):
            plot(pm.datasets.profiles().groupby("subgroup"), pm.abs_diff("y1"), ax=ax)


def test_the_map_is_the_scaling_with_a_colour_per_label(ax):
    assert configuration(NATIONS, BLOC, ax=ax) is ax
    table = pm.scaling(NATIONS, BLOC)
    for points, label in zip(ax.collections, [False, True], strict=True):
        np.testing.assert_allclose(points.get_offsets(), table.loc[label == BLOC, ["x", "y"]])
    assert {text.get_text() for text in ax.texts} == set(NATIONS.index)
    assert f"{table['x_share'].iloc[0]:.0%} of the variance" in ax.get_xlabel()
    assert f"{table['x_share'].iloc[0] + table['y_share'].iloc[0]:.0%}" in ax.get_title()


@pytest.mark.parametrize(
    ("keywords", "label"),
    [
        ({"statistic": "permanova"}, "pseudo-F"),
        ({"statistic": "dispersion"}, "spread"),
        ({"control": pm.abs_diff(range(21))}, "partial r"),
        ({"by": np.arange(21) % 2, "combine": True}, "Mielke"),
    ],
)
def test_every_kind_of_test_is_drawn_with_its_own_axis(ax, keywords, label):
    permutation(pm.datasets.profiles(), "subgroup", rng=0, ax=ax, **keywords)
    row = pm.permutation_test(pm.datasets.profiles(), "subgroup", rng=0, **keywords).iloc[0]
    assert label in ax.get_xlabel()
    assert f"{row['statistic']:.3g}, p = {row['pvalue']:.2g}" in ax.get_title()


def test_amounts_get_a_colour_bar(ax):
    sizes = pm.datasets.glushko_class_sizes()
    configuration(pm.datasets.glushko(), pm.abs_diff(sizes), ax=ax)
    np.testing.assert_array_equal(ax.collections[0].get_array(), sizes)
    assert ax.figure.axes[1].get_ylabel() == "class_size"


def test_many_labels_fit_in_the_legend(ax):
    configuration(pm.datasets.simulated_district(30, 4), "classroom", ax=ax)
    assert ax.get_legend().get_texts()[-1].get_text() == "14 others"
    assert sum(len(points.get_offsets()) for points in ax.collections) == 120


def test_dollars_stay_text(ax):
    names = {"Cuba": r"$\oops$"}
    bloc = BLOC.rename(names).map({True: "$^$", False: "_rest"}).rename("$_$")
    configuration(NATIONS.rename(index=names, columns=names), bloc, ax=ax)
    assert [text.get_text() for text in ax.get_legend().get_texts()] == [r"\$^\$", "_rest"]
