"""The decision methods beside fast-mlsirm, and beside themselves."""

import subprocess
import sys
import time

import fast_mlsirm
import numpy as np
import pandas as pd

from tests.benchmarks.report import best_times, district, duration, peak_memory, print_table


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


def with_roster(items):
    rows = np.arange(len(items))
    return items.assign(id=np.random.default_rng(0).permutation(rows), school=rows % 700)


def beside_the_peer():
    rows = []

    def add(work, ours, theirs):
        times = {"pandas-mastery": duration(ours), "fast-mlsirm": duration(theirs)}
        rows.append({"Work": work, **times, "Ratio": f"{theirs / ours:.1f}x"})

    def add_frames(frames, cut, array):
        calls = [lambda frame=frame: frame.mastery.consistency(cut) for frame in frames.values()]
        *ours, theirs = best_times(*calls, lambda: peer_default(array, cut), seconds=4)
        for work, seconds in zip(frames, ours, strict=True):
            add(work, seconds, theirs)

    classes = district(8000, 25, 30)
    arrays = np.ascontiguousarray(classes.drop(columns="classroom")).reshape(8000, 25, 30)
    (ours,) = best_times(lambda: classes.mastery.consistency(21, by="classroom"))
    start = time.perf_counter()
    peer_loop(peer_default, arrays, 21)
    add("8,000 classes of 25, 30 items", ours, time.perf_counter() - start)
    times = best_times(
        lambda: classes.mastery.consistency(21, by="classroom", method="subkoviak"),
        lambda: peer_loop(peer_subkoviak, arrays, 21),
    )
    add("The same, Subkoviak", *times)

    state = district(1, 900_000, 45).drop(columns="classroom")
    by_row, roster = np.ascontiguousarray(state), with_roster(state)
    frames = {
        "900,000 students, 45 items": state,
        "The same, stored by row": pd.DataFrame(by_row, copy=False),
        "The same, beside a shuffled id and a school": roster,
        "The same, with text for the id": roster.assign(id=roster["id"].map("S{:07}".format)),
        "The same, with that text in order": roster.assign(id=state.index.map("S{:07}".format)),
    }
    add_frames(frames, 32, by_row)

    one = district(1, 30, 20).drop(columns="classroom")
    array = np.ascontiguousarray(one)
    frames = {
        "One class of 30, 20 items": one,
        "The same, beside an id and a total": one.assign(id=range(30), total=one.sum(axis=1)),
    }
    add_frames(frames, 14, array)
    times = best_times(
        lambda: one.mastery.consistency(14, method="subkoviak"), lambda: peer_subkoviak(array, 14)
    )
    add("One class, Subkoviak", *times)
    return pd.DataFrame(rows)


def second_question(frame, **reading):
    test = frame.mastery.read(**reading)
    test.summary(21)
    return best_times(lambda: test.consistency(19), lambda: frame.mastery.summary(21, **reading))


def with_interval(frame, cut, **keywords):
    return best_times(
        lambda: frame.mastery.consistency(cut, confidence=0.95, **keywords),
        lambda: frame.mastery.consistency(cut, **keywords),
    )


def beside_ourselves():
    long, classes = district(1, 1000, 100), district(4000, 25, 30)
    totals = district(1, 24, 30).drop(columns="classroom").sum(axis=1)
    pairs = {
        "Intervals for 4,000 classes / none": with_interval(classes, 21, by="classroom"),
        "A Hanson-Brennan interval on 1,000 items / none": with_interval(
            district(1, 300, 1000), 700, method="hanson-brennan"
        ),
        "A Livingston-Lewis interval at `reliability=0.99` / none": with_interval(
            totals, 21, n_items=30, reliability=0.99, method="livingston-lewis"
        ),
        "A second question / the first, 4,000 classes": second_question(classes, by="classroom"),
        "The same, one class": second_question(district(1, 25, 30)),
        "Every cut of 100 items / one cut": best_times(
            lambda: long.mastery.summary(), lambda: long.mastery.summary(70)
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


def main():
    print_table("Beside fast-mlsirm", beside_the_peer())
    print_table("Beside itself", beside_ourselves())
    print_table("Scaling on 200 items", scaling())


if __name__ == "__main__":
    main()
