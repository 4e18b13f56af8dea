"""Checks a call's choices against each other, and runs its tests on each group."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from pandas_mastery.arrays import Seed
from pandas_mastery.confirmatory.inputs import Inputs, ProximityArguments, read_inputs
from pandas_mastery.confirmatory.pairwise import pairwise_job
from pandas_mastery.confirmatory.recipes import by_name
from pandas_mastery.confirmatory.results import Job, Results, Row
from pandas_mastery.confirmatory.structures import Grouping, OfVariable
from pandas_mastery.errors import (
    MasteryError,
    require_choice,
    require_flag,
    require_generator,
    require_whole,
    show,
)
from pandas_mastery.permutation import statistics
from pandas_mastery.permutation.comparison import Comparison
from pandas_mastery.permutation.outcome import (
    ALTERNATIVES,
    Procedure,
    run_regression,
    run_test,
)
from pandas_mastery.permutation.pairs import Dense, LabelMatches, Pairs
from pandas_mastery.permutation.plan import METHODS, Plan
from pandas_mastery.progress import part_of, progress_bar

_CORRELATIONS = {kind.name: kind for kind in (statistics.Pearson, statistics.Spearman)}
_STATISTICS = _CORRELATIONS | {
    kind.name: kind for kind in (statistics.Mrpp, statistics.Permanova, statistics.Dispersion)
}
_MOST_PREDICTORS = 30
_NOT_A_LIST = "A value for each object goes in a Series or an array, not a list."


@dataclass(frozen=True)
class StatisticArguments:
    """What a call says about the test."""

    statistic: str | None
    alternative: str | None
    control: object = None
    pairwise: bool = False
    combine: bool = False

    def __post_init__(self) -> None:
        require_choice("alternative", self.alternative, [*ALTERNATIVES, None])
        require_flag("pairwise", self.pairwise)
        require_flag("combine", self.combine)


def make_plan(method: str, n_resamples: int, rng: Seed, *, keep_values: bool = False) -> Plan:
    require_choice("method", method, METHODS)
    # Every group starts from this seed, so that its row is that of the group alone.
    seed = int(require_generator(rng).integers(2**63))
    plan = Plan(method, require_whole("n_resamples", n_resamples), seed, keep_values)
    if plan.n_resamples > plan.most:
        raise MasteryError(
            f"n_resamples={show(n_resamples)} is past the limit of {plan.most:,}. Ask for fewer: "
            "99,999 put a p-value of .05 within .002."
        )
    return plan


def run_structure(
    given: ProximityArguments, structure: object, choices: StatisticArguments, plan: Plan
) -> Results:
    require_choice("statistic", choices.statistic, [*_STATISTICS, None])
    controls = _named(choices.control, "control", "control")
    partial = "control=" if controls else "missing='omit'" if given.blanks.omit else ""
    kind = _STATISTICS.get(choices.statistic or "")
    if partial:
        _require_correlation(partial, kind, plan)
    of_groups = choices.pairwise or (kind is not None and kind.compares_groups)
    inputs = read_inputs(given, [("structure", structure), *controls.values()], labelled=of_groups)
    labelled = isinstance(inputs.whole.structure, LabelMatches)
    if of_groups and not labelled:
        asked = "pairwise=True" if choices.pairwise else f"statistic={choices.statistic!r}"
        raise MasteryError(
            f"{asked} compares groups, so the structure must be labels: a column of them, or "
            "pm.different(x). For amounts or a matrix, leave it out."
        )
    if kind is None:
        bare = labelled and type(inputs.recipes[0]) in (OfVariable, Grouping)
        kind = statistics.Mrpp if bare and not partial else statistics.Pearson
    if issubclass(kind, statistics.Permanova):
        _require_distances(inputs.whole.proximity, kind.name)
    alternative = choices.alternative or kind.usual_alternative
    procedure = Procedure(
        kind, alternative, ("proximity", "structure", *controls), given.blanks.omit
    )
    if choices.pairwise:
        rows = run_groups(inputs, pairwise_job(inputs, procedure), plan, choices.combine)
        return Results(inputs, procedure, rows, choices.combine, ("first", "second"))
    return run_procedure(inputs, procedure, plan, choices.combine)


def run_procedure(
    inputs: Inputs, procedure: Procedure, plan: Plan, combine: bool = False
) -> Results:
    def job(groups: Sequence[Comparison], plan: Plan) -> list[Row]:
        return [Row(run_test(groups, procedure, plan))]

    return Results(inputs, procedure, run_groups(inputs, job, plan, combine), combine)


def run_predictors(
    given: ProximityArguments, structures: object, choices: StatisticArguments, plan: Plan
) -> Results:
    require_choice("statistic", choices.statistic, _CORRELATIONS)
    kind = _CORRELATIONS[choices.statistic or ""]
    _require_correlation("regress", kind, plan)
    keys = [key for key, _ in by_name(structures, "structures")]
    named = _named(structures, "structures", "predictor")
    named |= _named(choices.control, "control", "control")
    inputs = read_inputs(given, list(named.values()))
    alternative = choices.alternative or kind.usual_alternative
    procedure = Procedure(kind, alternative, ("proximity", *named), given.blanks.omit)

    def job(groups: Sequence[Comparison], plan: Plan) -> list[Row]:
        outcomes = run_regression(groups, procedure, plan, tested=len(keys))
        return [Row(outcome, (keys[k],), matrix=k + 1) for k, outcome in enumerate(outcomes)]

    rows = run_groups(inputs, job, plan, choices.combine)
    return Results(inputs, procedure, rows, choices.combine, ("predictor",))


def run_groups(inputs: Inputs, job: Job, plan: Plan, combine: bool) -> list[list[Row]]:
    """Do the job on each group, or once on them all."""
    if combine and inputs.groups.keys is None:
        raise MasteryError("combine=True makes one test of several groups. Name them with by=.")
    count = 1 if combine else inputs.groups.count
    plan.require_room(count)
    with progress_bar("Reordering") as advance:
        plan = replace(plan, progress=part_of(advance, 1 / count))
        if combine:
            return [job([group for group in inputs.by_group() if group.n > 1], plan)]
        return [job([group], plan) for group in inputs.by_group()]


def _named(given: object, keyword: str, noun: str) -> dict[str, tuple[str, object]]:
    """By each matrix's name in the notes: its name in messages, and what was passed for it."""
    if given is None and keyword == "control":
        return {}
    listed: list[tuple[Hashable, object]] = by_name(given, keyword)
    if len(listed) > _MOST_PREDICTORS:
        raise MasteryError(
            f"{keyword}= takes up to {_MOST_PREDICTORS} matrices, not {len(listed):,}. "
            + _NOT_A_LIST
        )
    named = {}
    for key, each in listed:
        name = f"{noun} {show(key)}"
        if name in named:
            raise MasteryError(
                f"{keyword}= has {show(key)} twice. Name them in a dict. {_NOT_A_LIST}"
            )
        named[name] = (name if getattr(each, "ndim", 1) == 2 else keyword, each)
    return named


def _require_correlation(cause: str, kind: type[statistics.Statistic] | None, plan: Plan) -> None:
    if kind is not None and kind.compares_groups:
        raise MasteryError(
            f"{cause} works on correlations, not with statistic={kind.name!r}. Use 'pearson' or "
            "'spearman'. With any statistic, strata= holds labels constant."
        )
    if plan.method == "moments":
        raise MasteryError(f"method='moments' has no formula for {cause}. Use method='auto'.")


def _require_distances(proximity: Pairs, statistic: str) -> None:
    fault = ""
    if proximity.large_means_near:
        fault = "larger for nearer objects"
    elif isinstance(proximity, Dense):
        with np.errstate(all="ignore"):
            if not proximity.symmetric:
                fault = "not symmetric"
            elif not proximity.values.min() >= 0 and proximity.matrix().min() < 0:
                fault = "negative for some pairs"
    if fault:
        raise MasteryError(
            f"statistic={statistic!r} needs distances, and the proximities are {fault}. "
            "Turn them into distances, or use statistic='mrpp'."
        )
