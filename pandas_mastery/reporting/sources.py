"""What each method does, in a sentence, and where it was published."""

from typing import NamedTuple

_JEM = "Journal of Educational Measurement"


class Source(NamedTuple):
    account: str
    citation: str


SOURCES = {
    "empirical-bayes": Source(
        "A smooth distribution of true scores was fitted to the scores by empirical Bayes, with "
        "errors of measurement to match the test's reliability. The approach follows Lord (1969).",
        "Lord, F. M. (1969). Estimating true-score distributions in psychological testing (an "
        "empirical Bayes estimation problem). Psychometrika, 34, 259-299.",
    ),
    "swaminathan": Source(
        "The students took two forms, and their decisions on both were compared.",
        "Swaminathan, H., Hambleton, R. K., & Algina, J. (1974). Reliability of "
        f"criterion-referenced tests: A decision-theoretic formulation. {_JEM}, 11, 263-267.",
    ),
    "huynh": Source(
        "A beta-binomial model was fitted to the scores' mean and variance.",
        huynh := "Huynh, H. (1976). On the reliability of decisions in domain-referenced testing. "
        f"{_JEM}, 13, 253-264.",
    ),
    "huynh-ml": Source("A beta-binomial model was fitted by maximum likelihood.", huynh),
    "subkoviak": Source(
        "Each student's true score was estimated by regression, and given binomial errors.",
        "Subkoviak, M. J. (1976). Estimating reliability from a single administration of a "
        f"criterion-referenced test. {_JEM}, 13, 265-276.",
    ),
    "marshall-haertel": Source(
        "Each student's score was taken as their true score, and given binomial errors.",
        "Marshall, J. L., & Haertel, E. H. (1976). The mean split-half coefficient of agreement: A "
        "single administration index of reliability for mastery tests. Unpublished manuscript, "
        "University of Wisconsin.",
    ),
    "peng-subkoviak": Source(
        "True scores and errors were taken to be normal.",
        "Peng, C.-Y. J., & Subkoviak, M. J. (1980). A note on Huynh's normal approximation "
        f"procedure for estimating criterion-referenced reliability. {_JEM}, 17, 359-368.",
    ),
    "hanson-brennan": Source(
        "True scores were given a four-parameter beta distribution, and compound binomial errors.",
        "Hanson, B. A., & Brennan, R. L. (1990). An investigation of classification consistency "
        f"indexes estimated under alternative strong true score models. {_JEM}, 27, 345-359.",
    ),
    "livingston-lewis": Source(
        "True scores were given a four-parameter beta distribution, and the errors of a "
        "right/wrong test of the same reliability.",
        "Livingston, S. A., & Lewis, C. (1995). Estimating the consistency and accuracy of "
        f"classifications based on test scores. {_JEM}, 32, 179-197.",
    ),
    "rudner": Source(
        "Each student's score was taken as their true score, and given normal errors of the size "
        "of their own standard error.",
        "Rudner, L. M. (2005). Expected classification accuracy. Practical Assessment, Research & "
        "Evaluation, 10(13).",
    ),
    "lee": Source(
        "An item response model gave the chance of each score at each level of ability.",
        "Lee, W.-C. (2010). Classification consistency and accuracy for complex assessments using "
        f"item response theory. {_JEM}, 47, 1-17.",
    ),
}
