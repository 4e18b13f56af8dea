"""Simulated items and marks, and slow, plain formulas to check the fast ones against."""

import numpy as np
import pandas as pd
import scipy

from pandas_mastery.estimators.irt.items import Items


def random_items(rng, steps, mixed=False):
    """Items with these numbers of steps. Mixed ones may be graded, guessed or worth more."""
    steps = np.asarray(steps)
    count, has = len(steps), np.arange(max(steps)) < steps[:, None]
    slopes = rng.uniform(0.6, 2, count)
    places = rng.normal(size=(count, 1)) + np.sort(rng.normal(0, 0.6, has.shape))
    intercepts = np.where(has, -slopes[:, None] * places, -np.inf)
    gains = has * (rng.integers(1, 4, has.shape) if mixed else 1)
    marks = np.pad(gains.cumsum(axis=1), [(0, 0), (1, 0)]).astype(float)
    guessing = rng.uniform(0, 0.3, count) * (steps == 1) * mixed
    return Items(slopes, intercepts, marks, guessing, (rng.random(count) < 0.5) & mixed)


def sit(rng, items, abilities):
    """Marks by (item, student)."""
    passed = items.chances(abilities).cumsum(axis=1)[:, :-1]
    category = (rng.random((len(passed), 1, len(abilities))) > passed).sum(axis=1)
    return np.take_along_axis(items.marks, category, axis=1).astype(np.uint8)


def programme(seed, students=2000, n_items=30):
    """A 2PL test: its parameter table, the students' abilities, and a way to have them sit it."""
    rng = np.random.default_rng(seed)
    items, abilities = random_items(rng, [1] * n_items), rng.normal(size=students)
    names = [f"q{item + 1}" for item in range(n_items)]
    table = pd.DataFrame({"a": items.slopes, "b": -items.intercepts[:, 0] / items.slopes}, names)
    return (
        table,
        abilities,
        lambda: pd.DataFrame(sit(rng, items, abilities).T.astype(int), columns=names),
    )


def logit_table(top):
    """Scale scores that spread out towards the ends, as a Rasch conversion does."""
    raw = np.arange(top + 1)
    return pd.Series(np.round(500 + 40 * np.log((raw + 0.5) / (top + 0.5 - raw))))


def textbook_chances(items, item, abilities):
    """One item's chances by (ability, category), from the formulas as they are printed."""
    logits = items.slopes[item] * abilities[:, None] + items.intercepts[item, : items.steps[item]]
    if items.graded[item]:
        at_least = np.pad(scipy.special.expit(logits), [(0, 0), (1, 1)], constant_values=(1, 0))
        chances = -np.diff(at_least)
    else:
        chances = scipy.special.softmax(np.pad(logits.cumsum(axis=1), [(0, 0), (1, 0)]), axis=1)
    guessing = items.guessing[item]
    return (1 - guessing) * chances + guessing * (np.arange(chances.shape[1]) == 1)


def log_likelihood(items, marks, blank=None, nodes=401):
    """The marginal log likelihood on a standard normal population, on a fine grid."""
    abilities = np.linspace(-9, 9, nodes)
    logs = np.tile(scipy.special.log_softmax(-(abilities**2) / 2), (marks.shape[1], 1))
    for item, row in enumerate(marks):
        given = slice(None) if blank is None else ~blank[item]
        chances = np.maximum(textbook_chances(items, item, abilities), 1e-300)
        logs[given] += np.log(chances).T[items.marks[item].searchsorted(row[given])]
    return scipy.special.logsumexp(logs, axis=1).sum()
