"""Turns `method=` and `pool=` into the estimators that will run."""

from collections.abc import Callable, Iterable
from typing import Literal, TypeAlias

import numpy as np

from pandas_mastery.decisions.item_models import lee_method
from pandas_mastery.errors import MasteryError, require_choice, require_flag
from pandas_mastery.estimators.methods import (
    METHODS,
    ONE_TEST_DEFAULT,
    TWO_FORMS_DEFAULT,
    lee,
    rudner,
)
from pandas_mastery.estimators.methods.pooling import (
    can_pool,
    has_small_groups,
    pooled,
    small_groups_pooled,
)
from pandas_mastery.estimators.model import Ability, Method
from pandas_mastery.estimators.tally import Tally
from pandas_mastery.reading.exam import Exam

MethodName: TypeAlias = Literal[
    "empirical-bayes",
    "swaminathan",
    "huynh",
    "subkoviak",
    "marshall-haertel",
    "huynh-ml",
    "peng-subkoviak",
    "hanson-brennan",
    "livingston-lewis",
    "rudner",
    "lee",
]
MethodNames: TypeAlias = MethodName | Literal["all"] | Iterable[MethodName] | None

_FIXED = METHODS | {rudner.METHOD.name: rudner.METHOD}
_NAMES = [*_FIXED, lee.NAME]
_WITHOUT: dict[Ability, str] = {
    "truth": "only counts agreement, and has no model of true scores",
    "score_shares": "does not predict the scores",
    "students": "says nothing of single students",
    "lengthen": "cannot say what a longer test would show",
}


def choose_methods(
    exam: Exam,
    names: MethodNames,
    *,
    pool: bool | None = False,
    needs_model: bool = False,
    needs: Ability | None = None,
) -> list[Method]:
    """Return the methods asked for, whose models must have the ability that the caller `needs`.

    With `needs_model`, they must have true scores. With `pool=None`, small groups are pooled.
    """
    abilities: list[Ability] = ["truth"] if needs_model else []
    abilities += [needs] if needs else []
    if pool is not None:
        require_flag("pool", pool)

    def applicable() -> list[str]:
        # Lee's method from responses costs a calibration, so it runs only when it is named.
        known = [name for name in _NAMES if name != lee.NAME or exam.parameters is not None]
        return [name for name in known if not _objection(exam, name, abilities)]

    if names is None:
        asked = [_default(exam, abilities, bool(pool))]
    elif isinstance(names, str) and names == "all":
        asked = applicable() or [_default(exam, abilities, pool=True)]
    else:
        several = isinstance(names, Iterable) and not isinstance(names, str)
        asked = list(names) if several else [str(names)]
        for name in asked or [""]:
            require_choice("method", name, _NAMES)
    for name in asked:
        if objection := _objection(exam, name, abilities):
            offer = "".join(f' Use method="{other}".' for other in applicable()[:1])
            raise MasteryError(f'The method "{name}" {objection}.{offer}')
    if needs == "students" and exam.population is not None:
        raise MasteryError("A population made by from_parameters has no students to classify.")
    methods = [lee_method(exam) if n == lee.NAME else _FIXED[n] for n in dict.fromkeys(asked)]
    if pool is None and any(map(can_pool, methods)) and has_small_groups(exam.tally):
        return [_kept(small_groups_pooled, m, exam) if can_pool(m) else m for m in methods]
    # Students are pooled whenever they can be, without the caller's asking.
    if not pool or (needs == "students" and exam.layout.is_taken_as_true):
        return methods
    if not all(map(can_pool, methods)):
        raise MasteryError(
            f'pool=True works only with method="{ONE_TEST_DEFAULT.name}", or with "lee" on '
            "responses or totals."
        )
    if exam.tally.stated_for == "group" and np.count_nonzero(exam.tally.size) > 1:
        raise MasteryError(
            "Pooled groups share one test's errors, so they need one reliability= for the whole "
            "frame. Pass that, or leave pool= out."
        )
    return [_kept(pooled, method, exam) for method in methods]


def _default(exam: Exam, abilities: list[Ability], pool: bool) -> str:
    if exam.layout.errors is not None:
        return rudner.METHOD.name
    if exam.parameters is not None:
        return lee.NAME
    two_forms = not pool and not _objection(exam, TWO_FORMS_DEFAULT.name, abilities)
    return (TWO_FORMS_DEFAULT if two_forms else ONE_TEST_DEFAULT).name


def _kept(pooling: Callable[[Method, Tally, Tally], Method], alone: Method, exam: Exam) -> Method:
    """Make a pooled method once for an exam, so that its fits are found again."""
    return exam.tally.kept.once((pooling, alone), lambda: pooling(alone, exam.whole, exam.tally))


def _objection(exam: Exam, name: str, abilities: list[Ability]) -> str:
    """Say why a method does not apply, or return nothing if it does."""
    layout = exam.layout
    if layout.errors is not None and name != rudner.METHOD.name:
        return "cannot use se="
    if layout.errors is None and name == rudner.METHOD.name:
        return "needs each student's score= and its standard error, se="
    if layout.is_ability and name != lee.NAME:
        return "needs scores, and theta= gives abilities"
    # Lee's method has the abilities, and the needs, of the one whose model it shares.
    like = rudner.METHOD if layout.is_taken_as_true else ONE_TEST_DEFAULT
    method = METHODS.get(name, like)
    if not layout.is_taken_as_true and (unmet := _unmet_need(exam, method, name == lee.NAME)):
        return unmet
    for ability in abilities:
        if not method.model.can(ability):
            return _WITHOUT[ability] + " from thetas" * layout.is_ability
    if exam.keywords.reliability is not None and (name == lee.NAME or not method.takes_reliability):
        return "cannot use reliability=, so leave that out or change the method"
    return ""


def _unmet_need(exam: Exam, method: Method, is_lee: bool) -> str:
    scale, given = exam.scale, exam.keywords.reliability is not None
    if method.needs_two_forms:
        is_met = exam.has_two_forms
        return "" if is_met else "compares two sittings, so it needs forms=[first, second]"
    if scale.labels is not None:
        return "needs scores, and the forms hold only decisions"
    if is_lee:
        if exam.layout.missing == "not-given" and exam.counts.blanks.any():
            return "needs all the students to have had the same items; else pass score= and se="
        is_met = exam.parameters is not None or exam.layout.itemised
        return "" if is_met else "needs the items' parameters=, or responses to calibrate"
    if not scale.top > 0 or not (scale.right_wrong or given or exam.n_items):
        return "needs to know the test: pass n_items=, or max_score= and reliability="
    if method.needs_right_wrong and not scale.right_wrong:
        return "needs right/wrong items, or their totals with n_items="
    return ""
