"""Every index of agreement and accuracy, read from tables of shares (..., level, level)."""

from collections.abc import Set
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from pandas_mastery.arrays import Floats, Mask
from pandas_mastery.estimators.levels import Cuts
from pandas_mastery.estimators.model import Figures, Model

OF_RETEST = frozenset({"consistency", "chance", "kappa"})
OF_TRUTH = frozenset(
    {"accuracy", "false_pass", "false_fail", "sensitivity", "specificity", "pass_rate"}
)


@dataclass(frozen=True)
class Credit:
    """What counts as agreement, and what as chance."""

    within: int = 0
    weights: str | None = None
    uniform: bool = False

    def table(self, n_levels: int) -> Floats:
        """The agreement that each pair of levels earns, from 0 to 1."""
        return _credit_table(self, n_levels)


@lru_cache(maxsize=32)
def _credit_table(credit: Credit, n_levels: int) -> Floats:
    gap = np.abs(np.subtract.outer(np.arange(n_levels), np.arange(n_levels)))
    if credit.weights is None:
        return np.asarray(gap <= credit.within, dtype=np.float64)
    power = 1 if credit.weights == "linear" else 2
    return np.asarray(1 - (gap / max(n_levels - 1, 1)) ** power)


def read(model: Model, cuts: Cuts, wanted: Set[str], credit: Credit) -> Figures:
    """The model's indices by (group, classification), with at least those wanted."""
    tables = {
        against_truth: model.truth(cuts) if against_truth else model.retest(cuts)
        for against_truth in tables_for(wanted)
    }
    return of_tables(tables, cuts.unreachable, credit)


def tables_for(wanted: Set[str]) -> tuple[bool, ...]:
    """Which tables these figures are read from: False for a retest's, and True for the truth's."""
    return (False,) * bool(wanted & OF_RETEST) + (True,) * bool(wanted & OF_TRUTH)


def of_tables(tables: dict[bool, Floats], unreachable: Mask, credit: Credit) -> Figures:
    """All that the tables give. The pass rate is known even if the true cut is unreachable."""
    figures = agreement(tables[False], credit) if False in tables else {}
    if True in tables:
        figures |= correctness(np.where(unreachable[:, None, None], np.nan, tables[True]))
        figures["pass_rate"] = tables[True][..., -1].sum(axis=-1)
    return figures


def total(tables: Floats, weights: Floats) -> Floats:
    """Sum each table's cells with these weights."""
    flat = tables.reshape(-1, weights.size) @ weights.ravel()
    return flat.reshape(tables.shape[:-2])


def margins(tables: Floats) -> tuple[Floats, Floats]:
    return np.einsum("...ab->...a", tables), np.einsum("...ab->...b", tables)


def agreement(tables: Floats, credit: Credit) -> Figures:
    """Consistency, chance and kappa. Kappa is NaN where chance alone gives full agreement."""
    # Working from disagreement keeps kappa precise at cuts that nearly everyone passes.
    debit = 1 - credit.table(tables.shape[-1])
    first, second = margins(tables)
    observed = np.minimum(total(tables, debit), 1)
    expected = total(first[..., :, None] * second[..., None, :], debit)
    if credit.uniform:
        expected = np.full_like(observed, debit.mean())
    kappa = np.where(expected > 1e-150, 1 - observed / expected, np.nan)
    return {
        "consistency": 1 - observed,
        "chance": 1 - expected,
        "kappa": np.where(np.abs(kappa) < 1e-11, 0.0, kappa),
    }


def agreement_slopes(tables: Floats, credit: Credit) -> Figures:
    """What a share moved into each entry of the tables adds to consistency and to kappa."""
    figures, earned = agreement(tables, credit), credit.table(tables.shape[-1])
    kappa = earned
    if not credit.uniform:
        first, second = margins(tables)
        through_chance = (second @ earned)[..., :, None] + (first @ earned)[..., None, :]
        kappa = earned - through_chance * (1 - figures["kappa"])[..., None, None]
    # Where chance leaves next to nothing open, the slopes would be rounding error magnified.
    left_open = np.where(figures["chance"] < 1 - 1e-7, 1 - figures["chance"], np.nan)
    return {
        "consistency": np.broadcast_to(earned, tables.shape),
        "kappa": kappa / left_open[..., None, None],
    }


@lru_cache(maxsize=32)
def _too_high(n_levels: int) -> Floats:
    return np.triu(np.ones((n_levels, n_levels)), 1)


def correctness_slopes(shape: tuple[int, ...]) -> Figures:
    """The same for accuracy and its two errors, in any tables of this shape."""
    too_high = _too_high(shape[-1])
    parts = {"accuracy": np.eye(shape[-1]), "false_pass": too_high, "false_fail": too_high.T}
    return {name: np.broadcast_to(part, shape) for name, part in parts.items()}


def correctness(tables: Floats) -> Figures:
    """Accuracy and its two errors, from tables of true by observed level."""
    too_high = _too_high(tables.shape[-1])
    false_pass, false_fail = total(tables, too_high), total(tables, too_high.T)
    rates = np.full((*tables.shape[:-2], 2), np.nan)
    if tables.shape[-1] == 2:
        rates = np.einsum("...aa->...a", tables) / margins(tables)[0]
    return {
        "accuracy": np.maximum(1 - false_pass - false_fail, 0),
        "false_pass": false_pass,
        "false_fail": false_fail,
        "sensitivity": rates[..., 1],
        "specificity": rates[..., 0],
    }
