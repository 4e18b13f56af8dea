"""Huynh (1976): beta true scores from the mean and KR-21, with binomial errors."""

from pandas_mastery.estimators.model import Method, Model, given_two_items, usable_reliability
from pandas_mastery.estimators.models import beta
from pandas_mastery.estimators.tally import Tally


def fit(tally: Tally, _batch: int) -> Model:
    kr21, notes = usable_reliability(tally.kr21)
    return beta.BetaModel(
        tally=tally,
        reliability=tally.kr21,
        notes=notes,
        length=int(tally.top),
        centre=tally.mean / tally.top,
        dispersion=kr21 / (tally.top * (1 - kr21)),
    )


METHOD = Method(
    "huynh",
    beta.BetaModel,
    fit,
    beta.footprint,
    given_two_items,
    takes_reliability=False,
    moments=2,
)
