"""The decision methods beside fast-mlsirm, and through each interface and dtype."""

import io
import subprocess
import sys
import time

import fast_mlsirm
import numpy as np
import pandas as pd

import pandas_mastery as pm
from tests.benchmarks.report import best_times, duration, peak_memory, print_table


def district(classrooms, students, n_items):
    frame = pm.datasets.simulated_district(classrooms, students, n_items, rng=6)
    room = np.repeat(np.arange(classrooms), students)
    return frame.filter(regex=r"^q\d").assign(classroom=room)


def kr20(responses, totals):
    n, right = responses.shape[1], responses.mean(axis=0)
    return n / (n - 1) * (1 - (right * (1 - right)).sum() / totals.var())


def peer_default(responses, cut):
    totals = responses.sum(axis=1)
    return fast_mlsirm.hanson_brennan(totals, responses.shape[1], kr20(responses, totals), cut)


def peer_subkoviak(responses, cut):
    totals = responses.sum(axis=1)
    alpha = min(max(kr20(responses, totals), 0), 1)
    return fast_mlsirm.subkoviak_agreement(totals, responses.shape[1], [cut], alpha)


def peer_loop(peer, classes, cut):
    for responses in classes:
        try:
            peer(responses, cut)
        except ValueError:  # it refuses a few odd classes, which only saves it time
            continue


def import_times():
    def run(module):
        return lambda: subprocess.run([sys.executable, "-c", f"import {module}"], check=True)

    return best_times(run("pandas_mastery"), run("pandas"), seconds=8)


def beside_the_peer():
    rows = []

    def add(work, target, ours, theirs):
        times = {"pandas-mastery": duration(ours), "fast-mlsirm": duration(theirs)}
        rows.append({"Work": work, **times, "Ratio": f"{theirs / ours:.1f}x", "Target": target})

    classes = district(10_000, 25, 30)
    arrays = np.ascontiguousarray(classes.drop(columns="classroom")).reshape(10_000, 25, 30)
    (ours,) = best_times(lambda: classes.mastery.consistency(21, by="classroom"))
    start = time.perf_counter()
    peer_loop(peer_default, arrays, 21)
    add("10,000 classes of 25, 30 items", "50x", ours, time.perf_counter() - start)
    times = best_times(
        lambda: classes.mastery.consistency(21, by="classroom", method="subkoviak"),
        lambda: peer_loop(peer_subkoviak, arrays, 21),
    )
    add("The same, Subkoviak", "3x", *times)

    state = district(1, 1_000_000, 50).drop(columns="classroom")
    rows_first = np.ascontiguousarray(state)
    for order, frame in [("column", state), ("row", pd.DataFrame(rows_first, copy=False))]:
        times = best_times(
            lambda frame=frame: frame.mastery.consistency(35),
            lambda: peer_default(rows_first, 35),
        )
        extra = peak_memory(lambda frame=frame: frame.mastery.consistency(35)) / rows_first.nbytes
        add(f"1,000,000 x 50 int64 stored by {order} (extra memory {extra:.0%})", "1.5x", *times)

    one = district(1, 30, 10).drop(columns="classroom")
    array = np.ascontiguousarray(one)
    times = best_times(lambda: one.mastery.consistency(7), lambda: peer_default(array, 7))
    add("One class of 30, 10 items", "1.2x", *times)
    times = best_times(
        lambda: one.mastery.consistency(7, method="subkoviak"), lambda: peer_subkoviak(array, 7)
    )
    add("The same, Subkoviak", "none", *times)
    return pd.DataFrame(rows)


def beside_ourselves():
    long, classes = district(1, 1000, 100), district(1000, 25, 100)
    pairs = {
        "Every cut of 100 items, 1,000 students / one cut": best_times(
            lambda: long.mastery.summary(), lambda: long.mastery.summary(70)
        ),
        "The same for 1,000 classes (100 times the rows of output)": best_times(
            lambda: classes.mastery.consistency(by="classroom"),
            lambda: classes.mastery.consistency(70, by="classroom"),
        ),
        "`import pandas_mastery` / `import pandas`": import_times(),
    }
    return pd.DataFrame(
        {"Work": work, "Times": f"{duration(a)} / {duration(b)}", "Ratio": f"{a / b:.2f}"}
        for work, (a, b) in pairs.items()
    )


def scaling():
    rows = []
    template = district(1000, 25, 200).drop(columns="classroom").to_numpy(dtype=np.int8)
    for classrooms in (1000, 10_000, 100_000):
        drawn = np.random.default_rng(0).integers(len(template), size=classrooms * 25)
        frame = pd.DataFrame({f"q{i}": item[drawn] for i, item in enumerate(template.T)})
        frame = frame.assign(classroom=np.arange(len(frame)) // 25)

        def call(frame=frame):
            return frame.mastery.summary("70%", by="classroom")

        memory = f"{peak_memory(call) / 1e6:,.0f} MB"
        start = time.perf_counter()
        call()
        seconds = duration(time.perf_counter() - start)
        rows.append({"Classes of 25": f"{classrooms:,}", "Time": seconds, "Extra memory": memory})
    return pd.DataFrame(rows)


def by_size(calls_for):
    """Time each call on 4 classes and on 4,000."""
    columns = {}
    for classrooms in (4, 4000):
        calls = calls_for(district(classrooms, 27, 24))
        times = {name: best_times(call, seconds=0.3)[0] for name, call in calls.items()}
        columns[f"{classrooms:,} classes"] = pd.Series(times).map(duration)
    return pd.DataFrame(columns).rename_axis("Call").reset_index()


def interfaces(frame):
    items = frame.columns.drop("classroom")
    totals, rooms = frame[items].sum(axis=1), frame["classroom"]
    return {
        "accessor, ungrouped": lambda: frame.mastery.summary(17),
        "`by=`": lambda: frame.mastery.summary(17, by="classroom"),
        "groupby accessor": lambda: frame.groupby("classroom").mastery.summary(17),
        "Series, `by=`": lambda: totals.mastery.summary(17, n_items=24, by=rooms),
        "`groupby.apply`": lambda: frame.groupby("classroom")[items].apply(pm.summary, 17),
    }


def dtypes(frame):
    items = frame.drop(columns="classroom")
    blanks = items.mask(np.random.default_rng(0).random(items.shape) < 0.03)
    versions = {
        "int64": items,
        "fresh from `read_csv`": pd.read_csv(io.StringIO(items.to_csv(index=False))),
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
    methods = ["huynh", "huynh-ml", "marshall-haertel", "hanson-brennan", "livingston-lewis"]
    return {
        **{
            f'`summary(method="{name}")`': lambda name=name: grouped.summary(17, method=name)
            for name in [*methods, "peng-subkoviak"]
        },
        "`summary(pool=True)`": lambda: grouped.summary(17, pool=True),
        "`classify`": lambda: grouped.classify(17),
        "`crosstab`": lambda: grouped.crosstab(levels=[12, 17, 21]),
        "`reliability`": lambda: grouped.reliability(17),
        "`model_fit`": lambda: grouped.model_fit(),
        "`items_needed`": lambda: grouped.items_needed(17),
        "`consistency(confidence=0.95)`": lambda: grouped.consistency(17, confidence=0.95),
    }


def main():
    print_table("Beside fast-mlsirm", beside_the_peer())
    print_table("Beside itself", beside_ourselves())
    print_table("Scaling on 200 items", scaling())
    print_table("Interfaces", by_size(interfaces))
    print_table("Dtypes", by_size(dtypes))
    print_table("Methods, by classroom", by_size(features))


if __name__ == "__main__":
    main()
