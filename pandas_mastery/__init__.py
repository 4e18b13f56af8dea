"""Mastery-test statistics for pandas. Importing the package registers `.mastery`."""

from pandas_mastery import accessor, datasets  # noqa: F401
from pandas_mastery.confirmatory import *  # noqa: F403
from pandas_mastery.errors import MasteryError  # noqa: F401
