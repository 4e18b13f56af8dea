"""Turns `retakes=` into methods whose tables describe the outcome of all the tries."""

from collections.abc import Callable
from dataclasses import replace

from pandas_mastery.decisions.choosing import MethodNames, choose_methods
from pandas_mastery.errors import MasteryError, require_whole
from pandas_mastery.estimators.model import Method, Model
from pandas_mastery.estimators.tally import Tally
from pandas_mastery.reading.exam import Exam

MOST_RETAKES = 100


def require_retakes(given: object) -> int:
    retakes = require_whole("retakes", given, least=0)
    if retakes > MOST_RETAKES:
        raise MasteryError(f"retakes={retakes:,} is over the limit of {MOST_RETAKES}.")
    return retakes


def retaken_methods(
    exam: Exam, names: MethodNames, retakes: int, *, pool: bool | None, needs_model: bool = False
) -> list[Method]:
    """As `choose_methods`, for a policy that allows so many more tries after a fail."""
    retakes = require_retakes(retakes)
    if retakes and exam.scale.labels is not None:
        raise MasteryError("retakes= needs scores, and the forms hold only decisions.")
    methods = choose_methods(exam, names, pool=pool, needs_model=needs_model or retakes > 0)
    return [_retaken(exam.tally, method, retakes) for method in methods] if retakes else methods


def _retaken(tally: Tally, method: Method, retakes: int) -> Method:
    if not method.model.can("retaken"):
        raise MasteryError(f'The method "{method.name}" cannot use retakes=. Change the method.')

    def retaking(fit: Callable[[Tally, int], Model]) -> Callable[[Tally, int], Model]:
        return lambda tally, batch: fit(tally, batch).retaken(retakes)

    rough_fit = method.rough_fit and retaking(method.rough_fit)
    # Fits are kept by their method, so the method is kept too.
    return tally.kept.once(
        (method, retakes), lambda: replace(method, fit=retaking(method.fit), rough_fit=rough_fit)
    )
