"""Notes that several tables give."""

UNREACHABLE = "nobody can reach a true cut at the top of the scale"
ONLY_AGREEMENT = "two forms show agreement, not accuracy"
NO_SD = "one student has no standard deviation"
SEVERAL_CUTS = "sensitivity and specificity need a single cut"
