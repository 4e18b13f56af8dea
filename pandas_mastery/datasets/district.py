"""A simulated school district."""

import numpy as np
import pandas as pd

from pandas_mastery.arrays import Seed
from pandas_mastery.errors import require_generator, require_whole


def simulated_district(
    classrooms: int = 8, students: int = 25, n_items: int = 20, *, rng: Seed = 1977
) -> pd.DataFrame:
    """Simulate right/wrong responses of classrooms that differ in ability. Nobody here is real.

    Responses follow a two-parameter logistic model with items of varying difficulty.

    Parameters
    ----------
    classrooms, students, n_items : int
        The number of classrooms, of students in each, and of items.
    rng : int or Generator
        The seed. The default always gives the same district.

    Returns
    -------
    DataFrame
        `student`, `classroom`, the items `q01`, `q02` and so on, their `total`, the
        `retest_total` on a parallel second form, and the `true_total` that both estimate.

    Examples
    --------
    >>> pm.datasets.simulated_district(classrooms=2, students=3, n_items=2).columns.tolist()
    ['student', 'classroom', 'q01', 'q02', 'total', 'retest_total', 'true_total']
    """
    classrooms = require_whole("classrooms", classrooms)
    students = require_whole("students", students)
    n_items = require_whole("n_items", n_items)
    generator = require_generator(rng)
    room = np.repeat(np.arange(classrooms), students)
    ability = generator.normal(0, 0.45, classrooms)[room] + generator.normal(0, 0.9, len(room))
    difficulty = generator.normal(-0.8, 0.8, n_items)
    slope = generator.lognormal(0.2, 0.2, n_items)
    chance = 1 / (1 + np.exp(slope * (difficulty - ability[:, None])))
    first, second = (generator.random(chance.shape) < chance for _ in range(2))
    width = len(str(classrooms))
    rooms = np.array([f"Room {number + 1:0{width}}" for number in range(classrooms)], dtype=object)
    roster = pd.DataFrame({"student": np.arange(len(room)) + 1, "classroom": rooms[room]})
    items = pd.DataFrame(first.astype(np.int64), columns=[f"q{i + 1:02}" for i in range(n_items)])
    return pd.concat([roster, items], axis=1).assign(
        total=first.sum(axis=1), retest_total=second.sum(axis=1), true_total=chance.sum(axis=1)
    )
