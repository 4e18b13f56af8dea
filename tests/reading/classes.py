"""Small simulated classes, and the ways in which people dress them up."""

import numpy as np
import pandas as pd

import pandas_mastery as pm
from pandas_mastery.errors import Question

FIGURES = ["n", "max_score", "pass_rate", "reliability", "consistency"]
SKILLS = ["add", "halve", "double", "round", "order", "compare", "convert", "solve"]


def marks(seed, students=26, items=8, top=1):
    rng = np.random.default_rng(seed)
    chance = 1 / (1 + np.exp(np.linspace(-1.5, 0.5, items) - rng.normal(0, 1.3, (students, 1))))
    drawn = rng.binomial(top, chance)
    drawn[:2] = top * (np.arange(items) % 2 == np.arange(2)[:, None])  # every item varies
    return pd.DataFrame(drawn, columns=[f"q{i + 1}" for i in range(items)])


def with_names(frame, header="name"):
    return pd.concat([pd.Series([f"Kid {i}" for i in frame.index], name=header), frame], axis=1)


def with_roster(frame):
    return with_names(frame).assign(id=5000 + frame.index)


def with_row(frame, label, values):
    return pd.concat([frame, pd.DataFrame([{"name": label, **values}])], ignore_index=True)


def flag(seed, students=26):
    return np.random.default_rng(seed).permutation(np.arange(students) % 2)


def figures(data, cut="60%", **reading):
    own = data if isinstance(data, pm.Assessment) else data.mastery
    return own.summary(cut, **reading)[FIGURES].to_numpy(dtype=float)


def outcome(data, **reading):
    """The figures, or the question."""
    try:
        return figures(data, **reading)
    except Question as question:
        return question
