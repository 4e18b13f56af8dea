"""Turns `method=` and `pool=` into the estimators that will run."""

from collections.abc import Callable, Iterable
from typing import Literal, TypeAlias

import numpy as np

from pandas_mastery.errors import MasteryError, require_choice, require_flag
from pandas_mastery.estimators.methods import METHODS, ONE_TEST_DEFAULT, TWO_FORMS_DEFAULT
from pandas_mastery.estimators.methods.pooling import has_small_groups, pooled, small_groups_pooled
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
]
MethodNames: TypeAlias = MethodName | Literal["all"] | Iterable[MethodName] | None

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

    def applicable() -> list[Method]:
        return [m for m in METHODS.values() if not _objection(exam, m, abilities)]

    if names is None:
        two_forms = not pool and not _objection(exam, TWO_FORMS_DEFAULT, abilities)
        methods = [TWO_FORMS_DEFAULT if two_forms else ONE_TEST_DEFAULT]
    elif isinstance(names, str) and names == "all":
        methods = applicable() or [ONE_TEST_DEFAULT]
    else:
        several = isinstance(names, Iterable) and not isinstance(names, str)
        asked = list(names) if several else [str(names)]
        for name in asked or [""]:
            require_choice("method", name, METHODS)
        methods = [METHODS[name] for name in dict.fromkeys(asked)]
    for method in methods:
        if objection := _objection(exam, method, abilities):
            offer = "".join(f' Use method="{other.name}".' for other in applicable()[:1])
            raise MasteryError(f'The method "{method.name}" {objection}.{offer}')
    if pool is None and ONE_TEST_DEFAULT in methods and has_small_groups(exam.tally):
        default = _kept(small_groups_pooled, exam)
        return [default if method is ONE_TEST_DEFAULT else method for method in methods]
    if not pool:
        return methods
    if methods != [ONE_TEST_DEFAULT]:
        raise MasteryError(f'pool=True works only with method="{ONE_TEST_DEFAULT.name}".')
    if exam.tally.stated_for == "group" and np.count_nonzero(exam.tally.size) > 1:
        raise MasteryError(
            "Pooled groups share one test's errors, so they need one reliability= for the whole "
            "frame. Pass that, or leave pool= out."
        )
    return [_kept(pooled, exam)]


def _kept(pooling: Callable[[Tally, Tally], Method], exam: Exam) -> Method:
    """Make a pooled method once for an exam, so that its fits are found again."""
    method: Method | None = exam.tally.kept.get(pooling)
    if method is None:
        method = pooling(exam.whole, exam.tally)
        exam.tally.kept.put(pooling, method)
    return method


def _objection(exam: Exam, method: Method, abilities: list[Ability]) -> str:
    """Say why a method does not apply, or return nothing if it does."""
    scale, given = exam.scale, exam.keywords.reliability is not None
    if method.needs_two_forms:
        if not exam.has_two_forms:
            return "compares two sittings, so it needs forms=[first, second]"
    elif scale.labels is not None:
        return "needs scores, and the forms hold only decisions"
    elif not scale.top > 0 or not (scale.right_wrong or given or exam.n_items):
        return "needs to know the test: pass n_items=, or max_score= and reliability="
    elif method.needs_right_wrong and not scale.right_wrong:
        return "needs right/wrong items, or their totals with n_items="
    for ability in abilities:
        if not method.model.can(ability):
            return _WITHOUT[ability]
    if given and not method.takes_reliability:
        return "cannot use reliability=, so leave that out or change the method"
    return ""
