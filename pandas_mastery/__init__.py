"""Mastery-test statistics for pandas. Importing the package registers `.mastery`."""

from pandas_mastery import accessor, datasets  # noqa: F401
from pandas_mastery.confirmatory import *  # noqa: F403
from pandas_mastery.decisions import *  # noqa: F403
from pandas_mastery.errors import MasteryError  # noqa: F401


def __getattr__(name: str) -> object:
    # pandera takes longer to import than pandas does, so the schemas wait until they are used.
    if name == "schemas":
        import importlib

        return importlib.import_module("pandas_mastery.schemas")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
