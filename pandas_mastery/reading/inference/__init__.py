"""From evidence to a `Layout`. Only proof decides; a guess may only raise a question."""

from pandas_mastery.reading.inference.layouts import infer

__all__ = ["infer"]
