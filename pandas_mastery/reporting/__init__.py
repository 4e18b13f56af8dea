"""The report: the public tables of one `Assessment`, as a page of HTML."""

from pandas_mastery.reporting.page import Report

__all__ = ["Report"]
