"""Each interface, dtype and table, on 4 classes and on 4,000."""

import io

import dask.dataframe as dd
import numpy as np
import pandas as pd

import pandas_mastery as pm
import pandas_mastery.dask
from tests.benchmarks.report import best_times, district, duration, print_table


def by_size(calls_for):
    columns = {}
    for classrooms in (4, 4000):
        calls = calls_for(district(classrooms, 27, 24))
        times = {name: best_times(call, seconds=0.3)[0] for name, call in calls.items()}
        columns[f"{classrooms:,} classes"] = pd.Series(times).map(duration)
    return pd.DataFrame(columns).rename_axis("Call").reset_index()


def interfaces(frame):
    items = frame.columns.drop("classroom")
    totals, rooms = frame[items].sum(axis=1), frame["classroom"]
    test = frame.mastery.read(by="classroom")
    long = frame.reset_index().melt(["index", "classroom"])
    columns = {"student": "index", "item": "variable", "mark": "value", "by": "classroom"}
    term = frame.assign(quiz=np.arange(len(frame)) % 2)
    parts = dd.from_pandas(frame, npartitions=2)
    return {
        "Ungrouped": lambda: frame.mastery.summary(17),
        "`by=`": lambda: frame.mastery.summary(17, by="classroom"),
        "groupby accessor": lambda: frame.groupby("classroom").mastery.summary(17),
        "Series of totals": lambda: totals.mastery.summary(17, n_items=24, by=rooms),
        "An `Assessment`, asked before": lambda: test.summary(17),
        "`read_long`": lambda: long.mastery.read_long(**columns).summary(17),
        "`test=`, two quizzes": lambda: term.mastery.summary(17, test="quiz", by="classroom"),
        "Dask, two partitions": lambda: parts.mastery.summary(17, by="classroom"),
        "`groupby.apply`": lambda: frame.groupby("classroom")[items].apply(pm.summary, 17),
    }


def dtypes(frame):
    items = frame.drop(columns="classroom")
    blanks = items.mask(np.random.default_rng(0).random(items.shape) < 0.03)
    versions = {
        "int64, fresh from `read_csv`": pd.read_csv(io.StringIO(items.to_csv(index=False))),
        "bool": items.astype(bool),
        "float with blanks": blanks,
        "nullable with blanks": blanks.astype("Int64"),
        "Arrow with blanks": blanks.astype("int64[pyarrow]"),
        "categorical": items.astype("category"),
        "text": items.astype(str) + ".00 / 1",
    }
    return {name: lambda data=data: data.mastery.summary(17) for name, data in versions.items()}


def features(frame):
    grouped = frame.groupby("classroom").mastery
    methods = ["huynh", "huynh-ml", "subkoviak", "hanson-brennan", "livingston-lewis", "lee"]
    return {
        **{
            f'`summary(method="{name}")`': lambda name=name: grouped.summary(17, method=name)
            for name in methods
        },
        "`summary(pool=True)`": lambda: grouped.summary(17, pool=True),
        "`summary(retakes=2)`": lambda: grouped.summary(17, retakes=2),
        "`summary(confidence=0.95)`": lambda: grouped.summary(17, confidence=0.95),
        "`classify`": lambda: grouped.classify(17),
        "`crosstab`": lambda: grouped.crosstab(levels=[12, 17, 21]),
        "`by_level`": lambda: grouped.by_level([12, 17, 21]),
        "`best_cut`": lambda: grouped.best_cut(17),
        "`item_analysis`": lambda: grouped.item_analysis(17),
        "`reliability`": lambda: grouped.reliability(17),
        "`conditional_sem`": lambda: grouped.conditional_sem(),
        "`model_fit`": lambda: grouped.model_fit(),
        "`items_needed`": lambda: grouped.items_needed(17),
    }


def main():
    print_table("Interfaces", by_size(interfaces))
    print_table("Dtypes, ungrouped", by_size(dtypes))
    print_table("Tables, by classroom", by_size(features))


if __name__ == "__main__":
    main()
