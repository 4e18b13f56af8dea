"""Pastes the code that a question offers, as a user would."""

import pandas as pd

import pandas_mastery as pm


def pasted(frame, code):
    """Return the data and the further keywords that an offer stands for."""
    names = {"df": frame, "pd": pd, "pm": pm}
    if code.startswith("df"):
        return eval(code, names), {}
    return frame, eval(f"dict({code})", names)
