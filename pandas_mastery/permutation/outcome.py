"""One test from start to finish: matrices in, the figures of a result's row out."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from pandas_mastery.arrays import Floats
from pandas_mastery.permutation.comparison import Comparison, cross_product, overall_r
from pandas_mastery.permutation.correlation import SimpleCorrelation
from pandas_mastery.permutation.pairs import Derived
from pandas_mastery.permutation.partial import (
    IncompleteCorrelation,
    LeastSquares,
    PartialCorrelations,
)
from pandas_mastery.permutation.plan import Plan, schedule
from pandas_mastery.permutation.reference import Reference, reference_distributions
from pandas_mastery.permutation.statistics import Dispersion, Geary, Statistic
from pandas_mastery.progress import part_of

ALTERNATIVES = ("two-sided", "greater", "less")
_FEWEST_FOR_SPREAD, _ENOUGH_FOR_SPREAD = 4, 10
_TOO_FEW = "A test needs at least 3 objects."


@dataclass
class Outcome:
    """One test's figures, in the units of its statistic."""

    n: int
    r: float = math.nan
    cross_product: float = math.nan
    carroll_chang: float = math.nan
    coefficient: float = math.nan
    t: float = math.nan
    r2: float = math.nan
    statistic: float = math.nan
    null_sd: float = math.nan
    z: float = math.nan
    pvalue: float = math.nan
    lean: int = 0  # 1 if the statistic is above what reordering gives, and -1 if it is below
    widest: int | None = None  # the code of the label whose objects are most spread out
    method: str = ""
    n_resamples: int = 0
    note: str = ""
    null_values: Floats = field(default_factory=lambda: np.empty(0))


@dataclass(frozen=True)
class Procedure:
    """What to test. `names` are for the notes: one for each matrix, the proximity first."""

    statistic: type[Statistic]
    alternative: str
    names: Sequence[str] = ("proximity", "structure")
    omit: bool = False  # blank pairs are left out, and are not a fault


@np.errstate(all="ignore")
def run_test(groups: Sequence[Comparison], procedure: Procedure, plan: Plan) -> Outcome:
    """Test the structure, over all the groups at once and with any further matrices held fixed."""
    outcome = Outcome(sum(group.n for group in groups))
    if outcome.n < 3:
        return replace(outcome, note=_TOO_FEW)
    given = [group.prepared() for group in groups]
    if len(procedure.names) > 2 or (procedure.omit and any(g.has_blanks for g in given)):
        return run_regression(given, procedure, plan, tested=1)[0]
    tested = SimpleCorrelation([procedure.statistic.matrices(group) for group in given])
    work = schedule(tested.crossings, plan)
    if note := _why_undefined(given, procedure):
        return replace(outcome, note=note)
    outcome.r, outcome.cross_product = overall_r(given), cross_product(given)
    for side, name in enumerate(procedure.names):
        if not any(group.matrices[side].variation for group in given):
            return replace(outcome, note=_why_constant(name, len(given) > 1))
    statistic = procedure.statistic(tested)
    if tested.scale == 0:
        return replace(outcome, note=statistic.why_flat)
    [reference] = reference_distributions(tested, work, statistic.curve)
    _report(outcome, tested.observed[0], reference, procedure.alternative, statistic)
    if isinstance(statistic, Geary):
        outcome.carroll_chang = statistic.carroll_chang
    if isinstance(statistic, Dispersion):
        outcome.widest = _widest(tested.groups)
        _doubt_small_groups(outcome, sum(len(group.labels.sizes) for group in given))
    return outcome


@np.errstate(all="ignore")
def run_regression(
    groups: Sequence[Comparison], procedure: Procedure, plan: Plan, tested: int
) -> list[Outcome]:
    """Test each of the first `tested` predictors, with all the others held fixed."""
    shared = Outcome(sum(group.n for group in groups))
    if shared.n < 3:
        return [replace(shared, note=_TOO_FEW) for _ in range(tested)]
    given = [group.prepared() for group in groups]
    used = [procedure.statistic.matrices(group) for group in given]
    if note := _why_undefined(given, procedure):
        return [replace(shared, note=note) for _ in range(tested)]
    fit, incomplete = LeastSquares(used), any(group.has_blanks for group in given)
    shared.r, shared.cross_product = overall_r(given), cross_product(given)
    shared.r2 = 1 - fit.unexplained(0, fit.predictors) if fit.varies[0] else math.nan
    outcomes = {
        p: replace(shared, note=_why_unfit(fit, p, procedure)) for p in range(1, tested + 1)
    }
    sound = [p for p, outcome in outcomes.items() if not outcome.note]
    correlations: list[PartialCorrelations] = []
    if incomplete:
        correlations += [IncompleteCorrelation(used, fit, [predictor]) for predictor in sound]
    elif sound:
        correlations += [PartialCorrelations(used, fit, sound)]
    for correlation in correlations:
        part = replace(plan, progress=part_of(plan.progress, 1 / len(correlations)))
        references = reference_distributions(correlation, schedule(correlation.crossings, part))
        for p, r, reference in zip(
            correlation.tested, correlation.observed, references, strict=True
        ):
            outcome = outcomes[p]
            outcome.coefficient, outcome.t = fit.coefficient(p), fit.t(p)
            _report(outcome, r, reference, procedure.alternative)
            if incomplete:
                outcome.note = f"{outcome.note} {_count_blanks(given)}".strip()
    return list(outcomes.values())


def _report(
    outcome: Outcome,
    r: float,
    reference: Reference,
    alternative: str,
    statistic: Statistic | None = None,
) -> None:
    """Fill in the test's figures. With no statistic they are those of r itself."""
    intercept, direction, slope, curve = 0.0, 1, 1.0, None
    if statistic is not None:
        intercept, direction = statistic.intercept, statistic.direction
        slope, curve = statistic.slope, statistic.curve
    if curve is None:
        outcome.statistic = intercept + direction * slope * r
        outcome.null_values = intercept + direction * slope * reference.values
        excess = direction * (r - reference.mean)
    else:
        outcome.statistic, outcome.null_values = float(curve(np.array(r))), reference.values
        excess = outcome.statistic - reference.mean
    outcome.null_sd = slope * reference.sd
    outcome.method, outcome.n_resamples = reference.method, reference.n_resamples
    notes = [statistic.why_undefined] if statistic and math.isnan(slope) else []
    if reference.varies:
        less, greater = (reference.lower_tail, reference.upper_tail)[::direction]
        both = min(1.0, 2 * min(less, greater))
        outcome.pvalue = {"less": less, "greater": greater, "two-sided": both}[alternative]
        outcome.z = excess / reference.sd
        lean = excess if math.isfinite(excess) else direction * r
        outcome.lean = (lean > 0) - (lean < 0)
        if math.isnan(outcome.z):
            notes.append("The reorderings give no finite SD, so z is undefined.")
    else:
        outcome.pvalue = 1.0
        notes.append("No reordering changes the statistic, so z is undefined.")
    outcome.note = " ".join(notes)


def _why_undefined(given: Sequence[Comparison], procedure: Procedure) -> str:
    for group in given:
        for name, pairs in zip(procedure.names, group.matrices, strict=True):
            if procedure.omit and pairs.has_blanks:
                pairs = Derived([pairs], lambda entries: np.where(np.isnan(entries), 0, entries))
            if not pairs.sums.squares < 1e280:
                cause = "the metric or transform gives no finite number there"
                return f"The {name} is undefined for some pairs: {cause}."
    return ""


def _why_constant(name: str, combined: bool) -> str:
    pair = "pair within a group" if combined else "pair"
    return f"The {name} is the same for every {pair}, so there is nothing to test."


def _why_unfit(fit: LeastSquares, predictor: int, procedure: Procedure) -> str:
    if fit.freedom < 1:
        return "There are too few complete pairs for a test."
    for variable, left in zip((0, predictor), fit.shares_left(predictor), strict=True):
        if not fit.varies[variable]:
            return _why_constant(procedure.names[variable], fit.intercepts > 1)
        if not left:
            return (
                f"The {procedure.names[variable]} follows exactly from what is held constant, so "
                "there is nothing left to test."
            )
    return ""


def _count_blanks(given: Sequence[Comparison]) -> str:
    each = 2 if all(group.symmetric for group in given) else 1
    pairs = sum(group.n * (group.n - 1) for group in given) // each
    complete = sum(group.count for group in given) // each
    return f"Blank pairs left out: {pairs - complete:,} of {pairs:,}."


def _doubt_small_groups(outcome: Outcome, n_labels: int) -> None:
    """A few objects' distances to their own centroid are alike, and those of two are equal."""
    if outcome.n < _FEWEST_FOR_SPREAD * n_labels:
        outcome.pvalue, outcome.z, outcome.widest, outcome.lean = math.nan, math.nan, None, 0
        outcome.note = (
            f"Spreads cannot be tested in groups of under {_FEWEST_FOR_SPREAD} on average."
        )
    elif outcome.n < _ENOUGH_FOR_SPREAD * n_labels:
        outcome.note = f"{outcome.note} In groups this small, p runs low.".strip()


def _widest(tested: Sequence[Comparison]) -> int:
    codes = np.concatenate([g.labels.codes for g in tested])
    spreads = np.concatenate([g.proximity.keys for g in tested])
    return int((np.bincount(codes, spreads) / np.maximum(np.bincount(codes), 1)).argmax())
