"""Runs each method over all groups and cuts, and tabulates the figures that a caller wants."""

import math
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from pandas_mastery.arrays import Array, Mask, Seed
from pandas_mastery.decisions.notes import NO_SD, ONLY_AGREEMENT, SEVERAL_CUTS, UNREACHABLE
from pandas_mastery.decisions.reported import error_unit, mean_and_sd
from pandas_mastery.decisions.results import lead_columns, moved_cuts, tidy
from pandas_mastery.errors import MasteryError, require_generator, require_number
from pandas_mastery.estimators import indices
from pandas_mastery.estimators.batching import evaluate, evaluate_each
from pandas_mastery.estimators.intervals import Interval, two_form_intervals
from pandas_mastery.estimators.levels import Cuts
from pandas_mastery.estimators.methods import ONE_TEST_DEFAULT, lee
from pandas_mastery.estimators.model import EQUAL_SCORES, ONE_ITEM, Figures, Method, Model, Notes
from pandas_mastery.estimators.sampling_error import Estimands, one_test_intervals
from pandas_mastery.estimators.student_intervals import student_intervals
from pandas_mastery.reading.cuts import CutScores
from pandas_mastery.reading.exam import Exam

_SMOOTHED = (ONE_TEST_DEFAULT.name, lee.NAME)
_LONE_TITLES = ("se", "ci_low", "ci_high")
_NO_KAPPA = "kappa is undefined, as the scores are all on one side of the cut"
_NO_INTERVAL = "the method could not be refitted to give an interval"


@dataclass(frozen=True)
class Request:
    """The columns to compute, and those of them that get an interval."""

    columns: tuple[str, ...]
    uncertain: tuple[str, ...] = ()
    confidence: float | None = None
    credit: indices.Credit = field(default_factory=indices.Credit)
    rng: Seed = None

    def __post_init__(self) -> None:
        if self.confidence is not None:
            if not 0 < require_number("confidence", self.confidence) < 1:
                raise MasteryError(f"confidence={self.confidence} must be a share, such as 0.95.")
            require_generator(self.rng)


def tabulate(
    exam: Exam, cut_scores: CutScores, methods: list[Method], request: Request
) -> pd.DataFrame:
    """Return a row per group, classification and method."""
    tally, cuts = exam.tally, cut_scores.cuts
    wanted = set(request.columns) & (indices.OF_RETEST | indices.OF_TRUTH | {"reliability", "sem"})
    wanted.add("rounded_length")
    figures, notes, fitted = evaluate_each(
        methods,
        tally,
        lambda model: measure(model, cuts, wanted, request.credit),
        wanted,
        (cuts.count,),
        cuts.width,
    )
    if "sem" in figures:
        figures["sem"] *= error_unit(exam)[:, None, None]
    if "reliability" in figures and exam.scale.is_nominal:
        figures["reliability"][:] = np.nan
    lengths = figures.pop("rounded_length")[:, :1]
    remarks = moved_cuts(exam, cuts, lengths) if np.count_nonzero(lengths > 0) else None
    if math.isnan(sum(values.sum() for values in figures.values())):
        for text, applies in _why_undefined(exam, cuts, methods, figures).items():
            notes[text] = applies & fitted | notes.get(text, False)
    if "sd" in request.columns:
        alone = (tally.size <= tally.ddof)[:, None, None] & (tally.abilities is None)
        notes[NO_SD] = alone & fitted
    known = figures | _described(exam, cut_scores, request)
    columns = lead_columns(exam, cut_scores, [method.name for method in methods])
    columns |= {name: known[name] for name in request.columns}
    if request.confidence is not None:
        found = _of_each_method(exam, cuts, methods, request, figures)
        intervals, notes[_NO_INTERVAL] = interval_columns(found, figures)
        columns |= intervals
    return tidy(exam, (tally.n_groups, cuts.count, len(methods)), columns, notes, remarks)


def measure(model: Model, cuts: Cuts, wanted: set[str], credit: indices.Credit) -> Figures:
    """Read the wanted figures from a model, by (group, classification)."""
    figures = indices.read(model, cuts, wanted, credit)
    figures["reliability"] = model.reliability[:, None]
    for name in wanted & indices.OF_RETEST:
        figures[name] = model.reported(figures[name])
    if "kappa" in wanted:
        figures["kappa"] = np.where(model.supports_kappa(cuts), figures["kappa"], np.nan)
    if "rounded_length" in wanted:
        figures["rounded_length"] = np.array(model.rounded_length)
    if "sem" in wanted:
        figures["sem"] = model.sem[:, None]
    return {name: values for name, values in figures.items() if name in wanted}


def _described(exam: Exam, cut_scores: CutScores, request: Request) -> dict[str, Array]:
    """The columns that no method has a say in."""
    scale = exam.scale
    columns: dict[str, Array] = {}
    if "mean" in request.columns:
        columns |= {name: values[:, None, None] for name, values in mean_and_sd(exam).items()}
        if scale.labels is not None and len(scale.labels.names) > 2:
            columns["mean"] = columns["sd"] = np.array(np.nan)
    if "true_cut" in request.columns:
        columns["true_cut"] = cut_scores.true_points[None, :, :1]
        if cut_scores.is_levels:
            columns["true_cut"] = np.empty(1, dtype=object)
            columns["true_cut"][0] = tuple(cut_scores.true_points[0].tolist())
    return columns


def interval_columns(intervals: dict[str, Interval], figures: Figures) -> tuple[Figures, Mask]:
    """Return the intervals' columns, and where a figure could be given none."""
    columns: Figures = {}
    for name, interval in intervals.items():
        titles = [f"{name}_{part}" for part in Interval._fields]
        columns |= zip(titles if len(intervals) > 1 else _LONE_TITLES, interval, strict=True)
    lost = [np.isfinite(figures[name]) & np.isnan(each.se) for name, each in intervals.items()]
    return columns, np.logical_or.reduce(lost)


def _of_each_method(
    exam: Exam, cuts: Cuts, methods: list[Method], request: Request, figures: Figures
) -> dict[str, Interval]:
    each = []
    for place, method in enumerate(methods):
        estimates = {name: figures[name][..., place] for name in request.uncertain}
        each.append(_intervals(exam, cuts, method, request, estimates))
    return {
        name: Interval(*np.stack([intervals[name] for intervals in each], axis=-1))
        for name in request.uncertain
    }


def _intervals(
    exam: Exam, cuts: Cuts, method: Method, request: Request, estimates: Figures
) -> dict[str, Interval]:
    tally, confidence = exam.tally, request.confidence or 0.0
    if method.needs_two_forms:
        shapes = {"table": (cuts.count, cuts.n_levels, cuts.n_levels)}
        found = evaluate(method, tally, lambda m: {"table": m.retest(cuts)}, shapes, cuts.width)
        known = two_form_intervals(found.figures["table"], tally.size, request.credit, confidence)
        unknown = Interval(*np.full((3, tally.n_groups, cuts.count), np.nan))
        return {name: known.get(name, unknown) for name in estimates}
    if exam.population is not None:
        raise MasteryError(
            "A population made by from_parameters is no sample: leave confidence= out."
        )
    estimands = Estimands(cuts, frozenset(estimates), request.credit)
    if exam.layout.is_taken_as_true:
        return student_intervals(method, tally, estimands, estimates, confidence)
    source = method if method.name in _SMOOTHED else ONE_TEST_DEFAULT
    return one_test_intervals(method, source, tally, estimands, estimates, confidence)


def _why_undefined(exam: Exam, cuts: Cuts, methods: list[Method], figures: Figures) -> Notes:
    def lacks(name: str) -> Mask:
        return np.isnan(figures.get(name, np.zeros(1)))

    tally = exam.tally
    observed = np.array([method.needs_two_forms for method in methods])
    one_item = ~observed & (tally.top < 2)
    no_reliability = (
        "unordered labels have no reliability" if exam.scale.is_nominal else EQUAL_SCORES
    )
    no_kappa = lacks("kappa") & ~lacks("consistency")
    smoothed = np.array([method.name in _SMOOTHED for method in methods]) & (
        tally.abilities is None
    )
    no_rates = "nobody's true score is on one side of the cut"
    if cuts.n_levels > 2:
        no_rates = SEVERAL_CUTS
    return {
        no_reliability: lacks("reliability") & ~one_item,
        ONE_ITEM: lacks("reliability") & one_item,
        "kappa is undefined when chance alone gives full agreement": no_kappa & ~smoothed,
        _NO_KAPPA: no_kappa & smoothed,
        UNREACHABLE: lacks("accuracy") & ~observed,
        ONLY_AGREEMENT: lacks("accuracy") & observed,
        no_rates: (lacks("sensitivity") | lacks("specificity")) & ~lacks("accuracy"),
    }
