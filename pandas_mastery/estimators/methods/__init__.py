"""The table of estimators. Rudner's and Lee's are not in it, as they need more than scores."""

from pandas_mastery.estimators.methods import (
    empirical_bayes,
    hanson_brennan,
    huynh,
    huynh_ml,
    livingston_lewis,
    marshall_haertel,
    peng_subkoviak,
    subkoviak,
    swaminathan,
)
from pandas_mastery.estimators.model import Method

ONE_TEST_DEFAULT = empirical_bayes.METHOD
TWO_FORMS_DEFAULT = swaminathan.METHOD

METHODS: dict[str, Method] = {
    method.name: method
    for method in (
        empirical_bayes.METHOD,
        swaminathan.METHOD,
        huynh.METHOD,
        subkoviak.METHOD,
        marshall_haertel.METHOD,
        huynh_ml.METHOD,
        peng_subkoviak.METHOD,
        hanson_brennan.METHOD,
        livingston_lewis.METHOD,
    )
}
