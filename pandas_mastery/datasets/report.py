"""The tables of Subkoviak (1977), Evaluation of Criterion-Referenced Reliability Coefficients."""

from importlib.resources import files

import pandas as pd


def _read(name: str, index: str | None = None) -> pd.DataFrame:
    with files("pandas_mastery.datasets").joinpath(f"{name}.csv").open("rb") as file:
        return pd.read_csv(file, index_col=index)


def four_item_test() -> pd.DataFrame:
    """The report's worked example: the totals of 100 supposed students on four items.

    Examples
    --------
    >>> pm.datasets.four_item_test()["students"].tolist()
    [8, 25, 34, 25, 8]
    """
    return pd.DataFrame({"total": range(5), "students": [8, 25, 34, 25, 8]})


def sat_statistics() -> pd.DataFrame:
    """The report's Table 1: mean, SD and KR-20 of two SAT forms at three lengths.

    Gary Marco of Educational Testing Service provided the 1,586 students' responses, which
    were not published.
    """
    return _read("sat_statistics")


def sat_experiment() -> pd.DataFrame:
    """The report's Tables 2 to 5: four methods' estimates in 50 samples of 30 and of 300.

    `rmse` is what the report calls the standard error. Values are as printed, so the misprint
    of Table 2a stands: .08 at 50 items and 80%, where about .04 is right.
    """
    return _read("sat_experiment")


def glushko() -> pd.DataFrame:
    """Dissimilarities among 17 dot patterns, from Glushko (1975)."""
    table = _read("glushko", "pattern")
    return table.set_axis(table.index, axis=1)


def glushko_class_sizes() -> "pd.Series[int]":
    """The size of each of Glushko's (1975) patterns' equivalence class."""
    return pd.Series([1] * 2 + [4] * 8 + [8] * 7, index=glushko().index, name="class_size")


def nations() -> pd.DataFrame:
    """Mean rated similarity of 12 nations, from Wish, Deutsch and Biener (1970)."""
    return _read("nations", "nation")


def nations_communist() -> "pd.Series[bool]":
    """Which of the 12 nations of Wish, Deutsch and Biener (1970) were communist."""
    names = nations().index
    communist = names.isin(["Cuba", "China", "Russia", "Yugoslavia"])
    return pd.Series(communist, index=names, name="communist")


def profiles() -> pd.DataFrame:
    """21 score profiles in four subgroups, simulated by Mielke, Berry and Johnson (1976)."""
    return _read("profiles", "object")
