"""How long must the test be?"""

from typing import Literal, Unpack

import numpy as np
import pandas as pd

from pandas_mastery.decisions.choosing import MethodNames, choose_methods
from pandas_mastery.decisions.estimates import measure
from pandas_mastery.decisions.public import public
from pandas_mastery.decisions.results import lead_columns, tidy
from pandas_mastery.errors import MasteryError, require_choice, require_number
from pandas_mastery.estimators.batching import evaluate_each
from pandas_mastery.estimators.indices import Credit
from pandas_mastery.estimators.lengthening import shortest_test
from pandas_mastery.estimators.levels import Cuts
from pandas_mastery.estimators.model import MOSTLY_PRIOR, Figures, Model
from pandas_mastery.estimators.tally import MOST_ITEMS
from pandas_mastery.reading.cuts import CutList, Levels
from pandas_mastery.reading.exam import Exam
from pandas_mastery.reading.keywords import Reading
from pandas_mastery.reading.record import Readable, record_of


@public
def items_needed(
    data: Readable,
    cut: CutList = None,
    target: float = 0.9,
    index: Literal["consistency", "kappa", "accuracy"] = "consistency",
    *,
    levels: Levels = None,
    method: MethodNames = None,
    pool: bool | None = None,
    **reading: Unpack[Reading],
) -> pd.DataFrame:
    """Find the shortest test of like items on which the decisions would reach a target.

    The method's true scores are kept, and the cut stays the same share of the test.
    Rounding that cut to whole items makes the index rise unevenly, so a slightly longer test
    can fall just short again. "subkoviak" and "marshall-haertel" cannot be lengthened.

    Parameters
    ----------
    data : DataFrame, Series, groupby or Assessment
        Responses, total scores or two forms, with a row per student.
    cut : number, str or list, optional
        The passing score, in points (``7``) or as a share (``"70%"``). By default, every cut.
    target : float, default 0.9
        The value that the index should reach.
    index : {"consistency", "kappa", "accuracy"}, default "consistency"
        The index that should reach it.
    levels, method, pool : optional
        As in `summary`.
    **reading
        What the frame holds and how it is grouped, such as ``items=`` and ``by=``. See `read`.

    Returns
    -------
    DataFrame
        A row per group and cut: `n_items` and the index's `current` value, then `items_needed`
        and the value `reached` there. Where the frame has scale scores, items are effective
        items.

    Examples
    --------
    >>> district = pm.datasets.simulated_district()
    >>> table = district.mastery.items_needed("70%", target=0.9)
    >>> table[["n_items", "current", "items_needed", "reached"]].round(2)
       n_items  current  items_needed  reached
    0     20.0      0.8          86.0      0.9

    Halving the share of decisions that would change takes about four times the items.
    """
    require_choice("index", index, ("consistency", "kappa", "accuracy"))
    if not 0 < require_number("target", target) < 1:
        raise MasteryError(f"target={target} must be a share below 1, such as 0.9.")
    return record_of(data, reading).stack(
        lambda exam: _table(exam, cut, levels, target, index, method, pool)
    )


def _table(
    exam: Exam,
    cut: CutList,
    levels: Levels,
    target: float,
    index: str,
    method: MethodNames,
    pool: bool | None,
) -> pd.DataFrame:
    cut_scores, tally = exam.cut_scores(cut, levels), exam.tally
    methods = choose_methods(exam, method, pool=pool, needs_model=True, needs="lengthen")
    cuts = cut_scores.cuts
    # A cut at the top stays there. Accuracy needs its lower true cut, and passes from that up.
    longer = cuts if index == "accuracy" else Cuts(cuts.passing, cut_scores.shares)
    known_length = tally.top if tally.right_wrong else exam.n_items

    def search(model: Model) -> Figures:
        lengths = np.array([known_length]) if known_length else model.effective_length
        if not np.isfinite(lengths).any():  # equal scores, of which the model's note tells
            return {}
        n_items = round(float(np.nanmedian(lengths)))
        current = measure(model, cuts, {index}, Credit())[index]
        # What cannot be said of this test cannot be said of a longer one.
        known = np.isfinite(current)
        return {
            "n_items": np.full((model.tally.n_groups, 1), float(n_items)),
            "current": current,
            **shortest_test(model, longer, n_items, index, target, known),
        }

    names = ("n_items", "current", "items_needed", "reached")
    figures, notes, _ = evaluate_each(methods, tally, search, names, (cuts.count,), cuts.width)
    unmet = np.isnan(figures["items_needed"]) & np.isfinite(figures["current"])
    undefined = np.isnan(figures["current"]) & np.isfinite(figures["n_items"])
    notes[f"{index} is undefined at this cut"] = undefined & ~notes.get(MOSTLY_PRIOR, np.False_)
    notes[f"no test of up to {MOST_ITEMS:,} items reaches the target"] = unmet
    notes["items are effective items"] = np.array(not known_length)
    columns = lead_columns(exam, cut_scores, [chosen.name for chosen in methods])
    columns |= {
        "index": np.array(index, dtype=object),
        "target": np.array(float(target)),
        **figures,
    }
    return tidy(exam, (tally.n_groups, cuts.count, len(methods)), columns, notes)
