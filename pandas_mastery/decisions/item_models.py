"""Gives an exam the items' parameters that Lee's method needs: the caller's, or a calibration."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

import numpy as np

from pandas_mastery.errors import MasteryError, show
from pandas_mastery.estimators.irt.calibration import Calibration, TooFewItems, calibrate
from pandas_mastery.estimators.irt.curve import Curve
from pandas_mastery.estimators.irt.responses import MOST_CATEGORIES, Responses, TooManyMarks
from pandas_mastery.estimators.methods import lee
from pandas_mastery.estimators.model import Method
from pandas_mastery.frames.source import Part
from pandas_mastery.reading.abilities import require_steps
from pandas_mastery.reading.exam import Exam
from pandas_mastery.reading.sheet import Sheet

T = TypeVar("T")

_ONE_SLOPE = "the items share one slope, as the responses do not support a slope for each"
_UNSETTLED = "the calibration did not converge, so the errors may be too small"


def calibrated(exam: Exam, common_slope: bool) -> Calibration:
    """Calibrate the first form's items on all the students, whatever their groups."""
    read, is_whole = exam.sheet_of, exam.source.outline.is_whole

    def fold(measure: Callable[[Responses], T], add: Callable[[list[T]], T]) -> T:
        return exam.source.fold(partial(_measured, measure, read), add)

    try:
        return calibrate(
            _responses(read(exam.source.in_hand)).fold if is_whole else fold, common_slope
        )
    except TooManyMarks as error:
        raise MasteryError(
            f"Item {show(exam.item_names[error.item])} has more than {MOST_CATEGORIES} distinct "
            "marks, and a calibration takes each for a category. Round them."
        ) from None
    except TooFewItems as error:
        raise MasteryError(
            f"A calibration needs at least {error.needed} items on which the marks vary"
            + ("." if common_slope else ', or 2 for model="rasch".')
        ) from None


def _measured(measure: Callable[[Responses], T], read: Callable[[Part], Sheet], part: Part) -> T:
    return measure(_responses(read(part)))


def _responses(sheet: Sheet) -> Responses:
    form, weights = sheet.forms[0], sheet.mass
    marks, blank = form.points, form.blank if sheet.is_pool else None
    if sheet.present.all():
        return Responses(marks, blank, weights)
    return Responses(
        marks.compress(sheet.present, axis=1),
        None if blank is None else blank.compress(sheet.present, axis=1),
        None if weights is None else weights[sheet.present],
    )


def curve_of(exam: Exam) -> tuple[Curve, str]:
    """The curve of the items in steps of the scale, and what should be noted of them."""

    def make() -> tuple[Curve, str]:
        if exam.item_steps is not None:
            if exam.item_steps.pulls_both_ways:
                raise MasteryError(
                    "So many of the slopes in parameters= are negative that a total does not show "
                    "a student's ability. Reverse those items' marks and slopes."
                )
            return Curve.of(exam.item_steps), ""
        require_steps(scale := exam.scale)
        fit, note = _best_calibration(exam)
        return Curve.of(fit.items.in_steps(scale.low, scale.step, scale.top)), note

    return exam.tally.kept.once(curve_of, make)


def _best_calibration(exam: Exam) -> tuple[Calibration, str]:
    """The 2PL, unless one slope does as well by AIC. Slopes fitted to noise hide error."""
    common = calibrated(exam, common_slope=True)
    further = np.count_nonzero(~common.constant) - 1
    if further >= 2:
        free = calibrated(exam, common_slope=False)
        students = exam.whole.size[0] / exam.counts.count.sum()  # for each unit of weight
        is_better = (free.log_likelihood - common.log_likelihood) * students > further
        if is_better and free.is_settled and not free.items.pulls_both_ways:
            return free, ""
    return common, _ONE_SLOPE if common.is_settled else _UNSETTLED


def lee_method(exam: Exam) -> Method:
    """Made once for an exam, so that its fits are found again."""

    def make() -> Method:
        if exam.layout.is_ability and exam.item_steps is not None:
            return lee.at_abilities(exam.item_steps, exam.population)
        return lee.from_totals(*curve_of(exam))

    return exam.tally.kept.once(lee_method, make)
